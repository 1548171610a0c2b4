/*
 * Watching the traffic of the devices below a PCIe port
 *
 * Much of QEMU includes this file, so it holds only what the hooks need.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PCI_PCI_TAP_H
#define HW_PCI_PCI_TAP_H

typedef enum PciTraffic {
    PCI_TRAFFIC_DMA_READ,       /* the device reads memory */
    PCI_TRAFFIC_DMA_WRITE,      /* it writes memory, or sends an MSI */
    PCI_TRAFFIC_REGION_READ,    /* a CPU reads one of its regions */
    PCI_TRAFFIC_REGION_WRITE,
    PCI_TRAFFIC_CONFIG_READ,
    PCI_TRAFFIC_CONFIG_WRITE,
    PCI_TRAFFIC_PLUG,           /* it has just been plugged in */
} PciTraffic;

/**
 * PciTap: a port sets PCIBus.tap of its bus, and all below inherit it
 * @observe: called after the access, on any thread.  @region is NULL but for
 *           PCI_TRAFFIC_REGION_*.
 */
typedef struct PciTap PciTap;
struct PciTap {
    void (*observe)(PciTap *tap, PciTraffic traffic, uint64_t bytes,
                    MemoryRegion *region);
};

static inline void pci_tap_note(PciTap *tap, PciTraffic traffic, uint64_t bytes,
                                MemoryRegion *region)
{
    if (unlikely(tap)) {
        tap->observe(tap, traffic, bytes, region);
    }
}

static inline void pci_tap_dma(PciTap *tap, bool from_device, uint64_t bytes)
{
    pci_tap_note(tap,
                 from_device ? PCI_TRAFFIC_DMA_WRITE : PCI_TRAFFIC_DMA_READ,
                 bytes, NULL);
}

#endif
