/*
 * x86's time-stamp counter under TCG, as a linear function of the virtual clock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "exec/icount.h"
#include "qemu/timer.h"
#include "hw/pmu/clock-policy.h"
#include "hw/pmu/ticks.h"
#include "hw/pmu/tsc.h"
#include "system/cpu-timers.h"

#define CALIBRATION_US 20'000

typedef struct HostReading {
    int64_t time_ns, ticks;
} HostReading;

PmuTsc pmu_tsc = {
    .frequency_hz = NANOSECONDS_PER_SECOND / PMU_CLOCK_CYCLE_NS,
};

int64_t pmu_tsc_read(void)
{
    return pmu_tsc.offset +
           pmu_ns_to_ticks(qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL),
                           pmu_tsc.frequency_hz);
}

/* Return the tightest of several readings, as the host can preempt any one. */
static HostReading read_host_ticks(void)
{
    int64_t min_duration_ns = INT64_MAX;
    HostReading best = { };

    for (int i = 0; i < 5; i++) {
        int64_t start_ns = get_clock();
        int64_t ticks = cpu_get_host_ticks();
        int64_t duration_ns = get_clock() - start_ns;

        if (duration_ns < min_duration_ns) {
            min_duration_ns = duration_ns;
            best = (HostReading) { start_ns + duration_ns / 2, ticks };
        }
    }
    return best;
}

static uint64_t measure_host_frequency(void)
{
    HostReading start = read_host_ticks(), end;

    g_usleep(CALIBRATION_US);
    end = read_host_ticks();
    return (uint64_t)((double)(end.ticks - start.ticks) *
                      NANOSECONDS_PER_SECOND /
                      (double)(end.time_ns - start.time_ns));
}

void pmu_tsc_continue_stock_counter(void)
{
    if (icount_enabled()) {
        pmu_tsc = (PmuTsc) { .frequency_hz = NANOSECONDS_PER_SECOND };
    } else {
        pmu_tsc = (PmuTsc) { .frequency_hz = measure_host_frequency() };
        pmu_tsc.offset = cpu_get_ticks() - pmu_tsc_read();
    }
}
