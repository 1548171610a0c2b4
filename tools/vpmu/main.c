/*
 * The launcher's entry point, which dispatches to the subcommands
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>
#include "commands/build.h"
#include "commands/gate.h"
#include "commands/list.h"
#include "commands/perf.h"
#include "commands/replay.h"
#include "commands/run.h"
#include "util/error.h"

static const char usage[] =
    "Usage:\n"
    "  vpmu list                  show the machines\n"
    "  vpmu list MACHINE          show its events\n"
    "  vpmu build [MACHINE...]    build these machines, or all of them\n"
    "  vpmu run MACHINE [OPTION...] [-- COMMAND...]\n"
    "                             boot MACHINE and run COMMAND, or a shell\n"
    "  vpmu replay [--check] FILE replay the FILE of 'run --record'\n"
    "  vpmu gate MACHINE --baseline FILE [OPTION...] -- COMMAND...\n"
    "                             fail if COMMAND's counts have increased\n"
    "  vpmu perf ARG...           run the guests' perf on the host\n"
    "  vpmu --version\n"
    "\n"
    "'vpmu run --help' and 'vpmu gate --help' list the options.\n";

static int show_help(char **argv, GError **error)
{
    fputs(usage, stdout);
    return 0;
}

static int show_version(char **argv, GError **error)
{
    puts("vpmu " VPMU_VERSION);
    return 0;
}

static const struct {
    const char *name;
    int (*run)(char **argv, GError **error);
} commands[] = {
    { "list", command_list },
    { "build", command_build },
    { "run", command_run },
    { "replay", command_replay },
    { "gate", command_gate },
    { "perf", command_perf },
    { "--version", show_version },
    { "help", show_help },
    { "--help", show_help },
    { "-h", show_help },
};

/*
 * Print @text unchanged.  glib's default handler would convert its character
 * set, which corrupts file names and arguments.
 */
static void print_error_bytes(const char *text)
{
    fputs(text, stderr);
}

/*
 * Open /dev/null on any standard descriptor that is closed, so that no
 * descriptor of the launcher's gets that number.
 */
static void open_standard_streams(void)
{
    int fd;

    do {
        fd = open("/dev/null", O_RDWR);
    } while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    setlocale(LC_CTYPE, "");
    g_set_printerr_handler(print_error_bytes);
    open_standard_streams();

    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i].name)) {
            int status = commands[i].run(argv + 1, &error);

            if (error) {
                g_printerr("vpmu: %s\n", error->message);
            }
            return status;
        }
    }

    if (argc > 1) {
        g_printerr("vpmu: unknown command '%s'\n", argv[1]);
    }
    g_printerr("%s", usage);
    return EXIT_VPMU;
}
