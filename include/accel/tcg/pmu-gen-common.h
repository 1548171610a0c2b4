/*
 * The counting engine's translation hooks that do not depend on the target
 *
 * Code that is compiled once for all targets includes this header.  Other code
 * includes pmu-gen.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_COMMON_H
#define ACCEL_TCG_PMU_GEN_COMMON_H

#include "exec/translation-block.h"
#include "exec/translator.h"

/*
 * translator_loop() calls these hooks before the first instruction of a TB,
 * after each instruction, and when the TB is complete.
 */
void pmu_gen_tb_start(DisasContextBase *db);
void pmu_gen_insn_end(DisasContextBase *db);
void pmu_gen_tb_end(DisasContextBase *db);

/*
 * Store the event counts that the engine needs while @tb runs, after the first
 * @used_size bytes of @buffer, which is in the code buffer.  Return the new
 * number of bytes used, or -1 if the code buffer is full or @used_size is -1.
 */
int pmu_gen_encode(CPUState *cpu, TranslationBlock *tb, uint8_t *buffer,
                   int used_size);

/*
 * Mark the current instruction as a store-conditional, which does not count as
 * a load although TCG implements it with one.
 */
void pmu_gen_store_conditional(DisasContextBase *db);

/*
 * Attribute the ops that follow to an earlier instruction, as its out-of-line
 * code.  @insn_number is that instruction's position in the TB, starting at 1.
 */
void pmu_gen_resume(DisasContextBase *db, int insn_number);

#endif
