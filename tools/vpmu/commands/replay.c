/*
 * "vpmu replay": replay a record in a QEMU that runs no guest
 *
 * Each line after the header goes to QEMU's qtest command pmu-play.  The
 * results are printed in TAP format.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "artifacts/artifacts.h"
#include "commands/replay.h"
#include "config/record-file.h"
#include "qemu/command-line.h"
#include "qemu/query.h"
#include "util/arguments.h"
#include "util/error.h"
#include "util/subprocess.h"

/**
 * Replay:
 * @path: the path of the record
 * @options: the options in the record's header, and those of --check
 * @qemu: the path of QEMU
 * @test_count: the number of TAP test lines printed
 * @has_violation: a line has violated a rule under --check=fail
 */
typedef struct Replay {
    const char *path;
    RecordReader reader;
    RunOptions options;
    const char *qemu;
    FILE *to_qemu, *from_qemu;
    uint64_t test_count;
    bool has_violation;
} Replay;

/*
 * Give the model name at the start of @cpu the case that @qemu uses.  QEMU's
 * names are case-sensitive, but a record is read in lower case.
 */
static void restore_cpu_name_case(char *cpu, const char *qemu)
{
    g_auto(GStrv) models = qemu_list_cpu_models(qemu);
    size_t length = strcspn(cpu, ",");

    for (char **model = models; *model; model++) {
        if (strlen(*model) == length &&
            g_ascii_strncasecmp(*model, cpu, length) == 0) {
            memcpy(cpu, *model, length);
            return;
        }
    }
}

/* Return true if @line states an expected outcome, and so is a TAP test. */
static bool is_assertion(const char *line)
{
    return g_pattern_match_simple("* read * *", line) ||
           g_str_has_suffix(line, " interrupt") ||
           g_str_has_suffix(line, " lost") || g_str_has_suffix(line, " fault");
}

/*
 * Send the current line to QEMU, and print its result.  An empty line marks the
 * end of the record.  Return the launcher's exit status, or -1 to continue.
 */
static int replay_line(Replay *replay, GError **error)
{
    static char *reply;
    static size_t reply_capacity;
    const char *line = replay->reader.line->str;
    g_autofree char *description =
        *line ? g_strdup_printf("line %" G_GUINT64_FORMAT ": %s",
                                replay->reader.line_number, line)
              : g_strdup("the end: no other interrupt");

    fprintf(replay->to_qemu, "pmu-play%s%s\n", *line ? " " : "", line);
    if (fflush(replay->to_qemu) != 0 ||
        getline(&reply, &reply_capacity, replay->from_qemu) < 0) {
        qemu_explain_start_failure(&replay->options, replay->qemu, error);
        return EXIT_VPMU;
    }
    g_strchomp(reply);
    if (!g_str_has_prefix(reply, "OK")) {
        g_set_error(error, VPMU_ERROR, 0, "%s",
                    g_strchug(strchrnul(reply, ' ')));
        return EXIT_VPMU;
    }
    if (g_str_has_prefix(reply, "OK differs ")) {
        printf("not ok %" G_GUINT64_FORMAT " - %s\n# %s\n",
               ++replay->test_count, description,
               reply + strlen("OK differs "));
        return EXIT_REGRESSION;
    }
    if (!*line || is_assertion(line)) {
        printf("ok %" G_GUINT64_FORMAT " - %s\n", ++replay->test_count,
               description);
    }
    if (g_str_has_prefix(reply, "OK breaks ") &&
        replay->options.fail_on_violation) {
        printf("not ok %" G_GUINT64_FORMAT " - %s\n", ++replay->test_count,
               description);
        replay->has_violation = true;
    }
    if (g_str_has_prefix(reply, "OK breaks ")) {
        printf("# %s: %s\n", description, reply + strlen("OK "));
    }
    return *line ? -1 : replay->has_violation ? EXIT_CHECK_FAILED : 0;
}

static int replay_record(Replay *replay, char *qemu, GError **error)
{
    g_auto(GStrv) argv = NULL;
    int input_fd, output_fd, status;
    GPid pid;

    replay->qemu = qemu;
    if (replay->options.cpu) {
        restore_cpu_name_case(replay->options.cpu, qemu);
    }
    argv = qemu_build_qtest_argv(&replay->options, qemu);
    if (!g_spawn_async_with_pipes(
            NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
            set_up_child, GINT_TO_POINTER(getpid()), &pid, &input_fd,
            &output_fd, NULL, error)) {
        return EXIT_VPMU;
    }
    signal(SIGPIPE, SIG_IGN);
    replay->to_qemu = fdopen(input_fd, "w");
    replay->from_qemu = fdopen(output_fd, "r");
    if (!replay->to_qemu || !replay->from_qemu) {
        g_error("cannot open streams on QEMU's pipes: %s", g_strerror(errno));
    }

    puts("TAP version 13");
    do {
        status = record_check_end(&replay->reader, error)
                     ? replay_line(replay, error)
                     : EXIT_VPMU;
        if (status < 0 && !record_read_next_line(&replay->reader, error) &&
            *error) {
            status = EXIT_VPMU;
        }
    } while (status < 0);
    if (*error) {
        printf("Bail out! line %" G_GUINT64_FORMAT ": %s\n",
               replay->reader.line_number, (*error)->message);
    } else {
        printf("1..%" G_GUINT64_FORMAT "\n", replay->test_count);
    }
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    return status;
}

static bool parse_arguments(Replay *replay, char **argv, gboolean *check,
                            GError **error)
{
    const GOptionEntry entries[] = {
        OPTION_FLAG("check", check, "Report the driver's programming errors"),
        OPTION_FLAG("check=fail", &replay->options.fail_on_violation,
                    "Like --check, and fail on an error"),
        { NULL }
    };
    const ArgumentSpec spec = {
        "FILE", "Replay the FILE of 'vpmu run --record' without a guest, and "
                "compare the results.", { entries }
    };
    int argc;

    if (!arguments_parse(argv, &spec, error)) {
        return false;
    }
    argc = (int)g_strv_length(argv);
    if (argc != 2 + (argc > 1 && g_str_equal(argv[1], "--"))) {
        return set_error(error, "replay takes one file");
    }
    replay->path = argv[argc - 1];
    replay->reader.file = fopen(replay->path, "re");
    return replay->reader.file || set_error(error, "cannot read '%s': %s",
                                            replay->path, g_strerror(errno));
}

int command_replay(char **argv, GError **error)
{
    static Replay replay;
    static Artifacts artifacts;
    gboolean check = false;
    int status = EXIT_VPMU;

    if (!parse_arguments(&replay, argv, &check, error)) {
        return EXIT_VPMU;
    }
    replay.reader.line = g_string_new(NULL);
    if (record_read_header(&replay.reader, &replay.options, error)) {
        if (check || replay.options.fail_on_violation) {
            options_add_setting(&replay.options, "vpmu-check=on", NULL);
        }
        if (!artifacts_build_qemu(&artifacts, replay.options.machine, error)) {
            return EXIT_VPMU;
        }
        status = replay_record(&replay, artifacts.qemu, error);
    }
    if (fflush(stdout) != 0 && !*error) {
        g_set_error(error, VPMU_ERROR, 0, "cannot write the results: %s",
                    g_strerror(errno));
        return EXIT_VPMU;
    }
    g_prefix_error(error, "%s:%" G_GUINT64_FORMAT ": ", replay.path,
                   MAX(replay.reader.line_number, 1));
    return status;
}
