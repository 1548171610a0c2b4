/*
 * "vpmu gate": count a command repeatably, and compare the counts with a
 * baseline
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include "commands/gate.h"
#include "config/environment.h"
#include "config/option-parser.h"
#include "profile/baseline.h"
#include "profile/benchmark.h"
#include "profile/report.h"
#include "qemu/kernel-cmdline.h"
#include "util/arguments.h"
#include "util/error.h"

#define DEFAULT_TOLERANCE_PERCENT 1

/**
 * GateOptions: the options that "vpmu gate" adds to those of "vpmu run"
 * @tolerance: in percent
 * @events: the values of --event, or NULL
 */
typedef struct GateOptions {
    char *baseline_path;
    gboolean update;
    double tolerance;
    char **events;
    char *flame_graph_path;
} GateOptions;

/**
 * Gate:
 * @events: the events to count
 * @writes_baseline: --update was given, or the baseline file does not exist
 * @baseline: NULL if there is no baseline for this machine
 * @current: the measurement that this run makes
 */
typedef struct Gate {
    GateOptions options;
    RunOptions run_options;
    Artifacts artifacts;
    RunContext context;
    Benchmark benchmark;
    char **events;
    bool writes_baseline;
    Measurement *baseline;
    Measurement *current;
} Gate;

static bool parse_tolerance(GateOptions *options, const char *text,
                            GError **error)
{
    char *end = NULL;

    options->tolerance = text ? g_ascii_strtod(text, &end)
                              : DEFAULT_TOLERANCE_PERCENT;
    if (text && (end == text || (*end && !g_str_equal(end, "%")) ||
                 !isfinite(options->tolerance) || options->tolerance < 0)) {
        return set_error(error, "--tolerance must be a percentage such as 0.5, "
                         "not '%s'", text);
    }
    return true;
}

/* Check that @path, the value of @option, is a regular file if it exists. */
static bool check_regular_file(const char *option, const char *path,
                               GError **error)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           set_error(error, "%s: '%s' is not a regular file", option, path);
}

/*
 * Check that the directory of @path, the value of @option, is writable.  This
 * reports the error before a run that may be long.
 */
static bool check_writable(const char *option, const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);

    return access(directory, W_OK) == 0 ||
           set_error(error, "%s: cannot write '%s': %s", option, path,
                     g_strerror(errno));
}

static bool check_paths(const GateOptions *options, GError **error)
{
    const char *svg_path = options->flame_graph_path;
    g_autofree char *canonical_baseline = NULL, *canonical_svg = NULL;

    if (!options->baseline_path || !*options->baseline_path) {
        return set_error(error, "gate needs --baseline FILE");
    }
    if (!check_regular_file("--baseline", options->baseline_path, error)) {
        return false;
    }
    if (!svg_path) {
        return true;
    }
    canonical_baseline = g_canonicalize_filename(options->baseline_path, NULL);
    canonical_svg = g_canonicalize_filename(svg_path, NULL);
    if (g_str_equal(canonical_baseline, canonical_svg)) {
        return set_error(error,
                         "--baseline and --flame-graph need a file each");
    }
    return check_writable("--flame-graph", svg_path, error) &&
           check_regular_file("--flame-graph", svg_path, error);
}

static bool parse_arguments(GateOptions *options, RunOptions *run_options,
                            char **argv, GError **error)
{
    g_autofree char *tolerance = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("baseline", &options->baseline_path,
                    "Compare with FILE, or create it if it does not exist",
                    "FILE"),
        OPTION_FLAG("update", &options->update, "Overwrite the baseline"),
        OPTION_TEXT("tolerance", &tolerance, "Maximum increase of a count (1)",
                    "PERCENT"),
        OPTION_LIST("event", &options->events,
                    "Count the event NAME (instructions:u and cycles:u)",
                    "NAME"),
        OPTION_TEXT("flame-graph", &options->flame_graph_path,
                    "Write a differential flame graph, as SVG", "FILE"),
        { NULL }
    };
    const RunSyntax syntax = {
        .summary = "Count COMMAND repeatably, and fail if a count has "
                   "increased.",
        .extra_entries = entries,
        .implies_repeatable = true,
    };

    if (!options_parse_run(run_options, argv, &syntax, error) ||
        !parse_tolerance(options, tolerance, error) ||
        !check_paths(options, error)) {
        return false;
    }
    if (run_options->dry_run || run_options->gdb) {
        return set_error(error, "gate takes no %s",
                         run_options->gdb ? "--gdb" : "--dry-run");
    }
    return *run_options->command ||
           set_error(error, "gate needs a command, after --");
}

/*
 * Return the machine's name and the options that affect its counts.  The caller
 * frees the result.
 */
static char *describe_machine(const RunOptions *options)
{
    GString *text = g_string_new(options->machine->name);

    if (options->cpu) {
        g_string_append_printf(text, " --cpu %s", options->cpu);
    }
    if (options->distro) {
        g_string_append_printf(text, " --distro %s", options->distro);
    }
    for (char **setting = options->settings; setting && *setting; setting++) {
        if (parse_cpu_flag(*setting, "vpmu-check") < 0) {
            g_string_append_printf(text, " --set %s", *setting);
        }
    }
    return g_string_free(text, false);
}

/*
 * Return the events to count without --event: all those of @baseline, so that
 * none goes unchecked, or the defaults if @baseline is NULL.
 */
static GStrv get_default_events(const Measurement *baseline)
{
    g_autoptr(GStrvBuilder) events = g_strv_builder_new();

    for (unsigned i = 0; baseline && i < baseline->counts->len; i++) {
        const EventCount *count = baseline->counts->pdata[i];

        g_strv_builder_add(events, count->event);
    }
    if (!baseline) {
        g_strv_builder_add_many(events, "instructions:u", "cycles:u", NULL);
    }
    return g_strv_builder_end(events);
}

/*
 * Read the baseline, and choose the events.  A file that is not a valid
 * baseline is an error even with --update, so that it is never overwritten.
 */
static bool load_baseline(Gate *gate, GError **error)
{
    const char *path = gate->options.baseline_path;
    g_autofree char *machine = describe_machine(&gate->run_options);
    g_autoptr(Measurement) baseline = NULL;

    gate->current = measurement_new(machine);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        baseline = baseline_read(path, error);
        if (!baseline) {
            return false;
        }
    } else if (!gate->options.update && strlen(g_getenv("CI") ?: "")) {
        return set_error(error, "the baseline '%s' does not exist, and CI is "
                         "set: commit it, or pass --update to write it", path);
    }
    gate->events = gate->options.events ?: get_default_events(baseline);
    gate->writes_baseline = gate->options.update || !baseline;
    if (baseline && g_str_equal(baseline->machine, gate->current->machine)) {
        gate->baseline = g_steal_pointer(&baseline);
    }
    if (gate->writes_baseline) {
        return check_writable("--baseline", path, error);
    }
    if (baseline) {
        return set_error(error, "the baseline '%s' is for '%s', and not for "
                         "'%s': give each a file of its own, or use --update",
                         path, baseline->machine, machine);
    }
    for (char **event = gate->events; *event; event++) {
        if (!measurement_find_count(gate->baseline, *event)) {
            return set_error(error, "the baseline '%s' has no '%s': use "
                             "--update", path, *event);
        }
    }
    return true;
}

/* With --flame-graph, sample @count and plot it.  Return an exit status. */
static int write_flame_graph(Gate *gate, const Comparison *comparison,
                             EventCount *count, GError **error)
{
    const char *path = gate->options.flame_graph_path;
    int status;

    if (!path) {
        return 0;
    }
    status = benchmark_sample_event(&gate->benchmark, count, error);
    if (status) {
        return status;
    }
    return report_write_flame_graph(comparison, count, path, error)
           ? 0 : EXIT_VPMU;
}

/* Sample every event, and write the baseline.  Return an exit status. */
static int write_baseline(Gate *gate, const Comparison *comparison,
                          GError **error)
{
    const char *path = gate->options.baseline_path;
    const GPtrArray *counts = gate->current->counts;

    for (unsigned i = 0; i < counts->len; i++) {
        int status = benchmark_sample_event(&gate->benchmark, counts->pdata[i],
                                            error);

        if (status) {
            return status;
        }
    }
    if (!baseline_write(gate->current, path, error)) {
        return EXIT_VPMU;
    }
    g_printerr("vpmu: wrote the baseline '%s'\n", path);
    return write_flame_graph(gate, comparison, counts->pdata[0], error);
}

/*
 * Sample and report each event that has regressed, and return an exit status.
 * The flame graph shows the first such event, or else the first of all events.
 */
static int check_regressions(Gate *gate, const Comparison *comparison,
                             GError **error)
{
    const GPtrArray *counts = gate->current->counts;
    EventCount *regression = NULL;
    int status = 0;

    for (unsigned i = 0; i < counts->len && !status; i++) {
        EventCount *count = counts->pdata[i];

        if (is_regression(comparison, count)) {
            regression = regression ?: count;
            status = benchmark_sample_event(&gate->benchmark, count, error);
            if (!status) {
                report_print_functions(comparison, count);
            }
        }
    }
    fflush(stdout);
    if (!status) {
        status = write_flame_graph(gate, comparison,
                                   regression ?: counts->pdata[0], error);
    }
    if (regression && !status) {
        g_set_error(error, VPMU_ERROR, 0, "%s increased by more than "
                    "--tolerance %g%%; pass --update to accept the new counts",
                    regression->event, comparison->tolerance);
        return EXIT_REGRESSION;
    }
    return status;
}

int command_gate(char **argv, GError **error)
{
    static Gate gate;
    Comparison comparison;
    int status;

    gate.context = (RunContext) {
        .options = &gate.run_options,
        .artifacts = &gate.artifacts,
        .directory = get_working_directory(error),
    };
    gate.benchmark.context = &gate.context;
    if (!gate.context.directory ||
        !parse_arguments(&gate.options, &gate.run_options, argv, error) ||
        !load_baseline(&gate, error) ||
        !artifacts_build(&gate.artifacts, &gate.run_options, error) ||
        !kernel_cmdline_check_length(&gate.run_options, &gate.artifacts,
                                     error)) {
        return EXIT_VPMU;
    }
    status = benchmark_count_events(&gate.benchmark, gate.events, gate.current,
                                    error);
    if (status) {
        return status;
    }

    comparison = (Comparison) {
        .baseline = gate.baseline,
        .current = gate.current,
        .tolerance = gate.options.tolerance,
    };
    report_print_counts(&comparison, !gate.writes_baseline);
    return gate.writes_baseline ? write_baseline(&gate, &comparison, error)
                                : check_regressions(&gate, &comparison, error);
}
