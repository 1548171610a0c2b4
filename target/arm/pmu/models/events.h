/*
 * Arm PMUv3: the event numbers of each core type
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_MODELS_EVENTS_H
#define TARGET_ARM_PMU_MODELS_EVENTS_H

#include "../state.h"

/*
 * Return the definition of the event @code, or NULL if @pmu does not have it.
 */
const PmuEventCode *arm_pmu_find_event(const ArmPmu *pmu, unsigned code);

/* Append the PmuEventCode of each supported event to @list. */
void arm_pmu_list_events(PmuCpu *vcpu, GArray *list);

/* Set the CPU's PMCEID values to the events that it advertises. */
void arm_pmu_init_pmceid(ArmPmu *pmu);

/*
 * Return the value that PMCEID<@n>_EL0 would have if it advertised every event
 * that @pmu can count.
 */
uint64_t arm_pmu_get_supported_events(const ArmPmu *pmu, unsigned n);

#endif
