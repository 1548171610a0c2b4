/*
 * Validation of FUSE requests, and their dispatch to the operations in ops/
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/virtio/fs/dispatch.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/attributes.h"
#include "hw/virtio/fs/ops/directories.h"
#include "hw/virtio/fs/ops/files.h"
#include "hw/virtio/fs/ops/lock-waits.h"
#include "hw/virtio/fs/ops/locks.h"
#include "hw/virtio/fs/ops/mount.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"

typedef enum OperationFlags {
    NODE = 1,   /* the header names a node */
    HANDLE = 2, /* the arguments start with a handle */
    WRITES = 4, /* it fails in a read-only share */
    ENTRY = 8,  /* its first string is a name in that node */
} OperationFlags;

/*
 * The supported operations, by opcode.  @layout describes the fixed-size
 * arguments, which @string_count strings follow.
 */
static const struct Operation {
    FsOperation *handler;
    const char *layout;
    OperationFlags flags;
    int string_count;
} operations[] = {
    [FUSE_INIT]        = { fs_op_init, "4444" },
    [FUSE_DESTROY]     = { fs_op_destroy, "" },
    [FUSE_FORGET]      = { fs_op_forget, "8" },
    [FUSE_SYNCFS]      = { fs_op_syncfs, "" },

    [FUSE_GETATTR]     = { fs_op_getattr, "4", NODE },
    [FUSE_SETATTR]     = { fs_op_setattr, "4488888844444444", NODE | WRITES },
    [FUSE_READLINK]    = { fs_op_readlink, "", NODE },
    [FUSE_STATFS]      = { fs_op_statfs, "", NODE },
    [FUSE_GETXATTR]    = { fs_op_getxattr, "44", NODE, 1 },
    [FUSE_SETXATTR]    = { fs_op_setxattr, "44", NODE | WRITES, 1 },
    [FUSE_LISTXATTR]   = { fs_op_listxattr, "44", NODE },
    [FUSE_REMOVEXATTR] = { fs_op_removexattr, "", NODE | WRITES, 1 },

    [FUSE_LOOKUP]      = { fs_op_lookup, "", NODE | ENTRY, 1 },
    [FUSE_MKNOD]       = { fs_op_mknod, "4444", NODE | ENTRY | WRITES, 1 },
    [FUSE_MKDIR]       = { fs_op_mkdir, "44", NODE | ENTRY | WRITES, 1 },
    [FUSE_SYMLINK]     = { fs_op_symlink, "", NODE | ENTRY | WRITES, 2 },
    [FUSE_LINK]        = { fs_op_link, "8", NODE | ENTRY | WRITES, 1 },
    [FUSE_UNLINK]      = { fs_op_unlink, "", NODE | ENTRY | WRITES, 1 },
    [FUSE_RMDIR]       = { fs_op_unlink, "", NODE | ENTRY | WRITES, 1 },
    [FUSE_RENAME]      = { fs_op_rename, "8", NODE | ENTRY | WRITES, 2 },
    [FUSE_RENAME2]     = { fs_op_rename, "844", NODE | ENTRY | WRITES, 2 },
    [FUSE_READDIR]     = { fs_op_readdir, "884", HANDLE },

    [FUSE_OPEN]        = { fs_op_open, "44", NODE },
    [FUSE_OPENDIR]     = { fs_op_opendir, "", NODE },
    [FUSE_CREATE]      = { fs_op_create, "4444", NODE | ENTRY | WRITES, 1 },
    [FUSE_TMPFILE]     = { fs_op_create, "4444", NODE | WRITES },
    [FUSE_READ]        = { fs_op_read, "884", HANDLE },
    [FUSE_WRITE]       = { fs_op_write, "8844844", HANDLE | WRITES },
    [FUSE_FSYNC]       = { fs_op_fsync, "84", HANDLE },
    [FUSE_FSYNCDIR]    = { fs_op_fsync, "84", HANDLE },
    [FUSE_FALLOCATE]   = { fs_op_fallocate, "8884", HANDLE | WRITES },
    [FUSE_LSEEK]       = { fs_op_lseek, "884", HANDLE },
    [FUSE_FLUSH]       = { fs_op_flush, "8448", HANDLE },
    [FUSE_RELEASE]     = { fs_op_release, "8", HANDLE },
    [FUSE_RELEASEDIR]  = { fs_op_release, "8", HANDLE },

    [FUSE_GETLK]       = { fs_op_getlk, "8888444", HANDLE | WRITES },
    [FUSE_SETLK]       = { fs_op_setlk, "8888444", HANDLE | WRITES },
    [FUSE_SETLKW]      = { fs_op_setlkw, "8888444", HANDLE | WRITES },
    [FUSE_IOCTL]       = { fs_op_ioctl, "844844", HANDLE },
};

/*
 * Return true if @name is a single path component other than "." and "..", and
 * so cannot lead out of the share.
 */
static bool is_valid_entry_name(const char *name)
{
    return *name && !strchr(name, '/') && strcmp(name, ".") != 0 &&
           strcmp(name, "..") != 0;
}

static int parse_arguments(FsRequest *req)
{
    const struct Operation *operation;
    size_t size = 0;

    if (req->header.opcode >= ARRAY_SIZE(operations) ||
        !operations[req->header.opcode].handler) {
        return -ENOSYS;
    }
    operation = &operations[req->header.opcode];
    if (!req->share->minor && operation->handler != fs_op_init) {
        return -EPROTO;
    }
    if (req->share->readonly && (operation->flags & WRITES)) {
        return -EROFS;
    }
    for (const char *width = operation->layout; *width; width++) {
        size += *width - '0';
    }
    if (!fs_read_argument(req, &req->in, size, operation->layout)) {
        return -EINVAL;
    }
    for (int i = 0; i < operation->string_count; i++) {
        req->names[i] = fs_read_string(req);
        if (!req->names[i]) {
            return -EINVAL;
        }
    }
    if (((operation->flags & ENTRY) && !is_valid_entry_name(req->names[0])) ||
        (operation->handler == fs_op_rename &&
         !is_valid_entry_name(req->names[1]))) {
        return -EINVAL;
    }
    return 0;
}

static int execute_request(FsRequest *req)
{
    const struct Operation *operation = &operations[req->header.opcode];
    FsShare *share = req->share;

    if (operation->flags & HANDLE) {
        int result = fs_resolve_handle(req);

        if (result < 0) {
            return result;
        }
    } else if (operation->flags & NODE) {
        req->node = fs_node_find(share, req->header.nodeid);
        req->fd = req->node ? fs_node_get_fd(share, req->node) : -ESTALE;
        if (req->fd < 0) {
            return req->fd;
        }
    }
    return operation->handler(req);
}

void fs_handle_queue(VirtIODevice *vdev, VirtQueue *queue)
{
    FsShare *share = VIRTIO_FS_LOCAL(vdev);

    /*
     * Bound the loop, because another vCPU may keep adding requests.  That vCPU
     * notifies the device again.
     */
    for (int n = 0; n < FS_QUEUE_SIZE; n++) {
        VirtQueueElement *element = virtqueue_pop(queue, sizeof(*element));
        FsRequest *req;
        int result;

        if (!element) {
            break;
        }
        req = g_new(FsRequest, 1);
        *req = (FsRequest) {
            .share = share,
            .queue = queue,
            .element = element,
            .reply_size = sizeof(struct fuse_out_header),
        };
        if (!fs_read_header(req)) {
            virtio_error(vdev, "a FUSE request has no header");
            fs_cancel_request(req);
            break;
        }
        result = parse_arguments(req) ?: execute_request(req);
        if (result != FS_REPLY_DEFERRED) {
            fs_complete_request(req, result);
        }
        fs_nodes_trim(share);
    }
}
