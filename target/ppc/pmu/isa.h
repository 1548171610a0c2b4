/*
 * PowerPC PMUs: the hooks that the translator calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_ISA_H
#define TARGET_PPC_PMU_ISA_H

#include "accel/tcg/pmu-gen.h"

#if defined(TARGET_PPC64) && !defined(CONFIG_USER_ONLY)

/*
 * If the CPU has a vpmu that handles @sprn, translate the access and return
 * true.  After a write, the caller must end the TB.
 */
bool ppc_pmu_gen_mfspr(DisasContextBase *db, int sprn, TCGv value);
bool ppc_pmu_gen_mtspr(DisasContextBase *db, int sprn, TCGv value);

/*
 * Classify the instruction @opcode after its TCG ops have been emitted.
 * Prefixed instructions are not passed.
 */
void ppc_pmu_gen_insn(DisasContextBase *db, uint32_t opcode);

/* Update the PMU after a write to CTRL, which ends the TB. */
void ppc_pmu_gen_ctrl(DisasContextBase *db);

/*
 * Count a load with reservation, or a store conditional whose result is in
 * @cr0.  Both functions may end the TB.
 */
void ppc_pmu_gen_larx(DisasContextBase *db);
void ppc_pmu_gen_stcx(DisasContextBase *db, TCGv_i32 cr0);

/*
 * Instrument the taken path of the branch @opcode.  @target is NULL for a
 * direct branch.
 */
void ppc_pmu_gen_taken(DisasContextBase *db, uint32_t opcode, TCGv target);

#else

#define ppc_pmu_gen_mfspr(db, sprn, value)    false
#define ppc_pmu_gen_mtspr(db, sprn, value)    false
#define ppc_pmu_gen_insn(db, opcode)          ((void)0)
#define ppc_pmu_gen_ctrl(db)                  ((void)0)
#define ppc_pmu_gen_larx(db)                  ((void)0)
#define ppc_pmu_gen_stcx(db, cr0)             ((void)0)
#define ppc_pmu_gen_taken(db, opcode, target) ((void)0)

#endif

#endif
