/*
 * The watcher that lets a signal interrupt a lock wait in a shared directory
 *
 * Linux's virtiofs does not report the signal to QEMU, and keeps waiting.  This
 * process reports it through an ioctl: see hw/virtio/fs/ops/lock-waits.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>
#include "../common/channel.h"
#include "lock-watcher.h"

#define WATCH_IOCTL _IOWR('v', 'L', uint32_t)

/*
 * Return true if the waiting thread @thread_id has received a signal.  A FUSE
 * request sleeps in state S until a signal arrives, and then in state D.
 */
static bool has_pending_signal(uint32_t thread_id)
{
    char path[32], status[128] = "";
    const char *state;
    int fd;

    snprintf(path, sizeof(path), "/proc/%u/stat", thread_id);
    fd = open(path, O_RDONLY);
    state = read(fd, status, sizeof(status) - 1) > 0 ? strrchr(status, ')')
                                                     : NULL;
    close(fd);
    return state && strncmp(state, ") D", 3) == 0;
}

void start_lock_watcher(const char *share_path)
{
    int fd = open(share_path, O_RDONLY | O_CLOEXEC);
    pid_t pid = fork();

    if (pid < 0) {
        exit_with_error("cannot start the task that watches waits for locks");
    }
    if (pid == 0) {
        uint32_t argument = 0;

        prctl(PR_SET_NAME, "vpmu-locks");
        while (ioctl(fd, WATCH_IOCTL, &argument) == 0) {
            argument = argument && has_pending_signal(argument);
        }
        _exit(0);
    }
    close(fd);
}
