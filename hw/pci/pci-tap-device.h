/*
 * Handing a port's tap down to a new PCI device
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PCI_PCI_TAP_DEVICE_H
#define HW_PCI_PCI_TAP_DEVICE_H

#include "hw/pci/pci_bus.h"
#include "hw/pci/pci_device.h"
#include "hw/pci/pci-tap.h"

static inline void pci_tap_inherit(PCIDevice *dev)
{
    PCIBus *bus = pci_get_bus(dev);
    PciTap *tap = bus->tap;

    if (!tap && !pci_bus_is_root(bus)) {
        tap = bus->parent_dev->qdev.tap;
    }
    dev->qdev.tap = dev->bus_master_as.tap = tap;
    pci_tap_note(tap, PCI_TRAFFIC_PLUG, 0, NULL);
}

#endif
