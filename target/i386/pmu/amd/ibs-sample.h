/*
 * AMD's instruction-based sampling (IBS): the register layout of a sample
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_IBS_SAMPLE_H
#define TARGET_I386_PMU_AMD_IBS_SAMPLE_H

#include "hw/core/registerfields.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"

/* The IBS MSRs are consecutive, in the order of the enumeration below. */
#define MSR_IBS_FIRST 0xc0011030

enum {
    IBS_FETCH_CTL, IBS_FETCH_LINEAR, IBS_FETCH_PHYSICAL,
    IBS_OP_CTL, IBS_OP_RIP, IBS_OP_DATA, IBS_OP_DATA2, IBS_OP_DATA3,
    IBS_DATA_LINEAR, IBS_DATA_PHYSICAL, IBS_CTL, IBS_BRANCH_TARGET,
    IBS_FETCH_EXTENDED, IBS_REGISTER_COUNT
};

/*
 * The periods and the fetch count are in units of 16.  The op count is exact.
 */
FIELD(FETCH_CTL, PERIOD, 0, 16)
FIELD(FETCH_CTL, COUNT, 16, 16)
FIELD(FETCH_CTL, LATENCY, 32, 16)
FIELD(FETCH_CTL, ENABLE, 48, 1)
FIELD(FETCH_CTL, VALID, 49, 1)
FIELD(FETCH_CTL, COMPLETE, 50, 1)
FIELD(FETCH_CTL, L1I_MISS, 51, 1)
FIELD(FETCH_CTL, PHYSICAL_VALID, 52, 1)
FIELD(FETCH_CTL, TLB_MISS, 55, 2)
FIELD(FETCH_CTL, RANDOM, 57, 1)
FIELD(FETCH_CTL, L2_MISS, 58, 1)
FIELD(FETCH_CTL, L3_MISS_ONLY, 59, 1)
FIELD(FETCH_CTL, OP_CACHE_MISS, 60, 1)
FIELD(FETCH_CTL, L3_MISS, 61, 1)

FIELD(OP_CTL, PERIOD, 0, 16)
FIELD(OP_CTL, L3_MISS_ONLY, 16, 1)
FIELD(OP_CTL, ENABLE, 17, 1)
FIELD(OP_CTL, VALID, 18, 1)
FIELD(OP_CTL, COUNTS_OPS, 19, 1)
FIELD(OP_CTL, PERIOD_HIGH, 20, 7)
FIELD(OP_CTL, COUNT, 32, 27)

/* Return true on Zen 4 and later, the only CPUs with top-down analysis. */
static inline bool x86_ibs_has_zen4_extensions(const X86Pmu *pmu)
{
    return pmu->model->slots;
}

/* Write @sample to the registers @reg, except for their valid bits. */
void x86_ibs_latch_fetch(X86Pmu *pmu, const PmuSample *sample, uint64_t *reg);
void x86_ibs_latch_op(X86Pmu *pmu, const PmuSample *sample, uint64_t *reg);

#endif
