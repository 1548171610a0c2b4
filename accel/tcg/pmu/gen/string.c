/*
 * Generating the code that counts the cycles of string instructions
 *
 * A string instruction retires once, but takes cycles in proportion to its
 * bytes, so it can overflow a counter before it completes.  It then exits its
 * loop, as it would for an interrupt, and is restarted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "accel/tcg/pmu/gen/context.h"

#define STRING_CYCLES_OFFSET(array, level) \
    offsetof(PmuEngine, pending.array[level].count[PMU_EV_STRING_CYCLE])

/*
 * Emit code that adds the cycles of one chunk of PMU_STRING_CHUNK_BYTES bytes
 * to the pending counts at privilege @level.  The code branches to
 * @continue_label, unless the cycles may overflow a counter.
 */
static void gen_count_chunk(unsigned level, TCGLabel *continue_label)
{
    const intptr_t mask_offset = offsetof(PmuEngine, pending.level_mask);
    TCGv_ptr engine = pmu_gen_load_engine();
    TCGv_i64 cycles = tcg_temp_new_i64(), headroom = tcg_temp_new_i64();
    TCGv_i32 level_mask = tcg_temp_new_i32();

    tcg_gen_ld8u_i32(level_mask, engine, mask_offset);
    tcg_gen_ori_i32(level_mask, level_mask, 1 << level);
    tcg_gen_st8_i32(level_mask, engine, mask_offset);

    tcg_gen_ld_i64(cycles, engine, STRING_CYCLES_OFFSET(counts, level));
    tcg_gen_addi_i64(cycles, cycles, PMU_STRING_CHUNK_CYCLES);
    tcg_gen_st_i64(cycles, engine, STRING_CYCLES_OFFSET(counts, level));
    tcg_gen_ld_i64(headroom, engine, STRING_CYCLES_OFFSET(headroom, level));
    tcg_gen_brcond_i64(TCG_COND_LEU, cycles, headroom, continue_label);
    gen_helper_pmu_stop_string_insn(tcg_env);
}

/*
 * A chunk is counted whenever a whole number of chunks remained before the
 * element.  The total thus does not depend on where faults and interrupts
 * stopped the loop.
 */
void pmu_gen_string_step(DisasContextBase *db, TCGv remaining_count,
                         unsigned log2_size)
{
    unsigned chunk_mask = (PMU_STRING_CHUNK_BYTES >> log2_size) - 1;
    TCGLabel *continue_label;
    PmuGenContext *ctx;
    TCGv previous_count;

    if (!pmu_gen_is_counting(db)) {
        return;
    }

    ctx = pmu_gen_get_context();
    ctx->tb_info.has_string_insn = true;
    ctx->repeat_label = gen_new_label();
    continue_label = gen_new_label();
    previous_count = tcg_temp_new();
    tcg_gen_addi_tl(previous_count, remaining_count, 1);
    tcg_gen_brcondi_tl(TCG_COND_TSTNE, previous_count, chunk_mask,
                       continue_label);
    gen_count_chunk(ctx->tb_info.level, continue_label);
    tcg_gen_br(ctx->repeat_label);
    gen_set_label(continue_label);

    /* Also exit the loop if a miss of this element exceeded its headroom. */
    if (ctx->features & PMU_INSTR_SYNC) {
        TCGv_i32 phase = tcg_temp_new_i32();

        tcg_gen_ld8u_i32(phase, pmu_gen_load_engine(),
                         offsetof(PmuEngine, overflow.phase));
        tcg_gen_brcondi_i32(TCG_COND_EQ, phase, PMU_PHASE_EXCEEDED,
                            ctx->repeat_label);
    }
}

void pmu_gen_repeat(DisasContextBase *db)
{
    if (pmu_gen_is_counting(db)) {
        PmuGenContext *ctx = pmu_gen_get_context();

        gen_set_label(ctx->repeat_label);
        pmu_gen_cancel_events(db, pmu_gen_get_events(db));
        ctx->needs_exit_check = true;
    }
}

void pmu_gen_mark_string_helper(DisasContextBase *db)
{
    if (pmu_gen_is_counting(db)) {
        pmu_gen_get_context()->tb_info.has_string_insn = true;
        if (db->is_jmp == DISAS_NEXT) {
            db->is_jmp = DISAS_TOO_MANY;
        }
    }
}
