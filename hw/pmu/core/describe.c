/*
 * Construction and lookup of the table of a PMU's registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/describe.h"
#include "hw/pmu/core/state.h"

void pmu_register_add(GArray *list, PmuRegister reg, unsigned number)
{
    const char *placeholder = strchr(reg.name, '#');

    if (placeholder) {
        int prefix_length = (int)(placeholder - reg.name);
        g_autofree char *name = g_strdup_printf(
            "%.*s%u%s", prefix_length, reg.name, number, placeholder + 1);

        reg.name = g_intern_string(name);
    }
    g_array_append_val(list, reg);
}

const PmuRegister *pmu_cpu_get_registers(PmuCpu *pmu)
{
    PmuCpuState *state = pmu->state;

    if (!state->registers) {
        state->registers = g_array_new(true, true, sizeof(PmuRegister));
        pmu->ops->list_registers(pmu, state->registers);
    }
    return &g_array_index(state->registers, PmuRegister, 0);
}

const PmuRegister *pmu_register_find(const PmuRegister *table,
                                     const char *space, uint32_t index)
{
    for (; table->name; table++) {
        if (table->index == index && g_str_equal(table->space, space)) {
            return table;
        }
    }
    return NULL;
}

const PmuRegister *pmu_register_find_by_name(const PmuRegister *table,
                                             const char *name)
{
    for (; table->name; table++) {
        if (g_ascii_strcasecmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}

const char *pmu_get_counter_name(const PmuBinding *binding, unsigned index)
{
    for (auto reg = pmu_cpu_get_registers(binding->pmu); reg->name; reg++) {
        if (reg->bank == binding->config.bank &&
            (reg->counters & (1u << index))) {
            return reg->name;
        }
    }
    return "counter";
}
