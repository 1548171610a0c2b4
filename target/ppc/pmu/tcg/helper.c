/*
 * PowerPC PMUs: the TCG helpers for SPR accesses and reservation events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/getpc.h"
#include "../registers.h"
#include "../state.h"
#include "internal.h"

#define HELPER_H "target/ppc/pmu/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* Raise the exception for @result, unless it is PPC_PMU_ACCESS_OK. */
static void raise_if_access_denied(CPUPPCState *env, PpcPmuAccessResult result,
                                   uintptr_t ra)
{
    uint64_t cause = result == PPC_PMU_NO_EBB ? FSCR_IC_EBB : FSCR_IC_PMU;

    switch (result) {
    case PPC_PMU_ACCESS_OK:
        return;
    case PPC_PMU_NO_FACILITY:
    case PPC_PMU_NO_EBB:
        env->spr[SPR_FSCR] = deposit64(env->spr[SPR_FSCR], FSCR_IC_POS, 8,
                                       cause);
        raise_exception_err_ra(env, POWERPC_EXCP_FU, 0, ra);
    case PPC_PMU_ILLEGAL:
        raise_exception_err_ra(env, POWERPC_EXCP_HV_EMU,
                               POWERPC_EXCP_INVAL | POWERPC_EXCP_INVAL_SPR, ra);
    default:
        raise_exception_err_ra(env, POWERPC_EXCP_PROGRAM,
                               POWERPC_EXCP_PRIV | POWERPC_EXCP_PRIV_REG, ra);
    }
}

/*
 * Store the instruction address @cia in NIP, where SIAR and the driver checks
 * read it, and return the CPU's PMU.
 */
static PpcPmu *sync_pc_and_get_pmu(CPUPPCState *env, target_ulong cia)
{
    env->nip = cia;
    return ppc_pmu_from_env(env);
}

target_ulong HELPER(pmu_mfspr)(CPUPPCState *env, target_ulong cia,
                               uint32_t sprn)
{
    PpcPmu *pmu = sync_pc_and_get_pmu(env, cia);
    bool is_user = FIELD_EX64(env->msr, MSR, PR);
    uint64_t value = 0;

    raise_if_access_denied(env, ppc_pmu_mfspr(pmu, sprn, is_user, &value),
                           GETPC());
    return value;
}

void HELPER(pmu_mtspr)(CPUPPCState *env, target_ulong cia, uint32_t sprn,
                       target_ulong value)
{
    PpcPmu *pmu = sync_pc_and_get_pmu(env, cia);
    bool is_user = FIELD_EX64(env->msr, MSR, PR);

    raise_if_access_denied(env, ppc_pmu_mtspr(pmu, sprn, is_user, value),
                           GETPC());
}

void HELPER(pmu_update_run_latch)(CPUPPCState *env, target_ulong cia)
{
    PpcPmu *pmu = sync_pc_and_get_pmu(env, cia);
    const PpcPmuRegisterOps *ops = pmu->model->ops;
    bool frozen = FIELD_EX64(env->spr[ops->mmcr0], PM0, FC) &&
                  ctpop32(ops->get_controlled_counters(pmu)) ==
                      PPC_PMU_COUNTER_COUNT;

    /*
     * The idle loop toggles the run latch constantly, so skip the update while
     * all counters are frozen.
     */
    if (!frozen && pmu->run_latch != !!(env->spr[SPR_CTRL] & CTRL_RUN)) {
        ppc_pmu_update_counters(pmu);
    }
}

void HELPER(pmu_count_event)(CPUPPCState *env, target_ulong cia, uint32_t event)
{
    pmu_cpu_count_event(&sync_pc_and_get_pmu(env, cia)->vcpu, event);
}
