/*
 * Generating the code that decrements and restores the budget
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_BUDGET_H
#define ACCEL_TCG_PMU_GEN_BUDGET_H

#include "accel/tcg/pmu/gen/context.h"

/*
 * Compute the cost of the first @insn_count instructions in @ctx, and the array
 * sizes of its PmuTbInfo.
 */
void pmu_gen_compute_tb_cost(PmuGenContext *ctx, int insn_count);

/*
 * Insert at the entry of @tb the code that subtracts its cost from the budget,
 * or exits to the execution loop if the budget is too small.
 */
void pmu_gen_decrement_budget(const PmuGenContext *ctx,
                              const TranslationBlock *tb);

#endif
