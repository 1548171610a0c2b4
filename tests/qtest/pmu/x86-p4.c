/*
 * qtests of the Pentium 4's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define HT "pentium4 -smp 2,threads=2"

#define COUNTER(n) (0x300 + (n))
#define CCCR(n)    (0x360 + (n))
#define CRU_ESCR0  0x3b8
#define RAT_ESCR0  0x3bc
#define CRU_ESCR2  0x3cc

#define T1_USR 1
#define T0_USR 4
#define T0_OS  8
#define ESCR(event, mask) ((event) << 25 | (mask) << 9)
#define RETIRED ESCR(2, 3)

#define ENABLE       (1 << 12)
#define SELECT(n)    ((n) << 13 | 3 << 16)
#define COMPARE      (1 << 18)
#define COMPLEMENT   (1 << 19)
#define THRESHOLD(n) ((n) << 20)
#define P4_EDGE      (1 << 24)
#define FORCE_OVF    (1 << 25)
#define PMI_T0       (1 << 26)
#define PMI_T1       (1 << 27)
#define CASCADE      (1 << 30)
#define OVF          (1u << 31)

static bool take_nmi_of(int cpu)
{
    bool pending = qpmu_read(qts, cpu, "nmi", 0);

    qpmu_write(qts, cpu, "nmi", 0, 0);
    return pending;
}

static void unmask(int cpu)
{
    qpmu_write(qts, cpu, "apic", APIC_SVR, 0x1ff);
    qpmu_write(qts, cpu, "apic", APIC_LVTPC, LVT_NMI);
}

static void test_registers(void)
{
    g_assert_true(rdmsr(0x1a0) & 0x80);
    for (int n = 0; n < 18; n++) {
        assert_msr(COUNTER(n), 0);
        assert_msr(CCCR(n), 0);
        wrmsr(COUNTER(n), -1 - n);
        assert_msr(COUNTER(n), BITS(40) - n);
        g_assert_cmphex(qpmu_read(qts, 0, "pmc", n), ==, BITS(40) - n);
        g_assert_cmphex(qpmu_read(qts, 0, "pmc", n | 1u << 31), ==,
                        BITS(32) - n);
    }
    g_assert_false(qpmu_try_read(qts, 0, "pmc", 18, NULL));
    for (int bit = 0; bit < 64; bit++) {
        g_assert_cmpint(wrmsr_faults(CCCR(3), 1ull << bit), ==,
                        bit < 12 || bit == 28 || bit == 29 || bit > 31);
        g_assert_cmpint(wrmsr_faults(CRU_ESCR0, 1ull << bit), ==, bit > 30);
    }
    g_assert_false(msr_exists(0x3bf) || msr_exists(EVNTSEL0));
}

/* From the manual's table: each counter has one ESCR of a pair. */
static void test_routing(void)
{
    static const struct {
        unsigned select, escr, value;
        const char *event;
        uint32_t counters;
    } routes[] = {
        { 6, 0x3a2, ESCR(0x13, 1), "cycles", 0x00003 },
        { 6, 0x3a3, ESCR(0x13, 1), "cycles", 0x0000c },
        { 2, 0x3c2, ESCR(4, 0x1e), "branches", 0x00030 },
        { 2, 0x3c3, ESCR(4, 0x1e), "branches", 0x000c0 },
        { 4, 0x3b8, RETIRED, "instructions", 0x13000 },
        { 4, 0x3b9, RETIRED, "instructions", 0x2c000 },
        { 5, 0x3cd, ESCR(6, 0xc), "taken-branches", 0x2c000 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(routes); i++) {
        wrmsr(routes[i].escr, routes[i].value | T0_USR);
        for (int n = 0; n < 18; n++) {
            wrmsr(COUNTER(n), 0);
            wrmsr(CCCR(n), SELECT(routes[i].select) | ENABLE);
        }
        inject(routes[i].event, 7);
        qpmu_inject(qts, 0, routes[i].event, "kernel", 100);
        for (int n = 0; n < 18; n++) {
            assert_msr(COUNTER(n), routes[i].counters >> n & 1 ? 7 : 0);
        }
        wrmsr(routes[i].escr, 0);
    }
}

static void test_overflow_is_sticky(void)
{
    wrmsr(COUNTER(12), -3);
    wrmsr(CRU_ESCR0, RETIRED | T0_USR);
    wrmsr(CCCR(12), SELECT(4) | ENABLE | PMI_T0);
    inject("instructions", 2);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
    inject("instructions", 5);
    assert_msr(CCCR(12), SELECT(4) | ENABLE | PMI_T0 | OVF);

    unmask(0);
    g_assert_true(take_nmi());
    wrmsr(CCCR(12), SELECT(4) | ENABLE | PMI_T0);
    unmask(0);
    g_assert_false(take_nmi());
    assert_msr(COUNTER(12), 5);
}

static void test_forced_overflow(void)
{
    wrmsr(CRU_ESCR0, RETIRED | T0_USR);
    wrmsr(CCCR(13), SELECT(4) | ENABLE | PMI_T0 | FORCE_OVF);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
    assert_msr(COUNTER(13), 1);
}

static void test_cascade(void)
{
    wrmsr(CRU_ESCR0, RETIRED | T0_USR);
    wrmsr(CRU_ESCR0 + 1, RETIRED | T0_USR);
    wrmsr(COUNTER(14), -200);
    wrmsr(CCCR(12), SELECT(4) | CASCADE);
    wrmsr(CCCR(16), SELECT(4) | CASCADE);
    wrmsr(CCCR(13), SELECT(4) | CASCADE);
    wrmsr(CCCR(14), SELECT(4) | ENABLE);
    inject("instructions", 200);
    inject("instructions", 50);
    assert_msr(COUNTER(12), 50);
    assert_msr(COUNTER(16), 50);
    assert_msr(COUNTER(13), 0);
}

/* Ten cycles, of which three have a taken branch. */
static void test_thresholds(void)
{
    static const struct {
        uint32_t cccr, count;
    } cases[] = {
        { THRESHOLD(5) | COMPLEMENT, 3 },
        { COMPARE, 3 },
        { COMPARE | P4_EDGE, 3 },
        { COMPARE | THRESHOLD(1), 0 },
        { COMPARE | COMPLEMENT | THRESHOLD(15), 10 },
    };

    wrmsr(CRU_ESCR2, ESCR(6, 0xc) | T0_USR);
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        wrmsr(COUNTER(12), 0);
        wrmsr(CCCR(12), SELECT(5) | ENABLE | cases[i].cccr);
        inject("instructions", 10);
        inject("taken-branches", 3);
        assert_msr(COUNTER(12), cases[i].count);
    }

    /* The complement of an ESCR that is not in use. */
    wrmsr(CCCR(13), SELECT(0) | ENABLE | COMPARE | COMPLEMENT | THRESHOLD(15));
    qpmu_inject(qts, 0, "cycles", "kernel", 10);
    assert_msr(COUNTER(13), 10);
}

static void test_tagging(void)
{
    static const unsigned expected[] = { 0, 10, 3, 13 };

    wrmsr(CRU_ESCR2, ESCR(8, 1) | T0_USR);
    wrmsr(CCCR(12), SELECT(5) | ENABLE);
    for (int tags = 0; tags < 4; tags++) {
        wrmsr(COUNTER(12), 0);
        wrmsr(RAT_ESCR0, ESCR(2, tags << 1) | T0_USR);
        inject("loads", 10);
        inject("stores", 3);
        assert_msr(COUNTER(12), expected[tags]);
    }
}

/* Two cores of two threads. */
static void test_threads(void)
{
    unmask(1);
    wrmsr(CRU_ESCR0, RETIRED | T1_USR);
    wrmsr(COUNTER(12), -10);
    wrmsr(CCCR(12), SELECT(4) | ENABLE | PMI_T0);
    g_assert_cmphex(qpmu_read(qts, 1, "msr", CRU_ESCR0), ==, RETIRED | T1_USR);
    g_assert_cmphex(qpmu_read(qts, 2, "msr", CRU_ESCR0), ==, 0);

    for (int cpu = 0; cpu < 4; cpu++) {
        qpmu_inject(qts, cpu, "instructions", "user", 9);
    }
    assert_msr(COUNTER(12), BITS(40));
    qpmu_inject(qts, 1, "instructions", "user", 1);
    g_assert_true(take_nmi_of(0));
    g_assert_false(take_nmi_of(1));
}

/*
 * hwpmc runs one counter for a process on both threads, and takes differences
 * modulo 2^40.
 */
static void test_freebsd(void)
{
    uint32_t cccr = SELECT(4) | ENABLE;
    uint64_t start = BITS(40) - 999, now;

    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 1) & 0xff0, ==, 0xf20);
    wrmsr(COUNTER(12), start);
    wrmsr(CRU_ESCR0, RETIRED | T0_USR | T0_OS);
    wrmsr(CCCR(12), cccr);
    inject("instructions", 600);

    g_assert_cmphex(qpmu_read(qts, 1, "msr", CCCR(12)), ==, cccr);
    qpmu_write(qts, 1, "msr", CCCR(12), cccr & ~ENABLE);
    qpmu_write(qts, 1, "msr", CRU_ESCR0, rdmsr(CRU_ESCR0) | T1_USR);
    qpmu_write(qts, 1, "msr", CCCR(12), cccr);
    qpmu_inject(qts, 1, "instructions", "user", 700);
    inject("instructions", 50);

    now = rdmsr(COUNTER(12));
    g_assert_cmpuint(now, <, start);
    g_assert_cmpuint(now + (1ull << 40) - start, ==, 1350);
    g_assert_false(take_nmi());

    /* Sampling: the handler looks for OVF and its own thread's bit. */
    unmask(1);
    wrmsr(COUNTER(12), -100);
    wrmsr(CCCR(12), cccr | PMI_T1);
    for (int sample = 0; sample < 3; sample++) {
        qpmu_inject(qts, 1, "instructions", "user", 100);
        g_assert_true(take_nmi_of(1));
        assert_msr(CCCR(12), cccr | PMI_T1 | OVF);
        wrmsr(CCCR(12), SELECT(4) | PMI_T1);
        wrmsr(COUNTER(12), -100);
        wrmsr(CCCR(12), cccr | PMI_T1);
        unmask(1);
    }

    for (int n = 0; n < 17; n++) {
        wrmsr(CCCR(n), rdmsr(CCCR(n)) & ~ENABLE);
    }
    inject("instructions", 1000);
    assert_msr(COUNTER(12), -100 & BITS(40));
}

/* Linux 6.1 and later follow each period with the one before. */
static void test_stale_rewrite(void)
{
    static const int64_t writes[][3] = {
        { -100, 0, -100 }, { -70, -100, -70 }, { -70, -70, -70 },
        { -30, -31, -31 }, { 0, 0, 0 }, { -9, -31, -9 }, { 5, -9, -9 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
        wrmsr(COUNTER(4), writes[i][0]);
        wrmsr(COUNTER(4), writes[i][1]);
        assert_msr(COUNTER(4), writes[i][2] & BITS(40));
    }
}

static void test_migration_and_reset(void)
{
    wrmsr(CRU_ESCR0, RETIRED | T0_USR | T1_USR);
    wrmsr(COUNTER(12), -10);
    wrmsr(CCCR(12), SELECT(4) | ENABLE | PMI_T0);
    inject("instructions", 4);
    move_machine();
    qpmu_inject(qts, 1, "instructions", "user", 5);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());

    qtest_system_reset(qts);
    qpmu_inject(qts, 1, "instructions", "user", 5);
    assert_msr(CCCR(12), 0);
    assert_msr(CRU_ESCR0, 0);
    assert_msr(COUNTER(12), 0);
}

void add_p4_tests(void)
{
    add_test("p4/registers", "pentium4", test_registers);
    add_test("p4/routing", "pentium4", test_routing);
    add_test("p4/sticky-overflow", "pentium4", test_overflow_is_sticky);
    add_test("p4/forced-overflow", "pentium4", test_forced_overflow);
    add_test("p4/cascade", "pentium4", test_cascade);
    add_test("p4/thresholds", "pentium4", test_thresholds);
    add_test("p4/tagging", "pentium4", test_tagging);
    add_test("p4/threads", "pentium4 -smp 4,threads=2", test_threads);
    add_test("linux/p4-stale-rewrite", "pentium4", test_stale_rewrite);
    add_test("p4/migration", HT, test_migration_and_reset);
    add_test("freebsd/p4", HT, test_freebsd);
}
