/*
 * Conversion of the virtual clock to the ticks of a counter's clock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "exec/icount.h"
#include "qemu/host-utils.h"
#include "qemu/timer.h"
#include "hw/pmu/ticks.h"
#include "system/cpu-timers.h"
#include "system/qtest.h"

/* A timer with a shorter real-time period would starve the guest. */
#define MIN_DELAY_NS 10000

/*
 * This limit keeps the conversions within 64 bits.  A timer that expires before
 * the overflow is rearmed.
 */
#define MAX_DELAY_TICKS UINT32_MAX

uint64_t pmu_ns_to_ticks(int64_t ns, uint64_t hz)
{
    uint64_t low, high;

    mulu64(&low, &high, ns, hz);
    divu128(&low, &high, NANOSECONDS_PER_SECOND);
    return low;
}

/*
 * Return the earliest time at which a clock of frequency @hz has advanced by
 * @ticks since the time @now.
 */
static int64_t get_deadline_ns(int64_t now, uint64_t ticks, uint64_t hz)
{
    uint64_t fraction = (now % NANOSECONDS_PER_SECOND) *
                        (hz % NANOSECONDS_PER_SECOND) % NANOSECONDS_PER_SECOND;

    return now + DIV_ROUND_UP(ticks * NANOSECONDS_PER_SECOND - fraction, hz);
}

void pmu_arm_overflow_timer(QEMUTimer *timer, uint64_t last_tick,
                            uint64_t headroom, uint64_t hz)
{
    uint64_t ticks = MIN(headroom, MAX_DELAY_TICKS) + 1;
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    uint64_t elapsed = pmu_ns_to_ticks(now, hz) - last_tick;
    int64_t deadline = elapsed < ticks
                       ? get_deadline_ns(now, ticks - elapsed, hz) : now;

    if (!icount_enabled() && !qtest_enabled()) {
        deadline = MAX(deadline, now + MIN_DELAY_NS);
    }

    /*
     * Keep an earlier deadline, because modifying a timer is expensive and this
     * runs at every change of privilege level.
     */
    timer_mod_anticipate_ns(timer, deadline);
}
