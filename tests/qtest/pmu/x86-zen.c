/*
 * qtests of the x86 PMUs: AMD's IBS, branch records and fabric counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define FETCH_CTL    0xc0011030
#define FETCH_LINEAR 0xc0011031
#define OP_CTL       0xc0011033
#define OP_RIP       0xc0011034
#define OP_DATA      0xc0011035
#define OP_DATA2     0xc0011036
#define OP_DATA3     0xc0011037
#define DC_LINEAR    0xc0011038
#define DC_PHYSICAL  0xc0011039
#define IBS_CTL      0xc001103a
#define BR_TARGET    0xc001103b
#define EILVT0       0x500

#define OP_ENABLE    (1ull << 17)
#define OP_VALID     (1ull << 18)
#define FETCH_ENABLE (1ull << 48)
#define FETCH_VALID  (1ull << 49)

#define LBR_SELECT   0xc000010e
#define EXTN_CFG     0xc000010f
#define LBR_FROM0    0xc0010300
#define DF_CTL0      0xc0010240
#define DF_CTR0      0xc0010241

#define ZEN1 "EPYC,vpmu-precise=on"
#define ZEN4 "EPYC-Genoa,vpmu-precise=on"

static void test_ibs_registers(void)
{
    g_assert_true(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) & 1 << 10);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x8000001b), ==, 0x3ff);
    assert_msr(IBS_CTL, 0x100);
    g_assert_true(wrmsr_faults(IBS_CTL, 0));
    g_assert_false(msr_exists(0xc001103d));
    wrmsr(OP_CTL, -1);
    assert_msr(OP_CTL, 0x07ffffff07feffff);
    qpmu_write(qts, 0, "apic", EILVT0 + 0x30, -1);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", EILVT0 + 0x30), ==, 0x107ff);
    g_assert_false(qpmu_try_read(qts, 0, "apic", EILVT0 + 0x40, NULL));

    qtest_system_reset(qts);
    assert_msr(OP_CTL, 0);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", EILVT0 + 0x30), ==, LVT_MASKED);

    start(ZEN4);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x8000001b), ==, 0xbff);
    start("EPYC-Genoa");
    g_assert_false(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) & 1 << 10);
    g_assert_false(msr_exists(OP_CTL));
    g_assert_false(qpmu_try_read(qts, 0, "apic", EILVT0, NULL));
}

/* The period is 0x100020, in both rings.  Delivery does not mask the entry. */
static void test_op_overflow(void)
{
    const uint64_t control = 1 << 20 | 2 | OP_ENABLE;

    qpmu_write(qts, 0, "apic", EILVT0, LVT_NMI);
    wrmsr(OP_CTL, control);
    qpmu_inject(qts, 0, "instructions", "kernel", 0x100000);
    inject("instructions", 0x1f);
    move_machine();
    assert_msr(OP_CTL, 0x10001full << 32 | control);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
    g_assert_cmphex(qpmu_read(qts, 0, "apic", EILVT0), ==, LVT_NMI);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", APIC_LVTPC), ==, LVT_NMI);

    inject("instructions", 0x200000);
    assert_msr(OP_CTL, control | OP_VALID);
    g_assert_false(take_nmi());

    qpmu_write(qts, 0, "apic", EILVT0, 0x41);
    wrmsr(OP_CTL, 0x7ffffffull << 32 | control);
    inject("instructions", 1);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", APIC_IRR + 0x20), ==, 2);
}

static void test_reserved_period(void)
{
    wrmsr(OP_CTL, OP_ENABLE);
    inject("instructions", 15);
    assert_msr(OP_CTL, 15ull << 32 | OP_ENABLE);
    inject("instructions", 1);
    assert_msr(OP_CTL, OP_ENABLE | OP_VALID);
}

static void sample_op(uint64_t flags, const char *details)
{
    wrmsr(OP_CTL, 1 | OP_ENABLE | flags);
    qpmu_play(qts, "0 sample user pc=0x401000 next=0x402000 %s", details);
    qpmu_play(qts, "0 count user instructions=16");
    if (rdmsr(OP_CTL) & OP_VALID) {
        qpmu_play(qts, "0 lost"); /* to the mask in EILVT0 */
    }
}

#define LOAD "address=0x7008 physical=0x9008 size=8 loads"
#define PAST_L2 LOAD " l1d-load-misses l2-load-misses"

static void test_op_samples(void)
{
    sample_op(0, "branches taken-branches returns branch-misses");
    assert_msr(OP_RIP, 0x401000);
    assert_msr(BR_TARGET, 0x402000);
    g_assert_cmphex(rdmsr(OP_DATA) >> 32, ==, 0x3c);
    assert_msr(OP_DATA3, 0);

    sample_op(0, LOAD);
    assert_msr(OP_DATA3, 0x1060001);
    assert_msr(DC_LINEAR, 0x7008);
    assert_msr(DC_PHYSICAL, 0x9008);

    sample_op(0, PAST_L2 " updates atomics dtlb-load-misses");
    assert_msr(OP_DATA3, 30ull << 48 | 43ull << 32 | 0x116808f);
    assert_msr(OP_DATA2, 0x21);
    sample_op(0, PAST_L2 " peer-loads");
    assert_msr(OP_DATA2, 0x01);

    /* With L3MissOnly, any other sample starts the count again. */
    sample_op(1 << 16, PAST_L2);
    g_assert_false(rdmsr(OP_CTL) & OP_VALID);
    sample_op(1 << 16, PAST_L2 " llc-load-misses");
    assert_msr(OP_DATA2, 0x03);

    start(ZEN1);
    sample_op(0, PAST_L2);
    assert_msr(OP_DATA2, 0x22);
}

/* Linux takes a sample's count for the period, and drops it if that is less. */
static void test_fetch(void)
{
    qpmu_write(qts, 0, "apic", EILVT0, LVT_NMI);
    wrmsr(FETCH_CTL, 3 | FETCH_ENABLE);
    inject("instructions", 47);
    assert_msr(FETCH_CTL, 2 << 16 | 3 | FETCH_ENABLE);
    qpmu_play(qts, "0 sample user pc=0x401000 l1i-misses");
    qpmu_play(qts, "0 count user instructions=1");
    g_assert_true(take_nmi());
    assert_msr(FETCH_CTL, 0x1full << 48 | 15ull << 32 | 3 << 16 | 3);
    assert_msr(FETCH_LINEAR, 0x401000);
}

static void test_lbr(void)
{
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x80000022), ==, 7);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ebx", 0x80000022), ==,
                    16 << 10 | 16 << 4 | 6);
    g_assert_false(msr_exists(LBR_FROM0 + 32));
    wrmsr(LBR_SELECT, -1);
    wrmsr(EXTN_CFG, -1);
    wrmsr(LBR_FROM0 + 30, -2);
    wrmsr(LBR_FROM0 + 31, 0xc000000000001234);
    wrmsr(DEBUGCTL, -1);
    move_machine();
    assert_msr(LBR_SELECT, 0x1ff);
    assert_msr(EXTN_CFG, 0x40);
    assert_msr(LBR_FROM0 + 30, -2ull);
    assert_msr(LBR_FROM0 + 31, 0xc000000000001234);
    assert_msr(DEBUGCTL, 0x802);

    wrmsr(AMD_CTR0, -1);
    wrmsr(AMD_CTL0, INSTRUCTIONS | USR | INT | EN);
    inject("instructions", 1);
    move_machine();
    assert_msr(AMD_STATUS, 1ull << 58 | 1);
    wrmsr(AMD_STATUS_CLR, 1ull << 58);
    assert_msr(AMD_STATUS, 1);
}

static void test_fabric(void)
{
    g_assert_true(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) & 1 << 24);
    wrmsr(DF_CTL0, -1);
    assert_msr(DF_CTL0, 0x1800003f0f40ffff);
    wrmsr(DF_CTL0, 0x700fe1f | EN);
    wrmsr(DF_CTL0 + 2, 0x700fe5f | EN);
    wrmsr(DF_CTL0 + 30, 0x700ff1f | EN);
    wrmsr(DF_CTR0 + 30, -1);
    inject("llc-load-misses", 5);
    move_machine();
    qpmu_inject(qts, 1, "llc-store-misses", "kernel", 3);
    g_assert_cmpuint(qpmu_read(qts, 0, "pmc", 6), ==, 8);
    g_assert_cmpuint(qpmu_read(qts, 0, "pmc", 7), ==, 0);
    g_assert_cmpuint(qpmu_read(qts, 0, "pmc", 27), ==, 2);
    g_assert_false(qpmu_try_read(qts, 0, "pmc", 28, NULL));
    g_assert_false(take_nmi());

    start("EPYC");
    g_assert_true(msr_exists(DF_CTR0 + 6));
    g_assert_false(msr_exists(DF_CTL0 + 8));
}

/* CPUID, the APIC's version and its feature register announce the EILVTs. */
static void test_extended_apic(void)
{
    g_assert_true(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) & 8);
    g_assert_true(qpmu_read(qts, 0, "apic", 0x30) >> 31);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", 0x400), ==, 4 << 16);

    start("EPYC");
    g_assert_false(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) & 8);
    g_assert_false(qpmu_read(qts, 0, "apic", 0x30) >> 31);
}

void add_zen_tests(void)
{
    add_test("ibs/extended-apic", ZEN1, test_extended_apic);
    add_test("ibs/registers", ZEN1, test_ibs_registers);
    add_test("ibs/overflow", ZEN1, test_op_overflow);
    add_test("ibs/reserved-period", ZEN1, test_reserved_period);
    add_test("ibs/samples", ZEN4, test_op_samples);
    add_test("ibs/fetch", ZEN1, test_fetch);
    add_test("lbr/amd", "EPYC-Genoa", test_lbr);
    add_test("fabric", "EPYC-Genoa -smp 2", test_fabric);
}
