/*
 * The pmu-* qtest commands, which docs/reference/qtest.md describes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/pmu/check/violation.h"
#include "hw/pmu/core/device.h"
#include "hw/pmu/monitor/stress.h"
#include "hw/pmu/replay/parse.h"
#include "hw/pmu/replay/replay.h"
#include "system/qtest.h"

#include "hw/pmu/qtest.h"

#define MAX_STRESS_INDICES 256

/**
 * Request: the operands and the result of a command
 * @index: the register's index; for pmu-stress, the seed
 * @value: the register's value; for pmu-inject and pmu-stress, the count
 * @faulted: the guest would have taken an exception for this access
 */
typedef struct Request {
    PmuCpu *pmu;
    const PmuRegisterSpace *space;
    uint32_t index;
    PmuEvent event;
    unsigned level;
    uint64_t value;
    bool faulted;
    uint32_t stress_indices[MAX_STRESS_INDICES];
    unsigned stress_index_count;
} Request;

static bool parse_register(Request *request, char **words, bool is_write,
                           Error **errp)
{
    const PmuRegisterSpace *space =
        pmu_find_register_space(request->pmu, words[0], is_write, errp);
    uint64_t index;

    if (!space || !pmu_parse_number(words[1], UINT32_MAX, &index, errp)) {
        return false;
    }
    request->space = space;
    request->index = index;
    return true;
}

static bool parse_read(Request *request, char **words, Error **errp)
{
    return parse_register(request, words, false, errp);
}

static bool parse_write(Request *request, char **words, Error **errp)
{
    return parse_register(request, words, true, errp) &&
           pmu_parse_number(words[2], UINT64_MAX, &request->value, errp);
}

static bool parse_count(Request *request, const char *word, Error **errp)
{
    if (*word == '-') {
        error_setg(errp, "the count must not be negative");
        return false;
    }
    return pmu_parse_number(word, UINT64_MAX, &request->value, errp);
}

static bool parse_inject(Request *request, char **words, Error **errp)
{
    return pmu_parse_event(words[0], &request->event, errp) &&
           pmu_parse_level(request->pmu, words[1], &request->level, errp) &&
           parse_count(request, words[2], errp);
}

static bool parse_stress(Request *request, char **words, Error **errp)
{
    g_auto(GStrv) indices = g_strsplit(words[3], ",", -1);

    if (!parse_read(request, words, errp) ||
        !parse_write(request, words, errp)) {
        return false;
    }
    if (!*indices || g_strv_length(indices) > MAX_STRESS_INDICES) {
        error_setg(errp, "give 1 to %d indices", MAX_STRESS_INDICES);
        return false;
    }
    for (char **word = indices; *word; word++) {
        uint64_t index;

        if (!pmu_parse_number(*word, UINT32_MAX, &index, errp)) {
            return false;
        }
        request->stress_indices[request->stress_index_count++] = index;
    }
    return true;
}

static void run_read(CPUState *cpu, run_on_cpu_data data)
{
    Request *request = data.host_ptr;

    request->faulted = !request->space->read(request->pmu, request->index,
                                             &request->value);
}

static void run_write(CPUState *cpu, run_on_cpu_data data)
{
    Request *request = data.host_ptr;

    request->faulted = !request->space->write(request->pmu, request->index,
                                              request->value);
}

static void run_inject(CPUState *cpu, run_on_cpu_data data)
{
    Request *request = data.host_ptr;

    pmu_cpu_inject_event(request->pmu, request->level, request->event,
                         request->value);
}

static void run_stress(CPUState *cpu, run_on_cpu_data data)
{
    Request *request = data.host_ptr;

    pmu_run_stress(request->pmu, request->space, request->stress_indices,
                   request->stress_index_count, request->index, request->value);
}

/* Read or write a register of @device.  One that does not exist faults. */
static bool access_device(Request *request, Object *device, char **words,
                          Error **errp)
{
    const PmuDeviceClass *class = PMU_DEVICE_GET_CLASS(device);
    bool is_write = words[2];
    uint64_t index;

    if (!g_str_equal(words[0], class->registers->space)) {
        error_setg(errp, "this device's space is '%s'",
                   class->registers->space);
        return false;
    }
    if (!pmu_parse_number(words[1], UINT32_MAX, &index, errp) ||
        (is_write &&
         !pmu_parse_number(words[2], UINT64_MAX, &request->value, errp))) {
        return false;
    }
    request->faulted = !pmu_register_find(class->registers, words[0], index);
    if (!request->faulted && is_write) {
        class->write(device, index, request->value);
    } else if (!request->faulted) {
        request->value = class->read(device, index);
    }
    return true;
}

static bool inject_on_device(Request *request, Object *device, char **words,
                             Error **errp)
{
    return parse_count(request, words[2], errp) &&
           PMU_DEVICE_GET_CLASS(device)->inject(device, words[0], words[1],
                                                request->value, errp);
}

/**
 * Command: one qtest command
 * @word_count: the number of words, including the command's name
 * @parse: parse the operands that follow the CPU index
 * @run: execute the parsed Request on the vCPU's thread
 * @run_on_device: parse and execute the command for a device; NULL if the
 *     command applies only to CPUs
 */
typedef struct Command {
    const char *name;
    const char *usage;
    unsigned word_count;
    bool (*parse)(Request *request, char **words, Error **errp);
    run_on_cpu_func run;
    bool (*run_on_device)(Request *request, Object *device, char **words,
                          Error **errp);
} Command;

static const Command commands[] = {
    { "pmu-read", "CPU SPACE INDEX", 4, parse_read, run_read, access_device },
    { "pmu-write", "CPU SPACE INDEX VALUE", 5, parse_write, run_write,
      access_device },
    { "pmu-inject", "CPU EVENT LEVEL COUNT", 5, parse_inject, run_inject,
      inject_on_device },
    { "pmu-stress", "CPU SPACE SEED COUNT INDEX,...", 6, parse_stress,
      run_stress },
};

static bool execute_command(Request *request, const Command *command,
                            char **words, Error **errp)
{
    if (command->run_on_device && g_ascii_isalpha(*words[1])) {
        Object *device = pmu_device_find(words[1], errp);

        return device &&
               command->run_on_device(request, device, words + 2, errp);
    }
    request->pmu = pmu_parse_cpu(words[1], errp);
    if (!request->pmu || !command->parse(request, words + 2, errp)) {
        return false;
    }
    run_on_cpu(request->pmu->cpu, command->run, RUN_ON_CPU_HOST_PTR(request));
    return true;
}

/* Reply with the message of @err, and free @err. */
static void send_error(CharFrontend *chr, Error *err)
{
    qtest_sendf(chr, "FAIL %s\n", error_get_pretty(err));
    error_free(err);
}

/* Replay one line, and reply with a difference or with any new violations. */
static void handle_play_command(CharFrontend *chr, char **words)
{
    static unsigned reported_count;
    g_autoptr(GString) rules = g_string_new(NULL);
    g_autofree char *difference = NULL;
    const char *rule_name;
    Error *err = NULL;

    if (!pmu_replay_line(words, &difference, &err)) {
        send_error(chr, err);
    } else if (difference) {
        qtest_sendf(chr, "OK differs %s\n", difference);
    } else {
        while ((rule_name = pmu_violation_get_rule_name(reported_count))) {
            g_string_append_printf(rules, " %s", rule_name);
            reported_count++;
        }
        qtest_sendf(chr, "OK%s%s\n", rules->len ? " breaks" : "", rules->str);
    }
}

static void handle_command(CharFrontend *chr, const Command *command,
                           char **words)
{
    Request request = { 0 };
    Error *err = NULL;

    if (g_strv_length(words) != command->word_count) {
        qtest_sendf(chr, "FAIL usage: %s %s\n", command->name, command->usage);
        return;
    }
    if (!execute_command(&request, command, words, &err)) {
        send_error(chr, err);
        return;
    }
    if (request.faulted) {
        qtest_sendf(chr, "OK fault\n");
    } else if (command->run == run_read) {
        qtest_sendf(chr, "OK 0x%016" PRIx64 "\n", request.value);
    } else {
        qtest_sendf(chr, "OK\n");
    }
}

bool pmu_qtest_command(CharFrontend *chr, char **words)
{
    if (strcmp(words[0], "pmu-play") == 0) {
        handle_play_command(chr, words + 1);
        return true;
    }
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
        if (strcmp(words[0], commands[i].name) == 0) {
            handle_command(chr, &commands[i], words);
            return true;
        }
    }
    return false;
}
