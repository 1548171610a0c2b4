/*
 * The events that are derived from the virtual clock (PMU_EVS_TIME)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_CLOCK_EVENTS_H
#define HW_PMU_CORE_CLOCK_EVENTS_H

#include "hw/pmu/core/cpu.h"

/**
 * PmuClockEvents: one vCPU's state for counting the virtual clock
 * @timer: expires no later than the next overflow
 * @last_ns: the virtual time up to which ticks have been counted
 * @level: the privilege level to which the ticks since @last_ns belong, or
 *     PMU_LEVELS while the vCPU is halted
 */
typedef struct PmuClockEvents {
    QEMUTimer *timer;
    int64_t last_ns;
    unsigned level;
} PmuClockEvents;

/* Create the timer, which calls @on_expiry with @pmu on any thread. */
void pmu_clock_events_init(PmuCpu *pmu, void (*on_expiry)(void *pmu));
void pmu_clock_events_destroy(PmuCpu *pmu);

/* Count from the current time, discarding ticks that were not collected. */
void pmu_clock_events_restart(PmuCpu *pmu);

/* Add the ticks since the last collection to the counters. */
void pmu_clock_events_collect(PmuCpu *pmu);

/* Make the timer expire no later than the next overflow. */
void pmu_clock_events_rearm(PmuCpu *pmu);

#endif
