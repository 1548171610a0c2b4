/*
 * qtests of Arm's Statistical Profiling Extension
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

enum {
    PMSCR = 0x990, PMSNEVFR, PMSICR, PMSIRR, PMSFCR, PMSEVFR, PMSLATFR, PMSIDR,
    PMBLIMITR = 0x9a0, PMBPTR, PMBSR = 0x9a3, PMBIDR = 0x9a7,
    PMSCR_EL2 = 0x4990, PMSCR_EL12 = 0x5990,
};

#define SPE_IRQ  21
#define BUFFER   0x40100000
#define SIZE     4096
#define RECORD   64
#define INTERVAL 1024
#define FULL     0x20001
#define LOST     BIT(19)

#define N1  "neoverse-n1,vpmu-precise=on"
#define MAX_CPU "max,vpmu-precise=on"

static void start(uint64_t control)
{
    msr(PMBPTR, BUFFER);
    msr(PMBLIMITR, BUFFER + SIZE + 1);
    msr(PMSIRR, INTERVAL);
    msr(PMSICR, 0);
    msr(PMSCR, control);
}

/* Returns: how many records an interval at @level adds. */
static unsigned records_of(const char *level)
{
    uint64_t before = mrs(PMBPTR);

    inject("instructions", level, INTERVAL);
    return (mrs(PMBPTR) - before) / RECORD;
}

static void test_registers(void)
{
    static const struct {
        uint32_t reg;
        uint64_t bits;
    } all[] = {
        { PMSICR, UINT32_MAX }, { PMSCR, 0xfb }, { PMSIRR, 0xffffff01 },
        { PMSFCR, 0x70007 }, { PMSEVFR, 0xffff0000ff00f0aa },
        { PMSLATFR, 0xfff }, { PMBLIMITR, ~0xff8ull }, { PMBPTR, ~0x3full },
        { PMBSR, 0xfc0fffff },
    };

    for (int round = 0; round < 2; round++) {
        g_assert_false(is_pending(SPE_IRQ));
        for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
            assert_reg(all[i].reg, 0);
            assert_keeps(all[i].reg, all[i].bits);
            g_assert_false(qpmu_try_read(qts, 0, "el0", all[i].reg, NULL));
        }
        g_assert_true(is_pending(SPE_IRQ));
        qtest_system_reset(qts);
    }
    assert_reg(PMSIDR, 0x2641f);
    assert_reg(PMBIDR, 6);
    g_assert_false(qpmu_try_write(qts, 0, "sysreg", PMSIDR, 0));
    g_assert_false(el1_reads(PMSNEVFR));
}

static void test_absent(void)
{
    g_assert_false(el1_reads(PMSIDR));
}

static void test_interval_and_buffer(void)
{
    start(1);
    retire(5000);
    inject("instructions", "el0", INTERVAL - 1);
    assert_reg(PMSICR, 1);
    assert_reg(PMBPTR, BUFFER);

    move_machine();
    inject("instructions", "el0", 1);
    assert_reg(PMSICR, INTERVAL);
    for (int i = 1; i < SIZE / RECORD; i++) {
        g_assert_false(is_pending(SPE_IRQ));
        g_assert_cmpuint(records_of("el0"), ==, 1);
    }
    assert_reg(PMBSR, FULL);
    g_assert_cmpuint(records_of("el0"), ==, 0);
    g_assert_cmphex(qtest_readb(qts, BUFFER + SIZE), ==, 0);

    move_machine();
    g_assert_true(is_pending(SPE_IRQ));
    g_assert_false(irq());

    /* The driver forgets to move the pointer. */
    msr(PMBSR, 0);
    g_assert_false(is_pending(SPE_IRQ));
    g_assert_cmpuint(records_of("el0"), ==, 0);
    assert_reg(PMBSR, FULL | LOST);
}

static void test_packets(void)
{
    static const uint8_t expected[RECORD] = {
        0xb0, 0x34, 0x12, 0, 0, 0, 0, 0, 0xa0,      /* PC, Non-secure EL1 */
        0x52, 0x1e, 0x01,                           /* hits in the last level */
        0x99, 1, 0, 0x98, 1 + 3 + 12 + 28, 0,
        0x49, 0,
        0xb2, 0x78, 0x56, 0, 0, 0, 0, 0, 0,
        0x9a, 0, 0,
        0xb3, 0x78, 0x9a, 0, 0, 0, 0, 0, 0x80,
        0x43, 0x0b,
        [RECORD - 1] = 0x01,
    };
    uint8_t record[RECORD];

    start(0x12);
    qpmu_play(qts, "0 sample el1 pc=0x1234 address=0x5678 physical=0x9a78 "
              "size=8 loads l1d-load-misses l2-load-misses");
    qpmu_play(qts, "0 count el1 instructions=%d", INTERVAL);
    qtest_memread(qts, BUFFER, record, RECORD);
    g_assert_cmpmem(record, RECORD, expected, RECORD);
}

static void test_filters(void)
{
    static const struct {
        uint64_t filter, events, latency;
        bool kept;
    } cases[] = {
        { 0, 0x80, 100, true },
        { 0x1, 0x0a, 0, true }, { 0x1, 0x2a, 0, false },
        { 0x8, 0x20, 0, true }, { 0x8, 0x28, 0, false },
        { 0x20002, 0, 0, true }, { 0x50002, 0, 0, false },
        { 0x4, 0, 16, true }, { 0x4, 0, 17, false },
        { 0x20006, 0, 17, false },
    };

    start(2);
    qpmu_play(qts, "0 sample el1 pc=4 address=8 loads l1d-load-misses");
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        msr(PMSFCR, cases[i].filter);
        msr(PMSEVFR, cases[i].events);
        msr(PMSNEVFR, cases[i].events);
        msr(PMSLATFR, cases[i].latency);
        g_assert_cmpuint(records_of("el1"), ==, cases[i].kept);
        assert_reg(PMSICR, INTERVAL);
    }

    /* The mode that discards. */
    msr(PMSFCR, 0);
    msr(PMBLIMITR, BUFFER + SIZE + 5);
    g_assert_cmpuint(records_of("el1"), ==, 0);
}

static void test_hypervisor(void)
{
    /* EL2 owns the buffer from reset. */
    msr(HCR_EL2, RW);
    g_assert_false(el1_reads(PMBPTR));
    g_assert_true(el1_reads(PMSCR));
    g_assert_cmphex(qpmu_read(qts, 0, "el1", PMBIDR), ==, 0x16);
    msr(MDCR_EL2, 0x7000);
    g_assert_true(el1_reads(PMBPTR));
    g_assert_false(el1_reads(PMSCR));

    /* It is never profiled into a guest's buffer. */
    start(3);
    msr(PMSCR_EL2, 3);
    g_assert_cmpuint(records_of("el2"), ==, 0);
    g_assert_cmpuint(records_of("el1"), ==, 1);
    msr(HCR_EL2, RW | TGE | E2H);
    g_assert_cmpuint(records_of("el0"), ==, 0);

    msr(MDCR_EL2, 0);
    g_assert_cmpuint(records_of("el2") + records_of("el0"), ==, 2);
    msr(PMSCR, 2);
    assert_reg(PMSCR_EL2, 2);
    assert_reg(PMSCR_EL12, 3);
    g_assert_cmpuint(records_of("el0"), ==, 0);
}

static void test_firmware(void)
{
    msr(SCR_EL3, 0x401);
    start(2);
    g_assert_false(el1_reads(PMSCR));
    g_assert_cmpuint(records_of("el1"), ==, 0);
    msr(MDCR_EL3, 0x3000);
    g_assert_true(el1_reads(PMSCR));
    g_assert_cmpuint(records_of("el1"), ==, 1);
    g_assert_cmpuint(records_of("el3"), ==, 0);
}

void add_spe_tests(void)
{
    add_test("spe/registers", "", N1, test_registers);
    add_test("spe/absent", "", "neoverse-n1", test_absent);
    add_test("spe/buffer", "", N1, test_interval_and_buffer);
    add_test("spe/packets", "", N1, test_packets);
    add_test("spe/filters", "", MAX_CPU, test_filters);
    add_test("spe/hypervisor", ",virtualization=on", N1, test_hypervisor);
    add_test("spe/firmware", ",secure=on", N1, test_firmware);
}
