/*
 * --check: attributing QEMU's reports of driver errors to kernel functions, and
 * reporting the kernel's own warnings
 *
 * QEMU reports only addresses, and a module's addresses are valid only while it
 * is loaded.  So whenever a module is loaded or unloaded, the launcher queries
 * the reports and resolves the addresses in modules.  Addresses in the kernel
 * itself are resolved after the command has ended.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "artifacts/symbols.h"
#include "session/diagnostics.h"

#define MAX_PRINTED_FRAMES    3
#define MAX_PRINTED_LOG_LINES 100

/*
 * These bits of /proc/sys/kernel/tainted mark an oops, a warning and a soft
 * lockup.
 */
#define WARNING_TAINT_MASK (1 << 7 | 1 << 9 | 1 << 14)

/*
 * This matches Linux's register accessors, which are omitted from the top of a
 * callchain.
 */
#define ACCESSOR_PATTERN                                                    \
    "^_*((native|do|paravirt)_)?_*(rd|wr|read_|write_)(msr|pmc)|"           \
    "^(native_)?apic_\\w*(read|write)|^native_apic_|"                       \
    "^(raw_)?pci_(\\w+_)?(read|write)"

/* These match the first and last lines of a warning in the kernel's log. */
#define WARNING_START_PATTERN \
    "WARNING:|BUG\\b|Oops|Internal error|" \
    "Unable to handle|general protection|bad trap"
#define WARNING_END_MARKER "---[ end trace"

/* A Frame is one entry of a callchain.  @name is NULL until it is resolved. */
typedef struct Frame {
    uint64_t address;
    char *name;
} Frame;

typedef struct Violation {
    char *rule, *location;
    GArray *frames;
} Violation;

/**
 * Diagnostics:
 * @directories: where to search for the modules' files
 * @modules: the Symbols of the modules that the command has loaded, oldest
 *           first
 * @unloaded_modules: the elements of @modules that have been unloaded since the
 *                    last collect_violations()
 * @report_count: the number of QEMU's reports that are in @violations
 */
struct Diagnostics {
    QemuProcess *qemu;
    GStrv directories;
    GPtrArray *modules, *unloaded_modules;
    GPtrArray *violations;
    unsigned report_count;
};

static void clear_frame(void *frame)
{
    g_free(((Frame *)frame)->name);
}

static void free_violation(void *opaque)
{
    Violation *violation = opaque;

    g_free(violation->rule);
    g_free(violation->location);
    g_array_unref(violation->frames);
    g_free(violation);
}

Diagnostics *diagnostics_new(QemuProcess *qemu)
{
    const RunContext *context = qemu->context;
    Diagnostics *diagnostics = g_new(Diagnostics, 1);

    *diagnostics = (Diagnostics) {
        .qemu = qemu,
        .directories = get_module_directories(
            context->options, context->artifacts, context->directory),
        .modules = g_ptr_array_new_with_free_func((GDestroyNotify)symbols_free),
        .unloaded_modules = g_ptr_array_new(),
        .violations = g_ptr_array_new_with_free_func(free_violation),
    };
    return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics)
{
    g_ptr_array_unref(diagnostics->violations);
    g_ptr_array_unref(diagnostics->unloaded_modules);
    g_ptr_array_unref(diagnostics->modules);
    g_strfreev(diagnostics->directories);
    g_free(diagnostics);
}

/*
 * Return the address to resolve for frame @i of @callchain.  A return address
 * is decremented, as it may be just past the end of the calling function.
 */
static uint64_t get_frame_address(JsonArray *callchain, unsigned i)
{
    return (uint64_t)json_array_get_int_element(callchain, i) - (i > 0);
}

static void add_violation(Diagnostics *diagnostics, const char *rule,
                          const char *location, JsonArray *callchain)
{
    Violation *violation = g_new(Violation, 1);

    *violation = (Violation) {
        g_strdup(rule), g_strdup(location),
        g_array_new(false, false, sizeof(Frame))
    };
    g_array_set_clear_func(violation->frames, clear_frame);
    for (unsigned i = 0; i < json_array_get_length(callchain); i++) {
        Frame frame = { get_frame_address(callchain, i), NULL };

        for (unsigned m = diagnostics->modules->len; m-- && !frame.name; ) {
            frame.name = g_strdup(symbols_find(diagnostics->modules->pdata[m],
                                               frame.address));
        }
        g_array_append_val(violation->frames, frame);
    }
    g_ptr_array_add(diagnostics->violations, violation);
}

/* Return the array that the QMP @command returns, or an empty one on error. */
static JsonArray *query_array(Diagnostics *diagnostics, const char *command)
{
    g_autoptr(JsonNode) reply = qmp_query(&diagnostics->qemu->qmp, command, "");

    return reply ? json_node_dup_array(reply) : json_array_new();
}

static bool has_unloaded_frame(Diagnostics *diagnostics, JsonArray *callchain)
{
    for (unsigned m = 0; m < diagnostics->unloaded_modules->len; m++) {
        for (unsigned i = 0; i < json_array_get_length(callchain); i++) {
            if (symbols_find(diagnostics->unloaded_modules->pdata[m],
                             get_frame_address(callchain, i))) {
                return true;
            }
        }
    }
    return false;
}

/* Report left-running if an unloaded module started @counter of @pmu. */
static void check_counter(Diagnostics *diagnostics, JsonObject *pmu,
                          JsonObject *counter)
{
    JsonArray *callchain = json_object_has_member(counter, "started-by")
        ? json_object_get_array_member(counter, "started-by") : NULL;
    const char *name = json_object_get_string_member(counter, "name");
    g_autofree char *location = NULL;

    if (!callchain || !has_unloaded_frame(diagnostics, callchain)) {
        return;
    }
    location = json_object_has_member(pmu, "id")
        ? g_strdup_printf("%s, device %s", name,
                          json_object_get_string_member(pmu, "id"))
        : g_strdup_printf("%s, cpu %d", name,
                          (int)json_object_get_int_member(pmu, "cpu-index"));
    g_printerr("vpmu: warning: vpmu check: left-running: %s: the module that "
               "started the counter is unloaded, and it still counts\n",
               location);
    add_violation(diagnostics, "left-running", location, callchain);
}

static void check_counters(Diagnostics *diagnostics, const char *command)
{
    g_autoptr(JsonArray) pmus = query_array(diagnostics, command);

    for (unsigned i = 0; i < json_array_get_length(pmus); i++) {
        JsonObject *pmu = json_array_get_object_element(pmus, i);
        JsonArray *counters = json_object_get_array_member(pmu, "counters");

        for (unsigned n = 0; n < json_array_get_length(counters); n++) {
            check_counter(diagnostics, pmu,
                          json_array_get_object_element(counters, n));
        }
    }
}

/*
 * Add QEMU's new reports to the violations, check for counters that unloaded
 * modules have left running, and free those modules' symbols.
 */
static void collect_violations(Diagnostics *diagnostics)
{
    g_autoptr(JsonArray) reports =
        query_array(diagnostics, "query-pmu-mistakes");

    for (; diagnostics->report_count < json_array_get_length(reports);
         diagnostics->report_count++) {
        JsonObject *report =
            json_array_get_object_element(reports, diagnostics->report_count);

        add_violation(diagnostics,
                      json_object_get_string_member(report, "rule"),
                      json_object_get_string_member(report, "where"),
                      json_object_get_array_member(report, "stack"));
    }
    if (diagnostics->unloaded_modules->len) {
        check_counters(diagnostics, "query-pmu");
        check_counters(diagnostics, "query-pmu-devices");
    }
    while (diagnostics->unloaded_modules->len) {
        g_ptr_array_remove(
            diagnostics->modules,
            g_ptr_array_steal_index(diagnostics->unloaded_modules, 0));
    }
}

/*
 * Under --repeatable the guest does not wait for MSG_NOTED, and may be blocking
 * QEMU's monitor, so the query is deferred until the command has ended.
 */
static void handle_module_change(Diagnostics *diagnostics)
{
    if (!diagnostics->qemu->context->options->repeatable) {
        collect_violations(diagnostics);
    }
}

void diagnostics_add_module(Diagnostics *diagnostics, const char *description)
{
    g_ptr_array_add(
        diagnostics->modules,
        symbols_new_for_module(description, diagnostics->directories));
    handle_module_change(diagnostics);
}

void diagnostics_remove_module(Diagnostics *diagnostics, const char *name)
{
    for (unsigned m = diagnostics->modules->len; m--; ) {
        Symbols *module = diagnostics->modules->pdata[m];

        if (g_str_equal(symbols_get_module_name(module), name) &&
            !g_ptr_array_find(diagnostics->unloaded_modules, module, NULL)) {
            g_ptr_array_add(diagnostics->unloaded_modules, module);
            break;
        }
    }
    handle_module_change(diagnostics);
}

static void format_violation(const Violation *violation, Symbols *kernel,
                             GString *text)
{
    g_autofree char *previous = NULL;
    unsigned printed_count = 0;

    g_string_append_printf(text, "vpmu: %s: %s\n", violation->rule,
                           violation->location);
    for (unsigned i = 0;
         i < violation->frames->len && printed_count < MAX_PRINTED_FRAMES;
         i++) {
        const Frame *frame = &g_array_index(violation->frames, Frame, i);
        const char *symbol =
            frame->name ?: symbols_find(kernel, frame->address);
        g_autofree char *name = symbol ? g_strdup(symbol) : g_strdup_printf(
            "0x%" G_GINT64_MODIFIER "x", frame->address + (i > 0));

        /* A link register may still point into the function itself. */
        if (g_strcmp0(name, previous) == 0 ||
            (!printed_count &&
             g_regex_match_simple(ACCESSOR_PATTERN, name, G_REGEX_RAW, 0))) {
            continue;
        }
        g_string_append_printf(text, "vpmu:     %s %s\n",
                               printed_count++ ? "called from" : "in", name);
        g_free(previous);
        previous = g_steal_pointer(&name);
    }
}

/*
 * Append the warnings in @log, the contents of /dev/kmsg, to @text.  Each
 * record there is "NUMBERS;TEXT", followed by indented lines.
 */
static void format_kernel_warnings(char *log, GString *text)
{
    unsigned line_count = 0;
    bool in_warning = false;
    char *record;

    g_string_append(text, "vpmu: the guest's kernel has complained:\n");
    while ((record = strsep(&log, "\n")) &&
           line_count < MAX_PRINTED_LOG_LINES) {
        const char *line = *record == ' ' ? NULL : strchr(record, ';');

        in_warning |= line && g_regex_match_simple(WARNING_START_PATTERN, line,
                                                   G_REGEX_RAW, 0);
        if (line && in_warning) {
            g_string_append_printf(text, "%s\n", line + 1);
            in_warning = !strstr(line, WARNING_END_MARKER);
            line_count++;
        }
    }
}

bool diagnostics_report(Diagnostics *diagnostics, FetchFunction *fetch,
                        void *opaque, GString *text)
{
    g_autoptr(GString) taints = fetch(opaque, "/proc/sys/kernel/tainted");
    bool has_kernel_warning = g_ascii_strtoull(taints->str, NULL, 10) &
                              WARNING_TAINT_MASK;

    collect_violations(diagnostics);
    if (diagnostics->violations->len) {
        g_autoptr(GString) kallsyms = fetch(opaque, "/proc/kallsyms");
        g_autoptr(Symbols) kernel = symbols_new_for_kernel(kallsyms->str);

        for (unsigned i = 0; i < diagnostics->violations->len; i++) {
            format_violation(diagnostics->violations->pdata[i], kernel, text);
        }
    }
    if (has_kernel_warning) {
        g_autoptr(GString) log = fetch(opaque, "/dev/kmsg");

        format_kernel_warnings(log->str, text);
    }
    return diagnostics->violations->len || has_kernel_warning;
}
