/*
 * Helpers for child processes and their command lines
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_SUBPROCESS_H
#define VPMU_UTIL_SUBPROCESS_H

/*
 * Prepare a child process; this is a GSpawnChildSetupFunc whose @parent_pid is
 * GINT_TO_POINTER(getpid()).  The child gets a new session, so that only the
 * launcher receives the terminal's signals, and is killed if the launcher
 * exits.
 */
void set_up_child(void *parent_pid);

/* Return @argv as a quoted shell command.  The caller frees the result. */
char *format_shell_command(char **argv);

#endif
