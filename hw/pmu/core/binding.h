/*
 * Bindings, which connect a vCPU to the counter banks that it contributes to
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_BINDING_H
#define HW_PMU_CORE_BINDING_H

#include "hw/pmu/core/unit.h"

/* The PmuBinding.first_number of a bank that guests cannot see. */
#define PMU_HIDDEN_BANK (-1)

/**
 * PmuBinding: the association of the vCPU @pmu with one bank
 * @config: the event configurations in effect, after applying the cycle mode
 * @requested: the event configurations as the model set them
 * @measuring_mask: the counters that set PmuRequirements.is_measuring
 * @index: the index of this binding in PmuCpuState.bindings
 * @unit: the unit that owns the bank, or NULL for the vCPU's own bank
 * @unit_name: the name of @unit, or NULL
 * @first_number: the number of the bank's first counter in the monitor, traces
 *     and recordings, or PMU_HIDDEN_BANK
 * @handle_overflow: pass the overflow of @counter_mask to the bank's model
 * @get_status: have the bank's model decode the state of counter @index
 * @sampled_mask: the counters that have overflowed since the last PMI handler
 *     returned
 * @is_update_queued: the vCPU has a work item that reloads @requested
 */
struct PmuBinding {
    PmuBankConfig config;
    PmuEventConfig requested[PMU_MAX_COUNTERS];
    uint32_t measuring_mask;
    PmuCpu *pmu;
    unsigned index;
    PmuUnit *unit;
    const char *unit_name;
    int first_number;
    void (*handle_overflow)(PmuBinding *binding, uint32_t counter_mask);
    PmuCounterStatus (*get_status)(const PmuBinding *binding, unsigned index);
    uint32_t sampled_mask;
    bool is_update_queued;
};

static inline bool pmu_binding_is_visible(const PmuBinding *binding)
{
    return binding->first_number != PMU_HIDDEN_BANK;
}

/* Append a binding to @bank to those of @pmu, and return it. */
PmuBinding *pmu_binding_new(PmuCpu *pmu, PmuBank *bank, bool is_hidden);

/* Remove and free @binding, which must be the last binding of its vCPU. */
void pmu_binding_free(PmuBinding *binding);

/* Return the first visible binding of @pmu from @start_index on, or NULL. */
PmuBinding *pmu_binding_find_visible(const PmuCpu *pmu, unsigned start_index);

/* Iterate @binding over the bindings of @pmu whose banks guests can see. */
#define PMU_FOREACH_VISIBLE_BINDING(binding, pmu)                           \
    for (PmuBinding *binding = pmu_binding_find_visible(pmu, 0); binding;   \
         binding = pmu_binding_find_visible(pmu, binding->index + 1))

/* Return the binding whose bank has counter number @number, or NULL. */
PmuBinding *pmu_binding_find_by_counter(const PmuCpu *pmu, uint64_t number);

/* Return how often @event alone can occur at @level before any overflow. */
uint64_t pmu_bindings_get_headroom(PmuCpu *pmu, unsigned level, PmuEvent event);

/* Return true if the same counters count clock events at both levels. */
bool pmu_bindings_have_same_clock_counters(PmuCpu *pmu, unsigned level_a,
                                           unsigned level_b);

/*
 * Update PmuRequirements.is_sampling.  Under PMU_QUIRK_QUIET_HANDLER, also
 * freeze the sampling counters while the guest is in its PMI handler.
 */
void pmu_bindings_update_sampling(PmuCpu *pmu);

#endif
