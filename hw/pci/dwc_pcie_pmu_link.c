/*
 * The link below a DesignWare root port: its packets, payload and power state
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pci/pci_bridge.h"
#include "dwc_pcie_pmu.h"
#include "trace.h"

/* The payload size that QEMU's devices advertise, and PCIe's default request */
#define MAX_PAYLOAD 128
#define MAX_READ_REQUEST 512

uint64_t dwc_total_take(DwcTotal *total)
{
    uint64_t before = total->counted;

    total->counted = qatomic_read(&total->sum);
    return total->counted - before;
}

static void send_empty(DwcLink *link, DwcPacket packet, uint64_t count)
{
    qatomic_add(&link->packets[packet].sum, count);
}

/* A packet carries whole doublewords. */
static void send_data(DwcLink *link, DwcPacket packet, uint64_t bytes)
{
    DwcDirection direction = packet < DWC_RX_MEMORY_WRITE ? DWC_TX : DWC_RX;

    qatomic_add(&link->packets[packet].sum, DIV_ROUND_UP(bytes, MAX_PAYLOAD));
    qatomic_add(&link->bytes[direction].sum, ROUND_UP(bytes, 4));
}

static bool in_io_space(MemoryRegion *region)
{
    PCIDevice *owner = container_of(region->dev, PCIDevice, qdev);

    while (region->container) {
        region = region->container;
    }
    return region == pci_address_space_io(owner);
}

static void observe(PciTap *tap, PciTraffic traffic, uint64_t bytes,
                    MemoryRegion *region)
{
    DwcPciePort *port = container_of(tap, DwcPciePort, link.tap);
    DwcLink *link = &port->link;

    switch (traffic) {
    case PCI_TRAFFIC_DMA_READ:
        send_empty(link, DWC_RX_MEMORY_READ,
                   DIV_ROUND_UP(bytes, MAX_READ_REQUEST));
        send_data(link, DWC_TX_COMPLETION_DATA, bytes);
        break;
    case PCI_TRAFFIC_DMA_WRITE:
        send_data(link, DWC_RX_MEMORY_WRITE, bytes);
        break;
    case PCI_TRAFFIC_REGION_READ:
        send_empty(link,
                   in_io_space(region) ? DWC_TX_IO_READ : DWC_TX_MEMORY_READ,
                   1);
        send_data(link, DWC_RX_COMPLETION_DATA, bytes);
        break;
    case PCI_TRAFFIC_REGION_WRITE:
        if (in_io_space(region)) {
            send_data(link, DWC_TX_IO_WRITE, bytes);
            send_empty(link, DWC_RX_COMPLETION, 1);
        } else {
            send_data(link, DWC_TX_MEMORY_WRITE, bytes);
        }
        break;
    case PCI_TRAFFIC_CONFIG_READ:
        send_empty(link, DWC_TX_CONFIG_READ, 1);
        send_data(link, DWC_RX_COMPLETION_DATA, bytes);
        break;
    case PCI_TRAFFIC_CONFIG_WRITE:
        send_data(link, DWC_TX_CONFIG_WRITE, bytes);
        send_empty(link, DWC_RX_COMPLETION, 1);
        dwc_link_update(port);
        break;
    case PCI_TRAFFIC_PLUG:
        dwc_link_update(port);
        break;
    }
}

static bool in_d0(PCIDevice *dev)
{
    return !dev->pm_cap ||
           !(pci_get_word(dev->config + dev->pm_cap + PCI_PM_CTRL) &
             PCI_PM_CTRL_STATE_MASK);
}

/* A link rests in L1 once every function at its far end has left D0. */
static DwcLinkState present_state(DwcPciePort *port)
{
    PCIBus *bus = pci_bridge_get_sec_bus(PCI_BRIDGE(port));
    DwcLinkState state = DWC_LINK_DOWN;

    for (unsigned i = 0; i < ARRAY_SIZE(bus->devices); i++) {
        PCIDevice *dev = bus->devices[i];

        if (dev && dev->enabled && !pci_is_vf(dev)) {
            if (in_d0(dev)) {
                return DWC_LINK_L0;
            }
            state = DWC_LINK_L1;
        }
    }
    return state;
}

void dwc_link_update(DwcPciePort *port)
{
    static const char *const names[DWC_LINK__MAX] = { "down", "L0", "L1" };
    DwcLinkState state = present_state(port);

    if (state != port->link.state) {
        trace_dwc_pcie_link_state(pci_get_bdf(PCI_DEVICE(port)), names[state]);
        dwc_counters_link_enters(port, state);
        port->link.state = state;
    }
}

/* A device can outlive its place on the bus. */
static void device_gone(DeviceListener *listener, DeviceState *dev)
{
    DwcPciePort *port = container_of(listener, DwcPciePort, link.listener);

    if (dev->tap == &port->link.tap) {
        dev->tap = PCI_DEVICE(dev)->bus_master_as.tap = NULL;
        dwc_link_update(port);
    }
}

void dwc_link_init(DwcPciePort *port)
{
    port->link.tap.observe = observe;
    pci_bridge_get_sec_bus(PCI_BRIDGE(port))->tap = &port->link.tap;
    port->link.listener.unrealize = device_gone;
    device_listener_register(&port->link.listener);
}

void dwc_link_exit(DwcPciePort *port)
{
    device_listener_unregister(&port->link.listener);
}
