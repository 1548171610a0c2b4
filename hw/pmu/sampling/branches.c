/*
 * A ring buffer of the most recently taken branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/sampling/branches.h"

/* Return 1 if @ring records branches such as @branch, and otherwise 0. */
static unsigned passes_filter(const PmuBranchRing *ring,
                              const PmuBranch *branch)
{
    return ring->kinds >> branch->kind & ring->levels >> branch->level & 1;
}

void pmu_branches_record(PmuBranchRing *ring, const PmuBranch *branch)
{
    if (ring->trace_levels >> branch->level & 1) {
        ring->trace(ring, branch);
    }
    if (!passes_filter(ring, branch)) {
        return;
    }
    if (branch->kind == PMU_BRANCH_RETURN && ring->is_call_stack) {
        ring->entry[ring->top] = (PmuBranch) { 0 };
        ring->top = (ring->top - 1) & (ring->depth - 1);
    } else {
        ring->top = (ring->top + 1) & (ring->depth - 1);
        ring->entry[ring->top] = *branch;
    }
}

void pmu_branches_record_all(PmuBranchRing *ring, const PmuBranch *branches,
                             size_t count)
{
    size_t first = count, skipped_count = 0;

    if (ring->is_call_stack || ring->trace_levels) {
        first = 0;
    }
    /* Find the oldest branch that remains in the ring. */
    for (unsigned kept_count = 0; first && kept_count < ring->depth; ) {
        kept_count += passes_filter(ring, &branches[--first]);
    }
    for (size_t i = 0; i < first; i++) {
        skipped_count += passes_filter(ring, &branches[i]);
    }
    ring->top = (ring->top + skipped_count) & (ring->depth - 1);
    for (size_t i = first; i < count; i++) {
        pmu_branches_record(ring, &branches[i]);
    }
}
