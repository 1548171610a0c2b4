/*
 * A dwc-pcie-root-port, and devices below it, driven by hand
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "qemu/units.h"
#include "standard-headers/linux/pci_regs.h"
#include "standard-headers/linux/virtio_blk.h"
#include "standard-headers/linux/virtio_pci.h"
#include "standard-headers/linux/virtio_ring.h"
#include "dwc.h"

#define DISK_PORTS 0x1000
#define QUEUE_SIZE 1024
#define RING (board.ram + MiB)
#define AVAIL (RING + QUEUE_SIZE * sizeof(struct vring_desc))
#define USED (AVAIL + 4 * KiB)
#define HEADER (RING + 64 * KiB)
#define BUFFER (board.ram + 16 * MiB)
#define SEGMENT (8 * MiB)
#define SEGMENTS 128

char *port_arguments(const char *rest)
{
    return g_strdup_printf("%s -nodefaults -m 64 -device dwc-pcie-root-port,"
                           "id=dwc,addr=1,chassis=1%s", board.arguments, rest);
}

Port port_start(const char *rest)
{
    g_autofree char *arguments = port_arguments(rest);

    return port_attach(qtest_init(arguments), 1);
}

/* As Linux looks for it: vendor-specific, with ID 2 and revision 4. */
static uint64_t find_des(QTestState *qts, uint64_t config)
{
    for (unsigned at = 0x100; at;) {
        uint32_t header = qtest_readl(qts, config + at);

        if (PCI_EXT_CAP_ID(header) == PCI_EXT_CAP_ID_VNDR &&
            (qtest_readl(qts, config + at + 4) & 0xfffff) == 0x40002) {
            return config + at;
        }
        g_assert_cmphex(header, !=, UINT32_MAX);
        at = PCI_EXT_CAP_NEXT(header);
    }
    g_assert_not_reached();
}

Port port_attach(QTestState *qts, unsigned slot)
{
    Port port = { qts, board.ecam + (slot << 15), board.ecam + (slot << 20) };

    if (board.enable_ecam) {
        board.enable_ecam(qts);
    }
    port.des = find_des(qts, port.self);
    qtest_writel(qts, port.self + PCI_PRIMARY_BUS, slot * 0x10100);
    qtest_writew(qts, port.self + PCI_IO_BASE, slot * 0x1010);
    qtest_writel(qts, port.self + PCI_MEMORY_BASE,
                 ((board.mmio + (slot - 1) * MiB) >> 16) * 0x10001);
    qtest_writew(qts, port.self + PCI_COMMAND,
                 PCI_COMMAND_IO | PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
    return port;
}

uint64_t find_capability(Port *port, uint64_t config, uint8_t id)
{
    uint8_t at = qtest_readb(port->qts, config + PCI_CAPABILITY_LIST);

    while (qtest_readb(port->qts, config + at) != id) {
        at = qtest_readb(port->qts, config + at + PCI_CAP_LIST_NEXT);
        g_assert_true(at && at != 0xff);
    }
    return config + at;
}

uint32_t des_read(Port *port, unsigned offset)
{
    return qtest_readl(port->qts, port->des + offset);
}

void des_write(Port *port, unsigned offset, uint32_t value)
{
    qtest_writel(port->qts, port->des + offset, value);
}

void lane_control(Port *port, unsigned event, unsigned lane, unsigned action)
{
    des_write(port, LANE_CONTROL, event << 16 | lane << 8 | action);
}

uint32_t lane_count(Port *port, unsigned event, unsigned lane)
{
    lane_control(port, event, lane, 0);
    return des_read(port, LANE_DATA);
}

void time_start(Port *port, unsigned event, unsigned duration)
{
    des_write(port, TIME_CONTROL, 0);
    des_write(port, TIME_CONTROL, event << 24 | duration << 8 | 1);
}

void time_enable(Port *port, bool on)
{
    des_write(port, TIME_CONTROL, (des_read(port, TIME_CONTROL) & ~1) | on);
}

uint64_t time_count(Port *port)
{
    uint64_t high = des_read(port, TIME_HIGH);
    uint32_t low = des_read(port, TIME_LOW);

    g_assert_cmphex(des_read(port, TIME_HIGH), ==, high);
    return high << 32 | low;
}

void inject_lane(Port *port, unsigned event, unsigned lane, uint64_t count)
{
    qtest_qmp_assert_success(port->qts,
        "{'execute': 'pmu-inject-pcie', 'arguments': {'id': 'dwc',"
        " 'event': %u, 'lane': %u, 'count': %" PRIu64 "}}", event, lane, count);
}

void inject_time(Port *port, unsigned event, uint64_t count)
{
    qtest_qmp_assert_success(port->qts,
        "{'execute': 'pmu-inject-pcie', 'arguments': {'id': 'dwc',"
        " 'event': %u, 'count': %" PRIu64 "}}", event, count);
}

void config_reads(Port *port, unsigned count)
{
    while (count--) {
        g_assert_cmphex(qtest_readl(port->qts, port->below), !=, UINT32_MAX);
    }
}

static void disk_out(Port *port, unsigned offset, uint32_t value, unsigned size)
{
    uint16_t at = DISK_PORTS + offset;

    if (board.io) {
        value = cpu_to_le32(value);
        qtest_memwrite(port->qts, board.io + at, &value, size);
    } else if (size == 1) {
        qtest_outb(port->qts, at, value);
    } else if (size == 2) {
        qtest_outw(port->qts, at, value);
    } else {
        qtest_outl(port->qts, at, value);
    }
}

void disk_init(Port *port)
{
    qtest_writel(port->qts, port->below + PCI_BASE_ADDRESS_0, DISK_PORTS);
    qtest_writew(port->qts, port->below + PCI_COMMAND,
                 PCI_COMMAND_IO | PCI_COMMAND_MASTER);
    disk_out(port, VIRTIO_PCI_QUEUE_PFN, RING >> VIRTIO_PCI_QUEUE_ADDR_SHIFT,
             4);
    disk_out(port, VIRTIO_PCI_STATUS, VIRTIO_CONFIG_S_ACKNOWLEDGE |
             VIRTIO_CONFIG_S_DRIVER | VIRTIO_CONFIG_S_DRIVER_OK, 1);
}

static struct vring_desc descriptor(unsigned index, uint64_t address,
                                    uint32_t size, uint16_t flags)
{
    return (struct vring_desc) { cpu_to_le64(address), cpu_to_le32(size),
                                 cpu_to_le16(flags), cpu_to_le16(index + 1) };
}

/* All segments are one buffer, which null-co never touches. */
static void disk_request(Port *port, bool write, uint64_t bytes)
{
    struct vring_desc chain[SEGMENTS + 2];
    uint64_t status = HEADER + sizeof(struct virtio_blk_outhdr);
    int64_t limit = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;
    unsigned n = 1;

    chain[0] = descriptor(0, HEADER, status - HEADER, VRING_DESC_F_NEXT);
    for (; bytes; bytes -= MIN(bytes, SEGMENT), n++) {
        chain[n] = descriptor(n, BUFFER, MIN(bytes, SEGMENT),
                              VRING_DESC_F_NEXT |
                              (write ? 0 : VRING_DESC_F_WRITE));
    }
    chain[n] = descriptor(n, status, 1, VRING_DESC_F_WRITE);
    qtest_bufwrite(port->qts, RING, chain, (n + 1) * sizeof(chain[0]));
    qtest_writel(port->qts, HEADER, write ? VIRTIO_BLK_T_OUT : VIRTIO_BLK_T_IN);

    /* Every entry of the available ring is 0, the head of this chain. */
    qtest_writew(port->qts, AVAIL + 2, ++port->requests);
    disk_out(port, VIRTIO_PCI_QUEUE_NOTIFY, 0, 2);
    while (qtest_readw(port->qts, USED + 2) != port->requests) {
        g_assert_cmpint(g_get_monotonic_time(), <, limit);
    }
    g_assert_cmpuint(qtest_readb(port->qts, status), ==, VIRTIO_BLK_S_OK);
}

unsigned disk_transfer(Port *port, bool write, uint64_t bytes)
{
    unsigned requests = 0;

    for (; bytes; bytes -= MIN(bytes, SEGMENTS * SEGMENT), requests++) {
        disk_request(port, write, MIN(bytes, SEGMENTS * SEGMENT));
    }
    return requests;
}

int dwc_main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_register_tests();
    add_traffic_tests();
    return g_test_run();
}
