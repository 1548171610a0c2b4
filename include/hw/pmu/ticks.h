/*
 * Conversion of the virtual clock to the ticks of a counter's clock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_TICKS_H
#define HW_PMU_TICKS_H

/* Return the number of whole ticks of a clock of frequency @hz in @ns. */
uint64_t pmu_ns_to_ticks(int64_t ns, uint64_t hz);

/*
 * Make @timer expire no later than @headroom + 1 ticks after tick number
 * @last_tick of a clock of frequency @hz.  An earlier deadline is kept.
 */
void pmu_arm_overflow_timer(QEMUTimer *timer, uint64_t last_tick,
                            uint64_t headroom, uint64_t hz);

#endif
