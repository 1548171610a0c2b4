/*
 * Invalidation of the guest's page cache when a file changes
 *
 * virtiofs has no way to invalidate a page.  Linux does so when a file's size
 * or mtime differs from the last reply, and asks for those before each read.
 * But two writes within a tick of the host's clock leave the same mtime.  So
 * inotify watches each open file, and after a write that left the mtime
 * unchanged we report it one nanosecond later.
 *
 * The guest's own writes count too.  Its invalidations then do not depend on
 * the host's clock, which --repeatable needs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <sys/inotify.h>
#include "qemu/timer.h"
#include "hw/virtio/fs/changes.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/syscall.h"

/*
 * The inotify watch on a host inode, which may have a node in several shares.
 */
struct FsWatch {
    int descriptor;
    unsigned node_count;
    uint64_t write_count;
};

static int inotify_fd = -1;

/* This table maps each inotify watch descriptor to its FsWatch. */
static GHashTable *watches;

static void count_write(void *descriptor, void *watch, void *unused)
{
    ((FsWatch *)watch)->write_count++;
}

static void read_events(void)
{
    /* Events for a regular file carry no name, so they have a fixed size. */
    struct inotify_event events[256];
    ssize_t size;

    while ((size = read(inotify_fd, events, sizeof(events))) > 0) {
        for (size_t i = 0; i < size / sizeof(*events); i++) {
            FsWatch *watch = g_hash_table_lookup(watches,
                                                 GINT_TO_POINTER(events[i].wd));

            if (events[i].mask & IN_Q_OVERFLOW) {
                g_hash_table_foreach(watches, count_write, NULL);
            } else if (watch) {
                watch->write_count++;
            }
        }
    }
}

/* Set @changes->modified if the file has been written since the last call. */
static void poll_watch(FsChanges *changes)
{
    if (changes->watch) {
        read_events();
        changes->modified |= changes->write_count !=
                             changes->watch->write_count;
        changes->write_count = changes->watch->write_count;
    }
}

void fs_watch_node(FsNode *node)
{
    FsWatch *watch;
    int descriptor;

    if (!watches) {
        inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        watches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    descriptor = inotify_add_watch(inotify_fd, FS_FD_PATH(node->fd), IN_MODIFY);
    if (descriptor < 0) {
        return;
    }
    watch = g_hash_table_lookup(watches, GINT_TO_POINTER(descriptor));
    if (!watch) {
        watch = g_new0(FsWatch, 1);
        watch->descriptor = descriptor;
        g_hash_table_insert(watches, GINT_TO_POINTER(descriptor), watch);
    }
    watch->node_count++;
    node->changes.watch = watch;
    node->changes.write_count = watch->write_count;
}

void fs_unwatch_node(FsNode *node)
{
    FsWatch *watch = node->changes.watch;

    poll_watch(&node->changes);
    node->changes.watch = NULL;
    if (watch && --watch->node_count == 0) {
        inotify_rm_watch(inotify_fd, watch->descriptor);
        g_hash_table_remove(watches, GINT_TO_POINTER(watch->descriptor));
    }
}

/* Return true if @req is the FUSE_GETATTR that precedes a read. */
static bool is_getattr_before_read(const FsRequest *req)
{
    return req->header.opcode == FUSE_GETATTR &&
           (req->in.getattr.getattr_flags & FUSE_GETATTR_FH);
}

struct statx_timestamp fs_get_guest_mtime(const FsRequest *req, FsNode *node,
                                          struct statx_timestamp mtime)
{
    FsChanges *changes = &node->changes;
    uint64_t nanoseconds;

    if (req->share->readonly || node->type != S_IFREG) {
        return mtime;
    }
    poll_watch(changes);
    if (req->header.opcode == FUSE_SETATTR) {
        /*
         * Linux drops no page for this reply.  An explicit mtime must read back
         * exactly, so then the invalidation waits for the next read.
         */
        changes->offset_ns = 0;
        if (req->in.setattr.valid & FATTR_MTIME) {
            changes->invalidate_on_read |= changes->modified;
            changes->modified = false;
        }
    } else {
        /*
         * A file has no watch if an inotify limit was reached.  Every read of
         * it then invalidates the cache.
         */
        if (is_getattr_before_read(req)) {
            changes->modified |= changes->invalidate_on_read || !changes->watch;
            changes->invalidate_on_read = false;
        }
        if (mtime.tv_sec != changes->host_mtime.tv_sec ||
            mtime.tv_nsec != changes->host_mtime.tv_nsec) {
            changes->offset_ns = 0;
        } else if (changes->modified) {
            changes->offset_ns++;
        }
        changes->modified = false;
    }
    changes->host_mtime = mtime;
    nanoseconds = (uint64_t)mtime.tv_nsec + changes->offset_ns;
    mtime.tv_sec += (int64_t)(nanoseconds / NANOSECONDS_PER_SECOND);
    mtime.tv_nsec = nanoseconds % NANOSECONDS_PER_SECOND;
    return mtime;
}
