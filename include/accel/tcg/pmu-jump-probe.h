/*
 * The probe of the inline jump cache, for the targets' translators
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_JUMP_PROBE_H
#define ACCEL_TCG_PMU_JUMP_PROBE_H

#include "exec/translator.h"
#include "tcg/tcg.h"

/**
 * pmu_gen_jump_probe: end the TB with a probe of the inline jump cache
 * @db: the TB that is being translated
 * @pc: the target's global for the PC, which holds the branch's destination
 * @cs_base: the cs_base of the next TB
 *
 * Call this just before tcg_gen_lookup_and_goto_ptr(), and only if the next TB
 * is certain to have @cs_base and the flags of the present one.  With vpmu=off,
 * or if the TB must not be chained, this emits nothing.  Otherwise the lookup
 * that follows is unreachable, and TCG removes it.
 */
#ifdef CONFIG_USER_ONLY
static inline void pmu_gen_jump_probe(DisasContextBase *db, TCGTemp *pc,
                                      uint64_t cs_base)
{
}
#else
void pmu_gen_jump_probe(DisasContextBase *db, TCGTemp *pc, uint64_t cs_base);
#endif

#endif
