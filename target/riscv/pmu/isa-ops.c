/*
 * RISC-V PMU: the PmuIsa callbacks for privilege levels, traps and helpers
 *
 * isa.c.inc provides the information that only the translator has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/callchain.h"
#include "isa-ops.h"
#include "state.h"
#ifdef CONFIG_TCG
#include "exec/helper-proto.h"
#include "tcg/tcg-op.h"
#endif

#define LOADS(name)  { helper_##name, PMU_EV(LOAD) }
#define STORES(name) { helper_##name, PMU_EV(STORE) }

/*
 * These helpers access memory.  The vector extension has hundreds of such
 * helpers, so isa.c.inc matches its instructions by encoding instead.
 */
static const PmuHelperEvents helpers[] = {
#ifdef CONFIG_TCG
    LOADS(hyp_hlv_bu), LOADS(hyp_hlv_hu), LOADS(hyp_hlv_wu), LOADS(hyp_hlv_d),
    LOADS(hyp_hlvx_hu), LOADS(hyp_hlvx_wu),
    STORES(hyp_hsv_b), STORES(hyp_hsv_h), STORES(hyp_hsv_w), STORES(hyp_hsv_d),
    STORES(cbo_zero),
#endif
    { NULL }
};

static unsigned get_privilege_level(CPUState *cs)
{
    const CPURISCVState *env = cpu_env(cs);

    if (env->priv == PRV_M) {
        return RISCV_PMU_M;
    }
    return (env->virt_enabled ? RISCV_PMU_VU : RISCV_PMU_U) +
           (env->priv == PRV_S);
}

/* While a hypervisor's guest runs, env->satp holds that guest's vsatp. */
static uint64_t get_address_space_id(CPUState *cs)
{
    return cpu_env(cs)->satp;
}

static uint64_t get_kernel_base(CPUState *cs)
{
    return riscv_cpu_mxl(cpu_env(cs)) == MXL_RV32 ? PMU_KERNEL_BASE_32
                                                  : 1ull << 63;
}

/*
 * The overflow interrupt is never masked in a mode below the handler's, and
 * always masked in a mode above it.
 */
static bool are_interrupts_masked(CPUState *cs)
{
    const CPURISCVState *env = cpu_env(cs);
    bool delegated = env->mideleg & MIP_LCOFIP;

    switch (get_privilege_level(cs)) {
    case RISCV_PMU_M:
        return delegated || !(env->mstatus & MSTATUS_MIE);
    case RISCV_PMU_S:
        return delegated && !(env->mstatus & MSTATUS_SIE);
    default:
        return false;
    }
}

/*
 * No instruction that traps retires, not even ECALL.  WFI and semihosting calls
 * leave the TB without a trap, and do retire.
 */
static bool is_exception_after_retire(CPUState *cs)
{
    return cs->exception_index == EXCP_HLT ||
           cs->exception_index == RISCV_EXCP_SEMIHOST;
}

#ifdef CONFIG_TCG
static void gen_load_pc(CPUState *cs, TCGv_i64 pc)
{
    TCGv target_pc = tcg_temp_new();

    tcg_gen_ld_tl(target_pc, tcg_env, offsetof(CPURISCVState, pc));
    tcg_gen_extu_tl_i64(pc, target_pc);
    if (cpu_env(cs)->xl == MXL_RV32) {
        tcg_gen_ext32u_i64(pc, pc);
    }
}
#endif

/*
 * Append the return address to @callchain.  If firmware is serving an SBI call,
 * also append the kernel's call site.
 */
static void unwind_callchain(CPUState *cs, PmuCallchain *callchain)
{
    const CPURISCVState *env = cpu_env(cs);

    pmu_callchain_append(callchain, env->gpr[1]);
    if (env->priv == PRV_M && env->mcause == RISCV_EXCP_S_ECALL) {
        pmu_callchain_append(callchain, env->mepc + 4);
    }
}

const PmuIsa riscv_vpmu_isa = {
    .level_names = {
        [RISCV_PMU_VU] = "virtual-user",
        [RISCV_PMU_VS] = "virtual-supervisor",
        [RISCV_PMU_U] = "user",
        [RISCV_PMU_S] = "supervisor",
        [RISCV_PMU_M] = "machine",
    },
    .get_level = get_privilege_level,
    .get_callers = unwind_callchain,
    .helpers = helpers,
    .get_address_space = get_address_space_id,
    .get_kernel_base = get_kernel_base,
    .are_irqs_masked = are_interrupts_masked,
    .is_trap = is_exception_after_retire,
#ifdef CONFIG_TCG
    .gen_pc = gen_load_pc,
#endif
};
