/*
 * Helpers for child processes and their command lines
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
#include "util/error.h"
#include "util/subprocess.h"

void set_up_child(void *parent_pid)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != GPOINTER_TO_INT(parent_pid)) {
        _exit(EXIT_VPMU);
    }
}

char *format_shell_command(char **argv)
{
    static const char safe_characters[] =
        G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+,./:";
    GString *line = g_string_new(NULL);

    for (; *argv; argv++) {
        bool is_safe = **argv && !(*argv)[strspn(*argv, safe_characters)];
        g_autofree char *argument = is_safe ? g_strdup(*argv)
                                            : g_shell_quote(*argv);

        g_string_append_printf(line, "%s%s", line->len ? " " : "", argument);
    }
    return g_string_free(line, false);
}
