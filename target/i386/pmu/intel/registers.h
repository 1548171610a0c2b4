/*
 * Intel's PMUs: register fields that several modules use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_REGISTERS_H
#define TARGET_I386_PMU_INTEL_REGISTERS_H

#include "hw/core/registerfields.h"
#include "pmu/common/counters.h"
#include "pmu/common/state.h"

/* This fixed counter counts TOPDOWN.SLOTS. */
#define X86_PMU_FIXED_SLOTS 3

/*
 * This bit of IA32_FIXED_CTR_CTRL enables adaptive PEBS for fixed counter @n.
 */
#define X86_PMU_FIXED_ADAPTIVE(n) BIT_ULL(32 + 4 * (n))

FIELD(PERF_CAPABILITIES, LBR_FORMAT, 0, 6)
FIELD(PERF_CAPABILITIES, PEBS_TRAP, 6, 1)
FIELD(PERF_CAPABILITIES, PEBS_REGISTERS, 7, 1)
FIELD(PERF_CAPABILITIES, PEBS_FORMAT, 8, 4)
FIELD(PERF_CAPABILITIES, FW_WRITE, 13, 1)
FIELD(PERF_CAPABILITIES, PEBS_BASELINE, 14, 1)
FIELD(PERF_CAPABILITIES, METRICS, 15, 1)

extern const PmuField x86_intel_selector_fields[];

/* Convert @counters, a mask of the bank, to bits of the global MSRs. */
static inline uint64_t x86_intel_get_global_bits(X86Pmu *pmu, uint32_t counters)
{
    return FIELD_DP64(counters & x86_pmu_get_general_mask(pmu), GLOBAL, FIXED,
                      counters >> pmu->general_count);
}

#endif
