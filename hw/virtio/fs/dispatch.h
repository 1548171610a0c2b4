/*
 * Validation and dispatch of FUSE requests
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_DISPATCH_H
#define HW_VIRTIO_FS_DISPATCH_H

#include "hw/virtio/virtio.h"

/* Handle the available requests in @queue.  This is its virtqueue handler. */
void fs_handle_queue(VirtIODevice *vdev, VirtQueue *queue);

#endif
