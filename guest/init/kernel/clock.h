/*
 * The guest's monotonic and wall clocks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_CLOCK_H
#define VPMU_INIT_KERNEL_CLOCK_H

#include "../protocol.h"

/* Return CLOCK_MONOTONIC in nanoseconds. */
int64_t get_monotonic_ns(void);

/*
 * Set the wall clock from @time, the payload of MSG_CLOCK, which the host read
 * at most @age_ns ago.
 */
void set_clock(const uint8_t time[CLOCK_SIZE], int64_t age_ns);

#endif
