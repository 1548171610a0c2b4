/*
 * The counting engine's hooks in TCG's execution loop
 *
 * Between two TBs, the loop calls pmu_tcg_boundary(), takes interrupts, looks
 * up a TB and calls pmu_tcg_admit().  TBs then chain to each other until one
 * finds the budget too small, or until an exception leads to pmu_tcg_longjmp().
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/core/boards.h"
#include "accel/tcg/pmu-exec.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/budget-words.h"
#include "accel/tcg/pmu/runtime/sample.h"
#include "accel/tcg/pmu/tcg-compat.h"

#define PAUSES_PER_YIELD 32

void pmu_exec_init(PmuExecState *exec)
{
    exec->is_host_overcommitted =
        qemu_tcg_mttcg_enabled() &&
        current_machine->smp.cpus > g_get_num_processors();
}

static bool is_current_mode(CPUState *cpu, uint32_t cflags)
{
    return (cflags & CF_PMU_MASK) == pmu_get_mode_cflags(cpu);
}

/*
 * Give @tb a budget of exactly its cost, so that @cpu returns to the execution
 * loop after the last instruction of @tb, which may overflow a counter.
 */
static void prepare_last_tb(CPUState *cpu, const TranslationBlock *tb)
{
    PmuEngine *engine = cpu->pmu.engine;

    if (engine->demand->sample_events) {
        pmu_sample_set_insn(cpu, tb, cpu->cc->get_pc(cpu));
    }
    pmu_budget_refill_for_tb(cpu, tb->pmu);
    pmu_overflow_begin_last_tb(&engine->overflow);
}

/*
 * Provide a budget for @tb, and return its instruction count.  If an
 * instruction before the last may overflow a counter, return instead the length
 * of a shorter TB that ends with that instruction.  This function can also
 * change the instrumentation mode, and the caller must then reject @tb.
 */
static unsigned provide_budget(CPUState *cpu, const TranslationBlock *tb)
{
    PmuCpu *pmu = cpu->pmu.vcpu;
    const PmuTbInfo *info = tb->pmu;
    uint64_t max_cycles;
    unsigned safe_insn_count;

    /*
     * The overflowing event is already in the pending counts.  The counters
     * must not receive it until its instruction has retired.
     */
    if (pmu_overflow_is_possible(&cpu->pmu.engine->overflow)) {
        prepare_last_tb(cpu, tb);
        return tb->icount;
    }

    pmu_budget_resume(cpu);
    if (pmu_budget_covers_tb(cpu, info)) {
        return tb->icount;
    }

    pmu_cpu_sync(pmu);
    max_cycles = MAX(pmu_vcpu_clock_poll(cpu), tb->icount);
    pmu_mode_disable_unused_features(cpu);
    if (!is_current_mode(cpu, tb_cflags(tb))) {
        return tb->icount;
    }
    pmu_budget_refill(cpu, info, max_cycles);
    if (!is_current_mode(cpu, tb_cflags(tb)) ||
        pmu_budget_covers_tb(cpu, info)) {
        return tb->icount;
    }

    safe_insn_count = pmu_cpu_count_safe_insns(
        pmu, info->level, pmu_tb_get_insn_events(info), info->insn_event_count);
    if (safe_insn_count < tb->icount - 1) {
        return safe_insn_count + 1;
    }
    prepare_last_tb(cpu, tb);
    return tb->icount;
}

/*
 * Tell the cache simulation if the guest has switched address spaces.  Checking
 * between TBs is sufficient, because an instruction that changes the address
 * space returns to the execution loop.
 */
static void update_address_space(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    const PmuIsa *isa = engine->isa;
    PmuMemory *memory = &engine->simulator.memory;
    uint64_t space = isa->get_address_space(cpu);
    uint64_t kernel_base = isa->get_kernel_base ? isa->get_kernel_base(cpu)
                                            : memory->kernel_base;

    if (space != memory->address_space || kernel_base != memory->kernel_base) {
        pmu_access_log_flush(cpu);
        pmu_memory_set_address_space(memory, space, kernel_base);
    }
}

/* Make the execution loop look up an unchained TB with @cflags instead. */
static void request_other_tb(CPUState *cpu, uint32_t cflags,
                             TranslationBlock **last_tb)
{
    pmu_set_next_tb_cflags(cpu, cflags);
    *last_tb = NULL;
}

bool pmu_tcg_admit(CPUState *cpu, const TranslationBlock *tb, uint32_t cflags,
                   TranslationBlock **last_tb)
{
    PmuEngine *engine = cpu->pmu.engine;

    if (engine->demand->uses_clock) {
        pmu_cpu_set_level(cpu->pmu.vcpu, engine->isa->get_level(cpu));
    }
    if (engine->pmi_tracker.is_entering) {
        pmu_pmi_tracker_update(cpu);
    }
    if (engine->mode.features & PMU_INSTR_CACHES) {
        update_address_space(cpu);
    }
    if (pmu_access_log_is_full(cpu)) {
        pmu_access_log_flush(cpu);
    }

    if ((cflags & CF_PMU_MASK) &&
        (pmu_overflow_is_possible(&engine->overflow) ||
         !pmu_budget_covers_tb(cpu, tb->pmu))) {
        unsigned insn_count = provide_budget(cpu, tb);

        if (insn_count < tb->icount) {
            request_other_tb(cpu, (cflags & ~CF_COUNT_MASK) | insn_count,
                             last_tb);
            return false;
        }
    }

    /* The mode may have changed since the execution loop computed @cflags. */
    if (!is_current_mode(cpu, cflags)) {
        request_other_tb(cpu, cflags, last_tb);
        return false;
    }
    /*
     * Do not chain TBs of different modes.  The jump would persist, and would
     * lead a vCPU that is in the old mode into a TB of the new one.
     */
    if (*last_tb && !is_current_mode(cpu, tb_cflags(*last_tb))) {
        *last_tb = NULL;
    }
    return true;
}

bool pmu_tcg_admit_alone(CPUState *cpu, const TranslationBlock *tb)
{
    TranslationBlock *last_tb = NULL;
    uint32_t saved_cflags = cpu->cflags_next_tb;
    bool may_run = pmu_tcg_admit(cpu, tb, tb_cflags(tb), &last_tb);

    /*
     * The cflags of @tb are valid only in the exclusive section, which is about
     * to end, so they must not be left in cflags_next_tb.
     */
    cpu->cflags_next_tb = saved_cflags;
    return may_run;
}

/*
 * Treat the previous instruction as complete: it can no longer be restarted or
 * fault, so the counters may now receive an overflow that it caused.
 */
static void complete_previous_insn(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;

    engine->exec.exit_reason = PMU_TB_EXIT_NONE;
    if (pmu_overflow_is_possible(&engine->overflow)) {
        pmu_overflow_commit(cpu);
    }
}

void pmu_tcg_boundary(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;

    complete_previous_insn(cpu);
    if (pmu_vcpu_clock_needs_boundary(cpu->pmu.clock)) {
        pmu_vcpu_clock_notify_boundary(cpu);
    }
    if (engine->pmi_tracker.is_entering || engine->demand->in_handler) {
        pmu_pmi_tracker_update(cpu);
    }
}

void pmu_tcg_io_start(CPUState *cpu, uintptr_t ra)
{
    pmu_recompile_for_io(cpu, ra);
}

void pmu_tcg_unwind(CPUState *cpu, const TranslationBlock *tb, int insn_index)
{
    if (tb_cflags(tb) & CF_PMU_MASK) {
        cpu->pmu.in_flight = pmu_insn_ref_encode(tb, insn_index);
        cpu->pmu.engine->exec.exit_reason = PMU_TB_EXIT_UNWOUND;
    }
}

/*
 * Uncount the instructions of @tb that did not retire because the instruction
 * at @insn_index left the TB.
 */
static void handle_early_exit(CPUState *cpu, const TranslationBlock *tb,
                              int insn_index)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuExecState *exec = &engine->exec;
    bool was_unwound = exec->exit_reason == PMU_TB_EXIT_UNWOUND;

    exec->exit_reason = PMU_TB_EXIT_NONE;
    if (!was_unwound && engine->isa->is_trap(cpu)) {
        exec->exit_reason = PMU_TB_EXIT_TRAPPED;
        exec->trap_tb_info = tb->pmu;
        exec->trap_insn_index = insn_index++;
    }
    if (insn_index < tb->icount) {
        pmu_budget_restore_insns(cpu, tb->pmu, insn_index, tb->icount);
    }

    /*
     * If the instruction faulted after a miss that overflows, the sample would
     * be attributed to the fault handler.  Losing the miss is preferable.
     */
    if (engine->overflow.misses && was_unwound && cpu->exception_index >= 0) {
        pmu_overflow_cancel_misses(cpu);
    }
}

/*
 * Yield the host CPU periodically while the guest spins on x86's PAUSE, which
 * exits with EXCP_INTERRUPT.  If the vCPU that the guest waits for has no host
 * CPU, spinning would waste a whole time slice of the host's scheduler.
 */
static void yield_on_pause(CPUState *cpu)
{
    PmuExecState *exec = &cpu->pmu.engine->exec;

    if (cpu->exception_index == EXCP_INTERRUPT && exec->is_host_overcommitted &&
        ++exec->pause_count % PAUSES_PER_YIELD == 0) {
        g_thread_yield();
    }
}

void pmu_tcg_longjmp(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuExecState *exec = &engine->exec;
    PmuInsnRef current_helper_insn = cpu->pmu.in_flight;

    cpu->pmu.in_flight = 0;
    cpu->pmu.helper_site = 0;
    if (current_helper_insn) {
        handle_early_exit(cpu, pmu_insn_ref_get_tb(current_helper_insn),
                          pmu_insn_ref_get_index(current_helper_insn));
    } else if (exec->exit_reason == PMU_TB_EXIT_TRAPPED &&
               !engine->isa->is_trap(cpu)) {
        /* The trap's delivery faulted, so its instruction did not retire. */
        pmu_budget_restore_insns(cpu, exec->trap_tb_info, exec->trap_insn_index,
                                 exec->trap_insn_index + 1);
        exec->exit_reason = PMU_TB_EXIT_NONE;
    }
    yield_on_pause(cpu);
}

void pmu_tcg_leave(CPUState *cpu)
{
    complete_previous_insn(cpu);
    /*
     * Under MTTCG, a vCPU that is not halted re-enters the loop immediately, as
     * it does after each of POWER's priority hints, and needs no sync.
     */
    if (cpu->halted || !qemu_tcg_mttcg_enabled()) {
        pmu_cpu_sync(cpu->pmu.vcpu);
    }
    pmu_vcpu_clock_notify_leave(cpu);
    if (cpu->halted && cpu->pmu.engine->demand->uses_clock) {
        pmu_cpu_set_level(cpu->pmu.vcpu, PMU_LEVELS);
    }
}
