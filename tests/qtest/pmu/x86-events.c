/*
 * qtests of the x86 PMUs: event codes, thresholds and cycle modes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

/* One sample of a program.  The weights tell any sum of them apart. */
static const struct {
    const char *event;
    uint64_t count;
} program[] = {
    { "instructions", 1000000 }, { "branches", 200000 },
    { "conditional-branches", 150000 }, { "taken-branches", 120000 },
    { "calls", 30000 }, { "returns", 20000 },
    { "loads", 300000 }, { "stores", 100000 }, { "branch-misses", 9000 },
    { "l1d-load-misses", 4000 }, { "l1d-store-misses", 2000 },
    { "l1i-misses", 1000 }, { "l2-load-misses", 830 },
    { "l2-store-misses", 510 }, { "l2-fetch-misses", 260 },
    { "llc-load-misses", 400 },
    { "llc-store-misses", 200 }, { "llc-fetch-misses", 100 },
    { "dtlb-load-misses", 40 }, { "dtlb-store-misses", 20 },
    { "far-branches", 7 }, { "prefetches", 50 },
    { "itlb-misses", 10 }, { "frontend-stalls", 3 }, { "backend-stalls", 5 },
};

typedef struct Expected {
    uint64_t code, count;
} Expected;

static uint64_t count_program(uint32_t selector, uint32_t counter,
                              uint64_t code)
{
    wrmsr(counter, 0);
    wrmsr(selector, code | USR | EN);
    for (size_t i = 0; i < ARRAY_SIZE(program); i++) {
        inject(program[i].event, program[i].count);
    }
    return rdmsr(counter);
}

static void check(bool amd, const Expected *expected)
{
    for (; expected->code; expected++) {
        g_test_message("code 0x%" PRIx64, expected->code);
        g_assert_cmpuint(count_program(amd ? K7_EVNTSEL0 : EVNTSEL0,
                                       amd ? K7_PERFCTR0 : PERFCTR0,
                                       expected->code), ==, expected->count);
    }
}

static void test_p6(void)
{
    check(false, (const Expected[]) {
        { 0x79, 1000000 }, { 0xc0, 1000000 }, { 0xc4, 200000 }, { 0xc5, 9000 },
        { 0xc9, 120000 }, { 0x43, 400000 }, { 0x45, 6000 }, { 0x0f2e, 7000 },
        { 0x012e, 700 }, { 0x85, 10 }, { 0x2e, 0 }, { 0x3c, 0 }, { }
    });
}

static void test_nehalem(void)
{
    check(false, (const Expected[]) {
        { 0x3c, 1000000 }, { 0x013c, 0 }, { 0x01c0, 1000000 },
        { 0xc4, 200000 }, { 0x01c4, 150000 }, { 0x02c4, 30000 },
        { 0x010b, 300050 }, { 0x020b, 100000 }, { 0x4f2e, 1600 },
        { 0x412e, 700 }, { 0x0151, 6000 }, { 0x0108, 40 }, { 0x20c8, 10 },
        { 0xb1, 0 }, { 0x81d0, 0 }, { }
    });
}

static void test_skylake(void)
{
    check(false, (const Expected[]) {
        { 0x08c4, 20000 }, { 0x20c4, 120000 }, { 0x81d0, 300050 },
        { 0x40c4, 7 }, { 0x83d0, 400050 },
        { 0x82d0, 100000 }, { 0x0283, 1000 }, { 0x0e08, 40 }, { 0x0e49, 20 },
        { 0x20d1, 400 }, { 0x010b, 0 }, { }
    });
}

/* 0xc4 and 0xd1 mean other things here, and from one family to the next. */
static void test_k7(void)
{
    check(true, (const Expected[]) {
        { 0x76, 1000000 }, { 0xc2, 200000 }, { 0xc3, 9000 }, { 0xc4, 120000 },
        { 0x40, 400000 }, { 0x077d, 7000 }, { 0x077e, 700 }, { 0x0746, 60 },
        { 0xd1, 0 }, { 0x1000000c0, 0 }, { }
    });
}

static void test_zen(void)
{
    check(true, (const Expected[]) {
        { 0xd1, 150000 }, { 0xc8, 20000 }, { 0x0129, 300000 },
        { 0x0229, 100000 }, { 0xff60, 7000 }, { 0x0964, 1600 }, { 0x0825, 0 },
        { 0xe860, 6000 }, { 0x85, 10 }, { 0x0185, 10 }, { 0x0285, 0 }, { }
    });
}

static void test_offcore(void)
{
    wrmsr(OFFCORE_RSP0, 0x7701); /* data reads, whoever answers */
    check(false, (const Expected[]) { { 0x01b7, 830 }, { } });
    wrmsr(OFFCORE_RSP0, 0x4003); /* reads and writes, from local memory */
    check(false, (const Expected[]) { { 0x01b7, 600 }, { } });
    wrmsr(OFFCORE_RSP0, 0x2003); /* from remote memory */
    check(false, (const Expected[]) { { 0x01b7, 0 }, { } });
}

/* Data reads that the last level answered.  None had to snoop. */
static void test_snoops(void)
{
    wrmsr(OFFCORE_RSP0, 0x3f801c0001); /* any */
    check(false, (const Expected[]) { { 0x01b7, 830 }, { } });
    wrmsr(OFFCORE_RSP0, 0x01001c0001); /* not needed */
    check(false, (const Expected[]) { { 0x01b7, 830 }, { } });
    wrmsr(OFFCORE_RSP0, 0x10001c0001); /* a modified line */
    check(false, (const Expected[]) { { 0x01b7, 0 }, { } });
}

static void test_thresholds(void)
{
    check(false, (const Expected[]) {
        { 0xc4 | INV, 200000 },
        { 0xc4 | CMASK(1), 200000 },
        { 0xc4 | CMASK(2), 0 },
        { 0xc4 | CMASK(1) | EDGE, 200000 },
        { 0xc0 | CMASK(1) | EDGE, 0 },
        { 0xc0 | CMASK(16) | INV, 1000000 },
        { 0xc0 | CMASK(16) | INV | EDGE, 0 },
        { 0x3c | CMASK(1) | INV, 0 },
        { }
    });
}

static void test_stalls(void)
{
    uint64_t stalled = INV | CMASK(1);

    check(false, (const Expected[]) { { 0x010e | stalled, 0 }, { } });
    start("Nehalem,vpmu-cycles=penalties");
    check(false, (const Expected[]) {
        { 0x3c, 1000008 }, { 0xc0, 1000000 }, { 0x010e | stalled, 3 },
        { 0x3fb1 | stalled, 5 }, { 0x010e, 0 }, { }
    });
}

static void test_guest_and_host(void)
{
    wrmsr(AMD_CTL0, INSTRUCTIONS | USR | OS | EN | 1ull << 40);
    wrmsr(AMD_CTL0 + 2, INSTRUCTIONS | USR | OS | EN | 1ull << 41);
    wrmsr(AMD_CTL0 + 4, INSTRUCTIONS | USR | EN | 3ull << 40);

    /* Either bit selects nothing until EFER.SVME is set. */
    qpmu_inject(qts, 0, "instructions", "user", 4000);
    qpmu_write(qts, 0, "efer", 0, EFER_SVME);
    move_machine();
    qpmu_inject(qts, 0, "instructions", "user", 1);
    qpmu_inject(qts, 0, "instructions", "guest-user", 20);
    qpmu_inject(qts, 0, "instructions", "guest-kernel", 300);
    assert_msr(AMD_CTR0, 320);
    assert_msr(AMD_CTR0 + 2, 1);
    assert_msr(AMD_CTR0 + 4, 21);

    qpmu_write(qts, 0, "efer", 0, 0);
    qpmu_inject(qts, 0, "instructions", "user", 4000);
    assert_msr(AMD_CTR0 + 2, 1);
}

/* 2.5 GHz, and the CPU is in kernel mode from its reset. */
static void test_clock(void)
{
    qtest_clock_step(qts, 1000);
    wrmsr(PERFCTR0, -2500);
    wrmsr(EVNTSEL0, 0x3c | OS | INT | EN);
    wrmsr(EVNTSEL0 + 1, 0x3c | USR | EN);
    qpmu_inject(qts, 0, "instructions", "kernel", 12345);

    qtest_clock_step(qts, 999);
    g_assert_false(take_nmi());
    qtest_clock_step(qts, 1);
    g_assert_true(take_nmi());
    assert_msr(PERFCTR0, 0);

    /* Halves of a cycle add up. */
    for (int i = 0; i < 10; i++) {
        qtest_clock_step(qts, 1);
        rdmsr(PERFCTR0);
    }
    assert_msr(PERFCTR0, 25);
    qtest_clock_step(qts, 60000000000);
    assert_msr(PERFCTR0, 150000000025);
    assert_msr(PERFCTR0 + 1, 0);
}

/* The second CPU waits for its start-up IPI. */
static void test_clock_halted(void)
{
    qpmu_write(qts, 1, "msr", EVNTSEL0, 0x3c | OS | USR | EN);
    qtest_clock_step(qts, 1000);
    g_assert_cmpuint(qpmu_read(qts, 1, "msr", PERFCTR0), ==, 0);
}

void add_event_tests(void)
{
    add_test("events/p6", "pentium3", test_p6);
    add_test("events/nehalem", "Nehalem", test_nehalem);
    add_test("events/skylake", "Skylake-Client", test_skylake);
    add_test("events/k7", "athlon", test_k7);
    add_test("events/zen", "EPYC", test_zen);
    add_test("events/offcore", "Nehalem", test_offcore);
    add_test("events/snoops", "Skylake-Client", test_snoops);
    add_test("events/thresholds", "Nehalem", test_thresholds);
    add_test("events/stalls", "Nehalem", test_stalls);
    add_test("events/guest-and-host", "EPYC", test_guest_and_host);
    add_test("clock/rate", "Nehalem,vpmu-cycles=clock,vpmu-hz=2500000000",
             test_clock);
    add_test("clock/halted", "Nehalem,vpmu-cycles=clock -smp 2",
             test_clock_halted);
}
