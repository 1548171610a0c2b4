/*
 * RISC-V PMU: the register spaces for qtest, which docs/reference/riscv.md
 * lists
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../csr-table.h"
#include "../state.h"
#include "qtest.h"
#include "target/riscv/tcg/csr.h"

static bool is_counter_related_csr(uint32_t csr)
{
    static const uint32_t related_csrs[] = {
        CSR_MCOUNTEREN, CSR_SCOUNTEREN, CSR_HCOUNTEREN, CSR_MIDELEG, CSR_MIE,
        CSR_MIP, CSR_SIE, CSR_SIP,
    };

    for (size_t i = 0; i < ARRAY_SIZE(related_csrs); i++) {
        if (csr == related_csrs[i]) {
            return true;
        }
    }
    return riscv_vpmu_has_csr(csr);
}

/*
 * Access @csr as a CSR instruction in the mode @level does.  Read it into
 * @old_value, or write @value if @old_value is NULL.
 */
static bool access_csr_in_mode(PmuCpu *vcpu, unsigned level, uint32_t csr,
                               uint64_t *old_value, uint64_t value)
{
    static const uint8_t privileges[RISCV_PMU_LEVEL_COUNT] = {
        PRV_U, PRV_S, PRV_U, PRV_S, PRV_M,
    };
    CPURISCVState *env = cpu_env(vcpu->cpu);
    target_ulong priv = env->priv, read_value = 0;
    bool virt = env->virt_enabled;
    RISCVException result;

    if (!is_counter_related_csr(csr) ||
        !(riscv_vpmu_from_vcpu(vcpu)->level_mask & BIT(level))) {
        return false;
    }
    env->priv = privileges[level];
    env->virt_enabled = level <= RISCV_PMU_VS;
    result = old_value ? riscv_csrr(env, (int)csr, &read_value)
                       : riscv_csrrw(env, (int)csr, NULL, value, -1, 0);
    env->priv = priv;
    env->virt_enabled = virt;
    if (old_value) {
        *old_value = read_value;
    }
    return result == RISCV_EXCP_NONE;
}

#define DEFINE_ACCESSORS(mode)                                               \
    static bool read_##mode(PmuCpu *vcpu, uint32_t csr, uint64_t *value)     \
    {                                                                        \
        return access_csr_in_mode(vcpu, RISCV_PMU_##mode, csr, value, 0);    \
    }                                                                        \
    static bool write_##mode(PmuCpu *vcpu, uint32_t csr, uint64_t value)     \
    {                                                                        \
        return access_csr_in_mode(vcpu, RISCV_PMU_##mode, csr, NULL, value); \
    }

DEFINE_ACCESSORS(M)
DEFINE_ACCESSORS(S)
DEFINE_ACCESSORS(U)
DEFINE_ACCESSORS(VS)
DEFINE_ACCESSORS(VU)

const PmuRegisterSpace riscv_vpmu_register_spaces[] = {
    { "csr", read_M, write_M },
    { "supervisor-csr", read_S, write_S },
    { "user-csr", read_U, write_U },
    { "virtual-supervisor-csr", read_VS, write_VS },
    { "virtual-user-csr", read_VU, write_VU },
    { NULL }
};
