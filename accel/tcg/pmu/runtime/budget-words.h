/*
 * The layout of the budget in CPUPmuState, and the inline operations on it
 *
 * CPUPmuState.budget has PMU_TCG_WORDS words for each privilege level.  A word
 * holds two 16-bit lanes, and each exact event has one lane.  A borrow sets the
 * top bit of its lane, so one test covers all lanes.  A TB accesses only the
 * words in which its cost is nonzero.
 *
 * CPUPmuState.granted minus the budget is the cost that has been consumed but
 * not yet collected, so code that sets the budget changes both by the same
 * amount.  CPUPmuState.held is the part of word 0 that is suspended.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_BUDGET_WORDS_H
#define ACCEL_TCG_PMU_RUNTIME_BUDGET_WORDS_H

#include "accel/tcg/pmu/tb-info.h"
#include "accel/tcg/pmu/tcg-compat.h"

#define PMU_LANES_PER_WORD   2
#define PMU_LANE_BITS        16
#define PMU_LANE_MAX         0x7fff
#define PMU_LANE_BORROW_MASK 0x80008000u

QEMU_BUILD_BUG_ON(PMU_TCG_LEVELS != PMU_LEVELS);
QEMU_BUILD_BUG_ON(PMU_TCG_WORDS !=
                  DIV_ROUND_UP(PMU_EXACT_EVENTS, PMU_LANES_PER_WORD));

/* Add the increment of @insn_event to the lane of its event in @cost. */
static inline void pmu_cost_add_event(uint32_t cost[PMU_TCG_WORDS],
                                      PmuInsnEvent insn_event)
{
    unsigned shift = insn_event.event % PMU_LANES_PER_WORD * PMU_LANE_BITS;

    cost[insn_event.event / PMU_LANES_PER_WORD] +=
        insn_event.increment << shift;
}

/* Return true if the budget is at least the cost of the TB with @info. */
static inline bool pmu_budget_covers_tb(CPUState *cpu, const PmuTbInfo *info)
{
    uint32_t borrows = 0;

    for (int i = 0; i < info->word_count; i++) {
        borrows |= cpu->pmu.budget[i][info->level] - info->cost[i];
    }
    return !(borrows & PMU_LANE_BORROW_MASK);
}

/*
 * Clear the budget, because it may now reach an overflow.  Unlike after
 * pmu_budget_suspend(), only a refill lets an instrumented TB run again.
 */
static inline void pmu_budget_invalidate(CPUPmuState *state)
{
    pmu_budget_suspend(state);
    memset(state->held, 0, sizeof(state->held));
}

/*
 * Make @cpu return to the execution loop at the end of the current TB, whether
 * the next TB checks its budget or exit requests.
 */
static inline void pmu_end_tb_chain(CPUState *cpu)
{
    pmu_request_tb_exit(cpu);
    pmu_budget_invalidate(&cpu->pmu);
}

#endif
