/*
 * The PMU of the P6 family
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_P6_H
#define TARGET_I386_PMU_INTEL_P6_H

#include "pmu/common/model.h"

extern const X86PmuOps x86_pmu_p6_ops;

#endif
