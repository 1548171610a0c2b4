/*
 * The queue of requests that wait for a file lock
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_OPS_LOCK_WAITS_H
#define HW_VIRTIO_FS_OPS_LOCK_WAITS_H

#include "hw/virtio/fs/request.h"

/* Retry all waiting requests, and complete those that no longer block. */
void fs_lock_waits_retry(void);

/* Complete the watcher's pending ioctl, if any, with no thread ID. */
void fs_lock_waits_release_watcher(void);

/* Handle FUSE_SETLK.  After an unlock, retry the waiting requests. */
int fs_op_setlk(FsRequest *req);

/* Handle FUSE_SETLKW.  On a conflict, queue @req and defer its reply. */
int fs_op_setlkw(FsRequest *req);

/* Handle FUSE_IOCTL.  Only the watcher's ioctl is supported. */
int fs_op_ioctl(FsRequest *req);

/* Cancel the waiting requests and the watcher's ioctl of @share. */
void fs_lock_waits_cancel(const FsShare *share);

#endif
