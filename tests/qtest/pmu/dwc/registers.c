/*
 * The DesignWare root port's properties, registers and saved state
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "qobject/qdict.h"
#include "standard-headers/linux/pci_regs.h"
#include "dwc.h"

#define CONFIG_READS 0x703
#define BAD_TLP 0x200

static void assert_reset(Port *port)
{
    for (unsigned at = LANE_CONTROL; at <= TIME_HIGH; at += 4) {
        g_assert_cmphex(des_read(port, at), ==, 0);
    }
}

static void test_identity(void)
{
    Port port = port_start(",vendor-id=0x20fa,device-id=0x1234,lanes=4");
    uint64_t express = find_capability(&port, port.self, PCI_CAP_ID_EXP);

    g_assert_cmphex(qtest_readl(port.qts, port.self), ==, 0x123420fa);
    g_assert_cmphex(qtest_readl(port.qts, express + PCI_EXP_LNKCAP) &
                    PCI_EXP_LNKCAP_MLW, ==, 4 << 4);
    lane_control(&port, BAD_TLP, 3, ON);
    g_assert_true(des_read(&port, LANE_CONTROL) & STATUS);
    lane_control(&port, BAD_TLP, 4, ON);
    g_assert_false(des_read(&port, LANE_CONTROL) & STATUS);
    qtest_quit(port.qts);
}

static void test_access(void)
{
    static const uint32_t kept[] = {
        0x0001000b, 0x10040002, 0x0fff0f00, 0, 0xff00ff01, 0, 0, 0,
    };
    Port port = port_start("");

    g_assert_cmphex(qtest_readl(port.qts, port.self), ==, 0x80001ded);
    assert_reset(&port);
    for (unsigned i = 0; i < ARRAY_SIZE(kept); i++) {
        des_write(&port, 4 * i, UINT32_MAX);
        g_assert_cmphex(des_read(&port, 4 * i), ==, kept[i]);
    }
    qtest_writeb(port.qts, port.des + LANE_CONTROL + 2, 0x01);
    qtest_writew(port.qts, port.des + TIME_CONTROL, 0x0200);
    g_assert_cmphex(qtest_readw(port.qts, port.des + LANE_CONTROL + 2), ==,
                    0x0f01);
    g_assert_cmphex(des_read(&port, TIME_CONTROL), ==, 0xff000200);
    qtest_quit(port.qts);
}

/* Returns: what QEMU says as it fails to start with @rest. */
static char *refusal(const char *rest)
{
    g_autofree char *arguments = port_arguments(rest);
    g_autofree char *line =
        g_strdup_printf("timeout 60 %s -display none -S %s",
                        getenv("QTEST_QEMU_BINARY"), arguments);
    char *errors;
    int status;

    g_assert_true(g_spawn_command_line_sync(line, NULL, &errors, &status,
                                            NULL));
    g_assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    return errors;
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        g_error("'%s' is not in '%s'", part, text);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        { ",time-counter-bits=0", "time-counter-bits must be from 1 to 64" },
        { ",time-counter-bits=65", "time-counter-bits must be from 1 to 64" },
        { ",lanes=0", "lanes must be 1, 2, 4, 8 or 16" },
        { ",lanes=3", "lanes must be" },
        { ",lanes=32", "lanes must be" },
        { ",clock-frequency=0", "clock-frequency must be" },
        { ",vendor-id=0xffff", "vendor-id must be" },
        { " -device dwc-pcie-root-port,bus=dwc", "no PCI Express root bus" },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        g_autofree char *errors = refusal(cases[i][0]);

        assert_has(errors, cases[i][1]);
    }
}

static void test_bad_injection(void)
{
    static const struct {
        const char *id;
        int event, lane;
        const char *message;
    } cases[] = {
        { "none", BAD_TLP, 0, "'none' is not the ID" },
        { "/machine", BAD_TLP, 0, "is not the ID" },
        { "dwc", 0x208, 0, "no lane event 0x208" },
        { "/machine/peripheral/dwc", BAD_TLP, 2, "lanes 0 to 1" },
    };
    Port port = port_start(",lanes=2");

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        g_autoptr(QDict) error = qtest_qmp_assert_failure_ref(port.qts,
            "{'execute': 'pmu-inject-pcie', 'arguments': {'id': %s,"
            " 'event': %d, 'lane': %d, 'count': 1}}",
            cases[i].id, cases[i].event, cases[i].lane);

        assert_has(qdict_get_str(error, "desc"), cases[i].message);
    }
    qtest_quit(port.qts);
}

static void test_lanes(void)
{
    Port port = port_start(VIRTIO_DISK);

    lane_control(&port, CONFIG_READS, 0, ON);
    lane_control(&port, CONFIG_READS, 15, ON);
    lane_control(&port, BAD_TLP, 0, ON);
    inject_lane(&port, CONFIG_READS, 0, UINT32_MAX - 2);
    inject_lane(&port, BAD_TLP, 0, 7);
    inject_lane(&port, BAD_TLP, 1, 7);
    config_reads(&port, 2);
    g_assert_cmphex(lane_count(&port, CONFIG_READS, 0), ==, UINT32_MAX);
    config_reads(&port, 1);
    g_assert_cmphex(lane_count(&port, CONFIG_READS, 0), ==, 0);

    lane_control(&port, CONFIG_READS, 15, OFF);
    config_reads(&port, 5);
    g_assert_cmpuint(lane_count(&port, BAD_TLP, 0), ==, 7);
    g_assert_cmpuint(lane_count(&port, BAD_TLP, 1), ==, 0);
    g_assert_cmpuint(lane_count(&port, CONFIG_READS, 0), ==, 5);
    g_assert_cmpuint(lane_count(&port, CONFIG_READS, 1), ==, 0);
    g_assert_cmpuint(lane_count(&port, CONFIG_READS, 15), ==, 3);

    lane_control(&port, 0, 0, ALL_ON | CLEAR_ALL);
    config_reads(&port, 4);
    lane_control(&port, 0, 0, ALL_OFF);
    config_reads(&port, 1);
    g_assert_cmpuint(lane_count(&port, BAD_TLP, 0), ==, 0);
    g_assert_cmpuint(lane_count(&port, CONFIG_READS, 1), ==, 4);
    qtest_quit(port.qts);
}

/* Linux 6.12 puts the code for on or off in the wrong field. */
static uint32_t old_driver_counts(Port *port, unsigned reads)
{
    lane_control(port, CONFIG_READS, 2, OFF | CLEAR);
    config_reads(port, 1);
    des_write(port, LANE_CONTROL, (des_read(port, LANE_CONTROL) & ~0x1c) | 3);
    config_reads(port, reads);
    des_write(port, LANE_CONTROL, (des_read(port, LANE_CONTROL) & ~0x1c) | 1);
    config_reads(port, 1);
    return des_read(port, LANE_DATA);
}

static void test_old_driver(void)
{
    Port port = port_start(VIRTIO_DISK);

    for (unsigned round = 1; round <= 2; round++) {
        g_assert_cmpuint(old_driver_counts(&port, 5 * round), ==, 5 * round);

        des_write(&port, TIME_CONTROL, RX_PAYLOAD << 24 | 1);
        config_reads(&port, 2);
        time_enable(&port, true);
        config_reads(&port, 10);
        time_enable(&port, false);
        config_reads(&port, 8);
        g_assert_cmpuint(time_count(&port), ==, 12 * 4 / 16);
    }
    qtest_quit(port.qts);

    port = port_start(",legacy-lane-enable=off" VIRTIO_DISK);
    g_assert_cmpuint(old_driver_counts(&port, 5), ==, 0);
    qtest_quit(port.qts);
}

/* Outside Linux 6.12's sequence, a clear command alone is just that. */
static void test_clear_alone(void)
{
    const unsigned clear_all = 3;
    Port port = port_start(VIRTIO_DISK);

    lane_control(&port, CONFIG_READS, 2, clear_all);
    config_reads(&port, 2);
    g_assert_cmpuint(des_read(&port, LANE_DATA), ==, 0);

    lane_control(&port, CONFIG_READS, 2, OFF | CLEAR);
    lane_control(&port, CONFIG_READS, 2, ON);
    config_reads(&port, 7);
    lane_control(&port, CONFIG_READS, 2, CLEAR);
    config_reads(&port, 5);
    g_assert_cmpuint(des_read(&port, LANE_DATA), ==, 5);

    lane_control(&port, CONFIG_READS, 2, OFF);
    lane_control(&port, CONFIG_READS, 2, CLEAR);
    g_assert_cmpuint(des_read(&port, LANE_DATA), ==, 0);
    qtest_quit(port.qts);
}

/* Linux 6.18 runs many lane counters, and clears each as it reads it. */
static void test_new_driver(void)
{
    static const unsigned events[] = { CONFIG_READS, 0x712 };
    Port port = port_start(VIRTIO_DISK);

    for (unsigned i = 0; i < ARRAY_SIZE(events); i++) {
        lane_control(&port, events[i], i, OFF | CLEAR);
        lane_control(&port, events[i], i, ON | CLEAR);
    }
    for (unsigned reads = 3; reads <= 5; reads++) {
        config_reads(&port, reads);
        for (unsigned i = 0; i < ARRAY_SIZE(events); i++) {
            lane_control(&port, events[i], i, ON);
            g_assert_cmpuint(des_read(&port, LANE_DATA), ==, reads);
            lane_control(&port, events[i], i, ON | CLEAR);
        }
    }
    lane_control(&port, events[0], 0, OFF | CLEAR);
    config_reads(&port, 1);
    g_assert_cmpuint(lane_count(&port, events[0], 0), ==, 0);
    g_assert_cmpuint(lane_count(&port, events[1], 1), ==, 1);
    qtest_quit(port.qts);
}

static void test_picoheart(void)
{
    Port port = port_start(",picoheart=on" VIRTIO_DISK);

    g_assert_cmphex(qtest_readw(port.qts, port.self), ==, 0x20fa);
    time_start(&port, RX_PAYLOAD, 0);
    config_reads(&port, 8);
    g_assert_cmpuint(time_count(&port), ==, 2);
    time_enable(&port, false);
    g_assert_cmpuint(time_count(&port), ==, 0);

    lane_control(&port, 0x505, 0, ON);
    g_assert_false(des_read(&port, LANE_CONTROL) & STATUS);
    lane_control(&port, 0x600, 0, ON);
    g_assert_true(des_read(&port, LANE_CONTROL) & STATUS);
    qtest_quit(port.qts);
}

static void test_durations(void)
{
    static const int64_t cases[][2] = {
        { 1, MS }, { 2, 10 * MS }, { 3, 100 * MS }, { 4, 1000 * MS },
        { 5, 2000 * MS }, { 6, 4000 * MS }, { 0xff, 4000 },
    };
    Port port = port_start(",clock-frequency=1000000000" VIRTIO_DISK);

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        time_start(&port, CYCLES, cases[i][0]);
        qtest_clock_step(port.qts, cases[i][1] - 1);
        g_assert_true(des_read(&port, TIME_CONTROL) & 1);
        g_assert_cmpuint(time_count(&port), ==, cases[i][1] - 1);
        qtest_clock_step(port.qts, 1);
        g_assert_false(des_read(&port, TIME_CONTROL) & 1);
        qtest_clock_step(port.qts, MS);
        g_assert_cmpuint(time_count(&port), ==, cases[i][1]);
    }

    time_start(&port, RX_PAYLOAD, 1);
    config_reads(&port, 8);
    qtest_clock_step(port.qts, MS);
    config_reads(&port, 8);
    g_assert_cmpuint(time_count(&port), ==, 2);
    qtest_quit(port.qts);
}

static void test_width(const void *data)
{
    unsigned bits = GPOINTER_TO_UINT(data);
    uint64_t top = UINT64_MAX >> (64 - bits);
    g_autofree char *option = g_strdup_printf(",time-counter-bits=%u", bits);
    Port port = port_start(option);

    time_start(&port, CYCLES, 0);
    inject_time(&port, CYCLES, top - 1);
    inject_time(&port, L0, 1);
    g_assert_cmphex(time_count(&port), ==, top - 1);
    for (unsigned i = 0; i < 2; i++) {
        qtest_clock_step(port.qts, MS / CYCLES_PER_MS);
        g_assert_cmphex(time_count(&port), ==, top);
    }
    time_start(&port, CYCLES, 0);
    g_assert_cmphex(time_count(&port), ==, 0);
    qtest_quit(port.qts);
}

static void test_check(void)
{
    g_autofree char *path = NULL;
    g_autofree char *rest = NULL;
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    Port port;

    close(g_file_open_tmp("dwc-test-XXXXXX", &path, NULL));
    rest = g_strdup_printf(",time-counter-bits=8,check=on 2>%s", path);
    port = port_start(rest);
    time_start(&port, RX_PAYLOAD, 0);
    inject_time(&port, RX_PAYLOAD, 255);
    time_count(&port);
    g_assert_true(g_file_get_contents(path, &before, NULL, NULL));
    g_assert_null(strstr(before, "vpmu check"));

    inject_time(&port, RX_PAYLOAD, 1);
    time_count(&port);
    lane_control(&port, 0x600, 0, ON | 0x20);
    g_assert_true(g_file_get_contents(path, &after, NULL, NULL));
    assert_has(after, "saturated: time-based counter of port 0x8, value 0xff");
    assert_has(after, "reserved-bits: lane event control");
    assert_has(after, "unmodelled-event: lane event control");
    qtest_quit(port.qts);
    unlink(path);
}

static void test_reset(void)
{
    Port port = port_start(VIRTIO_DISK);

    lane_control(&port, CONFIG_READS, 0, ON);
    time_start(&port, L0, 2);
    config_reads(&port, 3);
    qtest_clock_step(port.qts, MS);
    qtest_system_reset(port.qts);
    port = port_attach(port.qts, 1);
    config_reads(&port, 3);
    qtest_clock_step(port.qts, MS);
    assert_reset(&port);
    g_assert_cmpuint(lane_count(&port, CONFIG_READS, 0), ==, 0);

    time_start(&port, L0, 0);
    qtest_clock_step(port.qts, 20 * MS);
    g_assert_cmpuint(time_count(&port), ==, 20 * CYCLES_PER_MS);
    qtest_quit(port.qts);
}

/* qtest's clock is not part of the saved state. */
static void migrate(Port *port)
{
    g_autofree char *arguments = port_arguments(VIRTIO_DISK);
    int64_t now = qtest_clock_step(port->qts, MS);

    port->qts = qpmu_migrate(port->qts, arguments);
    qtest_qmp_assert_success(port->qts, "{'execute': 'cont'}");
    qtest_clock_set(port->qts, now);
}

static void test_migration(void)
{
    Port port = port_start(VIRTIO_DISK);

    /* Unread traffic, part of a unit and the end of the run all carry over. */
    lane_control(&port, CONFIG_READS, 5, ON);
    time_start(&port, RX_PAYLOAD, 2);
    config_reads(&port, 7);
    migrate(&port);
    config_reads(&port, 5);
    qtest_clock_step(port.qts, 9 * MS);
    config_reads(&port, 4);
    g_assert_cmpuint(time_count(&port), ==, 12 * 4 / 16);
    g_assert_cmpuint(des_read(&port, LANE_DATA), ==, 16);

    time_start(&port, L0, 0);
    migrate(&port);
    qtest_clock_step(port.qts, MS);
    g_assert_cmpuint(time_count(&port), ==, 2 * CYCLES_PER_MS);
    qtest_quit(port.qts);
}

static void test_another_port_refuses_the_state(void)
{
    g_autofree char *path = NULL;
    g_autofree char *uri = NULL;
    g_autofree char *rest = NULL;
    g_autofree char *errors = NULL;
    Port port = port_start(",time-counter-bits=33");

    close(g_file_open_tmp("dwc-test-XXXXXX", &path, NULL));
    uri = g_strconcat("file:", path, NULL);
    qtest_qmp_assert_success(port.qts, "{'execute': 'migrate',"
                             " 'arguments': {'uri': %s}}", uri);
    for (bool done = false; !done; g_usleep(1000)) {
        g_autoptr(QDict) state = qtest_qmp_assert_success_ref(port.qts,
            "{'execute': 'query-migrate'}");

        g_assert_cmpstr(qdict_get_str(state, "status"), !=, "failed");
        done = g_str_equal(qdict_get_str(state, "status"), "completed");
    }
    qtest_quit(port.qts);

    rest = g_strconcat(" -incoming ", uri, NULL);
    errors = refusal(rest);
    assert_has(errors, "has time-counter-bits 33, but this one has 64");
    unlink(path);
}

/* Random bits, half of the time cut down so that they select something. */
static void random_registers(GRand *rand, uint8_t bytes[20])
{
    for (unsigned i = 0; i < 20; i++) {
        bytes[i] = g_rand_int(rand);
    }
    if (g_rand_boolean(rand)) {
        bytes[2] &= 0x1f;
        bytes[3] &= 0x07;
        bytes[9] &= 0x07;
        bytes[11] &= 0x27;
    }
}

/* An operation is an access to one register; a command makes up to five. */
static void test_stress(void)
{
    uint64_t wanted = g_ascii_strtoull(getenv("VPMU_STRESS_OPS") ?: "20000",
                                       NULL, 10);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Port port = port_start(",time-counter-bits=20,lanes=8" VIRTIO_DISK);

    g_assert_cmpuint(wanted, >, 0);
    for (uint64_t done = 0; done < wanted;) {
        unsigned choice = g_rand_int_range(rand, 0, 32);
        unsigned from = choice < 4 ? g_rand_int_range(rand, 0, 20) : 0;
        unsigned to = choice < 4 ? g_rand_int_range(rand, from, 20) + 1 : 20;
        uint32_t values[5];

        if (choice == 4) {
            qtest_clock_step(port.qts, 1 << g_rand_int_range(rand, 0, 28));
        } else if (choice == 5) {
            config_reads(&port, 1);
        } else if (choice > 24) {
            qtest_memread(port.qts, port.des + LANE_CONTROL, values, 20);
            g_assert_cmphex(le32_to_cpu(values[0]) & ~0x0fff0f80, ==, 0);
            g_assert_cmphex(le32_to_cpu(values[2]) & ~0xff00ff01, ==, 0);
            g_assert_cmphex(le32_to_cpu(values[3]) >> 20 | values[4], ==, 0);
            done += 5;
        } else {
            random_registers(rand, (uint8_t *)values);
            qtest_memwrite(port.qts, port.des + LANE_CONTROL + from,
                           (uint8_t *)values + from, to - from);
            done += DIV_ROUND_UP(to - from, 4);
        }
    }

    g_assert_cmpuint(old_driver_counts(&port, 5), ==, 5);
    time_start(&port, CYCLES, 0);
    qtest_clock_step(port.qts, MS);
    g_assert_cmpuint(time_count(&port), ==, CYCLES_PER_MS);
    qtest_quit(port.qts);
}

void add_register_tests(void)
{
    qtest_add_func("dwc/identity", test_identity);
    qtest_add_func("dwc/access", test_access);
    qtest_add_func("dwc/refusals", test_refusals);
    qtest_add_func("dwc/bad-injection", test_bad_injection);
    qtest_add_func("dwc/lanes", test_lanes);
    qtest_add_func("dwc/old-driver", test_old_driver);
    qtest_add_func("dwc/clear-alone", test_clear_alone);
    qtest_add_func("dwc/new-driver", test_new_driver);
    qtest_add_func("dwc/picoheart", test_picoheart);
    qtest_add_func("dwc/durations", test_durations);
    qtest_add_data_func("dwc/width/1", GUINT_TO_POINTER(1), test_width);
    qtest_add_data_func("dwc/width/33", GUINT_TO_POINTER(33), test_width);
    qtest_add_data_func("dwc/width/64", GUINT_TO_POINTER(64), test_width);
    qtest_add_func("dwc/check", test_check);
    qtest_add_func("dwc/reset", test_reset);
    qtest_add_func("dwc/migration", test_migration);
    qtest_add_func("dwc/another-port", test_another_port_refuses_the_state);
    qtest_add_func("dwc/stress", test_stress);
}
