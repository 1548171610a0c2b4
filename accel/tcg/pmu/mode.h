/*
 * Instrumentation modes: the sets of PMU features that a TB's code can have
 *
 * The guest selects the events, so it can require any set of features, but a
 * TB's cflags have space only for a small index.  The engine therefore has a
 * fixed table of modes, and a vCPU runs in the cheapest mode that has all the
 * features that it requires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_MODE_H
#define ACCEL_TCG_PMU_MODE_H

#include "hw/pmu/core/backend.h"

/**
 * PmuInstrFeatures: a set of instrumentation features
 * @PMU_INSTR_COUNT: count instructions, branches and string cycles
 * @PMU_INSTR_INSN_CLASSES: count loads, stores and each type of branch
 * @PMU_INSTR_ARITHMETIC: count arithmetic instructions and their operations
 * @PMU_INSTR_PREDICTOR: simulate the branch predictor
 * @PMU_INSTR_DATA: simulate data accesses
 * @PMU_INSTR_FETCH: simulate instruction fetches
 * @PMU_INSTR_BRANCH_RECORD: record taken branches in a branch ring
 * @PMU_INSTR_SYNC: simulate synchronously, so that each miss and its PC are
 *                  known when the miss occurs
 */
typedef enum PmuInstrFeatures {
    PMU_INSTR_COUNT = 1 << 0,
    PMU_INSTR_INSN_CLASSES = 1 << 1,
    PMU_INSTR_ARITHMETIC = 1 << 2,
    PMU_INSTR_PREDICTOR = 1 << 3,
    PMU_INSTR_DATA = 1 << 4,
    PMU_INSTR_FETCH = 1 << 5,
    PMU_INSTR_BRANCH_RECORD = 1 << 6,
    PMU_INSTR_SYNC = 1 << 7,
} PmuInstrFeatures;

#define PMU_INSTR_CACHES      (PMU_INSTR_DATA | PMU_INSTR_FETCH)
#define PMU_INSTR_SIMULATIONS (PMU_INSTR_PREDICTOR | PMU_INSTR_CACHES)

/* Return the features of the mode that @cflags selects, or 0 for no mode. */
PmuInstrFeatures pmu_mode_get_features(uint32_t cflags);

/* Return the cflags bits of the cheapest mode that has all of @features. */
uint32_t pmu_mode_find_cflags(PmuInstrFeatures features);

/* Return the features that a TB needs in order to produce @events. */
PmuInstrFeatures pmu_get_features_for_events(PmuEventSet events);

/*
 * Return the features that satisfy @demand.  If they include a simulation,
 * @needs_sync adds PMU_INSTR_SYNC even where @demand does not require it.
 */
PmuInstrFeatures pmu_get_required_features(const PmuRequirements *demand,
                                           bool needs_sync);

/* Return the exact events that a TB with @features counts. */
PmuEventSet pmu_get_exact_events(PmuInstrFeatures features);

#endif
