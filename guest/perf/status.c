/*
 * Recording the exit status of a command under "perf stat"
 *
 * perf itself exits with status 0 if a signal has killed the command.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include "../init/protocol.h"
#include "status.h"

int run_and_save_status(char **argv)
{
    pid_t pid = fork();
    FILE *file;
    int status;

    if (pid == 0) {
        execvp(argv[0], argv);
        status = errno == ENOENT ? 127 : 126;
        fprintf(stderr, "vpmu: cannot run '%s' in the guest: %s\n", argv[0],
                strerror(errno));
        _exit(status);
    }
    if (pid < 0 || waitpid(pid, &status, 0) < 0) {
        return EXIT_VPMU;
    }
    status = get_exit_status(status);
    file = fopen(STATUS_FILE, "we");
    if (!file || fprintf(file, "%d", status) < 0 || fclose(file) != 0) {
        return EXIT_VPMU;
    }
    return status;
}
