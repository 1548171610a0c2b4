/*
 * Pending counts: events that have occurred but have not reached the counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_PENDING_H
#define ACCEL_TCG_PMU_RUNTIME_PENDING_H

#include "hw/pmu/core/backend.h"

/**
 * PmuPendingState: the pending counts of one vCPU
 * @counts: the pending count of each event, by privilege level
 * @headroom: the value that each element of @counts may reach with no overflow
 * @delivered_string_cycles: the total of the string cycles that have been
 *                           delivered from @counts
 * @level_mask: the set of privilege levels at which @counts may be nonzero
 *
 * The code that gen/string.c generates also adds to @counts and @level_mask.
 */
typedef struct PmuPendingState {
    PmuEventCounts counts[PMU_LEVELS];
    PmuEventCounts headroom[PMU_LEVELS];
    uint64_t delivered_string_cycles;
    uint8_t level_mask;
} PmuPendingState;

static inline void pmu_pending_add_count(PmuPendingState *pending,
                                         unsigned level, PmuEvent event,
                                         uint64_t count)
{
    pending->counts[level].count[event] += count;
    pending->level_mask |= 1 << level;
}

/* Return true if delivering @event at @level may overflow a counter. */
static inline bool pmu_pending_exceeds_headroom(const PmuPendingState *pending,
                                                unsigned level, PmuEvent event)
{
    return pending->counts[level].count[event] >
           pending->headroom[level].count[event];
}

/* This is the out-of-line part of pmu_pending_add_misses(). */
bool pmu_pending_add_misses_slow(PmuPendingState *pending,
                                 const PmuRequirements *demand, unsigned level,
                                 PmuEventSet misses, int64_t count);

/*
 * Add @count occurrences of @misses at @level, and of the events that derive
 * from them, as far as @demand selects these events.  @count may be negative.
 * Return true if delivering the pending counts may now overflow a counter.
 */
static inline bool pmu_pending_add_misses(PmuPendingState *pending,
                                          const PmuRequirements *demand,
                                          unsigned level, PmuEventSet misses,
                                          int64_t count)
{
    const PmuEventSet derived_events = PMU_EVS_PENALTY | PMU_EV(SLOW_LOAD);

    return misses && (demand->events & (misses | derived_events)) &&
           pmu_pending_add_misses_slow(pending, demand, level, misses, count);
}

/* Recompute the headroom of the events in @forecast from @pmu's counters. */
static inline void pmu_pending_update_headroom(PmuPendingState *pending,
                                               PmuCpu *pmu,
                                               const PmuHeadroomHint *forecast)
{
    pmu_cpu_get_headroom(pmu, forecast, pending->headroom);
}

/* Reduce the headroom of @event at @level to at most @limit. */
static inline void pmu_pending_limit_headroom(PmuPendingState *pending,
                                              unsigned level, PmuEvent event,
                                              uint64_t limit)
{
    uint64_t *headroom = &pending->headroom[level].count[event];

    *headroom = MIN(*headroom, limit);
}

/* Return the total number of string cycles, both delivered and pending. */
static inline uint64_t
pmu_pending_get_string_cycles(const PmuPendingState *pending)
{
    uint64_t cycle_count = pending->delivered_string_cycles;

    PMU_FOREACH(level, pending->level_mask) {
        cycle_count += pending->counts[level].count[PMU_EV_STRING_CYCLE];
    }
    return cycle_count;
}

/*
 * Add the pending counts to @pmu's counters, subtract those of @modelled_events
 * from their headroom, and clear them.  Of the exact events, only the first
 * @exact_event_count may have a nonzero count.
 */
void pmu_pending_deliver_counts(PmuPendingState *pending, PmuCpu *pmu,
                                PmuEventSet modelled_events,
                                unsigned exact_event_count);

#endif
