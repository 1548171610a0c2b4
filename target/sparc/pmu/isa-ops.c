/*
 * SPARC PMUs: the PmuIsa callbacks for privilege levels, traps and helpers
 *
 * isa.c.inc provides the information that only the translator has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/callchain.h"
#include "isa-ops.h"
#include "state.h"
#include "exec/helper-proto.h"

#define CONTEXT_BITS 13

static const PmuHelperEvents helpers[] = {
    { helper_ld_asi, PMU_EV(LOAD) },
    { helper_st_asi, PMU_EV(STORE) },
    { NULL }
};

static unsigned get_privilege_level(CPUState *cs)
{
    CPUSPARCState *env = cpu_env(cs);

    if (cpu_hypervisor_mode(env)) {
        return SPARC_PMU_HYPERVISOR;
    }
    return cpu_supervisor_mode(env) ? SPARC_PMU_KERNEL : SPARC_PMU_USER;
}

/*
 * The kernel runs in a primary context of its own, and keeps the process's
 * context in the secondary context register.
 */
static uint64_t get_address_space_id(CPUState *cs)
{
    const SparcV9MMU *mmu = &cpu_env(cs)->dmmu;

    return extract64(get_privilege_level(cs) == SPARC_PMU_USER
                         ? mmu->mmu_primary_context
                         : mmu->mmu_secondary_context,
                     0, CONTEXT_BITS);
}

static bool are_interrupts_masked(CPUState *cs)
{
    CPUSPARCState *env = cpu_env(cs);

    return !cpu_interrupts_enabled(env) || env->psrpil == PIC_LEVEL;
}

/* Tcc is the only instruction that retires before its trap. */
static bool is_exception_after_retire(CPUState *cs)
{
    return cs->exception_index >= TT_TRAP &&
           cs->exception_index <= TT_HTRAP + 0x7f;
}

/*
 * Append the return addresses of a leaf function (%o7) and of a function with a
 * register window (%i7).  Each register holds the address of the call itself,
 * so add 4.
 */
static void unwind_callchain(CPUState *cs, PmuCallchain *callchain)
{
    CPUSPARCState *env = cpu_env(cs);

    pmu_callchain_append(callchain, env->regwptr[WREG_O7] + 4);
    pmu_callchain_append(callchain, env->regwptr[WREG_I7] + 4);
}

const PmuIsa sparc_pmu_isa = {
    .level_names = {
        [SPARC_PMU_KERNEL] = "kernel",
        [SPARC_PMU_USER] = "user",
        [SPARC_PMU_HYPERVISOR] = "hypervisor",
    },
    .get_level = get_privilege_level,
    .get_callers = unwind_callchain,
    .helpers = helpers,
    .get_address_space = get_address_space_id,
    .are_irqs_masked = are_interrupts_masked,
    .is_trap = is_exception_after_retire,
};
