/*
 * Replay of a recording, one line at a time; docs/reference/records.md has the
 * format
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/pmu/core/buffer.h"
#include "hw/pmu/core/device.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/replay/parse.h"
#include "hw/pmu/replay/replay.h"
#include "system/cpus.h"

/* A simultaneous overflow of all counters makes far fewer buffer accesses. */
#define MAX_QUEUED_TRANSFERS 256

/**
 * PmuReplayer: the replay state of one vCPU
 * @delivered_count, @lost_count: the number of "interrupt" and "lost" lines
 * @transfers: the PmuBufferTransfer of each "memory" line that no buffer access
 *     has consumed yet
 */
typedef struct PmuReplayer {
    PmuObserver observer;
    uint64_t delivered_count, lost_count;
    GQueue transfers;
} PmuReplayer;

/**
 * Line: a line that is being replayed
 * @pmu, @device: the PMU that the line applies to; one of them is NULL
 * @operands: the words after the keyword
 * @difference: how the PMU deviated from the line, or NULL
 * @error: why the line is invalid, or NULL
 */
typedef struct Line {
    PmuCpu *pmu;
    Object *device;
    const struct Keyword *keyword;
    char **operands;
    char *difference;
    Error *error;
} Line;

/**
 * Keyword: one type of line
 * @usage: the syntax of the operands, for error messages
 * @allows_device: the line may apply to a device as well as to a CPU
 */
typedef struct Keyword {
    const char *name;
    const char *usage;
    unsigned min_operands, max_operands;
    bool allows_device;
    void (*replay)(Line *line);
} Keyword;

/* Give @transfer the result of the next "memory" line, if there is one. */
static bool intercept_transfer(PmuObserver *observer,
                               PmuBufferTransfer *transfer)
{
    PmuReplayer *replayer = container_of(observer, PmuReplayer, observer);
    g_autofree PmuBufferTransfer *recorded =
        g_queue_pop_head(&replayer->transfers);

    if (recorded) {
        recorded->succeeded &= recorded->address == transfer->address &&
                               recorded->word_count == transfer->word_count;
        *transfer = *recorded;
    }
    return recorded;
}

static void free_replayer(PmuObserver *observer)
{
    PmuReplayer *replayer = container_of(observer, PmuReplayer, observer);

    g_queue_clear_full(&replayer->transfers, g_free);
    g_free(replayer);
}

static const PmuObserverOps replayer_ops = {
    .intercept_transfer = intercept_transfer,
    .finalize = free_replayer,
};

static PmuReplayer *find_replayer(const PmuCpu *pmu)
{
    PmuObserver *observer = pmu_observer_find(pmu, &replayer_ops);

    return observer ? container_of(observer, PmuReplayer, observer) : NULL;
}

/* Return the replay state of @pmu, and attach it on first use. */
static PmuReplayer *get_replayer(PmuCpu *pmu)
{
    PmuReplayer *replayer = find_replayer(pmu);

    if (!replayer) {
        replayer = g_new0(PmuReplayer, 1);
        pmu_observer_attach(&replayer->observer, &replayer_ops, pmu);
    }
    return replayer;
}

static bool parse_value(Line *line, const char *word, uint64_t *value)
{
    return pmu_parse_number(word, UINT64_MAX, value, &line->error);
}

/*
 * If @word has the form NAME=NUMBER, truncate it to NAME, parse NUMBER into
 * *@value and return true.  An invalid NUMBER also sets @line->error.
 */
static bool split_assignment(Line *line, char *word, uint64_t *value)
{
    char *equals = strchr(word, '=');

    if (!equals) {
        return false;
    }
    *equals = '\0';
    if (equals[1] == '-') {
        error_setg(&line->error, "'%s' must not be negative", word);
    } else {
        parse_value(line, equals + 1, value);
    }
    return true;
}

/*
 * Parse the first operand as a register name or as SPACE:INDEX.  In the latter
 * case, @reg->space points into the operand.
 */
static bool parse_register(Line *line, PmuRegister *reg)
{
    char *name = line->operands[0], *colon = strchr(name, ':');
    const PmuRegister *known = pmu_register_find_by_name(
        line->pmu ? pmu_cpu_get_registers(line->pmu)
                  : PMU_DEVICE_GET_CLASS(line->device)->registers, name);
    uint64_t index;

    if (known) {
        *reg = *known;
        return true;
    }
    if (!colon || !line->pmu || !g_ascii_isdigit(colon[1])) {
        error_setg(&line->error, "this PMU has no register '%s'", name);
        return false;
    }
    if (!pmu_parse_number(colon + 1, UINT32_MAX, &index, &line->error)) {
        return false;
    }
    *colon = '\0';
    *reg = (PmuRegister) { .space = name, .index = index };
    return true;
}

/* Read or write @reg.  Return false on a fault, or if @line->error is set. */
static bool access_register(Line *line, const PmuRegister *reg, bool is_write,
                            uint64_t *value)
{
    const PmuRegisterSpace *space;

    if (line->device) {
        const PmuDeviceClass *class = PMU_DEVICE_GET_CLASS(line->device);

        if (is_write) {
            class->write(line->device, reg->index, *value);
        } else {
            *value = class->read(line->device, reg->index);
        }
        return true;
    }
    space = pmu_find_register_space(line->pmu, reg->space, is_write,
                                    &line->error);
    return space && (is_write ? space->write(line->pmu, reg->index, *value)
                              : space->read(line->pmu, reg->index, value));
}

static void replay_read(Line *line)
{
    const char *expected_text = line->operands[1];
    uint64_t expected = 0, value = 0;
    PmuRegister reg;

    if (!parse_register(line, &reg) ||
        (expected_text && !parse_value(line, expected_text, &expected))) {
        return;
    }
    if (!access_register(line, &reg, false, &value)) {
        line->difference = g_strdup("the read faults");
    } else if (expected_text && value != expected) {
        line->difference = g_strdup_printf("the read gives 0x%" PRIx64, value);
    }
}

static void replay_write(Line *line)
{
    const char *fault = line->operands[2];
    PmuRegister reg;
    uint64_t value;

    if (fault && !g_str_equal(fault, "fault")) {
        error_setg(&line->error, "only 'fault' may follow the value");
    } else if (parse_register(line, &reg) &&
               parse_value(line, line->operands[1], &value) &&
               access_register(line, &reg, true, &value) != !fault) {
        line->difference = g_strdup(fault ? "the write does not fault"
                                          : "the write faults");
    }
}

static void replay_count(Line *line)
{
    PmuEventCounts counts[PMU_LEVELS] = { 0 };
    const char *level_name = NULL;
    unsigned level = 0, level_mask = 0;

    for (char **word = line->operands; *word && !line->error; word++) {
        uint64_t count = 0;
        PmuEvent event;

        if (!split_assignment(line, *word, &count)) {
            level_name = *word;
            if (!word[1] || !strchr(word[1], '=')) {
                error_setg(&line->error, "EVENT=NUMBER must follow '%s'",
                           level_name);
            } else if (line->pmu) {
                pmu_parse_level(line->pmu, level_name, &level, &line->error);
            }
        } else if (line->error) {
            return;
        } else if (!level_name) {
            error_setg(&line->error, "a level must come before '%s'", *word);
        } else if (line->device) {
            PMU_DEVICE_GET_CLASS(line->device)->inject(
                line->device, *word, level_name, count, &line->error);
        } else if (pmu_parse_event(*word, &event, &line->error)) {
            counts[level].count[event] += count;
            level_mask |= 1u << level;
        }
    }
    if (line->pmu && !line->error) {
        pmu_cpu_inject_counts(line->pmu, level_mask, counts);
    }
}

static void replay_add(Line *line)
{
    uint64_t number, count;
    PmuBinding *binding;

    if (!parse_value(line, line->operands[0], &number) ||
        !parse_value(line, line->operands[1], &count)) {
        return;
    }
    binding = pmu_binding_find_by_counter(line->pmu, number);
    if (!binding) {
        error_setg(&line->error, "this PMU has no counter %" PRIu64, number);
        return;
    }
    pmu_cpu_begin(line->pmu);
    pmu_cpu_add_bank_count(binding, number - binding->first_number, count);
    pmu_cpu_commit(line->pmu);
}

static void add_sample_event(PmuSample *sample, PmuEventSet event)
{
    if (event & (PMU_EVS_OF_LOAD | PMU_EVS_OF_STORE)) {
        sample->access.events |= event;
    } else {
        sample->events |= event;
    }
}

/* Parse @word, an event name or NAME=NUMBER, into @sample or @addresses. */
static void parse_sample_field(Line *line, char *word, PmuSample *sample,
                               PmuLastAddresses *addresses)
{
    const struct {
        const char *name;
        uint64_t *address;
    } fields[] = {
        { "pc", &sample->pc },
        { "next", &sample->next },
        { "address", &sample->access.address },
        { "physical", &sample->access.physical },
        { "last-tlb-miss", &addresses->tlb_miss },
        { "last-cache-miss", &addresses->cache_miss },
        { "last-store", &addresses->store },
    };
    uint64_t value = 0;
    PmuEvent event;

    if (g_str_equal(word, "branch")) {
        sample->events |= PMU_EV(BRANCH);
        return;
    }
    if (!split_assignment(line, word, &value)) {
        if (pmu_parse_event(word, &event, &line->error)) {
            add_sample_event(sample, PMU_EV_BIT(event));
        }
        return;
    }
    if (g_str_equal(word, "size")) {
        sample->access.size = value;
        return;
    }
    for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
        if (g_str_equal(word, fields[i].name)) {
            *fields[i].address = value;
            return;
        }
    }
    if (!line->error) {
        error_setg(&line->error, "a sample has no '%s'", word);
    }
}

/* Set the sample that overflows report until the next "sample" line. */
static void replay_sample(Line *line)
{
    PmuSampler *sampler = &line->pmu->state->sampler;
    PmuSample sample = { 0 };
    PmuLastAddresses addresses = { 0 };
    unsigned level;

    pmu_parse_level(line->pmu, line->operands[0], &level, &line->error);
    for (char **word = line->operands + 1; *word && !line->error; word++) {
        parse_sample_field(line, *word, &sample, &addresses);
    }
    if (line->error) {
        return;
    }
    sample.level = level;
    if (sample.access.events & PMU_EV(STORE)) {
        sample.store = sample.access;
    }
    sampler->sample = sample;
    sampler->has_sample = true;
    if (sampler->last_addresses) {
        *sampler->last_addresses = addresses;
    }
}

static void replay_memory(Line *line)
{
    GQueue *queue = &get_replayer(line->pmu)->transfers;
    char **word = line->operands + 1;
    PmuBufferTransfer transfer = { .succeeded = g_strcmp0(*word, "fault") };

    parse_value(line, line->operands[0], &transfer.address);
    for (; transfer.succeeded && *word && !line->error; word++) {
        parse_value(line, *word, &transfer.words[transfer.word_count++]);
    }
    if (!line->error && queue->length == MAX_QUEUED_TRANSFERS) {
        error_setg(&line->error, "over %d 'memory' lines wait for an access",
                   MAX_QUEUED_TRANSFERS);
    }
    if (!line->error) {
        g_queue_push_tail(queue, g_memdup2(&transfer, sizeof(transfer)));
    }
}

static void replay_raise(Line *line)
{
    pmu_cpu_begin(line->pmu);
    pmu_cpu_raise_pmi(line->pmu);
    pmu_cpu_commit(line->pmu);
}

static void replay_interrupt(Line *line)
{
    uint64_t actual_count = line->pmu->state->interrupts.delivered_count;

    if (get_replayer(line->pmu)->delivered_count++ >= actual_count) {
        line->difference = g_strdup("no interrupt has come");
    }
}

static void replay_lost(Line *line)
{
    uint64_t actual_count = line->pmu->state->interrupts.lost_count;

    if (get_replayer(line->pmu)->lost_count++ >= actual_count) {
        line->difference = g_strdup("no interrupt was lost");
    }
}

static void replay_handler_change(Line *line)
{
    bool in_handler = g_str_equal(line->keyword->name, "handler");
    PmuCpu *pmu = line->pmu;

    if (pmu->ops->replay_handler) {
        pmu->ops->replay_handler(pmu, in_handler);
    }
    pmu_cpu_set_in_handler(pmu, in_handler);
}

static void replay_reset(Line *line)
{
    pmu_cpu_reset(line->pmu);
}

static const Keyword keywords[] = {
    { "read", "REGISTER [VALUE]", 1, 2, true, replay_read },
    { "write", "REGISTER VALUE [fault]", 2, 3, true, replay_write },
    { "count", "LEVEL EVENT=NUMBER...", 2, UINT_MAX, true, replay_count },
    { "add", "COUNTER NUMBER", 2, 2, false, replay_add },
    { "sample", "LEVEL DETAIL...", 1, UINT_MAX, false, replay_sample },
    { "memory", "ADDRESS [WORD... | fault]", 1, 1 + PMU_BUFFER_MAX_WORDS, false,
      replay_memory },
    { "raise", "nothing", 0, 0, false, replay_raise },
    { "interrupt", "nothing", 0, 0, false, replay_interrupt },
    { "lost", "nothing", 0, 0, false, replay_lost },
    { "handler", "nothing", 0, 0, false, replay_handler_change },
    { "return", "nothing", 0, 0, false, replay_handler_change },
    { "reset", "nothing", 0, 0, false, replay_reset },
};

/* Describe a PMI that no line has accounted for, or return NULL. */
static char *find_unexpected_pmi(void)
{
    static const PmuReplayer no_lines;
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        const PmuCpu *pmu = cpu->pmu.vcpu;
        const PmuReplayer *expected = find_replayer(pmu) ?: &no_lines;
        const PmuInterrupts *actual = pmu ? &pmu->state->interrupts : NULL;

        if (actual && (actual->delivered_count > expected->delivered_count ||
                       actual->lost_count > expected->lost_count)) {
            return g_strdup_printf(
                "before this, CPU %d %s an interrupt that has no line",
                cpu->cpu_index,
                actual->lost_count > expected->lost_count ? "lost" : "got");
        }
    }
    return NULL;
}

static void replay_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    Line *line = data.host_ptr;

    line->keyword->replay(line);
}

/* Parse @word as a CPU index or a device ID. */
static bool parse_target(Line *line, const char *word, Error **errp)
{
    if (g_ascii_isdigit(*word)) {
        line->pmu = pmu_parse_cpu(word, errp);
    } else {
        line->device = pmu_device_find(word, errp);
    }
    return line->pmu || line->device;
}

static bool parse_keyword(Line *line, char **words, Error **errp)
{
    for (size_t i = 0; *words && i < ARRAY_SIZE(keywords); i++) {
        const Keyword *keyword = &keywords[i];
        unsigned count = g_strv_length(words + 1);

        if (!g_str_equal(*words, keyword->name) ||
            (line->device && !keyword->allows_device)) {
            continue;
        }
        if (count < keyword->min_operands || count > keyword->max_operands) {
            error_setg(errp, "'%s' takes %s", keyword->name, keyword->usage);
            return false;
        }
        line->keyword = keyword;
        line->operands = words + 1;
        return true;
    }
    error_setg(errp, "expected read, write or count%s, not '%s'",
               line->pmu ? ", or add, sample, memory, raise, interrupt, lost, "
                           "handler, return or reset" : "", *words ?: "");
    return false;
}

bool pmu_replay_line(char **words, char **difference, Error **errp)
{
    Line line = { 0 };

    *difference = NULL;
    if (*words && (!parse_target(&line, words[0], errp) ||
                   !parse_keyword(&line, words + 1, errp))) {
        return false;
    }
    if (!line.keyword || (line.keyword->replay != replay_interrupt &&
                          line.keyword->replay != replay_lost)) {
        *difference = find_unexpected_pmi();
    }
    if (!line.keyword || *difference) {
        return true;
    }

    /* Avoid a thread switch, which takes far longer than replaying a line. */
    if (line.pmu && (!pmu_cpu_is_accessible(line.pmu) ||
                     !cpu_work_list_empty(line.pmu->cpu))) {
        run_on_cpu(line.pmu->cpu, replay_on_cpu, RUN_ON_CPU_HOST_PTR(&line));
    } else {
        line.keyword->replay(&line);
    }
    if (line.error) {
        g_free(line.difference);
        error_propagate(errp, line.error);
        return false;
    }
    *difference = line.difference;
    return true;
}
