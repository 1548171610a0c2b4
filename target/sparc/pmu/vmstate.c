/*
 * SPARC PMUs: migration
 *
 * QEMU does not migrate SOFTINT, which holds a pending overflow interrupt.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/error-report.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/vmstate.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

static int pmu_pre_save(void *opaque)
{
    SparcPmu *pmu = opaque;

    strpadcpy((char *)pmu->migrated_name, sizeof(pmu->migrated_name),
              pmu->model->name, '\0');
    pmu->migrated_softint = pmu->env->softint;
    return 0;
}

static int pmu_post_load(void *opaque, int version_id)
{
    SparcPmu *pmu = opaque;
    const char *name = (const char *)pmu->migrated_name;

    if (strncmp(name, pmu->model->name, sizeof(pmu->migrated_name)) != 0) {
        error_report("vpmu: the saved PMU is %.*s, but this CPU's is %s: use "
                     "the same -cpu option", (int)sizeof(pmu->migrated_name),
                     name, pmu->model->name);
        return -EINVAL;
    }
    if (pmu->pcr & ~sparc_pmu_get_pcr_write_mask(pmu->model)) {
        error_report("vpmu: the saved PCR has reserved bits set");
        return -EINVAL;
    }

    pmu->env->softint = pmu->migrated_softint;
    pmu->unacknowledged_mask = 0;
    pmu_cpu_begin_after_load(&pmu->vcpu);
    sparc_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return 0;
}

static const VMStateDescription vmstate_sparc_pmu = {
    .name = "sparc-vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmu_pre_save,
    .post_load = pmu_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_BUFFER(migrated_name, SparcPmu),
        VMSTATE_PMU_BANK(vcpu.bank, SparcPmu),
        VMSTATE_UINT64(pcr, SparcPmu),
        VMSTATE_UINT32(migrated_softint, SparcPmu),
        VMSTATE_END_OF_LIST()
    },
};

const VMStateDescription vmstate_sparc_cpu_vpmu =
    VMSTATE_PMU_SUBSECTION(SPARCCPU, vpmu_state, vmstate_sparc_pmu, SparcPmu);
