/*
 * The table of instrumentation modes, and the features that each event needs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/mode.h"

#define BASIC_EVENTS (PMU_EV(INSN) | PMU_EV(BRANCH))

/*
 * A target reports these events from its own helpers, which it calls only in
 * TBs that have PMU_INSTR_INSN_CLASSES.
 */
#define TARGET_REPORTED_EVENTS (PMU_EV(RESERVATION) | PMU_EV(FAILED_STORE))

#define ALL_EXACT (PMU_INSTR_INSN_CLASSES | PMU_INSTR_ARITHMETIC)
#define RECORDING (PMU_INSTR_PREDICTOR | PMU_INSTR_BRANCH_RECORD)

/*
 * The modes are sorted approximately by their run-time cost.  Every mode except
 * the first implicitly has PMU_INSTR_COUNT, and the last has every feature.
 */
static const PmuInstrFeatures modes[] = {
    0,
    PMU_INSTR_COUNT,
    PMU_INSTR_INSN_CLASSES,
    ALL_EXACT,
    PMU_INSTR_PREDICTOR,
    PMU_INSTR_PREDICTOR | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_PREDICTOR | ALL_EXACT,
    PMU_INSTR_SYNC | PMU_INSTR_PREDICTOR,
    PMU_INSTR_SYNC | PMU_INSTR_PREDICTOR | ALL_EXACT,
    RECORDING,
    RECORDING | ALL_EXACT,
    PMU_INSTR_SYNC | RECORDING | ALL_EXACT,
    PMU_INSTR_FETCH,
    PMU_INSTR_FETCH | PMU_INSTR_PREDICTOR | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_DATA,
    PMU_INSTR_DATA | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_DATA | PMU_INSTR_PREDICTOR | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_CACHES,
    PMU_INSTR_CACHES | PMU_INSTR_PREDICTOR,
    PMU_INSTR_CACHES | PMU_INSTR_PREDICTOR | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_CACHES | PMU_INSTR_PREDICTOR | ALL_EXACT,
    PMU_INSTR_CACHES | RECORDING | ALL_EXACT,
    PMU_INSTR_SYNC | PMU_INSTR_FETCH,
    PMU_INSTR_SYNC | PMU_INSTR_DATA,
    PMU_INSTR_SYNC | PMU_INSTR_DATA | PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_SYNC | PMU_INSTR_DATA | PMU_INSTR_PREDICTOR |
        PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_SYNC | PMU_INSTR_CACHES,
    PMU_INSTR_SYNC | PMU_INSTR_CACHES | PMU_INSTR_PREDICTOR |
        PMU_INSTR_INSN_CLASSES,
    PMU_INSTR_SYNC | PMU_INSTR_CACHES | PMU_INSTR_PREDICTOR | ALL_EXACT,
    PMU_INSTR_SYNC | PMU_INSTR_CACHES | RECORDING | ALL_EXACT,
};

QEMU_BUILD_BUG_ON(ARRAY_SIZE(modes) - 1 > CF_PMU_MASK >> CF_PMU_SHIFT);

PmuInstrFeatures pmu_mode_get_features(uint32_t cflags)
{
    unsigned index = (cflags & CF_PMU_MASK) >> CF_PMU_SHIFT;

    return index ? modes[index] | PMU_INSTR_COUNT : 0;
}

uint32_t pmu_mode_find_cflags(PmuInstrFeatures features)
{
    uint32_t cflags = 0;

    /* The loop terminates because the last mode has every feature. */
    while (features & ~pmu_mode_get_features(cflags)) {
        cflags += 1 << CF_PMU_SHIFT;
    }
    return cflags;
}

PmuInstrFeatures pmu_get_features_for_events(PmuEventSet events)
{
    /* Code and data share the L2 and the LLC, so these events need both. */
    const PmuEventSet unified_events = PMU_EVS_L2_MISS | PMU_EVS_LLC_MISS |
                                       PMU_EVS_STALL;
    PmuInstrFeatures features = 0;

    if (events & (PMU_EVS_ENGINE | TARGET_REPORTED_EVENTS)) {
        features |= PMU_INSTR_COUNT;
    }
    if (events & ((PMU_EVS_BASIC & ~BASIC_EVENTS) | TARGET_REPORTED_EVENTS)) {
        features |= PMU_INSTR_INSN_CLASSES;
    }
    if (events & PMU_EVS_ARITHMETIC) {
        features |= PMU_INSTR_ARITHMETIC;
    }
    if (events & (PMU_EVS_MISPREDICT | PMU_EV(FRONTEND_STALL) |
                  PMU_EV(RECOVERY) | PMU_EV(FLUSH))) {
        features |= PMU_INSTR_PREDICTOR;
    }
    if (events & (PMU_EVS_L1D_MISS | PMU_EVS_DTLB_MISS | PMU_EVS_PEER |
                  PMU_EV(SLOW_LOAD) | unified_events)) {
        features |= PMU_INSTR_DATA;
    }
    if (events & (PMU_EVS_CODE_MISS | unified_events)) {
        features |= PMU_INSTR_FETCH;
    }
    return features;
}

PmuInstrFeatures pmu_get_required_features(const PmuRequirements *demand,
                                           bool needs_sync)
{
    /* The PC of a sample needs no feature: any instrumented TB provides it. */
    PmuInstrFeatures features = pmu_get_features_for_events(
        demand->events | (demand->sample_events & ~PMU_SAMPLE_IP));

    if (demand->branches) {
        features |= PMU_INSTR_COUNT | RECORDING;
        needs_sync |= demand->branches->trace_levels;
    }
    if ((needs_sync || demand->is_traced || demand->sampler->last_addresses) &&
        (features & PMU_INSTR_SIMULATIONS)) {
        features |= PMU_INSTR_SYNC;
    }
    return features;
}

PmuEventSet pmu_get_exact_events(PmuInstrFeatures features)
{
    return (features & PMU_INSTR_COUNT ? BASIC_EVENTS : 0) |
           (features & PMU_INSTR_INSN_CLASSES ? PMU_EVS_BASIC : 0) |
           (features & PMU_INSTR_ARITHMETIC ? PMU_EVS_ARITHMETIC : 0);
}
