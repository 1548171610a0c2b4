/*
 * The hooks through which a target describes its branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/context.h"
#include "accel/tcg/pmu/gen/predictor.h"

#define TAKEN_BRANCH (PMU_EV(BRANCH) | PMU_EV(TAKEN))

void pmu_gen_jump(DisasContextBase *db)
{
    pmu_gen_add_events(db, TAKEN_BRANCH);
}

void pmu_gen_indirect_branch(DisasContextBase *db, TCGv target)
{
    pmu_gen_add_events(db, TAKEN_BRANCH | PMU_EV(INDIRECT));
    if (pmu_gen_has_feature(db, PMU_INSTR_PREDICTOR)) {
        pmu_gen_predict_target(db, target);
    }
}

void pmu_gen_conditional(DisasContextBase *db, bool is_taken)
{
    /* The TB's cost assumes a taken branch, and the other path corrects it. */
    pmu_gen_add_events(db, TAKEN_BRANCH | PMU_EV(CONDITIONAL));
    if (!is_taken) {
        pmu_gen_cancel_events(db, pmu_gen_get_events(db) & PMU_EVS_IF_TAKEN);
    }
    if (pmu_gen_has_feature(db, PMU_INSTR_PREDICTOR)) {
        pmu_gen_predict_direction(db, is_taken);
    }
}

void pmu_gen_branch_if(DisasContextBase *db, TCGCond cond, TCGv a, TCGv b)
{
    TCGLabel *taken_label, *done_label;

    if (!pmu_gen_has_feature(db,
                             PMU_INSTR_INSN_CLASSES | PMU_INSTR_PREDICTOR)) {
        pmu_gen_add_events(db, PMU_EV(BRANCH));
        return;
    }

    taken_label = gen_new_label();
    done_label = gen_new_label();
    tcg_gen_brcond_tl(cond, a, b, taken_label);
    pmu_gen_conditional(db, false);
    tcg_gen_br(done_label);
    gen_set_label(taken_label);
    pmu_gen_conditional(db, true);
    gen_set_label(done_label);
}

void pmu_gen_call(DisasContextBase *db, TCGv return_address)
{
    pmu_gen_add_events(db, TAKEN_BRANCH | PMU_EV(CALL));
    if (pmu_gen_has_feature(db, PMU_INSTR_PREDICTOR)) {
        pmu_gen_push_return_address(return_address);
    }
}

void pmu_gen_return(DisasContextBase *db, TCGv target)
{
    pmu_gen_add_events(db, TAKEN_BRANCH | PMU_EV(RETURN) | PMU_EV(INDIRECT));
    if (pmu_gen_has_feature(db, PMU_INSTR_PREDICTOR)) {
        pmu_gen_predict_return(db, target);
    }
}
