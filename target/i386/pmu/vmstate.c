/*
 * x86 PMUs: migration
 *
 * The simulated caches and branch predictor are not migrated, and start cold
 * after a load.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/error-report.h"
#include "migration/vmstate.h"
#include "pmu/common/branches.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/intel/lbr-stack.h"
#include "pmu/intel/pebs.h"
#include "hw/pmu/core/vmstate.h"

static void get_identity(const X86Pmu *pmu, X86PmuIdentity *identity)
{
    strpadcpy((char *)identity->name, sizeof(identity->name), pmu->model->name,
              '\0');
    identity->features = pmu->features & ~X86_PMU_EMULATION;
}

static int save_identity(void *opaque)
{
    X86Pmu *pmu = opaque;

    get_identity(pmu, &pmu->migrated);
    return 0;
}

static bool is_identity_compatible(void *opaque, int version_id)
{
    X86Pmu *pmu = opaque;
    const X86PmuIdentity *saved = &pmu->migrated;
    X86PmuIdentity expected;

    get_identity(pmu, &expected);
    /* A guest that was saved without precise sampling never uses it. */
    expected.features &= saved->features | ~X86_PMU_PRECISE;
    /* A guest to which KVM offered no full-width writes never uses them. */
    if (pmu->kvm_mode == X86_PMU_KVM_NATIVE) {
        expected.features &= saved->features | ~X86_PMU_FULL_WIDTH;
    }
    if (memcmp(saved->name, expected.name, sizeof(expected.name)) != 0 ||
        saved->features != expected.features) {
        error_report("vpmu: the saved PMU is %.*s with features 0x%x, but this "
                     "CPU's is %s with 0x%x: use the same -cpu option",
                     (int)sizeof(saved->name), saved->name, saved->features,
                     pmu->model->name, expected.features);
        return false;
    }
    return true;
}

static int restore_counters(void *opaque, int version_id)
{
    X86Pmu *pmu = opaque;
    const X86PmuOps *ops = pmu->model->ops;
    bool valid = !ops->is_state_valid || ops->is_state_valid(pmu);

    valid &= !(pmu->state.debugctl & ~x86_pmu_get_debugctl_mask(pmu));
    for (unsigned n = 0; n < pmu->general_count; n++) {
        valid &= !(pmu->state.selector[n] & ~ops->get_selector_mask(pmu));
    }
    if (!valid) {
        error_report("vpmu: a saved register has reserved bits set");
        return -EINVAL;
    }

    pmu_cpu_begin_after_load(&pmu->vcpu);
    pmu->svme = pmu->cpu->env.efer & MSR_EFER_SVME;
    pmu->observed_status = 0;
    x86_pmu_decode_selectors(pmu);
    x86_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return 0;
}

static const VMStateDescription vmstate_x86_pmu = {
    .name = "x86-vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = save_identity,
    .post_load = restore_counters,
    .fields = (const VMStateField[]) {
        VMSTATE_BUFFER(migrated.name, X86Pmu),
        VMSTATE_UINT32(migrated.features, X86Pmu),
        VMSTATE_VALIDATE("same PMU", is_identity_compatible),
        VMSTATE_PMU_BANK(vcpu.bank, X86Pmu),
        VMSTATE_UINT64_ARRAY(state.selector, X86Pmu, X86_PMU_MAX_GENERAL),
        VMSTATE_UINT64_ARRAY(state.offcore, X86Pmu, X86_PMU_MAX_OFFCORE),
        VMSTATE_UINT64(state.fixed_ctrl, X86Pmu),
        VMSTATE_UINT64(state.global_ctrl, X86Pmu),
        VMSTATE_UINT64(state.global_status, X86Pmu),
        VMSTATE_UINT64(state.debugctl, X86Pmu),
        VMSTATE_END_OF_LIST()
    },
    .subsections = (const VMStateDescription * const []) {
        &vmstate_x86_pmu_lbr,
        &vmstate_x86_pmu_branches,
        &vmstate_x86_pmu_pebs,
        NULL
    },
};

const VMStateDescription vmstate_x86_cpu_vpmu =
    VMSTATE_PMU_SUBSECTION(X86CPU, vpmu_state, vmstate_x86_pmu, X86Pmu);
