/*
 * RISC-V's counters, by their registers, on RV64 and RV32
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "../libpmu.h"

enum {
    SCOUNTEREN = 0x106, MCOUNTEREN = 0x306, MCOUNTINHIBIT = 0x320,
    MCYCLECFG, MINSTRETCFG, MIP = 0x344, HCOUNTEREN = 0x606,
    MCYCLE = 0xb00, MINSTRET = 0xb02, CYCLE = 0xc00, SCOUNTOVF = 0xda0,
};
enum { SIE = 0x104, SIP = 0x144, MIDELEG = 0x303, MIE };
enum { CYCLES = 1, INSTRUCTIONS = 2, BRANCHES = 5 };

#define EVENT(n)   (MCOUNTINHIBIT + (n))
#define COUNTER(n) (MCYCLE + (n))
#define UPPER(csr) ((csr) + ((csr) >= MCYCLE ? 0x80 : 0x400))

#define OF       BIT_ULL(63)
#define MINH     BIT_ULL(62)
#define INHIBITS MAKE_64BIT_MASK(58, 5)
#define SELECTOR MAKE_64BIT_MASK(0, 56)
#define LCOFIP   BIT(13)

/* mcycle, minstret, and QEMU's usual sixteen. */
#define PRESENT 0x7fffd

/* By their bits in INHIBITS. */
static const char *const modes[] = {
    "virtual-user", "virtual-supervisor", "user", "supervisor", "machine",
};

static QTestState *qts;
static bool rv32;

static char *arguments(const char *cpu, const char *settings)
{
    return g_strdup_printf("-M virt -m 16 -nodefaults -bios none "
                           "-cpu %s,vpmu=on%s", cpu, settings);
}

static void start(const char *cpu, const char *settings)
{
    g_autofree char *line = arguments(cpu, settings);

    rv32 = g_str_equal(cpu, "rv32");
    qts = qtest_init(line);
}

#define rd(csr)        qpmu_read(qts, 0, "csr", csr)
#define wr(csr, value) qpmu_write(qts, 0, "csr", csr, value)
#define user(event, n) qpmu_inject(qts, 0, event, "user", n)
#define expect(csr, value)       g_assert_cmphex(rd(csr), ==, value)
#define expect_whole(csr, value) g_assert_cmphex(rd_whole(csr), ==, value)

static uint64_t rd_whole(unsigned csr)
{
    return rd(csr) | (rv32 ? rd(UPPER(csr)) << 32 : 0);
}

static void wr_whole(unsigned csr, uint64_t value)
{
    wr(csr, value);
    if (rv32) {
        wr(UPPER(csr), value >> 32);
    }
}

static bool may_read(const char *space, unsigned csr)
{
    uint64_t value;

    return qpmu_try_read(qts, 0, space, csr, &value);
}

static void check_reset_values(void)
{
    expect(MCOUNTINHIBIT, 0);
    expect(SCOUNTOVF, 0);
    expect(MIP, 0);
    for (unsigned n = 0; n < 32; n++) {
        if (PRESENT & BIT(n)) {
            expect_whole(COUNTER(n), 0);
            expect_whole(n ? EVENT(n) : MCYCLECFG, 0);
        }
    }
}

static void test_registers(const void *cpu)
{
    start(cpu, "");
    check_reset_values();
    wr(MCOUNTINHIBIT, UINT64_MAX);
    expect(MCOUNTINHIBIT, PRESENT);
    for (unsigned n = 0; n < 32; n++) {
        unsigned config = n ? EVENT(n) : MCYCLECFG;

        g_assert_cmpint(may_read("csr", COUNTER(n)), ==, PRESENT >> n & 1);
        if (PRESENT & BIT(n)) {
            wr_whole(COUNTER(n), ~(uint64_t)n);
            expect_whole(CYCLE + n, ~(uint64_t)n);
            g_assert_false(qpmu_try_write(qts, 0, "csr", CYCLE + n, 0));
            g_assert_cmpint(may_read("csr", UPPER(COUNTER(n))), ==, rv32);
        }
        wr_whole(config, UINT64_MAX);
        expect_whole(config, n < 3 ? INHIBITS :
                             PRESENT & BIT(n) ? OF | INHIBITS | SELECTOR : 0);
    }
    expect(SCOUNTOVF, PRESENT & ~7);
    g_assert_false(qpmu_try_write(qts, 0, "csr", SCOUNTOVF, 0));
    expect(MIP, 0);

    qtest_system_reset(qts);
    check_reset_values();
    qtest_quit(qts);
}

static void test_modes(const void *cpu)
{
    start(cpu, "");
    for (uint64_t inhibits = 0; inhibits < 32; inhibits++) {
        wr_whole(EVENT(3), inhibits << 58 | INSTRUCTIONS);
        wr_whole(MCYCLECFG, inhibits << 58);
        wr_whole(MINSTRETCFG, ~inhibits << 58);
        wr(COUNTER(3), 0);
        wr(MCYCLE, 0);
        wr(MINSTRET, 0);
        for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
            qpmu_inject(qts, 0, "instructions", modes[i], 1 << i);
        }
        expect(COUNTER(3), 31 - inhibits);
        expect(MCYCLE, 31 - inhibits);
        expect(MINSTRET, inhibits);
    }
    qtest_quit(qts);
}

/* A mode needs the leave of each above it. */
static void test_enables(const void *cpu)
{
    start(cpu, "");
    wr_whole(EVENT(3), OF);
    for (unsigned set = 0; set < 8; set++) {
        bool m = set & 1, h = set & 2, s = set & 4;

        wr(MCOUNTEREN, m << 3);
        wr(HCOUNTEREN, h << 3);
        wr(SCOUNTEREN, s << 3);
        g_assert_cmpint(may_read("supervisor-csr", CYCLE + 3), ==, m);
        g_assert_cmpint(may_read("user-csr", CYCLE + 3), ==, m && s);
        g_assert_cmpint(may_read("virtual-supervisor-csr", CYCLE + 3), ==,
                        m && h);
        g_assert_cmpint(may_read("virtual-user-csr", CYCLE + 3), ==,
                        m && h && s);
        g_assert_false(may_read("supervisor-csr", CYCLE + 4));
        g_assert_false(may_read("supervisor-csr", COUNTER(3)));
        g_assert_false(may_read("supervisor-csr", EVENT(3)));
        g_assert_false(may_read("user-csr", SCOUNTOVF));

        expect(SCOUNTOVF, 8);
        g_assert_cmphex(qpmu_read(qts, 0, "supervisor-csr", SCOUNTOVF), ==,
                        m << 3);
        g_assert_cmphex(qpmu_read(qts, 0, "virtual-supervisor-csr", SCOUNTOVF),
                        ==, (m && h) << 3);
    }
    qtest_quit(qts);
}

static void test_overflow(const void *cpu)
{
    start(cpu, "");
    wr_whole(EVENT(5), BRANCHES);
    wr_whole(COUNTER(5), UINT32_MAX);
    user("branches", 1);
    expect_whole(COUNTER(5), BIT_ULL(32));

    wr_whole(COUNTER(5), -3);
    user("branches", 2);
    expect(MIP, 0);
    expect(SCOUNTOVF, 0);
    user("branches", 1);
    expect(MIP, LCOFIP);
    expect(SCOUNTOVF, BIT(5));
    expect_whole(EVENT(5), OF | BRANCHES);
    user("branches", 7);
    expect_whole(COUNTER(5), 7);

    /* Nothing interrupts with OF set, and the fixed pair never does. */
    wr(MIP, 0);
    wr_whole(COUNTER(5), -1);
    wr_whole(MINSTRET, -1);
    wr_whole(MCYCLE, -1);
    user("branches", 1);
    user("instructions", 2);
    expect(MIP, 0);
    expect(SCOUNTOVF, BIT(5));
    expect_whole(MINSTRET, 1);
    qtest_quit(qts);
}

static void test_delegation(const void *cpu)
{
    start(cpu, "");
    for (uint64_t delegated = 0; delegated <= LCOFIP; delegated += LCOFIP) {
        wr(MIDELEG, delegated);
        wr(MIE, LCOFIP);
        wr(MIP, LCOFIP);
        expect(MIE, LCOFIP);
        expect(SIE, delegated);
        expect(SIP, delegated);
        qpmu_write(qts, 0, "virtual-supervisor-csr", SIP, 0);
        expect(MIP, LCOFIP);
        qpmu_write(qts, 0, "supervisor-csr", SIE, 0);
        qpmu_write(qts, 0, "supervisor-csr", SIP, 0);
        expect(MIE, LCOFIP - delegated);
        expect(MIP, LCOFIP - delegated);
    }
    qtest_quit(qts);
}

/* As OpenSBI 1.6 does it for Linux. */
static void test_firmware(const void *cpu)
{
    start(cpu, "");
    wr(MCOUNTINHIBIT, UINT32_MAX);
    wr_whole(EVENT(18), OF | MINH | CYCLES);
    for (int sample = 0; sample < 2; sample++) {
        wr_whole(EVENT(18), MINH | CYCLES);
        wr_whole(COUNTER(18), -1000);
        user("instructions", 50);
        wr(MCOUNTINHIBIT, ~BIT(18));
        qpmu_inject(qts, 0, "instructions", "machine", 5000);
        user("instructions", 999);
        expect(MIP, 0);
        user("instructions", 11);
        expect(MIP, LCOFIP);

        wr(MCOUNTINHIBIT, UINT32_MAX);
        expect(SCOUNTOVF, BIT(18));
        wr(MIP, 0);
        expect_whole(CYCLE + 18, 10);
    }
    expect(MCYCLE, 0);
    qtest_quit(qts);
}

static void test_migration(const void *cpu)
{
    g_autofree char *line = arguments(cpu, "");

    start(cpu, "");
    wr_whole(MINSTRETCFG, MINH);
    wr(MCOUNTINHIBIT, 1);
    wr_whole(EVENT(3), INSTRUCTIONS);
    wr_whole(COUNTER(3), -2);
    user("instructions", 5);
    qts = qpmu_migrate(qts, line);

    expect(MIP, LCOFIP);
    expect(SCOUNTOVF, BIT(3));
    qpmu_inject(qts, 0, "instructions", "machine", 10);
    expect_whole(COUNTER(3), 13);
    expect(MINSTRET, 5);
    expect(MCYCLE, 0);
    qtest_quit(qts);
}

static void test_fewer_and_narrower(const void *cpu)
{
    start(cpu, ",pmu-mask=0x80000110,vpmu-counters=2,vpmu-counter-bits=40");
    wr(MCOUNTINHIBIT, UINT32_MAX);
    expect(MCOUNTINHIBIT, 0x115);
    wr(MCOUNTINHIBIT, 0);
    wr_whole(MINSTRET, -1);
    wr_whole(COUNTER(8), -1);
    expect_whole(MINSTRET, UINT64_MAX);
    expect_whole(COUNTER(8), BIT_ULL(40) - 1);
    wr(EVENT(8), INSTRUCTIONS);
    user("instructions", 1);
    expect(SCOUNTOVF, BIT(8));
    qtest_quit(qts);
}

static void test_without_extensions(void)
{
    start("rv64", ",h=off");
    wr(EVENT(3), INHIBITS);
    expect(EVENT(3), MAKE_64BIT_MASK(60, 3));
    g_assert_false(may_read("virtual-supervisor-csr", SCOUNTOVF));
    qtest_quit(qts);

    /* The user's word holds, and a real core is what it is. */
    for (int real = 0; real < 2; real++) {
        start(real ? "sifive-u54" : "rv64",
              real ? "" : ",sscofpmf=off,smcntrpmf=off");
        g_assert_false(may_read("csr", SCOUNTOVF));
        g_assert_false(may_read("csr", MCYCLECFG));
        wr(EVENT(3), INHIBITS | INSTRUCTIONS);
        wr(COUNTER(3), -1);
        user("instructions", 3);
        expect(EVENT(3), INSTRUCTIONS);
        expect(COUNTER(3), 2);
        expect(MIP, 0);
        qtest_quit(qts);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*function)(const void *cpu);
    } tests[] = {
        { "registers", test_registers }, { "modes", test_modes },
        { "enables", test_enables }, { "overflow", test_overflow },
        { "firmware", test_firmware }, { "migration", test_migration },
        { "delegation", test_delegation },
        { "fewer-and-narrower", test_fewer_and_narrower },
    };
    static const char *const cpus[] = { "rv64", "rv32" };

    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < ARRAY_SIZE(tests) * ARRAY_SIZE(cpus); i++) {
        g_autofree char *path = g_strdup_printf("/pmu/%s/%s", cpus[i % 2],
                                                tests[i / 2].name);

        qtest_add_data_func(path, cpus[i % 2], tests[i / 2].function);
    }
    qtest_add_func("/pmu/without-extensions", test_without_extensions);
    return g_test_run();
}
