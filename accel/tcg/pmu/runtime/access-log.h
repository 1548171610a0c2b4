/*
 * The access log: memory accesses that the caches have not simulated yet
 *
 * Without PMU_INSTR_SYNC, generated code appends each access to the log at
 * CPUPmuState.log, and the log is simulated in batches.  Any other code that
 * uses the caches must simulate the log first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_ACCESS_LOG_H
#define ACCEL_TCG_PMU_RUNTIME_ACCESS_LOG_H

#include "qemu/units.h"
#include "hw/pmu/uarch/memory.h"
#include "accel/tcg/pmu/runtime/budget-words.h"

/*
 * The log's buffer is aligned to its size, so the log is full as soon as
 * CPUPmuState.log has any bit of PMU_ACCESS_LOG_FULL_MASK set.  The rest of the
 * buffer holds the remaining accesses of the TB that fills the log.
 */
#define PMU_ACCESS_LOG_SIZE      (128 * KiB)
#define PMU_ACCESS_LOG_FULL_MASK (PMU_ACCESS_LOG_SIZE - 16 * KiB)

/* The budget is invalidated after this number of simulated accesses. */
#define PMU_MAX_ACCESSES_PER_BUDGET (1 << 18)

/**
 * PmuAccessLog: the part of the log that generated code does not access
 * @first_unsimulated: the oldest entry that the caches have not simulated
 * @access_count: the number of accesses simulated since the last budget refill
 */
typedef struct PmuAccessLog {
    const PmuMemAccess *first_unsimulated;
    uint64_t access_count;
} PmuAccessLog;

void pmu_access_log_init(CPUState *cpu);
void pmu_access_log_destroy(CPUState *cpu);

static inline bool pmu_access_log_is_full(CPUState *cpu)
{
    return (uintptr_t)cpu->pmu.log & PMU_ACCESS_LOG_FULL_MASK;
}

/*
 * Simulate the logged accesses, and add their misses to the pending counts.
 * CPUPmuState.log does not change, so generated code may keep its copy.
 */
void pmu_access_log_simulate(CPUState *cpu);

/*
 * Simulate the logged accesses, and empty the log.  Generated code must then
 * reload CPUPmuState.log.
 */
void pmu_access_log_flush(CPUState *cpu);

/*
 * Account for @count accesses that are about to be simulated, and invalidate
 * the budget in @state if they exceed PMU_MAX_ACCESSES_PER_BUDGET.
 */
static inline void pmu_access_log_add_count(PmuAccessLog *log,
                                            CPUPmuState *state, uint64_t count)
{
    log->access_count += count;
    if (log->access_count > PMU_MAX_ACCESSES_PER_BUDGET) {
        pmu_budget_invalidate(state);
    }
}

static inline void pmu_access_log_reset_count(PmuAccessLog *log)
{
    log->access_count = 0;
}

#endif
