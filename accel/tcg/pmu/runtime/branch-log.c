/*
 * Passing taken branches from the branch log to the branch ring
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/budget-words.h"

void pmu_branch_log_init(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuBranchLog *log = &engine->branch_log;

    /*
     * The log is flushed before each refill, and a budget allows at most
     * PMU_LANE_MAX branches at each privilege level, so it cannot overflow.
     */
    log->entries = log->end = g_new0(
        PmuBranch, (PMU_LANE_MAX + 1ul) * ctpop8(engine->demand->levels));
}

void pmu_branch_log_destroy(CPUState *cpu)
{
    g_free(cpu->pmu.engine->branch_log.entries);
}

void pmu_branch_log_flush(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuBranchLog *log = &engine->branch_log;

    /* There may be no ring, as the mode outlasts the requirement for it. */
    if (log->end != log->entries && engine->demand->branches) {
        pmu_branches_record_all(engine->demand->branches, log->entries,
                                log->end - log->entries);
    }
    log->end = log->entries;
}

void pmu_branch_log_record(CPUState *cpu, const PmuBranch *branch)
{
    const PmuRequirements *demand = cpu->pmu.engine->demand;

    pmu_branch_log_flush(cpu);
    if (demand->branches) {
        pmu_branches_record(demand->branches, branch);
    }
}
