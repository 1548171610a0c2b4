/*
 * A workaround for the loss of 2^32 events in Linux's sparc64 PMU driver
 *
 * The driver lets a counter run for 2^32 - 1 events, but computes the
 * difference of two reads as a signed 32-bit number.  A task that exceeds 2^31
 * events between reads loses 2^32 events, and a busy task does so in about a
 * second.  Each context switch reads the counters, so a periodic task forces
 * context switches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <unistd.h>
#include "../common/channel.h"
#include "waker.h"

/* This interval suffices for 20 billion events per second. */
#define WAKE_INTERVAL_US 100000

void start_waker(void)
{
    struct sched_param max_priority = { sched_get_priority_max(SCHED_FIFO) };
    struct utsname system;
    pid_t pid;

    if (uname(&system) < 0 || strcmp(system.machine, "sparc64") != 0) {
        return;
    }
    pid = fork();
    if (pid == 0) {
        prctl(PR_SET_NAME, "vpmu-waker");
        for (;;) {
            usleep(WAKE_INTERVAL_US);
        }
    }
    if (pid < 0 || sched_setscheduler(pid, SCHED_FIFO, &max_priority) < 0) {
        exit_with_error("cannot start the task that keeps long counts right");
    }
}
