/*
 * Arm PMU: the hooks that the A64 and A32/T32 translators call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_ISA_H
#define TARGET_ARM_PMU_ISA_H

#include "accel/tcg/pmu-gen-common.h"

struct ARMCPRegInfo;

#ifdef CONFIG_USER_ONLY
#define arm_pmu_gen_a64_insn(s)             ((void)0)
#define arm_pmu_gen_a32_insn(s)             ((void)0)
#define arm_pmu_gen_a64_goto(s, n, diff)    ((void)0)
#define arm_pmu_gen_a64_eret(s, pc)         ((void)0)
#define arm_pmu_gen_a64_stop(s, pc)         ((void)0)
#define arm_pmu_gen_a32_jump(s)             ((void)0)
#define arm_pmu_gen_a32_indirect(s, pc)     ((void)0)
#define arm_pmu_gen_a32_stop(s, pc)         ((void)0)
#define arm_pmu_gen_a32_skipped(s)          ((void)0)
#define arm_pmu_gen_a32_rejoin(s)           ((void)0)
#define arm_pmu_gen_a64_nop(s, ri, rt)      ((void)0)
#define arm_pmu_gen_a32_nop(s, ri, rt)      ((void)0)
#else
/* Classify the current instruction, after its TCG ops have been emitted. */
void arm_pmu_gen_a64_insn(DisasContext *s);
void arm_pmu_gen_a32_insn(DisasContext *s);

/* Simulate a system instruction that QEMU treats as a NOP, such as DC CIVAC. */
void arm_pmu_gen_a64_nop(DisasContext *s, const struct ARMCPRegInfo *ri,
                         int rt);
void arm_pmu_gen_a32_nop(DisasContext *s, const struct ARMCPRegInfo *ri,
                         int rt);

/* Instrument the TB exit @n, which jumps @diff bytes from the current PC. */
void arm_pmu_gen_a64_goto(DisasContext *s, int n, int64_t diff);

/* Instrument an exception return to @pc, before the call of its helper. */
void arm_pmu_gen_a64_eret(DisasContext *s, TCGv_i64 pc);

/* Instrument the end of a TB, after its last instruction is translated. */
void arm_pmu_gen_a64_stop(DisasContext *s, TCGv_i64 pc);
void arm_pmu_gen_a32_stop(DisasContext *s, TCGv_i32 pc);

/* Instrument a taken branch: a direct one, or an indirect one to @pc. */
void arm_pmu_gen_a32_jump(DisasContext *s);
void arm_pmu_gen_a32_indirect(DisasContext *s, TCGv_i32 pc);

/* Instrument the path on which the instruction fails its condition check. */
void arm_pmu_gen_a32_skipped(DisasContext *s);

/*
 * Instrument the path on which the instruction fails its condition check,
 * before that path joins the other one at @s->condlabel.
 */
void arm_pmu_gen_a32_rejoin(DisasContext *s);
#endif

#endif
