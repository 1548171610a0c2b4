/*
 * A ring buffer of the most recently taken branches
 *
 * A model owns the ring, configures its filter and exposes it in its own
 * registers.  The backend fills the ring that pmu_cpu_set_branch_ring()
 * selects.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_SAMPLING_BRANCHES_H
#define HW_PMU_SAMPLING_BRANCHES_H

#include "hw/pmu/core/events.h"

#define PMU_MAX_BRANCHES 32

typedef enum PmuBranchKind {
    PMU_BRANCH_CONDITIONAL,
    PMU_BRANCH_CALL,
    PMU_BRANCH_INDIRECT_CALL,
    PMU_BRANCH_RETURN,
    PMU_BRANCH_INDIRECT_JUMP,
    PMU_BRANCH_JUMP,
    /* Far branches include interrupts, system calls and returns from both. */
    PMU_BRANCH_FAR,
    PMU_BRANCH__MAX
} PmuBranchKind;

/**
 * PmuBranch: one branch record
 * @from, @to: the full virtual addresses of the branch and its target
 * @written: additional record bits that the model stores; a backend sets 0
 * @kind: a PmuBranchKind
 * @level: the privilege level at @to
 */
typedef struct PmuBranch {
    uint64_t from;
    uint64_t to;
    uint64_t written;
    uint8_t kind;
    uint8_t level;
    bool mispredicted;
} PmuBranch;

/**
 * PmuBranchRing: the branch records of one vCPU, and their filter
 * @depth: the number of elements of @entry in use, a power of two
 * @top: the index of the most recent entry
 * @kinds: the mask of the PmuBranchKind values to record
 * @levels: the mask of the target privilege levels to record
 * @is_call_stack: a return removes the most recent entry instead of adding one
 * @trace_levels: the mask of the target privilege levels at which every branch
 *     is also passed to @trace
 */
typedef struct PmuBranchRing {
    PmuBranch entry[PMU_MAX_BRANCHES];
    uint8_t depth;
    uint8_t top;
    uint8_t kinds;
    uint8_t levels;
    bool is_call_stack;
    uint8_t trace_levels;
    void (*trace)(struct PmuBranchRing *ring, const PmuBranch *branch);
} PmuBranchRing;

/* Record the taken @branch in @ring, if it passes the ring's filter. */
void pmu_branches_record(PmuBranchRing *ring, const PmuBranch *branch);

/*
 * Record the @count elements of @branches in order.  Those that later ones
 * would overwrite are not copied.
 */
void pmu_branches_record_all(PmuBranchRing *ring, const PmuBranch *branches,
                             size_t count);

/* Return the entry that is @age entries older than the most recent one. */
static inline PmuBranch *pmu_branches_get_entry(PmuBranchRing *ring,
                                                unsigned age)
{
    return &ring->entry[(ring->top - age) & (ring->depth - 1)];
}

#endif
