/*
 * The state of a virtio-fs-local device, which exports one host directory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_SHARE_H
#define HW_VIRTIO_FS_SHARE_H

#include "hw/virtio/virtio.h"
#include "standard-headers/linux/fuse.h"
#include "hw/virtio/fs/abi.h"
#include "hw/virtio/fs/nodes.h"

#define TYPE_VIRTIO_FS_LOCAL "virtio-fs-local-device"
OBJECT_DECLARE_SIMPLE_TYPE(FsShare, VIRTIO_FS_LOCAL)

#define FS_QUEUE_SIZE 1024

/* The guest sends FUSE_FORGET on the first queue, and does not wait for it. */
#define FS_FORGET_QUEUE 0
#define FS_QUEUE_COUNT  2

/**
 * FsShare: a virtio-fs-local device
 * @root_entries: '/'-separated patterns for the entries of the root directory
 *     that are visible to the guest; NULL for all
 * @minor: the guest's FUSE minor version; 0 while the share is not mounted
 * @swapped: the guest's byte order differs from the host's
 * @last_id: the most recently allocated node or handle ID
 * @nodes: all nodes except @root, by ID
 * @handles: all handles, by ID
 * @identities: the nodes, by FsIdentity
 * @devices: maps each host device number to a small index
 * @lru: the nodes whose descriptors may be closed, most recently used first
 * @forget_timer: sends the delayed interrupt for FS_FORGET_QUEUE
 */
struct FsShare {
    VirtIODevice parent_obj;

    char *tag;
    char *path;
    bool readonly;
    bool migratable;
    char *root_entries;

    const FsAbi *abi;
    uint32_t minor;
    bool swapped;
    uint64_t last_id;
    FsNode root;
    GTree *nodes, *handles;
    GHashTable *identities, *devices;
    QTAILQ_HEAD(, FsNode) lru;
    unsigned lru_count;
    QEMUTimer *forget_timer;
    Error *migration_blocker;
    VMChangeStateEntry *vm_state_entry;
};

#endif
