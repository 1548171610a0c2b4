/*
 * The guest's monotonic and wall clocks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <time.h>
#include "../common/channel.h"
#include "../protocol.h"
#include "clock.h"

#define NS_PER_SECOND 1000000000LL

int64_t get_monotonic_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void set_clock(const uint8_t time[CLOCK_SIZE], int64_t age_ns)
{
    int64_t time_ns = get_be32(time) * NS_PER_SECOND + get_be32(time + 4) +
                      age_ns;
    const struct timespec now = {
        .tv_sec = (time_t)(time_ns / NS_PER_SECOND),
        .tv_nsec = (long)(time_ns % NS_PER_SECOND),
    };

    if (clock_settime(CLOCK_REALTIME, &now) < 0) {
        exit_with_error("cannot set the clock");
    }
}
