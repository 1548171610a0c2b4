/*
 * x86 PMUs: RDMSR, WRMSR and RDPMC, for every accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_ACCESS_H
#define TARGET_I386_PMU_COMMON_ACCESS_H

#include "pmu/common/state.h"

/* This bit of ECX makes RDPMC select the fixed counters. */
#define X86_PMU_RDPMC_FIXED BIT(30)

/**
 * X86PmuAccessResult: the result of an MSR access
 * @X86_PMU_ACCESS_UNHANDLED: the PMU has no such MSR
 * @X86_PMU_ACCESS_OK: the access is complete
 * @X86_PMU_ACCESS_FAULT: the caller must raise #GP
 */
typedef enum X86PmuAccessResult {
    X86_PMU_ACCESS_UNHANDLED,
    X86_PMU_ACCESS_OK,
    X86_PMU_ACCESS_FAULT,
} X86PmuAccessResult;

/* Access the MSR @index with the side effects of the guest's instruction. */
X86PmuAccessResult x86_pmu_rdmsr(X86Pmu *pmu, uint32_t index, uint64_t *value);
X86PmuAccessResult x86_pmu_wrmsr(X86Pmu *pmu, uint32_t index, uint64_t value);

/* Read the counter @index as RDPMC does.  Return false if RDPMC faults. */
bool x86_pmu_rdpmc(X86Pmu *pmu, uint32_t index, uint64_t *value);

#endif
