/*
 * Tracking whether a vCPU is in the handler of an overflow's interrupt (PMI)
 *
 * Targets report the interrupt and the return as they happen.  Both take effect
 * before the next TB, so that the exception itself counts outside the handler
 * and the return instruction inside it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "accel/tcg/pmu/engine.h"

/* More cycles than an interrupt's entry code runs before it acknowledges. */
#define MAX_ENTRY_CYCLES 1000

void pmu_tcg_notify_pmi(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuPmiTracker *tracker;
    vaddr pc;

    if (!engine || engine->demand->in_handler) {
        return;
    }
    tracker = &engine->pmi_tracker;
    pc = cpu->cc->get_pc(cpu);
    /*
     * Code that restarts after each interrupt, such as the system call exit of
     * Linux on POWER, has made no progress if it is interrupted at the same PC.
     */
    tracker->progress_cycles =
        tracker->is_restarting && pc == tracker->pc
        ? 0 : pmu_budget_get_cycle_count(cpu) - tracker->exit_cycle;
    tracker->pc = pc;
    tracker->is_entering = true;
}

void pmu_tcg_notify_competing_interrupt(CPUState *cpu)
{
    const PmuEngine *engine = cpu->pmu.engine;

    if (engine && engine->demand->is_sampling &&
        engine->pmi_tracker.progress_cycles < MAX_ENTRY_CYCLES &&
        engine->pmi_tracker.exit_cycle == pmu_budget_get_cycle_count(cpu)) {
        pmu_tcg_notify_pmi(cpu);
    }
}

void pmu_tcg_notify_exception_return(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;

    if (engine && engine->demand->in_handler &&
        cpu->cc->get_pc(cpu) == engine->pmi_tracker.pc) {
        engine->pmi_tracker.has_returned = true;
    }
}

void pmu_pmi_tracker_update(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuPmiTracker *tracker = &engine->pmi_tracker;
    bool is_in_handler = engine->isa->are_irqs_masked(cpu) &&
                         !tracker->has_returned;

    if (tracker->is_entering && is_in_handler) {
        pmu_cpu_set_in_handler(cpu->pmu.vcpu, true);
        pmu_vcpu_clock_notify_sample(cpu, tracker->progress_cycles);
    } else if (engine->demand->in_handler && !is_in_handler) {
        pmu_cpu_set_in_handler(cpu->pmu.vcpu, false);
        tracker->is_restarting = cpu->cc->get_pc(cpu) != tracker->pc;
        tracker->exit_cycle = pmu_budget_get_cycle_count(cpu);
    }
    tracker->is_entering = tracker->has_returned = false;
}
