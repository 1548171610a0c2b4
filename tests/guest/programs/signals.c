/*
 * Print how many user instructions after each overflow its signal is handled
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PERIOD  100000
#define SIGNALS 200

static int event;
static int64_t counts[1 + SIGNALS];
/* Changed by the handler, and so volatile. */
static volatile sig_atomic_t handled;

static void on_overflow(int number)
{
    if (handled < SIGNALS &&
        read(event, &counts[++handled], sizeof(*counts)) < 0) {
        _exit(1);
    }
}

int main(void)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .sample_period = PERIOD,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };

    event = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    if (event < 0) {
        err(1, "perf_event_open");
    }
    sigaction(SIGIO, &(struct sigaction) { .sa_handler = on_overflow,
                                           .sa_flags = SA_RESTART }, NULL);
    fcntl(event, F_SETOWN, getpid());
    fcntl(event, F_SETFL, O_ASYNC);
    ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
    while (handled < SIGNALS) {
        continue;
    }
    ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
    for (int i = 1; i <= SIGNALS; i++) {
        printf("%lld\n", (long long)counts[i] - i * PERIOD);
    }
    return 0;
}
