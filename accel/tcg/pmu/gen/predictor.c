/*
 * Generating the code that simulates the branch predictor
 *
 * hw/pmu/uarch/predictor.h describes the predictor and its data.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/predictor.h"

/* The stack pointer wraps because only its low byte is updated. */
QEMU_BUILD_BUG_ON(sizeof_field(PmuPredictor, returns) != UINT8_MAX + 1);

void pmu_gen_emit_slow_paths(const PmuGenContext *ctx)
{
    for (unsigned i = 0; i < ctx->slow_path_count; i++) {
        const PmuSlowPath *path = &ctx->slow_paths[i];

        gen_set_label(path->entry_label);
        gen_helper_pmu_count_mispredict(tcg_env, tcg_constant_i32(path->desc));
        tcg_gen_br(path->return_label);
    }
}

/*
 * Emit a branch, taken if @a @cond @b, to a slow path that counts a
 * misprediction of @type synchronously.
 */
static void gen_branch_to_slow_path(DisasContextBase *db,
                                    PmuMispredictType type,
                                    TCGCond cond, TCGv a, TCGv b)
{
    PmuGenContext *ctx = pmu_gen_get_context();
    PmuSlowPath *path = &ctx->slow_paths[ctx->slow_path_count++];
    bool is_recorded = pmu_gen_has_feature(db, PMU_INSTR_BRANCH_RECORD) &&
                       type != PMU_MISPREDICT_NOT_TAKEN;
    PmuAccessDesc desc = R_PMU_DESC_LAST_INSN_MASK;

    assert(ctx->slow_path_count <= ARRAY_SIZE(ctx->slow_paths));
    desc = FIELD_DP32(desc, PMU_DESC, LEVEL, ctx->tb_info.level);
    desc = FIELD_DP32(desc, PMU_DESC, MISPREDICT_TYPE, type);
    desc = FIELD_DP32(desc, PMU_DESC, RECORDED, is_recorded);
    *path = (PmuSlowPath) { gen_new_label(), gen_new_label(), desc };
    tcg_gen_brcond_tl(cond, a, b, path->entry_label);
    gen_set_label(path->return_label);
}

/*
 * Emit "count = count @gen_op @operand" for the deferred count of
 * mispredictions of @type at the TB's privilege level.
 */
static void gen_update_mispredict_count(PmuMispredictType type,
                                        void (*gen_op)(TCGv, TCGv, TCGv),
                                        TCGv operand)
{
    unsigned level = pmu_gen_get_context()->tb_info.level;
    unsigned index = level * PMU_MISPREDICT__MAX + type;
    intptr_t offset = PMU_ENV_OFFSET(surprises) + index * sizeof(uint32_t);
    TCGv count = tcg_temp_new();

    tcg_gen_ld32u_tl(count, tcg_env, offset);
    gen_op(count, count, operand);
    tcg_gen_st32_tl(count, tcg_env, offset);
}

/* Count a misprediction of @type if @a @cond @b.  This clobbers @a. */
static void gen_count_mispredict_if(DisasContextBase *db,
                                    PmuMispredictType type,
                                    TCGCond cond, TCGv a, TCGv b)
{
    if (pmu_gen_has_feature(db, PMU_INSTR_SYNC)) {
        gen_branch_to_slow_path(db, type, cond, a, b);
    } else if (cond == TCG_COND_TSTNE) {
        /* With this condition @b is always 1, so @a & @b is the increment. */
        tcg_gen_and_tl(a, a, b);
        gen_update_mispredict_count(type, tcg_gen_add_tl, a);
    } else {
        tcg_gen_negsetcond_tl(cond, a, a, b);
        gen_update_mispredict_count(type, tcg_gen_sub_tl, a);
        pmu_gen_get_context()->mispredicted = a;
    }
}

/* Load the predictor's pointer that is at @offset from tcg_env. */
static TCGv_i64 gen_load_pointer(intptr_t offset)
{
    TCGv_i64 pointer = tcg_temp_new_i64();

    tcg_gen_ld_i64(pointer, tcg_env, offset);
    return pointer;
}

/*
 * Replace the low byte of @pointer with that of @value, and store @pointer at
 * @offset from tcg_env.
 */
static void gen_update_pointer(TCGv_i64 pointer, TCGv_i64 value,
                               intptr_t offset)
{
    tcg_gen_deposit_i64(pointer, pointer, value, 0, 8);
    tcg_gen_st_i64(pointer, tcg_env, offset);
}

/* Copy @pointer to a TCGv_ptr, for use as the base of a load or a store. */
static TCGv_ptr gen_cast_to_ptr(TCGv_i64 pointer)
{
    TCGv_ptr base = tcg_temp_new_ptr();

    tcg_gen_trunc_i64_ptr(base, pointer);
    return base;
}

/*
 * Return the current branch's index in a predictor table of @table_size
 * entries.  A TB with CF_PCREL runs at every mapping of its page, so it can use
 * only the branch's offset in the page.
 */
static unsigned get_table_index(DisasContextBase *db, unsigned table_size)
{
    return pmu_predictor_get_index(tb_cflags(db->tb) & CF_PCREL
                                   ? db->pc_next & ~TARGET_PAGE_MASK
                                   : db->pc_next, table_size);
}

void pmu_gen_predict_direction(DisasContextBase *db, bool is_taken)
{
    unsigned row = get_table_index(db, PMU_PREDICTOR_ROWS);
    intptr_t offset = offsetof(PmuPredictor, counters[row]);
    TCGv_i64 history = gen_load_pointer(PMU_ENV_OFFSET(history));
    TCGv_i64 new_history = tcg_temp_new_i64();
    TCGv counter = tcg_temp_new(), new_counter = tcg_temp_new();

    tcg_gen_ld8u_tl(counter, gen_cast_to_ptr(history), offset);
    if (is_taken) {
        tcg_gen_add_tl(new_counter, counter, counter);
        tcg_gen_addi_tl(new_counter, new_counter, 1);
        tcg_gen_andi_tl(new_counter, new_counter, PMU_STRONGLY_TAKEN);
    } else {
        tcg_gen_shri_tl(new_counter, counter, 1);
    }
    tcg_gen_st8_tl(new_counter, gen_cast_to_ptr(history), offset);

    tcg_gen_add_i64(new_history, history, history);
    tcg_gen_addi_i64(new_history, new_history, is_taken);
    gen_update_pointer(history, new_history, PMU_ENV_OFFSET(history));
    if (is_taken) {
        gen_count_mispredict_if(db, PMU_MISPREDICT_TAKEN, TCG_COND_LTU,
                                counter, tcg_constant_tl(PMU_WEAKLY_TAKEN));
    } else {
        /* After the shift, only a counter that predicted taken has bit 0. */
        gen_count_mispredict_if(db, PMU_MISPREDICT_NOT_TAKEN, TCG_COND_TSTNE,
                                new_counter, tcg_constant_tl(1));
    }
}

void pmu_gen_predict_target(DisasContextBase *db, TCGv target)
{
    unsigned index = get_table_index(db, PMU_PREDICTOR_TARGETS);
    intptr_t offset = offsetof(PmuEngine, simulator.predictor.targets[index]);
    bool is_call = pmu_gen_get_events(db) & PMU_EV(CALL);
    PmuMispredictType type = is_call
                             ? PMU_MISPREDICT_CALL : PMU_MISPREDICT_JUMP;
    TCGv_ptr engine = pmu_gen_load_engine();
    TCGv predicted = tcg_temp_new();

    tcg_gen_ld_tl(predicted, engine, offset);
    tcg_gen_st_tl(target, engine, offset);
    gen_count_mispredict_if(db, type, TCG_COND_NE, predicted, target);
}

void pmu_gen_push_return_address(TCGv return_address)
{
    TCGv_i64 top = gen_load_pointer(PMU_ENV_OFFSET(stack));
    TCGv_i64 new_top = tcg_temp_new_i64();

    tcg_gen_st_tl(return_address, gen_cast_to_ptr(top), 0);
    tcg_gen_addi_i64(new_top, top, sizeof(uint64_t));
    gen_update_pointer(top, new_top, PMU_ENV_OFFSET(stack));
}

void pmu_gen_predict_return(DisasContextBase *db, TCGv target)
{
    TCGv_i64 top = gen_load_pointer(PMU_ENV_OFFSET(stack));
    TCGv_i64 new_top = tcg_temp_new_i64();
    TCGv predicted = tcg_temp_new();

    tcg_gen_subi_i64(new_top, top, sizeof(uint64_t));
    gen_update_pointer(top, new_top, PMU_ENV_OFFSET(stack));
    tcg_gen_ld_tl(predicted, gen_cast_to_ptr(top), 0);
    gen_count_mispredict_if(db, PMU_MISPREDICT_RETURN, TCG_COND_NE, predicted,
                            target);
}
