/*
 * A vCPU's instances of the branch predictor, cache and coherence simulations
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_SIMULATOR_H
#define ACCEL_TCG_PMU_RUNTIME_SIMULATOR_H

#include "hw/pmu/core/backend.h"
#include "hw/pmu/uarch/coherence.h"
#include "hw/pmu/uarch/memory.h"
#include "hw/pmu/uarch/predictor.h"

/**
 * PmuSimulator: the simulated microarchitecture of one vCPU
 * @predictor: the branch predictor, which the code from gen/predictor.c runs.
 *             CPUPmuState.history points into its first row of counters, and
 *             CPUPmuState.stack into its return address stack.
 * @memory: the caches and TLBs, which the functions of hw/pmu/uarch/memory.h
 *          run
 * @directory: the coherence directory that all vCPUs share, or NULL if the
 *             machine cannot have a second vCPU
 */
typedef struct PmuSimulator {
    PmuPredictor predictor;
    PmuMemory memory;
    PmuDirectory *directory;
} PmuSimulator;

/* Initialize the zero-filled @simulator with the geometries in @options. */
void pmu_simulator_init(PmuSimulator *simulator, const PmuOptions *options);

void pmu_simulator_destroy(PmuSimulator *simulator);

/*
 * Empty the caches, the TLBs and the shared directory, and reset the predictor
 * and its pointers in @state.
 */
void pmu_simulator_reset(PmuSimulator *simulator, CPUPmuState *state);

/*
 * Return true if @demand includes coherence events, so that each data access
 * must update the directory at the time that it occurs.
 */
static inline bool pmu_simulator_needs_snooping(const PmuSimulator *simulator,
                                                const PmuRequirements *demand)
{
    return simulator->directory &&
           ((demand->events | demand->sample_events) & PMU_EVS_PEER);
}

#endif
