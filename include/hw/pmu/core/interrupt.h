/*
 * Delivery of performance monitoring interrupts (PMIs), with fault injection
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_INTERRUPT_H
#define HW_PMU_CORE_INTERRUPT_H

#include "hw/pmu/core/cpu.h"

/*
 * Request a PMI.  It is delivered immediately unless fault injection delays or
 * drops it.  Any thread that holds the BQL may call this.
 */
void pmu_cpu_raise_pmi(PmuCpu *pmu);

/*
 * Request a PMI after the current instruction has completed.  Use this for a
 * cause that a recording does not contain, such as a full branch trace buffer.
 */
void pmu_cpu_queue_pmi(PmuCpu *pmu);

/*
 * Attempt to deliver a PMI now.  A model calls this to retry one for which it
 * returned PMU_HELD.  Any thread that holds the BQL may call this.
 */
void pmu_cpu_deliver_pmi(PmuCpu *pmu);

/*
 * Replace the injected faults with @faults.  In addition, drop the next
 * @drop_count PMIs and deliver the next @repeat_count twice.
 */
void pmu_interrupts_set_faults(PmuCpu *pmu, const PmuFaults *faults,
                               uint32_t drop_count, uint32_t repeat_count);

/* Create, destroy and reset the PMI state; only the core calls these. */
void pmu_interrupts_init(PmuCpu *pmu);
void pmu_interrupts_destroy(PmuCpu *pmu);
void pmu_interrupts_reset(PmuCpu *pmu);

/* Deliver immediately a PMI that is being delayed by injected skid. */
void pmu_interrupts_flush(PmuCpu *pmu);

#endif
