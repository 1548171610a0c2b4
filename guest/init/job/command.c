/*
 * Starting the command's process and waiting for it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../protocol.h"
#include "command.h"
#include "job.h"

__attribute__((noreturn)) void exec_command(const Job *job)
{
    sigset_t empty_set;
    int error;

    if (job->flags & JOB_TERMINAL) {
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
    sigemptyset(&empty_set);
    sigprocmask(SIG_SETMASK, &empty_set, NULL);
    signal(SIGPIPE, SIG_DFL);

    if (job->argc) {
        execvp(job->argv[0], job->argv);
    } else {
        execl("/bin/bash", "bash", NULL);
        execlp("sh", "sh", NULL);
    }
    error = errno;
    fprintf(stderr, "vpmu: cannot run '%s' in the guest: %s\n",
            job->argc ? job->argv[0] : "sh", strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

pid_t fork_command(void)
{
    pid_t pid = fork();

    if (pid < 0) {
        exit_with_error("cannot start the command");
    }
    if (pid == 0) {
        setsid();
    }
    return pid;
}

int reap_children(pid_t pid, int options)
{
    pid_t child;
    int status;

    while ((child = waitpid(-1, &status, options)) > 0) {
        if (child == pid) {
            return status;
        }
    }
    return -1;
}

int run_on_console(const Job *job)
{
    pid_t pid = fork_command();
    int status;

    if (pid == 0) {
        exec_command(job);
    }
    status = reap_children(pid, 0);
    kill(-1, SIGKILL);
    return get_exit_status(status);
}
