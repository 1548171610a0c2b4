/*
 * x86 PMUs: the DEBUGCTL MSR
 *
 * This follows the SDM, volume 3B, under "IA32_DEBUGCTL MSR".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"

const PmuField x86_pmu_debugctl_fields[] = {
    PMU_FIELD(DEBUGCTL, LBR), PMU_FIELD(DEBUGCTL, BTF), PMU_FIELD(DEBUGCTL, TR),
    PMU_FIELD(DEBUGCTL, BTS), PMU_FIELD(DEBUGCTL, BTINT),
    PMU_FIELD(DEBUGCTL, BTS_OFF_OS), PMU_FIELD(DEBUGCTL, BTS_OFF_USR),
    PMU_FIELD(DEBUGCTL, FREEZE_LBRS_ON_PMI),
    PMU_FIELD(DEBUGCTL, FREEZE_PERFMON_ON_PMI), PMU_FIELD(DEBUGCTL, UNCORE_PMI),
    { }
};

uint64_t x86_pmu_get_debugctl_mask(X86Pmu *pmu)
{
    const X86PmuModel *model = pmu->model;

    return R_DEBUGCTL_BTF_MASK |
           (model->lbr.ops ? model->lbr.ops->debugctl_mask : 0) |
           (model->ops->get_debugctl_mask ? model->ops->get_debugctl_mask(pmu)
                                          : 0);
}

uint64_t x86_pmu_read_debugctl(X86Pmu *pmu, unsigned n)
{
    return pmu->state.debugctl;
}

/* A write ignores unimplemented bits, as it does in QEMU without a PMU. */
void x86_pmu_write_debugctl(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.debugctl = value & x86_pmu_get_debugctl_mask(pmu);
}
