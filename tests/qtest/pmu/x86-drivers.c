/*
 * qtests of the x86 PMUs: the register sequences of guests' drivers
 *
 * "linux" is the driver of 2009 that first supported P6, whose sequences
 * today's still has at its core.  "freebsd" is hwpmc.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define PERIOD 1000
#define P6_NOP 0x2e
#define CONFIG (INSTRUCTIONS | USR | INT)

static void unmask(void)
{
    qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI);
}

/* Run up to the next sample, which must come just then. */
static void run_period(void)
{
    inject("instructions", PERIOD - 1);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
}

static void p6_enable_all(bool enable)
{
    wrmsr(EVNTSEL0, (rdmsr(EVNTSEL0) & ~EN) | (enable ? EN : 0));
}

static void test_linux_p6(void)
{
    /* Two events are added with the PMU off; the driver sees 32 bits. */
    p6_enable_all(false);
    wrmsr(PERFCTR0, -INT32_MAX & BITS(32));
    wrmsr(EVNTSEL0, 0xc4 | USR | INT);
    wrmsr(PERFCTR0 + 1, -PERIOD & BITS(32));
    wrmsr(EVNTSEL0 + 1, CONFIG);
    inject("instructions", 5000);
    assert_msr(PERFCTR0 + 1, -PERIOD & BITS(40));
    p6_enable_all(true);

    for (int sample = 0; sample < 3; sample++) {
        inject("branches", 10);
        run_period();
        unmask();
        g_assert_true(rdmsr(PERFCTR0) >> 31 & 1);
        g_assert_false(rdmsr(PERFCTR0 + 1) >> 31 & 1);
        wrmsr(PERFCTR0 + 1, -PERIOD & BITS(32));
    }

    /* Counter 0 is stopped by the no-op event, and counter 1 runs on. */
    wrmsr(EVNTSEL0, P6_NOP | EN);
    inject("branches", 10);
    inject("l1d-load-misses", 10);
    run_period();
    assert_msr(PERFCTR0, (30 - INT32_MAX) & BITS(40));

    /* The driver sets EVNTSEL1's enable bit too, which starts nothing. */
    wrmsr(EVNTSEL0 + 1, CONFIG | EN);
    p6_enable_all(false);
    inject("instructions", 10);
    assert_msr(PERFCTR0 + 1, 0);
}

static void test_linux_p6_without_apic(void)
{
    g_assert_false(qpmu_try_read(qts, 0, "apic", APIC_LVTPC, NULL));
    wrmsr(PERFCTR0, -5);
    wrmsr(EVNTSEL0, CONFIG | EN);
    inject("instructions", 12);
    assert_msr(PERFCTR0, 7);
    g_assert_false(take_nmi());
}

static void test_linux_intel(void)
{
    uint64_t all = 0x700000000 | BITS(qpmu_read(qts, 0, "cpuid-eax", 0xa) >> 8 &
                                      0xff);

    wrmsr(GLOBAL_CTRL, 0);
    wrmsr(FIXED_CTR0, -PERIOD & BITS(48));
    wrmsr(FIXED_CTRL, (rdmsr(FIXED_CTRL) & ~0xf) | 0xa);
    wrmsr(PERFCTR0, -PERIOD & BITS(48));
    wrmsr(EVNTSEL0, CONFIG | EN);
    wrmsr(GLOBAL_CTRL, all);

    for (int sample = 0; sample < 3; sample++) {
        run_period();
        unmask();
        wrmsr(GLOBAL_CTRL, 0);
        assert_msr(GLOBAL_STATUS, 0x100000001);
        inject("instructions", 300); /* the handler's own */
        assert_msr(PERFCTR0, 0);
        wrmsr(PERFCTR0, -PERIOD & BITS(48));
        wrmsr(FIXED_CTR0, -PERIOD & BITS(48));
        wrmsr(OVF_CTRL, 0x100000001);
        assert_msr(GLOBAL_STATUS, 0);
        wrmsr(GLOBAL_CTRL, all);
    }

    wrmsr(FIXED_CTRL, rdmsr(FIXED_CTRL) & ~0xf);
    wrmsr(EVNTSEL0, CONFIG);
    inject("instructions", PERIOD);
    assert_msr(FIXED_CTR0, -PERIOD & BITS(48));
    assert_msr(PERFCTR0, -PERIOD & BITS(48));
}

/* Both kernels see an overflow by bit 47, and neither need unmask. */
static void sample_amd(uint64_t reload)
{
    wrmsr(K7_PERFCTR0 + 2, reload);
    wrmsr(K7_EVNTSEL0 + 2, CONFIG);
    inject("instructions", 5000);
    wrmsr(K7_EVNTSEL0 + 2, CONFIG | EN);

    for (int sample = 0; sample < 3; sample++) {
        run_period();
        inject("instructions", 30); /* the counter runs on in the handler */
        g_assert_cmphex(qpmu_read(qts, 0, "pmc", 2), ==, 30);
        wrmsr(K7_EVNTSEL0 + 2, rdmsr(K7_EVNTSEL0 + 2) & ~EN);
        wrmsr(K7_PERFCTR0 + 2, reload);
        wrmsr(K7_EVNTSEL0 + 2, CONFIG | EN);
        g_assert_true(rdmsr(K7_PERFCTR0 + 2) >> 47);
    }
}

static void test_linux_amd(void)
{
    sample_amd(-PERIOD & BITS(48));
}

static void test_freebsd_amd(void)
{
    sample_amd(-PERIOD);
}

/* It looks at bit 39, and stops both counters in its handler. */
static void test_freebsd_p6(void)
{
    wrmsr(PERFCTR0, -PERIOD);
    wrmsr(EVNTSEL0, CONFIG | EN);
    for (int sample = 0; sample < 3; sample++) {
        g_assert_true(qpmu_read(qts, 0, "pmc", 0) >> 39);
        run_period();
        p6_enable_all(false);
        g_assert_false(qpmu_read(qts, 0, "pmc", 0) >> 39);
        wrmsr(PERFCTR0, -PERIOD);
        unmask();
        p6_enable_all(true);
    }
}

/* It acknowledges the buffer and condition bits along with its counters. */
static void test_freebsd_intel(void)
{
    wrmsr(A_PMC0 + 1, -PERIOD & BITS(48));
    wrmsr(EVNTSEL0 + 1, CONFIG | EN);
    wrmsr(GLOBAL_CTRL, 2);
    for (int sample = 0; sample < 3; sample++) {
        run_period();
        assert_msr(GLOBAL_STATUS, 2);
        wrmsr(GLOBAL_CTRL, 0);
        wrmsr(OVF_CTRL, 2 | 3ull << 62);
        wrmsr(A_PMC0 + 1, -PERIOD & BITS(48));
        wrmsr(GLOBAL_CTRL, 2);
        unmask();
    }
}

/* hwpmc from detection to unloading, with a counter that wraps on the way. */
static void test_freebsd_life_cycle(const Cpu *cpu)
{
    uint32_t version = qpmu_read(qts, 0, "cpuid-eax", 1);
    unsigned last = cpu->general - 1;
    uint32_t selector = cpu->selector + last * cpu->stride;
    uint32_t counter = cpu->counter + last * cpu->stride;
    bool p6 = !cpu->amd && !cpu->intel_version;

    /* It knows a CPU by its vendor and family, and Intel's also by leaf 10. */
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ebx", 0), ==,
                    cpu->amd ? 0x68747541 : 0x756e6547);
    g_assert_true((version >> 8 & 0xf) == 6 ||
                  (cpu->amd && (version >> 8 & 0xf) == 0xf));
    if (cpu->intel_version) {
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0xa) & 0xffffff, ==,
                        cpu->intel_version | cpu->general << 8 |
                        cpu->width << 16);
    }

    /* It checks that each counter is stopped before it takes it. */
    for (unsigned n = 0; n < cpu->general; n++) {
        assert_msr(cpu->selector + n * cpu->stride, 0);
    }

    wrmsr(counter, -PERIOD);
    wrmsr(selector, CONFIG | EN);
    if (p6) {
        p6_enable_all(true);
    } else if (cpu->intel_version) {
        wrmsr(GLOBAL_CTRL, 1 << last);
    }
    run_period();
    inject("instructions", 25);
    g_assert_cmpuint(qpmu_read(qts, 0, "pmc", last), ==, 25);

    wrmsr(selector, 0);
    inject("instructions", 25);
    assert_msr(counter, 25);
    for (unsigned n = 0; n < cpu->general; n++) {
        wrmsr(cpu->selector + n * cpu->stride, 0);
    }
    g_assert_false(take_nmi());
}

void add_driver_tests(void)
{
    add_test("linux/p6", "pentium3", test_linux_p6);
    add_test("linux/p6-without-apic", "pentium3,apic=off",
             test_linux_p6_without_apic);
    add_test("linux/intel", "Nehalem", test_linux_intel);
    add_test("linux/amd", "athlon", test_linux_amd);
    add_for_each_cpu("freebsd/life-cycle", test_freebsd_life_cycle);
    add_test("freebsd/p6", "pentium3", test_freebsd_p6);
    add_test("freebsd/intel", "Skylake-Client", test_freebsd_intel);
    add_test("freebsd/amd", "EPYC", test_freebsd_amd);
}
