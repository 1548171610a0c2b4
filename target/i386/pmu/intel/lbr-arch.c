/*
 * Intel's architectural last branch records (LBR), from Sapphire Rapids on
 *
 * This follows Linux's arch/x86/events/intel/lbr.c.  Entry 0 is the newest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/branches.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/intel/lbr-arch.h"

/*
 * The following are the fields of IA32_LBR_CTL.  A bit of KINDS selects a
 * branch type, whereas the bits of MSR_LBR_SELECT suppress one.
 */
FIELD(CTL, ENABLE, 0, 1)
FIELD(CTL, OS, 1, 1)
FIELD(CTL, USR, 2, 1)
FIELD(CTL, CALL_STACK, 3, 1)
FIELD(CTL, KINDS, 16, 7)

FIELD(INFO, TYPE, 56, 4)
FIELD(INFO, MISPREDICTED, 63, 1)

/*
 * CPUID leaf 1CH advertises linear addresses in EAX, and CPL filtering, branch
 * filtering and call stack mode in EBX.  ECX advertises the mispredict flag and
 * the branch type, but no cycle counts.
 */
#define CPUID_LBR_LEAF 0x1c
#define LEAF_EAX_LIP   BIT(31)
#define LEAF_EBX       0x7
#define LEAF_ECX       0x5
#define DEPTH_STEP     8

/*
 * For each PmuBranchKind, this table has its bit in the KINDS field of
 * IA32_LBR_CTL and its type in IA32_LBR_x_INFO.
 */
static const struct {
    uint8_t bit, type;
} kind_encodings[PMU_BRANCH__MAX] = {
    [PMU_BRANCH_CONDITIONAL] = { 0, 0 },
    [PMU_BRANCH_JUMP] = { 1, 2 },
    [PMU_BRANCH_INDIRECT_JUMP] = { 2, 1 },
    [PMU_BRANCH_CALL] = { 3, 4 },
    [PMU_BRANCH_INDIRECT_CALL] = { 4, 3 },
    [PMU_BRANCH_RETURN] = { 5, 5 },
    [PMU_BRANCH_FAR] = { 6, 8 },
};

static uint64_t get_control_mask(X86Pmu *pmu)
{
    return R_CTL_ENABLE_MASK | R_CTL_OS_MASK | R_CTL_USR_MASK |
           R_CTL_CALL_STACK_MASK | R_CTL_KINDS_MASK;
}

static uint64_t read_depth(X86Pmu *pmu, unsigned n)
{
    return pmu->state.lbr.depth;
}

/* Only one depth is supported, so a write only clears the entries. */
static void write_depth(X86Pmu *pmu, unsigned n, uint64_t value)
{
    memset(pmu->state.lbr.entry, 0, sizeof(pmu->state.lbr.entry));
}

static uint64_t get_depth_mask(X86Pmu *pmu)
{
    return pmu->state.lbr.depth;
}

static PmuBranch *get_entry(X86Pmu *pmu, unsigned n)
{
    return pmu_branches_get_entry(&pmu->state.lbr, n);
}

X86_PMU_ACCESSORS(control, pmu->state.lbr_control)
X86_PMU_ACCESSORS(from, get_entry(pmu, n)->from)
X86_PMU_ACCESSORS(to, get_entry(pmu, n)->to)

static uint64_t encode_info(const PmuBranch *branch)
{
    return FIELD_DP64(branch->written, INFO, MISPREDICTED,
                      branch->mispredicted) |
           FIELD_DP64(0, INFO, TYPE, kind_encodings[branch->kind].type);
}

static uint64_t read_info(X86Pmu *pmu, unsigned n)
{
    return encode_info(get_entry(pmu, n));
}

static void write_info(X86Pmu *pmu, unsigned n, uint64_t value)
{
    PmuBranch *branch = get_entry(pmu, n);

    branch->written = value;
    /* This kind has type 0, so the written type reads back unchanged. */
    branch->kind = PMU_BRANCH_CONDITIONAL;
    branch->mispredicted = FIELD_EX64(value, INFO, MISPREDICTED);
}

static const PmuField control_fields[] = {
    { "LBREn", 0, 1 }, PMU_FIELD(CTL, OS), PMU_FIELD(CTL, USR),
    PMU_FIELD(CTL, CALL_STACK), { "COND", 16, 1 }, { "NEAR_REL_JMP", 17, 1 },
    { "NEAR_IND_JMP", 18, 1 }, { "NEAR_REL_CALL", 19, 1 },
    { "NEAR_IND_CALL", 20, 1 }, { "NEAR_RET", 21, 1 },
    { "OTHER_BRANCH", 22, 1 }, { }
};

static const X86PmuMsr msrs[] = {
    { MSR_ARCH_LBR_CTL, "IA32_LBR_CTL", .fields = control_fields,
      .read = read_control, .write = write_control,
      .get_write_mask = get_control_mask },
    { MSR_ARCH_LBR_DEPTH, "IA32_LBR_DEPTH", .flags = PMU_REG_NONZERO_RESET,
      .read = read_depth, .write = write_depth,
      .get_write_mask = get_depth_mask },
    { MSR_ARCH_LBR_FROM_0, "IA32_LBR_#_FROM_IP", X86_PMU_EACH_LBR,
      .flags = X86_PMU_LBR_FLAGS, .read = read_from, .write = write_from },
    { MSR_ARCH_LBR_TO_0, "IA32_LBR_#_TO_IP", X86_PMU_EACH_LBR,
      .flags = X86_PMU_LBR_FLAGS, .read = read_to, .write = write_to },
    { MSR_ARCH_LBR_INFO_0, "IA32_LBR_#_INFO", X86_PMU_EACH_LBR,
      .flags = X86_PMU_LBR_FLAGS, .read = read_info, .write = write_info },
    { }
};

static void configure_ring(X86Pmu *pmu)
{
    uint64_t control = pmu->state.lbr_control;
    PmuBranchRing *ring = &pmu->state.lbr;

    if (!FIELD_EX64(control, CTL, ENABLE)) {
        return;
    }
    for (PmuBranchKind kind = 0; kind < PMU_BRANCH__MAX; kind++) {
        int bit = R_CTL_KINDS_SHIFT + kind_encodings[kind].bit;

        ring->kinds |= extract64(control, bit, 1) << kind;
    }
    ring->levels = x86_pmu_make_level_mask(FIELD_EX64(control, CTL, OS),
                                           FIELD_EX64(control, CTL, USR));
    ring->is_call_stack = FIELD_EX64(control, CTL, CALL_STACK);
}

/*
 * Set the ARCH_LBR flag here, and not in the CPU's features: QEMU's feature is
 * for KVM, and would add XSAVE state.
 */
static void update_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                         uint32_t regs[4])
{
    if (leaf == 7 && subleaf == 0 &&
        pmu->cpu->env.cpuid_level >= CPUID_LBR_LEAF) {
        regs[R_EDX] |= CPUID_7_0_EDX_ARCH_LBR;
    } else if (leaf == CPUID_LBR_LEAF) {
        regs[R_EAX] = LEAF_EAX_LIP |
                      BIT(pmu->model->lbr.depth / DEPTH_STEP - 1);
        regs[R_EBX] = LEAF_EBX;
        regs[R_ECX] = LEAF_ECX;
    }
}

const X86PmuLbrOps x86_lbr_arch_ops = {
    .msrs = msrs,
    .required_features = X86_PMU_FULL_WIDTH | X86_PMU_EMULATION,
    .debugctl_mask = R_DEBUGCTL_FREEZE_LBRS_ON_PMI_MASK,
    .configure_ring = configure_ring,
    .encode_info = encode_info,
    .update_cpuid = update_cpuid,
};
