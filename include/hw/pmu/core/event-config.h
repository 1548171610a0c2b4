/*
 * Selection of the events that a vCPU's counters count
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_EVENT_CONFIG_H
#define HW_PMU_CORE_EVENT_CONFIG_H

#include "hw/pmu/core/cpu.h"

/*
 * Set what the vCPU's own counter @index counts, inside a transaction.  The
 * cycle mode determines the meaning of PMU_EV_CYCLE and of the stall events.
 */
void pmu_cpu_set_event_config(PmuCpu *pmu, unsigned index,
                              PmuEventConfig config);

/* Set what @binding's vCPU adds to counter @index, inside a transaction. */
void pmu_cpu_set_bank_event_config(PmuBinding *binding, unsigned index,
                                   PmuEventConfig config);

/*
 * Recompute the event set in the vCPU's PmuRequirements from the event
 * configurations and the observers' requests.
 */
void pmu_cpu_update_requirements(PmuCpu *pmu);

#endif
