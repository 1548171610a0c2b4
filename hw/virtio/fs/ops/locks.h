/*
 * The guest's file locks, implemented by locks on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_LOCKS_H
#define HW_VIRTIO_FS_OPS_LOCKS_H

#include "hw/virtio/fs/request.h"

/* Release the record locks that the lock owner @id holds on @node. */
void fs_unlock_owner(FsNode *node, uint64_t id);

/*
 * Release the record locks of the owners that first locked through @handle.
 * Linux sends no unlock request for the OFD locks of a file that it closes.
 */
void fs_unlock_handle(const FsHandle *handle);

/* Handle FUSE_GETLK: reply with the first conflicting lock, if any. */
int fs_op_getlk(FsRequest *req);

/*
 * Acquire or release the lock that @req describes, without blocking.  Return 0,
 * -EAGAIN on a conflict, or another negated errno.
 */
int fs_try_set_lock(FsRequest *req);

/* Return true if the FUSE_SETLK or FUSE_SETLKW @req releases a lock. */
bool fs_is_unlock_request(const FsRequest *req);

#endif
