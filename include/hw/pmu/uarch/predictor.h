/*
 * Simulation of a branch predictor
 *
 * A conditional branch uses a four-state saturating counter, indexed by its
 * address and the last eight outcomes.  An indirect branch is predicted to go
 * to its previous target, and a return to the top of a circular return stack.
 *
 * The generated code simulates the predictor without host branches, which the
 * host would mispredict as often as the guest's.  It keeps one pointer into a
 * row of counters and one into the return stack.  Both arrays are 256 bytes and
 * aligned, so only the low byte of each pointer changes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_UARCH_PREDICTOR_H
#define HW_PMU_UARCH_PREDICTOR_H

#include "hw/pmu/core/events.h"

#define PMU_PREDICTOR_ROWS    1024
#define PMU_PREDICTOR_TARGETS 4096
#define PMU_PREDICTOR_RETURNS 32

/*
 * The states of a counter, in unary encoding: a taken branch shifts a 1 in from
 * the right, and a branch that is not taken shifts one out.
 */
typedef enum PmuSaturatingCounter {
    PMU_STRONGLY_NOT_TAKEN = 0,
    PMU_WEAKLY_NOT_TAKEN = 1,
    PMU_WEAKLY_TAKEN = 3,
    PMU_STRONGLY_TAKEN = 7,
} PmuSaturatingCounter;

/**
 * PmuPredictor: the prediction tables of one vCPU
 * @counters: a PmuSaturatingCounter for each row and branch history; bit 0 of
 *     the history is the most recent outcome
 * @returns: the return address stack
 * @targets: the last target of each indirect branch
 */
typedef struct PmuPredictor {
    uint8_t counters[PMU_PREDICTOR_ROWS][256];
    uint64_t returns[PMU_PREDICTOR_RETURNS];
    uint64_t targets[PMU_PREDICTOR_TARGETS];
} QEMU_ALIGNED(256) PmuPredictor;

/* The type of a mispredicted branch, named after its actual outcome. */
typedef enum PmuMispredictType {
    PMU_MISPREDICT_TAKEN,
    PMU_MISPREDICT_NOT_TAKEN,
    PMU_MISPREDICT_JUMP,
    PMU_MISPREDICT_CALL,
    PMU_MISPREDICT_RETURN,
    PMU_MISPREDICT__MAX
} PmuMispredictType;

/* Return the events that one misprediction of @type causes. */
static inline PmuEventSet pmu_get_mispredict_events(PmuMispredictType type)
{
    static const PmuEventSet events[PMU_MISPREDICT__MAX] = {
        [PMU_MISPREDICT_TAKEN] = PMU_EV(CONDITIONAL_MISS),
        [PMU_MISPREDICT_NOT_TAKEN] = PMU_EV(CONDITIONAL_MISS) |
                                     PMU_EV(NOT_TAKEN_MISS),
        [PMU_MISPREDICT_CALL] = PMU_EV(CALL_MISS),
        [PMU_MISPREDICT_RETURN] = PMU_EV(RETURN_MISS),
    };

    return PMU_EV(BRANCH_MISS) | events[type];
}

/* Return the index of the branch at @pc in a table of @table_size entries. */
static inline unsigned pmu_predictor_get_index(uint64_t pc, unsigned table_size)
{
    return (pc * 0x9e3779b97f4a7c15ull >> 40) % table_size;
}

#endif
