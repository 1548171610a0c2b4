/*
 * Rounding of a sample period to one that the host's PMU driver accepts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_BACKEND_PERIOD_H
#define HW_PMU_BACKEND_PERIOD_H

/* No host PMU driver has a minimum period above this value. */
#define PMU_SAFE_PERIOD 4096

/*
 * Call @try_period with @period rounded up to increasing powers of two, and
 * return true once it succeeds.  Drivers reject a period below their minimum,
 * and Broadwell's rejects one that is not a multiple of 64.  A rounded period
 * makes the overflow slightly late.
 */
static inline bool pmu_set_period(bool (*try_period)(int fd, uint64_t period),
                                  int fd, uint64_t period)
{
    for (uint64_t unit = 1; unit <= PMU_SAFE_PERIOD; unit *= 2) {
        if (try_period(fd, (period + unit - 1) / unit * unit)) {
            return true;
        }
    }
    return false;
}

#endif
