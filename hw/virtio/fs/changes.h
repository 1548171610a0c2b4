/*
 * Invalidation of the guest's page cache when a file changes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_CHANGES_H
#define HW_VIRTIO_FS_CHANGES_H

typedef struct FsNode FsNode;
typedef struct FsRequest FsRequest;
typedef struct FsWatch FsWatch;

/**
 * FsChanges: the modification state of a regular file in a writable share
 * @watch: NULL unless the file is open and inotify watches it
 * @write_count: the write count of @watch when it was last polled
 * @modified: the next reply must have a new mtime
 * @invalidate_on_read: the next reply before a read must have a new mtime
 * @host_mtime, @offset_ns: their sum is the mtime of the last reply
 */
typedef struct FsChanges {
    FsWatch *watch;
    uint64_t write_count;
    bool modified, invalidate_on_read;
    struct statx_timestamp host_mtime;
    uint32_t offset_ns;
} FsChanges;

/* Start to watch @node for writes.  Call this on its first open. */
void fs_watch_node(FsNode *node);

/* Stop watching @node, if it is watched.  Call this on its last close. */
void fs_unwatch_node(FsNode *node);

/* Return the mtime for the reply to @req, given the host's @mtime of @node. */
struct statx_timestamp fs_get_guest_mtime(const FsRequest *req, FsNode *node,
                                          struct statx_timestamp mtime);

#endif
