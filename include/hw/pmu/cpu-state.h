/*
 * The vpmu fields of CPUState and TranslationBlock
 *
 * Nearly all of QEMU includes this file, so it holds only what must be
 * embedded in those structures.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CPU_STATE_H
#define HW_PMU_CPU_STATE_H

#define PMU_TCG_LEVELS 8
#define PMU_TCG_WORDS  22
#define PMU_TCG_SURPRISES 5

/**
 * CPUPmuState:
 * @budget: by word and privilege level, the events that may yet run
 * @granted: what @budget would be if nothing had run since it was collected
 * @held: by level, what was taken from the first word and may be given back
 * @in_flight: the instruction whose helper is running, or 0
 * @block_pc: the address of the running block, where that cannot know its own
 * @helper_site: not 0 while a helper runs whose accesses are to be simulated
 * @log: where the next access that is yet to be simulated goes
 * @history, @stack: the predictor's pointers into its first row, and its stack
 * @surprises: by level and kind, mispredictions that are not in the tally yet
 * @engine: the TCG engine's state; NULL unless it is the source of @vcpu
 * @clock: NULL unless this vCPU can drive the virtual clock
 * @vcpu: the vCPU's PMU; NULL with vpmu=off
 *
 * accel/tcg/pmu/engine.h explains all but the last three.
 */
typedef struct CPUPmuState {
    uint32_t budget[PMU_TCG_WORDS][PMU_TCG_LEVELS];
    uint32_t granted[PMU_TCG_WORDS][PMU_TCG_LEVELS];
    uint32_t held[PMU_TCG_LEVELS];
    uint64_t in_flight;
    uint64_t block_pc;
    uint32_t helper_site;
    struct PmuRequest *log;
    uint64_t history, stack;
    uint32_t surprises[PMU_TCG_LEVELS][PMU_TCG_SURPRISES];
    struct PmuEngine *engine;
    struct PmuVcpuClock *clock;
    struct PmuCpu *vcpu;
} CPUPmuState;

/*
 * Make the next block that counts leave for the main loop.  Every block pays
 * for its instructions from the first word, so it is enough to take that back.
 * Only the vCPU's own thread may.
 */
static inline void pmu_budget_suspend(CPUPmuState *state)
{
    for (int level = 0; level < PMU_TCG_LEVELS; level++) {
        state->granted[0][level] -= state->budget[0][level];
        state->held[level] += state->budget[0][level];
        state->budget[0][level] = 0;
    }
}

/*
 * These bits of a TB's cflags hold the index of its instrumentation mode, or 0
 * if it has none.  accel/tcg/pmu/port.h asserts that QEMU leaves them free.
 */
#define CF_PMU_MASK  0x0ff00000
#define CF_PMU_SHIFT 20

#endif
