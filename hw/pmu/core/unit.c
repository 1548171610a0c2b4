/*
 * Units: counter banks other than a vCPU's own, such as those of an uncore
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/core/unit.h"
#include "system/reset.h"

/**
 * PmuUnitState: the core's part of a PmuUnit
 * @topology_id: the result of PmuCpuOps.get_topology_id for every member
 * @bindings: the PmuBinding of each member, in the order of joining
 */
typedef struct PmuUnitState {
    const PmuUnitOps *ops;
    uint32_t topology_id;
    GPtrArray *bindings;
} PmuUnitState;

static PmuBinding *get_binding(const PmuUnit *unit, unsigned member_index)
{
    return g_ptr_array_index(unit->state->bindings, member_index);
}

static PmuEventConfig decode_event_config(const PmuBinding *binding,
                                          unsigned index)
{
    PmuUnit *unit = binding->unit;

    return unit->state->ops->get_event_config(unit, binding->pmu, index);
}

static void reload_event_configs(PmuBinding *binding)
{
    for (unsigned index = 0; index < binding->unit->bank.size; index++) {
        pmu_cpu_set_bank_event_config(binding, index,
                                      decode_event_config(binding, index));
    }
}

/* Count the member's pending events, and then reload its configurations. */
static void update_member(PmuBinding *binding)
{
    pmu_cpu_begin_mid_insn(binding->pmu);
    reload_event_configs(binding);
    pmu_cpu_commit(binding->pmu);
}

static void update_member_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    PmuBinding *binding = data.host_ptr;

    binding->is_update_queued = false;
    update_member(binding);
}

/*
 * Return true if @binding's vCPU contributes to a counter in @counter_mask, or
 * if one of its event configurations has changed.  The threads of a core mostly
 * use different counters, and should not interrupt each other on every write.
 */
static bool needs_update(const PmuBinding *binding, uint32_t counter_mask)
{
    if (binding->config.running & counter_mask) {
        return true;
    }
    for (unsigned index = 0; index < binding->unit->bank.size; index++) {
        PmuEventConfig new_config = decode_event_config(binding, index);
        const PmuEventConfig *old_config = &binding->requested[index];

        if ((pmu_event_config_is_enabled(&new_config) ||
             pmu_event_config_is_enabled(old_config)) &&
            !pmu_event_config_equal(&new_config, old_config)) {
            return true;
        }
    }
    return false;
}

void pmu_unit_update(PmuUnit *unit, uint32_t counter_mask)
{
    for (unsigned i = 0; i < unit->state->bindings->len; i++) {
        PmuBinding *binding = get_binding(unit, i);

        if (pmu_cpu_is_accessible(binding->pmu)) {
            update_member(binding);
        } else if (!binding->is_update_queued &&
                   needs_update(binding, counter_mask)) {
            binding->is_update_queued = true;
            async_run_on_cpu(binding->pmu->cpu, update_member_on_cpu,
                             RUN_ON_CPU_HOST_PTR(binding));
        }
    }
}

void pmu_unit_update_local(PmuUnit *unit)
{
    reload_event_configs(get_binding(unit, 0));
}

static void update_member_after_load(PmuBinding *binding)
{
    pmu_cpu_begin_after_load(binding->pmu);
    reload_event_configs(binding);
    pmu_cpu_commit(binding->pmu);
}

void pmu_unit_post_load(PmuUnit *unit)
{
    for (unsigned i = 0; i < unit->state->bindings->len; i++) {
        update_member_after_load(get_binding(unit, i));
    }
}

static void handle_unit_overflow(PmuUnit *unit, uint32_t counter_mask)
{
    if (unit->state->ops->overflow) {
        unit->state->ops->overflow(unit, counter_mask);
    }
    pmu_unit_update(unit, counter_mask);
}

static void handle_binding_overflow(PmuBinding *binding, uint32_t counter_mask)
{
    PMU_BANK_LOCK_GUARD(&binding->config);
    handle_unit_overflow(binding->unit, counter_mask);
}

static PmuCounterStatus get_binding_status(const PmuBinding *binding,
                                           unsigned index)
{
    return binding->unit->state->ops->get_counter_status(binding->unit, index);
}

void pmu_unit_add_count(PmuUnit *unit, unsigned index, uint64_t count)
{
    PmuBinding *binding = get_binding(unit, 0);

    PMU_NOTIFY_OBSERVERS(binding->pmu, on_add_count, binding, index, count);
    if (pmu_counter_add(&unit->bank.counter[index], count)) {
        handle_unit_overflow(unit, 1u << index);
    }
}

static void reset_registers(PmuUnit *unit)
{
    if (unit->state->ops->reset) {
        unit->state->ops->reset(unit);
    }
}

static void handle_system_reset(void *opaque)
{
    PmuUnit *unit = opaque;

    for (unsigned i = 0; i < unit->state->bindings->len; i++) {
        PmuBinding *binding = get_binding(unit, i);

        PMU_NOTIFY_OBSERVERS(binding->pmu, on_unit_reset, binding);
    }
    pmu_bank_reset(&unit->bank);
    reset_registers(unit);
    pmu_unit_post_load(unit);
}

PmuUnit *pmu_cpu_find_unit(const PmuCpu *pmu, const PmuUnitOps *ops)
{
    PMU_FOREACH_BINDING(binding, pmu) {
        if (binding->unit && binding->unit->state->ops == ops) {
            return binding->unit;
        }
    }
    return NULL;
}

PmuCpu *pmu_unit_get_member(const PmuUnit *unit, unsigned index)
{
    return index < unit->state->bindings->len ? get_binding(unit, index)->pmu
                                              : NULL;
}

static PmuUnit *find_unit(const PmuUnitOps *ops, uint32_t topology_id)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        PmuCpu *pmu = cpu->pmu.vcpu;
        PmuUnit *unit = pmu ? pmu_cpu_find_unit(pmu, ops) : NULL;

        if (unit && unit->state->topology_id == topology_id) {
            return unit;
        }
    }
    return NULL;
}

static PmuUnit *create_unit(const PmuUnitOps *ops, uint32_t topology_id,
                            PmuCpu *first_member)
{
    PmuUnit *unit = g_malloc0(ops->size);

    unit->state = g_new(PmuUnitState, 1);
    *unit->state = (PmuUnitState) { ops, topology_id, g_ptr_array_new() };
    ops->init(unit, first_member);
    reset_registers(unit);
    if (ops->vmsd) {
        vmstate_register(NULL, topology_id, ops->vmsd, unit);
    }
    qemu_register_reset(handle_system_reset, unit);
    return unit;
}

static void destroy_unit(PmuUnit *unit)
{
    const PmuUnitOps *ops = unit->state->ops;

    qemu_unregister_reset(handle_system_reset, unit);
    if (ops->vmsd) {
        vmstate_unregister(NULL, ops->vmsd, unit);
    }
    if (ops->finalize) {
        ops->finalize(unit);
    }
    g_ptr_array_unref(unit->state->bindings);
    g_free(unit->state);
    g_free(unit);
}

PmuUnit *pmu_unit_join(PmuCpu *pmu, const PmuUnitOps *ops)
{
    bool is_shared = ops->scope != PMU_SCOPE_THREAD;
    uint32_t id = is_shared ? pmu->ops->get_topology_id(pmu, ops->scope)
                            : pmu->cpu->cpu_index;
    PmuUnit *unit = find_unit(ops, id) ?: create_unit(ops, id, pmu);
    PmuBinding *binding = pmu_binding_new(pmu, &unit->bank, !ops->name);

    binding->config.shared = is_shared;
    binding->unit = unit;
    binding->unit_name = ops->name;
    binding->handle_overflow = handle_binding_overflow;
    binding->get_status = get_binding_status;
    g_ptr_array_add(unit->state->bindings, binding);
    update_member_after_load(binding);
    return unit;
}

void pmu_unit_leave(PmuBinding *binding)
{
    PmuUnit *unit = binding->unit;

    g_ptr_array_remove(unit->state->bindings, binding);
    pmu_binding_free(binding);
    if (!unit->state->bindings->len) {
        destroy_unit(unit);
    }
}
