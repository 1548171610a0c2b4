/*
 * Mounting and unmounting a share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_MOUNT_H
#define HW_VIRTIO_FS_OPS_MOUNT_H

#include "hw/virtio/fs/request.h"

/*
 * Free all nodes, handles and waiting requests of @share, and remove its
 * migration blocker.
 */
void fs_unmount(FsShare *share);

/* Handle FUSE_INIT: negotiate the features and mount the share. */
int fs_op_init(FsRequest *req);

/* Handle FUSE_DESTROY: unmount the share. */
int fs_op_destroy(FsRequest *req);

/* Handle FUSE_FORGET: decrement the lookup count of a node. */
int fs_op_forget(FsRequest *req);

/*
 * Handle FUSE_SYNCFS as a no-op.  It is supported because Linux then waits for
 * the writeback of mapped pages before it sends the request.
 */
int fs_op_syncfs(FsRequest *req);

#endif
