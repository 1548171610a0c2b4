/*
 * The counting engine's hooks for TCG's execution loop and for helpers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_EXEC_H
#define ACCEL_TCG_PMU_EXEC_H

#include "exec/mmu-access-type.h"
#include "hw/core/cpu.h"

/*
 * Return true if @cpu has a counting engine.  The execution loop may call its
 * hooks, pmu_tcg_admit() to pmu_tcg_leave(), only if this is true.
 */
static inline bool pmu_tcg_present(CPUState *cpu)
{
#ifdef CONFIG_USER_ONLY
    return false;
#else
    return cpu->pmu.engine;
#endif
}

/**
 * pmu_tcg_admit: prepare to run a TB
 * @cpu: the vCPU that is about to run @tb
 * @tb: the TB
 * @cflags: the cflags with which @tb was looked up
 * @last_tb: the previous TB, which is set to NULL if it must not be chained to
 *           @tb
 *
 * Returns: true if @tb may run.  Otherwise the loop must look up another TB,
 * whose cflags are in @cpu->cflags_next_tb.
 */
bool pmu_tcg_admit(CPUState *cpu, const TranslationBlock *tb, uint32_t cflags,
                   TranslationBlock **last_tb);

/*
 * Prepare to run @tb, which has one instruction, in an exclusive section.
 * Return false if @tb may not run; the execution loop then retries the
 * instruction.
 */
bool pmu_tcg_admit_alone(CPUState *cpu, const TranslationBlock *tb);

/*
 * Raise any pending counter overflow.  The execution loop calls this before it
 * checks for interrupts.
 */
void pmu_tcg_boundary(CPUState *cpu);

/*
 * Notify the engine that the state of @cpu is being restored to the start of
 * the instruction at @insn_index in @tb.
 */
void pmu_tcg_unwind(CPUState *cpu, const TranslationBlock *tb, int insn_index);

/*
 * Uncount the instructions that did not retire, after cpu_loop_exit() has
 * returned to the execution loop.
 */
void pmu_tcg_longjmp(CPUState *cpu);

/* Notify the engine that @cpu leaves the execution loop, possibly for long. */
void pmu_tcg_leave(CPUState *cpu);

/* The remaining hooks are for helpers, and work without an engine too. */

/*
 * Notify the engine that @cpu is about to take an overflow interrupt (PMI).
 * @cpu must still have the state of the interrupted code.  The handler lasts
 * for as long as PmuIsa reports that interrupts are masked.
 */
void pmu_tcg_notify_pmi(CPUState *cpu);

/*
 * Notify the engine that @cpu is about to take another interrupt, which a PMI
 * can still displace until the guest acknowledges it.  With a sampling period
 * shorter than the interrupt's entry code, that would always happen.  Directly
 * after the handler of such a period, the interrupt is therefore treated as a
 * PMI.
 */
void pmu_tcg_notify_competing_interrupt(CPUState *cpu);

/*
 * Notify the engine that @cpu has returned from an exception.  This ends the
 * handler of a non-maskable PMI if the return address is that of the
 * interrupted code.
 */
void pmu_tcg_notify_exception_return(CPUState *cpu);

/*
 * Under -icount, only the last instruction of a TB may read the clock or raise
 * an interrupt.  If the instruction at host return address @ra is not the last,
 * restart it as the last of a new TB.
 */
void pmu_tcg_io_start(CPUState *cpu, uintptr_t ra);

/* This is the out-of-line part of pmu_tcg_access(), its only valid caller. */
void pmu_tcg_simulate_access(CPUState *cpu, uint64_t address, unsigned size,
                             bool is_store);

/*
 * Report that a helper accesses @size bytes at virtual @address.  The access is
 * simulated only if the helper makes it for a guest instruction, in a TB that
 * simulates data accesses.
 */
static inline void pmu_tcg_access(CPUState *cpu, uint64_t address,
                                  unsigned size, MMUAccessType type)
{
#ifndef CONFIG_USER_ONLY
    if (unlikely(cpu->pmu.helper_site) && type != MMU_INST_FETCH) {
        pmu_tcg_simulate_access(cpu, address, size, type == MMU_DATA_STORE);
    }
#endif
}

/*
 * Report that the helper of a string instruction writes @size bytes at
 * @destination.  The instruction's translation must have called
 * pmu_gen_mark_string_helper().
 */
void pmu_tcg_fill(CPUState *cpu, uint64_t destination, unsigned size);

/* Like pmu_tcg_fill(), but the helper also reads @size bytes at @source. */
void pmu_tcg_copy(CPUState *cpu, uint64_t destination, uint64_t source,
                  unsigned size);

/*
 * Report that a helper evicts an L1D line by its physical @address.  The
 * simulation evicts the lines that have the same offset in their page.
 */
void pmu_tcg_evict_offset(CPUState *cpu, uint64_t address);

#endif
