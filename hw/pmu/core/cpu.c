/*
 * Transactions on a vCPU's PMU: collecting its events and handling overflows
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/trace.h"

/*
 * This tests CPUState.stopped, because the run state changes shortly before the
 * vCPUs have actually paused.
 */
bool pmu_cpu_is_accessible(PmuCpu *pmu)
{
    return !pmu->backend || !pmu->cpu->created || qemu_cpu_is_self(pmu->cpu) ||
           pmu->cpu->stopped;
}

static void enter_transaction(PmuCpu *pmu)
{
    PmuCpuState *state = pmu->state;

    assert(pmu_cpu_is_accessible(pmu));
    if (state->transaction_depth++) {
        return;
    }
    PMU_FOREACH_OBSERVER(observer, pmu) {
        if (observer->ops->needs_bql) {
            state->bql_guard = bql_auto_lock(__FILE__, __LINE__);
            break;
        }
    }
}

static void leave_transaction(PmuCpu *pmu)
{
    PmuCpuState *state = pmu->state;
    PmuRequirements *requirements = &state->requirements;

    assert(state->transaction_depth);
    if (--state->transaction_depth) {
        return;
    }
    if (pmu->is_observed) {
        PMU_NOTIFY_OBSERVERS(pmu, on_transaction_end);
        pmu_cpu_update_requirements(pmu);
        g_clear_pointer(&state->bql_guard, bql_auto_unlock);
    }
    if (!state->needs_rearm) {
        return;
    }

    state->needs_rearm = false;
    requirements->is_traced = trace_event_get_state(TRACE_PMU_CPU_SAMPLE);
    requirements->sample_events = state->model_sample_events |
                                  (requirements->is_traced ? PMU_SAMPLE_IP : 0);
    pmu_bindings_update_sampling(pmu);
    if (pmu->backend) {
        pmu->backend->rearm(pmu);
    }
    if (requirements->uses_clock) {
        pmu_clock_events_rearm(pmu);
    }
}

static void trace_overflow(PmuBinding *binding, uint32_t counter_mask)
{
    PmuCpu *pmu = binding->pmu;

    trace_pmu_cpu_overflow(pmu->cpu->cpu_index,
                           (uint64_t)counter_mask << binding->first_number);
    if (trace_event_get_state_backends(TRACE_PMU_CPU_SAMPLE)) {
        PmuSample sample = pmu_cpu_get_sample(pmu, true);
        const PmuDataAccess *access = &sample.access;

        trace_pmu_cpu_sample(pmu->cpu->cpu_index, sample.pc, access->address,
                             access->physical, access->size,
                             pmu_access_get_data_source(access));
    }
}

/* Pass each bank's unhandled overflows to the observers and to its model. */
static void handle_overflows(PmuCpu *pmu)
{
    PMU_FOREACH_BINDING(binding, pmu) {
        uint32_t counter_mask = binding->config.overflowed;

        if (!counter_mask) {
            continue;
        }
        binding->config.overflowed = 0;
        pmu->state->needs_rearm = true;
        if (pmu->is_observed) {
            BQL_LOCK_GUARD();
            PMU_NOTIFY_OBSERVERS(pmu, on_overflow, binding, counter_mask);
        }
        if (pmu_binding_is_visible(binding)) {
            binding->sampled_mask |= counter_mask;
            trace_overflow(binding, counter_mask);
            pmu->state->overflow_count += ctpop32(counter_mask);
        }
        binding->handle_overflow(binding, counter_mask);
    }
}

/* Bring the counters up to date.  @retire is as in PmuBackend.collect. */
static void collect_events(PmuCpu *pmu, bool retire)
{
    PmuCpuState *state = pmu->state;

    if (pmu->backend) {
        pmu->backend->collect(pmu, retire);
    }
    /* Only the outermost transaction reads the clock, so it appears atomic. */
    if (state->requirements.uses_clock && state->transaction_depth == 1) {
        pmu_clock_events_collect(pmu);
    }
    handle_overflows(pmu);
}

void pmu_cpu_begin_mid_insn(PmuCpu *pmu)
{
    enter_transaction(pmu);
    collect_events(pmu, false);
}

void pmu_cpu_sync(PmuCpu *pmu)
{
    pmu_cpu_begin_mid_insn(pmu);
    leave_transaction(pmu);
}

void pmu_cpu_begin(PmuCpu *pmu)
{
    enter_transaction(pmu);
    collect_events(pmu, true);
}

void pmu_cpu_begin_after_load(PmuCpu *pmu)
{
    enter_transaction(pmu);
    if (pmu->state->requirements.uses_clock) {
        pmu_clock_events_restart(pmu);
    }
}

void pmu_cpu_commit(PmuCpu *pmu)
{
    pmu->state->needs_rearm = true;
    leave_transaction(pmu);
}

uint32_t pmu_cpu_get_running_mask(const PmuCpu *pmu)
{
    return pmu->state->own_binding->config.running;
}

uint32_t pmu_cpu_get_counting_mask(const PmuCpu *pmu, PmuEvent event)
{
    return pmu_bank_get_counting_mask(&pmu->state->own_binding->config,
                                      pmu->ops->isa->get_level(pmu->cpu),
                                      PMU_EV_BIT(event));
}

void pmu_cpu_inject_event(PmuCpu *pmu, unsigned level, PmuEvent event,
                          uint64_t count)
{
    PmuSampler *sampler = &pmu->state->sampler;
    PmuEventCounts counts = { 0 };

    counts.count[event] = count;
    pmu_cpu_begin(pmu);
    /* The sample keeps any access that pmu_cpu_inject_access() has stored. */
    sampler->sample.pc = sampler->sample.next = pmu->cpu->cc->get_pc(pmu->cpu);
    sampler->sample.level = level;
    sampler->sample.events = 0;
    sampler->has_sample = true;
    pmu_cpu_add_events(pmu, level, &counts);
    handle_overflows(pmu);
    pmu_sampler_clear_sample(sampler);
    pmu_cpu_commit(pmu);
}

void pmu_cpu_inject_counts(PmuCpu *pmu, uint8_t level_mask,
                           const PmuEventCounts counts[PMU_LEVELS])
{
    pmu_cpu_begin_mid_insn(pmu);
    PMU_FOREACH(level, level_mask) {
        pmu_cpu_add_events(pmu, level, &counts[level]);
    }
    handle_overflows(pmu);
    leave_transaction(pmu);
}

void pmu_cpu_count_event(PmuCpu *pmu, PmuEvent event)
{
    if (pmu->state->requirements.events & PMU_EV_BIT(event)) {
        pmu_cpu_inject_event(pmu, pmu->ops->isa->get_level(pmu->cpu), event, 1);
    }
}

void pmu_cpu_add_bank_count(PmuBinding *binding, unsigned index, uint64_t count)
{
    PMU_BANK_LOCK_GUARD(&binding->config);

    assert(binding->pmu->state->transaction_depth);
    pmu_bank_add_count(&binding->config, index, count);
    handle_overflows(binding->pmu);
}

void pmu_cpu_add_count(PmuCpu *pmu, unsigned index, uint64_t count)
{
    pmu_cpu_add_bank_count(pmu->state->own_binding, index, count);
}

void pmu_cpu_set_level(PmuCpu *pmu, unsigned level)
{
    PmuClockEvents *clock = &pmu->state->clock;

    if (level == clock->level) {
        return;
    }
    /* Reading the clock is expensive, and most counters count at all levels. */
    if (pmu_bindings_have_same_clock_counters(pmu, level, clock->level)) {
        clock->level = level;
        return;
    }
    pmu_cpu_sync(pmu);
    clock->level = level;
    pmu_clock_events_rearm(pmu);
}

void pmu_cpu_set_in_handler(PmuCpu *pmu, bool in_handler)
{
    pmu_cpu_begin_mid_insn(pmu);
    if (pmu->is_observed) {
        BQL_LOCK_GUARD();
        PMU_NOTIFY_OBSERVERS(pmu, on_handler, in_handler);
    }
    pmu->state->requirements.in_handler = in_handler;
    if (!in_handler) {
        PMU_FOREACH_BINDING(binding, pmu) {
            binding->sampled_mask = 0;
        }
    }
    pmu_cpu_commit(pmu);
}
