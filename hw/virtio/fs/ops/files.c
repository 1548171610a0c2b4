/*
 * FUSE operations on open files
 *
 * The guest's page cache is write-through, so a write has reached the host when
 * it returns, and is coherent with memory mappings.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/iov.h"
#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/attributes.h"
#include "hw/virtio/fs/ops/files.h"
#include "hw/virtio/fs/ops/lock-waits.h"
#include "hw/virtio/fs/ops/locks.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/syscall.h"

#define MAX_HANDLES 65536

/*
 * From this FUSE minor version on, a direct write first invalidates the guest's
 * page cache.
 */
#define COHERENT_MINOR 39

/* O_NONBLOCK ensures that no open by the guest can block QEMU. */
#define OPEN_FLAGS (O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

static void free_handle(void *opaque)
{
    FsHandle *handle = opaque;

    if (handle->fd >= 0) {
        fs_unlock_handle(handle);
        close(handle->fd);
    }
    if (handle->stream) {
        closedir(handle->stream);
        g_array_unref(handle->dir_offsets);
    }
    g_free(handle);
}

void fs_handles_init(FsShare *share)
{
    share->handles = fs_create_id_table(free_handle);
}

void fs_handles_destroy(FsShare *share)
{
    g_tree_destroy(share->handles);
}

/*
 * Return the FOPEN_* flags for opening @node with the guest's @flags.  The page
 * cache splits a write at page boundaries, and another guest's append could
 * come between the parts.  Appends therefore use direct I/O, unless that could
 * race with stores to a mapping or would lose O_DSYNC.
 */
static uint32_t get_cache_flags(const FsShare *share, const FsNode *node,
                                uint32_t flags)
{
    if (node->type != S_IFREG) {
        return 0;
    }
    if (share->readonly) {
        return FOPEN_KEEP_CACHE | FOPEN_NOFLUSH;
    }
    return (flags & O_ACCMODE) == O_WRONLY && (flags & share->abi->o_append) &&
           !(flags & share->abi->o_dsync) && !node->read_write_count &&
           share->minor >= COHERENT_MINOR ? FOPEN_DIRECT_IO : 0;
}

static void add_handle(FsRequest *req, FsNode *node, int fd, uint32_t flags)
{
    FsShare *share = req->share;
    FsHandle *handle = g_new(FsHandle, 1);
    struct fuse_open_out out = {
        .fh = ++share->last_id,
        .open_flags = get_cache_flags(share, node, flags),
    };

    *handle = (FsHandle) {
        .id = out.fh,
        .node_id = node->id,
        .node = node,
        .fd = fd,
        .access = (int)flags & O_ACCMODE,
    };
    g_tree_insert(share->handles, GSIZE_TO_POINTER(handle->id), handle);
    node->read_write_count += handle->access == O_RDWR;
    fs_node_open(share, node);
    fs_append_reply(req, &out, sizeof(out), "84");
}

/*
 * Return 0 if @node has the file @type and another handle can be allocated, or
 * else a negated errno.  Linux opens FIFOs and device nodes without a request,
 * and the guest must not reach those of the host.
 */
static int check_open(const FsRequest *req, const FsNode *node, uint32_t type)
{
    if (node->type != type) {
        return node->type == S_IFDIR ? -EISDIR : -EACCES;
    }
    return g_tree_nnodes(req->share->handles) < MAX_HANDLES ? 0 : -ENFILE;
}

static int open_node(FsRequest *req, FsNode *node, uint32_t flags,
                     int host_flags)
{
    int access = (int)flags & O_ACCMODE;
    int result = check_open(req, node, S_IFREG);
    int fd;

    if (result < 0) {
        return result;
    }
    if (req->share->readonly && access != O_RDONLY) {
        return -EROFS;
    }
    fd = open(FS_FD_PATH(node->fd), access | host_flags | OPEN_FLAGS);
    if (fd >= 0) {
        add_handle(req, node, fd, flags);
    }
    return fs_check_result(fd);
}

int fs_op_open(FsRequest *req)
{
    return open_node(req, req->node, req->in.open.flags, 0);
}

int fs_op_opendir(FsRequest *req)
{
    int result = check_open(req, req->node, S_IFDIR);

    if (result == 0) {
        add_handle(req, req->node, -1, O_RDONLY);
    }
    return result;
}

/*
 * Handle FUSE_CREATE for a file that another process has created since the
 * guest's lookup.
 */
static int open_existing(FsRequest *req)
{
    const char *name = req->names[0];
    uint32_t flags = req->in.create.flags;
    FsNode *node;
    int result = fs_reply_lookup(
        req, name, openat(req->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC),
        &node);

    if (result < 0) {
        return result == -ENOENT ? -ESTALE : result;
    }
    result = node->type != S_IFREG ? -ESTALE : open_node(
        req, node, flags, flags & req->share->abi->o_trunc ? O_TRUNC : 0);
    if (result < 0) {
        fs_node_forget(req->share, node->id, 1);
    }
    return result;
}

int fs_op_create(FsRequest *req)
{
    const struct fuse_create_in *in = &req->in.create;
    const char *name = req->names[0];
    int result = check_open(req, req->node, S_IFDIR);
    FsNode *node;
    mode_t saved_umask;
    int fd;

    if (result < 0) {
        return result;
    }
    saved_umask = umask(in->umask);
    fd = openat(req->fd, name ?: ".", ((int)in->flags & O_ACCMODE) |
                (name ? O_CREAT | O_EXCL : O_TMPFILE) | OPEN_FLAGS, in->mode);
    umask(saved_umask);
    if (fd < 0) {
        return name && errno == EEXIST && !(in->flags & req->share->abi->o_excl)
               ? open_existing(req) : -errno;
    }
    fs_set_owner(req, fd);
    result = fs_reply_lookup(req, name,
                             open(FS_FD_PATH(fd), O_PATH | O_CLOEXEC), &node);
    if (result < 0) {
        close(fd);
    } else {
        add_handle(req, node, fd, in->flags);
    }
    return result;
}

/*
 * Return a new iovec array for @size bytes of @buffers, starting at @offset.
 * @count is the length of @buffers on entry, and that of the result on return.
 * The caller frees the result.
 */
static struct iovec *slice_iovec(const struct iovec *buffers, unsigned *count,
                                 size_t offset, size_t size)
{
    struct iovec *slice = g_new(struct iovec, *count);

    *count = iov_copy(slice, *count, buffers, *count, offset, size);
    return slice;
}

int fs_op_read(FsRequest *req)
{
    const struct fuse_read_in *in = &req->in.read;
    unsigned count = req->element->in_num;
    g_autofree struct iovec *data =
        slice_iovec(req->element->in_sg, &count, req->reply_size, in->size);
    ssize_t size = preadv(req->handle->fd, data, (int)count, (off_t)in->offset);

    req->reply_size += MAX(size, 0);
    return fs_check_result(size);
}

/*
 * Return true if the write @req is an append.  FUSE forwards O_APPEND, but not
 * the RWF_NOAPPEND that overrides it, so also check that the offset can be the
 * guest's cached file size.
 */
static bool is_append(const FsRequest *req)
{
    const struct fuse_write_in *in = &req->in.write;

    return (in->flags & req->share->abi->o_append) &&
           in->offset >= req->node->min_size &&
           in->offset <= req->node->max_size;
}

/* Record that the guest's cached size of @node is now at least @size. */
static void extend_size_bounds(FsNode *node, uint64_t size)
{
    node->min_size = MAX(node->min_size, size);
    node->max_size = MAX(node->max_size, size);
}

int fs_op_write(FsRequest *req)
{
    const struct fuse_write_in *in = &req->in.write;
    bool mapped = in->write_flags & FUSE_WRITE_CACHE;
    /* Append with RWF_APPEND, because the guest's file size may be stale. */
    int flags = !mapped && is_append(req) ? RWF_APPEND : 0;
    struct fuse_write_out out = { 0 };
    int result = 0;

    if (in->write_flags & FUSE_WRITE_KILL_SUIDGID) {
        fs_clear_suid_sgid(req->node->fd);
    }
    while (out.size < in->size && result == 0) {
        unsigned count = req->element->out_num;
        g_autofree struct iovec *data =
            slice_iovec(req->element->out_sg, &count,
                        req->read_offset + out.size, in->size - out.size);
        ssize_t size = pwritev2(req->handle->fd, data, (int)count,
                                (off_t)(in->offset + out.size), flags);

        result = size == 0 ? -EINVAL : fs_check_result(size);
        out.size += MAX(size, 0);
    }
    /* Linux treats a short write of mapped pages as complete, so fail it. */
    if (result < 0 && (mapped || !out.size)) {
        return result;
    }
    if (!mapped) {
        extend_size_bounds(req->node, in->offset + out.size);
    }
    fs_append_reply(req, &out, sizeof(out), "4");
    return 0;
}

int fs_op_fsync(FsRequest *req)
{
    int fd = req->handle->fd;

    if (req->node->type == S_IFDIR) {
        int result;

        fd = open(FS_FD_PATH(req->node->fd), O_RDONLY | O_CLOEXEC);
        result = fs_check_result(fd) ?: fs_check_result(fsync(fd));
        close(fd);
        return result;
    }
    return fs_check_result(req->in.fsync.fsync_flags & FUSE_FSYNC_FDATASYNC
                     ? fdatasync(fd) : fsync(fd));
}

int fs_op_fallocate(FsRequest *req)
{
    const struct fuse_fallocate_in *in = &req->in.fallocate;
    int result = fs_check_result(fallocate(
        req->handle->fd, (int)in->mode, (off_t)in->offset, (off_t)in->length));

    if (result == 0 && !(in->mode & FALLOC_FL_KEEP_SIZE)) {
        extend_size_bounds(req->node, in->offset + in->length);
    }
    return result;
}

int fs_op_lseek(FsRequest *req)
{
    const struct fuse_lseek_in *in = &req->in.lseek;
    off_t offset = lseek(req->handle->fd, (off_t)in->offset, (int)in->whence);
    struct fuse_lseek_out out = { .offset = offset };

    if (offset < 0) {
        return -errno;
    }
    fs_append_reply(req, &out, sizeof(out), "8");
    return 0;
}

int fs_op_flush(FsRequest *req)
{
    int duplicate_fd =
        req->handle->access == O_RDONLY ? -1 : qemu_dup(req->handle->fd);
    int result = duplicate_fd < 0 ? 0 : fs_check_result(close(duplicate_fd));

    fs_unlock_owner(req->node, req->in.flush.lock_owner);
    fs_lock_waits_retry();
    return result;
}

int fs_op_release(FsRequest *req)
{
    req->node->read_write_count -= req->handle->access == O_RDWR;
    g_tree_remove(req->share->handles, GSIZE_TO_POINTER(req->handle->id));
    fs_node_close(req->share, req->node);
    fs_lock_waits_retry();
    return 0;
}
