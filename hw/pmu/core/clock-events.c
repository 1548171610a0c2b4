/*
 * The events that are derived from the virtual clock (PMU_EVS_TIME)
 *
 * Counts are computed from the clock on demand.  The timer is needed only to
 * detect overflows.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/pmu/core/clock-events.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/ticks.h"
#include "hw/pmu/tsc.h"
#include "system/tcg.h"

/* Reference cycles tick at the TSC's rate, but only TCG emulates a TSC. */
static uint64_t get_frequency_hz(const PmuCpu *pmu, PmuEvent event)
{
    return event == PMU_EV_REFERENCE && tcg_enabled() ? pmu_tsc.frequency_hz
                                                      : pmu->options->hz;
}

void pmu_clock_events_init(PmuCpu *pmu, void (*on_expiry)(void *pmu))
{
    pmu->state->clock.timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, on_expiry, pmu);
}

void pmu_clock_events_destroy(PmuCpu *pmu)
{
    timer_free(pmu->state->clock.timer);
}

void pmu_clock_events_restart(PmuCpu *pmu)
{
    PmuClockEvents *clock = &pmu->state->clock;
    CPUState *cpu = pmu->cpu;

    clock->last_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    clock->level = cpu->halted ? PMU_LEVELS : pmu->ops->isa->get_level(cpu);
}

void pmu_clock_events_collect(PmuCpu *pmu)
{
    PmuEventSet events = pmu->state->requirements.events & PMU_EVS_TIME;
    PmuClockEvents *clock = &pmu->state->clock;
    int64_t start_ns = clock->last_ns;
    PmuEventCounts counts = { 0 };

    clock->last_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    if (clock->level == PMU_LEVELS) {
        return;
    }
    PMU_FOREACH_EVENT(event, events) {
        uint64_t hz = get_frequency_hz(pmu, event);

        counts.count[event] = pmu_ns_to_ticks(clock->last_ns, hz) -
                              pmu_ns_to_ticks(start_ns, hz);
    }
    pmu_cpu_add_events(pmu, clock->level, &counts);
}

void pmu_clock_events_rearm(PmuCpu *pmu)
{
    PmuEventSet events = pmu->state->requirements.events & PMU_EVS_TIME;
    PmuClockEvents *clock = &pmu->state->clock;

    if (clock->level == PMU_LEVELS) {
        return;
    }
    PMU_FOREACH_EVENT(event, events) {
        uint64_t hz = get_frequency_hz(pmu, event);
        uint64_t last_tick = pmu_ns_to_ticks(clock->last_ns, hz);
        uint64_t headroom = pmu_bindings_get_headroom(pmu, clock->level, event);

        pmu_arm_overflow_timer(clock->timer, last_tick, headroom, hz);
    }
}
