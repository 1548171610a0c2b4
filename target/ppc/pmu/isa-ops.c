/*
 * PowerPC PMUs: the PmuIsa callbacks for privilege levels, exceptions and
 * helpers
 *
 * The files in tcg/ provide the information that only the translator has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/guest-memory.h"
#include "isa-ops.h"
#include "state.h"
#include "mmu-hash64.h"
#ifdef CONFIG_TCG
#include "exec/helper-proto.h"
#endif

#define LOADS(name)  { helper_##name, PMU_EV(LOAD) }
#define STORES(name) { helper_##name, PMU_EV(STORE) }

static const PmuHelperEvents helpers[] = {
#ifdef CONFIG_TCG
    LOADS(HASHCHK), LOADS(HASHCHKP), LOADS(LVEBX), LOADS(LVEHX), LOADS(LVEWX),
    LOADS(LXVL), LOADS(LXVLL), LOADS(lmw), LOADS(lsw), LOADS(lswx),
    STORES(HASHST), STORES(HASHSTP), STORES(STVEBX), STORES(STVEHX),
    STORES(STVEWX), STORES(STXVL), STORES(STXVLL), STORES(dcbz), STORES(dcbzl),
    STORES(stmw), STORES(stsw),
#endif
    { NULL }
};

static unsigned get_privilege_level(CPUState *cs)
{
    const CPUPPCState *env = cpu_env(cs);
    bool hv = env->has_hv_mode && FIELD_EX64_HV(env->msr);

    return (FIELD_EX64(env->msr, MSR, PR) ? PPC_PMU_USER : 0) |
           (hv ? PPC_PMU_HYPERVISOR : 0);
}

/*
 * With a hashed page table, the VSID of the segment that holds the stack
 * identifies a process.
 */
static void update_user_vsid(PpcPmu *pmu)
{
    const CPUPPCState *env = &pmu->cpu->env;

    for (int i = 0; i < pmu->cpu->hash64_opts->slb_size; i++) {
        uint64_t mask = env->slb[i].vsid & SLB_VSID_B ? SEGMENT_MASK_1T
                                                      : SEGMENT_MASK_256M;

        if (env->slb[i].esid == ((env->gpr[1] & mask) | SLB_ESID_V)) {
            pmu->user_vsid = env->slb[i].vsid;
        }
    }
}

static uint64_t get_address_space_id(CPUState *cs)
{
    CPUPPCState *env = cpu_env(cs);
    PpcPmu *pmu = ppc_pmu_from_env(env);

    if (!mmu_is_64bit(env->mmu_model)) {
        return extract32(env->sr[0], 0, 24);
    }
    if (env->spr[SPR_LPCR] & LPCR_HR) {
        return env->spr[SPR_BOOKS_PID];
    }
    if (FIELD_EX64(env->msr, MSR, PR)) {
        update_user_vsid(pmu);
    }
    return pmu->user_vsid;
}

static uint64_t get_kernel_base(CPUState *cs)
{
    return mmu_is_64bit(cpu_env(cs)->mmu_model) ? 1ull << 63
                                                : PMU_KERNEL_BASE_32;
}

static bool are_interrupts_masked(CPUState *cs)
{
    return !FIELD_EX64(cpu_env(cs)->msr, MSR, EE);
}

/*
 * 64-bit Linux disables interrupts by a flag in memory, and leaves MSR[EE] set.
 */
static bool may_be_soft_masked(CPUState *cs)
{
    CPUPPCState *env = cpu_env(cs);

    return msr_is_64bit(env, env->msr) && !FIELD_EX64(env->msr, MSR, PR);
}

static bool is_exception_after_retire(CPUState *cs)
{
    switch (cs->exception_index) {
    case EXCP_HLT:
    case EXCP_HALTED:
    case POWERPC_EXCP_SYSCALL:
    case POWERPC_EXCP_SYSCALL_VECTORED:
    case POWERPC_EXCP_TRACE:
        return true;
    default:
        return false;
    }
}

static bool read_word(CPUState *cs, uint64_t address, int size, uint64_t *word)
{
    uint8_t bytes[8];

    if (!pmu_read_guest_ram(cs, address, bytes, size)) {
        return false;
    }
    *word = FIELD_EX64(cpu_env(cs)->msr, MSR, LE) ? ldn_le_p(bytes, size)
                                                  : ldn_be_p(bytes, size);
    return true;
}

/*
 * Append the link register to @callchain, and then the saved link register of
 * each frame in the back chain.
 */
static void unwind_callchain(CPUState *cs, PmuCallchain *callchain)
{
    CPUPPCState *env = cpu_env(cs);
    bool is_64bit = msr_is_64bit(env, env->msr);
    int word_size = is_64bit ? 8 : 4;
    uint64_t frame = is_64bit ? env->gpr[1] : (uint32_t)env->gpr[1];
    uint64_t link = is_64bit ? env->lr : (uint32_t)env->lr;

    while (pmu_callchain_append(callchain, link) &&
           read_word(cs, frame, word_size, &frame) &&
           read_word(cs, frame + (is_64bit ? 16 : 4), word_size, &link)) {
        continue;
    }
}

const PmuIsa ppc_pmu_isa = {
    .level_names = {
        [PPC_PMU_KERNEL] = "kernel",
        [PPC_PMU_USER] = "user",
        [PPC_PMU_HYPERVISOR] = "hypervisor",
        [PPC_PMU_HOST_USER] = "host-user",
    },
    .get_level = get_privilege_level,
    .get_callers = unwind_callchain,
    .helpers = helpers,
    .get_address_space = get_address_space_id,
    .get_kernel_base = get_kernel_base,
    .are_irqs_masked = are_interrupts_masked,
    .may_be_soft_masked = may_be_soft_masked,
    .is_trap = is_exception_after_retire,
};
