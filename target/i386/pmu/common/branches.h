/*
 * x86 PMUs: branch recording, for every format of last branch records (LBR)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_BRANCHES_H
#define TARGET_I386_PMU_COMMON_BRANCHES_H

#include "hw/core/registerfields.h"
#include "pmu/common/state.h"

/*
 * The following are the fields of LBR_SELECT.  Each bit that is set in a NOT_
 * field suppresses branches.  NOT_KINDS is in the order of PmuBranchKind.
 */
FIELD(LBR_SELECT, NOT_KERNEL, 0, 1)
FIELD(LBR_SELECT, NOT_USER, 1, 1)
FIELD(LBR_SELECT, NOT_KINDS, 2, PMU_BRANCH__MAX)
FIELD(LBR_SELECT, CALL_STACK, 9, 1)

/* The MSRs that hold a recorded branch have these PmuRegisterFlags. */
#define X86_PMU_LBR_FLAGS (PMU_REG_SPARSE | PMU_REG_UNRECORDED)

extern const PmuField x86_pmu_lbr_select_fields[];
extern const VMStateDescription vmstate_x86_pmu_branches;

/*
 * Configure @ring for the branches that @select, a value of LBR_SELECT, allows.
 */
void x86_pmu_apply_lbr_select(PmuBranchRing *ring, uint64_t select);

/* Tell the core which branches the current registers select. */
void x86_pmu_update_branch_recording(X86Pmu *pmu);

/* Freeze the LBR for a PMI, if DEBUGCTL.FREEZE_LBRS_ON_PMI is set. */
void x86_pmu_freeze_lbr(X86Pmu *pmu);

#endif
