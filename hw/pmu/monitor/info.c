/*
 * The QMP and HMP commands that show the state of every PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"
#include "qapi/type-helpers.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/device.h"
#include "hw/pmu/core/state.h"
#include "monitor/monitor.h"

static const char *get_stop_reason(const PmuBinding *binding,
                                   const PmuCounterStatus *status)
{
    if (status->stop_reason) {
        return status->stop_reason;
    }
    return binding->config.shared
           ? "it is for another CPU, or its event is not modelled"
           : "its event is not modelled, or cannot happen as things are set";
}

static PmuCounterInfo *describe_counter(const PmuBinding *binding,
                                        unsigned index)
{
    const char *const *level_names = binding->pmu->ops->isa->level_names;
    const PmuBank *bank = binding->config.bank;
    const PmuEventConfig *config = &binding->config.event_config[index];
    const PmuCallchain *start = pmu_checker_get_start_callchain(bank, index);
    uint64_t headroom = pmu_counter_get_headroom(&bank->counter[index]);
    PmuCounterStatus status = binding->get_status(binding, index);
    PmuCounterInfo *info = g_new0(PmuCounterInfo, 1);
    strList **tail = &info->levels;

    info->index = binding->first_number + index;
    info->name = g_strdup(pmu_get_counter_name(binding, index));
    info->unit = g_strdup(binding->unit_name);
    info->shared = binding->config.shared;
    info->value = bank->counter[index].value;
    info->to_overflow = headroom + (headroom != UINT64_MAX);
    info->interrupts = status.interrupts;
    if (binding->config.running & (1u << index)) {
        info->event = pmu_events_describe(config->events, config->minus,
                                          config->slots);
        PMU_FOREACH(level, config->levels) {
            QAPI_LIST_APPEND(tail, g_strdup(level_names[level]));
        }
    } else if (status.event_name && !status.stop_reason) {
        info->event = g_strdup(status.event_name);
    } else {
        info->reason = g_strdup(get_stop_reason(binding, &status));
    }
    if (info->event && start) {
        info->started_by = pmu_callchain_to_list(start);
        info->has_started_by = info->started_by;
    }
    return info;
}

static void append_register_info(PmuRegisterInfoList ***tail,
                                 const PmuRegister *reg, uint64_t value)
{
    PmuRegisterInfo *info;
    PmuFieldInfoList **fields;

    if (!value && (reg->flags & PMU_REG_SPARSE)) {
        return;
    }
    info = g_new0(PmuRegisterInfo, 1);
    info->name = g_strdup(reg->name);
    info->space = g_strdup(reg->space);
    info->index = reg->index;
    info->value = value;
    fields = &info->fields;
    for (const PmuField *field = reg->fields; field && field->name; field++) {
        PmuFieldInfo field_info = {
            g_strdup(field->name), field->length,
            extract64(value, field->shift, field->length)
        };

        QAPI_LIST_APPEND(fields, g_memdup2(&field_info, sizeof(field_info)));
    }
    QAPI_LIST_APPEND(*tail, info);
}

static void describe_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    PmuCpu *pmu = cpu->pmu.vcpu;
    PmuInfo *info = data.host_ptr;
    PmuCounterInfoList **counters = &info->counters;
    PmuRegisterInfoList **registers = &info->registers;

    pmu_cpu_sync(pmu);
    for (auto reg = pmu_cpu_get_registers(pmu); reg->name; reg++) {
        if (!(reg->flags & PMU_REG_ALIAS)) {
            append_register_info(&registers, reg, pmu->ops->peek(pmu, reg));
        }
    }
    info->cpu_index = cpu->cpu_index;
    info->model = g_strdup(pmu->name ?: "");
    info->interrupt_pending = pmu->state->interrupts.is_delayed ||
                              pmu->ops->is_pmi_pending(pmu);
    PMU_FOREACH_VISIBLE_BINDING(binding, pmu) {
        for (unsigned i = 0; i < binding->config.bank->size; i++) {
            QAPI_LIST_APPEND(counters, describe_counter(binding, i));
        }
    }
}

PmuInfoList *qmp_query_pmu(Error **errp)
{
    PmuInfoList *list = NULL, **tail = &list;
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        if (cpu->pmu.vcpu) {
            PmuInfo *info = g_new0(PmuInfo, 1);

            run_on_cpu(cpu, describe_on_cpu, RUN_ON_CPU_HOST_PTR(info));
            QAPI_LIST_APPEND(tail, info);
        }
    }
    return list;
}

PmuDeviceInfoList *qmp_query_pmu_devices(Error **errp)
{
    g_autoptr(GPtrArray) devices = pmu_list_devices();
    PmuDeviceInfoList *list = NULL, **tail = &list;

    for (unsigned i = 0; i < devices->len; i++) {
        Object *device = devices->pdata[i];
        const PmuDeviceClass *class = PMU_DEVICE_GET_CLASS(device);
        PmuDeviceInfo *info = g_new0(PmuDeviceInfo, 1);
        PmuRegisterInfoList **registers = &info->registers;

        info->id = g_strdup(pmu_device_get_id(device));
        info->model = g_strdup(object_get_typename(device));
        info->counters = class->query_counters(device);
        for (const PmuRegister *reg = class->registers; reg->name; reg++) {
            append_register_info(&registers, reg,
                                 class->peek(device, reg->index));
        }
        QAPI_LIST_APPEND(tail, info);
    }
    return list;
}

static void print_counter(GString *text, const PmuCounterInfo *counter)
{
    g_string_append_printf(text, "  %2" PRId64 "%c 0x%016" PRIx64 "  ",
                           counter->index, counter->shared ? '*' : ' ',
                           counter->value);
    if (!counter->event) {
        g_string_append_printf(text, "stopped: %s\n", counter->reason);
        return;
    }
    g_string_append(text, counter->event);
    for (const strList *level = counter->levels; level; level = level->next) {
        g_string_append_printf(text, "%s%s",
                               level == counter->levels ? " at " : ", ",
                               level->value);
    }
    g_string_append_printf(text, "; overflows in %" PRIu64 "%s\n",
                           counter->to_overflow,
                           counter->interrupts ? "" : ", with no interrupt");
}

/* Print @reg, followed by each of its fields that is nonzero. */
static void print_register(GString *text, const PmuRegisterInfo *reg)
{
    g_string_append_printf(text, "    %-30s 0x%" PRIx64, reg->name, reg->value);
    for (const PmuFieldInfoList *node = reg->fields; node; node = node->next) {
        const PmuFieldInfo *field = node->value;

        if (field->value) {
            g_string_append_printf(text, " %s", field->name);
        }
        if (field->value && field->bits > 1) {
            g_string_append_printf(text, "=0x%" PRIx64, field->value);
        }
    }
    g_string_append_c(text, '\n');
}

static void print_pmu(GString *text, const PmuCounterInfoList *counters,
                      const PmuRegisterInfoList *registers)
{
    const char *unit = NULL;

    for (; counters; counters = counters->next) {
        if (g_strcmp0(unit, counters->value->unit)) {
            unit = counters->value->unit;
            g_string_append_printf(text, "  %s:\n", unit);
        }
        print_counter(text, counters->value);
    }
    g_string_append(text, "  registers:\n");
    for (; registers; registers = registers->next) {
        print_register(text, registers->value);
    }
}

static HumanReadableText *format_info_pmu(Error **errp)
{
    PmuInfoList *cpus = qmp_query_pmu(&error_abort);
    PmuDeviceInfoList *devices = qmp_query_pmu_devices(&error_abort);
    g_autoptr(GString) text =
        g_string_new(cpus ? "" : "No CPU has a PMU: add vpmu=on to -cpu\n");

    for (const PmuInfoList *cpu = cpus; cpu; cpu = cpu->next) {
        const PmuInfo *info = cpu->value;

        g_string_append_printf(text, "CPU %" PRId64 ": %s, %s\n",
                               info->cpu_index, info->model,
                               info->interrupt_pending
                               ? "interrupt pending" : "no interrupt pending");
        print_pmu(text, info->counters, info->registers);
    }
    for (const PmuDeviceInfoList *node = devices; node; node = node->next) {
        const PmuDeviceInfo *info = node->value;

        g_string_append_printf(text, "Device %s: %s\n", info->id, info->model);
        print_pmu(text, info->counters, info->registers);
    }
    qapi_free_PmuInfoList(cpus);
    qapi_free_PmuDeviceInfoList(devices);
    return human_readable_text_from_str(text);
}

static void register_hmp_command(void)
{
    monitor_register_hmp_info_hrt("pmu", format_info_pmu);
}

type_init(register_hmp_command)
