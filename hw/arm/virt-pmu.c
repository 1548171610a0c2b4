/*
 * How the virt board wires and describes SPE and the SMMU's counter group
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/acpi/aml-build.h"
#include "hw/arm/bsa.h"
#include "hw/arm/fdt.h"
#include "hw/arm/virt-pmu.h"
#include "hw/core/platform-bus.h"
#include "system/device_tree.h"
#include "target/arm/cpu.h"
#include "target/arm/pmu/hooks.h"

/* PPI 5, as Arm's Base System Architecture recommends. */
#define SPE_INTID 21

/* The node of a counter group, in Arm's IO Remapping Table (DEN 0049). */
#define IORT_PMCG          5
#define IORT_PMCG_REVISION 2
#define IORT_PMCG_SIZE     40

uint32_t virt_pmu_spe_interrupt(ARMCPU *cpu)
{
    return arm_pmu_has_spe(cpu) ? SPE_INTID : 0;
}

static void add_spe(VirtMachineState *vms, unsigned spis)
{
    MachineState *ms = MACHINE(vms);
    uint32_t flags = GIC_FDT_IRQ_FLAGS_LEVEL_HI;

    /* The GIC's inputs are the SPIs, and then each CPU's own interrupts. */
    for (unsigned n = 0; n < ms->smp.cpus; n++) {
        qdev_connect_gpio_out_named(
            DEVICE(qemu_get_cpu(n)), ARM_SPE_INTERRUPT, 0,
            qdev_get_gpio_in(vms->gic, spis + n * GIC_INTERNAL + SPE_INTID));
    }
    if (vms->gic_version == VIRT_GIC_VERSION_2) {
        flags |= (BIT(ms->smp.cpus) - 1) << GIC_FDT_IRQ_PPI_CPU_START;
    }
    qemu_fdt_add_subnode(ms->fdt, "/spe-pmu");
    qemu_fdt_setprop_string(ms->fdt, "/spe-pmu", "compatible",
                            "arm,statistical-profiling-extension-v1");
    qemu_fdt_setprop_cells(ms->fdt, "/spe-pmu", "interrupts",
                           GIC_FDT_IRQ_TYPE_PPI, INTID_TO_PPI(SPE_INTID),
                           flags);
}

static hwaddr group_address(const VirtMachineState *vms)
{
    return vms->memmap[VIRT_PLATFORM_BUS].base + platform_bus_get_mmio_addr(
        PLATFORM_BUS_DEVICE(vms->platform_bus_dev),
        SYS_BUS_DEVICE(smmu_pmcg_device()), 0);
}

static uint32_t group_spi(const VirtMachineState *vms)
{
    return vms->irqmap[VIRT_PLATFORM_BUS] + platform_bus_get_irqn(
        PLATFORM_BUS_DEVICE(vms->platform_bus_dev),
        SYS_BUS_DEVICE(smmu_pmcg_device()), 0);
}

static void add_group(VirtMachineState *vms)
{
    g_autofree char *node = g_strdup_printf("/pmu@%" PRIx64,
                                            group_address(vms));
    void *fdt = MACHINE(vms)->fdt;

    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", "arm,smmu-v3-pmcg");
    qemu_fdt_setprop_sized_cells(fdt, node, "reg", 2, group_address(vms), 2,
                                 SMMU_PMCG_SIZE);
    qemu_fdt_setprop_cells(fdt, node, "interrupts", GIC_FDT_IRQ_TYPE_SPI,
                           group_spi(vms), GIC_FDT_IRQ_FLAGS_EDGE_LO_HI);
}

void virt_pmu_machine_done(VirtMachineState *vms, unsigned spis)
{
    if (arm_pmu_has_spe(ARM_CPU(first_cpu))) {
        add_spe(vms, spis);
    }
    if (smmu_pmcg_device()) {
        add_group(vms);
    }
}

void virt_pmu_build_iort(GArray *table, VirtMachineState *vms, uint32_t id,
                         uint32_t smmu_offset)
{
    if (!smmu_pmcg_device()) {
        return;
    }
    build_append_int_noprefix(table, IORT_PMCG, 1);
    build_append_int_noprefix(table, IORT_PMCG_SIZE, 2);
    build_append_int_noprefix(table, IORT_PMCG_REVISION, 1);
    build_append_int_noprefix(table, id, 4);
    build_append_int_noprefix(table, 0, 8); /* no mappings, as it has no MSI */
    build_append_int_noprefix(table, group_address(vms), 8);
    build_append_int_noprefix(table, group_spi(vms) + GIC_INTERNAL, 4);
    build_append_int_noprefix(table, smmu_offset, 4);
    build_append_int_noprefix(table, 0, 8); /* no second page */
}
