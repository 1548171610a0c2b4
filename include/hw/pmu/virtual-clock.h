/*
 * QEMU's virtual clock, under the clock policy
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_VIRTUAL_CLOCK_H
#define HW_PMU_VIRTUAL_CLOCK_H

#include "hw/pmu/clock-policy.h"

/**
 * PmuVcpuClock: a vCPU that can drive the clock; only its own thread uses it
 * @before_read: the vCPU is about to read the clock
 * @after_timer_change: the vCPU has changed the earliest timer
 * @has_queued_timers: the vCPU will run the timers before its next TB
 */
typedef struct PmuVcpuClock {
    PmuClockContext context;
    void (*before_read)(CPUState *cpu);
    void (*after_timer_change)(CPUState *cpu);
    bool has_queued_timers;
} PmuVcpuClock;

/*
 * Become TCG's source of the time-stamp counter, and of the virtual clock
 * unless icount is.  The caller holds the BQL.  Further calls have no effect.
 */
void pmu_virtual_clock_init(void);

/* From pmu_virtual_clock_init(): under icount, run vCPUs in a fixed order. */
void pmu_round_robin_init(void);

/* Return how far the clock is behind the host's, or 0 if it is not. */
int64_t pmu_virtual_clock_get_lag_ns(void);

/* These call the functions of clock-policy.h that have the same names. */
void pmu_virtual_clock_set_state(PmuVcpuClock *clock, PmuClockState state);
void pmu_virtual_clock_add_cycles(PmuVcpuClock *clock, uint64_t cycle_count);
void pmu_virtual_clock_add_sample(PmuVcpuClock *clock, uint64_t cycle_count);

/*
 * Return the number of cycles until the earliest timer expires.  If that is 0,
 * @cpu leaves its execution loop and runs the timers.
 */
uint64_t pmu_virtual_clock_poll_timers(CPUState *cpu);

#endif
