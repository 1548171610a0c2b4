/*
 * The pmu-device QOM interface, and lookup of the devices that implement it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/module.h"
#include "hw/core/qdev.h"
#include "hw/pmu/core/device.h"

static int append_pmu_device(Object *object, void *list)
{
    if (object_dynamic_cast(object, TYPE_PMU_DEVICE)) {
        g_ptr_array_add(list, object);
    }
    return 0;
}

GPtrArray *pmu_list_devices(void)
{
    GPtrArray *list = g_ptr_array_new();

    object_child_foreach(machine_get_container("peripheral"),
                         append_pmu_device, list);
    object_child_foreach(machine_get_container("peripheral-anon"),
                         append_pmu_device, list);
    return list;
}

const char *pmu_device_get_id(Object *device)
{
    return object_get_canonical_path_component(device);
}

Object *pmu_device_find(const char *id, Error **errp)
{
    Object *device =
        object_resolve_path_component(machine_get_container("peripheral"), id)
        ?: object_resolve_path_component(
            machine_get_container("peripheral-anon"), id);

    if (!object_dynamic_cast(device, TYPE_PMU_DEVICE)) {
        error_setg(errp, "'%s' is not a number, or the ID of a device with a "
                   "PMU", id);
        return NULL;
    }
    return device;
}

static const TypeInfo device_types[] = {
    {
        .name = TYPE_PMU_DEVICE,
        .parent = TYPE_INTERFACE,
        .class_size = sizeof(PmuDeviceClass),
    },
};

DEFINE_TYPES(device_types)
