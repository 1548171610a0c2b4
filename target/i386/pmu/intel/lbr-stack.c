/*
 * Intel's last branch record (LBR) stack, from Nehalem to Ice Lake
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under "Last
 * Branch, Interrupt, and Exception Recording" for each of those CPUs.
 * MSR_LASTBRANCH_TOS holds the index of the newest entry.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "pmu/common/branches.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/intel/lbr-stack.h"

#define MSR_LBR_SELECT 0x1c8
#define MSR_LBR_TOS    0x1c9
#define MSR_LBR_FROM0  0x680
#define MSR_LBR_TO0    0x6c0
#define MSR_LBR_INFO0  0xdc0

/* These flags are in FROM_IP or, from format 5 on, in LBR_INFO. */
FIELD(LBR, TSX, 61, 2)
FIELD(LBR, MISPREDICTED, 63, 1)

#define FORMAT_TSX  4
#define FORMAT_INFO 5

static uint64_t get_select_mask(X86Pmu *pmu)
{
    return MAKE_64BIT_MASK(0, R_LBR_SELECT_CALL_STACK_SHIFT +
                              pmu->model->lbr.has_call_stack);
}

X86_PMU_ACCESSORS(select, pmu->state.lbr_select)
X86_PMU_ACCESSORS(to, pmu->state.lbr.entry[n].to)

static uint64_t read_top(X86Pmu *pmu, unsigned n)
{
    return pmu->state.lbr.top;
}

static void write_top(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.lbr.top = value & (pmu->model->lbr.depth - 1);
}

static bool has_info_msrs(X86Pmu *pmu)
{
    return pmu->model->lbr.format == FORMAT_INFO;
}

static uint64_t encode_info(const PmuBranch *branch)
{
    return FIELD_DP64(branch->written, LBR, MISPREDICTED, branch->mispredicted);
}

static uint64_t read_info(X86Pmu *pmu, unsigned n)
{
    return encode_info(&pmu->state.lbr.entry[n]);
}

static void write_info(X86Pmu *pmu, unsigned n, uint64_t value)
{
    PmuBranch *branch = &pmu->state.lbr.entry[n];

    branch->written = value;
    branch->mispredicted = FIELD_EX64(value, LBR, MISPREDICTED);
}

/* Return the bits of FROM_IP that hold flags, in formats without LBR_INFO. */
static uint64_t get_from_flags_mask(X86Pmu *pmu)
{
    return has_info_msrs(pmu) ? 0 : R_LBR_MISPREDICTED_MASK |
           (pmu->model->lbr.format == FORMAT_TSX ? R_LBR_TSX_MASK : 0);
}

static uint64_t read_from(X86Pmu *pmu, unsigned n)
{
    return (pmu->state.lbr.entry[n].from & ~get_from_flags_mask(pmu)) |
           (read_info(pmu, n) & get_from_flags_mask(pmu));
}

static void write_from(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.lbr.entry[n].from = value;
    if (!has_info_msrs(pmu)) {
        write_info(pmu, n, value);
    }
}

static const X86PmuMsr msrs[] = {
    { MSR_LBR_SELECT, "MSR_LBR_SELECT", .fields = x86_pmu_lbr_select_fields,
      .read = read_select, .write = write_select,
      .get_write_mask = get_select_mask },
    { MSR_LBR_TOS, "MSR_LASTBRANCH_TOS", .flags = X86_PMU_LBR_FLAGS,
      .read = read_top, .write = write_top },
    { MSR_LBR_FROM0, "MSR_LASTBRANCH_#_FROM_IP", X86_PMU_EACH_LBR,
      .flags = X86_PMU_LBR_FLAGS, .read = read_from, .write = write_from },
    { MSR_LBR_TO0, "MSR_LASTBRANCH_#_TO_IP", X86_PMU_EACH_LBR,
      .flags = X86_PMU_LBR_FLAGS, .read = read_to, .write = write_to },
    { MSR_LBR_INFO0, "MSR_LBR_INFO_#", X86_PMU_EACH_LBR,
      .required_features = X86_PMU_V4, .flags = X86_PMU_LBR_FLAGS,
      .read = read_info, .write = write_info },
    { }
};

static void configure_ring(X86Pmu *pmu)
{
    if (FIELD_EX64(pmu->state.debugctl, DEBUGCTL, LBR)) {
        x86_pmu_apply_lbr_select(&pmu->state.lbr, pmu->state.lbr_select);
    }
}

/* A guest needs IA32_PERF_CAPABILITIES to detect the format of the records. */
const X86PmuLbrOps x86_lbr_stack_ops = {
    .msrs = msrs,
    .required_features = X86_PMU_FULL_WIDTH,
    .debugctl_mask = R_DEBUGCTL_LBR_MASK | R_DEBUGCTL_FREEZE_LBRS_ON_PMI_MASK,
    .configure_ring = configure_ring,
    .encode_info = encode_info,
    .has_own_vmstate = true,
};

/*
 * Copy the MSR values to X86Pmu.migrated_lbr, and return true if any of them is
 * not 0.
 */
static bool is_vmstate_needed(void *opaque)
{
    static const X86PmuLbrState zero_state;
    X86Pmu *pmu = opaque;
    X86PmuLbrState *saved = &pmu->migrated_lbr;

    if (pmu->model->lbr.ops != &x86_lbr_stack_ops) {
        return false;
    }
    *saved = (X86PmuLbrState) { pmu->state.lbr_select, pmu->state.lbr.top };
    for (unsigned n = 0; n < pmu->model->lbr.depth; n++) {
        saved->from[n] = read_from(pmu, n);
        saved->to[n] = read_to(pmu, n);
        saved->info[n] = has_info_msrs(pmu) ? read_info(pmu, n) : 0;
    }
    return memcmp(saved, &zero_state, sizeof(zero_state)) != 0;
}

static bool is_vmstate_valid(void *opaque, int version_id)
{
    X86Pmu *pmu = opaque;

    return pmu->migrated_lbr.top < pmu->model->lbr.depth &&
           !(pmu->migrated_lbr.select & ~get_select_mask(pmu));
}

static int restore_entries(void *opaque, int version_id)
{
    X86Pmu *pmu = opaque;
    const X86PmuLbrState *saved = &pmu->migrated_lbr;

    write_select(pmu, 0, saved->select);
    write_top(pmu, 0, saved->top);
    for (unsigned n = 0; n < pmu->model->lbr.depth; n++) {
        write_info(pmu, n, saved->info[n]);
        write_from(pmu, n, saved->from[n]);
        write_to(pmu, n, saved->to[n]);
    }
    return 0;
}

const VMStateDescription vmstate_x86_pmu_lbr = {
    .name = "x86-vpmu/lbr",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = is_vmstate_needed,
    .post_load = restore_entries,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(migrated_lbr.select, X86Pmu),
        VMSTATE_UINT64(migrated_lbr.top, X86Pmu),
        VMSTATE_VALIDATE("branch records in range", is_vmstate_valid),
        VMSTATE_UINT64_ARRAY(migrated_lbr.from, X86Pmu, X86_PMU_MAX_LBR),
        VMSTATE_UINT64_ARRAY(migrated_lbr.to, X86Pmu, X86_PMU_MAX_LBR),
        VMSTATE_UINT64_ARRAY(migrated_lbr.info, X86Pmu, X86_PMU_MAX_LBR),
        VMSTATE_END_OF_LIST()
    },
};
