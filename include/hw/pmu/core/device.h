/*
 * The QOM interface of a PMU that belongs to a device instead of a CPU
 *
 * The monitor, qtest, the recorder and replay use this interface to access such
 * a PMU by its device ID.  All functions and methods require the BQL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_DEVICE_H
#define HW_PMU_CORE_DEVICE_H

#include "qapi/qapi-types-pmu.h"
#include "qom/object.h"
#include "hw/pmu/core/describe.h"

#define TYPE_PMU_DEVICE "pmu-device"
typedef struct PmuDeviceClass PmuDeviceClass;
DECLARE_CLASS_CHECKERS(PmuDeviceClass, PMU_DEVICE, TYPE_PMU_DEVICE)

/**
 * PmuDeviceClass: the methods of a device that has a PMU
 * @registers: the registers, all in one space, terminated by a NULL name
 * @read, @write: access register @index as the guest would
 * @peek: return the value of register @index without side effects
 * @inject: count @count occurrences of @event under @filter, the name that
 *     takes the position of a CPU's privilege level, such as a lane
 * @query_counters: describe the counters; a large bank may omit unused ones
 */
struct PmuDeviceClass {
    InterfaceClass parent_class;

    const PmuRegister *registers;
    uint64_t (*read)(Object *device, uint32_t index);
    void (*write)(Object *device, uint32_t index, uint64_t value);
    uint64_t (*peek)(Object *device, uint32_t index);
    bool (*inject)(Object *device, const char *event, const char *filter,
                   uint64_t count, Error **errp);
    PmuCounterInfoList *(*query_counters)(Object *device);
};

/* Return the Objects that implement TYPE_PMU_DEVICE.  Unref the array. */
GPtrArray *pmu_list_devices(void);

/* Return the ID of @device, or its generated name if it is anonymous. */
const char *pmu_device_get_id(Object *device);

/* Return the device named @id, or set @errp if no such device has a PMU. */
Object *pmu_device_find(const char *id, Error **errp);

#endif
