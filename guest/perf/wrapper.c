/*
 * /.vpmu/bin/perf, a wrapper that executes Debian's perf or a source-built one
 *
 * Debian's perf expects its scripts, Python and Perl under /usr, which in the
 * guest is the host's or empty.  Environment variables redirect it to Debian's
 * copies.  The interpreters' variables would break a workload's own Python or
 * Perl, so they are set only for "perf script".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "../init/protocol.h"
#include "stat.h"
#include "status.h"

#define DEBIAN_PERF       "/.vpmu/debian/usr/bin/perf"
#define SOURCE_BUILT_PERF "/.vpmu/own/perf"
#define TOOLS_DIR         "/.vpmu/tools"
#define PINNED_PERF       TOOLS_DIR "/newer/usr/bin/perf"

#define PERL_LIBRARY_PATH \
    TOOLS_DIR "/perl-arch:" TOOLS_DIR "/perl:" TOOLS_DIR "/perl-base"

/* Return true if the first non-option argument in @argv is @command. */
static bool is_subcommand(char **argv, const char *command)
{
    do {
        argv++;
    } while (*argv && **argv == '-');
    return *argv && strcmp(*argv, command) == 0;
}

/*
 * Return true if @argv is "perf annotate" and the pinned perf 7 is installed.
 * The stable releases of perf 6.12 drop a map reference for each call that
 * leaves the map, and so crash when they annotate most programs.  perf 7 does
 * not, and can read their data files.
 */
static bool needs_pinned_perf(char **argv)
{
    return is_subcommand(argv, "annotate") && access(PINNED_PERF, X_OK) == 0;
}

/*
 * If @is_script, give the variable @name the default @value.  Otherwise unset
 * it if it has that value, because "perf script NAME COMMAND" runs "perf
 * record", whose workload must not inherit it.
 */
static void set_script_variable(const char *name, const char *value,
                                bool is_script)
{
    const char *current_value = getenv(name);

    if (is_script) {
        setenv(name, value, false);
    } else if (current_value && strcmp(current_value, value) == 0) {
        unsetenv(name);
    }
}

static int run_perf(const char *perf, int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "stat") == 0) {
        argv = add_default_events(argc, argv);
    }
    execv(perf, argv);
    fprintf(stderr, "vpmu: cannot run %s: %s\n", perf, strerror(errno));
    return 126;
}

int main(int argc, char **argv)
{
    bool is_script = argc > 0 && is_subcommand(argv, "script");

    if (argc > 2 && strcmp(argv[1], STATUS_OPTION) == 0) {
        return run_and_save_status(argv + 2);
    }
    if (access(DEBIAN_PERF, X_OK) < 0) {
        return run_perf(SOURCE_BUILT_PERF, argc, argv);
    }
    setenv("PERF_EXEC_PATH", TOOLS_DIR "/usr/lib/perf-core", false);
    set_script_variable("PYTHONHOME", TOOLS_DIR "/usr", is_script);
    set_script_variable("PERL5LIB", PERL_LIBRARY_PATH, is_script);
    return run_perf(argc > 0 && needs_pinned_perf(argv) ? PINNED_PERF
                                                        : DEBIAN_PERF,
                    argc, argv);
}
