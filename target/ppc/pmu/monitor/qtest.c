/*
 * PowerPC PMUs: the register spaces for qtest, which docs/reference/power.md
 * lists
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../mpc7450.h"
#include "../registers.h"
#include "../state.h"
#include "hw/pmu/core/sample.h"
#include "qtest.h"
#include "../hooks.h"
#include "helper_regs.h"

/* CTRL and FSCR are not PMU registers, but affect the PMU's behaviour. */
static bool is_cpu_control_spr(uint32_t sprn)
{
    return sprn == SPR_CTRL || sprn == SPR_FSCR;
}

static bool read_spr_in_mode(PmuCpu *vcpu, uint32_t sprn, bool is_user,
                             uint64_t *value)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);

    if (is_cpu_control_spr(sprn) && !is_user) {
        *value = pmu->spr[sprn];
        return true;
    }
    return ppc_pmu_has_spr(pmu, sprn) &&
           ppc_pmu_mfspr(pmu, sprn, is_user, value) == PPC_PMU_ACCESS_OK;
}

static bool write_spr_in_mode(PmuCpu *vcpu, uint32_t sprn, bool is_user,
                              uint64_t value)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);

    if (is_cpu_control_spr(sprn) && !is_user) {
        pmu->spr[sprn] = value;
        ppc_pmu_update_counters(pmu);
        return true;
    }
    return ppc_pmu_has_spr(pmu, sprn) &&
           ppc_pmu_mtspr(pmu, sprn, is_user, value) == PPC_PMU_ACCESS_OK;
}

static bool read_spr(PmuCpu *vcpu, uint32_t sprn, uint64_t *value)
{
    return read_spr_in_mode(vcpu, sprn, false, value);
}

static bool write_spr(PmuCpu *vcpu, uint32_t sprn, uint64_t value)
{
    return write_spr_in_mode(vcpu, sprn, false, value);
}

static bool read_user_spr(PmuCpu *vcpu, uint32_t sprn, uint64_t *value)
{
    return read_spr_in_mode(vcpu, sprn, true, value);
}

static bool write_user_spr(PmuCpu *vcpu, uint32_t sprn, uint64_t value)
{
    return write_spr_in_mode(vcpu, sprn, true, value);
}

static bool write_msr_pmm(PmuCpu *vcpu, uint32_t index, uint64_t value)
{
    CPUPPCState *env = cpu_env(vcpu->cpu);

    if (index || value > 1) {
        return false;
    }
    env->msr = FIELD_DP64(env->msr, MSR, PMM, value);
    hreg_compute_hflags(env);
    return true;
}

static bool read_interrupt(PmuCpu *vcpu, uint32_t index, uint64_t *value)
{
    int line = index ? PPC_INTERRUPT_EBB : PPC_INTERRUPT_PERFM;

    *value = !!(cpu_env(vcpu->cpu)->pending_interrupts & line);
    return index < 2;
}

/* Simulate an MPC7450 taking the interrupt, which changes its registers. */
static bool write_interrupt(PmuCpu *vcpu, uint32_t index, uint64_t value)
{
    if (index || value ||
        ppc_pmu_from_vcpu(vcpu)->model != &ppc_pmu_mpc7450) {
        return false;
    }
    ppc_pmu_7450_interrupt_taken(cpu_env(vcpu->cpu));
    return true;
}

/*
 * Inject a data access to @address.  In @index, bit 0 selects a store, bit 1 a
 * miss in L1 and L2, bit 2 a last-level cache miss, bit 3 a TLB miss, and bit 4
 * a miss in L1 only.
 */
static bool inject_access(PmuCpu *vcpu, uint32_t index, uint64_t address)
{
    static const PmuEventSet events[2][5] = {
        { PMU_EV(LOAD), PMU_EV(L1D_LOAD_MISS) | PMU_EV(L2_LOAD_MISS),
          PMU_EV(LLC_LOAD_MISS), PMU_EV(DTLB_LOAD_MISS),
          PMU_EV(L1D_LOAD_MISS) },
        { PMU_EV(STORE), PMU_EV(L1D_STORE_MISS) | PMU_EV(L2_STORE_MISS),
          PMU_EV(LLC_STORE_MISS), PMU_EV(DTLB_STORE_MISS),
          PMU_EV(L1D_STORE_MISS) },
    };
    PmuDataAccess access = { .address = address, .size = 1 };

    if (index >= 32) {
        return false;
    }
    PMU_FOREACH(bit, index | 1) {
        access.events |= events[index & 1][bit];
    }
    pmu_cpu_inject_access(vcpu, &access);
    return true;
}

const PmuRegisterSpace ppc_pmu_register_spaces[] = {
    { "spr", read_spr, write_spr },
    { "user-spr", read_user_spr, write_user_spr },
    { "mark", NULL, write_msr_pmm },
    { "interrupt", read_interrupt, write_interrupt },
    { "access", NULL, inject_access },
    { NULL }
};
