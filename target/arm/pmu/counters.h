/*
 * Arm PMUv3: counter programming, overflow and the interrupt line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_COUNTERS_H
#define TARGET_ARM_PMU_COUNTERS_H

#include "state.h"

/*
 * Get or set the value of counter @n, which is the index of an event counter or
 * ARM_PMU_CYCLE.
 */
uint64_t arm_pmu_get_count(const ArmPmu *pmu, unsigned n);
void arm_pmu_set_count(ArmPmu *pmu, unsigned n, uint64_t value);

/*
 * Program the counters and extensions from the control registers.  Call this
 * between pmu_cpu_begin() and pmu_cpu_commit().
 */
void arm_pmu_reprogram_counters(ArmPmu *pmu);

/* Reprogram the counters if the Security state or HCR_EL2.TGE has changed. */
void arm_pmu_update_context(ArmPmu *pmu);

/* Decode the configuration of the counter at @index in the bank. */
PmuCounterStatus arm_pmu_get_counter_status(PmuCpu *vcpu, unsigned index);

/* Return true if an enabled overflow flag requests the interrupt. */
bool arm_pmu_is_irq_requested(const ArmPmu *pmu);

/* Raise or deassert the interrupt to match the overflow flags. */
void arm_pmu_update_irq(ArmPmu *pmu);

/* Drive the PMU's interrupt line to @level. */
void arm_pmu_set_irq_line(ArmPmu *pmu, bool level);

/* Set the overflow flags for @counters, a bit mask of indexes in the bank. */
void arm_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters);

#endif
