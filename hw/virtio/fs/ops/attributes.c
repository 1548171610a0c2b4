/*
 * FUSE operations on file attributes, and the guest's cache timeouts for them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include "hw/virtio/fs/changes.h"
#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/attributes.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/syscall.h"
#include "hw/virtio/fs/timestamps.h"

#define READONLY_TIMEOUT_SECONDS 86400

/*
 * The bit position of the device index in a guest inode number.  Host inode
 * numbers seldom reach it.
 */
#define DEVICE_SHIFT 48

/*
 * Return how many seconds the guest may cache the attributes and the entry of
 * @node.  The host and other guests also modify a writable share, so its files
 * are not cached.  Its directories are cached for one second, because path
 * lookups traverse them too often.
 */
static uint64_t get_cache_timeout(const FsShare *share, const FsNode *node)
{
    return share->readonly ? READONLY_TIMEOUT_SECONDS : node->type == S_IFDIR;
}

uint64_t fs_get_guest_inode(FsShare *share, uint64_t device, uint64_t inode)
{
    void *key = GSIZE_TO_POINTER(device);
    uint64_t device_index;

    if (device == share->root.identity.device) {
        return inode;
    }
    device_index = GPOINTER_TO_SIZE(g_hash_table_lookup(share->devices, key));
    if (!device_index) {
        device_index = g_hash_table_size(share->devices) + 1;
        g_hash_table_insert(share->devices, key,
                            GSIZE_TO_POINTER(device_index));
    }
    return inode ^ device_index << DEVICE_SHIFT;
}

/*
 * Map the host's user or group @id to the guest's: QEMU's own ID, @qemu_id,
 * becomes root.  Commands run as root, and perf and git reject files that
 * another user owns.
 */
static uint32_t map_id_to_guest(uint32_t id, uint32_t qemu_id)
{
    return id == qemu_id ? 0 : id;
}

static uint32_t map_id_to_host(uint32_t id, uint32_t qemu_id)
{
    return id ?: qemu_id;
}

/*
 * Update the bounds on the guest's cached size of @node for a reply that
 * reports @size.  Unless @req truncates, the bounds only widen, because Linux
 * may discard a reply that races with a write or with another reply.
 */
static void update_size_bounds(const FsRequest *req, FsNode *node,
                               uint64_t size)
{
    bool truncated = req->header.opcode == FUSE_SETATTR &&
                     (req->in.setattr.valid & FATTR_SIZE);

    node->min_size = truncated ? size : MIN(node->min_size, size);
    node->max_size = truncated ? size : MAX(node->max_size, size);
}

static struct fuse_attr build_fuse_attr(FsRequest *req, FsNode *node,
                                        const struct statx *status)
{
    struct statx_timestamp mtime = fs_get_guest_mtime(
        req, node, fs_convert_timestamp(status->stx_mtime));
    struct statx_timestamp atime = fs_convert_timestamp(status->stx_atime);
    struct statx_timestamp ctime = fs_convert_timestamp(status->stx_ctime);

    update_size_bounds(req, node, status->stx_size);
    return (struct fuse_attr) {
        .ino = fs_get_guest_inode(req->share, node->identity.device,
                                  status->stx_ino),
        .size = status->stx_size,
        .blocks = status->stx_blocks,
        .atime = atime.tv_sec,
        .mtime = mtime.tv_sec,
        .ctime = ctime.tv_sec,
        .atimensec = atime.tv_nsec,
        .mtimensec = mtime.tv_nsec,
        .ctimensec = ctime.tv_nsec,
        .mode = status->stx_mode,
        .nlink = status->stx_nlink,
        .uid = map_id_to_guest(status->stx_uid, geteuid()),
        .gid = map_id_to_guest(status->stx_gid, getegid()),
        .rdev = makedev(status->stx_rdev_major, status->stx_rdev_minor),
    };
}

void fs_reply_entry(FsRequest *req, FsNode *node, const struct statx *status)
{
    struct fuse_entry_out out = { .entry_valid = READONLY_TIMEOUT_SECONDS };

    if (node) {
        out.nodeid = node->id;
        out.entry_valid = out.attr_valid = get_cache_timeout(req->share, node);
        out.attr = build_fuse_attr(req, node, status);
    }
    fs_append_reply(req, &out, sizeof(out), FS_LAYOUT_ENTRY);
}

int fs_reply_lookup(FsRequest *req, const char *name, int fd, FsNode **node)
{
    struct statx status;
    int result = fs_node_add_lookup(req->share, fd, &status, node);

    if (result == 0) {
        fs_node_set_location(*node, req->node, name);
        fs_reply_entry(req, *node, &status);
    }
    return result;
}

int fs_op_getattr(FsRequest *req)
{
    struct fuse_attr_out out = { get_cache_timeout(req->share, req->node) };
    struct statx status;
    int result = fs_stat_file(req->fd, "", &status);

    if (result == 0) {
        out.attr = build_fuse_attr(req, req->node, &status);
        fs_append_reply(req, &out, sizeof(out), "844" FS_LAYOUT_ATTR);
    }
    return result;
}

void fs_set_owner(const FsRequest *req, int fd)
{
    if (req->header.uid &&
        chown(FS_FD_PATH(fd), req->header.uid,
              map_id_to_host(req->header.gid, getegid())) < 0) {
        /* The file remains owned by QEMU's user. */
    }
}

void fs_clear_suid_sgid(int fd)
{
    struct stat status;

    if (fstat(fd, &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID))) {
        chmod(FS_FD_PATH(fd), status.st_mode &
              ~(S_ISUID | (status.st_mode & S_IXGRP ? S_ISGID : 0)));
    }
}

static int set_size(FsRequest *req)
{
    const struct fuse_setattr_in *in = &req->in.setattr;
    const FsHandle *handle = g_tree_lookup(req->share->handles,
                                           GSIZE_TO_POINTER(in->fh));

    if (req->node->type != S_IFREG) {
        return -EINVAL;
    }
    if (in->valid & FATTR_KILL_SUIDGID) {
        fs_clear_suid_sgid(req->fd);
    }
    /* A descriptor may still write to a file whose mode now forbids that. */
    if ((in->valid & FATTR_FH) && handle && handle->access != O_RDONLY) {
        return fs_check_result(ftruncate(handle->fd, (off_t)in->size));
    }
    return fs_check_result(truncate(FS_FD_PATH(req->fd), (off_t)in->size));
}

static struct timespec make_utimens_time(bool set, bool now, uint64_t seconds,
                                         uint32_t nanoseconds)
{
    return (struct timespec) {
        .tv_sec = (time_t)seconds,
        .tv_nsec = !set ? UTIME_OMIT : now ? UTIME_NOW : nanoseconds,
    };
}

int fs_op_setattr(FsRequest *req)
{
    const struct fuse_setattr_in *in = &req->in.setattr;
    const char *path = FS_FD_PATH(req->fd);
    const struct timespec times[] = {
        make_utimens_time(in->valid & FATTR_ATIME, in->valid & FATTR_ATIME_NOW,
                          in->atime, in->atimensec),
        make_utimens_time(in->valid & FATTR_MTIME, in->valid & FATTR_MTIME_NOW,
                          in->mtime, in->mtimensec),
    };
    uid_t uid = in->valid & FATTR_UID ? map_id_to_host(in->uid, geteuid()) : -1;
    gid_t gid = in->valid & FATTR_GID ? map_id_to_host(in->gid, getegid()) : -1;
    int result = 0;

    if (in->valid & (FATTR_UID | FATTR_GID)) {
        result = fs_check_result(chown(path, uid, gid));
    }
    if (!result && (in->valid & FATTR_MODE)) {
        result = fs_check_result(chmod(path, in->mode));
    }
    if (!result && (in->valid & FATTR_SIZE)) {
        result = set_size(req);
    }
    if (!result && (in->valid & (FATTR_ATIME | FATTR_MTIME))) {
        result = fs_check_result(utimensat(AT_FDCWD, path, times, 0));
        fs_record_explicit_time(times[0]);
        fs_record_explicit_time(times[1]);
    }
    return result ?: fs_op_getattr(req);
}

int fs_op_readlink(FsRequest *req)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(req->fd, "", target, sizeof(target));

    if (size >= 0) {
        fs_append_reply(req, target, size, "");
    }
    return fs_check_result(size);
}

int fs_op_statfs(FsRequest *req)
{
    struct statfs host;
    struct fuse_kstatfs out;

    if (fstatfs(req->fd, &host) < 0) {
        return -errno;
    }
    out = (struct fuse_kstatfs) {
        .blocks = host.f_blocks, .bfree = host.f_bfree, .bavail = host.f_bavail,
        .files = host.f_files, .ffree = host.f_ffree, .bsize = host.f_bsize,
        .namelen = host.f_namelen, .frsize = host.f_frsize,
    };
    fs_append_reply(req, &out, sizeof(out), "88888444");
    return 0;
}

/*
 * Return true if the guest may access the extended attribute @name.  Namespaces
 * other than "user" hold the host's capabilities, security labels and user IDs.
 */
static bool is_shared_xattr(const char *name)
{
    return g_str_has_prefix(name, "user.");
}

/*
 * Reply with the @size bytes at @data.  If the guest's buffer size is 0, reply
 * with only the required size.
 */
static int reply_xattr(FsRequest *req, char *data, size_t size)
{
    struct fuse_getxattr_out out = { .size = size };

    if (!req->in.getxattr.size) {
        fs_append_reply(req, &out, sizeof(out), "4");
    } else if (size <= req->in.getxattr.size) {
        fs_append_reply(req, data, size, "");
    } else {
        return -ERANGE;
    }
    return 0;
}

int fs_op_getxattr(FsRequest *req)
{
    static char value[XATTR_SIZE_MAX];
    ssize_t size;

    if (!is_shared_xattr(req->names[0])) {
        return -EOPNOTSUPP;
    }
    size = getxattr(FS_FD_PATH(req->fd), req->names[0], value, XATTR_SIZE_MAX);
    return size < 0 ? -errno : reply_xattr(req, value, size);
}

int fs_op_listxattr(FsRequest *req)
{
    static char host_names[XATTR_LIST_MAX];
    g_autoptr(GString) shared_names = g_string_new(NULL);
    ssize_t size = listxattr(FS_FD_PATH(req->fd), host_names, XATTR_LIST_MAX);

    if (size < 0) {
        return -errno;
    }
    for (char *name = host_names; name < host_names + size;
         name += strlen(name) + 1) {
        if (is_shared_xattr(name)) {
            g_string_append_len(shared_names, name, (gssize)strlen(name) + 1);
        }
    }
    return reply_xattr(req, shared_names->str, shared_names->len);
}

int fs_op_setxattr(FsRequest *req)
{
    const struct fuse_setxattr_in *in = &req->in.setxattr;
    static char value[XATTR_SIZE_MAX];

    if (!is_shared_xattr(req->names[0])) {
        return -EOPNOTSUPP;
    }
    if (in->size > XATTR_SIZE_MAX ||
        !fs_read_argument(req, value, in->size, "")) {
        return -EINVAL;
    }
    return fs_check_result(setxattr(FS_FD_PATH(req->fd), req->names[0], value,
                                    in->size, (int)in->flags));
}

int fs_op_removexattr(FsRequest *req)
{
    if (!is_shared_xattr(req->names[0])) {
        return -EOPNOTSUPP;
    }
    return fs_check_result(removexattr(FS_FD_PATH(req->fd), req->names[0]));
}
