/*
 * qtests of Intel's uncore PMUs and last branch records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define TWO_PACKAGES ",vpmu-hz=1000000000 -smp 4,sockets=2,cores=2"

#define UNC_CTRL   0x391
#define UNC_STATUS 0x392
#define UNC_CLEAR  0x393
#define NHM_CLOCK  0x394
#define NHM_CLOCK_CTRL 0x395
#define NHM_PMC0   0x3b0
#define NHM_SEL0   0x3c0
#define SNB_CLOCK_CTRL 0x394
#define SNB_CLOCK  0x395

#define CLOCK_BIT  (1ull << 32)
#define READS      0x0f2c
#define WRITES     0x0f2f

#define LBR_SELECT 0x1c8
#define LBR_TOS    0x1c9
#define LBR_FROM0  0x680
#define LBR_TO0    0x6c0
#define LBR_INFO0  0xdc0

static void miss_on_each_cpu(void)
{
    for (int cpu = 0; cpu < 4; cpu++) {
        qpmu_inject(qts, cpu, "llc-load-misses", "user", 1 << cpu);
        qpmu_inject(qts, cpu, "llc-store-misses", "kernel", 100 << cpu);
    }
}

static void test_nehalem_packages(void)
{
    for (int n = 0; n < 8; n++) {
        assert_msr(NHM_SEL0 + n, 0);
        wrmsr(NHM_PMC0 + n, -1);
        assert_msr(NHM_PMC0 + n, BITS(48));
        wrmsr(NHM_PMC0 + n, 0);
    }
    wrmsr(UNC_CTRL, -1);
    assert_msr(UNC_CTRL, 0x800f0001000000ff);
    g_assert_true(wrmsr_faults(UNC_STATUS, 0));

    wrmsr(UNC_CTRL, 0x81);
    wrmsr(NHM_SEL0, READS | EN);
    wrmsr(NHM_SEL0 + 1, READS | EN);
    wrmsr(NHM_SEL0 + 7, WRITES | EN);
    qpmu_write(qts, 3, "msr", UNC_CTRL, 1);
    qpmu_write(qts, 2, "msr", NHM_SEL0, READS | EN);
    miss_on_each_cpu();
    assert_msr(NHM_PMC0, 303);
    assert_msr(NHM_PMC0 + 1, 0);
    assert_msr(NHM_PMC0 + 7, 300);
    g_assert_cmpuint(qpmu_read(qts, 3, "msr", NHM_PMC0), ==, 1212);

    move_machine();
    miss_on_each_cpu();
    assert_msr(NHM_PMC0, 606);
    g_assert_cmpuint(qpmu_read(qts, 2, "msr", NHM_PMC0), ==, 2424);

    qtest_system_reset(qts);
    miss_on_each_cpu();
    assert_msr(NHM_PMC0, 0);
    assert_msr(UNC_CTRL, 0);
}

static void test_nehalem_interrupt(void)
{
    wrmsr(DEBUGCTL, 1 << 13);
    wrmsr(NHM_CLOCK, -1000);
    wrmsr(NHM_CLOCK_CTRL, 5);
    wrmsr(UNC_CTRL, CLOCK_BIT | 1ull << 48 | 1ull << 63);
    qtest_clock_step(qts, 999);
    g_assert_false(take_nmi());
    qtest_clock_step(qts, 1);
    g_assert_true(take_nmi());
    assert_msr(GLOBAL_STATUS, 1ull << 61);
    assert_msr(UNC_STATUS, CLOCK_BIT | 1ull << 61 | 1ull << 63);

    /* The interrupt froze it. */
    qtest_clock_step(qts, 500);
    assert_msr(NHM_CLOCK, 0);
    wrmsr(UNC_CLEAR, -1);
    assert_msr(UNC_STATUS, 0);

    /* Core 1's misses interrupt core 0. */
    qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI);
    wrmsr(NHM_PMC0 + 2, -2);
    wrmsr(NHM_SEL0 + 2, READS | EN | INT);
    wrmsr(UNC_CTRL, 4 | 1ull << 48);
    qpmu_inject(qts, 1, "llc-load-misses", "user", 1);
    g_assert_false(take_nmi());
    qpmu_inject(qts, 1, "llc-load-misses", "user", 1);
    g_assert_true(take_nmi());
}

/* hwpmc takes the uncore for granted, and polls it. */
static void test_freebsd_uncore(void)
{
    for (int n = 0; n < 8; n++) {
        wrmsr(NHM_SEL0 + n, 0);
    }
    wrmsr(NHM_CLOCK_CTRL, 0);

    wrmsr(NHM_CLOCK, 0);
    wrmsr(NHM_CLOCK_CTRL, 1);
    wrmsr(NHM_PMC0 + 3, -5 & BITS(48));
    wrmsr(NHM_SEL0 + 3, READS | EN);
    wrmsr(UNC_CTRL, CLOCK_BIT | 8);
    qtest_clock_step(qts, 2500);
    inject("llc-load-misses", 12);
    assert_msr(NHM_CLOCK, 2500);
    assert_msr(NHM_PMC0 + 3, 7);
    g_assert_false(take_nmi());

    wrmsr(NHM_CLOCK_CTRL, 0);
    wrmsr(NHM_SEL0 + 3, 0);
    wrmsr(UNC_CTRL, 0);
    qtest_clock_step(qts, 2500);
    inject("llc-load-misses", 12);
    assert_msr(NHM_CLOCK, 2500);
    assert_msr(NHM_PMC0 + 3, 7);
}

static void test_sandybridge(void)
{
    wrmsr(0x706, -1);
    assert_msr(0x706, BITS(44));
    wrmsr(0x700, 0x8834 | EN | INT);
    wrmsr(0x711, 0x8834 | EN);
    wrmsr(0x3b3, 0x0181 | EN);
    wrmsr(SNB_CLOCK_CTRL, EN);
    miss_on_each_cpu();
    assert_msr(0x3b1, 0);

    wrmsr(DEBUGCTL, 1 << 13);
    wrmsr(UNC_CTRL, 1 << 29 | 1);
    qtest_clock_step(qts, 77);
    miss_on_each_cpu();
    assert_msr(SNB_CLOCK, 77);
    assert_msr(0x706, 100);
    assert_msr(0x717, 202);
    assert_msr(0x3b1, 303);
    g_assert_true(take_nmi());
    assert_msr(UNC_STATUS, 8);
    wrmsr(UNC_STATUS, 8);
    assert_msr(UNC_STATUS, 0);
}

/* Write all ones to an address that several models use: what stays? */
static void test_shared_addresses(void)
{
    static const struct {
        const char *cpu;
        uint32_t msr;
        uint64_t value, kept;
    } cases[] = {
        { "pentium4", 0x309, -1, BITS(40) },
        { "Nehalem", 0x309, BITS(48), BITS(48) },
        { "pentium4", 0x3b0, BITS(31), BITS(31) },
        { "Nehalem", 0x3b0, -1, BITS(48) },
        { "SandyBridge", 0x3b0, -1, BITS(44) },
        { "Westmere", 0x395, -1, 5 },
        { "SandyBridge", 0x395, -1, BITS(48) },
        { "Nehalem", 0x391, 1, 1 },
        { "Skylake-Client", 0x391, 1, 0 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        start(cases[i].cpu);
        wrmsr(cases[i].msr, cases[i].value);
        assert_msr(cases[i].msr, cases[i].kept);
        g_assert_cmpint(msr_exists(0x3a0), ==, cases[i].cpu[0] == 'p');
    }
    assert_msr(GLOBAL_STATUS, 1);
}

static void check_lbr(unsigned depth, unsigned format)
{
    bool v4 = depth == 32;

    g_assert_cmpuint(rdmsr(CAPABILITIES) & 0x3f, ==, format);
    g_assert_true(msr_exists(LBR_TO0 + depth - 1));
    g_assert_false(msr_exists(LBR_FROM0 + depth));
    g_assert_cmpint(msr_exists(LBR_INFO0), ==, v4);
    g_assert_cmpint(wrmsr_faults(LBR_SELECT, 1 << 9), ==, !v4);
    wrmsr(LBR_SELECT, 0x1fd);
    wrmsr(LBR_TOS, -1);
    wrmsr(LBR_FROM0 + 5, 0x1234);

    /* Freezing on an overflow is done in two ways. */
    wrmsr(DEBUGCTL, 1 | 1 << 11);
    wrmsr(PERFCTR0, -1);
    wrmsr(EVNTSEL0, INSTRUCTIONS | USR | INT | EN);
    move_machine();
    inject("instructions", 1);
    assert_msr(DEBUGCTL, (v4 ? 0x801 : 0x800));
    assert_msr(GLOBAL_STATUS, 1 | (uint64_t)v4 << 58);
    assert_msr(LBR_SELECT, 0x1fd);
    assert_msr(LBR_TOS, depth - 1);
    assert_msr(LBR_FROM0 + 5, 0x1234);

    qtest_system_reset(qts);
    assert_msr(LBR_FROM0 + 5, 0);
}

static void test_lbr_nehalem(void)
{
    check_lbr(16, 3);
}

static void test_lbr_skylake(void)
{
    check_lbr(32, 5);
}

void add_uncore_tests(void)
{
    add_test("uncore/nehalem", "Nehalem" TWO_PACKAGES, test_nehalem_packages);
    add_test("uncore/interrupt", "Westmere" TWO_PACKAGES,
             test_nehalem_interrupt);
    add_test("uncore/sandybridge", "SandyBridge" TWO_PACKAGES,
             test_sandybridge);
    add_test("freebsd/uncore", "Nehalem" TWO_PACKAGES, test_freebsd_uncore);
    add_test("shared-addresses", "Nehalem", test_shared_addresses);
    add_test("lbr/nehalem", "Nehalem", test_lbr_nehalem);
    add_test("lbr/skylake", "Skylake-Client", test_lbr_skylake);
}
