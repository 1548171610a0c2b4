/*
 * Wrappers over the TCG internals that the counting engine uses
 *
 * Porting the engine to another QEMU version changes this file and patches/.
 * The rest of the engine uses only the interfaces that are open to any target's
 * translator and helpers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_TCG_COMPAT_H
#define ACCEL_TCG_PMU_TCG_COMPAT_H

#include "cpu.h"
#include "accel/tcg/cpu-ldst.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/cpu-mmu-index.h"
#include "accel/tcg/internal-common.h"
#include "accel/tcg/probe.h"
#include "exec/helper-proto-common.h"
#include "exec/icount.h"
#include "exec/target_page.h"
#include "exec/tlb-flags.h"
#include "exec/translator.h"
#include "system/ramblock.h"
#include "system/tcg.h"
#include "hw/cpu/cluster.h"
#include "hw/pmu/core/events.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"
#include "tcg/tcg-temp-internal.h"
#include "jump-cache/table.h"

/*
 * PMU_QEMU_CFLAGS is the union of the cflags that QEMU itself defines.  A test
 * compares it with translation-block.h, so that a new cflag cannot be missed.
 */
#define PMU_QEMU_CFLAGS                                                     \
    (CF_COUNT_MASK | CF_NO_GOTO_TB | CF_NO_GOTO_PTR | CF_SINGLE_STEP |      \
     CF_MEMI_ONLY | CF_USE_ICOUNT | CF_INVALID | CF_PARALLEL | CF_NOIRQ |   \
     CF_PCREL | CF_BP_PAGE | CF_STEP_ATOMIC | CF_CLUSTER_MASK)

static_assert(!(CF_PMU_MASK & PMU_QEMU_CFLAGS),
              "CF_PMU_MASK overlaps one of QEMU's cflags");
static_assert(MAX_CLUSTERS <= CF_CLUSTER_MASK >> CF_CLUSTER_SHIFT,
              "CF_CLUSTER_MASK is too narrow for MAX_CLUSTERS");

/* Return the offset of @field of CPUPmuState from tcg_env. */
#define PMU_ENV_OFFSET(field) \
    ((intptr_t)offsetof(ArchCPU, parent_obj.pmu.field) - \
     (intptr_t)offsetof(ArchCPU, env))

/* The following functions control which TB a vCPU executes. */

/* Make the next TB that checks for exit requests exit to the execution loop. */
static inline void pmu_request_tb_exit(CPUState *cpu)
{
    qatomic_set(&cpu->neg.icount_decr.u16.high, -1);
}

/* Return the cflags bits that select the instrumentation mode of @cpu's TBs. */
static inline uint32_t pmu_get_mode_cflags(CPUState *cpu)
{
    return cpu->tcg_cflags & CF_PMU_MASK;
}

static inline void pmu_set_mode_cflags(CPUState *cpu, uint32_t cflags)
{
    cpu->tcg_cflags = (cpu->tcg_cflags & ~CF_PMU_MASK) | cflags;
}

/*
 * Make @cpu look up its next TB with @cflags, but in its current
 * instrumentation mode.
 */
static inline void pmu_set_next_tb_cflags(CPUState *cpu, uint32_t cflags)
{
    cpu->cflags_next_tb = (cflags & ~CF_PMU_MASK) | pmu_get_mode_cflags(cpu);
}

/*
 * Under icount, restart the instruction at host return address @ra as the last
 * of a TB, unless it may already perform I/O.  Only a helper may call this.
 */
static inline void pmu_recompile_for_io(CPUState *cpu, uintptr_t ra)
{
    if (icount_enabled() && !cpu->neg.can_do_io) {
        cpu_io_recompile(cpu, ra);
    }
}

/*
 * Abort the instruction at host return address @ra, and restart it in a TB of
 * one instruction with no interrupt check.  Only a helper may call this.
 */
static inline G_NORETURN void pmu_restart_single_insn(CPUState *cpu,
                                                      uintptr_t ra)
{
    cpu_restore_state(cpu, ra);
    pmu_set_next_tb_cflags(cpu, curr_cflags(cpu) | CF_NOIRQ | 1);
    cpu_loop_exit_noexc(cpu);
}

/* The following functions translate guest addresses. */

/*
 * Return the virtual address of @tb, which @cpu is executing.  A TB with
 * CF_PCREL has no fixed address, so its entry code stores the address in
 * CPUPmuState.block_pc.
 */
static inline uint64_t pmu_get_running_tb_pc(CPUState *cpu,
                                             const TranslationBlock *tb)
{
    return tb_cflags(tb) & CF_PCREL ? cpu->pmu.block_pc : tb->pc;
}

/*
 * Return the ram_addr_t by which TCG identifies the code at virtual @address,
 * or -1 if @address is not mapped to RAM.
 */
static inline uint64_t pmu_get_code_ram_addr(CPUState *cpu, uint64_t address)
{
    void *host = tlb_vaddr_to_host(cpu_env(cpu), address, MMU_DATA_LOAD,
                                   cpu_mmu_index(cpu, false));

    return host ? qemu_ram_addr_from_host(host) : -1;
}

/*
 * Return the ram_addr_t of the code at @offset from the start of the first page
 * of @tb, or -1 if that code is not in RAM.  @offset may reach into the second
 * page of @tb.
 */
static inline uint64_t pmu_get_tb_ram_addr(const TranslationBlock *tb,
                                           uint64_t offset)
{
    tb_page_addr_t page = offset >> TARGET_PAGE_BITS ? tb_page_addr1(tb)
                                                     : tb_page_addr0(tb);

    return page == -1 ? -1 : deposit64(page, 0, TARGET_PAGE_BITS, offset);
}

/*
 * Return the physical address of the data at virtual @address, or -1 if
 * @address is not mapped to RAM.
 */
static inline uint64_t pmu_get_data_phys_addr(CPUState *cpu, uint64_t address)
{
    CPUTLBEntryFull *full;
    int flags = probe_access_full_mmu(cpu_env(cpu), address, 0, MMU_DATA_LOAD,
                                      cpu_mmu_index(cpu, false), NULL, &full);

    return flags & (TLB_INVALID_MASK | TLB_MMIO)
           ? -1 : deposit64(full->phys_addr, 0, TARGET_PAGE_BITS, address);
}

/*
 * Return a host pointer to the @size bytes at virtual @address, which must lie
 * in one page, or NULL unless they are RAM that permits the access.  With
 * @is_write, the page is marked dirty.
 */
static inline void *pmu_get_host_pointer(CPUState *cpu, uint64_t address,
                                         int size, bool is_write, int mmu_index)
{
    void *host;

    probe_access_full_mmu(cpu_env(cpu), address, size,
                          is_write ? MMU_DATA_STORE : MMU_DATA_LOAD, mmu_index,
                          &host, NULL);
    return host;
}

/* The following functions inspect the TB that this thread is translating. */

static inline CPUState *pmu_get_translating_cpu(void)
{
    return tcg_ctx->cpu;
}

/*
 * Iterate @op over the ops from @first to the end of the TB.  The loop body may
 * insert ops before @next, and the loop does not visit those.
 */
#define PMU_FOREACH_OP(op, next, first)                                     \
    for (TCGOp *op = (first), *next;                                        \
         op && (next = QTAILQ_NEXT(op, link), true); op = next)

/* Return the first op with @opcode, which the TB must contain. */
static inline TCGOp *pmu_find_op(TCGOpcode opcode)
{
    TCGOp *op = QTAILQ_FIRST(&tcg_ctx->ops);

    while (op->opc != opcode) {
        op = QTAILQ_NEXT(op, link);
    }
    return op;
}

static inline TCGOp *pmu_find_first_insn_op(void)
{
    return pmu_find_op(INDEX_op_insn_start);
}

/* Return the brcond that checks for exit requests, or NULL if there is none. */
static inline TCGOp *pmu_find_exit_check(void)
{
    return tcg_ctx->exitreq_label ? pmu_find_op(INDEX_op_brcond) : NULL;
}

static inline bool pmu_op_starts_insn(const TCGOp *op)
{
    return op->opc == INDEX_op_insn_start;
}

/*
 * Return the offset in bytes from the start of the TB to the guest instruction
 * that the insn_start @op begins.  Every target's first insn_start parameter is
 * the instruction's address, or at least its offset in the page.
 */
static inline unsigned pmu_get_insn_offset(const DisasContextBase *db,
                                           TCGOp *op)
{
    return (tcg_get_insn_start_param(op, 0) - db->pc_first) & ~TARGET_PAGE_MASK;
}

/*
 * Return the helper that @op calls if the helper can raise an exception, and
 * otherwise NULL.  A helper that does not read TCG globals cannot raise one
 * correctly.  helper_lookup_tb_ptr() can, but only after the TB has completed.
 */
static inline const void *pmu_op_get_raising_helper(TCGOp *op)
{
    bool may_raise = op->opc == INDEX_op_call &&
                     !(tcg_call_flags(op) & TCG_CALL_NO_READ_GLOBALS) &&
                     tcg_call_func(op) != helper_lookup_tb_ptr &&
                     tcg_call_func(op) != helper_pmu_lookup_tb_ptr;

    return may_raise ? tcg_call_func(op) : NULL;
}

/*
 * Return true if @op calls one of TCG's atomic helpers.  TCG generates over a
 * hundred of them by token pasting, so they are matched by name.
 */
static inline bool pmu_op_is_atomic(TCGOp *op)
{
    return op->opc == INDEX_op_call &&
           g_str_has_prefix(tcg_call_info(op)->name, "atomic_");
}

/*
 * Return the load and store events of @op if it is a guest memory access that
 * TCG itself implements, and otherwise 0.
 */
static inline PmuEventSet pmu_op_get_access_events(TCGOp *op)
{
    const void *helper = pmu_op_get_raising_helper(op);

    switch (op->opc) {
    case INDEX_op_qemu_ld:
    case INDEX_op_qemu_ld2:
        return PMU_EV(LOAD);
    case INDEX_op_qemu_st:
    case INDEX_op_qemu_st2:
        return PMU_EV(STORE);
    default:
        if (pmu_op_is_atomic(op)) {
            return PMU_EVS_ACCESS;
        }
        return helper == helper_ld_i128 ? PMU_EV(LOAD) :
               helper == helper_st_i128 ? PMU_EV(STORE) : 0;
    }
}

/*
 * Return true if @op ends a basic block or may call C code.  State that
 * generated code caches in temporaries must be stored before such an op.
 */
static inline bool pmu_op_needs_state_sync(const TCGOp *op)
{
    return tcg_op_defs[op->opc].flags & (TCG_OPF_BB_END | TCG_OPF_CALL_CLOBBER);
}

static inline bool pmu_op_is_label(const TCGOp *op)
{
    return op->opc == INDEX_op_set_label;
}

/* Return true if a later op branches back to the label that @op sets. */
static inline bool pmu_label_starts_loop(TCGOp *op)
{
    TCGLabelUse *use;

    QSIMPLEQ_FOREACH(use, &arg_label(op->args[0])->branches, next) {
        TCGOp *earlier = op;

        while (earlier && earlier != use->op) {
            earlier = QTAILQ_PREV(earlier, link);
        }
        if (!earlier) {
            return true;
        }
    }
    return false;
}

/* The following functions insert ops into the TB that is being translated. */

/* Emit subsequent ops before @op, or at the end of the TB if @op is NULL. */
static inline void pmu_emit_before(TCGOp *op)
{
    tcg_ctx->emit_before_op = op;
}

/*
 * Prevent the reuse of freed temporaries.  A temporary that is free at the end
 * of the TB may be live at the point where ops are inserted.
 */
static inline void pmu_prepare_op_insertion(void)
{
    tcg_temp_ebb_reset_freed(tcg_ctx);
}

/*
 * Emit code that copies the guest address of the memory access @op to @address,
 * and return the size of the access in bytes.  pmu_op_get_access_events() must
 * be nonzero for @op.
 */
static inline unsigned pmu_op_gen_address(TCGOp *op, TCGv_i64 address)
{
    TCGTemp *temp;
    MemOpIdx oi;

    if (op->opc == INDEX_op_call) {
        /* The helper's inputs begin with env and the address, and end in oi. */
        TCGArg *inputs = &op->args[TCGOP_CALLO(op)];

        temp = arg_temp(inputs[1]);
        oi = arg_temp(inputs[TCGOP_CALLI(op) - 1])->val;
    } else {
        const TCGOpDef *def = &tcg_op_defs[op->opc];
        int operand_count = def->nb_oargs + def->nb_iargs;

        temp = arg_temp(op->args[operand_count - 1]);
        oi = op->args[operand_count];
    }

    if (temp->base_type == TCG_TYPE_I32) {
        tcg_gen_extu_i32_i64(address, temp_tcgv_i32(temp));
    } else {
        tcg_gen_mov_i64(address, temp_tcgv_i64(temp));
    }
    return memop_size(get_memop(oi));
}

/*
 * Emit a branch that exits the TB, as an exit request does, if @value has any
 * bit of @mask set.  The insertion point must precede the TB's exit check.
 */
static inline void pmu_gen_exit_if_set(TCGv_i32 value, uint32_t mask)
{
    tcg_gen_brcondi_i32(TCG_COND_TSTNE, value, mask, tcg_ctx->exitreq_label);
}

/*
 * Rewrite the exit check of @tb so that it exits if @value has any bit of @mask
 * set.  @mask must include the sign bit.  The check also exits for an exit
 * request only if @check_exit_requests is true.  Under icount, the check stays
 * as it is and a second one is added.
 */
static inline void pmu_rewrite_exit_check(const TranslationBlock *tb,
                                          TCGv_i32 value, uint32_t mask,
                                          bool check_exit_requests)
{
    TCGOp *check = pmu_find_exit_check();

    pmu_emit_before(check);
    if (tb_cflags(tb) & CF_USE_ICOUNT) {
        pmu_gen_exit_if_set(value, mask);
        return;
    }

    /* Without icount, icount_decr is 0, or negative for an exit request. */
    if (check_exit_requests) {
        tcg_gen_or_i32(value, value, temp_tcgv_i32(arg_temp(check->args[0])));
    }
    check->args[0] = tcgv_i32_arg(value);
    check->args[1] = tcgv_i32_arg(tcg_constant_i32(mask));
    check->args[2] = TCG_COND_TSTNE;
}

/* Return true if the code buffer has space for data that ends at @end. */
static inline bool pmu_code_buffer_has_space(const void *end)
{
    return end <= tcg_ctx->code_gen_highwater;
}

#endif
