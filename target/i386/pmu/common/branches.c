/*
 * x86 PMUs: branch recording, for every format of last branch records (LBR)
 *
 * The MSRs of each format are views of one PmuBranchRing, which also supplies
 * the branch trace store.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "pmu/common/branches.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/vmstate.h"

const PmuField x86_pmu_lbr_select_fields[] = {
    { "CPL_EQ_0", 0, 1 }, { "CPL_NEQ_0", 1, 1 }, { "JCC", 2, 1 },
    { "NEAR_REL_CALL", 3, 1 }, { "NEAR_IND_CALL", 4, 1 }, { "NEAR_RET", 5, 1 },
    { "NEAR_IND_JMP", 6, 1 }, { "NEAR_REL_JMP", 7, 1 }, { "FAR_BRANCH", 8, 1 },
    { "EN_CALLSTACK", 9, 1 }, { }
};

void x86_pmu_apply_lbr_select(PmuBranchRing *ring, uint64_t select)
{
    ring->kinds = FIELD_EX64(~select, LBR_SELECT, NOT_KINDS);
    ring->levels =
        x86_pmu_make_level_mask(!FIELD_EX64(select, LBR_SELECT, NOT_KERNEL),
                                !FIELD_EX64(select, LBR_SELECT, NOT_USER));
    ring->is_call_stack = FIELD_EX64(select, LBR_SELECT, CALL_STACK);
}

void x86_pmu_update_branch_recording(X86Pmu *pmu)
{
    PmuBranchRing *ring = &pmu->state.lbr;

    ring->kinds = 0;
    if (pmu->has_lbr &&
        !FIELD_EX64(pmu->state.global_status, GLOBAL, LBR_FRZ)) {
        pmu->model->lbr.ops->configure_ring(pmu);
    }
    if (pmu->model->ops->configure_branch_trace) {
        pmu->model->ops->configure_branch_trace(pmu);
    }
    pmu_cpu_set_branch_ring(&pmu->vcpu,
                            ring->kinds || ring->trace_levels ? ring : NULL);
}

void x86_pmu_freeze_lbr(X86Pmu *pmu)
{
    X86PmuState *state = &pmu->state;

    if (!FIELD_EX64(state->debugctl, DEBUGCTL, FREEZE_LBRS_ON_PMI)) {
        return;
    }
    if (pmu->features & (X86_PMU_V4 | X86_PMU_PERFMON_V2)) {
        state->global_status |= R_GLOBAL_LBR_FRZ_MASK;
    } else {
        state->debugctl &= ~R_DEBUGCTL_LBR_MASK;
    }
    x86_pmu_update_branch_recording(pmu);
}

/* The subsection is omitted while the LBR registers are all zero. */
static bool is_vmstate_needed(void *opaque)
{
    X86Pmu *pmu = opaque;
    const X86PmuLbrOps *ops = pmu->model->lbr.ops;
    const X86PmuState *state = &pmu->state;
    uint64_t nonzero_bits = state->lbr_select | state->lbr_control;

    for (unsigned n = 0; n < state->lbr.depth; n++) {
        const PmuBranch *branch = &state->lbr.entry[n];

        nonzero_bits |= branch->from | branch->to | branch->written;
    }
    return nonzero_bits && !(ops && ops->has_own_vmstate);
}

const VMStateDescription vmstate_x86_pmu_branches = {
    .name = "x86-vpmu/branches",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = is_vmstate_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(state.lbr_select, X86Pmu),
        VMSTATE_UINT64(state.lbr_control, X86Pmu),
        VMSTATE_STRUCT(state.lbr, X86Pmu, 0, vmstate_pmu_branches,
                       PmuBranchRing),
        VMSTATE_END_OF_LIST()
    },
};
