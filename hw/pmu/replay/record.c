/*
 * The recorder: an observer that writes the activity of all PMUs to a file
 *
 * docs/reference/records.md specifies the format, which replay.c reads.  The
 * line for an
 * input of the PMU precedes the lines for its effects.  However, the recorder
 * is notified of a write or a count before the data that replay needs for it,
 * such as a sample, is available.  Those two types of line are therefore
 * buffered until the next line of another type.  The BQL protects all state in
 * this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/buffer.h"
#include "hw/pmu/core/device.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/replay/record.h"

/* This is far longer than any register name followed by a value. */
#define MAX_WRITE_LINE 128

/**
 * PmuRecorder: the buffered lines of one vCPU
 * @write_line: the operands of a "write" line, or an empty string
 * @level_mask: the privilege levels at which @counts is nonzero
 * @counts: the events of a "count" line
 * @has_overflow: a counter has overflowed, so later events need a new line
 */
typedef struct PmuRecorder {
    PmuObserver observer;
    char write_line[MAX_WRITE_LINE];
    uint8_t level_mask;
    PmuEventCounts counts[PMU_LEVELS];
    bool has_overflow;
} PmuRecorder;

static const PmuObserverOps recorder_ops;

/* The output file.  @error is the errno of the first failed write, or 0. */
static struct {
    int fd;
    int error;
} output = { .fd = -1 };

/* Write unbuffered, so that the recording survives if QEMU is killed. */
G_GNUC_PRINTF(1, 2)
static void write_output(const char *format, ...)
{
    g_autofree char *text = NULL;
    va_list args;

    va_start(args, format);
    text = g_strdup_vprintf(format, args);
    va_end(args);
    if (!output.error &&
        qemu_write_full(output.fd, text, strlen(text)) != strlen(text)) {
        output.error = errno;
    }
}

static PmuRecorder *to_recorder(PmuObserver *observer)
{
    return container_of(observer, PmuRecorder, observer);
}

static int get_cpu_index(const PmuObserver *observer)
{
    return observer->pmu->cpu->cpu_index;
}

static void flush_recorder(PmuRecorder *recorder)
{
    const PmuIsa *isa = recorder->observer.pmu->ops->isa;
    int cpu_index = get_cpu_index(&recorder->observer);
    g_autoptr(GString) line = NULL;

    if (*recorder->write_line) {
        write_output("%d write %s\n", cpu_index, recorder->write_line);
    }
    *recorder->write_line = '\0';
    recorder->has_overflow = false;
    if (!recorder->level_mask) {
        return;
    }

    line = g_string_new(NULL);
    PMU_FOREACH(level, recorder->level_mask) {
        g_string_append_printf(line, " %s", isa->level_names[level]);
        PMU_FOREACH_EVENT(event, PMU_EVS_ALL) {
            uint64_t *count = &recorder->counts[level].count[event];

            if (*count) {
                g_string_append_printf(line, " %s=%" PRIu64,
                                       pmu_event_get_name(event), *count);
            }
            *count = 0;
        }
    }
    recorder->level_mask = 0;
    write_output("%d count%s\n", cpu_index, line->str);
}

/* Return true if the buffered lines do more than increment counters. */
static bool has_side_effects(const PmuRecorder *recorder)
{
    return *recorder->write_line || recorder->has_overflow;
}

/*
 * Flush every vCPU, first those that have only counted: their counts may have
 * brought a shared counter to the value from which another vCPU overflowed it.
 */
static void flush_all_recorders(void)
{
    CPUState *cpu;

    for (int with_effects = 0; with_effects < 2; with_effects++) {
        CPU_FOREACH(cpu) {
            auto observer = pmu_observer_find(cpu->pmu.vcpu, &recorder_ops);

            if (observer &&
                has_side_effects(to_recorder(observer)) == with_effects) {
                flush_recorder(to_recorder(observer));
            }
        }
    }
}

static void flush_side_effects(PmuObserver *observer)
{
    if (has_side_effects(to_recorder(observer))) {
        flush_all_recorders();
    }
}

static void record_events(PmuObserver *observer, unsigned level,
                          const PmuEventCounts *counts)
{
    PmuRecorder *recorder = to_recorder(observer);

    PMU_FOREACH_EVENT(event, observer->pmu->state->requirements.events) {
        if (counts->count[event]) {
            flush_side_effects(observer);
            recorder->counts[level].count[event] += counts->count[event];
            recorder->level_mask |= 1u << level;
        }
    }
}

static void record_overflow(PmuObserver *observer, const PmuBinding *binding,
                            uint32_t counter_mask)
{
    to_recorder(observer)->has_overflow = true;
}

static void record_access(PmuObserver *observer,
                          const PmuRegisterAccess *access)
{
    PmuRecorder *recorder = to_recorder(observer);
    const PmuRegister *reg = access->reg;
    int cpu_index = get_cpu_index(observer);
    uint64_t value = access->value;
    g_autofree char *name =
        reg ? g_strdup(reg->name)
            : g_strdup_printf("%s:0x%x", access->space, access->index);

    flush_all_recorders();
    if (access->type != PMU_READ) {
        snprintf(recorder->write_line, sizeof(recorder->write_line),
                 "%s 0x%" PRIx64 "%s", name, value,
                 access->type == PMU_FAULTING_WRITE ? " fault" : "");
    } else if (reg && (reg->flags & PMU_REG_UNRECORDED)) {
        write_output("%d read %s  # 0x%" PRIx64 "\n", cpu_index, name, value);
    } else {
        write_output("%d read %s 0x%" PRIx64 "\n", cpu_index, name, value);
    }
}

/* Write a line that has only a @keyword, after all buffered lines. */
static void write_keyword_line(PmuObserver *observer, const char *keyword)
{
    BQL_LOCK_GUARD();
    flush_all_recorders();
    write_output("%d %s\n", get_cpu_index(observer), keyword);
}

static void record_queued_pmi(PmuObserver *observer)
{
    write_keyword_line(observer, "raise");
}

static void record_pmi(PmuObserver *observer, PmuDelivery delivery)
{
    if (delivery != PMU_HELD) {
        write_keyword_line(observer,
                           delivery == PMU_LOST ? "lost" : "interrupt");
    }
}

static void record_handler(PmuObserver *observer, bool in_handler)
{
    write_keyword_line(observer, in_handler ? "handler" : "return");
}

static void record_reset(PmuObserver *observer)
{
    write_keyword_line(observer, "reset");
}

static void record_add_count(PmuObserver *observer, const PmuBinding *binding,
                             unsigned index, uint64_t count)
{
    if (count) {
        write_output("%d add %u %" PRIu64 "\n", get_cpu_index(observer),
                     binding->first_number + index, count);
    }
}

/* Append " @name=@value" to @line, unless @value is 0. */
static void append_field(GString *line, const char *name, uint64_t value)
{
    if (value) {
        g_string_append_printf(line, " %s=0x%" PRIx64, name, value);
    }
}

static void record_sample(PmuObserver *observer, const PmuSample *sample)
{
    PmuCpu *pmu = observer->pmu;
    const PmuLastAddresses *addresses = pmu->state->sampler.last_addresses;
    PmuEventSet events = (sample->events | sample->access.events) &
                         ~PMU_EV(INSN);
    g_autoptr(GString) line = NULL;

    if (!pmu->state->model_sample_events) {
        return;
    }
    line = g_string_new(pmu->ops->isa->level_names[sample->level]);
    append_field(line, "pc", sample->pc);
    append_field(line, "next", sample->next);
    append_field(line, "address", sample->access.address);
    append_field(line, "physical", sample->access.physical);
    append_field(line, "size", sample->access.size);
    PMU_FOREACH_EVENT(event, events) {
        g_string_append_printf(line, " %s", pmu_event_get_name(event));
    }
    if (addresses) {
        append_field(line, "last-tlb-miss", addresses->tlb_miss);
        append_field(line, "last-cache-miss", addresses->cache_miss);
        append_field(line, "last-store", addresses->store);
    }
    write_output("%d sample %s\n", get_cpu_index(observer), line->str);
}

static void record_transfer(PmuObserver *observer,
                            const PmuBufferTransfer *transfer)
{
    g_autoptr(GString) result =
        g_string_new(transfer->succeeded ? "" : " fault");

    for (unsigned i = 0; transfer->succeeded && i < transfer->word_count; i++) {
        g_string_append_printf(result, " 0x%" PRIx64, transfer->words[i]);
    }
    write_output("%d memory 0x%" PRIx64 "%s\n", get_cpu_index(observer),
                 transfer->address, result->str);
}

static void free_recorder(PmuObserver *observer)
{
    g_free(to_recorder(observer));
}

static const PmuObserverOps recorder_ops = {
    /* A recording has a single order for all vCPUs. */
    .needs_bql = true,
    .on_access = record_access,
    .on_transaction_end = flush_side_effects,
    .on_events = record_events,
    .on_add_count = record_add_count,
    .on_overflow = record_overflow,
    .on_sample = record_sample,
    .on_queued_pmi = record_queued_pmi,
    .on_pmi = record_pmi,
    .on_handler = record_handler,
    .on_reset = record_reset,
    .on_transfer = record_transfer,
    .finalize = free_recorder,
};

void pmu_record_device_access(Object *device, bool is_write, uint32_t index,
                              uint64_t value)
{
    const PmuRegister *table = PMU_DEVICE_GET_CLASS(device)->registers;

    if (pmu_is_recording()) {
        const PmuRegister *reg = pmu_register_find(table, table->space, index);

        write_output("%s %s %s 0x%" PRIx64 "\n", pmu_device_get_id(device),
                     is_write ? "write" : "read", reg->name, value);
    }
}

void pmu_record_device_count(Object *device, const char *event,
                             const char *filter, uint64_t count)
{
    if (pmu_is_recording() && count) {
        write_output("%s count %s %s=%" PRIu64 "\n", pmu_device_get_id(device),
                     filter, event, count);
    }
}

/* Record the writes that restore @pmu's counters or its control registers. */
static void record_register_values(PmuCpu *pmu, bool is_counter)
{
    for (auto reg = pmu_cpu_get_registers(pmu); reg->name; reg++) {
        uint64_t value;

        if (!(reg->flags & PMU_REG_RESTORABLE) ||
            is_counter != (reg->counters != 0)) {
            continue;
        }
        value = pmu->ops->peek(pmu, reg);
        if (value || (reg->flags & PMU_REG_NONZERO_RESET)) {
            write_output("%d write %s 0x%" PRIx64 "\n", pmu->cpu->cpu_index,
                         reg->name, value);
        }
    }
}

static void record_cpu_state(PmuCpu *pmu)
{
    write_output("\n# The state of CPU %d\n", pmu->cpu->cpu_index);
    /* Each counter must have its value before a control register enables it. */
    record_register_values(pmu, true);
    record_register_values(pmu, false);
    if (pmu->state->requirements.in_handler) {
        write_output("%d handler\n", pmu->cpu->cpu_index);
    }
    write_output("\n");
}

static void record_device_state(Object *device)
{
    const PmuDeviceClass *class = PMU_DEVICE_GET_CLASS(device);

    for (const PmuRegister *reg = class->registers; reg->name; reg++) {
        uint64_t value = class->peek(device, reg->index);

        if (value && (reg->flags & PMU_REG_RESTORABLE)) {
            pmu_record_device_access(device, true, reg->index, value);
        }
    }
}

static void start_on_cpu(CPUState *cpu, run_on_cpu_data unused)
{
    PmuCpu *pmu = cpu->pmu.vcpu;
    PmuRecorder *recorder = g_new0(PmuRecorder, 1);

    pmu_cpu_sync(pmu);
    record_cpu_state(pmu);
    /* The checks of a replay need the instruction counts that it requests. */
    pmu_checker_attach(pmu);
    pmu_observer_attach(&recorder->observer, &recorder_ops, pmu);
}

static void stop_on_cpu(CPUState *cpu, run_on_cpu_data unused)
{
    PmuObserver *observer = pmu_observer_find(cpu->pmu.vcpu, &recorder_ops);

    flush_all_recorders();
    /* A vCPU that was hot-plugged during the recording has no recorder. */
    if (observer) {
        pmu_observer_detach(observer);
    }
}

static void run_on_each_pmu(run_on_cpu_func function)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        if (cpu->pmu.vcpu) {
            run_on_cpu(cpu, function, RUN_ON_CPU_NULL);
        }
    }
}

bool pmu_is_recording(void)
{
    return output.fd >= 0;
}

void pmu_record_start(int fd)
{
    g_autoptr(GPtrArray) devices = pmu_list_devices();

    output.fd = fd;
    output.error = 0;
    for (unsigned i = 0; i < devices->len; i++) {
        record_device_state(devices->pdata[i]);
    }
    run_on_each_pmu(start_on_cpu);
}

bool pmu_record_stop(Error **errp)
{
    run_on_each_pmu(stop_on_cpu);
    if (close(output.fd) < 0 && !output.error) {
        output.error = errno;
    }
    output.fd = -1;
    if (output.error) {
        error_setg_errno(errp, output.error, "cannot write the record");
    }
    return !output.error;
}
