/*
 * A vCPU's part in the virtual clock: its state, and the cycles that it has run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/budget-words.h"
#include "accel/tcg/pmu/tcg-compat.h"

/*
 * The longest that a driver pauses within a measurement, in cycles: Linux stops
 * its counters to rotate them, and a handler may be waiting for the clock.
 */
#define MAX_PAUSE_CYCLES 65536

static PmuEngineClock *get_clock_state(CPUState *cpu)
{
    return &cpu->pmu.engine->clock;
}

static bool is_cycle_driven(const PmuEngineClock *clock)
{
    return pmu_clock_state_is_cycle_driven(clock->vcpu.context.state);
}

static void apply_cycles(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);
    uint64_t cycle = pmu_budget_get_cycle_count(cpu);

    /* A refund can take the count below what was applied. */
    if (cycle > clock->applied_cycle) {
        pmu_virtual_clock_add_cycles(&clock->vcpu,
                                     cycle - clock->applied_cycle);
        clock->applied_cycle = cycle;
    }
}

static void set_state(CPUState *cpu, PmuClockState state)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    if (state == clock->vcpu.context.state) {
        return;
    }
    if (is_cycle_driven(clock)) {
        apply_cycles(cpu);
    } else if (pmu_clock_state_is_cycle_driven(state)) {
        clock->applied_cycle = pmu_budget_get_cycle_count(cpu);
        clock->poll_cycle = 0;
        clock->is_critical = clock->has_translated = false;
        pmu_budget_invalidate(&cpu->pmu);
        pmu_mode_enable_features(cpu, PMU_INSTR_COUNT);
    }
    pmu_virtual_clock_set_state(&clock->vcpu, state);
}

/* Set the state of a vCPU that is running. */
static void update_state(CPUState *cpu)
{
    const PmuEngineClock *clock = get_clock_state(cpu);

    if (clock->counting_end_cycle) {
        set_state(cpu, clock->handler_end_cycle ? PMU_CLOCK_HANDLER
                                                : PMU_CLOCK_CYCLES);
    } else {
        set_state(cpu, clock->is_critical || clock->has_translated
                       ? PMU_CLOCK_CRITICAL : PMU_CLOCK_HOST);
    }
}

static bool may_be_soft_masked(CPUState *cpu)
{
    const PmuIsa *isa = cpu->pmu.engine->isa;

    return isa->may_be_soft_masked && isa->may_be_soft_masked(cpu);
}

static void prepare_reading(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    if (is_cycle_driven(clock)) {
        apply_cycles(cpu);
    } else if (clock->vcpu.context.state != PMU_CLOCK_IDLE) {
        clock->is_critical = cpu->pmu.engine->isa->are_irqs_masked(cpu);
        update_state(cpu);
    }
}

static void handle_timer_change(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    if (is_cycle_driven(clock)) {
        clock->poll_cycle = 0;
        pmu_budget_invalidate(&cpu->pmu);
    }
}

void pmu_vcpu_clock_init(CPUState *cpu, PmuClockMode mode)
{
    PmuVcpuClock *clock = &get_clock_state(cpu)->vcpu;

    pmu_virtual_clock_init();
    if (mode == PMU_CLOCK_MODE_AUTO && !icount_enabled()) {
        clock->before_read = prepare_reading;
        clock->after_timer_change = handle_timer_change;
        cpu->pmu.clock = clock;
    }
}

void pmu_vcpu_clock_reset(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    set_state(cpu, PMU_CLOCK_IDLE);
    clock->counting_end_cycle = clock->handler_end_cycle = 0;
}

void pmu_vcpu_clock_notify_counters(CPUState *cpu)
{
    const PmuRequirements *demand = cpu->pmu.engine->demand;
    PmuEngineClock *clock = get_clock_state(cpu);

    if (demand->is_measuring ||
        (demand->branches && demand->branches->trace_levels)) {
        clock->counting_end_cycle = UINT64_MAX;
    } else if (clock->counting_end_cycle == UINT64_MAX || demand->uses_clock) {
        /* Short periods of vpmu-cycles=clock must not starve the guest. */
        clock->counting_end_cycle = pmu_budget_get_cycle_count(cpu) +
                                    MAX_PAUSE_CYCLES;
    }
    if (!demand->in_handler) {
        clock->handler_end_cycle = 0;
    }
    if (clock->vcpu.context.state != PMU_CLOCK_IDLE) {
        update_state(cpu);
    }
}

void pmu_vcpu_clock_notify_sample(CPUState *cpu, uint64_t cycle_count)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    if (is_cycle_driven(clock)) {
        apply_cycles(cpu);
        pmu_virtual_clock_add_sample(&clock->vcpu, cycle_count);
        clock->handler_end_cycle = clock->applied_cycle + MAX_PAUSE_CYCLES;
        update_state(cpu);
    }
}

/*
 * A critical section that is masked in software cannot be seen.  Translation is
 * what makes one slow, so assume one wherever that occurs.
 */
void pmu_vcpu_clock_notify_translation(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    if (clock->vcpu.context.state == PMU_CLOCK_HOST &&
        may_be_soft_masked(cpu)) {
        clock->has_translated = true;
        update_state(cpu);
    }
}

void pmu_vcpu_clock_notify_boundary(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);

    clock->is_critical = clock->is_critical &&
                         cpu->pmu.engine->isa->are_irqs_masked(cpu);
    clock->has_translated = clock->has_translated && may_be_soft_masked(cpu);
    update_state(cpu);
}

void pmu_vcpu_clock_notify_leave(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);
    bool shares_thread = !qemu_tcg_mttcg_enabled() && CPU_NEXT(first_cpu);

    if (cpu->halted || shares_thread) {
        set_state(cpu, PMU_CLOCK_IDLE);
        clock->is_critical = clock->has_translated = false;
    }
    if (cpu->halted && clock->counting_end_cycle != UINT64_MAX) {
        clock->counting_end_cycle = 0;
    }
}

uint64_t pmu_vcpu_clock_poll(CPUState *cpu)
{
    PmuEngineClock *clock = get_clock_state(cpu);
    uint64_t cycle;

    if (!is_cycle_driven(clock)) {
        return UINT64_MAX;
    }
    /* A budget ends up to one TB before its limit. */
    cycle = pmu_budget_get_cycle_count(cpu);
    if (cycle + TCG_MAX_INSNS >= clock->poll_cycle) {
        apply_cycles(cpu);
        clock->poll_cycle = cycle + MIN(pmu_virtual_clock_poll_timers(cpu),
                                        PMU_LANE_MAX);
        if (cycle >= clock->handler_end_cycle) {
            clock->handler_end_cycle = 0;
        }
        if (cycle >= clock->counting_end_cycle) {
            clock->counting_end_cycle = 0;
        }
        update_state(cpu);
    }
    return clock->poll_cycle - cycle;
}
