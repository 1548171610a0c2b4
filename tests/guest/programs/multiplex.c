/*
 * multiplex PROGRAM: count it with more events than fit, and scale them by time
 *
 * It prints four estimates of the instructions, then four of the branches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define EVENTS 8

int main(int argc, char **argv)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                       PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int go[2], events[EVENTS];
    pid_t child = argc < 2 || pipe(go) < 0 ? -1 : fork();

    if (child == 0) {
        close(go[1]);
        if (read(go[0], go, 1) == 0) {
            execv(argv[1], argv + 1);
        }
    }
    if (child <= 0) {
        err(1, "cannot start the program");
    }
    for (int i = 0; i < EVENTS; i++) {
        attr.config = i < EVENTS / 2 ? PERF_COUNT_HW_INSTRUCTIONS
                                     : PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
        events[i] = syscall(SYS_perf_event_open, &attr, child, -1, -1, 0);
    }
    close(go[1]);
    wait(NULL);
    for (int i = 0; i < EVENTS; i++) {
        struct {
            uint64_t count, enabled, running;
        } seen;

        if (read(events[i], &seen, sizeof(seen)) < 0) {
            err(1, "event %d", i);
        }
        printf("%.0f\n", (double)seen.count * seen.enabled / seen.running);
    }
    return 0;
}
