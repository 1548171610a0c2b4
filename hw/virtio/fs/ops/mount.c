/*
 * Mounting and unmounting a share, and the FUSE operations on a whole mount
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/blocker.h"
#include "qapi/error.h"
#include "qemu/units.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/files.h"
#include "hw/virtio/fs/ops/lock-waits.h"
#include "hw/virtio/fs/ops/mount.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"

/* The FUSE minor version of Linux 5.4, which introduced virtiofs. */
#define MIN_FUSE_MINOR 31
#define MAX_PAGES      256

void fs_unmount(FsShare *share)
{
    fs_lock_waits_cancel(share);
    /* Handles go first, because their locks are listed in their nodes. */
    fs_handles_destroy(share);
    fs_nodes_clear(share);
    fs_handles_init(share);
    migrate_del_blocker(&share->migration_blocker);
    share->minor = 0;
}

int fs_op_init(FsRequest *req)
{
    FsShare *share = req->share;
    const struct fuse_init_in *in = &req->in.init;
    uint32_t supported_flags =
        FUSE_BIG_WRITES | FUSE_MAX_PAGES | FUSE_PARALLEL_DIROPS |
        FUSE_HAS_IOCTL_DIR |
        (share->readonly
             ? FUSE_CACHE_SYMLINKS
             : FUSE_AUTO_INVAL_DATA | FUSE_DONT_MASK | FUSE_HANDLE_KILLPRIV_V2 |
                   FUSE_POSIX_LOCKS | FUSE_FLOCK_LOCKS);
    struct fuse_init_out out = {
        .major = FUSE_KERNEL_VERSION,
        .minor = FUSE_KERNEL_MINOR_VERSION,
        .max_readahead = in->max_readahead,
        .flags = in->flags & supported_flags,
        .max_write = 1 * MiB,
        .time_gran = 1,
        .max_pages = MAX_PAGES,
    };

    fs_unmount(share);
    if (in->major != FUSE_KERNEL_VERSION || in->minor < MIN_FUSE_MINOR) {
        return -EPROTO;
    }
    if (!share->migratable) {
        error_setg(&share->migration_blocker,
                   "the guest has mounted the share '%s', "
                   "which blocks migration and snapshots",
                   share->tag);
        if (migrate_add_blocker(&share->migration_blocker, NULL) < 0) {
            return -EBUSY;
        }
    }
    share->minor = in->minor;
    fs_append_reply(req, &out, sizeof(out), "4444224422");
    return 0;
}

int fs_op_destroy(FsRequest *req)
{
    fs_unmount(req->share);
    return 0;
}

int fs_op_forget(FsRequest *req)
{
    fs_node_forget(req->share, req->header.nodeid, req->in.forget.nlookup);
    return 0;
}

int fs_op_syncfs(FsRequest *req)
{
    return 0;
}
