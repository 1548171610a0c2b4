/*
 * Choosing a vCPU's instrumentation mode
 *
 * Linux stops its counters for each interrupt and context switch.  Changing the
 * mode each time would translate and look up the kernel's code in two modes.
 * Features are therefore enabled immediately, but are disabled only after they
 * have been unused for a whole budget.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_MODE_SWITCH_H
#define ACCEL_TCG_PMU_RUNTIME_MODE_SWITCH_H

#include "accel/tcg/pmu/mode.h"
#include "accel/tcg/pmu/tcg-compat.h"

/**
 * PmuModeState: the history from which the instrumentation mode is chosen
 * @features: the features that the PMU units have required recently; the mode
 *            may have more
 * @refill_count: the number of budget refills since the counters last changed
 * @selection_hash: a hash of the event selection that last ran a whole budget
 * @selection_ns: the virtual time at which @selection_hash last changed
 */
typedef struct PmuModeState {
    PmuInstrFeatures features;
    uint64_t refill_count;
    uint64_t selection_hash;
    int64_t selection_ns;
} PmuModeState;

/* Return all the features of @cpu's current instrumentation mode. */
static inline PmuInstrFeatures pmu_mode_get_active_features(CPUState *cpu)
{
    return pmu_mode_get_features(pmu_get_mode_cflags(cpu));
}

/* Enable @features, and all features that @cpu currently requires. */
void pmu_mode_enable_features(CPUState *cpu, PmuInstrFeatures features);

/*
 * Disable the features that @cpu no longer requires, unless the counters
 * changed during the last budget or the guest may be multiplexing events.  Call
 * this function once before each refill, directly after collecting the events.
 */
void pmu_mode_disable_unused_features(CPUState *cpu);

/* Enable the features that @cpu requires after a change of its counters. */
void pmu_mode_notify_counters(CPUState *cpu);

/* Disable all instrumentation of @cpu. */
void pmu_mode_reset(CPUState *cpu);

#endif
