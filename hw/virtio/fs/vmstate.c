/*
 * Migration state of a share
 *
 * A mounted share blocks migration, because its files can change while the
 * guest is saved.  x-migratable lifts that for a guest that has only looked up
 * names, as is the case when the launcher takes its boot snapshot.  The state
 * of a mount is not a stable format.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/vmstate.h"

static int node_pre_load(void *opaque)
{
    ((FsNode *)opaque)->fd = -1;
    return 0;
}

static int node_post_load(void *opaque, int version)
{
    const FsNode *node = opaque;

    return !node->name_size || !node->name[node->name_size - 1] ? 0 : -EINVAL;
}

static const VMStateDescription vmstate_node = {
    .name = "fs-local/node",
    .pre_load = node_pre_load,
    .post_load = node_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(id, FsNode),
        VMSTATE_UINT64(parent, FsNode),
        VMSTATE_UINT64(lookups, FsNode),
        VMSTATE_UINT32(type, FsNode),
        VMSTATE_UINT32(name_size, FsNode),
        VMSTATE_VBUFFER_ALLOC_UINT32(name, FsNode, 0, NULL, name_size),
        VMSTATE_END_OF_LIST()
    },
};

static int handle_pre_save(void *opaque)
{
    const FsHandle *handle = opaque;

    return handle->fd >= 0 || handle->stream ? -EBUSY : 0;
}

static int handle_pre_load(void *opaque)
{
    ((FsHandle *)opaque)->fd = -1;
    return 0;
}

static const VMStateDescription vmstate_handle = {
    .name = "fs-local/handle",
    .pre_save = handle_pre_save,
    .pre_load = handle_pre_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(id, FsHandle),
        VMSTATE_UINT64(node_id, FsHandle),
        VMSTATE_END_OF_LIST()
    },
};

/*
 * Reopen a loaded @node to restore its identity.  Otherwise the guest's next
 * lookup would create a second node for the same file.
 */
static gboolean reopen_node(void *id, void *node, void *share)
{
    fs_node_get_fd(share, node);
    fs_nodes_trim(share);
    return false;
}

static gboolean attach_handle(void *id, void *value, void *opaque)
{
    FsHandle *handle = value;
    FsShare *share = opaque;

    handle->node = fs_node_find(share, handle->node_id);
    if (!handle->node || fs_node_get_fd(share, handle->node) < 0) {
        share->minor = 0;
        return true;
    }
    fs_node_open(share, handle->node);
    return false;
}

static int mount_post_load(void *opaque, int version)
{
    FsShare *share = opaque;

    g_tree_foreach(share->nodes, reopen_node, share);
    g_tree_foreach(share->handles, attach_handle, share);
    return share->minor ? 0 : -ESTALE;
}

static bool is_mounted(void *opaque)
{
    return ((FsShare *)opaque)->minor;
}

static const VMStateDescription vmstate_mount = {
    .name = "fs-local/mount",
    .needed = is_mounted,
    .post_load = mount_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT32(minor, FsShare),
        VMSTATE_BOOL(swapped, FsShare),
        VMSTATE_UINT64(last_id, FsShare),
        VMSTATE_GTREE_DIRECT_KEY_V(nodes, FsShare, 0, &vmstate_node, FsNode),
        VMSTATE_GTREE_DIRECT_KEY_V(handles, FsShare, 0, &vmstate_handle,
                                   FsHandle),
        VMSTATE_END_OF_LIST()
    },
};

/*
 * The name must not start with "virtio", or virtio_load() would treat the
 * subsection as one of its own.
 */
const VMStateDescription vmstate_virtio_fs_local = {
    .name = "fs-local",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_VIRTIO_DEVICE,
        VMSTATE_END_OF_LIST()
    },
    .subsections = (const VMStateDescription *const[]) {
        &vmstate_mount,
        NULL
    },
};
