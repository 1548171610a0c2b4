/*
 * Stopping a vCPU directly after the instruction that may overflow a counter
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_OVERFLOW_H
#define ACCEL_TCG_PMU_RUNTIME_OVERFLOW_H

#include "hw/pmu/uarch/memory.h"

/**
 * PmuOverflowPhase: how near a vCPU is to a counter's overflow
 * @PMU_PHASE_SAFE: no instruction that the budget allows can overflow
 * @PMU_PHASE_LAST_TB: the current TB received exactly its cost, and its last
 *                     instruction may overflow
 * @PMU_PHASE_EXCEEDED: a modelled event exceeded its headroom in the last
 *                      instruction of the current TB
 * @PMU_PHASE_RESTARTED: a modelled event exceeded its headroom in the middle of
 *                       a TB, so its instruction is restarted in its own TB
 *
 * pmu_overflow_commit() returns to PMU_PHASE_SAFE at the next TB boundary.
 */
typedef enum PmuOverflowPhase {
    PMU_PHASE_SAFE,
    PMU_PHASE_LAST_TB,
    PMU_PHASE_EXCEEDED,
    PMU_PHASE_RESTARTED,
} PmuOverflowPhase;

/**
 * PmuOverflowState: the overflow that the current instruction may cause
 * @phase: a PmuOverflowPhase, stored in a byte because generated code reads it
 * @miss_level: the privilege level at which @misses occurred
 * @misses: the misses that exceeded their headroom, or 0 if there are none
 * @miss_address: the address of the access that caused @misses
 */
typedef struct PmuOverflowState {
    uint8_t phase;
    uint8_t miss_level;
    PmuEventSet misses;
    uint64_t miss_address;
} PmuOverflowState;

/* Return true if the current instruction or TB may overflow a counter. */
static inline bool pmu_overflow_is_possible(const PmuOverflowState *overflow)
{
    return overflow->phase != PMU_PHASE_SAFE;
}

/* Enter PMU_PHASE_LAST_TB, unless a modelled event has ended the safe phase. */
static inline void pmu_overflow_begin_last_tb(PmuOverflowState *overflow)
{
    if (overflow->phase == PMU_PHASE_SAFE) {
        overflow->phase = PMU_PHASE_LAST_TB;
    }
}

/*
 * Return to the execution loop after the running TB, in whose last instruction
 * a modelled event has exceeded its headroom.  @ra is a host return address in
 * the TB's code, or 0 if the caller runs within a target's helper.
 */
void pmu_overflow_stop_after_tb(CPUState *cpu, uintptr_t ra);

/*
 * Return to the execution loop directly after the instruction at host return
 * address @ra, whose @access had @misses that exceed their headroom.  Unless
 * the instruction ends its TB, this function restarts it and does not return.
 */
void pmu_overflow_stop_after_miss(CPUState *cpu, const PmuMemAccess *access,
                                  PmuEventSet misses, uintptr_t ra);

/* Discard the record of the overflowing misses once they are delivered. */
static inline void pmu_overflow_clear_misses(PmuOverflowState *overflow)
{
    overflow->misses = 0;
}

/* Subtract the overflowing misses from the pending counts. */
void pmu_overflow_cancel_misses(CPUState *cpu);

/*
 * Complete the sample of the instruction that has just finished, update the
 * counters so that any overflow takes effect, and return to PMU_PHASE_SAFE.
 */
void pmu_overflow_commit(CPUState *cpu);

#endif
