/*
 * Wrappers for the pmu-* qtest commands
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qobject/qdict.h"
#include "libpmu.h"

G_GNUC_PRINTF(3, 4)
static bool command(QTestState *qts, uint64_t *value, const char *format, ...)
{
    g_autofree char *line = NULL;
    g_auto(GStrv) reply = NULL;
    va_list args;

    va_start(args, format);
    line = g_strdup_vprintf(format, args);
    va_end(args);

    reply = qtest_command(qts, line);
    if (g_strcmp0(reply[1], "fault") == 0) {
        return false;
    }
    if (value) {
        *value = g_ascii_strtoull(reply[1], NULL, 16);
    }
    return true;
}

bool qpmu_try_read(QTestState *qts, int cpu, const char *space, uint32_t index,
                   uint64_t *value)
{
    return command(qts, value, "pmu-read %d %s 0x%x", cpu, space, index);
}

bool qpmu_try_write(QTestState *qts, int cpu, const char *space, uint32_t index,
                    uint64_t value)
{
    return command(qts, NULL, "pmu-write %d %s 0x%x 0x%" PRIx64, cpu, space,
                   index, value);
}

uint64_t qpmu_read(QTestState *qts, int cpu, const char *space, uint32_t index)
{
    uint64_t value = 0;

    if (!qpmu_try_read(qts, cpu, space, index, &value)) {
        g_error("reading %s 0x%x faulted", space, index);
    }
    return value;
}

void qpmu_write(QTestState *qts, int cpu, const char *space, uint32_t index,
                uint64_t value)
{
    if (!qpmu_try_write(qts, cpu, space, index, value)) {
        g_error("writing 0x%" PRIx64 " to %s 0x%x faulted", value, space,
                index);
    }
}

void qpmu_inject(QTestState *qts, int cpu, const char *event, const char *level,
                 uint64_t count)
{
    command(qts, NULL, "pmu-inject %d %s %s %" PRIu64, cpu, event, level,
            count);
}

void qpmu_play(QTestState *qts, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new("pmu-play ");
    g_auto(GStrv) reply = NULL;
    va_list args;

    va_start(args, format);
    g_string_append_vprintf(line, format, args);
    va_end(args);

    reply = qtest_command(qts, g_strchomp(line->str));
    g_assert_cmpstr(reply[1], ==, NULL);
}

static void wait_for_migration(QTestState *qts)
{
    for (;;) {
        g_autoptr(QDict) state =
            qtest_qmp_assert_success_ref(qts, "{'execute': 'query-migrate'}");
        const char *status = qdict_get_try_str(state, "status");

        g_assert_cmpstr(status, !=, "failed");
        if (g_strcmp0(status, "completed") == 0) {
            return;
        }
        g_usleep(1000);
    }
}

QTestState *qpmu_migrate(QTestState *from, const char *arguments)
{
    g_autofree char *path = NULL;
    g_autofree char *uri = NULL;
    QTestState *to;

    close(g_file_open_tmp("pmu-test-XXXXXX", &path, NULL));
    uri = g_strconcat("file:", path, NULL);
    qtest_qmp_assert_success(from, "{'execute': 'migrate',"
                             " 'arguments': {'uri': %s}}", uri);
    wait_for_migration(from);
    qtest_quit(from);

    to = qtest_initf("%s -incoming defer", arguments);
    qtest_qmp_assert_success(to, "{'execute': 'migrate-incoming',"
                             " 'arguments': {'uri': %s}}", uri);
    wait_for_migration(to);
    unlink(path);
    return to;
}
