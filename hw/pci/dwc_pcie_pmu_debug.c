/*
 * A DesignWare root port's PMU, for the monitor, qtest and records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "hw/pmu/check/callchain.h"
#include "dwc_pcie_pmu.h"

static const PmuField lane_fields[] = {
    PMU_FIELD(LANE, EVENT), PMU_FIELD(LANE, LANE), PMU_FIELD(LANE, STATUS), { }
};

static const PmuField time_fields[] = {
    PMU_FIELD(TIME, EVENT), PMU_FIELD(TIME, DURATION), PMU_FIELD(TIME, START),
    { }
};

/* The names are those of Linux's driver, as the manual is not public. */
static const PmuRegister registers[] = {
    { "EVENT_CNT_CTL", "des", DWC_LANE_CONTROL, lane_fields,
      PMU_REG_RESTORABLE },
    { "EVENT_CNT_DATA", "des", DWC_LANE_DATA },
    { "TIME_BASED_ANAL_CTL", "des", DWC_TIME_CONTROL, time_fields,
      PMU_REG_RESTORABLE },
    { "TIME_BASED_ANAL_DATA_REG_LOW", "des", DWC_TIME_LOW },
    { "TIME_BASED_ANAL_DATA_REG_HIGH", "des", DWC_TIME_HIGH },
    { }
};

static DwcPciePort *settled(Object *device)
{
    DwcPciePort *port = DWC_PCIE_PORT(device);

    dwc_counters_settle(port);
    return port;
}

static uint64_t debug_read(Object *device, uint32_t offset)
{
    return dwc_counters_read(settled(device), offset);
}

static uint64_t debug_peek(Object *device, uint32_t offset)
{
    return dwc_counters_peek(settled(device), offset);
}

static void debug_write(Object *device, uint32_t offset, uint64_t value)
{
    dwc_counters_write(settled(device), offset, value, UINT32_MAX);
}

static bool debug_inject(Object *device, const char *name, const char *place,
                         uint64_t count, Error **errp)
{
    ERRP_GUARD();
    DwcPciePort *port = DWC_PCIE_PORT(device);
    bool timed = g_str_equal(place, "time");
    unsigned event, lane;
    const char *number;

    if (timed && g_str_equal(name, "duration")) {
        dwc_counters_expire(port);
    } else if (qemu_strtoui(name, NULL, 0, &event) || event > UINT16_MAX) {
        error_setg(errp, "'%s' is not the number of an event", name);
    } else if (timed) {
        dwc_counters_inject_time(port, event, count, errp);
    } else if (strstart(place, "lane", &number) &&
               qemu_strtoui(number, NULL, 10, &lane) == 0) {
        dwc_counters_inject_lane(port, event, lane, count, errp);
    } else {
        error_setg(errp, "'%s' is neither 'time' nor a lane such as 'lane0'",
                   place);
    }
    return !*errp;
}

/* It takes @event, which is NULL if @reason keeps it from counting. */
static PmuCounterInfo *describe(unsigned index, const char *name,
                                const PmuCounter *counter, char *event,
                                const char *reason,
                                const PmuCallchain *started_by)
{
    PmuCounterInfo *info = g_new0(PmuCounterInfo, 1);
    uint64_t headroom = pmu_counter_get_headroom(counter);

    info->index = index;
    info->name = g_strdup(name);
    info->value = counter->value;
    info->to_overflow = headroom + (headroom != UINT64_MAX);
    info->event = event;
    info->reason = event ? NULL : g_strdup(reason);
    info->started_by = event ? pmu_callchain_to_list(started_by) : NULL;
    info->has_started_by = info->started_by;
    return info;
}

static PmuCounterInfo *describe_time(const DwcTimeCounter *time)
{
    bool counts = FIELD_EX32(time->control, TIME, START) && !time->stuck;

    return describe(
        0, "TIME_BASED_ANAL_DATA_REG_LOW", &time->counter,
        counts ? g_strdup_printf("time-based event 0x%x",
                                 FIELD_EX32(time->control, TIME, EVENT)) : NULL,
        time->stuck ? "it has stuck at its top" :
        time->since == time->end ? "its duration is over"
                                 : "TIME_BASED_ANAL_CTL lacks START",
        &time->started_by);
}

/* The time-based counter, and those of the lanes that run or are selected. */
static PmuCounterInfoList *debug_counters(Object *device)
{
    DwcPciePort *port = settled(device);
    const DwcLaneCounters *all = &port->lane;
    PmuCounterInfoList *list = NULL, **tail = &list;
    unsigned index = 1;

    QAPI_LIST_APPEND(tail, describe_time(&port->time));
    for (unsigned row = 0; row < DWC_LANE_EVENTS; row++) {
        unsigned event = row / DWC_GROUP_SIZE << 8 | row % DWC_GROUP_SIZE;

        for (unsigned lane = 0;
             lane < port->lanes && dwc_counters_have(port, event); lane++) {
            PmuCounter counter = {
                all->value[row][lane], pmu_make_wrapping_format(32)
            };
            bool runs = all->running[row] & BIT(lane);

            if (runs || (FIELD_EX32(all->control, LANE, EVENT) == event &&
                         FIELD_EX32(all->control, LANE, LANE) == lane)) {
                QAPI_LIST_APPEND(tail, describe(
                    index++, "EVENT_CNT_DATA", &counter,
                    runs ? g_strdup_printf("event 0x%x of lane %u", event, lane)
                         : NULL,
                    "the selected lane event has not been enabled",
                    &all->started_by));
            }
        }
    }
    return list;
}

void dwc_debug_class_init(PmuDeviceClass *class)
{
    class->registers = registers;
    class->read = debug_read;
    class->write = debug_write;
    class->peek = debug_peek;
    class->inject = debug_inject;
    class->query_counters = debug_counters;
}
