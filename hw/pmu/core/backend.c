/*
 * The functions that backends call, which cover all of a vCPU's banks at once
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/backend.h"
#include "hw/pmu/core/state.h"

static const PmuBackend *tcg_backend;

void pmu_register_tcg_backend(const PmuBackend *backend)
{
    tcg_backend = backend;
}

const PmuBackend *pmu_get_tcg_backend(void)
{
    return tcg_backend;
}

PmuBankConfig *pmu_cpu_get_bank_config(const PmuCpu *pmu, unsigned index)
{
    PmuBinding *binding = pmu->state->bindings[index];

    return binding ? &binding->config : NULL;
}

const PmuRequirements *pmu_cpu_get_requirements(const PmuCpu *pmu)
{
    return &pmu->state->requirements;
}

void pmu_cpu_add_events(PmuCpu *pmu, unsigned level,
                        const PmuEventCounts *counts)
{
    PmuCpuState *state = pmu->state;

    assert(state->transaction_depth);
    PMU_NOTIFY_OBSERVERS(pmu, on_events, level, counts);
    PMU_FOREACH_EVENT(event, state->requirements.events) {
        state->totals.count[event] += counts->count[event];
    }
    PMU_FOREACH_BINDING(binding, pmu) {
        if (binding->config.running) {
            PMU_BANK_LOCK_GUARD(&binding->config);
            pmu_bank_add_events(&binding->config, level, counts);
        }
    }
}

void pmu_cpu_get_headroom(PmuCpu *pmu, const PmuHeadroomHint *hint,
                          PmuEventCounts headroom[PMU_LEVELS])
{
    PMU_FOREACH_EVENT(event, hint->events) {
        PMU_FOREACH(level, pmu->state->requirements.levels) {
            headroom[level].count[event] = UINT64_MAX;
        }
    }
    PMU_FOREACH_BINDING(binding, pmu) {
        if (binding->config.running) {
            PMU_BANK_LOCK_GUARD(&binding->config);
            pmu_bank_limit_headroom(&binding->config, hint, headroom);
        }
    }
}

unsigned pmu_cpu_count_safe_insns(PmuCpu *pmu, unsigned level,
                                  const PmuInsnEvent *events, unsigned count)
{
    unsigned safe_count = UINT_MAX;

    PMU_FOREACH_BINDING(binding, pmu) {
        if (binding->config.running) {
            PMU_BANK_LOCK_GUARD(&binding->config);
            safe_count = MIN(safe_count,
                             pmu_bank_count_safe_insns(&binding->config, level,
                                                       events, count));
        }
    }
    return safe_count;
}
