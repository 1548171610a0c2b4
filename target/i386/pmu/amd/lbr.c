/*
 * AMD's last branch records, LbrExtV2, from Zen 4 on
 *
 * This follows Linux's arch/x86/events/amd/lbr.c.  Entry 0 is the newest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/amd/lbr.h"
#include "pmu/common/branches.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"

#define MSR_LBR_SELECT   0xc000010e
#define MSR_DBG_EXTN_CFG 0xc000010f
#define MSR_LBR_FROM0    0xc0010300
#define MSR_LBR_TO0      0xc0010301

FIELD(EXTN_CFG, LBRV2EN, 6, 1)

FIELD(FROM, MISPREDICTED, 63, 1)
FIELD(TO, ADDRESS, 0, 61)
FIELD(TO, VALID, 63, 1)

/* The following are the fields of CPUID leaf 80000022H. */
FIELD(LEAF_EAX, LBR, 1, 1)
FIELD(LEAF_EAX, FREEZE, 2, 1)
FIELD(LEAF_EBX, DEPTH, 4, 6)

#define SELECT_MASK 0x1ff

static uint64_t read_select(X86Pmu *pmu, unsigned n)
{
    return pmu->state.lbr_select;
}

static void write_select(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.lbr_select = value & SELECT_MASK;
}

static uint64_t read_control(X86Pmu *pmu, unsigned n)
{
    return pmu->state.lbr_control;
}

static void write_control(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.lbr_control = value & R_EXTN_CFG_LBRV2EN_MASK;
}

static uint64_t read_from(X86Pmu *pmu, unsigned n)
{
    const PmuBranch *branch = pmu_branches_get_entry(&pmu->state.lbr, n);

    return FIELD_DP64(branch->from, FROM, MISPREDICTED, branch->mispredicted);
}

static void write_from(X86Pmu *pmu, unsigned n, uint64_t value)
{
    PmuBranch *branch = pmu_branches_get_entry(&pmu->state.lbr, n);

    branch->from = value;
    branch->mispredicted = FIELD_EX64(value, FROM, MISPREDICTED);
}

/*
 * A value that the guest wrote is stored in PmuBranch.written, and reads back
 * unchanged.
 */
static uint64_t read_to(X86Pmu *pmu, unsigned n)
{
    const PmuBranch *branch = pmu_branches_get_entry(&pmu->state.lbr, n);

    return branch->to ? (branch->to & R_TO_ADDRESS_MASK) | R_TO_VALID_MASK
                      : branch->written;
}

static void write_to(X86Pmu *pmu, unsigned n, uint64_t value)
{
    PmuBranch *branch = pmu_branches_get_entry(&pmu->state.lbr, n);

    branch->to = 0;
    branch->written = value;
}

static const PmuField control_fields[] = { PMU_FIELD(EXTN_CFG, LBRV2EN), { } };

static const X86PmuMsr msrs[] = {
    { MSR_LBR_SELECT, "LBR_SELECT", .fields = x86_pmu_lbr_select_fields,
      .read = read_select, .write = write_select },
    { MSR_DBG_EXTN_CFG, "DBG_EXTN_CFG", .fields = control_fields,
      .read = read_control, .write = write_control },
    { MSR_LBR_FROM0, "LBR_FROM#", X86_PMU_EACH_LBR, 2,
      .flags = X86_PMU_LBR_FLAGS, .read = read_from, .write = write_from },
    { MSR_LBR_TO0, "LBR_TO#", X86_PMU_EACH_LBR, 2,
      .flags = X86_PMU_LBR_FLAGS, .read = read_to, .write = write_to },
    { }
};

static void configure_ring(X86Pmu *pmu)
{
    if (FIELD_EX64(pmu->state.lbr_control, EXTN_CFG, LBRV2EN)) {
        x86_pmu_apply_lbr_select(&pmu->state.lbr, pmu->state.lbr_select);
    }
}

static void update_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                         uint32_t regs[4])
{
    if (leaf == 0x80000022) {
        regs[R_EAX] |= R_LEAF_EAX_LBR_MASK | R_LEAF_EAX_FREEZE_MASK;
        regs[R_EBX] = FIELD_DP32(regs[R_EBX], LEAF_EBX, DEPTH,
                                 pmu->model->lbr.depth);
    }
}

const X86PmuLbrOps x86_lbr_amd_ops = {
    .msrs = msrs,
    .required_features = X86_PMU_PERFMON_V2 | X86_PMU_EMULATION,
    .debugctl_mask = R_DEBUGCTL_FREEZE_LBRS_ON_PMI_MASK,
    .configure_ring = configure_ring,
    .update_cpuid = update_cpuid,
};
