/*
 * Arm PMUv3: migration
 *
 * The registers migrate in the CPU's own register list.  This subsection adds
 * the state that no register shows.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/vmstate.h"
#include "brbe.h"
#include "counters.h"
#include "state.h"
#include "hooks.h"

static int pmu_pre_save(void *opaque)
{
    ArmPmu *pmu = opaque;

    pmu->migrated.pmcr = pmu->cpu->isar.reset_pmcr_el0;
    pmu->migrated.version = pmu->version;
    return 0;
}

static bool validate_pmu_identity(void *opaque, int version_id)
{
    ArmPmu *pmu = opaque;
    uint32_t pmcr = pmu->cpu->isar.reset_pmcr_el0;

    if (pmu->migrated.pmcr != pmcr || pmu->migrated.version != pmu->version) {
        error_report("vpmu: the saved PMU has PMCR 0x%x and PMUVer %u, but "
                     "this CPU's has 0x%x and %u: use the same -cpu option",
                     pmu->migrated.pmcr, pmu->migrated.version, pmcr,
                     pmu->version);
        return false;
    }
    return true;
}

static const VMStateDescription vmstate_arm_pmu = {
    .name = "arm-vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmu_pre_save,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT32(migrated.pmcr, ArmPmu),
        VMSTATE_UINT32(migrated.version, ArmPmu),
        VMSTATE_VALIDATE("the same PMU", validate_pmu_identity),
        VMSTATE_BOOL(line, ArmPmu),
        VMSTATE_PMU_BANK(vcpu.bank, ArmPmu),
        VMSTATE_END_OF_LIST()
    },
    .subsections = (const VMStateDescription * const []) {
        &vmstate_arm_brbe,
        NULL
    },
};

const VMStateDescription vmstate_arm_cpu_vpmu =
    VMSTATE_PMU_SUBSECTION(ARMCPU, vpmu_state, vmstate_arm_pmu, ArmPmu);

/*
 * Reprogram the counters from the loaded registers.  The interrupt controller
 * restores its own copy of the interrupt line's level.
 */
void arm_pmu_post_load(ARMCPU *cpu)
{
    ArmPmu *pmu = cpu->vpmu_state;

    if (pmu) {
        pmu->irq_requested = arm_pmu_is_irq_requested(pmu);
        pmu_cpu_begin_after_load(&pmu->vcpu);
        arm_pmu_reprogram_counters(pmu);
        pmu_cpu_commit(&pmu->vcpu);
    }
}
