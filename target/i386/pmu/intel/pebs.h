/*
 * Intel's processor event-based sampling (PEBS)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_PEBS_H
#define TARGET_I386_PMU_INTEL_PEBS_H

#include "pmu/common/msr.h"
#include "pmu/common/state.h"

extern const X86PmuMsr x86_pebs_msrs[];
extern const VMStateDescription vmstate_x86_pmu_pebs;

/* Return the mask of the counters whose overflow writes a PEBS record. */
uint32_t x86_pebs_get_enabled_counters(X86Pmu *pmu);

/*
 * Return the events that count loads above the latency threshold, or 0 if PEBS
 * is absent.
 */
PmuEventSet x86_pebs_get_slow_load_events(X86Pmu *pmu);

/*
 * Apply the latency threshold, and return the events that samples must report.
 */
PmuEventSet x86_pebs_update_sampling(X86Pmu *pmu);

/*
 * Write a record for each of @counters that has PEBS enabled, and set
 * @at_threshold if the buffer reaches its interrupt threshold.  Return the
 * remaining counters, which overflow normally.
 */
uint32_t x86_pebs_handle_overflow(X86Pmu *pmu, uint32_t counters,
                                  bool *at_threshold);

#endif
