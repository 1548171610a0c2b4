/*
 * Refilling the budget, and collecting the events that consumed it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_BUDGET_H
#define ACCEL_TCG_PMU_RUNTIME_BUDGET_H

#include "accel/tcg/pmu/tb-info.h"

/**
 * PmuBudgetState: the part of the budget that generated code does not access
 * @insn_count: the total number of instructions that have been moved from the
 *              budget to the pending counts
 * @word_count: the number of budget words that TBs may have decremented
 * @is_near_miss_overflow: at the last refill, a counter of modelled events had
 *                         too little headroom for deferred simulation
 */
typedef struct PmuBudgetState {
    uint64_t insn_count;
    uint8_t word_count;
    bool is_near_miss_overflow;
} PmuBudgetState;

/*
 * Refill the budget as far as is possible with no overflow, but with at most
 * @max_cycles for each privilege level.  The level and the events of the TB
 * with @info get the largest share.  If the simulations must become
 * synchronous, change the instrumentation mode instead.  The counters must be
 * up to date.
 */
void pmu_budget_refill(CPUState *cpu, const PmuTbInfo *info,
                       uint64_t max_cycles);

/*
 * Set the budget to exactly the cost of the TB with @info, even if a counter
 * overflows in that TB.
 */
void pmu_budget_refill_for_tb(CPUState *cpu, const PmuTbInfo *info);

/* Undo pmu_budget_suspend(), which is cheaper than a refill. */
void pmu_budget_resume(CPUState *cpu);

/*
 * Uncount the instructions @first_index to @end_index - 1 of the TB with @info,
 * whose cost was subtracted from the budget although they did not retire.
 */
void pmu_budget_restore_insns(CPUState *cpu, const PmuTbInfo *info,
                              int first_index, int end_index);

/* Deliver the consumed budget and all pending counts to the counters. */
void pmu_budget_collect_events(CPUState *cpu);

/*
 * Return the number of instructions and string cycles that @cpu has run in
 * instrumented TBs, including the whole of the TB that is running.
 */
uint64_t pmu_budget_get_cycle_count(CPUState *cpu);

#endif
