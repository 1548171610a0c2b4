/*
 * How the virt board wires and describes SPE and the SMMU's counter group
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_ARM_VIRT_PMU_H
#define HW_ARM_VIRT_PMU_H

#include "hw/arm/smmuv3-pmcg.h"
#include "hw/arm/virt.h"

/*
 * Once all devices are there, and before the device tree is loaded.  The GIC
 * has so many @spis.
 */
void virt_pmu_machine_done(VirtMachineState *vms, unsigned spis);

/* For the MADT.  Returns: the INTID of the SPE of @cpu, or 0 if it has none. */
uint32_t virt_pmu_spe_interrupt(ARMCPU *cpu);

/* Append the group's node to the IORT, if there is a group. */
void virt_pmu_build_iort(GArray *table, VirtMachineState *vms, uint32_t id,
                         uint32_t smmu_offset);

#endif
