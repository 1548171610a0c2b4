/*
 * The DesignWare PCIe root port and its PMU
 *
 * dwc_pcie_pmu.c is the device, dwc_pcie_pmu_link.c the source of its events,
 * dwc_pcie_pmu_counters.c its counters and their registers, and
 * dwc_pcie_pmu_debug.c what the monitor and qtest see of those.  The link's
 * totals grow on any thread; all else is under the big lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PCI_DWC_PCIE_PMU_H
#define HW_PCI_DWC_PCIE_PMU_H

#include "qemu/timer.h"
#include "hw/pci/pcie_port.h"
#include "hw/pci/pci-tap.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/device.h"
#include "hw/core/registerfields.h"

#define TYPE_DWC_PCIE_PORT "dwc-pcie-root-port"
OBJECT_DECLARE_SIMPLE_TYPE(DwcPciePort, DWC_PCIE_PORT)

/* Registers, by offset in the RAS DES capability */
enum {
    DWC_LANE_CONTROL = 0x08,
    DWC_LANE_DATA = 0x0c,
    DWC_TIME_CONTROL = 0x10,
    DWC_TIME_LOW = 0x14,
    DWC_TIME_HIGH = 0x18,
    DWC_REGISTERS_END = 0x1c,
};

FIELD(LANE, CLEAR, 0, 2)
FIELD(LANE, ENABLE, 2, 3)
FIELD(LANE, STATUS, 7, 1)
FIELD(LANE, LANE, 8, 4)
FIELD(LANE, EVENT, 16, 12)

FIELD(TIME, START, 0, 1)
FIELD(TIME, DURATION, 8, 8)
FIELD(TIME, EVENT, 24, 8)

#define DWC_MAX_LANES 16
#define DWC_GROUPS 8
#define DWC_GROUP_SIZE 32
#define DWC_LANE_EVENTS (DWC_GROUPS * DWC_GROUP_SIZE)

/* The packets that traffic makes, by their numbers in group 7 */
typedef enum DwcPacket {
    DWC_TX_MEMORY_WRITE = 0x00,
    DWC_TX_MEMORY_READ = 0x01,
    DWC_TX_CONFIG_WRITE = 0x02,
    DWC_TX_CONFIG_READ = 0x03,
    DWC_TX_IO_WRITE = 0x04,
    DWC_TX_IO_READ = 0x05,
    DWC_TX_COMPLETION_DATA = 0x07,
    DWC_RX_MEMORY_WRITE = 0x0b,
    DWC_RX_MEMORY_READ = 0x0c,
    DWC_RX_COMPLETION = 0x11,
    DWC_RX_COMPLETION_DATA = 0x12,
    DWC_PACKET__MAX
} DwcPacket;

typedef enum DwcDirection { DWC_TX, DWC_RX, DWC_DIRECTION__MAX } DwcDirection;

typedef enum DwcLinkState {
    DWC_LINK_DOWN,
    DWC_LINK_L0,
    DWC_LINK_L1,
    DWC_LINK__MAX
} DwcLinkState;

/* @counted is how much of @sum the counters have been given. */
typedef struct DwcTotal {
    uint64_t sum; /* accessed atomically */
    uint64_t counted;
} DwcTotal;

typedef struct DwcLink {
    PciTap tap;
    DeviceListener listener;
    DwcTotal packets[DWC_PACKET__MAX];
    DwcTotal bytes[DWC_DIRECTION__MAX];
    uint8_t state;
} DwcLink;

/**
 * DwcLaneCounters:
 * @running: for each event, a bit for each lane
 * @literal_commands: the driver is not within Linux 6.12's sequence, which
 *                    starts with "off and clear"
 * @started_by: the latest code to start a counter
 */
typedef struct DwcLaneCounters {
    uint32_t control;
    uint16_t running[DWC_LANE_EVENTS];
    uint32_t value[DWC_LANE_EVENTS][DWC_MAX_LANES];
    bool literal_commands;
    PmuCallchain started_by;
} DwcLaneCounters;

/**
 * DwcTimeCounter:
 * @odd_bytes: payload that does not yet make a unit
 * @stuck: events were lost at the top
 * @read: the guest has read it since it was cleared
 * @since: the virtual time up to which it has counted
 * @end: and at which it stops; INT64_MAX under manual control
 */
typedef struct DwcTimeCounter {
    uint32_t control;
    PmuCounter counter;
    uint8_t odd_bytes;
    bool stuck, read;
    int64_t since;
    int64_t end;
    QEMUTimer *timer;
    PmuCallchain started_by;
} DwcTimeCounter;

struct DwcPciePort {
    PCIESlot parent_obj;

    DwcLink link;
    DwcLaneCounters lane;
    DwcTimeCounter time;

    uint32_t time_counter_bits;
    uint32_t lanes;
    uint32_t clock_hz;
    uint16_t vendor_id;
    uint16_t device_id;
    bool legacy_lane_enable;
    bool picoheart;
    bool check;
};

void dwc_link_init(DwcPciePort *port);
void dwc_link_exit(DwcPciePort *port);

/* Call after anything that may change the link's power state. */
void dwc_link_update(DwcPciePort *port);

/* Returns: what was added to @total since the last call. */
uint64_t dwc_total_take(DwcTotal *total);

void dwc_counters_init(DwcPciePort *port);
void dwc_counters_exit(DwcPciePort *port);
void dwc_counters_reset(DwcPciePort *port);

/* Give the counters the traffic and the time up to now. */
void dwc_counters_settle(DwcPciePort *port);

/* Call before the link goes from its present state to @state. */
void dwc_counters_link_enters(DwcPciePort *port, DwcLinkState state);

/* These need settled counters.  A write changes just the bits in @mask. */
uint32_t dwc_counters_peek(DwcPciePort *port, unsigned offset);
uint32_t dwc_counters_read(DwcPciePort *port, unsigned offset);
void dwc_counters_write(DwcPciePort *port, unsigned offset, uint32_t value,
                        uint32_t mask);

void dwc_counters_inject_lane(DwcPciePort *port, unsigned event, unsigned lane,
                              uint64_t count, Error **errp);
void dwc_counters_inject_time(DwcPciePort *port, unsigned event, uint64_t count,
                              Error **errp);

/* End the time-based counter's run as its duration would. */
void dwc_counters_expire(DwcPciePort *port);

/* Whether the port has a counter for this lane event. */
bool dwc_counters_have(DwcPciePort *port, unsigned event);

/* dwc_pcie_pmu_debug.c */
void dwc_debug_class_init(PmuDeviceClass *class);

/* Carry on from loaded state.  Returns: false if it is impossible. */
bool dwc_counters_resume(DwcPciePort *port);

#endif
