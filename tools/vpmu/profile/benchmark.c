/*
 * Running the user's command under perf, to count or to sample its events
 *
 * Counting and sampling would compete for counters, so each has its own run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include "profile/benchmark.h"
#include "profile/samples.h"
#include "session/session.h"
#include "util/error.h"
#include "util/io.h"

#define COUNTS_FILE  "/run/.vpmu-counts"
#define SAMPLES_FILE "/run/.vpmu-samples"

/* These are the indexes of the fetched files in a run's SessionResult. */
enum { STATUS_FILE_INDEX, PERF_FILE_INDEX };

/*
 * Return the exit status for a run whose session returned @session_status, and
 * whose command left @status_text in STATUS_FILE.  This distinguishes a failure
 * of the command from one of perf, and sets @error for either.
 */
static int check_run_status(const Machine *machine, int session_status,
                            const GString *status_text, GError **error)
{
    bool has_succeeded = g_str_equal(status_text->str, "0");
    int status;

    if (has_succeeded && session_status == EXIT_CHECK_FAILED) {
        return session_status;
    }
    if (!status_text->len || (has_succeeded && session_status)) {
        g_set_error(error, VPMU_ERROR, 0, "perf failed; see its error message "
                    "above");
        return EXIT_VPMU;
    }
    status = (int)g_ascii_strtoll(status_text->str, NULL, 10);
    if (status) {
        g_autofree char *hint = machine_explain_status(machine, status);

        g_set_error(error, VPMU_ERROR, 0,
                    "the command failed with status %d%s%s%s",
                    status, status > 128 ? ", as for the signal: " : "",
                    status > 128 ? g_strsignal(status - 128) : "", hint);
    }
    return status;
}

/*
 * Run one session of the command under the perf command line in @perf_args, and
 * fetch perf's output file @path into @result.  Return an exit status.
 */
static int run_session(const Benchmark *benchmark, GStrvBuilder *perf_args,
                       const char *path, SessionResult *result, GError **error)
{
    const char *const fetch_paths[] = {
        [STATUS_FILE_INDEX] = STATUS_FILE, [PERF_FILE_INDEX] = path, NULL
    };
    const SessionRequest request = {
        .fetch_paths = fetch_paths,
        .captures_input = true,
        .has_private_tmp = true,
    };
    RunOptions perf_options = *benchmark->context->options;
    RunContext context = *benchmark->context;
    g_auto(GStrv) command = NULL;
    int status;

    g_strv_builder_add_many(perf_args, "--", "/.vpmu/bin/perf", STATUS_OPTION,
                            NULL);
    g_strv_builder_addv(perf_args, (const char **)perf_options.command);
    command = g_strv_builder_end(perf_args);
    perf_options.command = command;
    if (benchmark->input) {
        perf_options.record = perf_options.trace = NULL;
    }
    context.options = &perf_options;

    status = session_run(&context, &request, result, error);
    if (*error) {
        return status;
    }
    return check_run_status(perf_options.machine, status,
                            result->files->pdata[STATUS_FILE_INDEX], error);
}

/*
 * Move @fd to the descriptor number @stream, unless @fd is negative.  Return a
 * duplicate of the previous @stream, which the caller closes.
 */
static int replace_stream(int stream, int fd)
{
    int old_fd = fcntl(stream, F_DUPFD_CLOEXEC, 0);

    if (fd >= 0) {
        dup2(fd, stream);
        close(fd);
    }
    return old_fd;
}

/* Call run_session() for the first run, and keep the command's input. */
static int run_first(Benchmark *benchmark, GStrvBuilder *perf_args,
                     const char *path, SessionResult *result, GError **error)
{
    int status;

    /* Input from a terminal would not be the same in two measurements. */
    if (isatty(STDIN_FILENO)) {
        close(replace_stream(STDIN_FILENO, open("/dev/null", O_RDONLY)));
    }
    status = run_session(benchmark, perf_args, path, result, error);
    benchmark->input = g_steal_pointer(&result->input);
    return status;
}

/*
 * Call run_session() with the input of the first run.  The command's standard
 * output is discarded, as the user has already seen it.
 */
static int run_again(const Benchmark *benchmark, GStrvBuilder *perf_args,
                     const char *path, SessionResult *result, GError **error)
{
    int input_fd = memfd_create("input", MFD_CLOEXEC);
    int stdout_fd, status;

    if (!write_fully(input_fd, benchmark->input->str, benchmark->input->len)) {
        g_set_error(error, VPMU_ERROR, 0, "cannot buffer the command's input: "
                    "%s",
                    g_strerror(errno));
        return EXIT_VPMU;
    }
    lseek(input_fd, 0, SEEK_SET);
    close(replace_stream(STDIN_FILENO, input_fd));
    fflush(stdout);
    stdout_fd = replace_stream(STDOUT_FILENO, open("/dev/null", O_WRONLY));

    status = run_session(benchmark, perf_args, path, result, error);
    close(replace_stream(STDOUT_FILENO, stdout_fd));
    return status;
}

static int run_under_perf(Benchmark *benchmark, GStrvBuilder *perf_args,
                          const char *path, SessionResult *result,
                          GError **error)
{
    return benchmark->input
           ? run_again(benchmark, perf_args, path, result, error)
           : run_first(benchmark, perf_args, path, result, error);
}

/*
 * Set the values of the counts in @pending from @text, the output of "perf stat
 * -x;", and remove those counts from @pending.  Each line starts with a count,
 * or with the reason why there is none.
 */
static bool parse_counts(GPtrArray *pending, char *text, bool has_zero_event,
                         GError **error)
{
    unsigned event_count = pending->len, line_count = 0, index = 0;
    char *line;

    while ((line = strsep(&text, "\n"))) {
        EventCount *count;

        line[strcspn(line, ";")] = '\0';
        if (!*line || *line == '#') {
            continue;
        }
        if (line_count++ == event_count) {
            return set_error(error,
                             "perf returned more counts than the %u events "
                             "given; pass one event per --event",
                             event_count);
        }
        count = pending->pdata[index];
        /*
         * An event that found no counter stays pending, unless it is the first
         * of its run, for which every counter was free.
         */
        if (g_str_equal(line, "<not counted>") && line_count > 1) {
            index++;
            continue;
        }
        if (!g_ascii_string_to_signed(line, 10, 0, INT64_MAX, &count->value,
                                      NULL)) {
            return set_error(error, "perf gives no count for '%s', but '%s'",
                             count->event, line);
        }
        if (count->value == 0 && has_zero_event) {
            return set_error(
                error,
                "cannot gate on '%s', which counts only 0: it "
                "is not modelled, or is a stall, which needs --set "
                "vpmu-cycles=penalties",
                count->event);
        }
        g_ptr_array_remove_index(pending, index);
    }
    return line_count == event_count ||
           set_error(error, "perf gives no count for '%s'",
                     ((EventCount *)pending->pdata[index])->event);
}

/*
 * Run "perf stat" once, and remove from @pending the events that it counted.
 * The events are pinned, so Linux does not multiplex them and perf scales no
 * count.
 */
static int count_pending_events(Benchmark *benchmark, GPtrArray *pending,
                                GError **error)
{
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_auto(SessionResult) result = { 0 };
    GString *text;
    int status;

    g_strv_builder_add_many(args, "perf", "stat", "-x;", "-o", COUNTS_FILE,
                            NULL);
    for (unsigned i = 0; i < pending->len; i++) {
        const EventCount *count = pending->pdata[i];
        g_autofree char *pinned = g_strdup_printf("{%s}:D", count->event);

        g_strv_builder_add_many(args, "-e", pinned, NULL);
    }
    status = run_under_perf(benchmark, args, COUNTS_FILE, &result, error);
    if (status) {
        return status;
    }
    text = result.files->pdata[PERF_FILE_INDEX];
    return parse_counts(pending, text->str, result.has_zero_event, error)
           ? 0 : EXIT_VPMU;
}

int benchmark_count_events(Benchmark *benchmark, char **events,
                           Measurement *measurement, GError **error)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    int status = 0;

    for (char **event = events; *event; event++) {
        if (!measurement_find_count(measurement, *event)) {
            g_ptr_array_add(pending,
                            measurement_add_count(measurement, *event, 0));
        }
    }
    while (pending->len && !status) {
        status = count_pending_events(benchmark, pending, error);
    }
    return status;
}

int benchmark_sample_event(Benchmark *benchmark, EventCount *count,
                           GError **error)
{
    const Guest *guest = benchmark->context->options->machine->guest;
    /* Only on x86 do compilers omit what perf needs to walk the frames. */
    const char *unwinder = g_str_equal(guest->target, "x86_64") ? "dwarf"
                                                                : "fp";
    int64_t period = samples_get_period(count->value);
    g_autofree char *period_text = g_strdup_printf("%" PRId64, period);
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_auto(SessionResult) result = { 0 };
    int status;

    if (g_hash_table_size(count->stack_counts) || count->value < period) {
        return 0;
    }
    /*
     * A short command can fill the ring buffer within one time slice, so perf
     * needs a real-time priority to empty it.
     */
    g_strv_builder_add_many(args, "perf", "record", "-q", "-o", SAMPLES_FILE,
                            "--realtime=1", "-e", count->event, "-c",
                            period_text, "--call-graph", unwinder, NULL);
    status = run_under_perf(benchmark, args, SAMPLES_FILE, &result, error);
    if (!status &&
        !samples_read(count, result.files->pdata[PERF_FILE_INDEX], error)) {
        status = EXIT_VPMU;
    }
    g_prefix_error(error, "while sampling %s, in another run: ", count->event);
    return status;
}
