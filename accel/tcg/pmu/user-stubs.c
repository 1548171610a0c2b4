/*
 * Stubs of the counting engine's hooks for user-mode emulation
 *
 * User-mode emulation has no PMU, but shares the translators and helpers that
 * call these hooks.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/pmu-exec.h"
#include "accel/tcg/pmu-gen.h"

void pmu_gen_tb_start(DisasContextBase *db)
{
}

void pmu_gen_insn_end(DisasContextBase *db)
{
}

void pmu_gen_tb_end(DisasContextBase *db)
{
}

int pmu_gen_encode(CPUState *cpu, TranslationBlock *tb, uint8_t *buffer,
                   int used_size)
{
    return used_size;
}

bool pmu_gen_needs_events(DisasContextBase *db, PmuEventSet events)
{
    return false;
}

void pmu_gen_add_events(DisasContextBase *db, PmuEventSet events)
{
}

PmuEventSet pmu_gen_get_events(DisasContextBase *db)
{
    return 0;
}

void pmu_gen_cancel_events(DisasContextBase *db, PmuEventSet events)
{
}

void pmu_gen_set_helper_accesses(DisasContextBase *db, PmuEventSet events)
{
}

void pmu_gen_store_conditional(DisasContextBase *db)
{
}

void pmu_gen_evict(DisasContextBase *db, TCGv address, PmuCaches caches)
{
}

void pmu_gen_resume(DisasContextBase *db, int insn_number)
{
}

void pmu_gen_jump(DisasContextBase *db)
{
}

void pmu_gen_indirect_branch(DisasContextBase *db, TCGv target)
{
}

void pmu_gen_conditional(DisasContextBase *db, bool is_taken)
{
}

void pmu_gen_branch_if(DisasContextBase *db, TCGCond cond, TCGv a, TCGv b)
{
}

void pmu_gen_call(DisasContextBase *db, TCGv return_address)
{
}

void pmu_gen_return(DisasContextBase *db, TCGv target)
{
}

bool pmu_gen_records_branches(DisasContextBase *db)
{
    return false;
}

void pmu_gen_record_branch(DisasContextBase *db, PmuBranchKind kind,
                           TCGv target)
{
}

void pmu_gen_string_step(DisasContextBase *db, TCGv remaining_count,
                         unsigned log2_size)
{
}

void pmu_gen_repeat(DisasContextBase *db)
{
}

void pmu_gen_mark_string_helper(DisasContextBase *db)
{
}

void pmu_gen_arithmetic(DisasContextBase *db, PmuArithmetic insn)
{
}

void pmu_gen_match_arithmetic(DisasContextBase *db,
                              const PmuInsnPattern *patterns, uint32_t opcode)
{
}

void pmu_tcg_fill(CPUState *cpu, uint64_t destination, unsigned size)
{
}

void pmu_tcg_copy(CPUState *cpu, uint64_t destination, uint64_t source,
                  unsigned size)
{
}
