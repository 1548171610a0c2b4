/*
 * SPARC PMUs: the TCG helpers for ASR accesses and the counted NOP
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "registers.h"
#include "state.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/getpc.h"
#include "exec/cpu-common.h"
#include "exec/helper-proto.h"

static SparcPmu *get_pmu_or_trap(CPUSPARCState *env, unsigned asr, uintptr_t ra)
{
    SparcPmu *pmu = env_archcpu(env)->vpmu_state;
    bool privileged = cpu_supervisor_mode(env) || cpu_hypervisor_mode(env);
    int trap = sparc_pmu_check_access(pmu, asr, privileged);

    if (trap) {
        cpu_raise_exception_ra(env, trap, ra);
    }
    return pmu;
}

target_ulong helper_sparc_pmu_read(CPUSPARCState *env, uint32_t asr)
{
    return sparc_pmu_read_asr(get_pmu_or_trap(env, asr, GETPC()), asr);
}

void helper_sparc_pmu_write(CPUSPARCState *env, uint32_t asr,
                            target_ulong value)
{
    sparc_pmu_write_asr(get_pmu_or_trap(env, asr, GETPC()), asr, value);
}

void helper_sparc_pmu_nop(CPUSPARCState *env)
{
    pmu_cpu_count_event(&env_archcpu(env)->vpmu_state->vcpu, PMU_EV_SOFTWARE);
}
