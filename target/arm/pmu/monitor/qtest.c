/*
 * Arm PMUv3: the register spaces for qtest
 *
 * An index has one hexadecimal digit each for op1, CRn, CRm and op2, preceded
 * by one for op0 unless op0 is 3.  Accesses use the same register definitions
 * and access checks as a guest's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../counters.h"
#include "../state.h"
#include "qtest.h"
#include "target/arm/cpregs.h"

#define HIGHEST_EL (-1)

static const ARMCPRegInfo *find_cpreg(ArmPmu *pmu, bool aarch32, uint32_t index)
{
    unsigned op1 = extract32(index, 12, 3), crn = extract32(index, 8, 4);
    unsigned crm = extract32(index, 4, 4), op2 = extract32(index, 0, 3);
    uint32_t key = aarch32
        ? ENCODE_CP_REG(15, !crn, 1, crn, crm, op1, op2)
        : ENCODE_AA64_CP_REG(extract32(index, 16, 2) ?: 3, op1, crn, crm, op2);
    const ARMCPRegInfo *ri = get_arm_cp_reginfo(pmu->cpu->cp_regs, key);

    if (!ri || (index & ~0x37ff7) || index >> 16 >= (aarch32 ? 1 : 3)) {
        return NULL;
    }
    return g_str_has_prefix(ri->name, "PM") ||
           g_str_has_prefix(ri->name, "BRB") ||
           g_str_has_prefix(ri->name, "MDCR_EL") ||
           g_str_equal(ri->name, "HCR_EL2") ||
           g_str_equal(ri->name, "SCR_EL3") ? ri : NULL;
}

static bool access_cpreg(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t *value, bool is_read)
{
    uint64_t mask = cpreg_field_type(ri) == MO_64 ? UINT64_MAX : UINT32_MAX;

    if (!cp_access_ok(arm_current_el(env), ri, is_read) ||
        (ri->accessfn && ri->accessfn(env, ri, is_read) != CP_ACCESS_OK)) {
        return false;
    }
    if (is_read) {
        *value = mask & (ri->readfn ?: read_raw_cp_reg)(env, ri);
    } else if (!(ri->type & ARM_CP_CONST)) {
        ri->writefn(env, ri, *value & mask);
    }
    return true;
}

/*
 * Access the register @index as if the CPU were at @el.  A CPU that is in
 * AArch32 state makes the access at its current Exception level.
 */
static bool access_at_el(PmuCpu *vcpu, int el, bool aarch32, uint32_t index,
                         uint64_t *value, bool is_read)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    CPUARMState *env = &pmu->cpu->env;
    const ARMCPRegInfo *ri = find_cpreg(pmu, aarch32, index);
    uint32_t pstate = env->pstate;
    bool success;

    env->pstate = deposit32(pstate, 2, 2,
                            el == HIGHEST_EL ? arm_highest_el(env) : el);
    success = ri && access_cpreg(env, ri, value, is_read);
    env->pstate = pstate;
    arm_pmu_update_context(pmu);
    return success;
}

#define DEFINE_SPACE(name, el, aarch32)                                     \
    static bool read_##name(PmuCpu *vcpu, uint32_t index, uint64_t *value)  \
    {                                                                       \
        return access_at_el(vcpu, el, aarch32, index, value, true);         \
    }                                                                       \
    static bool write_##name(PmuCpu *vcpu, uint32_t index, uint64_t value)  \
    {                                                                       \
        return access_at_el(vcpu, el, aarch32, index, &value, false);       \
    }

DEFINE_SPACE(sysreg, HIGHEST_EL, false)
DEFINE_SPACE(el0, 0, false)
DEFINE_SPACE(el1, 1, false)
DEFINE_SPACE(cp15, HIGHEST_EL, true)

const PmuRegisterSpace arm_pmu_register_spaces[] = {
    { "sysreg", read_sysreg, write_sysreg },
    { "el0", read_el0, write_el0 },
    { "el1", read_el1, write_el1 },
    { "cp15", read_cp15, write_cp15 },
    { NULL }
};
