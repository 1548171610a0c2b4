/*
 * PowerPC PMUs: translation-time instrumentation of SPR accesses, reservations
 * and branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../registers.h"
#include "../state.h"
#include "../isa.h"

#define HELPER_H "target/ppc/pmu/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* These are the fields of a branch instruction. */
FIELD(BRANCH, LK, 0, 1)
FIELD(BRANCH, XO, 1, 10)
FIELD(BRANCH, BO, 21, 5)
FIELD(BRANCH, PRIMARY, 26, 6)

#define PRIMARY_B  18
#define XO_BCLR    16
#define BO_ALWAYS  0x14
/* "bcl 20,31,$+4" only reads the PC, so it does not count as a call. */
#define BCL_NEXT   0x429f0005

static PpcPmu *get_translating_pmu(void)
{
    return ppc_pmu_from_env(cpu_env(tcg_ctx->cpu));
}

static TCGv gen_cia(DisasContextBase *db)
{
    return tcg_constant_tl(db->pc_next - 4);
}

/*
 * Return true if @sprn is a PMU register.  The access may read the clock, which
 * -icount allows only in the last instruction of a TB.
 */
static bool prepare_spr_access(DisasContextBase *db, int sprn)
{
    PpcPmu *pmu = get_translating_pmu();

    if (!pmu || !ppc_pmu_has_spr(pmu, sprn)) {
        return false;
    }
    if (tb_cflags(db->tb) & CF_USE_ICOUNT) {
        translator_io_start(db);
    }
    return true;
}

bool ppc_pmu_gen_mfspr(DisasContextBase *db, int sprn, TCGv value)
{
    if (!prepare_spr_access(db, sprn)) {
        return false;
    }
    gen_helper_pmu_mfspr(value, tcg_env, gen_cia(db), tcg_constant_i32(sprn));
    return true;
}

bool ppc_pmu_gen_mtspr(DisasContextBase *db, int sprn, TCGv value)
{
    if (!prepare_spr_access(db, sprn)) {
        return false;
    }
    gen_helper_pmu_mtspr(tcg_env, gen_cia(db), tcg_constant_i32(sprn), value);
    return true;
}

void ppc_pmu_gen_ctrl(DisasContextBase *db)
{
    if (get_translating_pmu()) {
        gen_helper_pmu_update_run_latch(tcg_env, gen_cia(db));
    }
}

static void gen_count_event(DisasContextBase *db, PmuEvent event)
{
    gen_helper_pmu_count_event(tcg_env, gen_cia(db), tcg_constant_i32(event));
    db->is_jmp = DISAS_TOO_MANY;
}

void ppc_pmu_gen_larx(DisasContextBase *db)
{
    if (pmu_gen_needs_events(db, PMU_EV(RESERVATION))) {
        gen_count_event(db, PMU_EV_RESERVATION);
    }
}

void ppc_pmu_gen_stcx(DisasContextBase *db, TCGv_i32 cr0)
{
    if (pmu_gen_needs_events(db, PMU_EV(FAILED_STORE))) {
        TCGLabel *success_label = gen_new_label();

        pmu_gen_store_conditional(db);
        tcg_gen_brcondi_i32(TCG_COND_TSTNE, cr0, CRF_EQ, success_label);
        gen_count_event(db, PMU_EV_FAILED_STORE);
        gen_set_label(success_label);
    }
}

void ppc_pmu_gen_taken(DisasContextBase *db, uint32_t opcode, TCGv target)
{
    bool has_link = FIELD_EX32(opcode, BRANCH, LK);

    if (has_link && opcode != BCL_NEXT) {
        pmu_gen_call(db, tcg_constant_tl(db->pc_next));
    }

    if (!target) {
        pmu_gen_jump(db);
    } else if (!has_link && FIELD_EX32(opcode, BRANCH, XO) == XO_BCLR) {
        pmu_gen_return(db, target);
    } else {
        pmu_gen_indirect_branch(db, target);
    }

    if (FIELD_EX32(opcode, BRANCH, PRIMARY) != PRIMARY_B &&
        (FIELD_EX32(opcode, BRANCH, BO) & BO_ALWAYS) != BO_ALWAYS) {
        pmu_gen_conditional(db, true);
    }
}
