/*
 * Showing a port the buffers of a virtio device below it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PCI_PCI_TAP_VIRTIO_H
#define HW_PCI_PCI_TAP_VIRTIO_H

#include "hw/pci/pci-tap.h"
#include "hw/virtio/virtio.h"

/*
 * Without iommu_platform a device goes straight to system memory, which has no
 * tap.  With it, unmapping @elem shows the same traffic.
 */
static inline void pci_tap_virtio(VirtIODevice *vdev,
                                  const VirtQueueElement *elem, size_t written)
{
    PciTap *tap = vdev->parent_obj.parent_bus->parent->tap;

    if (likely(!tap) || vdev->dma_as->tap) {
        return;
    }
    for (unsigned i = 0; i < elem->out_num; i++) {
        pci_tap_dma(tap, false, elem->out_sg[i].iov_len);
    }
    for (unsigned i = 0; i < elem->in_num && written; i++) {
        size_t bytes = MIN(written, elem->in_sg[i].iov_len);

        pci_tap_dma(tap, true, bytes);
        written -= bytes;
    }
}

#endif
