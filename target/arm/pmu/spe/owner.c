/*
 * Arm SPE: ownership of the profiling buffer, and register traps
 *
 * MDCR_EL3.NSPB selects the Security state that owns the buffer, and
 * MDCR_EL2.E2PB the Exception level.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../state.h"
#include "owner.h"
#include "spe-state.h"

FIELD(MDCR_EL2, E2PB, 12, 2)
FIELD(MDCR_EL2, TPMS, 14, 1)
FIELD(MDCR_EL3, NSPB, 12, 2)

/*
 * This bit of E2PB and of NSPB lets lower Exception levels access the
 * registers.
 */
#define SPE_ACCESS_ENABLE 1

static unsigned get_nspb_for_current_state(CPUARMState *env)
{
    return arm_is_secure_below_el3(env) ? 0 : 2;
}

unsigned arm_spe_get_owning_el(const ArmSpe *spe)
{
    CPUARMState *env = &spe->pmu->cpu->env;
    unsigned nspb = FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, NSPB);
    unsigned owner = arm_is_el2_enabled(env) &&
                     !FIELD_EX64(env->cp15.mdcr_el2, MDCR_EL2, E2PB) ? 2 : 1;

    if (arm_feature(env, ARM_FEATURE_EL3) &&
        (nspb & ~SPE_ACCESS_ENABLE) != get_nspb_for_current_state(env)) {
        return 0;
    }
    return arm_el_is_aa64(env, owner) ? owner : 0;
}

int arm_spe_get_mmu_index(CPUState *cs)
{
    CPUARMState *env = cpu_env(cs);

    if (arm_spe_get_owning_el(ARM_CPU(cs)->vpmu_state->spe) < 2) {
        return arm_to_core_mmu_idx(ARMMMUIdx_E10_1);
    }
    return arm_to_core_mmu_idx(arm_hcr_el2_eff(env) & HCR_E2H ? ARMMMUIdx_E20_2
                                                              : ARMMMUIdx_E2);
}

CPAccessResult arm_spe_check_access(ArmPmu *pmu, unsigned sysreg)
{
    CPUARMState *env = &pmu->cpu->env;
    uint64_t mdcr_el2 = env->cp15.mdcr_el2;
    bool is_buffer_register = sysreg == PMBPTR || sysreg == PMBLIMITR ||
                              sysreg == PMBSR;
    int el = arm_current_el(env);

    if (sysreg == PMBIDR || el == 3) {
        return CP_ACCESS_OK;
    }
    if (el == 1 && arm_is_el2_enabled(env) &&
        (is_buffer_register
             ? !(FIELD_EX64(mdcr_el2, MDCR_EL2, E2PB) & SPE_ACCESS_ENABLE)
             : FIELD_EX64(mdcr_el2, MDCR_EL2, TPMS))) {
        return CP_ACCESS_TRAP_EL2;
    }
    if (arm_feature(env, ARM_FEATURE_EL3) &&
        FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, NSPB) !=
        (get_nspb_for_current_state(env) | SPE_ACCESS_ENABLE)) {
        return CP_ACCESS_TRAP_EL3;
    }
    return CP_ACCESS_OK;
}

void arm_spe_emulate_firmware(ArmPmu *pmu)
{
    CPUARMState *env = &pmu->cpu->env;

    env->cp15.mdcr_el3 = FIELD_DP64(env->cp15.mdcr_el3, MDCR_EL3, NSPB,
                                    get_nspb_for_current_state(env) |
                                        SPE_ACCESS_ENABLE);
}
