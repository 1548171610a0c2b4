/*
 * x86 PMUs: TCG helpers for RDMSR, WRMSR, RDPMC, BTF and interrupt branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/pmu-exec.h"
#include "exec/cpu-common.h"
#include "tcg/helper-tcg.h"
#include "pmu/common/access.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/tcg/isa-ops.h"
#include "pmu/tcg/tsc.h"
#include "hw/pmu/core/sample.h"

static X86Pmu *get_pmu(CPUX86State *env)
{
    return env_archcpu(env)->vpmu_state;
}

static void set_edx_eax(CPUX86State *env, uint64_t value)
{
    env->regs[R_EAX] = extract64(value, 0, 32);
    env->regs[R_EDX] = extract64(value, 32, 32);
}

bool x86_pmu_helper_rdmsr(CPUX86State *env, uintptr_t ra)
{
    uint32_t index = env->regs[R_ECX];
    uint64_t value;

    /*
     * RDMSR, unlike WRMSR, does not end its TB, so it needs pmu_tcg_io_start().
     */
    if (index == MSR_IA32_TSC ||
        x86_pmu_find_msr_table(get_pmu(env), index) < X86_PMU_TABLE_COUNT) {
        pmu_tcg_io_start(env_cpu(env), ra);
    }
    if (x86_pmu_rdmsr(get_pmu(env), index, &value) == X86_PMU_ACCESS_OK ||
        x86_pmu_read_clock_msr(get_pmu(env), index, &value)) {
        set_edx_eax(env, value);
        return true;
    }
    if (x86_pmu_is_known_msr(index)) {
        raise_exception_ra(env, EXCP0D_GPF, ra);
    }
    return false;
}

bool x86_pmu_helper_wrmsr(CPUX86State *env, uint64_t value, uintptr_t ra)
{
    uint32_t index = env->regs[R_ECX];
    X86PmuAccessResult result = x86_pmu_wrmsr(get_pmu(env), index, value);

    if (result == X86_PMU_ACCESS_FAULT) {
        raise_exception_ra(env, EXCP0D_GPF, ra);
    }
    return result == X86_PMU_ACCESS_OK;
}

void x86_pmu_helper_rdpmc(CPUX86State *env, uintptr_t ra)
{
    uint64_t value;

    if (!x86_pmu_rdpmc(get_pmu(env), env->regs[R_ECX], &value)) {
        raise_exception_ra(env, EXCP0D_GPF, ra);
    }
    set_edx_eax(env, value);
}

void x86_pmu_helper_step(CPUX86State *env)
{
    X86Pmu *pmu = get_pmu(env);
    uint64_t debugctl = pmu->state.debugctl;

    if (!FIELD_EX64(debugctl, DEBUGCTL, BTF)) {
        return;
    }
    /*
     * The instruction was not a taken branch.  Exit as PAUSE does, with the
     * instruction retired and no exception pending.
     */
    if (!pmu->cpu->vpmu_branched) {
        env_cpu(env)->exception_index = EXCP_INTERRUPT;
        cpu_loop_exit(env_cpu(env));
    }
    /* The trap clears BTF, so that its handler can be single-stepped. */
    x86_pmu_wrmsr(pmu, MSR_DEBUGCTL, debugctl & ~R_DEBUGCTL_BTF_MASK);
}

void x86_pmu_interrupted(X86CPU *cpu, uint64_t from)
{
    CPUState *cs = CPU(cpu);
    PmuBranch branch = { from, cs->cc->get_pc(cs), .kind = PMU_BRANCH_FAR,
                         .level = x86_pmu_isa.get_level(cs) };

    pmu_cpu_record_branch(&cpu->vpmu_state->vcpu, &branch);
}
