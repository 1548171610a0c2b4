/*
 * Generating the code that decrements and restores the budget
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/budget.h"
#include "accel/tcg/pmu/runtime/budget-words.h"

/* Return the offset from tcg_env of a budget word at the TB's level. */
static intptr_t get_budget_offset(const PmuGenContext *ctx, int word_index)
{
    unsigned index = word_index * PMU_TCG_LEVELS + ctx->tb_info.level;

    return PMU_ENV_OFFSET(budget) + index * sizeof(uint32_t);
}

/*
 * Add to @cost those of @events that the TB counts, with their increments in
 * the instruction at @insn_index.  Return the number of events added.
 */
static unsigned add_insn_cost(const PmuGenContext *ctx, int insn_index,
                              PmuEventSet events, uint32_t cost[PMU_TCG_WORDS])
{
    PmuInsnEvent insn_events[PMU_EXACT_EVENTS];
    unsigned count = pmu_gen_list_insn_events(ctx, insn_index, events,
                                              insn_events);

    for (unsigned i = 0; i < count; i++) {
        pmu_cost_add_event(cost, insn_events[i]);
    }
    return count;
}

void pmu_gen_compute_tb_cost(PmuGenContext *ctx, int insn_count)
{
    PmuTbInfo *info = &ctx->tb_info;

    memset(ctx->cost, 0, sizeof(ctx->cost));
    for (int i = 0; i < insn_count; i++) {
        info->insn_event_count += add_insn_cost(ctx, i, ctx->insns[i].events,
                                                ctx->cost);
    }
    for (int i = 0; i < PMU_TCG_WORDS; i++) {
        if (ctx->cost[i]) {
            info->word_count = i + 1;
        }
    }
}

/*
 * The cost is subtracted before the TB's exit check, and the result is stored
 * after it.  A TB that exits there thus leaves the budget unchanged.
 *
 * In most TBs, the test for a borrow replaces the test for an exit request.
 * The vCPU's own requests suspend its budget, and those of other threads wait
 * until the budget is consumed.  A TB with no exit check is never the target of
 * a chain, so pmu_tcg_admit() has already checked its budget.
 */
void pmu_gen_decrement_budget(const PmuGenContext *ctx,
                              const TranslationBlock *tb)
{
    TCGOp *exit_check = pmu_find_exit_check();
    TCGOp *first_insn = pmu_find_first_insn_op();
    TCGv_i32 borrows = tcg_temp_new_i32();

    for (int i = 0; i < ctx->tb_info.word_count; i++) {
        TCGv_i32 word;

        if (!ctx->cost[i]) {
            continue;
        }
        word = tcg_temp_new_i32();
        pmu_emit_before(exit_check ?: first_insn);
        tcg_gen_ld_i32(word, tcg_env, get_budget_offset(ctx, i));
        tcg_gen_subi_i32(word, word, ctx->cost[i]);
        if (i == 0) {
            tcg_gen_mov_i32(borrows, word);
        } else {
            tcg_gen_or_i32(borrows, borrows, word);
        }

        pmu_emit_before(first_insn);
        tcg_gen_st_i32(word, tcg_env, get_budget_offset(ctx, i));
    }
    if (exit_check) {
        pmu_rewrite_exit_check(tb, borrows, PMU_LANE_BORROW_MASK,
                               ctx->needs_exit_check);
    }
}

void pmu_gen_cancel_events(DisasContextBase *db, PmuEventSet events)
{
    uint32_t cost[PMU_TCG_WORDS] = { 0 };
    const PmuGenContext *ctx;

    if (!pmu_gen_is_counting(db)) {
        return;
    }

    ctx = pmu_gen_get_context();
    add_insn_cost(ctx, db->num_insns - 1, events, cost);
    for (int i = 0; i < PMU_TCG_WORDS; i++) {
        if (cost[i]) {
            TCGv_i32 word = tcg_temp_new_i32();

            tcg_gen_ld_i32(word, tcg_env, get_budget_offset(ctx, i));
            tcg_gen_addi_i32(word, word, cost[i]);
            tcg_gen_st_i32(word, tcg_env, get_budget_offset(ctx, i));
        }
    }
}
