/*
 * When an A64 branch may probe the inline jump cache
 *
 * translate-a64.c includes this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "accel/tcg/pmu-jump-probe.h"

/*
 * Probe for the destination of a branch that leaves PSTATE.BTYPE at 0.  An
 * instruction that rebuilds the flags ends its TB with one of the two excluded
 * values of is_jmp.
 */
static void gen_pmu_jump_probe(DisasContext *s)
{
    if (s->base.is_jmp != DISAS_TOO_MANY &&
        s->base.is_jmp != DISAS_UPDATE_NOCHAIN && s->btype == 0) {
        pmu_gen_jump_probe(&s->base, tcgv_i64_temp(cpu_pc),
                           s->base.tb->cs_base & ~R_TBFLAG_A64_BTYPE_MASK);
    }
}
