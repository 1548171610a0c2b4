/*
 * What the DesignWare root port counts of real devices
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "standard-headers/linux/pci_regs.h"
#include "dwc.h"

#define NVME " -device nvme,serial=1,bus=dwc"

/* The events of group 7 */
enum {
    TX_WRITE, TX_READ, TX_CONFIG_WRITE, TX_CONFIG_READ, TX_IO_WRITE, TX_IO_READ,
    TX_DATA = 0x07, RX_WRITE = 0x0b, RX_READ, RX_DONE = 0x11, RX_DATA,
    PACKETS = 0x18
};

typedef struct Traffic {
    uint32_t packets[PACKETS];
    uint64_t tx, rx;
} Traffic;

/* Four rounds make whole units of any number of doublewords. */
static void assert_traffic(Port *port, void (*act)(Port *), Traffic expected)
{
    lane_control(port, 0, 0, ALL_ON | CLEAR_ALL);
    for (unsigned event = TX_PAYLOAD; event <= RX_PAYLOAD; event++) {
        time_start(port, event, 0);
        for (unsigned round = 0; round < 4; round++) {
            act(port);
        }
        g_assert_cmpuint(time_count(port) * 16, ==,
                         4 * (event == TX_PAYLOAD ? expected.tx : expected.rx));
    }
    for (unsigned i = 0; i < PACKETS; i++) {
        if (i != 0x0d && i != 0x0e) {
            g_assert_cmpuint(lane_count(port, 0x700 + i, 0), ==,
                             8 * expected.packets[i]);
        }
    }
}

static void use_config(Port *port)
{
    qtest_readl(port->qts, port->self);
    qtest_writeb(port->qts, port->self + PCI_INTERRUPT_LINE, 1);
    config_reads(port, 2);
    qtest_writeb(port->qts, port->below + PCI_INTERRUPT_LINE, 1);
}

static void read_io(Port *port)
{
    if (board.io) {
        qtest_readl(port->qts, board.io + 0x1000);
    } else {
        qtest_inl(port->qts, 0x1000);
    }
}

static void read_disk(Port *port)
{
    disk_transfer(port, false, MiB);
}

static void write_disk(Port *port)
{
    disk_transfer(port, true, MiB);
}

/* A request also has a doorbell, a header of 16 bytes and a status byte. */
static void test_virtio(const void *rest)
{
    Port port = port_start(rest);

    disk_init(&port);
    assert_traffic(&port, use_config, (Traffic) {
        { [TX_CONFIG_READ] = 2, [RX_DATA] = 2, [TX_CONFIG_WRITE] = 1,
          [RX_DONE] = 1 }, .tx = 4, .rx = 8 });
    assert_traffic(&port, read_io, (Traffic) {
        { [TX_IO_READ] = 1, [RX_DATA] = 1 }, .rx = 4 });
    assert_traffic(&port, read_disk, (Traffic) {
        { [TX_IO_WRITE] = 1, [RX_DONE] = 1, [RX_READ] = 1, [TX_DATA] = 1,
          [RX_WRITE] = MiB / 128 + 1 }, .tx = 4 + 16, .rx = MiB + 4 });
    assert_traffic(&port, write_disk, (Traffic) {
        { [TX_IO_WRITE] = 1, [RX_DONE] = 1, [RX_READ] = 1 + MiB / 512,
          [TX_DATA] = 1 + MiB / 128, [RX_WRITE] = 1 },
        .tx = 4 + 16 + MiB, .rx = 4 });
    qtest_quit(port.qts);
}

enum {
    NVME_VERSION = 0x08, NVME_CC = 0x14, NVME_AQA = 0x24, NVME_ASQ = 0x28,
    NVME_ACQ = 0x30, NVME_DOORBELL = 0x1000,
};

#define SUBMISSIONS (board.ram + MiB)
#define COMPLETIONS (board.ram + 2 * MiB)
#define PAGE (board.ram + 3 * MiB)
#define INTERRUPT (board.ram + 4 * MiB)

static void identify(Port *port)
{
    uint64_t command = SUBMISSIONS + 64 * port->requests;
    int64_t limit = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;

    qtest_writel(port->qts, command, 0x06);
    qtest_writeq(port->qts, command + 24, PAGE);
    qtest_writel(port->qts, command + 40, 1);
    qtest_writel(port->qts, INTERRUPT, 0);
    qtest_readl(port->qts, board.mmio + NVME_VERSION);
    qtest_writel(port->qts, board.mmio + NVME_DOORBELL, ++port->requests);
    while (!qtest_readl(port->qts, INTERRUPT)) {
        g_assert_cmpint(g_get_monotonic_time(), <, limit);
    }
}

/* A command of 64 bytes, a page, a completion of 16 and an MSI, all copied */
static void test_nvme(void)
{
    Port port = port_start(NVME);
    QTestState *qts = port.qts;
    uint64_t msix = find_capability(&port, port.below, PCI_CAP_ID_MSIX);
    uint64_t vector = board.mmio + qtest_readl(qts, msix + PCI_MSIX_TABLE);

    qtest_writel(qts, port.below + PCI_BASE_ADDRESS_0, board.mmio);
    qtest_writew(qts, port.below + PCI_COMMAND,
                 PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
    qtest_writew(qts, msix + PCI_MSIX_FLAGS, PCI_MSIX_FLAGS_ENABLE);
    qtest_writel(qts, vector + PCI_MSIX_ENTRY_LOWER_ADDR, INTERRUPT);
    qtest_writel(qts, vector + PCI_MSIX_ENTRY_DATA, 1);
    qtest_writel(qts, vector + PCI_MSIX_ENTRY_VECTOR_CTRL, 0);
    qtest_writel(qts, board.mmio + NVME_AQA, 0x001f001f);
    qtest_writeq(qts, board.mmio + NVME_ASQ, SUBMISSIONS);
    qtest_writeq(qts, board.mmio + NVME_ACQ, COMPLETIONS);
    qtest_writel(qts, board.mmio + NVME_CC, 0x00460001);

    assert_traffic(&port, identify, (Traffic) {
        { [TX_READ] = 1, [RX_DATA] = 1, [TX_WRITE] = 1, [RX_READ] = 1,
          [TX_DATA] = 1, [RX_WRITE] = 4096 / 128 + 2 },
        .tx = 4 + 64, .rx = 4 + 4096 + 16 + 4 });
    qtest_quit(qts);
}

static void test_two_ports(void)
{
    Port first = port_start(VIRTIO_DISK " -device dwc-pcie-root-port,id=other,"
                            "addr=2,chassis=2 -device nvme,serial=1,bus=other");
    Port second = port_attach(first.qts, 2);

    disk_init(&first);
    time_start(&first, RX_PAYLOAD, 0);
    time_start(&second, RX_PAYLOAD, 0);
    read_disk(&first);
    config_reads(&second, 40);
    g_assert_cmpuint(time_count(&first) * 16, ==, MiB);
    g_assert_cmpuint(time_count(&second) * 16, ==, 160);
    qtest_quit(first.qts);
}

/* Down for 1 + 2 ms, in L0 for 4, L1 for 8, L0 for 16, and gone for 32 */
static void live_a_life(Port *port)
{
    QTestState *qts = port->qts;
    uint64_t slot = find_capability(port, port->self, PCI_CAP_ID_EXP) +
                    PCI_EXP_SLTCTL;
    uint64_t power;

    qtest_clock_step(qts, MS);
    qtest_qmp_device_add(qts, "virtio-rng-pci", "guest", "{'bus': 'dwc'}");
    qtest_clock_step(qts, 2 * MS);
    qtest_writew(qts, slot, PCI_EXP_SLTCTL_PWR_IND_ON);
    qtest_clock_step(qts, 4 * MS);
    power = find_capability(port, port->below, PCI_CAP_ID_PM) + PCI_PM_CTRL;
    qtest_writew(qts, power, 3);
    qtest_clock_step(qts, 8 * MS);
    qtest_writew(qts, power, 0);
    qtest_clock_step(qts, 16 * MS);
    qtest_writew(qts, slot,
                 PCI_EXP_SLTCTL_PWR_OFF | PCI_EXP_SLTCTL_PWR_IND_OFF);
    qtest_qmp_eventwait(qts, "DEVICE_DELETED");
    qtest_clock_step(qts, 32 * MS);
}

static void test_link_states(void)
{
    static const unsigned cases[][2] = {
        { CYCLES, 63 }, { L0, 20 }, { L1, 8 }, { 0x01, 0 },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        Port port = port_start("");

        lane_control(&port, 0x505, 0, ON);
        time_start(&port, cases[i][0], 0);
        live_a_life(&port);
        g_assert_cmpuint(time_count(&port), ==, cases[i][1] * CYCLES_PER_MS);
        g_assert_cmpuint(lane_count(&port, 0x505, 0), ==, 1);
        qtest_quit(port.qts);
    }
}

static uint64_t payload_of_129_gib(const char *rest)
{
    Port port = port_start(rest);
    uint64_t bytes;

    disk_init(&port);
    time_start(&port, RX_PAYLOAD, 0);
    disk_transfer(&port, false, 129 * GiB);
    bytes = time_count(&port) * 16;
    qtest_quit(port.qts);
    return bytes;
}

static void test_narrow_counter_sticks(void)
{
    g_assert_cmpuint(payload_of_129_gib(",time-counter-bits=33" VIRTIO_DISK),
                     ==, 137438953456);
    g_assert_cmpuint(payload_of_129_gib(VIRTIO_DISK),
                     ==, 129 * GiB + ROUND_DOWN(129 * 4, 16));
}

/* A minute at 5.9 GB/s, with a read, a stop and a start every 2 s */
static void test_narrow_counter_fix(void)
{
    const uint64_t period_bytes = 2 * 5900000000ULL;
    Port port = port_start(",time-counter-bits=33" VIRTIO_DISK);
    uint64_t total = 0, statuses = 0;

    disk_init(&port);
    time_start(&port, RX_PAYLOAD, 0);
    for (unsigned period = 0; period < 30; period++) {
        unsigned requests = disk_transfer(&port, false, period_bytes);

        statuses += ROUND_DOWN(4 * requests, 16);
        qtest_clock_step(port.qts, 2000 * MS);
        total += time_count(&port) * 16;
        time_enable(&port, false);
        time_enable(&port, true);
    }
    g_assert_cmpuint(total, ==, 354000000000 + statuses);
    qtest_quit(port.qts);
}

void add_traffic_tests(void)
{
    qtest_add_data_func("dwc/virtio/plain", VIRTIO_DISK, test_virtio);
    qtest_add_data_func("dwc/virtio/iothread",
                        " -object iothread,id=io" VIRTIO_DISK ",iothread=io",
                        test_virtio);
    qtest_add_func("dwc/nvme", test_nvme);
    qtest_add_func("dwc/two-ports", test_two_ports);
    qtest_add_func("dwc/link-states", test_link_states);
    qtest_add_func("dwc/narrow/sticks", test_narrow_counter_sticks);
    qtest_add_func("dwc/narrow/fix", test_narrow_counter_fix);
}
