/*
 * The virtio-fs-local device and its PCI proxy
 *
 * The device exports a host directory to Linux's virtiofs driver, which sends
 * the FUSE requests of standard-headers/linux/fuse.h.  Each request completes
 * before the vCPU that sent it continues, unless it waits for a lock.
 * docs/devel/architecture.md explains why virtiofsd is not used.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/core/qdev-properties.h"
#include "hw/virtio/virtio-pci.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "qemu/module.h"
#include "qemu/timer.h"
#include "standard-headers/linux/virtio_fs.h"
#include "system/runstate.h"
#include "hw/virtio/fs/abi.h"
#include "hw/virtio/fs/dispatch.h"
#include "hw/virtio/fs/nodes.h"
#include "hw/virtio/fs/ops/files.h"
#include "hw/virtio/fs/ops/lock-waits.h"
#include "hw/virtio/fs/ops/mount.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"
#include "hw/virtio/fs/vmstate.h"

static void fs_get_config(VirtIODevice *vdev, uint8_t *bytes)
{
    struct virtio_fs_config config = { .num_request_queues = cpu_to_le32(1) };

    strpadcpy((char *)config.tag, sizeof(config.tag),
              VIRTIO_FS_LOCAL(vdev)->tag, '\0');
    memcpy(bytes, &config, sizeof(config));
}

static uint64_t fs_get_features(VirtIODevice *vdev, uint64_t features,
                                Error **errp)
{
    return features;
}

static void fs_reset(VirtIODevice *vdev)
{
    FsShare *share = VIRTIO_FS_LOCAL(vdev);

    timer_del(share->forget_timer);
    fs_unmount(share);
}

/*
 * When the VM stops, complete the lock watcher's ioctl and send any delayed
 * interrupt, because the migration stream holds neither.
 */
static void fs_handle_vm_state_change(void *opaque, bool running,
                                      RunState state)
{
    if (!running) {
        fs_lock_waits_release_watcher();
        if (timer_pending(VIRTIO_FS_LOCAL(opaque)->forget_timer)) {
            fs_notify_forget_queue(opaque);
        }
    }
}

static void fs_realize(DeviceState *dev, Error **errp)
{
    VirtIODevice *vdev = VIRTIO_DEVICE(dev);
    FsShare *share = VIRTIO_FS_LOCAL(dev);
    const size_t tag_size = sizeof_field(struct virtio_fs_config, tag);

    if (!share->path || !share->tag || !*share->tag ||
        strlen(share->tag) > tag_size) {
        error_setg(errp, "a path and a tag of 1 to %zu bytes are needed",
                   tag_size);
        return;
    }
    if (share->root_entries && !share->readonly) {
        error_setg(errp, "x-root-entries needs readonly=on");
        return;
    }
    share->abi = fs_get_abi(errp);
    if (!share->abi || !fs_nodes_init(share, errp)) {
        return;
    }
    fs_handles_init(share);
    virtio_init(vdev, VIRTIO_ID_FS, sizeof(struct virtio_fs_config));
    for (int i = 0; i < FS_QUEUE_COUNT; i++) {
        virtio_add_queue(vdev, FS_QUEUE_SIZE, fs_handle_queue);
    }
    share->forget_timer =
        timer_new_ms(QEMU_CLOCK_VIRTUAL, fs_notify_forget_queue, share);
    share->vm_state_entry =
        qemu_add_vm_change_state_handler(fs_handle_vm_state_change, share);
}

static void fs_unrealize(DeviceState *dev)
{
    VirtIODevice *vdev = VIRTIO_DEVICE(dev);
    FsShare *share = VIRTIO_FS_LOCAL(dev);

    qemu_del_vm_change_state_handler(share->vm_state_entry);
    fs_unmount(share);
    fs_handles_destroy(share);
    fs_nodes_destroy(share);
    timer_free(share->forget_timer);
    for (int i = 0; i < FS_QUEUE_COUNT; i++) {
        virtio_del_queue(vdev, i);
    }
    virtio_cleanup(vdev);
}

static const Property fs_properties[] = {
    DEFINE_PROP_STRING("tag", FsShare, tag),
    DEFINE_PROP_STRING("path", FsShare, path),
    DEFINE_PROP_BOOL("readonly", FsShare, readonly, false),
    DEFINE_PROP_STRING("x-root-entries", FsShare, root_entries),
    DEFINE_PROP_BOOL("x-migratable", FsShare, migratable, false),
};

static void fs_class_init(ObjectClass *klass, const void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);
    VirtioDeviceClass *vdc = VIRTIO_DEVICE_CLASS(klass);

    device_class_set_props(dc, fs_properties);
    dc->vmsd = &vmstate_virtio_fs_local;
    set_bit(DEVICE_CATEGORY_STORAGE, dc->categories);
    vdc->realize = fs_realize;
    vdc->unrealize = fs_unrealize;
    vdc->get_config = fs_get_config;
    vdc->get_features = fs_get_features;
    vdc->reset = fs_reset;
}

#define TYPE_VIRTIO_FS_LOCAL_PCI "virtio-fs-local-pci-base"
OBJECT_DECLARE_SIMPLE_TYPE(FsSharePci, VIRTIO_FS_LOCAL_PCI)

/*
 * The PCI proxy has no ioeventfd, so each request is handled in the thread of
 * the vCPU that sends it.
 */
struct FsSharePci {
    VirtIOPCIProxy parent_obj;
    FsShare share;
};

static void fs_pci_realize(VirtIOPCIProxy *proxy, Error **errp)
{
    proxy->nvectors = FS_QUEUE_COUNT + 1;
    virtio_pci_force_virtio_1(proxy);
    qdev_realize(DEVICE(&VIRTIO_FS_LOCAL_PCI(proxy)->share), BUS(&proxy->bus),
                 errp);
}

static void fs_pci_class_init(ObjectClass *klass, const void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    dc->desc = "a directory of the host's, for Linux's virtiofs";
    set_bit(DEVICE_CATEGORY_STORAGE, dc->categories);
    VIRTIO_PCI_CLASS(klass)->realize = fs_pci_realize;
    PCI_DEVICE_CLASS(klass)->class_id = PCI_CLASS_STORAGE_OTHER;
}

static void fs_pci_instance_init(Object *obj)
{
    FsSharePci *pci = VIRTIO_FS_LOCAL_PCI(obj);

    virtio_instance_init_common(obj, &pci->share, sizeof(pci->share),
                                TYPE_VIRTIO_FS_LOCAL);
}

static void fs_register_types(void)
{
    static const TypeInfo device = {
        .name = TYPE_VIRTIO_FS_LOCAL,
        .parent = TYPE_VIRTIO_DEVICE,
        .instance_size = sizeof(FsShare),
        .class_init = fs_class_init,
    };
    static const VirtioPCIDeviceTypeInfo pci = {
        .base_name = TYPE_VIRTIO_FS_LOCAL_PCI,
        .non_transitional_name = "virtio-fs-local-pci",
        .instance_size = sizeof(FsSharePci),
        .instance_init = fs_pci_instance_init,
        .class_init = fs_pci_class_init,
    };

    type_register_static(&device);
    virtio_pci_types_register(&pci);
}

type_init(fs_register_types)
