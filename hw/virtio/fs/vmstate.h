/*
 * Migration state of a share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_VMSTATE_H
#define HW_VIRTIO_FS_VMSTATE_H

#include "migration/vmstate.h"

extern const VMStateDescription vmstate_virtio_fs_local;

#endif
