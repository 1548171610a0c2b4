/*
 * The Pentium 4's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_P4_CORE_H
#define TARGET_I386_PMU_P4_CORE_H

#include "pmu/common/model.h"

extern const X86PmuOps x86_pmu_p4_ops;

#endif
