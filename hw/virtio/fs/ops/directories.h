/*
 * FUSE operations on directory entries
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_DIRECTORIES_H
#define HW_VIRTIO_FS_OPS_DIRECTORIES_H

#include "hw/virtio/fs/request.h"

/* These are the FsOperation handlers of the FUSE opcodes that they name. */
int fs_op_lookup(FsRequest *req);
int fs_op_mknod(FsRequest *req);
int fs_op_mkdir(FsRequest *req);
int fs_op_symlink(FsRequest *req);
int fs_op_link(FsRequest *req);
int fs_op_unlink(FsRequest *req);
int fs_op_rename(FsRequest *req);
int fs_op_readdir(FsRequest *req);

#endif
