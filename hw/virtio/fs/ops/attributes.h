/*
 * FUSE operations on file attributes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_ATTRIBUTES_H
#define HW_VIRTIO_FS_OPS_ATTRIBUTES_H

#include "hw/virtio/fs/request.h"

/*
 * Return the guest's inode number for the host's @inode on @device.  The guest
 * sees a share as one device, so the numbers must be unique across host
 * devices.
 */
uint64_t fs_get_guest_inode(FsShare *share, uint64_t device, uint64_t inode);

/*
 * Append the directory entry of @node, with the attributes @status, to the
 * reply.  If @node is NULL, append a negative entry.
 */
void fs_reply_entry(FsRequest *req, FsNode *node, const struct statx *status);

/*
 * Count a lookup of the entry @name of @req->node, store its node in @node, and
 * append the entry to the reply.  @fd is as for fs_node_add_lookup().  Return 0
 * or a negated errno.
 */
int fs_reply_lookup(FsRequest *req, const char *name, int fd, FsNode **node);

/*
 * Change the owner of the new file @fd to the guest user who sent @req, if the
 * host permits it.
 */
void fs_set_owner(const FsRequest *req, int fd);

/*
 * Clear the set-user-ID and set-group-ID bits of @fd, as a write by an
 * unprivileged user does.
 */
void fs_clear_suid_sgid(int fd);

/* These are the FsOperation handlers of the FUSE opcodes that they name. */
int fs_op_getattr(FsRequest *req);
int fs_op_setattr(FsRequest *req);
int fs_op_readlink(FsRequest *req);
int fs_op_statfs(FsRequest *req);
int fs_op_getxattr(FsRequest *req);
int fs_op_listxattr(FsRequest *req);
int fs_op_setxattr(FsRequest *req);
int fs_op_removexattr(FsRequest *req);

#endif
