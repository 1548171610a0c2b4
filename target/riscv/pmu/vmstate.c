/*
 * RISC-V PMU: migration
 *
 * A pending overflow interrupt is in mip, which the target itself migrates.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/vmstate.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

static int pmu_pre_save(void *opaque)
{
    RiscvPmu *pmu = opaque;

    pmu->migrated_counters = pmu->counter_mask;
    return 0;
}

static int pmu_post_load(void *opaque, int version_id)
{
    RiscvPmu *pmu = opaque;

    if (pmu->migrated_counters != pmu->counter_mask) {
        error_report("vpmu: the saved PMU has other counters: use the same "
                     "pmu-mask and vpmu-counters");
        return -EINVAL;
    }
    if (pmu->inhibit & ~pmu->counter_mask) {
        error_report("vpmu: the saved mcountinhibit has reserved bits set");
        return -EINVAL;
    }
    for (unsigned n = 0; n < PMU_MAX_COUNTERS; n++) {
        if (pmu->config[n] & ~riscv_vpmu_get_config_write_mask(pmu, n)) {
            error_report("vpmu: saved counter %u needs a mode or an extension "
                         "that this CPU lacks: use the same -cpu option", n);
            return -EINVAL;
        }
    }

    pmu->unacknowledged_mask = 0;
    pmu_cpu_begin_after_load(&pmu->vcpu);
    riscv_vpmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return 0;
}

static const VMStateDescription vmstate_riscv_vpmu = {
    .name = "riscv-vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmu_pre_save,
    .post_load = pmu_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT32(migrated_counters, RiscvPmu),
        VMSTATE_PMU_BANK(vcpu.bank, RiscvPmu),
        VMSTATE_UINT32(inhibit, RiscvPmu),
        VMSTATE_UINT64_ARRAY(config, RiscvPmu, PMU_MAX_COUNTERS),
        VMSTATE_END_OF_LIST()
    },
};

const VMStateDescription vmstate_riscv_cpu_vpmu =
    VMSTATE_PMU_SUBSECTION(RISCVCPU, vpmu_state, vmstate_riscv_vpmu, RiscvPmu);
