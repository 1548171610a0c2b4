/*
 * Generating the code that records taken branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/context.h"

bool pmu_gen_records_branches(DisasContextBase *db)
{
    return pmu_gen_has_feature(db, PMU_INSTR_BRANCH_RECORD);
}

/* Emit code that appends a branch of @kind to the branch log. */
static void gen_log_branch(PmuBranchKind kind, TCGv_i64 from, TCGv_i64 to)
{
    const PmuGenContext *ctx = pmu_gen_get_context();
    TCGv_ptr engine = pmu_gen_load_engine(), end = tcg_temp_new_ptr();
    TCGv mispredicted = tcg_temp_new();

    tcg_gen_ld_ptr(end, engine, offsetof(PmuEngine, branch_log.end));
    tcg_gen_st_i64(from, end, offsetof(PmuBranch, from));
    tcg_gen_st_i64(to, end, offsetof(PmuBranch, to));
    tcg_gen_st8_i32(tcg_constant_i32(kind), end, offsetof(PmuBranch, kind));
    tcg_gen_st8_i32(tcg_constant_i32(ctx->tb_info.level), end,
                    offsetof(PmuBranch, level));
    tcg_gen_andi_tl(mispredicted, ctx->mispredicted ?: tcg_constant_tl(0), 1);
    tcg_gen_st8_tl(mispredicted, end, offsetof(PmuBranch, mispredicted));
    tcg_gen_addi_ptr(end, end, sizeof(PmuBranch));
    tcg_gen_st_ptr(end, engine, offsetof(PmuEngine, branch_log.end));
}

/* Emit code that computes the virtual address of the current instruction. */
static TCGv_i64 gen_compute_insn_pc(DisasContextBase *db)
{
    TCGv_i64 pc = tcg_temp_new_i64();

    if (tb_cflags(db->tb) & CF_PCREL) {
        tcg_gen_ld_i64(pc, tcg_env, PMU_ENV_OFFSET(block_pc));
    } else {
        tcg_gen_movi_i64(pc, (int64_t)db->pc_first);
    }
    tcg_gen_addi_i64(pc, pc, pmu_get_insn_offset(db, db->insn_start));
    return pc;
}

void pmu_gen_record_branch(DisasContextBase *db, PmuBranchKind kind,
                           TCGv target)
{
    TCGv_i64 from = gen_compute_insn_pc(db), to = tcg_temp_new_i64();

    if (!target) {
        gen_helper_pmu_record_branch_to_pc(tcg_env, from,
                                           tcg_constant_i32(kind));
        return;
    }
    tcg_gen_extu_tl_i64(to, target);
    if (pmu_gen_has_feature(db, PMU_INSTR_SYNC)) {
        gen_helper_pmu_record_branch(tcg_env, from, to, tcg_constant_i32(kind));
    } else {
        gen_log_branch(kind, from, to);
    }
}

void pmu_gen_record_relative_branch(DisasContextBase *db, PmuBranchKind kind,
                                    int64_t offset)
{
    TCGv target = tcg_temp_new();

    tcg_gen_trunc_i64_tl(target, gen_compute_insn_pc(db));
    tcg_gen_addi_tl(target, target, offset);
    pmu_gen_record_branch(db, kind, target);
}
