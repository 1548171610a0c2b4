/*
 * x86's time-stamp counter under TCG, as a linear function of the virtual clock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_TSC_H
#define HW_PMU_TSC_H

/**
 * PmuTsc: changed only with the BQL, and while no vCPU can read the counter
 * @frequency_hz: by default, one tick for each cycle of nominal duration
 * @offset: the counter's value at time 0
 */
typedef struct PmuTsc {
    uint64_t frequency_hz;
    int64_t offset;
} PmuTsc;

#define PMU_TSC_MAX_HZ 100'000'000'000ull

extern PmuTsc pmu_tsc;

int64_t pmu_tsc_read(void);

/*
 * Continue the counter of stock QEMU from its present value and at its rate,
 * for a guest that has calibrated that counter.  This takes 20 ms.
 */
void pmu_tsc_continue_stock_counter(void);

#endif
