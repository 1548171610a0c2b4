/*
 * Tracking whether a vCPU is in the handler of an overflow's interrupt (PMI)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_PMI_TRACKER_H
#define ACCEL_TCG_PMU_PMI_TRACKER_H

/**
 * PmuPmiTracker:
 * @is_entering: the target has taken a PMI, and no TB has run since
 * @has_returned: the target has returned from the handler, and no TB has run
 * @is_restarting: the last handler did not resume the code at @pc
 * @pc: the address of the instruction that the last PMI interrupted
 * @progress_cycles: the cycles of progress between the last two handlers
 * @exit_cycle: the vCPU's cycle count when the last handler ended
 */
typedef struct PmuPmiTracker {
    bool is_entering;
    bool has_returned;
    bool is_restarting;
    vaddr pc;
    uint64_t progress_cycles;
    uint64_t exit_cycle;
} PmuPmiTracker;

static inline void pmu_pmi_tracker_reset(PmuPmiTracker *tracker)
{
    *tracker = (PmuPmiTracker) { };
}

/* Between two TBs: tell the core and the clock if a handler began or ended. */
void pmu_pmi_tracker_update(CPUState *cpu);

#endif
