/*
 * A DesignWare PCIe root port, with the PMU of its RAS DES capability
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"
#include "qemu/error-report.h"
#include "qemu/range.h"
#include "hw/pci/msi.h"
#include "hw/core/qdev-properties.h"
#include "hw/pmu/core/vmstate.h"
#include "dwc_pcie_pmu.h"

#define AER_OFFSET 0x100
#define ACS_OFFSET (AER_OFFSET + PCI_ERR_SIZEOF)
#define DES_OFFSET 0x150
#define DES_SIZE 0x100
#define DES_HEADER (DES_SIZE << 20 | 4 << 16 | 2)   /* revision 4 of ID 2 */

#define FIRST_REGISTER (DES_OFFSET + DWC_LANE_CONTROL)
#define REGISTERS_SIZE (DWC_REGISTERS_END - DWC_LANE_CONTROL)

static PCIDeviceClass *base_class(void)
{
    return PCI_DEVICE_CLASS(object_class_by_name(TYPE_PCIE_ROOT_PORT));
}

static uint32_t port_config_read(PCIDevice *dev, uint32_t address, int size)
{
    DwcPciePort *port = DWC_PCIE_PORT(dev);

    if (ranges_overlap(address, size, FIRST_REGISTER, REGISTERS_SIZE)) {
        dwc_counters_settle(port);
        for (unsigned at = DWC_LANE_CONTROL; at < DWC_REGISTERS_END; at += 4) {
            if (ranges_overlap(address, size, DES_OFFSET + at, 4)) {
                pci_set_long(dev->config + DES_OFFSET + at,
                             dwc_counters_read(port, at));
            }
        }
    }
    return pci_default_read_config(dev, address, size);
}

/* Move @bits of an access at @address to their place in the register @at. */
static uint32_t align_to(unsigned at, uint32_t address, uint32_t bits)
{
    at += DES_OFFSET;
    return address < at ? bits >> 8 * (at - address)
                        : bits << 8 * (address - at);
}

static void port_config_write(PCIDevice *dev, uint32_t address, uint32_t value,
                              int size)
{
    DwcPciePort *port = DWC_PCIE_PORT(dev);

    if (!ranges_overlap(address, size, FIRST_REGISTER, REGISTERS_SIZE)) {
        /* This may switch the slot's power, or reset what is in it. */
        base_class()->config_write(dev, address, value, size);
        dwc_link_update(port);
        return;
    }

    dwc_counters_settle(port);
    for (unsigned at = DWC_LANE_CONTROL; at < DWC_REGISTERS_END; at += 4) {
        if (ranges_overlap(address, size, DES_OFFSET + at, 4)) {
            uint32_t mask = align_to(at, address, MAKE_64BIT_MASK(0, 8 * size));
            uint32_t bits = align_to(at, address, value) & mask;

            dwc_counters_write(port, at, bits, mask);
        }
    }
}

/* The slot may be off, and then so is the new device. */
static void port_plug(HotplugHandler *handler, DeviceState *dev, Error **errp)
{
    pcie_cap_slot_plug_cb(handler, dev, errp);
    dwc_link_update(DWC_PCIE_PORT(handler));
}

static void port_reset_hold(Object *obj, ResetType type)
{
    PCIE_ROOT_PORT_GET_CLASS(obj)->parent_phases.hold(obj, type);
    dwc_counters_reset(DWC_PCIE_PORT(obj));
    dwc_link_update(DWC_PCIE_PORT(obj));
}

/* The IDs are the Yitian 710's, which every version of Linux's driver takes. */
#define DEFAULT_VENDOR 0x1ded
#define DEFAULT_DEVICE 0x8000

/* Linux 7 rescues the narrow counter of this vendor alone. */
#define PICOHEART_VENDOR 0x20fa

static bool check_properties(DwcPciePort *port, Error **errp)
{
    PCIBus *bus = pci_get_bus(PCI_DEVICE(port));

    if (port->time_counter_bits < 1 || port->time_counter_bits > 64) {
        error_setg(errp, "time-counter-bits must be from 1 to 64, not %u",
                   port->time_counter_bits);
    } else if (!is_power_of_2(port->lanes) || port->lanes > DWC_MAX_LANES) {
        error_setg(errp, "lanes must be 1, 2, 4, 8 or 16, not %u", port->lanes);
    } else if (!port->clock_hz) {
        error_setg(errp, "clock-frequency must be at least 1 Hz");
    } else if (port->vendor_id == 0 || port->vendor_id == UINT16_MAX) {
        error_setg(errp, "vendor-id must be from 1 to 0xfffe, as 0x%x means "
                   "that there is no device", port->vendor_id);
    } else if (!pci_bus_is_root(bus) ||
               !pci_bus_allows_extended_config_space(bus)) {
        error_setg(errp, "bus '%s' is no PCI Express root bus; use pcie.0 of "
                   "a machine such as q35 or virt", BUS(bus)->name);
    } else {
        return true;
    }
    return false;
}

static void port_realize(PCIDevice *dev, Error **errp)
{
    ERRP_GUARD();
    DwcPciePort *port = DWC_PCIE_PORT(dev);

    if (!check_properties(port, errp)) {
        return;
    }
    if (port->picoheart && port->vendor_id == DEFAULT_VENDOR) {
        port->vendor_id = PICOHEART_VENDOR;
    }
    PCIE_SLOT(dev)->speed = QEMU_PCI_EXP_LNK_16GT;
    PCIE_SLOT(dev)->width = port->lanes;
    base_class()->realize(dev, errp);
    if (*errp) {
        return;
    }

    pci_config_set_vendor_id(dev->config, port->vendor_id);
    pci_config_set_device_id(dev->config, port->device_id);
    pcie_add_capability(dev, PCI_EXT_CAP_ID_VNDR, 1, DES_OFFSET, DES_SIZE);
    pci_set_long(dev->config + DES_OFFSET + PCI_VNDR_HEADER, DES_HEADER);
    /* These bytes hold whatever was last read; migration is not to compare. */
    memset(dev->cmask + FIRST_REGISTER, 0, REGISTERS_SIZE);

    dwc_counters_init(port);
    dwc_link_init(port);
}

static void port_exit(PCIDevice *dev)
{
    dwc_link_exit(DWC_PCIE_PORT(dev));
    dwc_counters_exit(DWC_PCIE_PORT(dev));
    base_class()->exit(dev);
}

static int port_interrupts_init(PCIDevice *dev, Error **errp)
{
    return msi_init(dev, 0, 1, true, false, errp);
}

static int port_pre_save(void *port)
{
    dwc_counters_settle(port);
    return 0;
}

static int port_post_load(void *port, int version)
{
    if (!dwc_counters_resume(port)) {
        error_report("the saved state of a " TYPE_DWC_PCIE_PORT " is corrupt");
        return -EINVAL;
    }
    return pcie_cap_slot_post_load(port, version);
}

static int port_pre_load(void *opaque)
{
    DWC_PCIE_PORT(opaque)->lane.literal_commands = false;
    return 0;
}

static bool has_literal_commands(void *opaque)
{
    return DWC_PCIE_PORT(opaque)->lane.literal_commands;
}

static const VMStateDescription vmstate_literal_commands = {
    .name = TYPE_DWC_PCIE_PORT "/literal-commands",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = has_literal_commands,
    .fields = (const VMStateField[]) {
        VMSTATE_BOOL(lane.literal_commands, DwcPciePort),
        VMSTATE_END_OF_LIST()
    }
};

static const VMStateDescription vmstate_port = {
    .name = TYPE_DWC_PCIE_PORT,
    .priority = MIG_PRI_PCI_BUS,
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = port_pre_save,
    .pre_load = port_pre_load,
    .post_load = port_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_SETTING("time-counter-bits", time_counter_bits,
                            DwcPciePort),
        VMSTATE_PMU_SETTING("lanes", lanes, DwcPciePort),
        VMSTATE_PMU_SETTING("clock-frequency", clock_hz, DwcPciePort),
        VMSTATE_PCI_DEVICE(parent_obj.parent_obj.parent_obj.parent_obj,
                           DwcPciePort),
        VMSTATE_STRUCT(parent_obj.parent_obj.parent_obj.parent_obj.exp.aer_log,
                       DwcPciePort, 0, vmstate_pcie_aer_log, PCIEAERLog),
        VMSTATE_UINT8(link.state, DwcPciePort),
        VMSTATE_UINT32(lane.control, DwcPciePort),
        VMSTATE_UINT16_ARRAY(lane.running, DwcPciePort, DWC_LANE_EVENTS),
        VMSTATE_UINT32_2DARRAY(lane.value, DwcPciePort, DWC_LANE_EVENTS,
                               DWC_MAX_LANES),
        VMSTATE_UINT32(time.control, DwcPciePort),
        VMSTATE_UINT64(time.counter.value, DwcPciePort),
        VMSTATE_UINT8(time.odd_bytes, DwcPciePort),
        VMSTATE_BOOL(time.stuck, DwcPciePort),
        VMSTATE_INT64(time.since, DwcPciePort),
        VMSTATE_INT64(time.end, DwcPciePort),
        VMSTATE_END_OF_LIST()
    },
    .subsections = (const VMStateDescription * const []) {
        &vmstate_literal_commands,
        NULL
    }
};

void qmp_pmu_inject_pcie(const char *id, uint16_t event, bool has_lane,
                         uint8_t lane, uint64_t count, Error **errp)
{
    Object *obj = object_resolve_path_at(machine_get_container("peripheral"),
                                         id);

    if (!object_dynamic_cast(obj, TYPE_DWC_PCIE_PORT)) {
        error_setg(errp, "'%s' is not the ID or QOM path of a "
                   TYPE_DWC_PCIE_PORT, id);
    } else if (has_lane) {
        dwc_counters_inject_lane(DWC_PCIE_PORT(obj), event, lane, count, errp);
    } else {
        dwc_counters_inject_time(DWC_PCIE_PORT(obj), event, count, errp);
    }
}

static const Property port_properties[] = {
    DEFINE_PROP_UINT32("time-counter-bits", DwcPciePort, time_counter_bits, 64),
    DEFINE_PROP_UINT32("lanes", DwcPciePort, lanes, DWC_MAX_LANES),
    DEFINE_PROP_UINT32("clock-frequency", DwcPciePort, clock_hz, 250000000),
    DEFINE_PROP_UINT16("vendor-id", DwcPciePort, vendor_id, DEFAULT_VENDOR),
    DEFINE_PROP_UINT16("device-id", DwcPciePort, device_id, DEFAULT_DEVICE),
    DEFINE_PROP_BOOL("legacy-lane-enable", DwcPciePort, legacy_lane_enable,
                     true),
    DEFINE_PROP_BOOL("picoheart", DwcPciePort, picoheart, false),
    DEFINE_PROP_BOOL("check", DwcPciePort, check, false),
};

static void port_class_init(ObjectClass *klass, const void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);
    PCIDeviceClass *pci = PCI_DEVICE_CLASS(klass);
    PCIERootPortClass *root = PCIE_ROOT_PORT_CLASS(klass);

    dc->desc = "DesignWare PCI Express root port with a PMU";
    dc->vmsd = &vmstate_port;
    device_class_set_props(dc, port_properties);
    resettable_class_set_parent_phases(RESETTABLE_CLASS(klass), NULL,
                                       port_reset_hold, NULL,
                                       &root->parent_phases);
    HOTPLUG_HANDLER_CLASS(klass)->plug = port_plug;
    dwc_debug_class_init(PMU_DEVICE_CLASS(klass));

    pci->vendor_id = DEFAULT_VENDOR;
    pci->device_id = DEFAULT_DEVICE;
    pci->realize = port_realize;
    pci->exit = port_exit;
    pci->config_read = port_config_read;
    pci->config_write = port_config_write;

    root->interrupts_init = port_interrupts_init;
    root->interrupts_uninit = msi_uninit;
    root->aer_offset = AER_OFFSET;
    root->acs_offset = ACS_OFFSET;
}

static const TypeInfo port_types[] = {
    {
        .name = TYPE_DWC_PCIE_PORT,
        .parent = TYPE_PCIE_ROOT_PORT,
        .instance_size = sizeof(DwcPciePort),
        .class_init = port_class_init,
        .interfaces = (InterfaceInfo[]) { { TYPE_PMU_DEVICE }, { } },
    },
};

DEFINE_TYPES(port_types)
