/*
 * Bindings, which connect a vCPU to the counter banks that it contributes to
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/binding.h"
#include "hw/pmu/core/state.h"

/* A counter with less headroom than this is assumed to be used for sampling. */
#define SAMPLING_HEADROOM (1 << 24)

PmuBinding *pmu_binding_new(PmuCpu *pmu, PmuBank *bank, bool is_hidden)
{
    PmuBinding *binding = g_new(PmuBinding, 1);
    unsigned index = 0, visible_count = 0;

    PMU_FOREACH_BINDING(other, pmu) {
        if (pmu_binding_is_visible(other)) {
            visible_count += other->config.bank->size;
        }
        index++;
    }
    assert(index < PMU_MAX_BANKS);
    *binding = (PmuBinding) {
        .config.bank = bank,
        .pmu = pmu,
        .index = index,
        .first_number = is_hidden ? PMU_HIDDEN_BANK : (int)visible_count,
    };
    pmu->state->bindings[index] = binding;
    return binding;
}

void pmu_binding_free(PmuBinding *binding)
{
    PmuBinding **slot = &binding->pmu->state->bindings[binding->index];

    assert(!slot[1]);
    g_clear_pointer(slot, g_free);
}

PmuBinding *pmu_binding_find_visible(const PmuCpu *pmu, unsigned start_index)
{
    PmuBinding **slot = &pmu->state->bindings[start_index];

    while (*slot && !pmu_binding_is_visible(*slot)) {
        slot++;
    }
    return *slot;
}

PmuBinding *pmu_binding_find_by_counter(const PmuCpu *pmu, uint64_t number)
{
    PMU_FOREACH_VISIBLE_BINDING(binding, pmu) {
        if (number - binding->first_number < binding->config.bank->size) {
            return binding;
        }
    }
    return NULL;
}

uint64_t pmu_bindings_get_headroom(PmuCpu *pmu, unsigned level, PmuEvent event)
{
    uint64_t headroom = UINT64_MAX;

    PMU_FOREACH_BINDING(binding, pmu) {
        const PmuBankConfig *config = &binding->config;

        if (config->running) {
            PMU_BANK_LOCK_GUARD(config);
            headroom = MIN(headroom,
                           pmu_bank_get_headroom(config, level, event));
        }
    }
    return headroom;
}

bool pmu_bindings_have_same_clock_counters(PmuCpu *pmu, unsigned level_a,
                                           unsigned level_b)
{
    PMU_FOREACH_BINDING(binding, pmu) {
        const PmuBankConfig *config = &binding->config;

        if (pmu_bank_get_counting_mask(config, level_a, PMU_EVS_TIME) !=
            pmu_bank_get_counting_mask(config, level_b, PMU_EVS_TIME)) {
            return false;
        }
    }
    return true;
}

/* Return the mask of the running counters that are close to overflow. */
static uint32_t get_sampling_mask(const PmuBankConfig *config)
{
    PMU_BANK_LOCK_GUARD(config);
    uint32_t mask = 0;

    PMU_FOREACH(index, config->running) {
        const PmuCounter *counter = &config->bank->counter[index];

        if (pmu_counter_get_headroom(counter) < SAMPLING_HEADROOM) {
            mask |= 1u << index;
        }
    }
    return mask;
}

void pmu_bindings_update_sampling(PmuCpu *pmu)
{
    PmuRequirements *requirements = &pmu->state->requirements;
    bool should_freeze = requirements->in_handler &&
                         pmu_cpu_has_quirk(pmu, PMU_QUIRK_QUIET_HANDLER);

    requirements->is_sampling = false;
    PMU_FOREACH_BINDING(binding, pmu) {
        PmuBankConfig *config = &binding->config;
        uint32_t mask = config->running && pmu_binding_is_visible(binding)
                        ? get_sampling_mask(config) : 0;

        config->frozen = should_freeze ? mask | binding->sampled_mask : 0;
        requirements->is_sampling |= mask != 0;
    }
}
