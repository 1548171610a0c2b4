/*
 * The branch log: taken branches that have not reached the branch ring yet
 *
 * Without PMU_INSTR_SYNC, generated code appends every taken branch to the log,
 * unfiltered.  Any code that uses the ring must flush the log first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_BRANCH_LOG_H
#define ACCEL_TCG_PMU_RUNTIME_BRANCH_LOG_H

#include "hw/pmu/sampling/branches.h"

/**
 * PmuBranchLog: the branch log of one vCPU
 * @entries: the logged branches, oldest first
 * @end: the element of @entries that generated code writes next
 * @is_next_mispredicted: with PMU_INSTR_SYNC, the branch that is recorded next
 *                        was mispredicted
 */
typedef struct PmuBranchLog {
    PmuBranch *entries;
    PmuBranch *end;
    bool is_next_mispredicted;
} PmuBranchLog;

void pmu_branch_log_init(CPUState *cpu);
void pmu_branch_log_destroy(CPUState *cpu);

/* Pass the logged branches to the branch ring, and empty the log. */
void pmu_branch_log_flush(CPUState *cpu);

/* Flush the log, and then pass @branch to the branch ring. */
void pmu_branch_log_record(CPUState *cpu, const PmuBranch *branch);

static inline void pmu_branch_log_set_mispredicted(PmuBranchLog *log,
                                                   bool is_mispredicted)
{
    log->is_next_mispredicted = is_mispredicted;
}

#endif
