/*
 * Intel's architectural performance monitoring, versions 2 to 5
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_PERFMON_H
#define TARGET_I386_PMU_INTEL_PERFMON_H

#include "pmu/common/model.h"

extern const X86PmuOps x86_pmu_intel_ops;

#endif
