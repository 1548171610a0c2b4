/*
 * RISC-V PMU: CSR accesses from each privilege mode
 *
 * The target checks the permission for an access.  This file then hides the
 * bits that the current mode may not see.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "csr-table.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

/*
 * On RV32, these offsets lead from the CSR number of a counter, or of its
 * configuration, to that of its upper half.
 */
#define COUNTER_HIGH_OFFSET (CSR_MCYCLEH - CSR_MCYCLE)
#define CONFIG_HIGH_OFFSET  (CSR_MHPMEVENT3H - CSR_MHPMEVENT3)

/* Read and write only the bits of @csr that are in @visible_mask. */
static void access_csr_bits(RiscvPmu *pmu, unsigned csr, uint64_t visible_mask,
                            target_ulong *old_value, uint64_t value,
                            uint64_t mask)
{
    if (old_value) {
        *old_value = riscv_vpmu_read_csr(pmu, csr) & visible_mask;
    }
    /*
     * A write to a counter overrides the writing instruction's own increment.
     */
    if (old_value && mask && csr >= CSR_MCYCLE) {
        value = (*old_value & ~mask) | (value & mask);
        mask = UINT64_MAX;
    }
    if (mask) {
        riscv_vpmu_write_csr(pmu, csr, value, mask & visible_mask);
    }
}

static uint32_t get_scountovf_mask(const CPURISCVState *env)
{
    if (env->priv == PRV_M || env->debugger) {
        return UINT32_MAX;
    }
    return env->mcounteren & (env->virt_enabled ? env->hcounteren : UINT32_MAX);
}

bool riscv_vpmu_csrrw(CPURISCVState *env, int csr, target_ulong *old_value,
                      target_ulong value, target_ulong mask,
                      RISCVException *result)
{
    RiscvPmu *pmu = env_archcpu(env)->vpmu_state;

    if (!pmu) {
        return false;
    }
    *result = RISCV_EXCP_NONE;
    switch (csr) {
    case CSR_SATP:
    case CSR_VSATP:
    case CSR_HGATP:
        if (mask && !env->debugger) {
            pmu_cpu_count_event(&pmu->vcpu, PMU_EV_TABLE_WRITE);
        }
        return false;
    case CSR_SCOUNTINHIBIT:
        access_csr_bits(pmu, CSR_MCOUNTINHIBIT, env->mcounteren, old_value,
                        value, mask);
        return true;
    case CSR_SCOUNTOVF:
        /*
         * With counter delegation, the hypervisor emulates scountovf for its
         * guests.
         */
        if (env->virt_enabled && riscv_cpu_cfg(env)->ext_ssccfg &&
            get_field(env->menvcfg, MENVCFG_CDE)) {
            *result = RISCV_EXCP_VIRT_INSTRUCTION_FAULT;
        } else {
            access_csr_bits(pmu, csr, get_scountovf_mask(env), old_value, 0, 0);
        }
        return true;
    default:
        if (!riscv_vpmu_has_csr(csr)) {
            return false;
        }
        access_csr_bits(pmu, csr, UINT64_MAX, old_value, value, mask);
        return true;
    }
}

bool riscv_vpmu_sireg(CPURISCVState *env, int sireg, unsigned n,
                      target_ulong *old_value, target_ulong value,
                      target_ulong mask)
{
    RiscvPmu *pmu = env_archcpu(env)->vpmu_state;
    unsigned config_csr = n == HPM_CYCLE ? CSR_MCYCLECFG
                                         : CSR_MHPMEVENT3 + n - HPM_FIRST;

    if (!pmu) {
        return false;
    }
    switch (sireg) {
    case CSR_SIREG:
    case CSR_SIREG4:
        access_csr_bits(pmu,
                        CSR_MCYCLE + n +
                            COUNTER_HIGH_OFFSET * (sireg == CSR_SIREG4),
                        UINT64_MAX, old_value, value, mask);
        return true;
    case CSR_SIREG2:
        access_csr_bits(pmu, config_csr, ~R_HPM_MINH_MASK, old_value, value,
                        mask);
        return true;
    case CSR_SIREG5:
        access_csr_bits(pmu, config_csr + CONFIG_HIGH_OFFSET,
                        ~(R_HPM_MINH_MASK >> 32), old_value, value, mask);
        return true;
    default:
        return false;
    }
}
