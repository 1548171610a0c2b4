/*
 * Sample attribution: describing the instruction that may overflow a counter
 *
 * That instruction is always the last of its TB, and no other instruction runs
 * until the counters have received its events.  A sample therefore costs
 * nothing outside that TB.  It also needs no PMU_INSTR_SYNC, because all the
 * accesses that the TB leaves in the access log are the TB's own.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_SAMPLE_H
#define ACCEL_TCG_PMU_RUNTIME_SAMPLE_H

#include "accel/tcg/pmu/engine.h"

/*
 * Attribute the next sample to the last instruction of @tb.  @tb_pc is the
 * virtual address of the start of @tb.
 */
void pmu_sample_set_insn(CPUState *cpu, const TranslationBlock *tb,
                         uint64_t tb_pc);

/*
 * Return true if a sample is being collected for the last instruction of the
 * running TB.  The pmu_sample_add_*() functions may be called only then.
 */
static inline bool pmu_sample_is_active(const PmuEngine *engine)
{
    return pmu_overflow_is_possible(&engine->overflow) &&
           engine->demand->sample_events;
}

/*
 * Add @access and its @misses to the current sample, if the last instruction of
 * the TB made the access.
 */
void pmu_sample_add_access(CPUState *cpu, const PmuMemAccess *access,
                           PmuEventSet misses);

/*
 * Add the events of misprediction @type to the current sample, if the sample's
 * instruction is a branch.
 */
void pmu_sample_add_mispredict(CPUState *cpu, PmuMispredictType type);

#endif
