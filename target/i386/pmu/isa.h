/*
 * The x86 instruction set for the PMU: declarations of the translator's hooks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_ISA_H
#define TARGET_I386_PMU_ISA_H

#include "accel/tcg/pmu-gen.h"

struct DisasContext;

/*
 * Instrument a taken near branch.  Its target is @diff bytes from the next
 * instruction or, for an indirect branch or a return, in T0.
 */
static void gen_pmu_taken(struct DisasContext *s, target_long diff);
static void gen_pmu_jump(struct DisasContext *s, target_long diff);
static void gen_pmu_indirect(struct DisasContext *s);
static void gen_pmu_return(struct DisasContext *s);

/* At the end of a single-stepped TB, store whether it branched, for BTF. */
static void gen_pmu_step(struct DisasContext *s);

#endif
