/*
 * The virtual clock's hooks in QEMU's timers and its single vCPU thread
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CLOCK_HOOKS_H
#define HW_PMU_CLOCK_HOOKS_H

/* True while vCPUs run the virtual clock's timers instead of the main loop. */
extern bool pmu_virtual_clock_is_cycle_driven;

/* The earliest timer of the virtual clock has changed. */
void pmu_virtual_clock_notify_timer(void);

/* The subsection and the callback of the "timer" migration section. */
extern const VMStateDescription vmstate_pmu_virtual_clock;
int pmu_virtual_clock_post_load(void *opaque, int version_id);

/* If true, the single vCPU thread asks the next function which vCPU to run. */
extern bool pmu_round_robin_is_enabled;

/* Return that vCPU, and set *@budget to the most instructions it may run. */
CPUState *pmu_round_robin_select_cpu(int64_t *budget);

#endif
