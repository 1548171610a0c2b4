/*
 * clock-steps: read CLOCK_MONOTONIC until SIGTERM, between blocks of work
 *
 * It prints the smallest and the largest step between two readings, in ns.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static volatile sig_atomic_t is_terminated;

static void handle_signal(int number)
{
    is_terminated = 1;
}

static long long read_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void)
{
    static char buffer[1 << 20];
    long long min_step = INT64_MAX, max_step = 0, previous;

    sigaction(SIGTERM, &(struct sigaction) { .sa_handler = handle_signal },
              NULL);
    puts("y");
    fflush(stdout);
    for (previous = read_clock(); !is_terminated;) {
        long long now;

        memset(buffer, 0, sizeof(buffer));
        asm volatile("" : : "r"(buffer) : "memory");
        now = read_clock();
        min_step = now - previous < min_step ? now - previous : min_step;
        max_step = now - previous > max_step ? now - previous : max_step;
        previous = now;
    }
    printf("%lld %lld\n", min_step, max_step);
    return 0;
}
