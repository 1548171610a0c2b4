/*
 * Generating the code that passes a TB's accesses to the cache simulation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/context.h"
#include "accel/tcg/pmu/gen/memory.h"

/**
 * AccessPass: the state of the pass that instruments a TB's accesses
 * @is_sync: each access calls the simulation instead of going into the log
 * @desc: the descriptor bits that all accesses of the current instruction share
 * @address: one temporary for the address of every access, because a TB can
 *           have only a limited number of temporaries
 * @log_end: a copy of CPUPmuState.log, or NULL if it must be loaded again, as
 *           after a label
 * @uncommitted_count: the number of entries that have been stored at @log_end
 *                     without advancing it
 */
typedef struct AccessPass {
    bool is_sync;
    PmuAccessDesc desc;
    TCGv_i64 address;
    TCGv_ptr log_end;
    unsigned uncommitted_count;
} AccessPass;

/* Return the copy of CPUPmuState.log, and emit its load if there is none. */
static TCGv_ptr gen_load_log_end(AccessPass *pass)
{
    if (!pass->log_end) {
        pass->log_end = tcg_temp_new_ptr();
        tcg_gen_ld_ptr(pass->log_end, tcg_env, PMU_ENV_OFFSET(log));
    }
    return pass->log_end;
}

/* Return the low 32 bits of CPUPmuState.log, which show if the log is full. */
static TCGv_i32 gen_load_log_end_i32(AccessPass *pass)
{
    TCGv_i32 low_bits = tcg_temp_new_i32();

    tcg_gen_trunc_ptr_i32(low_bits, gen_load_log_end(pass));
    return low_bits;
}

/* Emit code that simulates or logs an access to @address with @flags. */
static void gen_report_access(AccessPass *pass, TCGv_i64 address,
                              uint32_t flags)
{
    TCGv_i32 desc = tcg_constant_i32(pass->desc | flags);
    intptr_t offset = pass->uncommitted_count * sizeof(PmuMemAccess);
    TCGv_ptr log_end;

    if (pass->is_sync) {
        gen_helper_pmu_simulate_access(tcg_env, address, desc);
        return;
    }
    log_end = gen_load_log_end(pass);
    tcg_gen_st_i64(address, log_end, offset + offsetof(PmuMemAccess, address));
    tcg_gen_st_i32(desc, log_end, offset + offsetof(PmuMemAccess, flags));
    pass->uncommitted_count++;
}

/* Emit code that advances CPUPmuState.log past the uncommitted entries. */
static void gen_commit_log_entries(AccessPass *pass)
{
    tcg_gen_addi_ptr(pass->log_end, pass->log_end,
                     pass->uncommitted_count * sizeof(PmuMemAccess));
    tcg_gen_st_ptr(pass->log_end, tcg_env, PMU_ENV_OFFSET(log));
    pass->uncommitted_count = 0;
}

/*
 * Emit code that flushes the log if it is full.  A loop within a TB needs this,
 * because it could overrun the log before the next TB's entry check.
 */
static void gen_flush_log_if_full(AccessPass *pass)
{
    TCGLabel *not_full_label = gen_new_label();

    tcg_gen_brcondi_i32(TCG_COND_TSTEQ, gen_load_log_end_i32(pass),
                        PMU_ACCESS_LOG_FULL_MASK, not_full_label);
    gen_helper_pmu_flush_access_log(tcg_env);
    gen_set_label(not_full_label);
    pass->log_end = NULL;
}

/* Insert before the memory access @op the code that reports it. */
static void gen_report_data_access(AccessPass *pass, TCGOp *op)
{
    PmuEventSet events = pmu_op_get_access_events(op);
    /* A read-modify-write is simulated as a load, which takes any miss. */
    uint32_t flags = events == PMU_EV(STORE) ? PMU_MEM_STORE : 0;

    flags = FIELD_DP32(flags, PMU_DESC, ATOMIC_RMW, events == PMU_EVS_ACCESS);
    pmu_emit_before(op);
    flags |= pmu_op_gen_address(op, pass->address);
    gen_report_access(pass, pass->address, flags);
}

/* Insert before @op a store of @desc as the descriptor of helpers' accesses. */
static void gen_set_helper_desc(TCGOp *op, PmuAccessDesc desc)
{
    pmu_emit_before(op);
    tcg_gen_st_i32(tcg_constant_i32(desc), tcg_env,
                   PMU_ENV_OFFSET(helper_site));
}

/* Report a fetch of the cache line at @offset from the first page of @tb. */
static void gen_report_fetch(AccessPass *pass, const TranslationBlock *tb,
                             uint64_t offset)
{
    uint64_t address = pmu_get_tb_ram_addr(tb, offset);

    /* Code that executes from MMIO is not cached. */
    if (address != -1) {
        gen_report_access(pass, tcg_constant_i64(address | PMU_CODE_ADDRESS),
                          PMU_MEM_FETCH | 1);
    }
}

/*
 * Return the offset from the start of the TB to the end of the guest
 * instruction whose first op after its insn_start is @first_op.
 */
static unsigned get_insn_end_offset(DisasContextBase *db, TCGOp *first_op)
{
    PMU_FOREACH_OP(op, next, first_op) {
        if (pmu_op_starts_insn(op)) {
            return pmu_get_insn_offset(db, op);
        }
    }
    return db->tb->size;
}

void pmu_gen_instrument_accesses(DisasContextBase *db)
{
    const PmuEngine *engine = pmu_get_translating_cpu()->pmu.engine;
    unsigned line_bits = engine->simulator.memory.line_bits;
    uint64_t tb_offset = db->pc_first & ~TARGET_PAGE_MASK;
    uint64_t line_offset = tb_offset >> line_bits << line_bits;
    bool simulates_data = pmu_gen_has_feature(db, PMU_INSTR_DATA);
    TCGOp *exit_check;
    AccessPass pass;

    if (!pmu_gen_has_feature(db, PMU_INSTR_CACHES)) {
        return;
    }

    pass = (AccessPass) {
        .is_sync = pmu_gen_has_feature(db, PMU_INSTR_SYNC),
        .desc = FIELD_DP32(0, PMU_DESC, LEVEL,
                           pmu_gen_get_context()->tb_info.level),
        .address = tcg_temp_ebb_new_i64(),
    };

    /*
     * Exit to pmu_tcg_admit(), which flushes the log, if the log is full.  A TB
     * with no exit check is always entered from there.
     */
    exit_check = pmu_find_exit_check();
    if (!pass.is_sync && exit_check) {
        pmu_emit_before(exit_check);
        pmu_gen_exit_if_set(gen_load_log_end_i32(&pass),
                            PMU_ACCESS_LOG_FULL_MASK);
    }

    PMU_FOREACH_OP(op, next, pmu_find_first_insn_op()) {
        if (pmu_op_starts_insn(op)) {
            pass.desc = FIELD_DP32(pass.desc, PMU_DESC, LAST_INSN,
                                   op == db->insn_start);
            if (pmu_gen_has_feature(db, PMU_INSTR_FETCH)) {
                uint64_t end_offset = tb_offset + get_insn_end_offset(db, next);

                pmu_emit_before(next);
                while (line_offset < end_offset) {
                    gen_report_fetch(&pass, db->tb, line_offset);
                    line_offset += 1 << line_bits;
                }
            }
        } else if (simulates_data && pmu_op_get_access_events(op)) {
            gen_report_data_access(&pass, op);
        } else if (simulates_data &&
                   FIELD_EX32(pass.desc, PMU_DESC, LAST_INSN) &&
                   pmu_gen_get_helper_accesses(pmu_gen_get_current_insn(db),
                                               op)) {
            /* pmu_gen_insn_end() ends the TB after each such helper. */
            gen_set_helper_desc(op, pass.desc);
            gen_set_helper_desc(next, 0);
        }

        if (pass.uncommitted_count && pmu_op_needs_state_sync(op)) {
            pmu_emit_before(op);
            gen_commit_log_entries(&pass);
        }
        if (!pass.is_sync && pmu_op_is_label(op)) {
            pass.log_end = NULL;
            if (pmu_label_starts_loop(op)) {
                pmu_emit_before(next);
                gen_flush_log_if_full(&pass);
            }
        }
    }
}

void pmu_gen_evict(DisasContextBase *db, TCGv address, PmuCaches caches)
{
    TCGv_i64 address_i64;

    if (!pmu_gen_has_feature(db, PMU_INSTR_CACHES)) {
        return;
    }
    if (!address) {
        gen_helper_pmu_evict_all(tcg_env, tcg_constant_i32(caches));
        return;
    }
    address_i64 = tcg_temp_new_i64();
    tcg_gen_extu_tl_i64(address_i64, address);
    gen_helper_pmu_evict_line(tcg_env, address_i64, tcg_constant_i32(caches));
}
