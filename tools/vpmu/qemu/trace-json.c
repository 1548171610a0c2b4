/*
 * Converting a line of QEMU's trace log to Chrome's trace event format
 *
 * Each vCPU is a process.  Its first thread has the register writes, overflows
 * and interrupts.  Each counter has a thread of its own, with a slice for each
 * interval in which it ran.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <json-glib/json-glib.h>
#include <string.h>
#include "qemu/trace-json.h"

#define DEVICES_PID     1
#define THREADS_PER_CPU 100
#define MAX_CPU         100000

/*
 * Set the member @name of @object to @text.  Both are made valid UTF-8, as
 * QEMU's log can contain any bytes.
 */
static void set_string_member(JsonObject *object, const char *name,
                              size_t name_size, const char *text, size_t size)
{
    g_autofree char *member = g_utf8_make_valid(name, (gssize)name_size);
    g_autofree char *value = g_utf8_make_valid(text, (gssize)size);

    json_object_set_string_member(object, member, value);
}

/*
 * Append @event to @out, for the thread @tid of the process @pid.  This takes
 * ownership of @args.
 */
static void append_event(GString *out, JsonObject *event, int pid, int tid,
                         const char *phase, JsonObject *args)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), event);
    g_autofree char *text = NULL;

    json_object_set_int_member(event, "pid", pid);
    json_object_set_int_member(event, "tid", tid);
    json_object_set_string_member(event, "ph", phase);
    json_object_set_object_member(event, "args", args);
    text = json_to_string(node, false);
    g_string_append_printf(out, ",\n%s", text);
}

/* Append a metadata event of type @kind.  This takes ownership of @name. */
static void append_metadata(GString *out, int pid, int tid, const char *kind,
                            char *name)
{
    g_autoptr(JsonObject) event = json_object_new();
    JsonObject *args = json_object_new();

    json_object_set_string_member(event, "name", kind);
    json_object_set_string_member(args, "name", name);
    append_event(out, event, pid, tid, "M", args);
    g_free(name);
}

/*
 * If *@text starts with @name and a number below @limit, advance *@text past
 * them and return the number.  Otherwise return -1.
 */
static int parse_number_field(const char **text, const char *name, int limit)
{
    char *end;
    gint64 number;

    if (!g_str_has_prefix(*text, name)) {
        return -1;
    }
    number = g_ascii_strtoll(*text + strlen(name), &end, 10);
    if (number < 0 || number >= limit) {
        return -1;
    }
    *text = end + (*end == ' ');
    return (int)number;
}

/*
 * Parse @text, a sequence of names and values separated by spaces.  The value
 * of "event" is the rest of the line, and may contain spaces.
 */
static JsonObject *parse_arguments(const char *text)
{
    JsonObject *args = json_object_new();

    while (*text) {
        size_t name_size = strcspn(text, " ");
        const char *value = text + name_size + (text[name_size] == ' ');
        size_t size = strcspn(value, g_str_has_prefix(text, "event ") ? ""
                                                                      : " ");

        set_string_member(args, text, name_size, value, size);
        text = value + size + (value[size] == ' ');
    }
    return args;
}

/*
 * Parse the ISO 8601 timestamp that starts @line into @time, in microseconds
 * since the epoch, and advance @line past it.  Returns: false if there is none.
 */
static bool parse_timestamp(const char **line, gint64 *time)
{
    size_t size = strcspn(*line, " ");
    g_autofree char *text = g_strndup(*line, size);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, nullptr);

    if (!date || !(*line)[size]) {
        return false;
    }
    *line += size + 1;
    *time = g_date_time_to_unix(date) * G_USEC_PER_SEC +
            g_date_time_get_microsecond(date);
    return true;
}

bool trace_json_append(TraceJson *json, GString *out, const char *line)
{
    g_autoptr(JsonObject) event = json_object_new();
    const char *name = line, *text;
    bool is_start, is_stop;
    int cpu, counter = -1, pid, tid;
    gint64 time;
    size_t size;

    if (!parse_timestamp(&name, &time)) {
        return false;
    }
    size = strcspn(name, " ");
    text = name + size + (name[size] == ' ');
    is_start = g_str_has_prefix(name, "pmu_cpu_start ");
    is_stop = g_str_has_prefix(name, "pmu_cpu_stop ");

    cpu = parse_number_field(&text, "cpu ", MAX_CPU);
    if (is_start || is_stop) {
        counter = parse_number_field(&text, "counter ", THREADS_PER_CPU - 1);
    }
    if (is_start && strstr(text, " event ")) {
        name = strstr(text, " event ") + strlen(" event ");
        size = strlen(name);
    }

    pid = cpu < 0 ? DEVICES_PID : (cpu + 1) * THREADS_PER_CPU;
    tid = pid + counter + 1;
    if (cpu >= 0 &&
        g_hash_table_add(json->named_threads, GINT_TO_POINTER(tid))) {
        append_metadata(out, pid, tid, "process_name",
                        g_strdup_printf("vCPU %d", cpu));
        append_metadata(out, pid, tid, "thread_name",
                        counter < 0 ? g_strdup("registers and interrupts")
                                    : g_strdup_printf("counter %d", counter));
    }

    json_object_set_int_member(event, "ts", time - json->origin);
    if (!is_stop) {
        set_string_member(event, "name", strlen("name"), name, size);
    }
    append_event(out, event, pid, tid, is_start ? "B" : is_stop ? "E" : "i",
                 parse_arguments(text));
    return true;
}
