/*
 * qtests of the x86 PMUs: Intel's version 5, top-down and architectural LBRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define SLOTS     (FIXED_CTR0 + 3)
#define METRICS   0x329
#define LBR_CTL   0x14ce
#define LBR_DEPTH 0x14cf
#define LBR_FROM0 0x1500
#define LBR_TO0   0x1600
#define LBR_INFO0 0x1200

static void test_registers(void)
{
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0xa), ==, 0x08300805);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ecx", 0xa), ==, 0xf);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-edx", 0xa), ==, 0x8604);
    assert_msr(GLOBAL_CTRL, 0xff);
    assert_msr(METRICS, 0);
    assert_writable(GLOBAL_CTRL, 0x1000f000000ff);
    assert_writable(FIXED_CTRL, 0x11110000bbbb);
    assert_writable(SLOTS, BITS(48));
    assert_writable(METRICS, BITS(32));
    g_assert_true(wrmsr_faults(EVNTSEL0 + 7, ANY));
    g_assert_false(msr_exists(EVNTSEL0 + 8));
    g_assert_false(msr_exists(LBR_CTL));
}

/* 255 cycles: 100 retire, of them 20 heavy; 30 recover, 45 fetch, 80 wait. */
static void play_program(void)
{
    qpmu_play(qts, "0 count user instructions=80 string-cycles=20 "
              "frontend-stalls=75 recovery-stalls=30 backend-stalls=80");
}

static void test_metrics(void)
{
    wrmsr(FIXED_CTRL, 0x2020);
    wrmsr(GLOBAL_CTRL, 0x1000a00000000);
    play_program();
    move_machine();
    assert_msr(FIXED_CTR0 + 1, 255);
    g_assert_cmpuint(qpmu_read(qts, 0, "pmc", 0x40000003), ==, 6 * 255);
    g_assert_cmphex(qpmu_read(qts, 0, "pmc", 0x20000000), ==,
                    0x502d1e14502d1e64);

    /* As after a task switch: as many slots again, all of which retired. */
    wrmsr(METRICS, 0xff);
    play_program();
    g_assert_cmphex(rdmsr(METRICS) & BITS(32), ==, 0x28160fb2);

    /* Cycles are instructions again once the slots have stopped. */
    wrmsr(FIXED_CTRL, 0x20);
    wrmsr(FIXED_CTR0 + 1, 0);
    play_program();
    assert_msr(FIXED_CTR0 + 1, 100);
}

/* A cycle's five slots overflow together. */
static void test_slots_overflow(void)
{
    wrmsr(SLOTS, BITS(48) - 10);
    wrmsr(FIXED_CTRL, 0xa000);
    wrmsr(GLOBAL_CTRL, 1ull << 35);
    inject("instructions", 2);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
    assert_msr(GLOBAL_STATUS, 1ull << 35);
    assert_msr(SLOTS, 4);
}

static void check_counts(const uint64_t (*cases)[2], bool amd)
{
    for (; (*cases)[0]; cases++) {
        wrmsr(amd ? K7_PERFCTR0 : PERFCTR0, 0);
        wrmsr(amd ? K7_EVNTSEL0 : EVNTSEL0, (*cases)[0] | USR | EN);
        play_program();
        assert_msr(amd ? K7_PERFCTR0 : PERFCTR0, (*cases)[1]);
    }
}

static void test_top_down_events(void)
{
    check_counts((const uint64_t[][2]) {
        { 0x010e, 400 }, { 0x02c2, 400 }, { 0x019c, 180 }, { 0x010d, 30 },
        { 0x019c | CMASK(4), 45 }, { 0x019c | CMASK(5), 0 },
        { 0x010e | CMASK(1) | INV, 0 }, { 0x3c, 100 }, { }
    }, false);
    start("EPYC-Genoa");
    check_counts((const uint64_t[][2]) {
        { 0xc1, 600 }, { 0x07aa, 780 }, { 0x1000001a0, 270 },
        { 0x100001ea0, 480 }, { 0x1000060a0, 0 }, { }
    }, true);
    start("Skylake-Client,vpmu-cycles=instructions");
    check_counts((const uint64_t[][2]) {
        { 0x02c2, 400 }, { 0x019c, 0 }, { 0x010d, 0 }, { }
    }, false);
}

static void test_architectural_lbr(void)
{
    g_assert_true(qpmu_read(qts, 0, "cpuid-edx", 7) & 1 << 19);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x1c), ==, 0x80000008);
    g_assert_false(msr_exists(0x1c8));
    g_assert_false(msr_exists(LBR_FROM0 + 32));
    assert_msr(LBR_DEPTH, 32);
    g_assert_true(wrmsr_faults(LBR_DEPTH, 16));
    assert_writable(LBR_CTL, 0x7f000f);

    wrmsr(LBR_CTL, 0x7f0005);
    wrmsr(LBR_FROM0 + 31, -2);
    wrmsr(LBR_TO0 + 1, 7);
    wrmsr(LBR_INFO0, 0x8500000000000003);
    move_machine();
    assert_msr(LBR_CTL, 0x7f0005);
    assert_msr(LBR_FROM0 + 31, -2ull);
    assert_msr(LBR_TO0 + 1, 7);
    assert_msr(LBR_INFO0, 0x8500000000000003);

    wrmsr(LBR_DEPTH, 32);
    assert_msr(LBR_TO0 + 1, 0);
    assert_msr(LBR_INFO0, 0);
}

void add_icelake_tests(void)
{
    add_test("v5/registers", "Icelake-Server-v4", test_registers);
    add_test("v5/metrics", "SapphireRapids", test_metrics);
    add_test("v5/slots-overflow", "Icelake-Server-v4", test_slots_overflow);
    add_test("top-down", "Skylake-Client", test_top_down_events);
    add_test("lbr/architectural", "SapphireRapids", test_architectural_lbr);
}
