/*
 * The lane event counters and the time-based counter of a DesignWare root port
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/core/cpu.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/cpu.h"
#include "hw/pmu/replay/record.h"
#include "hw/pmu/ticks.h"
#include "dwc_pcie_pmu.h"
#include "trace.h"

#define LANE_KEPT (R_LANE_LANE_MASK | R_LANE_EVENT_MASK)
#define LANE_DEFINED (LANE_KEPT | R_LANE_CLEAR_MASK | R_LANE_ENABLE_MASK | \
                      R_LANE_STATUS_MASK)

enum { CLEAR_ONE = 1, CLEAR_ALL = 3 };
enum { ONE_OFF = 1, ONE_ON = 3, ALL_OFF = 5, ALL_ON = 7 };

#define TIME_DEFINED (R_TIME_START_MASK | R_TIME_DURATION_MASK | \
                      R_TIME_EVENT_MASK)

enum {
    TIME_CYCLES = 0x00,
    TIME_L0 = 0x03,
    TIME_L1 = 0x04,
    TIME_LAST_STATE = 0x09,
    TIME_TX_PAYLOAD = 0x20,
    TIME_RX_PAYLOAD = 0x21,
    TIME_LAST_PAYLOAD = 0x23,
};

#define PAYLOAD_UNIT 16
#define LANE_L1_ENTRY 0x505
#define LANE_GROUP_6 0x600
#define LANE_PACKETS 0x700

/* What perf adds to the number of a lane event */
#define PERF_TYPE_LANE 0x10000

/* @unmodelled: a real link would have some, where ours has none. */
typedef struct LaneEvents {
    uint16_t first, last;
    bool unmodelled;
} LaneEvents;

static const LaneEvents lane_events[] = {
    { 0x000, 0x00a },           /* errors of one lane */
    { 0x105, 0x10d },           /* of the physical layer */
    { 0x200, 0x207 },           /* of the data link layer */
    { 0x300, 0x305 },           /* of the transaction layer */
    { 0x400, 0x401, true },     /* SKP symbols added and removed */
    { 0x500, 0x504, true },     /* changes of the link's state */
    { LANE_L1_ENTRY, LANE_L1_ENTRY },
    { 0x506, 0x50d, true },
    { 0x600, 0x603, true },     /* Ack and UpdateFC DLLPs */
    { 0x604, 0x606 },           /* nullified and duplicate TLPs */
    { 0x700, 0x707 },           /* TLPs, by kind */
    { 0x708, 0x708, true },     /* messages sent */
    { 0x709, 0x712 },
    { 0x713, 0x713, true },     /* messages received */
    { 0x714, 0x717 },
};

static const int64_t durations[256] = {
    [0x01] = SCALE_MS,
    [0x02] = 10 * SCALE_MS,
    [0x03] = 100 * SCALE_MS,
    [0x04] = NANOSECONDS_PER_SECOND,
    [0x05] = 2 * NANOSECONDS_PER_SECOND,
    [0x06] = 4 * NANOSECONDS_PER_SECOND,
    [0xff] = 4 * SCALE_US,
};

static void report(DwcPciePort *port, PmuRule rule, const char *name,
                   uint64_t value)
{
    if (port->check) {
        pmu_report_violation(current_cpu, rule, name,
                             pci_get_bdf(PCI_DEVICE(port)), value);
    }
}

static PmuCallchain site_of_access(DwcPciePort *port)
{
    return pmu_callchain_capture(port->check ? current_cpu : NULL);
}

/* As dwc_pcie_pmu_debug.c reads it.  @lane is -1 for a time-based event. */
static void journal_count(DwcPciePort *port, unsigned event, int lane,
                          uint64_t count)
{
    if (pmu_is_recording()) {
        g_autofree char *name = g_strdup_printf("0x%x", event);
        g_autofree char *place = lane < 0 ? g_strdup("time")
                                          : g_strdup_printf("lane%d", lane);

        pmu_record_device_count(OBJECT(port), name, place, count);
    }
}

#define LANE_CONTROL_NAME "lane event control of port"
#define TIME_CONTROL_NAME "time-based control of port"

/* Lane event counters */

static const LaneEvents *find_lane_event(DwcPciePort *port, unsigned event)
{
    if (port->picoheart && event < LANE_GROUP_6) {
        return NULL;
    }
    for (unsigned i = 0; i < ARRAY_SIZE(lane_events); i++) {
        if (event >= lane_events[i].first && event <= lane_events[i].last) {
            return &lane_events[i];
        }
    }
    return NULL;
}

bool dwc_counters_have(DwcPciePort *port, unsigned event)
{
    return find_lane_event(port, event);
}

static unsigned row_of(unsigned event)
{
    return (event >> 8) * DWC_GROUP_SIZE + (event & 0xff);
}

/* Returns: the row of the selected counter, or -1 if there is no such. */
static int selected_row(DwcPciePort *port)
{
    unsigned event = FIELD_EX32(port->lane.control, LANE, EVENT);
    unsigned lane = FIELD_EX32(port->lane.control, LANE, LANE);

    return lane < port->lanes && find_lane_event(port, event) ? row_of(event)
                                                              : -1;
}

static void lanes_add(DwcPciePort *port, unsigned event, uint32_t lanes,
                      uint64_t count)
{
    unsigned row = row_of(event);

    for (lanes &= port->lane.running[row]; lanes; lanes &= lanes - 1) {
        port->lane.value[row][ctz32(lanes)] += count;
        if (ctz32(lanes) < port->lanes) {
            journal_count(port, event, ctz32(lanes), count);
        }
    }
}

static uint32_t lane_read(DwcPciePort *port, unsigned offset)
{
    DwcLaneCounters *all = &port->lane;
    unsigned lane = FIELD_EX32(all->control, LANE, LANE);
    int row = selected_row(port);

    if (offset == DWC_LANE_DATA) {
        return row < 0 ? 0 : all->value[row][lane];
    }
    return FIELD_DP32(all->control, LANE, STATUS,
                      row >= 0 && (all->running[row] & BIT(lane)));
}

static void lane_write(DwcPciePort *port, uint32_t value)
{
    DwcLaneCounters *all = &port->lane;
    unsigned event = FIELD_EX32(value, LANE, EVENT);
    unsigned lane = FIELD_EX32(value, LANE, LANE);
    unsigned enable = FIELD_EX32(value, LANE, ENABLE);
    unsigned clear = FIELD_EX32(value, LANE, CLEAR);
    int row;

    if (value & ~LANE_DEFINED) {
        report(port, PMU_RULE_RESERVED_BITS, LANE_CONTROL_NAME, value);
    }
    all->control = value & LANE_KEPT;
    row = selected_row(port);

    if (enable) {
        all->literal_commands = enable != ONE_OFF || clear != CLEAR_ONE;
    } else if (port->legacy_lane_enable && !all->literal_commands &&
               (clear == ONE_ON || (clear == ONE_OFF && row >= 0 &&
                                    (all->running[row] & BIT(lane))))) {
        /* Linux 6.12 does not shift "on" and "off", which land in CLEAR. */
        report(port, PMU_RULE_UNSHIFTED_ENABLE, LANE_CONTROL_NAME, value);
        enable = clear;
        clear = enable == ONE_ON ? CLEAR_ALL : 0;
    }

    if (clear == CLEAR_ALL) {
        memset(all->value, 0, sizeof(all->value));
    } else if (clear == CLEAR_ONE && row >= 0) {
        all->value[row][lane] = 0;
    }

    if (enable == ALL_ON || enable == ALL_OFF) {
        memset(all->running, enable == ALL_ON ? 0xff : 0, sizeof(all->running));
    } else if ((enable == ONE_ON || enable == ONE_OFF) && row >= 0) {
        all->running[row] = deposit32(all->running[row], lane, 1,
                                      enable == ONE_ON);
    }

    if (enable == ONE_ON || enable == ALL_ON) {
        all->started_by = site_of_access(port);
    }
    if (enable == ONE_ON &&
        (row < 0 || find_lane_event(port, event)->unmodelled)) {
        pmu_log_unmodelled("dwc-pcie", PERF_TYPE_LANE | event);
        report(port, PMU_RULE_UNMODELLED, LANE_CONTROL_NAME, value);
    }
}

/* The time-based counter */

static bool time_event_exists(unsigned event)
{
    return event <= TIME_LAST_STATE ||
           (event >= TIME_TX_PAYLOAD && event <= TIME_LAST_PAYLOAD);
}

static bool time_counts(DwcPciePort *port, unsigned event)
{
    return FIELD_EX32(port->time.control, TIME, START) &&
           FIELD_EX32(port->time.control, TIME, EVENT) == event;
}

static void time_add(DwcPciePort *port, uint64_t count)
{
    DwcTimeCounter *time = &port->time;

    journal_count(port, FIELD_EX32(time->control, TIME, EVENT), -1, count);
    time->stuck |= pmu_counter_add(&time->counter, count);
}

void dwc_counters_expire(DwcPciePort *port)
{
    pmu_record_device_count(OBJECT(port), "duration", "time",
                            FIELD_EX32(port->time.control, TIME, START));
    port->time.control &= ~R_TIME_START_MASK;
}

static void time_settle(DwcPciePort *port)
{
    DwcTimeCounter *time = &port->time;
    int64_t now = MIN(qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL), time->end);
    DwcLinkState state = port->link.state;

    for (unsigned i = 0; i < DWC_DIRECTION__MAX; i++) {
        uint64_t bytes = dwc_total_take(&port->link.bytes[i]) + time->odd_bytes;

        if (time_counts(port, i == DWC_TX ? TIME_TX_PAYLOAD
                                          : TIME_RX_PAYLOAD)) {
            time_add(port, bytes / PAYLOAD_UNIT);
            time->odd_bytes = bytes % PAYLOAD_UNIT;
        }
    }

    if (now > time->since) {
        if (time_counts(port, TIME_CYCLES) ||
            (time_counts(port, TIME_L0) && state == DWC_LINK_L0) ||
            (time_counts(port, TIME_L1) && state == DWC_LINK_L1)) {
            time_add(port, pmu_ns_to_ticks(now, port->clock_hz) -
                           pmu_ns_to_ticks(time->since, port->clock_hz));
        }
        time->since = now;
    }
    if (now == time->end) {
        dwc_counters_expire(port);
    }
}

/* Traffic has no time stamps, so a timed run must be settled as it ends. */
static void time_schedule(DwcTimeCounter *time)
{
    if (FIELD_EX32(time->control, TIME, START) && time->end != INT64_MAX) {
        timer_mod(time->timer, time->end);
    } else {
        timer_del(time->timer);
    }
}

static void time_ended(void *port)
{
    dwc_counters_settle(port);
}

static void time_clear(DwcTimeCounter *time, int64_t duration)
{
    pmu_counter_write(&time->counter, 0);
    time->odd_bytes = 0;
    time->stuck = time->read = false;
    time->since = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    time->end = duration ? time->since + duration : INT64_MAX;
}

static void check_read(DwcPciePort *port, uint32_t control)
{
    if (port->time.counter.value && !port->time.read) {
        report(port, PMU_RULE_UNREAD, TIME_CONTROL_NAME, control);
    }
}

/*
 * Linux 6.12 reads the counter after it has stopped it.  Linux 7 reads it
 * before, and expects stopping to reset it.
 */
static void time_write(DwcPciePort *port, uint32_t value)
{
    DwcTimeCounter *time = &port->time;
    unsigned event = FIELD_EX32(value, TIME, EVENT);
    unsigned duration = FIELD_EX32(value, TIME, DURATION);

    if ((value & ~TIME_DEFINED) || (duration && !durations[duration])) {
        report(port, PMU_RULE_RESERVED_BITS, TIME_CONTROL_NAME, value);
    }
    value &= TIME_DEFINED;

    if (FIELD_EX32(value, TIME, START) && value != time->control) {
        check_read(port, value);
        time->started_by = site_of_access(port);
        time_clear(time, durations[duration]);
        if (!time_event_exists(event)) {
            pmu_log_unmodelled("dwc-pcie", event);
            report(port, PMU_RULE_UNMODELLED, TIME_CONTROL_NAME, value);
        }
    } else if (port->picoheart && !FIELD_EX32(value, TIME, START)) {
        check_read(port, value);
        time_clear(time, 0);
    }
    time->control = value;
    time_schedule(time);
}

static void time_was_read(DwcPciePort *port)
{
    port->time.read = true;
    if (port->time.stuck) {
        report(port, PMU_RULE_SATURATED, "time-based counter of port",
               port->time.counter.value);
    }
}

/* Both kinds */

void dwc_counters_settle(DwcPciePort *port)
{
    /* A packet is striped over all the lanes, so each of them counts it. */
    for (unsigned i = 0; i < DWC_PACKET__MAX; i++) {
        uint64_t count = dwc_total_take(&port->link.packets[i]);

        if (count) {
            lanes_add(port, LANE_PACKETS + i, UINT32_MAX, count);
        }
    }
    time_settle(port);
}

void dwc_counters_link_enters(DwcPciePort *port, DwcLinkState state)
{
    dwc_counters_settle(port);
    if (state == DWC_LINK_L1) {
        lanes_add(port, LANE_L1_ENTRY, UINT32_MAX, 1);
    }
}

uint32_t dwc_counters_peek(DwcPciePort *port, unsigned offset)
{
    switch (offset) {
    case DWC_LANE_CONTROL:
    case DWC_LANE_DATA:
        return lane_read(port, offset);
    case DWC_TIME_CONTROL:
        return port->time.control;
    case DWC_TIME_LOW:
        return port->time.counter.value;
    case DWC_TIME_HIGH:
        return port->time.counter.value >> 32;
    default:
        g_assert_not_reached();
    }
}

uint32_t dwc_counters_read(DwcPciePort *port, unsigned offset)
{
    uint32_t value = dwc_counters_peek(port, offset);

    if (offset == DWC_TIME_LOW || offset == DWC_TIME_HIGH) {
        time_was_read(port);
    }
    trace_dwc_pcie_pmu_read(pci_get_bdf(PCI_DEVICE(port)), offset, value);
    pmu_record_device_access(OBJECT(port), false, offset, value);
    return value;
}

void dwc_counters_write(DwcPciePort *port, unsigned offset, uint32_t value,
                        uint32_t mask)
{
    uint32_t old = offset == DWC_LANE_CONTROL ? port->lane.control :
                   offset == DWC_TIME_CONTROL ? port->time.control : 0;

    trace_dwc_pcie_pmu_store(pci_get_bdf(PCI_DEVICE(port)), offset, value,
                             mask);
    value = (old & ~mask) | (value & mask);
    pmu_record_device_access(OBJECT(port), true, offset, value);
    if (offset == DWC_LANE_CONTROL) {
        lane_write(port, value);
    } else if (offset == DWC_TIME_CONTROL) {
        time_write(port, value);
    } else {
        report(port, PMU_RULE_RESERVED_BITS, "counter data of port", value);
    }
}

void dwc_counters_inject_lane(DwcPciePort *port, unsigned event, unsigned lane,
                              uint64_t count, Error **errp)
{
    trace_dwc_pcie_pmu_inject_lane(pci_get_bdf(PCI_DEVICE(port)), event, lane,
                                   count);
    if (!find_lane_event(port, event)) {
        error_setg(errp, "there is no lane event 0x%x; for a time-based "
                   "event, leave out 'lane'", event);
    } else if (lane >= port->lanes) {
        error_setg(errp, "there is no lane %u: this port has lanes 0 to %u",
                   lane, port->lanes - 1);
    } else {
        lanes_add(port, event, BIT(lane), count);
    }
}

void dwc_counters_inject_time(DwcPciePort *port, unsigned event, uint64_t count,
                              Error **errp)
{
    trace_dwc_pcie_pmu_inject_time(pci_get_bdf(PCI_DEVICE(port)), event, count);
    dwc_counters_settle(port);
    if (!time_event_exists(event)) {
        error_setg(errp, "there is no time-based event 0x%x; for a lane "
                   "event, give 'lane'", event);
    } else if (time_counts(port, event)) {
        time_add(port, count);
    }
}

static void forget_traffic(DwcLink *link)
{
    for (unsigned i = 0; i < DWC_PACKET__MAX; i++) {
        dwc_total_take(&link->packets[i]);
    }
    for (unsigned i = 0; i < DWC_DIRECTION__MAX; i++) {
        dwc_total_take(&link->bytes[i]);
    }
}

bool dwc_counters_resume(DwcPciePort *port)
{
    DwcTimeCounter *time = &port->time;

    if ((port->lane.control & ~LANE_KEPT) || (time->control & ~TIME_DEFINED) ||
        time->counter.value > time->counter.format.mask ||
        time->odd_bytes >= PAYLOAD_UNIT || time->since < 0 ||
        time->end < time->since || port->link.state >= DWC_LINK__MAX) {
        return false;
    }
    time->read = true;
    forget_traffic(&port->link);
    time_schedule(time);
    return true;
}

void dwc_counters_reset(DwcPciePort *port)
{
    port->lane = (DwcLaneCounters) { .literal_commands = true };
    port->time.control = 0;
    time_clear(&port->time, 0);
    time_schedule(&port->time);
}

void dwc_counters_init(DwcPciePort *port)
{
    port->time.counter.format =
        pmu_make_wrapping_format(port->time_counter_bits);
    port->time.counter.format.saturates = true;
    port->time.timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, time_ended, port);
    dwc_counters_reset(port);
}

void dwc_counters_exit(DwcPciePort *port)
{
    timer_free(port->time.timer);
}
