/*
 * AMD's instruction-based sampling (IBS): encoding of a sample in the MSRs
 *
 * The fields are those of Linux's arch/x86/include/asm/amd-ibs.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/uarch/costs.h"
#include "pmu/amd/ibs-sample.h"
#include "pmu/common/state.h"

FIELD(DATA, COMPLETION_TO_RETIRE, 0, 16)
FIELD(DATA, TAG_TO_RETIRE, 16, 16)
FIELD(DATA, RETURN, 34, 1)
FIELD(DATA, TAKEN, 35, 1)
FIELD(DATA, MISPREDICTED, 36, 1)
FIELD(DATA, BRANCH, 37, 1)

/*
 * These values encode the data source in IBS_OP_DATA2.  Zen 4 distinguishes the
 * cache of the local core complex from other caches.
 */
#define DATA2_OWN_COMPLEX  0x01
#define DATA2_CACHE        0x02
#define DATA2_DRAM         0x03
#define DATA2_NOT_MODIFIED 0x20

FIELD(DATA3, LOAD, 0, 1)
FIELD(DATA3, STORE, 1, 1)
FIELD(DATA3, TLB_MISS, 2, 2)
FIELD(DATA3, L1D_MISS, 7, 1)
FIELD(DATA3, MISALIGNED, 8, 1)
FIELD(DATA3, LOCKED, 15, 1)
FIELD(DATA3, LINEAR_VALID, 17, 1)
FIELD(DATA3, PHYSICAL_VALID, 18, 1)
FIELD(DATA3, L2_MISS, 20, 1)
FIELD(DATA3, PREFETCH, 21, 1)
FIELD(DATA3, WIDTH, 22, 4)
FIELD(DATA3, MISS_LATENCY, 32, 16)
FIELD(DATA3, TLB_LATENCY, 48, 16)

/* Return @value if @events includes any of @required, and otherwise 0. */
static uint64_t select_if(PmuEventSet events, PmuEventSet required,
                          uint64_t value)
{
    return events & required ? value : 0;
}

void x86_ibs_latch_fetch(X86Pmu *pmu, const PmuSample *sample, uint64_t *reg)
{
    PmuEventSet misses = sample->events & PMU_EVS_CODE_MISS;
    uint64_t physical = pmu_cpu_translate_address(&pmu->vcpu, sample->pc);
    uint64_t control = reg[IBS_FETCH_CTL] &
        (R_FETCH_CTL_PERIOD_MASK | R_FETCH_CTL_ENABLE_MASK |
         R_FETCH_CTL_RANDOM_MASK | R_FETCH_CTL_L3_MISS_ONLY_MASK);

    control |= R_FETCH_CTL_COMPLETE_MASK | R_FETCH_CTL_PHYSICAL_VALID_MASK |
               select_if(misses, PMU_EV(L1I_MISS), R_FETCH_CTL_L1I_MISS_MASK) |
               select_if(misses, PMU_EV(L2_FETCH_MISS),
                         R_FETCH_CTL_L2_MISS_MASK) |
               select_if(misses, PMU_EV(ITLB_MISS), R_FETCH_CTL_TLB_MISS_MASK);
    if (x86_ibs_has_zen4_extensions(pmu)) {
        control |= select_if(misses, PMU_EV(L1I_MISS),
                             R_FETCH_CTL_OP_CACHE_MISS_MASK) |
                   select_if(misses, PMU_EV(LLC_FETCH_MISS),
                             R_FETCH_CTL_L3_MISS_MASK);
    }
    reg[IBS_FETCH_CTL] = FIELD_DP64(control, FETCH_CTL, LATENCY,
                                    pmu_get_access_latency(0) +
                                    pmu_get_frontend_penalty(misses));
    reg[IBS_FETCH_LINEAR] = sample->pc;
    reg[IBS_FETCH_PHYSICAL] = physical == PMU_NO_ADDRESS ? 0 : physical;
    reg[IBS_FETCH_EXTENDED] = pmu_get_frontend_penalty(misses &
                                                       PMU_EV(ITLB_MISS));
}

/* Only a load that misses the L2 cache has a data source. */
static uint64_t encode_data_source(X86Pmu *pmu, const PmuDataAccess *access)
{
    uint64_t cache = x86_ibs_has_zen4_extensions(pmu) ? DATA2_OWN_COMPLEX
                                                      : DATA2_CACHE;

    if (!(access->events & PMU_EV(L2_LOAD_MISS))) {
        return 0;
    }
    switch (pmu_access_get_data_source(access)) {
    case PMU_DATA_SRC_PEER:
        return cache;
    case PMU_DATA_SRC_MEMORY:
        return DATA2_DRAM;
    default:
        return cache | DATA2_NOT_MODIFIED;
    }
}

static uint64_t encode_access(X86Pmu *pmu, const PmuSample *sample)
{
    const PmuDataAccess *access = &sample->access;
    PmuEventSet events = access->events | sample->events;
    uint64_t line_size = pmu->vcpu.options->line_size;
    uint64_t data = R_DATA3_LINEAR_VALID_MASK |
        select_if(events, PMU_EV(LOAD), R_DATA3_LOAD_MASK) |
        select_if(events, PMU_EV(STORE) | PMU_EV(UPDATE), R_DATA3_STORE_MASK) |
        select_if(events, PMU_EVS_DTLB_MISS, R_DATA3_TLB_MISS_MASK) |
        select_if(events, PMU_EVS_L1D_MISS, R_DATA3_L1D_MISS_MASK) |
        select_if(events, PMU_EVS_L2_DATA_MISS, R_DATA3_L2_MISS_MASK) |
        select_if(events, PMU_EV(ATOMIC), R_DATA3_LOCKED_MASK);

    data = FIELD_DP64(data, DATA3, MISALIGNED,
                      access->address % line_size + access->size > line_size);
    data = FIELD_DP64(data, DATA3, PHYSICAL_VALID,
                      access->physical != PMU_NO_ADDRESS);
    data = FIELD_DP64(data, DATA3, WIDTH, 32 - clz32(access->size));
    data = FIELD_DP64(data, DATA3, MISS_LATENCY, select_if(
        events, PMU_EV(L1D_LOAD_MISS),
        pmu_get_access_latency(events & ~PMU_EVS_DTLB_MISS)));
    return FIELD_DP64(data, DATA3, TLB_LATENCY,
                      pmu_get_backend_penalty(events & PMU_EVS_DTLB_MISS));
}

void x86_ibs_latch_op(X86Pmu *pmu, const PmuSample *sample, uint64_t *reg)
{
    const PmuDataAccess *access = &sample->access;
    PmuEventSet events = sample->events;
    uint64_t data = select_if(events, PMU_EV(BRANCH), R_DATA_BRANCH_MASK) |
        select_if(events, PMU_EV(TAKEN), R_DATA_TAKEN_MASK) |
        select_if(events, PMU_EV(RETURN), R_DATA_RETURN_MASK) |
        select_if(events, PMU_EV(BRANCH_MISS), R_DATA_MISPREDICTED_MASK);

    /* An op retires in the cycle after it completes. */
    data = FIELD_DP64(data, DATA, COMPLETION_TO_RETIRE, 1);
    reg[IBS_OP_DATA] = FIELD_DP64(
        data, DATA, TAG_TO_RETIRE,
        1 + (access->events ? pmu_get_access_latency(access->events) : 1));
    reg[IBS_OP_RIP] = sample->pc;
    reg[IBS_BRANCH_TARGET] = select_if(events, PMU_EV(BRANCH), sample->next);
    reg[IBS_OP_DATA2] = encode_data_source(pmu, access);
    reg[IBS_OP_DATA3] = access->events
        ? encode_access(pmu, sample)
        : select_if(events, PMU_EV(PREFETCH), R_DATA3_PREFETCH_MASK);
    reg[IBS_DATA_LINEAR] = access->address;
    reg[IBS_DATA_PHYSICAL] = access->physical == PMU_NO_ADDRESS
                             ? 0 : access->physical;
}
