/*
 * The x86 instruction set for the PMU: privilege levels, traps and callchains
 *
 * isa.c.inc classifies instructions at translation time.  This file is built
 * without TCG too, as the core needs the privilege levels under every
 * accelerator.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/seg_helper.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/guest-memory.h"
#ifdef CONFIG_TCG
#include "exec/helper-proto.h"
#include "tcg/tcg-op.h"
#endif
#include "pmu/common/levels.h"
#include "pmu/tcg/isa-ops.h"

/* A callchain is searched for in this many words at the top of the stack. */
#define MAX_SCANNED_WORDS 96

#define LOADS(name)   { helper_##name, PMU_EV(LOAD) }
#define STORES(name)  { helper_##name, PMU_EV(STORE) }
#define UPDATES(name) { helper_##name, PMU_EVS_ACCESS }

/*
 * These helpers access memory operands.  An implicit read of a descriptor does
 * not count as a load.
 */
static const PmuHelperEvents helper_events[] = {
#ifdef CONFIG_TCG
    LOADS(bndldx32), LOADS(bndldx64), LOADS(boundw), LOADS(boundl),
    LOADS(fbld_ST0), LOADS(fldt_ST0), LOADS(fldenv), LOADS(frstor),
    LOADS(fxrstor), LOADS(xrstor), LOADS(iret_real), LOADS(iret_protected),
    LOADS(lret_protected), LOADS(vpgatherdd_xmm), LOADS(vpgatherdd_ymm),
    LOADS(vpgatherdq_xmm), LOADS(vpgatherdq_ymm), LOADS(vpgatherqd_xmm),
    LOADS(vpgatherqd_ymm), LOADS(vpgatherqq_xmm), LOADS(vpgatherqq_ymm),
    STORES(bndstx32), STORES(bndstx64), STORES(fbst_ST0), STORES(fstt_ST0),
    STORES(fstenv), STORES(fsave), STORES(fxsave), STORES(lcall_real),
    STORES(lcall_protected), STORES(maskmov_mmx), STORES(maskmov_xmm),
    STORES(vpmaskmovd_st_xmm), STORES(vpmaskmovd_st_ymm),
    STORES(vpmaskmovq_st_xmm), STORES(vpmaskmovq_st_ymm),
    UPDATES(xsave), UPDATES(xsaveopt),
#endif
    { NULL }
};

static unsigned get_privilege_level(CPUState *cs)
{
    uint32_t hflags = cpu_env(cs)->hflags;
    bool is_user = hflags & HF_CPL_MASK;

    if (hflags & HF_GUEST_MASK) {
        return is_user ? X86_PMU_GUEST_USER : X86_PMU_GUEST_KERNEL;
    }
    return is_user ? X86_PMU_USER : X86_PMU_KERNEL;
}

static uint64_t get_address_space(CPUState *cs)
{
    return cpu_env(cs)->cr[3];
}

static uint64_t get_kernel_base(CPUState *cs)
{
    return cpu_env(cs)->hflags & HF_LMA_MASK ? 1ull << 63 : PMU_KERNEL_BASE_32;
}

static bool are_interrupts_masked(CPUState *cs)
{
    return !(cpu_env(cs)->eflags & IF_MASK);
}

static bool is_trap(CPUState *cs)
{
    switch (cs->exception_index) {
    case EXCP_HLT:          /* HLT, MWAIT */
    case EXCP_INTERRUPT:    /* PAUSE */
    case EXCP01_DB:         /* INT1, single steps, I/O breakpoints */
        return true;
    case -1:
    case EXCP_VMEXIT:
        return false;
    default:                /* INT n, INT3, INTO */
        return cpu_env(cs)->exception_is_int;
    }
}

#ifdef CONFIG_TCG
static void gen_load_pc(CPUState *cs, TCGv_i64 pc)
{
    const CPUX86State *env = cpu_env(cs);
    TCGv eip = tcg_temp_new();

    tcg_gen_ld_tl(eip, tcg_env, offsetof(CPUX86State, eip));
    tcg_gen_extu_tl_i64(pc, eip);
    if (!(env->hflags & HF_CS64_MASK)) {
        tcg_gen_addi_i64(pc, pc, (int64_t)env->segs[R_CS].base);
        tcg_gen_ext32u_i64(pc, pc);
    }
}

/* The debug store is in kernel memory, whichever ring is sampled. */
static int get_buffer_mmu_index(CPUState *cs)
{
    return cpu_mmu_index_kernel(cpu_env(cs));
}
#endif

/* Return true if the instruction before @address can be a near call. */
static bool is_return_address(CPUState *cs, uint64_t address)
{
    /*
     * Each row has the length of an indirect call, and the ModR/M bytes that
     * encode a call of that length.
     */
    static const struct {
        uint8_t length, mask, modrm;
    } encodings[] = {
        { 2, 0xf8, 0xd0 }, { 2, 0xf8, 0x10 }, { 3, 0xf8, 0x50 },
        { 6, 0xff, 0x15 }, { 6, 0xf8, 0x90 }, { 7, 0xff, 0x14 },
    };
    uint8_t code[8], *end = code + sizeof(code);

    if (!pmu_read_guest_ram(cs, address - sizeof(code), code, sizeof(code))) {
        return false;
    }
    for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
        const uint8_t *opcode = end - encodings[i].length;

        if (opcode[0] == 0xff &&
            (opcode[1] & encodings[i].mask) == encodings[i].modrm) {
            return true;
        }
    }
    return end[-5] == 0xe8;
}

/*
 * Kernels keep no frame pointer, so scan the top of the stack for addresses
 * that follow a call instruction and are within 2 GiB of the PC.
 */
static void collect_callchain(CPUState *cs, PmuCallchain *callchain)
{
    CPUX86State *env = cpu_env(cs);
    unsigned size = env->hflags & HF_CS64_MASK ? 8 : 4;
    uint64_t stack_pointer =
        size == 8 ? env->regs[R_ESP]
                  : (uint32_t)(env->segs[R_SS].base + env->regs[R_ESP]);

    for (unsigned i = 0; i < MAX_SCANNED_WORDS; i++) {
        uint8_t bytes[8];
        uint64_t word;

        if (!pmu_read_guest_ram(cs, stack_pointer + (uint64_t)i * size, bytes,
                                size)) {
            return;
        }
        word = ldn_le_p(bytes, (int)size);
        if (word - callchain->pc[0] + INT32_MAX < UINT32_MAX &&
            is_return_address(cs, word) &&
            !pmu_callchain_append(callchain, word)) {
            return;
        }
    }
}

const PmuIsa x86_pmu_isa = {
    .level_names = {
        [X86_PMU_KERNEL] = "kernel",
        [X86_PMU_USER] = "user",
        [X86_PMU_GUEST_KERNEL] = "guest-kernel",
        [X86_PMU_GUEST_USER] = "guest-user",
    },
    .get_level = get_privilege_level,
    .get_callers = collect_callchain,
    .helpers = helper_events,
    .get_address_space = get_address_space,
    .get_kernel_base = get_kernel_base,
    .are_irqs_masked = are_interrupts_masked,
    .is_trap = is_trap,
#ifdef CONFIG_TCG
    .gen_pc = gen_load_pc,
    .get_buffer_mmu_index = get_buffer_mmu_index,
#endif
};
