/*
 * qtests of the SMMU's counter group
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

/* The first place on virt's platform bus, and its first interrupt. */
#define BASE  0x0c000000
#define INTID (32 + 112)

#define GICD_ISPENDR 0x08000200
#define GICD_ICPENDR 0x08000280
#define GICD_ICFGR   0x08000c00

enum {
    EVCNTR = 0, EVTYPER = 0x400, SMR = 0xa00,
    CNTENSET = 0xc00, CNTENCLR = 0xc20, INTENSET = 0xc40, INTENCLR = 0xc60,
    OVSCLR = 0xc80, OVSSET = 0xcc0,
    CFGR = 0xe00, CR = 0xe04, CEID0 = 0xe20, IRQ_CTRL = 0xe50,
    IRQ_CTRLACK = 0xe54,
};

#define SPAN BIT(29)
enum { CYCLES, TRANSACTION };

#define put(offset, value) qtest_writel(qts, BASE + (offset), value)
#define assert_word(offset, value) \
    g_assert_cmphex(qtest_readl(qts, BASE + (offset)), ==, value)
#define transact(stream, n) \
    qpmu_play(qts, "smmu count stream%d transaction=%d", stream, n)

static bool take_interrupt(void)
{
    uint32_t pending = qtest_readl(qts, GICD_ISPENDR + INTID / 32 * 4);

    qtest_writel(qts, GICD_ICPENDR + INTID / 32 * 4, pending);
    return pending & BIT(INTID % 32);
}

static void start(uint32_t type, uint32_t stream, uint32_t value)
{
    /* Edge-triggered. */
    qtest_writel(qts, GICD_ICFGR + INTID / 16 * 4, 2 << INTID % 16 * 2);
    put(EVTYPER, type);
    put(SMR, stream);
    put(EVCNTR, value);
    put(INTENSET, 1);
    put(CNTENSET, 1);
    put(IRQ_CTRL, 1);
    put(CR, 1);
}

static void test_registers(void)
{
    static const struct {
        uint32_t offset, bits;
    } all[] = {
        { EVCNTR + 12, UINT32_MAX }, { EVCNTR + 16, 0 },
        { EVTYPER + 12, SPAN | 0xffff }, { SMR + 12, UINT32_MAX },
        { CNTENSET, 0xf }, { CNTENSET + 4, 0 }, { INTENSET, 0xf },
        { OVSSET, 0xf }, { CR, 1 }, { IRQ_CTRL, 1 },
    };

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
            assert_word(all[i].offset, 0);
            put(all[i].offset, UINT32_MAX);
            assert_word(all[i].offset, all[i].bits);
        }
        assert_word(IRQ_CTRLACK, 1);
        qtest_writeq(qts, BASE + CNTENCLR, 5);
        put(INTENCLR, 6);
        assert_word(CNTENCLR, 0xa);
        assert_word(INTENSET, 0x9);
        qtest_system_reset(qts);
    }
    put(CFGR, 0);
    assert_word(CFGR, 0x1f03);
    assert_word(CEID0, 0x3f);
}

static void test_streams(void)
{
    static const struct {
        uint32_t span, stream, count;
    } cases[] = {
        { 0, 9, 1 }, { SPAN, 8, 2 }, { SPAN, 11, 8 }, { SPAN, 23, 4 },
        { SPAN, UINT32_MAX, 20 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        start(TRANSACTION | cases[i].span, cases[i].stream, 0);
        for (int stream = 0; stream < 20; stream++) {
            transact(stream, 1);
        }
        assert_word(EVCNTR, cases[i].count);
    }
}

static void test_overflow(void)
{
    start(TRANSACTION, 8, -3);
    transact(8, 2);
    move_machine();
    g_assert_false(take_interrupt());
    transact(8, 1);
    g_assert_true(take_interrupt());
    assert_word(OVSCLR, 1);
    put(OVSCLR, 1);
    assert_word(OVSSET, 0);

    put(EVCNTR, -1);
    put(IRQ_CTRL, 0);
    transact(8, 3);
    put(CR, 0);
    transact(8, 3);
    g_assert_false(take_interrupt());
    assert_word(OVSSET, 1);
    assert_word(EVCNTR, 2);
}

static void test_cycles(void)
{
    start(CYCLES, 0, -1000);
    qtest_clock_step(qts, 400);
    move_machine();
    qtest_clock_step(qts, 599);
    g_assert_false(take_interrupt());
    qtest_clock_step(qts, 1);
    g_assert_true(take_interrupt());
}

void add_smmu_tests(void)
{
    const char *board = ",iommu=smmuv3 -device smmuv3-pmcg,id=smmu";

    add_test("smmu/registers", board, "cortex-a57", test_registers);
    add_test("smmu/streams", board, "cortex-a57", test_streams);
    add_test("smmu/overflow", board, "cortex-a57", test_overflow);
    add_test("smmu/cycles", board, "cortex-a57", test_cycles);
}
