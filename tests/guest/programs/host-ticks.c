/*
 * host-ticks: print the rate of an x86 host's time-stamp counter, in Hz
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include <time.h>

static double read_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(void)
{
    double start_seconds = read_seconds();
    double start_ticks = __builtin_ia32_rdtsc();

    nanosleep(&(struct timespec) { .tv_sec = 1 }, NULL);
    printf("%.0f\n", (__builtin_ia32_rdtsc() - start_ticks) /
                     (read_seconds() - start_seconds));
    return 0;
}
