/*
 * Realization and reset of a vCPU's PMU, and its response to run state changes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/state.h"
#include "system/reset.h"
#include "system/runstate.h"
#include "system/tcg.h"

static NotifierList realize_notifiers =
    NOTIFIER_LIST_INITIALIZER(realize_notifiers);

void pmu_add_realize_notifier(Notifier *notifier)
{
    notifier_list_add(&realize_notifiers, notifier);
}

void pmu_cpu_reset(PmuCpu *pmu)
{
    PmuCpuState *state = pmu->state;

    pmu_cpu_begin_after_load(pmu);
    PMU_NOTIFY_OBSERVERS(pmu, on_reset);
    if (pmu->backend) {
        pmu->backend->reset(pmu);
    }
    for (unsigned index = 0; index < pmu->bank.size; index++) {
        pmu_cpu_set_event_config(pmu, index, (PmuEventConfig) { 0 });
    }
    pmu_bank_reset(&pmu->bank);
    state->sampler = (PmuSampler) { 0 };
    state->requirements.in_handler = false;
    PMU_FOREACH_BINDING(binding, pmu) {
        binding->sampled_mask = 0;
    }
    pmu_interrupts_reset(pmu);
    pmu->ops->reset(pmu);
    pmu_cpu_commit(pmu);
}

/*
 * The core resets the PMU with the system and not with its CPU, because an x86
 * PMU keeps its state across a CPU reset such as INIT.
 */
static void handle_system_reset(void *opaque)
{
    pmu_cpu_reset(opaque);
}

/*
 * Collect events when the VM stops.  In pre_save it would be too late: an
 * overflow could raise a PMI in a device whose state has already been saved.
 * A delayed PMI is not migrated, so it is also delivered when the VM stops.
 * When the VM resumes, restart the clock events, because loading a snapshot may
 * have changed the virtual clock.
 */
static void handle_run_state_change(void *opaque, bool running, RunState state)
{
    PmuCpu *pmu = opaque;
    bool uses_clock = pmu->state->requirements.uses_clock;

    if (!running) {
        if (uses_clock || pmu->backend) {
            pmu_cpu_sync(pmu);
        }
        pmu_interrupts_flush(pmu);
    } else if (uses_clock) {
        pmu_clock_events_restart(pmu);
        pmu_clock_events_rearm(pmu);
    }
}

static void collect_on_cpu(CPUState *cpu, run_on_cpu_data unused)
{
    pmu_cpu_begin(cpu->pmu.vcpu);
    pmu_cpu_commit(cpu->pmu.vcpu);
}

/* Collect events, because a counter of clock events may have overflowed. */
static void handle_clock_timer(void *opaque)
{
    PmuCpu *pmu = opaque;

    if (pmu->backend) {
        async_run_on_cpu(pmu->cpu, collect_on_cpu, RUN_ON_CPU_NULL);
    } else {
        /* No guest code runs, and qtest's clock_step must see the result. */
        collect_on_cpu(pmu->cpu, RUN_ON_CPU_NULL);
    }
}

static void handle_own_overflow(PmuBinding *binding, uint32_t counter_mask)
{
    binding->pmu->ops->overflow(binding->pmu, counter_mask);
}

static PmuCounterStatus get_own_status(const PmuBinding *binding,
                                       unsigned index)
{
    return binding->pmu->ops->get_counter_status(binding->pmu, index);
}

void pmu_cpu_realize(PmuCpu *pmu)
{
    PmuCpuState *state = g_new0(PmuCpuState, 1);

    pmu->state = state;
    pmu->cpu->pmu.vcpu = pmu;
    state->cycle_mode = pmu->options->cycles;
    state->requirements.sampler = &state->sampler;
    for (unsigned level = 0; level < PMU_LEVELS; level++) {
        if (pmu->ops->isa->level_names[level]) {
            state->requirements.levels |= 1u << level;
        }
    }
    pmu_clock_events_init(pmu, handle_clock_timer);
    if (tcg_enabled()) {
        pmu->backend = pmu_get_tcg_backend();
    }
    if (pmu->backend) {
        pmu->backend->attach(pmu);
    }

    /*
     * Bind the PMI delay unit first.  A delayed PMI that is due is then
     * delivered before the PMI of a simultaneous overflow can merge with it.
     */
    pmu_interrupts_init(pmu);
    state->own_binding = pmu_binding_new(pmu, &pmu->bank, false);
    state->own_binding->handle_overflow = handle_own_overflow;
    state->own_binding->get_status = get_own_status;
    notifier_list_notify(&realize_notifiers, pmu);

    pmu_cpu_reset(pmu);
    qemu_register_reset(handle_system_reset, pmu);
    state->run_state_handler =
        qemu_add_vm_change_state_handler(handle_run_state_change, pmu);
}

void pmu_cpu_unrealize(PmuCpu *pmu)
{
    PmuCpuState *state = pmu->state;

    while (!QSLIST_EMPTY(&state->observers)) {
        pmu_observer_detach(QSLIST_FIRST(&state->observers));
    }
    g_clear_pointer(&state->registers, g_array_unref);
    qemu_del_vm_change_state_handler(state->run_state_handler);
    qemu_unregister_reset(handle_system_reset, pmu);
    if (pmu->backend) {
        pmu->backend->detach(pmu);
    }
    for (int i = PMU_MAX_BANKS - 1; i >= 0; i--) {
        PmuBinding *binding = state->bindings[i];

        if (binding && binding->unit) {
            pmu_unit_leave(binding);
        } else if (binding) {
            pmu_binding_free(binding);
        }
    }
    pmu_interrupts_destroy(pmu);
    pmu_clock_events_destroy(pmu);
    pmu->cpu->pmu.vcpu = NULL;
    g_clear_pointer(&pmu->state, g_free);
}
