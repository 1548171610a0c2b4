/*
 * When a RISC-V branch may probe the inline jump cache
 *
 * translate.c includes this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "accel/tcg/pmu-jump-probe.h"

/*
 * Probe for the destination of a branch, unless the TB may have changed a flag:
 * by making FS or VS dirty, by clearing vstart, or by expecting a landing pad.
 */
static void gen_pmu_jump_probe(DisasContext *ctx)
{
    uint32_t flags = ctx->base.tb->flags;

    if (ctx->base.is_jmp != DISAS_TOO_MANY &&
        ctx->mstatus_fs == FIELD_EX32(flags, TB_FLAGS, FS) &&
        ctx->mstatus_vs == FIELD_EX32(flags, TB_FLAGS, VS) &&
        (ctx->mstatus_vs == EXT_STATUS_DISABLED ||
         FIELD_EX32(flags, TB_FLAGS, VSTART_EQ_ZERO)) &&
        !ctx->fcfi_enabled && !ctx->itrigger) {
        pmu_gen_jump_probe(&ctx->base, tcgv_tl_temp(cpu_pc),
                           ctx->base.tb->cs_base);
    }
}
