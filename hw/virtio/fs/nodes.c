/*
 * The table of nodes, which maps the guest's node IDs to host files
 *
 * A guest may look up more files than QEMU can have descriptors.  Only open,
 * unlinked and recently used nodes therefore keep their descriptors, and the
 * others are reopened by name.  If the name then refers to another file, ESTALE
 * makes Linux repeat its path lookup.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <sys/sysmacros.h>
#include "qapi/error.h"
#include "qemu/timer.h"
#include "qemu/xxhash.h"
#include "hw/virtio/fs/changes.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/syscall.h"

#define MAX_LRU_NODES 256
#define MAX_NODES     (1 << 23)

/*
 * The maximum number of components in a path.  The limit also ends the parent
 * cycles that renames on the host can create.
 */
#define MAX_DEPTH (PATH_MAX / 2)

int fs_stat_file(int directory, const char *name, struct statx *status)
{
    return fs_check_result(
        statx(directory, name, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW,
              STATX_BASIC_STATS | STATX_BTIME | STATX_MNT_ID, status));
}

static FsIdentity get_identity(const struct statx *status)
{
    return (FsIdentity) {
        .device = makedev(status->stx_dev_major, status->stx_dev_minor),
        .inode = status->stx_ino,
        .mount = status->stx_mnt_id,
    };
}

/*
 * Return the birth time in @status.  If the file system has none, return the
 * ctime, so that a modified file is treated as a new one.
 */
static uint64_t get_birth_ns(const struct statx *status)
{
    struct statx_timestamp time = status->stx_mask & STATX_BTIME
                                  ? status->stx_btime : status->stx_ctime;

    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

static guint hash_identity(const void *key)
{
    const FsIdentity *identity = key;

    return qemu_xxhash4(identity->device, identity->inode);
}

static gboolean is_same_identity(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FsIdentity)) == 0;
}

static int compare_ids(const void *a, const void *b, void *opaque)
{
    return (a > b) - (a < b);
}

GTree *fs_create_id_table(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_ids, NULL, NULL, free_value);
}

static void free_node(void *opaque)
{
    FsNode *node = opaque;

    fs_unwatch_node(node);
    if (node->fd >= 0) {
        close(node->fd);
    }
    g_free(node->name);
    g_free(node);
}

static void remove_from_lru(FsShare *share, FsNode *node)
{
    if (QTAILQ_IN_USE(node, lru_entry)) {
        QTAILQ_REMOVE(&share->lru, node, lru_entry);
        share->lru_count--;
    }
}

/*
 * Move @node to the head of the LRU list, or remove it from the list if it must
 * keep its descriptor.
 */
static void update_lru(FsShare *share, FsNode *node)
{
    remove_from_lru(share, node);
    if (node != &share->root && !node->open_count && !node->unlinked) {
        QTAILQ_INSERT_HEAD(&share->lru, node, lru_entry);
        share->lru_count++;
    }
}

void fs_nodes_trim(FsShare *share)
{
    while (share->lru_count > MAX_LRU_NODES) {
        FsNode *node = QTAILQ_LAST(&share->lru);

        remove_from_lru(share, node);
        close(node->fd);
        node->fd = -1;
    }
}

FsNode *fs_node_find(FsShare *share, uint64_t id)
{
    return id == FUSE_ROOT_ID ? &share->root
                              : g_tree_lookup(share->nodes,
                                              GSIZE_TO_POINTER(id));
}

/*
 * Open @node by its name in @parent.  Return 0, -ESTALE if the name no longer
 * refers to that file, or another negated errno.
 */
static int reopen_node(FsShare *share, FsNode *node, const FsNode *parent)
{
    int fd = openat(parent->fd, node->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct statx status;
    FsIdentity found;

    if (fd < 0 || fs_stat_file(fd, "", &status) < 0) {
        int error = errno == ENOENT ? ESTALE : errno;

        close(fd);
        return -error;
    }
    found = get_identity(&status);

    /*
     * A migrated node has no identity, and adopts that of the file that now has
     * its name.
     */
    if (!node->identity.inode &&
        !g_hash_table_contains(share->identities, &found)) {
        node->identity = found;
        node->birth_ns = get_birth_ns(&status);
        g_hash_table_insert(share->identities, &node->identity, node);
    }
    if (!is_same_identity(&found, &node->identity) ||
        (status.stx_mode & S_IFMT) != node->type) {
        close(fd);
        return -ESTALE;
    }
    node->fd = fd;
    update_lru(share, node);
    return 0;
}

int fs_node_get_fd(FsShare *share, FsNode *node)
{
    g_autoptr(GSList) closed_nodes = NULL;
    FsNode *ancestor = node;

    for (int depth = 0; ancestor->fd < 0; depth++) {
        closed_nodes = g_slist_prepend(closed_nodes, ancestor);
        ancestor =
            ancestor->name ? fs_node_find(share, ancestor->parent) : NULL;
        if (!ancestor || depth == MAX_DEPTH) {
            return -ESTALE;
        }
    }
    update_lru(share, ancestor);
    for (GSList *next = closed_nodes; next; next = next->next) {
        int result = reopen_node(share, next->data, ancestor);

        if (result < 0) {
            return result;
        }
        ancestor = next->data;
    }
    return node->fd;
}

static void remove_identity(FsShare *share, FsNode *node)
{
    if (g_hash_table_lookup(share->identities, &node->identity) == node) {
        g_hash_table_remove(share->identities, &node->identity);
    }
}

static FsNode *find_node_by_status(FsShare *share, const struct statx *status)
{
    FsIdentity identity = get_identity(status);
    FsNode *node = g_hash_table_lookup(share->identities, &identity);

    /*
     * Detect that the host has reused the inode number of a deleted file.  In a
     * writable share only the type matters, because the guest caches nothing of
     * a file between opens.
     */
    if (node && (node->type != (status->stx_mode & S_IFMT) ||
                 (share->readonly && node->birth_ns != get_birth_ns(status)))) {
        remove_identity(share, node);
        return NULL;
    }
    return node;
}

FsNode *fs_node_find_by_name(FsShare *share, int fd, const char *name)
{
    struct statx status;
    FsNode *node;

    if (fs_stat_file(fd, name, &status) < 0) {
        return NULL;
    }
    node = find_node_by_status(share, &status);
    if (node && node->fd < 0) {
        node->fd = openat(fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        if (node->fd < 0) {
            return NULL;
        }
        update_lru(share, node);
    }
    return node;
}

void fs_node_set_location(FsNode *node, const FsNode *parent, const char *name)
{
    g_free(node->name);
    node->name = g_strdup(name);
    node->name_size = name ? strlen(name) + 1 : 0;
    node->parent = parent->id;
}

int fs_node_add_lookup(FsShare *share, int fd, struct statx *status,
                       FsNode **found)
{
    FsNode *node;
    int result;

    if (fd < 0) {
        return fs_check_result(fd);
    }
    result = fs_stat_file(fd, "", status);
    if (result == 0 && g_tree_nnodes(share->nodes) >= MAX_NODES) {
        result = -ENOMEM;
    }
    if (result != 0) {
        close(fd);
        return result;
    }
    node = find_node_by_status(share, status);
    if (!node) {
        node = g_new(FsNode, 1);
        *node = (FsNode) {
            .id = ++share->last_id,
            .type = status->stx_mode & S_IFMT,
            .identity = get_identity(status),
            .birth_ns = get_birth_ns(status),
            .min_size = status->stx_size,
            .fd = -1,
        };
        g_tree_insert(share->nodes, GSIZE_TO_POINTER(node->id), node);
        g_hash_table_insert(share->identities, &node->identity, node);
    }
    if (node->fd < 0) {
        node->fd = fd;
    } else {
        close(fd);
    }
    node->lookups++;
    node->unlinked = status->stx_nlink == 0;
    update_lru(share, node);
    *found = node;
    return 0;
}

void fs_node_update_unlinked(FsShare *share, FsNode *node)
{
    struct statx status;

    node->unlinked =
        fs_stat_file(node->fd, "", &status) == 0 && !status.stx_nlink;
    update_lru(share, node);
}

static void free_if_unused(FsShare *share, FsNode *node)
{
    if (node != &share->root && !node->lookups && !node->open_count) {
        remove_from_lru(share, node);
        remove_identity(share, node);
        g_tree_remove(share->nodes, GSIZE_TO_POINTER(node->id));
    }
}

void fs_node_forget(FsShare *share, uint64_t id, uint64_t lookups)
{
    FsNode *node = fs_node_find(share, id);

    if (node) {
        node->lookups -= MIN(lookups, node->lookups);
        free_if_unused(share, node);
    }
}

void fs_node_open(FsShare *share, FsNode *node)
{
    if (node->open_count++ == 0 && node->type == S_IFREG && !share->readonly) {
        fs_watch_node(node);
    }
    update_lru(share, node);
}

void fs_node_close(FsShare *share, FsNode *node)
{
    if (--node->open_count == 0) {
        fs_unwatch_node(node);
    }
    update_lru(share, node);
    free_if_unused(share, node);
}

static void create_tables(FsShare *share)
{
    share->nodes = fs_create_id_table(free_node);
    share->identities = g_hash_table_new(hash_identity, is_same_identity);
    share->devices = g_hash_table_new(NULL, NULL);
    QTAILQ_INIT(&share->lru);
    share->lru_count = 0;
    share->last_id = FUSE_ROOT_ID;
    share->root.open_count = 0;
}

static void destroy_tables(FsShare *share)
{
    g_tree_destroy(share->nodes);
    g_hash_table_destroy(share->identities);
    g_hash_table_destroy(share->devices);
}

bool fs_nodes_init(FsShare *share, Error **errp)
{
    int fd = qemu_open(share->path, O_PATH | O_DIRECTORY, errp);
    struct statx status = { 0 };

    if (fd < 0) {
        return false;
    }
    fs_stat_file(fd, "", &status);
    share->root = (FsNode) {
        .id = FUSE_ROOT_ID,
        .type = S_IFDIR,
        .identity = get_identity(&status),
        .fd = fd,
    };
    create_tables(share);
    return true;
}

void fs_nodes_clear(FsShare *share)
{
    destroy_tables(share);
    create_tables(share);
}

void fs_nodes_destroy(FsShare *share)
{
    destroy_tables(share);
    close(share->root.fd);
}
