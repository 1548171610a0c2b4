/*
 * A dwc-pcie-root-port, and devices below it, driven by hand
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_PMU_DWC_H
#define TESTS_QTEST_PMU_DWC_H

#include "../libpmu.h"

/* @io is where I/O ports are in memory, or 0 if they are a space apart. */
typedef struct Board {
    const char *arguments;
    void (*enable_ecam)(QTestState *qts);
    uint64_t ecam, mmio, io, ram;
} Board;

extern const Board board;

/* @self and @below are the config spaces of the port and of its device. */
typedef struct Port {
    QTestState *qts;
    uint64_t self, below, des;
    uint16_t requests;
} Port;

enum {
    LANE_CONTROL = 0x08, LANE_DATA = 0x0c,
    TIME_CONTROL = 0x10, TIME_LOW = 0x14, TIME_HIGH = 0x18,
};

enum {
    CLEAR = 1, CLEAR_ALL = 3,
    OFF = 1 << 2, ON = 3 << 2, ALL_OFF = 5 << 2, ALL_ON = 7 << 2,
    STATUS = 1 << 7,
};

enum { CYCLES = 0, L0 = 3, L1 = 4, TX_PAYLOAD = 0x20, RX_PAYLOAD = 0x21 };

#define MS 1000000LL
#define CYCLES_PER_MS 250000

#define VIRTIO_DISK                                          \
    " -blockdev null-co,node-name=disk,size=2147483648"      \
    " -device virtio-blk-pci,drive=disk,bus=dwc"             \
    ",disable-legacy=off,queue-size=1024"

/* @rest follows the port's options: ",property=value" or " -option". */
char *port_arguments(const char *rest);
Port port_start(const char *rest);

/* Give the port in @slot of the root bus the bus number @slot, and windows. */
Port port_attach(QTestState *qts, unsigned slot);
uint64_t find_capability(Port *port, uint64_t config, uint8_t id);

uint32_t des_read(Port *port, unsigned offset);
void des_write(Port *port, unsigned offset, uint32_t value);
void lane_control(Port *port, unsigned event, unsigned lane, unsigned action);
uint32_t lane_count(Port *port, unsigned event, unsigned lane);
void time_start(Port *port, unsigned event, unsigned duration);
void time_enable(Port *port, bool on);
uint64_t time_count(Port *port);
void inject_lane(Port *port, unsigned event, unsigned lane, uint64_t count);
void inject_time(Port *port, unsigned event, uint64_t count);

/* Make the link carry @count config reads, of 4 bytes each. */
void config_reads(Port *port, unsigned count);

void disk_init(Port *port);

/* Returns: how many requests it took. */
unsigned disk_transfer(Port *port, bool write, uint64_t bytes);

void add_register_tests(void);
void add_traffic_tests(void);
int dwc_main(int argc, char **argv);

#endif
