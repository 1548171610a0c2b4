/*
 * FUSE operations on open files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_FILES_H
#define HW_VIRTIO_FS_OPS_FILES_H

#include "hw/virtio/fs/request.h"

/* Create the empty handle table of @share. */
void fs_handles_init(FsShare *share);

/*
 * Close all handles of @share and free its handle table.  Their nodes must
 * still exist.
 */
void fs_handles_destroy(FsShare *share);

/* Handle FUSE_CREATE, and FUSE_TMPFILE, which has no name argument. */
int fs_op_create(FsRequest *req);

/*
 * Handle FUSE_FLUSH, which the guest sends on each close().  It closes a
 * duplicate of the descriptor, because NFS reports write errors only on close.
 */
int fs_op_flush(FsRequest *req);

/* These are the FsOperation handlers of the FUSE opcodes that they name. */
int fs_op_open(FsRequest *req);
int fs_op_opendir(FsRequest *req);
int fs_op_read(FsRequest *req);
int fs_op_write(FsRequest *req);
int fs_op_fsync(FsRequest *req);
int fs_op_fallocate(FsRequest *req);
int fs_op_lseek(FsRequest *req);
int fs_op_release(FsRequest *req);

#endif
