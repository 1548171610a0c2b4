/*
 * Creating and resetting a vCPU's branch predictor, caches and TLBs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/core/boards.h"
#include "accel/tcg/pmu/runtime/simulator.h"

static PmuDirectory shared_directory;

/*
 * Initialize @cache, unless @geometry has size 0.  @entry_size is the size of
 * one entry, in the units of @geometry's size.
 */
static void init_cache(PmuCache *cache, const PmuGeometry *geometry,
                       unsigned entry_size)
{
    if (geometry->size) {
        pmu_cache_init(cache, geometry->size / entry_size, geometry->ways);
    }
}

void pmu_simulator_init(PmuSimulator *simulator, const PmuOptions *options)
{
    PmuMemory *memory = &simulator->memory;

    memory->line_bits = ctz32(options->line_size);
    init_cache(&memory->l1i, &options->l1i, options->line_size);
    init_cache(&memory->l1d, &options->l1d, options->line_size);
    init_cache(&memory->l2, &options->l2, options->line_size);
    init_cache(&memory->llc, &options->llc, options->line_size);
    init_cache(&memory->itlb, &options->itlb, 1);
    init_cache(&memory->dtlb, &options->dtlb, 1);
    pmu_memory_init(memory);

    if (current_machine->smp.max_cpus > 1) {
        simulator->directory = &shared_directory;
    }
}

void pmu_simulator_destroy(PmuSimulator *simulator)
{
    pmu_memory_destroy(&simulator->memory);
}

static void reset_predictor(PmuPredictor *predictor, CPUPmuState *state)
{
    memset(predictor->counters, PMU_WEAKLY_NOT_TAKEN,
           sizeof(predictor->counters));
    memset(predictor->returns, 0, sizeof(predictor->returns));
    memset(predictor->targets, 0, sizeof(predictor->targets));
    state->history = (uintptr_t)predictor->counters;
    state->stack = (uintptr_t)predictor->returns;
}

void pmu_simulator_reset(PmuSimulator *simulator, CPUPmuState *state)
{
    PmuDirectory *directory = simulator->directory;

    pmu_memory_reset(&simulator->memory);
    reset_predictor(&simulator->predictor, state);
    /*
     * The stores are atomic because other vCPUs may be using the directory: Arm
     * resets a CPU in order to power it on.
     */
    for (size_t i = 0; directory && i < PMU_DIRECTORY_LINES; i++) {
        qatomic_set(&directory->entry[i], 0);
    }
}
