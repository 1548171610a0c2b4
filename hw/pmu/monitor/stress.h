/*
 * Seeded random register accesses and events, for the pmu-stress qtest command
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_MONITOR_STRESS_H
#define HW_PMU_MONITOR_STRESS_H

#include "hw/pmu/core/cpu.h"

/*
 * Perform @operation_count random operations on @pmu.  Each one injects an
 * event, or accesses one of the @index_count registers of @space in @indices.
 */
void pmu_run_stress(PmuCpu *pmu, const PmuRegisterSpace *space,
                    const uint32_t *indices, unsigned index_count,
                    uint32_t seed, uint64_t operation_count);

#endif
