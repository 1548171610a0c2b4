/*
 * Intel's branch trace store (BTS)
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under "BTS and
 * DS Save Area".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/levels.h"
#include "pmu/common/state.h"
#include "pmu/intel/bts.h"
#include "pmu/intel/ds.h"
#include "hw/pmu/core/interrupt.h"

/* This flag marks a predicted branch in the third word of a BTS record. */
#define BTS_PREDICTED BIT(4)

static void store_branch(PmuBranchRing *ring, const PmuBranch *branch)
{
    X86Pmu *pmu = container_of(ring, X86Pmu, state.lbr);
    bool pmi_enabled = FIELD_EX64(pmu->state.debugctl, DEBUGCTL, BTINT);
    uint64_t record[] = {
        branch->from, branch->to, branch->mispredicted ? 0 : BTS_PREDICTED
    };
    X86DsResult result = x86_ds_append_record(pmu, X86_DS_BTS, record,
                                              ARRAY_SIZE(record), !pmi_enabled);

    /*
     * Only a stored record raises a PMI.  Otherwise a full buffer would raise
     * one at each branch of its own handler.
     */
    if (pmi_enabled && result.stored && result.at_threshold) {
        pmu_cpu_queue_pmi(&pmu->vcpu);
    }
}

void x86_bts_configure_ring(X86Pmu *pmu)
{
    uint64_t debugctl = pmu->state.debugctl;
    bool enabled = FIELD_EX64(debugctl, DEBUGCTL, TR) &&
                   FIELD_EX64(debugctl, DEBUGCTL, BTS);

    pmu->state.lbr.trace = store_branch;
    pmu->state.lbr.trace_levels = x86_pmu_make_level_mask(
        enabled && !FIELD_EX64(debugctl, DEBUGCTL, BTS_OFF_OS),
        enabled && !FIELD_EX64(debugctl, DEBUGCTL, BTS_OFF_USR));
}
