/*
 * AMD's core PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_CORE_H
#define TARGET_I386_PMU_AMD_CORE_H

#include "pmu/common/model.h"
#include "pmu/common/state.h"

extern const X86PmuOps x86_pmu_amd_ops;

/* Return true if EFER.SVME can affect the counters of @pmu. */
bool x86_pmu_has_svme(X86Pmu *pmu);

#endif
