/*
 * FUSE operations on directory entries
 *
 * Each system call names a single entry relative to a directory descriptor, and
 * follows no symbolic link.  That confines the guest to its share.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/attributes.h"
#include "hw/virtio/fs/ops/directories.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/syscall.h"

/*
 * Look up the entry @req->names[0], store its node in @node, and reply with it.
 */
static int look_up_entry(FsRequest *req, FsNode **node)
{
    const char *name = req->names[0];

    return fs_reply_lookup(
        req, name, openat(req->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC),
        node);
}

/* Return true if FsShare.root_entries excludes @name from @req's directory. */
static bool is_hidden(const FsRequest *req, const char *name)
{
    const FsShare *share = req->share;
    g_auto(GStrv) patterns = NULL;

    if (req->node != &share->root || !share->root_entries) {
        return false;
    }
    patterns = g_strsplit(share->root_entries, "/", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name)) {
            return false;
        }
    }
    return true;
}

int fs_op_lookup(FsRequest *req)
{
    FsNode *node;
    int result =
        is_hidden(req, req->names[0]) ? -ENOENT : look_up_entry(req, &node);

    /*
     * Let the guest cache the negative entry, because most lookups along a
     * search path fail.
     */
    if (result == -ENOENT && req->share->readonly) {
        fs_reply_entry(req, NULL, NULL);
        return 0;
    }
    return result;
}

/*
 * Reply with the entry that a system call has created, and set its owner.
 * @syscall_result is the return value of that call.
 */
static int reply_new_entry(FsRequest *req, int syscall_result)
{
    FsNode *node = NULL;
    int result = fs_check_result(syscall_result) ?: look_up_entry(req, &node);

    if (node) {
        fs_set_owner(req, node->fd);
    }
    return result;
}

int fs_op_mknod(FsRequest *req)
{
    const struct fuse_mknod_in *in = &req->in.mknod;
    /* The host applies the umask, because a default ACL overrides it. */
    mode_t saved_umask = umask(in->umask);
    int syscall_result = mknodat(req->fd, req->names[0], in->mode, in->rdev);

    umask(saved_umask);
    return reply_new_entry(req, syscall_result);
}

int fs_op_mkdir(FsRequest *req)
{
    mode_t saved_umask = umask(req->in.mkdir.umask);
    int syscall_result = mkdirat(req->fd, req->names[0], req->in.mkdir.mode);

    umask(saved_umask);
    return reply_new_entry(req, syscall_result);
}

int fs_op_symlink(FsRequest *req)
{
    return reply_new_entry(req,
                           symlinkat(req->names[1], req->fd, req->names[0]));
}

/*
 * Store the node with @id, the second node of @req, in @node.  Return its
 * O_PATH descriptor or a negated errno.
 */
static int get_node_fd_by_id(FsRequest *req, uint64_t id, FsNode **node)
{
    *node = fs_node_find(req->share, id);
    return *node ? fs_node_get_fd(req->share, *node) : -ESTALE;
}

int fs_op_link(FsRequest *req)
{
    FsNode *node;
    int fd = get_node_fd_by_id(req, req->in.link.oldnodeid, &node);

    if (fd < 0) {
        return fd;
    }
    return fs_check_result(linkat(AT_FDCWD, FS_FD_PATH(fd), req->fd,
                                  req->names[0], AT_SYMLINK_FOLLOW))
               ?: look_up_entry(req, &node);
}

int fs_op_unlink(FsRequest *req)
{
    FsNode *node = fs_node_find_by_name(req->share, req->fd, req->names[0]);

    if (unlinkat(req->fd, req->names[0],
                 req->header.opcode == FUSE_RMDIR ? AT_REMOVEDIR : 0) < 0) {
        return -errno;
    }
    if (node) {
        fs_node_update_unlinked(req->share, node);
    }
    return 0;
}

int fs_op_rename(FsRequest *req)
{
    const struct fuse_rename2_in *in = &req->in.rename;
    FsNode *directory, *moved, *replaced;
    int fd = get_node_fd_by_id(req, in->newdir, &directory);

    if (fd < 0) {
        return fd;
    }
    moved = fs_node_find_by_name(req->share, req->fd, req->names[0]);
    replaced = fs_node_find_by_name(req->share, fd, req->names[1]);
    if (renameat2(req->fd, req->names[0], fd, req->names[1], in->flags) < 0) {
        return -errno;
    }
    if (replaced && (in->flags & RENAME_EXCHANGE)) {
        fs_node_set_location(replaced, req->node, req->names[0]);
    } else if (replaced) {
        fs_node_update_unlinked(req->share, replaced);
    }
    if (moved) {
        fs_node_set_location(moved, directory, req->names[1]);
    }
    return 0;
}

/*
 * Position the directory stream of @handle at the guest's @offset.  That offset
 * is an entry index, because the host's offsets may be too wide for a 32-bit
 * program.
 */
static int seek_entry(FsHandle *handle, uint64_t offset)
{
    if (!handle->stream) {
        handle->stream = opendir(FS_FD_PATH(handle->node->fd));
        if (!handle->stream) {
            return -errno;
        }
        handle->dir_offsets = g_array_new(false, false, sizeof(long));
    }
    if (offset > handle->dir_offsets->len) {
        return -EINVAL;
    }
    if (offset) {
        seekdir(handle->stream,
                g_array_index(handle->dir_offsets, long, offset - 1));
    } else {
        rewinddir(handle->stream);
    }
    return 0;
}

int fs_op_readdir(FsRequest *req)
{
    FsHandle *handle = req->handle;
    uint64_t offset = req->in.read.offset;
    size_t remaining_size = req->in.read.size;
    int result = seek_entry(handle, offset);

    while (result == 0) {
        char name[FUSE_DIRENT_ALIGN(NAME_MAX + 1)] = "";
        const struct dirent *entry;
        struct fuse_dirent out;
        size_t size;

        errno = 0;
        entry = readdir(handle->stream);
        if (!entry) {
            return -errno;
        }
        if (is_hidden(req, entry->d_name)) {
            continue;
        }
        out = (struct fuse_dirent) {
            .ino = fs_get_guest_inode(req->share, req->node->identity.device,
                                      entry->d_ino),
            .off = ++offset,
            .namelen =
                MIN(g_strlcpy(name, entry->d_name, NAME_MAX + 1), NAME_MAX),
            .type = entry->d_type,
        };
        size = FUSE_DIRENT_SIZE(&out);
        if (size > remaining_size) {
            break;
        }
        remaining_size -= size;
        g_array_set_size(handle->dir_offsets,
                         MAX(offset, handle->dir_offsets->len));
        g_array_index(handle->dir_offsets, long, offset - 1) =
            telldir(handle->stream);
        fs_append_reply(req, &out, FUSE_NAME_OFFSET, "8844");
        fs_append_reply(req, name, size - FUSE_NAME_OFFSET, "");
    }
    return result;
}
