/*
 * The table of nodes, which maps the guest's node IDs to host files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_NODES_H
#define HW_VIRTIO_FS_NODES_H

#include "qemu/queue.h"
#include "hw/virtio/fs/changes.h"

typedef struct FsShare FsShare;

/* FsIdentity: the key that uniquely identifies a host file */
typedef struct FsIdentity {
    uint64_t device, inode, mount;
} FsIdentity;

/**
 * FsNode: a file that the guest has looked up and not yet forgotten
 * @parent: the ID of the directory in which it was last seen, as @name
 * @lookups: the FUSE lookup count, which FUSE_FORGET decrements
 * @birth_ns: distinguishes it from an earlier file with the same inode number
 * @min_size, @max_size: bounds on the file size that the guest has cached
 * @fd: an O_PATH descriptor, or -1 until the node is reopened by name
 * @open_count: the number of its handles
 * @read_write_count: the number of its O_RDWR handles, which allow writable
 *     shared mappings
 * @unlinked: its last link was removed, so it cannot be reopened by name
 * @lock_owners: the holders of record locks on it; see ops/locks.c
 * @lru_entry: its link in FsShare.lru
 */
typedef struct FsNode {
    uint64_t id;
    uint64_t parent;
    char *name;
    uint32_t name_size;
    uint32_t type;
    uint64_t lookups;
    FsIdentity identity;
    uint64_t birth_ns;
    uint64_t min_size, max_size;
    FsChanges changes;
    int fd;
    unsigned open_count, read_write_count;
    bool unlinked;
    GSList *lock_owners;
    QTAILQ_ENTRY(FsNode) lru_entry;
} FsNode;

/*
 * Call statx() on @name in @directory, or on that descriptor itself if @name is
 * "", without following links.  Return 0 or a negated errno.
 */
int fs_stat_file(int directory, const char *name, struct statx *status);

/*
 * Return an empty tree that is keyed by node or handle ID, and that frees its
 * values with @free_value.
 */
GTree *fs_create_id_table(GDestroyNotify free_value);

/*
 * Close the least recently used descriptors beyond the limit.  Any descriptor
 * from fs_node_get_fd() may be invalid afterwards.
 */
void fs_nodes_trim(FsShare *share);

/* Return the node with @id, or NULL if there is none. */
FsNode *fs_node_find(FsShare *share, uint64_t id);

/*
 * Return the O_PATH descriptor of @node, reopening it if necessary, or a
 * negated errno.  It is valid until the next fs_nodes_trim().
 */
int fs_node_get_fd(FsShare *share, FsNode *node);

/*
 * Return the node of the entry @name in the directory @fd, or NULL if the guest
 * has not looked it up.
 */
FsNode *fs_node_find_by_name(FsShare *share, int fd, const char *name);

/* Record that @node is the entry @name of @parent.  @name may be NULL. */
void fs_node_set_location(FsNode *node, const FsNode *parent, const char *name);

/*
 * Find or create the node of the O_PATH descriptor @fd, and increment its
 * lookup count.  Store the node in @found and its attributes in @status.  This
 * takes ownership of @fd; if @fd is negative, errno gives the error.  Return 0
 * or a negated errno.
 */
int fs_node_add_lookup(FsShare *share, int fd, struct statx *status,
                       FsNode **found);

/* Update @node->unlinked after the guest has removed a link to @node. */
void fs_node_update_unlinked(FsShare *share, FsNode *node);

/*
 * Subtract @lookups from the lookup count of the node @id, and free the node if
 * it is unused.
 */
void fs_node_forget(FsShare *share, uint64_t id, uint64_t lookups);

/* Count a new handle of @node. */
void fs_node_open(FsShare *share, FsNode *node);

/* Count the release of a handle of @node, and free @node if it is unused. */
void fs_node_close(FsShare *share, FsNode *node);

/*
 * Open the root of @share and create its node tables.  Return false with @errp
 * set on failure.
 */
bool fs_nodes_init(FsShare *share, Error **errp);

/* Free all nodes of @share except the root. */
void fs_nodes_clear(FsShare *share);

/* Free the node tables of @share and close its root. */
void fs_nodes_destroy(FsShare *share);

#endif
