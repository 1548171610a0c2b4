/*
 * When an x86 branch may probe the inline jump cache
 *
 * translate.c includes this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "accel/tcg/pmu-jump-probe.h"

/*
 * Probe for the destination of a near branch.  Far branches clear @s->jmp_opt.
 * The other exits can change the flags at run time: a REP instruction sets RF,
 * and with MPX a branch can clear HF_MPX_IU_MASK.
 */
static void gen_pmu_jump_probe(DisasContext *s)
{
    if (s->branched && s->jmp_opt && s->flags == s->base.tb->flags &&
        !(s->flags & HF_MPX_EN_MASK) && s->cs_base == 0) {
        pmu_gen_jump_probe(&s->base, tcgv_tl_temp(cpu_eip), 0);
    }
}
