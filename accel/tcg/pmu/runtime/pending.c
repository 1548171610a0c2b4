/*
 * Adding misses to the pending counts, and delivering those to the counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "accel/tcg/pmu/runtime/pending.h"

bool pmu_pending_add_misses_slow(PmuPendingState *pending,
                                 const PmuRequirements *demand, unsigned level,
                                 PmuEventSet misses, int64_t count)
{
    PmuEventSet selected_events = demand->events;
    uint64_t *counts = pending->counts[level].count;
    bool may_overflow = false;

    if ((selected_events & PMU_EV(SLOW_LOAD)) && (misses & PMU_EVS_OF_LOAD) &&
        pmu_get_access_latency(misses) >= demand->load_threshold) {
        misses |= PMU_EV(SLOW_LOAD);
    }
    if (selected_events & PMU_EVS_PENALTY) {
        counts[PMU_EV_FRONTEND_STALL] +=
            count * pmu_get_frontend_penalty(misses);
        counts[PMU_EV_BACKEND_STALL] += count * pmu_get_backend_penalty(misses);
        counts[PMU_EV_RECOVERY] += count * pmu_get_recovery_penalty(misses);
        counts[PMU_EV_FLUSH] += count * pmu_get_flush_penalty(misses);
        PMU_FOREACH_EVENT(event, selected_events & PMU_EVS_PENALTY) {
            may_overflow |= pmu_pending_exceeds_headroom(pending, level, event);
        }
    }
    PMU_FOREACH_EVENT(event, misses & selected_events) {
        counts[event] += count;
        may_overflow |= pmu_pending_exceeds_headroom(pending, level, event);
    }
    pending->level_mask |= 1 << level;
    return may_overflow;
}

void pmu_pending_deliver_counts(PmuPendingState *pending, PmuCpu *pmu,
                                PmuEventSet modelled_events,
                                unsigned exact_event_count)
{
    PMU_FOREACH(level, pending->level_mask) {
        uint64_t *counts = pending->counts[level].count;
        uint64_t *headroom = pending->headroom[level].count;

        pmu_cpu_add_events(pmu, level, &pending->counts[level]);
        PMU_FOREACH_EVENT(event, modelled_events) {
            headroom[event] -= MIN(headroom[event], counts[event]);
        }
        pending->delivered_string_cycles += counts[PMU_EV_STRING_CYCLE];
        /* Clearing all of counts[] would cost more than the whole delivery. */
        memset(counts, 0, sizeof(*counts) * exact_event_count);
        memset(&counts[PMU_EXACT_EVENTS], 0,
               sizeof(*counts) * (PMU_ENGINE_EVENTS - PMU_EXACT_EVENTS));
    }
    pending->level_mask = 0;
}
