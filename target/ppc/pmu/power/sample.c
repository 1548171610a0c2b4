/*
 * POWER8 to POWER10 PMUs: the sampling registers SIAR, SDAR and SIER
 *
 * This follows the section "Sampling" in Book III of the Power ISA.  Most of
 * SIER is implementation-dependent, and those fields follow Linux's
 * isa207-common.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/log.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/uarch/costs.h"
#include "../state.h"
#include "fields.h"
#include "sample.h"

enum { TYPE_LOAD = 1, TYPE_STORE, TYPE_BRANCH, TYPE_FIXED_POINT = 5 };
enum { SOURCE_L1 = 1, SOURCE_L2, SOURCE_L3, SOURCE_MEMORY, SOURCE_OTHER_CORE,
       SOURCE_NOT_L1 = 7 };

/*
 * This sub-source means the chip's own memory for SOURCE_MEMORY, and a modified
 * line for SOURCE_OTHER_CORE.
 */
enum { SUB_SOURCE_LOCAL = 1 };

enum { MODE_INSTRUCTIONS, MODE_LOAD_STORE, MODE_BRANCHES };
enum { ELIGIBLE_LOAD_STORE = 1, ELIGIBLE_LOADS = 5, ELIGIBLE_STORES = 7 };
enum { SDAR_NEVER, SDAR_TLB_MISS, SDAR_CACHE_MISS, SDAR_STORE };

/* SDAR holds this value when a POWER9 guest violates the SDAR_MODE rule. */
#define POISONED_SDAR 0x0000bad0bad0bad0ull

#define LOAD_EVENTS \
    (PMU_EV(LOAD) | PMU_EV(L1D_LOAD_MISS) | PMU_EV(L2_LOAD_MISS) | \
     PMU_EV(LLC_LOAD_MISS) | PMU_EV(DTLB_LOAD_MISS) | PMU_EV(RESERVATION))
#define STORE_EVENTS \
    (PMU_EV(STORE) | PMU_EV(L1D_STORE_MISS) | PMU_EV(L2_STORE_MISS) | \
     PMU_EV(LLC_STORE_MISS) | PMU_EV(DTLB_STORE_MISS) | PMU_EV(ATOMIC) | \
     PMU_EV(FAILED_STORE))
#define BRANCH_EVENTS (PMU_EV(BRANCH) | PMU_EV(TAKEN) | PMU_EV(BRANCH_MISS))

static bool is_marked_sampling_on(PpcPmu *pmu)
{
    return FIELD_EX64(pmu->spr[SPR_POWER_MMCRA], PMA, SAMPLE_ENABLE);
}

/* Hardware samples eligible instructions at random; this model samples all. */
PmuEventSet power_get_sampled_events(PpcPmu *pmu, PmuEventSet events)
{
    uint64_t mmcra = pmu->spr[SPR_POWER_MMCRA];
    unsigned mode = FIELD_EX64(mmcra, PMA, SAMPLE_MODE);
    unsigned eligibility = FIELD_EX64(mmcra, PMA, ELIGIBILITY);
    PmuEventSet eligible;

    if (!is_marked_sampling_on(pmu)) {
        return 0;
    }

    if (mode == MODE_BRANCHES) {
        eligible = BRANCH_EVENTS;
    } else if (eligibility == ELIGIBLE_LOADS) {
        eligible = LOAD_EVENTS;
    } else if (eligibility == ELIGIBLE_STORES) {
        eligible = STORE_EVENTS;
    } else if (mode == MODE_LOAD_STORE || eligibility == ELIGIBLE_LOAD_STORE) {
        eligible = LOAD_EVENTS | STORE_EVENTS;
    } else {
        return events;
    }

    if (events == PMU_EV(INSN)) {
        events = PMU_EV(LOAD) | PMU_EV(STORE) | PMU_EV(BRANCH);
    }
    return events & eligible;
}

static unsigned get_sdar_mode(PpcPmu *pmu)
{
    unsigned mode = FIELD_EX64(pmu->spr[SPR_POWER_MMCRA], PMA, SDAR_MODE);

    if (pmu->cpu->vpmu_power9_dd1 && mode != SDAR_TLB_MISS) {
        return SDAR_NEVER;
    }
    return mode;
}

static bool violates_sdar_rule(PpcPmu *pmu)
{
    return pmu->generation == 9 && is_marked_sampling_on(pmu) &&
           FIELD_EX64(pmu->spr[SPR_POWER_MMCRA], PMA, SDAR_MODE) != SDAR_NEVER;
}

static void set_latency(PpcPmu *pmu, unsigned cycles)
{
    unsigned mantissa_bits = R_PMA_MANTISSA_LENGTH - (pmu->generation < 10);
    uint64_t mmcra = pmu->spr[SPR_POWER_MMCRA];
    unsigned exponent = 0;

    while (cycles >> 2 * exponent >> mantissa_bits) {
        exponent++;
    }
    mmcra = deposit64(mmcra, R_PMA_MANTISSA_SHIFT, mantissa_bits,
                      cycles >> 2 * exponent);
    pmu->spr[SPR_POWER_MMCRA] = FIELD_DP64(mmcra, PMA, EXPONENT, exponent);
    if (pmu->generation >= 10) {
        pmu->spr[SPR_POWER_SIER2] = FIELD_DP64(0, SIER2, FINISH_CYCLES, cycles);
    }
}

/*
 * Set SDAR and the latency for the marked instruction's @access, and return the
 * bits of SIER that describe it.
 */
static uint64_t latch_access(PpcPmu *pmu, const PmuDataAccess *access)
{
    static const uint8_t sources[] = {
        [PMU_DATA_SRC_L1] = SOURCE_L1,
        [PMU_DATA_SRC_L2] = SOURCE_L2,
        [PMU_DATA_SRC_LLC] = SOURCE_L3,
        [PMU_DATA_SRC_MEMORY] = SOURCE_MEMORY,
        [PMU_DATA_SRC_PEER] = SOURCE_OTHER_CORE,
    };
    bool is_store = access->events & PMU_EV(STORE);
    unsigned source = sources[pmu_access_get_data_source(access)];
    uint64_t sier = FIELD_DP64(R_SIER_SDAR_VALID_MASK, SIER, TYPE,
                               is_store ? TYPE_STORE : TYPE_LOAD);

    pmu->spr[SPR_POWER_SDAR] = access->address;
    set_latency(pmu, pmu_get_access_latency(access->events));

    /* A store completes before its data source is known. */
    if (is_store && source != SOURCE_L1) {
        source = SOURCE_NOT_L1;
    }
    if (source == SOURCE_MEMORY || source == SOURCE_OTHER_CORE) {
        sier = FIELD_DP64(sier, SIER, SUB_SOURCE, SUB_SOURCE_LOCAL);
    }
    return FIELD_DP64(sier, SIER, SOURCE, source);
}

/* Set SDAR as MMCRA[SDAR_MODE] selects, and return the bits of SIER. */
static uint64_t latch_continuous_sample(PpcPmu *pmu)
{
    const uint64_t addresses[] = {
        [SDAR_TLB_MISS] = pmu->latest.tlb_miss,
        [SDAR_CACHE_MISS] = pmu->latest.cache_miss,
        [SDAR_STORE] = pmu->latest.store,
    };
    unsigned mode = get_sdar_mode(pmu);

    if (mode == SDAR_NEVER) {
        return 0;
    }
    pmu->spr[SPR_POWER_SDAR] = addresses[mode];
    return FIELD_DP64(0, SIER, TYPE, addresses[mode] == pmu->latest.store
                                     ? TYPE_STORE : TYPE_LOAD);
}

void power_latch_sample(PpcPmu *pmu)
{
    PmuSample sample = pmu_cpu_get_sample(&pmu->vcpu, false);
    uint64_t sier = 0;

    if (!is_marked_sampling_on(pmu)) {
        sier = latch_continuous_sample(pmu);
    } else {
        sier = R_SIER_SIAR_VALID_MASK |
               (sample.access.events ? latch_access(pmu, &sample.access) : 0);
    }
    /* Linux drops a data sample that has no type. */
    if (!FIELD_EX64(sier, SIER, TYPE)) {
        sier = FIELD_DP64(sier, SIER, TYPE,
                          sample.events & PMU_EV(BRANCH) ? TYPE_BRANCH
                                                         : TYPE_FIXED_POINT);
    }
    if (violates_sdar_rule(pmu)) {
        pmu->spr[SPR_POWER_SDAR] = POISONED_SDAR;
    }

    sier = FIELD_DP64(sier, SIER, SIPR, !!(sample.level & PPC_PMU_USER));
    sier = FIELD_DP64(sier, SIER, SIHV, !!(sample.level & PPC_PMU_HYPERVISOR));
    pmu->spr[SPR_POWER_SIER] = sier;
    pmu->spr[SPR_POWER_SIAR] = sample.pc;
}

void power_check_sdar_mode(PpcPmu *pmu, unsigned sprn)
{
    uint64_t mmcra = pmu->spr[SPR_POWER_MMCRA];

    if (sprn != SPR_POWER_MMCRA || !violates_sdar_rule(pmu)) {
        return;
    }
    pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_SDAR_MODE, "MMCRA",
                             PMU_NO_INDEX, mmcra);
    if (!pmu->sdar_mode_warned) {
        pmu->sdar_mode_warned = true;
        qemu_log_mask(LOG_GUEST_ERROR, "vpmu: MMCRA 0x%" PRIx64 ": on POWER9, "
                      "SDAR_MODE must be 0 while marked sampling is on\n",
                      mmcra);
    }
}

void power_request_samples(PpcPmu *pmu, bool capture_accesses)
{
    bool continuous = capture_accesses && get_sdar_mode(pmu) != SDAR_NEVER;
    bool marked = capture_accesses && is_marked_sampling_on(pmu);

    pmu_cpu_request_samples(&pmu->vcpu, PMU_SAMPLE_IP |
                            (marked ? PMU_SAMPLE_ACCESS : 0) |
                            (continuous ? PMU_EVS_L1D_MISS : 0),
                            continuous ? &pmu->latest : NULL);
}
