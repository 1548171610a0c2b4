/*
 * Arm PMU: the PmuIsa callbacks for privilege levels, exceptions and helpers
 *
 * The files in tcg/ provide the information that only the translators have.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/guest-memory.h"
#include "isa-ops.h"
#include "spe/owner.h"
#ifdef CONFIG_TCG
#include "tcg/tcg-op.h"
#include "target/arm/helper-a64.h"
#endif

#define STORES(name)           { helper_##name, PMU_EV(STORE) }
#define LOADS_AND_STORES(name) { helper_##name, PMU_EVS_ACCESS }

/*
 * These helpers access memory.  SVE and SME have hundreds of such helpers, so
 * tcg/gen.c matches their instructions by encoding instead.
 */
static const PmuHelperEvents helpers[] = {
#if defined(CONFIG_TCG) && defined(TARGET_AARCH64)
    STORES(dc_zva), STORES(setp), STORES(setm), STORES(sete), STORES(setgp),
    STORES(setgm), STORES(setge),
    LOADS_AND_STORES(cpyp), LOADS_AND_STORES(cpym), LOADS_AND_STORES(cpye),
    LOADS_AND_STORES(cpyfp), LOADS_AND_STORES(cpyfm), LOADS_AND_STORES(cpyfe),
#endif
    { NULL }
};

static unsigned get_privilege_level(CPUState *cs)
{
    return arm_current_el(cpu_env(cs));
}

static uint64_t get_address_space_id(CPUState *cs)
{
    CPUARMState *env = cpu_env(cs);

    return env->cp15.ttbr0_el[regime_el(arm_mmu_idx(env))];
}

static uint64_t get_kernel_base(CPUState *cs)
{
    return arm_el_is_aa64(cpu_env(cs), 1) ? 1ull << 63 : PMU_KERNEL_BASE_32;
}

static bool are_interrupts_masked(CPUState *cs)
{
    return cpu_env(cs)->daif & PSTATE_I;
}

static bool is_exception_after_retire(CPUState *cs)
{
    uint32_t syndrome = cpu_env(cs)->exception.syndrome;

    switch (cs->exception_index) {
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
    case EXCP_SEMIHOST:
    case EXCP_HLT:          /* WFI, WFIT, WFE, WFET */
    case EXCP_YIELD:        /* YIELD */
        return true;
    case EXCP_UDEF:
        /* A software step exception has ISV set if an instruction retired. */
        return (syn_get_ec(syndrome) & ~1) == EC_SOFTWARESTEP &&
               FIELD_EX32(syndrome, SOFTSTEP_ISS, ISV);
    default:
        return false;
    }
}

#ifdef CONFIG_TCG
static void gen_load_pc(CPUState *cs, TCGv_i64 pc)
{
    if (is_a64(cpu_env(cs))) {
        tcg_gen_ld_i64(pc, tcg_env, offsetof(CPUARMState, pc));
    } else {
        tcg_gen_ld32u_i64(pc, tcg_env, offsetof(CPUARMState, regs[15]));
    }
}
#endif

/*
 * Append the link register and then the chain of frame records to @callchain,
 * with pointer authentication codes removed.
 */
static void unwind_callchain(CPUState *cs, PmuCallchain *callchain)
{
    CPUARMState *env = cpu_env(cs);
    uint64_t frame[2] = { cpu_to_le64(env->xregs[29]),
                          cpu_to_le64(env->xregs[30]) };

    if (!is_a64(env)) {
        pmu_callchain_append(callchain, env->regs[14]);
        return;
    }
    do {
        uint64_t link = le64_to_cpu(frame[1]);

        frame[1] = deposit64(link, 48, 16, sextract64(link, 55, 1));
    } while (pmu_callchain_append(callchain, frame[1]) &&
             pmu_read_guest_ram(cs, le64_to_cpu(frame[0]), frame,
                                sizeof(frame)));
}

const PmuIsa arm_pmu_isa = {
    .level_names = { "el0", "el1", "el2", "el3" },
    .get_level = get_privilege_level,
    .get_callers = unwind_callchain,
    .helpers = helpers,
    .get_address_space = get_address_space_id,
    .get_kernel_base = get_kernel_base,
    .are_irqs_masked = are_interrupts_masked,
    .is_trap = is_exception_after_retire,
    .get_buffer_mmu_index = arm_spe_get_mmu_index,
#ifdef CONFIG_TCG
    .gen_pc = gen_load_pc,
#endif
};
