/*
 * Reporting counts that do not measure their events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include "session/invalid-counts.h"

/*
 * Each line is "MODEL CODE NAME".  The tests' event_probes.py generates them.
 */
static const char absent_names[] = {
#embed "absent-events.txt"
    , '\0'
};

/* Append perf's name for @code on @model, if it has one, and the raw code. */
static void append_event_name(GString *text, const char *model, uint64_t code)
{
    g_autofree char *key = g_strdup_printf("\n%s %" PRIx64 " ", model, code);
    const char *line = strstr(absent_names, key);

    if (line) {
        line += strlen(key);
        g_string_append_printf(text, "%.*s (r%" PRIx64 ")",
                               (int)strcspn(line, "\n"), line, code);
    } else {
        g_string_append_printf(text, "r%" PRIx64, code);
    }
}

static bool report_absent_events(QemuProcess *qemu, GString *notice)
{
    g_autoptr(JsonNode) reply = qmp_query(&qemu->qmp,
                                          "query-pmu-unmodelled", "");
    JsonArray *events = reply ? json_node_get_array(reply) : NULL;
    unsigned count = events ? json_array_get_length(events) : 0;

    if (!count) {
        return false;
    }
    g_string_append_printf(notice, "vpmu: counted 0, as not modelled: %s",
                           count == 1 ? "event" : "events");
    for (unsigned i = 0; i < count; i++) {
        JsonObject *event = json_array_get_object_element(events, i);

        g_string_append(notice, i ? ", " : " ");
        append_event_name(
            notice,
            json_object_get_string_member_with_default(event, "model", ""),
            json_object_get_int_member(event, "code"));
    }
    g_string_append_printf(notice, "; see 'vpmu list %s'\n",
                           qemu->context->options->machine->name);
    return true;
}

InvalidCounts invalid_counts_query(QemuProcess *qemu, GString *notice)
{
    InvalidCounts result = { 0 };
    g_autoptr(JsonNode) reply = NULL;
    JsonArray *causes;

    if (uses_accelerator(qemu->context->options, "nested")) {
        return result;
    }
    reply = qmp_query(&qemu->qmp, "x-query-pmu-invalid-counts", "");
    causes = reply ? json_object_get_array_member(json_node_get_object(reply),
                                                  "causes") : NULL;
    for (unsigned i = 0; causes && i < json_array_get_length(causes); i++) {
        const char *cause = json_array_get_string_element(causes, i);

        result.has_zero_event |= g_str_equal(cause, "no-penalties");
        result.has_wrong_count |= g_str_equal(cause, "shared-counter");
    }
    if (result.has_wrong_count) {
        g_string_append(notice, "vpmu: some counts are wrong: the driver ran "
                        "two events on one Pentium 4 counter, as Linux does "
                        "when it multiplexes instructions with branch-misses, "
                        "or cycles with cache-misses; count such events in "
                        "separate runs\n");
    }
    result.has_zero_event |= report_absent_events(qemu, notice);
    return result;
}
