/*
 * Selection of the events that a vCPU's counters count, under its cycle mode
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/invalid-count.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/trace.h"

static bool backend_has_cycles(const PmuCpu *pmu)
{
    return pmu->backend && pmu->backend->has_cycles;
}

void pmu_cpu_update_requirements(PmuCpu *pmu)
{
    PmuRequirements *requirements = &pmu->state->requirements;
    bool used_clock = requirements->uses_clock;
    bool needs_insn_count = false;

    PMU_FOREACH_OBSERVER(observer, pmu) {
        needs_insn_count |= observer->needs_insn_count;
    }
    requirements->events = needs_insn_count ? PMU_EV(INSN) : 0;
    requirements->is_measuring = needs_insn_count;
    PMU_FOREACH_BINDING(binding, pmu) {
        requirements->events |= binding->config.selected;
        requirements->is_measuring |= binding->measuring_mask != 0;
    }
    requirements->uses_clock = (requirements->events & PMU_EVS_TIME) &&
                               !backend_has_cycles(pmu);
    if (requirements->uses_clock && !used_clock) {
        pmu_clock_events_restart(pmu);
    }
}

/*
 * Return @config with the events that make up a cycle added, and without the
 * stall events and privilege levels that @pmu does not currently have.
 */
static PmuEventConfig apply_cycle_mode(const PmuCpu *pmu, PmuEventConfig config)
{
    static const PmuEventSet cycle_events[PMU_CYCLES__MAX] = {
        [PMU_CYCLES_INSTRUCTIONS] = PMU_EVS_BUSY,
        [PMU_CYCLES_CLOCK] = PMU_EV(CLOCK),
        [PMU_CYCLES_PENALTIES] = PMU_EVS_BUSY | PMU_EVS_STALL,
    };
    PmuCycleMode mode = pmu->state->cycle_mode;

    config.levels &= pmu->state->requirements.levels;
    if (backend_has_cycles(pmu)) {
        return config;
    }
    /* For a top-down counter, update_cycle_mode() is about to select this. */
    if (config.slots && !pmu->options->cycles_chosen) {
        mode = PMU_CYCLES_PENALTIES;
    }
    if (mode != PMU_CYCLES_PENALTIES) {
        if (config.events && !(config.events & ~PMU_EVS_PENALTY)) {
            pmu_report_invalid_count(PMU_INVALID_COUNT_CAUSE_NO_PENALTIES);
        }
        config.events &= ~PMU_EVS_PENALTY;
        config.minus &= ~PMU_EVS_PENALTY;
    }
    if (config.events & PMU_EV(CYCLE)) {
        config.events |= cycle_events[mode];
    }
    return config;
}

static void trace_event_config(PmuBinding *binding, unsigned index,
                               bool was_running)
{
    const PmuEventConfig *config = &binding->config.event_config[index];
    uint64_t value = binding->config.bank->counter[index].value;
    int cpu_index = binding->pmu->cpu->cpu_index;
    unsigned number = binding->first_number + index;

    trace_pmu_cpu_filter(cpu_index, number, config->events >> 64,
                         config->events, config->minus >> 64, config->minus,
                         config->levels);
    if (was_running) {
        trace_pmu_cpu_stop(cpu_index, number, value);
    }
    if (trace_event_get_state_backends(TRACE_PMU_CPU_START) &&
        (binding->config.running & (1u << index))) {
        g_autofree char *description =
            pmu_events_describe(config->events, config->minus, config->slots);

        trace_pmu_cpu_start(cpu_index, number, value, config->levels,
                            description);
    }
}

/*
 * Put the requested configuration of counter @index into effect.  Return true
 * if the effective configuration has changed.
 */
static bool apply_requested_config(PmuBinding *binding, unsigned index)
{
    PmuEventConfig config = apply_cycle_mode(binding->pmu,
                                             binding->requested[index]);
    bool was_running = binding->config.running & (1u << index);

    if (pmu_event_config_equal(&config, &binding->config.event_config[index])) {
        return false;
    }
    pmu_bank_set_event_config(&binding->config, index, config);
    if (pmu_binding_is_visible(binding)) {
        trace_event_config(binding, index, was_running);
    }
    return true;
}

/*
 * Use PMU_CYCLES_PENALTIES while a top-down counter runs, unless the user has
 * set vpmu-cycles.  Without stalls, the analysis would show that every slot
 * retires.
 */
static void update_cycle_mode(PmuCpu *pmu)
{
    PmuCycleMode mode = pmu->options->cycles;

    PMU_FOREACH_BINDING(binding, pmu) {
        if (binding->config.top_down && !pmu->options->cycles_chosen) {
            mode = PMU_CYCLES_PENALTIES;
        }
    }
    if (mode == pmu->state->cycle_mode) {
        return;
    }
    pmu->state->cycle_mode = mode;
    PMU_FOREACH_BINDING(binding, pmu) {
        for (unsigned index = 0; index < binding->config.bank->size; index++) {
            apply_requested_config(binding, index);
        }
    }
}

void pmu_cpu_set_bank_event_config(PmuBinding *binding, unsigned index,
                                   PmuEventConfig config)
{
    PmuCpu *pmu = binding->pmu;
    uint32_t old_mask = binding->measuring_mask;
    bool counts_clock = config.events == PMU_EV(CYCLE) &&
                        pmu->options->cycles == PMU_CYCLES_CLOCK;
    bool is_measuring = pmu_event_config_is_enabled(&config) && !counts_clock;

    assert(pmu->state->transaction_depth);
    binding->requested[index] = config;
    binding->measuring_mask = deposit32(old_mask, (int)index, 1, is_measuring);
    if (apply_requested_config(binding, index) ||
        binding->measuring_mask != old_mask) {
        update_cycle_mode(pmu);
        pmu_cpu_update_requirements(pmu);
    }
}

void pmu_cpu_set_event_config(PmuCpu *pmu, unsigned index,
                              PmuEventConfig config)
{
    pmu_cpu_set_bank_event_config(pmu->state->own_binding, index, config);
}
