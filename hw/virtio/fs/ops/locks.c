/*
 * The guest's file locks, implemented by locks on the host
 *
 * A flock() lock belongs to an open file description in both the guest and the
 * host.  A record lock belongs to a guest process, so the file is reopened on
 * the host for each such process, and that open file description holds the
 * process's locks.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <sys/file.h>
#include "hw/virtio/fs/abi.h"
#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/locks.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/syscall.h"

/**
 * LockOwner: a guest process that holds record locks on a node
 * @id: the FUSE lock owner ID
 * @handle: the ID of the handle through which it first locked the file
 * @pid: its process ID in the guest
 * @fd: the host descriptor that holds its locks
 */
typedef struct LockOwner {
    uint64_t id;
    uint64_t handle;
    uint32_t pid;
    int fd;
} LockOwner;

static LockOwner *find_owner(const FsNode *node, uint64_t id)
{
    for (GSList *next = node->lock_owners; next; next = next->next) {
        if (((LockOwner *)next->data)->id == id) {
            return next->data;
        }
    }
    return NULL;
}

static LockOwner *add_owner(FsRequest *req)
{
    const char *path = FS_FD_PATH(req->handle->fd);
    /*
     * Prefer O_RDWR, because the owner may later lock through a handle with
     * another access mode.
     */
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    LockOwner *owner;

    if (fd < 0) {
        fd = open(path, req->handle->access | O_CLOEXEC | O_NONBLOCK);
    }
    if (fd < 0) {
        return NULL;
    }
    owner = g_new(LockOwner, 1);
    *owner = (LockOwner) {
        .id = req->in.lock.owner,
        .handle = req->handle->id,
        .pid = req->in.lock.lk.pid,
        .fd = fd,
    };
    req->node->lock_owners = g_slist_prepend(req->node->lock_owners, owner);
    return owner;
}

static void remove_owner(FsNode *node, LockOwner *owner)
{
    node->lock_owners = g_slist_remove(node->lock_owners, owner);
    close(owner->fd);
    g_free(owner);
}

void fs_unlock_owner(FsNode *node, uint64_t id)
{
    LockOwner *owner = find_owner(node, id);

    if (owner) {
        remove_owner(node, owner);
    }
}

void fs_unlock_handle(const FsHandle *handle)
{
    for (GSList *next = handle->node->lock_owners; next; ) {
        LockOwner *owner = next->data;

        next = next->next;
        if (owner->handle == handle->id) {
            remove_owner(handle->node, owner);
        }
    }
}

static struct flock convert_lock_to_host(const FsAbi *abi,
                                         const struct fuse_file_lock *lock)
{
    return (struct flock) {
        .l_type = lock->type == abi->f_rdlck ? F_RDLCK :
                  lock->type == abi->f_wrlck ? F_WRLCK : F_UNLCK,
        .l_whence = SEEK_SET,
        .l_start = (off_t)lock->start,
        .l_len = lock->end == INT64_MAX ? 0
                                        : (off_t)(lock->end - lock->start + 1),
    };
}

/*
 * Return the PID of the guest process that holds the lock @held on @node, or 0
 * if no guest process does.
 */
static uint32_t find_holder_pid(const FsNode *node, const struct flock *held)
{
    for (GSList *next = node->lock_owners; next; next = next->next) {
        const LockOwner *owner = next->data;
        struct flock probe = *held;

        /* @held conflicts with the probe of every owner except its holder. */
        probe.l_type = F_WRLCK;
        probe.l_pid = 0;
        if (fcntl(owner->fd, F_OFD_GETLK, &probe) == 0 &&
            (probe.l_type != held->l_type || probe.l_start != held->l_start ||
             probe.l_len != held->l_len)) {
            return owner->pid;
        }
    }
    return 0;
}

int fs_op_getlk(FsRequest *req)
{
    const FsAbi *abi = req->share->abi;
    const LockOwner *owner = find_owner(req->node, req->in.lock.owner);
    struct flock lock = convert_lock_to_host(abi, &req->in.lock.lk);
    struct fuse_file_lock out = { .type = abi->f_unlck };

    if (fcntl(owner ? owner->fd : req->handle->fd, F_OFD_GETLK, &lock) < 0) {
        return -errno;
    }
    if (lock.l_type != F_UNLCK) {
        out = (struct fuse_file_lock) {
            .start = lock.l_start,
            .end = lock.l_len ? lock.l_start + (lock.l_len - 1) : INT64_MAX,
            .type = lock.l_type == F_RDLCK ? abi->f_rdlck : abi->f_wrlck,
            .pid = find_holder_pid(req->node, &lock),
        };
    }
    fs_append_reply(req, &out, sizeof(out), "8844");
    return 0;
}

static int set_record_lock(FsRequest *req, struct flock *lock)
{
    LockOwner *owner = find_owner(req->node, req->in.lock.owner);

    if (!owner && lock->l_type == F_UNLCK) {
        return 0;
    }
    owner = owner ?: add_owner(req);
    return owner ? fs_check_result(fcntl(owner->fd, F_OFD_SETLK, lock))
                 : -ENOLCK;
}

int fs_try_set_lock(FsRequest *req)
{
    struct flock lock = convert_lock_to_host(req->share->abi, &req->in.lock.lk);
    int result;

    if (req->in.lock.lk_flags & FUSE_LK_FLOCK) {
        result = fs_check_result(flock(
            req->handle->fd, LOCK_NB | (lock.l_type == F_RDLCK   ? LOCK_SH
                                        : lock.l_type == F_WRLCK ? LOCK_EX
                                                                 : LOCK_UN)));
    } else {
        result = set_record_lock(req, &lock);
    }
    return result;
}

bool fs_is_unlock_request(const FsRequest *req)
{
    return convert_lock_to_host(req->share->abi, &req->in.lock.lk).l_type ==
           F_UNLCK;
}
