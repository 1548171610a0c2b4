/*
 * Generating the probe of the inline jump cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-jump-probe.h"
#include "accel/tcg/tb-jmp-cache.h"
#include "exec/plugin-gen.h"
#include "exec/translation-block.h"
#include "hw/core/cpu.h"
#include "tcg/tcg-op-common.h"
#include "tcg/tcg-internal.h"
#include "table.h"

#define HELPER_H "accel/tcg/pmu/jump-cache/helper.h"
#include "exec/helper-gen.h.inc"
#undef HELPER_H

/* A TB with one of these must not be chained, or the next TB lacks the flag. */
#define UNCHAINED_CFLAGS                                                    \
    (CF_COUNT_MASK | CF_NO_GOTO_TB | CF_NO_GOTO_PTR | CF_MEMI_ONLY |        \
     CF_NOIRQ | CF_STEP_ATOMIC)

#define ENTRY_OFFSET(field) offsetof(CPUJumpCache, pmu.entries[0].field)

/* Return a pointer that is ENTRY_OFFSET() below the entry for @pc and @key. */
static TCGv_ptr gen_entry_base(TCGv_i64 pc, const PmuJumpKey *key)
{
    TCGv_i32 offset = tcg_temp_new_i32();
    TCGv_ptr base = tcg_temp_new_ptr(), table = tcg_temp_new_ptr();

    tcg_gen_extrl_i64_i32(offset, pc);
    tcg_gen_muli_i32(offset, offset, PMU_JUMP_HASH_MULTIPLIER);
    tcg_gen_addi_i32(offset, offset, (int32_t)key->hash_addend);
    tcg_gen_shri_i32(offset, offset, PMU_JUMP_HASH_SHIFT);
    tcg_gen_muli_i32(offset, offset, sizeof(PmuJumpEntry));
    tcg_gen_ext_i32_ptr(base, offset);
    tcg_gen_ld_ptr(table, tcg_env, (intptr_t)offsetof(CPUState, tb_jmp_cache) -
                                   (intptr_t)sizeof(CPUState));
    tcg_gen_add_ptr(base, base, table);
    return base;
}

static void gen_goto_ptr(TCGv_ptr code)
{
    tcg_gen_op1(INDEX_op_goto_ptr, TCG_TYPE_PTR, tcgv_ptr_arg(code));
}

/* Return the value of @temp, which has 32 or 64 bits, as 64 bits. */
static TCGv_i64 gen_zero_extend(TCGTemp *temp)
{
    TCGv_i64 value;

    if (temp->base_type == TCG_TYPE_I64) {
        return temp_tcgv_i64(temp);
    }
    value = tcg_temp_new_i64();
    tcg_gen_extu_i32_i64(value, temp_tcgv_i32(temp));
    return value;
}

void pmu_gen_jump_probe(DisasContextBase *db, TCGTemp *pc, uint64_t cs_base)
{
    uint32_t cflags = tb_cflags(db->tb);
    const PmuJumpKey *key;
    TCGv_ptr base, code;
    TCGv_i64 address, tag;
    TCGLabel *miss;

    if (!tcg_ctx->cpu->pmu.engine || (cflags & UNCHAINED_CFLAGS)) {
        return;
    }
    key = pmu_jump_cache_intern_key(cs_base, db->tb->flags, cflags);
    if (!key) {
        return;
    }

    plugin_gen_disable_mem_helpers();
    address = gen_zero_extend(pc);
    base = gen_entry_base(address, key);
    tag = tcg_temp_new_i64();
    miss = gen_new_label();
    tcg_gen_ld_i64(tag, base, ENTRY_OFFSET(pc));
    tcg_gen_brcond_i64(TCG_COND_NE, tag, address, miss);

    /* This pairs with the release in flush_locked(). */
    tcg_gen_mb(TCG_MO_LD_LD | TCG_BAR_LDAQ);
    code = tcg_temp_new_ptr();
    tcg_gen_ld_ptr(code, base, ENTRY_OFFSET(code_offset));
    tcg_gen_addi_ptr(code, code, (intptr_t)tcg_code_gen_epilogue);
    gen_goto_ptr(code);

    gen_set_label(miss);
    code = tcg_temp_new_ptr();
    gen_helper_pmu_lookup_tb_ptr(code, tcg_env, tcg_constant_ptr(key), address);
    gen_goto_ptr(code);
}
