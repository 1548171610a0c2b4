/*
 * A vCPU's part in the virtual clock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_CLOCK_VCPU_CLOCK_H
#define ACCEL_TCG_PMU_CLOCK_VCPU_CLOCK_H

#include "hw/pmu/virtual-clock.h"

/**
 * PmuEngineClock: each *_cycle field is a value of the vCPU's cycle count
 * @applied_cycle: the clock includes all cycles up to this
 * @poll_cycle: when to update the clock and check its timers next
 * @counting_end_cycle: when the vCPU stops driving the clock
 * @handler_end_cycle: when a handler that has not returned begins to take time
 * @is_critical: the vCPU has read the clock since it disabled interrupts
 * @has_translated: it has translated code since PmuIsa.may_be_soft_masked began
 *                  to hold
 */
typedef struct PmuEngineClock {
    PmuVcpuClock vcpu;
    uint64_t applied_cycle;
    uint64_t poll_cycle;
    uint64_t counting_end_cycle;
    uint64_t handler_end_cycle;
    bool is_critical;
    bool has_translated;
} PmuEngineClock;

/* Let @cpu drive the clock, unless icount or vpmu-clock=host rules that out. */
void pmu_vcpu_clock_init(CPUState *cpu, PmuClockMode mode);

/* Withdraw @cpu from the clock until its next TB boundary. */
void pmu_vcpu_clock_reset(CPUState *cpu);

/* The counters' configuration has changed, or a handler has begun or ended. */
void pmu_vcpu_clock_notify_counters(CPUState *cpu);

/* A handler begins, after @cycle_count cycles of progress since the last. */
void pmu_vcpu_clock_notify_sample(CPUState *cpu, uint64_t cycle_count);

/* @cpu begins to translate a TB. */
void pmu_vcpu_clock_notify_translation(CPUState *cpu);

/* Return true if a TB boundary can change the state of @clock. */
static inline bool pmu_vcpu_clock_needs_boundary(const PmuVcpuClock *clock)
{
    return clock && (clock->context.state == PMU_CLOCK_IDLE ||
                     clock->context.state == PMU_CLOCK_CRITICAL);
}

/* @cpu is at such a boundary. */
void pmu_vcpu_clock_notify_boundary(CPUState *cpu);

/* @cpu leaves its execution loop. */
void pmu_vcpu_clock_notify_leave(CPUState *cpu);

/*
 * Before a new budget: update the clock if that is due.  Return how many cycles
 * @cpu may run until the next call.
 */
uint64_t pmu_vcpu_clock_poll(CPUState *cpu);

#endif
