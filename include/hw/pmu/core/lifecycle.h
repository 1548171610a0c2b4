/*
 * Realization and reset of a vCPU's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_LIFECYCLE_H
#define HW_PMU_CORE_LIFECYCLE_H

#include "hw/pmu/core/cpu.h"

/*
 * Create and destroy the core's state for @pmu.  The caller holds the BQL, and
 * the vCPU has no thread.
 */
void pmu_cpu_realize(PmuCpu *pmu);
void pmu_cpu_unrealize(PmuCpu *pmu);

/*
 * Reset @pmu.  The core calls this on a system reset.  A target whose PMU is
 * also reset with the individual CPU calls it from that reset.
 */
void pmu_cpu_reset(PmuCpu *pmu);

/*
 * Have @notifier called with each PmuCpu that is realized, before its first
 * reset.  Call this from a type_init() function.
 */
void pmu_add_realize_notifier(Notifier *notifier);

#endif
