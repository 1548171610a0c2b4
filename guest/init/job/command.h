/*
 * Starting the command's process and waiting for it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_JOB_COMMAND_H
#define VPMU_INIT_JOB_COMMAND_H

#include <sys/types.h>
#include "job.h"

/*
 * Execute the command of @job, or a shell if it has none.  On failure, exit
 * with status 126 or 127, as a shell does.
 */
__attribute__((noreturn)) void exec_command(const Job *job);

/* Fork the command's process in a new session.  Return as fork() does. */
pid_t fork_command(void);

/*
 * Reap children, including orphans, with waitpid()'s @options until @pid is
 * among them.  Return the wait status of @pid, or -1 if it has not exited.
 */
int reap_children(pid_t pid, int options);

/*
 * Run @job on the console, kill all remaining processes, and return the
 * command's exit status.
 */
int run_on_console(const Job *job);

#endif
