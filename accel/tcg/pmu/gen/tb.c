/*
 * The translator loop's hooks, which instrument a TB and store its PmuTbInfo
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/budget.h"
#include "accel/tcg/pmu/gen/context.h"
#include "accel/tcg/pmu/gen/memory.h"
#include "accel/tcg/pmu/gen/predictor.h"
#include "accel/tcg/pmu/runtime/budget-words.h"

static void init_insn(PmuGenContext *ctx, int insn_index)
{
    ctx->insns[insn_index] = (PmuGenInsn) { .events = PMU_EV(INSN) };
}

void pmu_gen_tb_start(DisasContextBase *db)
{
    CPUState *cpu = pmu_get_translating_cpu();
    PmuGenContext *ctx;

    if (cpu->pmu.clock) {
        pmu_vcpu_clock_notify_translation(cpu);
    }
    if (!pmu_gen_is_counting(db)) {
        return;
    }

    ctx = pmu_gen_get_context();
    ctx->features = pmu_mode_get_features(tb_cflags(db->tb));
    ctx->tb_info =
        (PmuTbInfo) { .level = cpu->pmu.engine->isa->get_level(cpu) };
    ctx->needs_exit_check = false;
    ctx->repeat_label = NULL;
    ctx->mispredicted = NULL;
    ctx->out_of_line_count = ctx->slow_path_count = 0;
    init_insn(ctx, 0);

    /* The TB's cost must fit a lane even if every increment is UINT8_MAX. */
    if (ctx->features & PMU_INSTR_ARITHMETIC) {
        db->max_insns = MIN(db->max_insns, PMU_LANE_MAX / UINT8_MAX);
    }
}

void pmu_gen_insn_end(DisasContextBase *db)
{
    if (!pmu_gen_is_counting(db) || db->is_jmp != DISAS_NEXT) {
        return;
    }
    if (db->num_insns < TCG_MAX_INSNS) {
        init_insn(pmu_gen_get_context(), db->num_insns);
    }
    /*
     * End the TB after a helper that accesses memory.  The helper cannot be
     * restarted if one of its misses overflows a counter.
     */
    if (pmu_gen_has_feature(db, PMU_INSTR_DATA)) {
        PMU_FOREACH_OP(op, next, db->insn_start) {
            if (pmu_gen_get_helper_accesses(pmu_gen_get_current_insn(db), op)) {
                db->is_jmp = DISAS_TOO_MANY;
            }
        }
    }
}

/* Insert before @op a store of @ref as the instruction whose helper runs. */
static void gen_set_helper_insn(TCGOp *op, PmuInsnRef ref)
{
    pmu_emit_before(op);
    tcg_gen_st_i64(tcg_constant_i64(ref), tcg_env, PMU_ENV_OFFSET(in_flight));
}

/*
 * Add the loads and stores in the ops of @tb to the events of their
 * instructions.  Around each call of a helper that can raise an exception,
 * insert code that identifies the calling instruction.
 */
static void scan_ops(PmuGenContext *ctx, const TranslationBlock *tb)
{
    const PmuOutOfLineCode *out_of_line = ctx->out_of_line;
    int insn_index = -1;

    PMU_FOREACH_OP(op, next, pmu_find_first_insn_op()) {
        insn_index += pmu_op_starts_insn(op);
        if (ctx->features & PMU_INSTR_INSN_CLASSES) {
            PmuGenInsn *insn = &ctx->insns[insn_index];

            insn->events |= pmu_gen_get_op_accesses(insn, op);
        }
        if (pmu_op_get_raising_helper(op)) {
            gen_set_helper_insn(op, pmu_insn_ref_encode(tb, insn_index));
            gen_set_helper_insn(next, 0);
            /*
             * An atomic helper is fast and needs no exit check.  With one,
             * interrupts would cluster before a store-conditional, which would
             * then fail.
             */
            ctx->needs_exit_check |= !pmu_op_is_atomic(op);
        }
        if (out_of_line < ctx->out_of_line + ctx->out_of_line_count &&
            op == out_of_line->previous_op) {
            insn_index = out_of_line++->insn_index;
        }
    }
}

/*
 * A TB with CF_PCREL runs at every virtual mapping of its page.  Make such a TB
 * store its current address for pmu_get_running_tb_pc(), if it records branches
 * or can detect an overflow while it runs.
 */
static void gen_store_tb_pc(const PmuGenContext *ctx,
                            const TranslationBlock *tb)
{
    CPUState *cpu = pmu_get_translating_cpu();

    if ((tb_cflags(tb) & CF_PCREL) &&
        (ctx->tb_info.has_string_insn ||
         (ctx->features & (PMU_INSTR_SYNC | PMU_INSTR_BRANCH_RECORD)))) {
        TCGv_i64 pc = tcg_temp_new_i64();

        pmu_emit_before(pmu_find_first_insn_op());
        cpu->pmu.engine->isa->gen_pc(cpu, pc);
        tcg_gen_st_i64(pc, tcg_env, PMU_ENV_OFFSET(block_pc));
    }
}

void pmu_gen_tb_end(DisasContextBase *db)
{
    PmuGenContext *ctx;

    if (!pmu_gen_is_counting(db)) {
        return;
    }

    ctx = pmu_gen_get_context();
    ctx->tb_info.last_insn_offset = pmu_get_insn_offset(db, db->insn_start);
    pmu_prepare_op_insertion();
    scan_ops(ctx, db->tb);
    pmu_gen_compute_tb_cost(ctx, db->num_insns);
    pmu_gen_decrement_budget(ctx, db->tb);
    gen_store_tb_pc(ctx, db->tb);
    pmu_gen_instrument_accesses(db);
    pmu_emit_before(NULL);
    pmu_gen_emit_slow_paths(ctx);
}

int pmu_gen_encode(CPUState *cpu, TranslationBlock *tb, uint8_t *buffer,
                   int used_size)
{
    PmuTbInfo *info = (PmuTbInfo *)QEMU_ALIGN_PTR_UP(buffer + used_size, 4);
    const PmuGenContext *ctx;
    PmuInsnEvent *end;

    if (used_size < 0 || !(tb_cflags(tb) & CF_PMU_MASK)) {
        return used_size;
    }

    ctx = cpu->pmu.engine->gen_context;
    end = (PmuInsnEvent *)&info->cost[ctx->tb_info.word_count];
    if (!pmu_code_buffer_has_space(end + ctx->tb_info.insn_event_count)) {
        return -1;
    }
    *info = ctx->tb_info;
    memcpy(info->cost, ctx->cost, info->word_count * sizeof(*info->cost));
    for (int i = 0; i < tb->icount; i++) {
        end += pmu_gen_list_insn_events(ctx, i, ctx->insns[i].events, end);
    }
    tb->pmu = info;
    return (int)((uint8_t *)end - buffer);
}
