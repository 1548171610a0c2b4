/*
 * qtests of Arm's Branch Record Buffer Extension
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

enum {
    BRBCR = 0x21900, BRBFCR, BRBTS,
    BRBINFINJ = 0x21910, BRBSRCINJ, BRBTGTINJ, BRBIDR0 = 0x21920,
    BRBINF0 = 0x21800, BRBSRC0, BRBTGT0, BRBSRC31 = 0x218f5,
    BRB_IALL = 0x11724, BRB_INJ,
};

#define PAUSED 0x80
#define FZP    0x100
#define BANK_1 BIT(28)

#define CPU "max,vpmu-brbe=on"

static void test_registers(void)
{
    for (int round = 0; round < 2; round++) {
        assert_reg(BRBIDR0, 0x5020);
        assert_reg(BRBCR, 0);
        assert_reg(BRBFCR, 0);
        assert_reg(BRBINF0, 0);
        assert_keeps(BRBCR, 0xc0017b);
        assert_keeps(BRBINFINJ, 0x7fff00003fe3);
        msr(BRB_INJ, 0);
        assert_reg(BRBINF0, 0x7fff00003fe3);
        assert_keeps(BRBFCR, 0x307f0080);
        qtest_system_reset(qts);
    }
    g_assert_false(qpmu_try_write(qts, 0, "sysreg", BRBSRC0, 0));
    g_assert_false(qpmu_try_read(qts, 0, "el0", BRBSRC0, NULL));
    g_assert_false(el1_reads(BRB_IALL));
}

static void test_records(void)
{
    /* Only their sources are valid. */
    msr(BRBINFINJ, 0x802);
    msr(BRBTGTINJ, 7);
    for (int i = 1; i <= 33; i++) {
        msr(BRBSRCINJ, i);
        msr(BRB_INJ, 0);
    }
    move_machine();
    assert_reg(BRBINF0, 0x802);
    assert_reg(BRBSRC0, 33);
    assert_reg(BRBTGT0, 0);
    assert_reg(BRBSRC31, 2);

    msr(BRBFCR, BANK_1);
    assert_reg(BRBINF0, 0);
    msr(BRBFCR, 0);
    msr(BRB_IALL, 0);
    assert_reg(BRBINF0, 0);
    assert_reg(BRBSRC31, 0);
}

static void test_freeze(void)
{
    msr(BRBCR, FZP | 1);
    program(0, INST_RETIRED, -2);
    msr(PMCR, E);
    retire(1);
    assert_reg(BRBFCR, 0);
    retire(1);
    assert_reg(BRBFCR, PAUSED);

    /* It stays frozen for as long as the overflow is flagged. */
    msr(BRBFCR, 0);
    assert_reg(BRBFCR, PAUSED);
    msr(PMOVSCLR, 1);
    msr(BRBFCR, 0);
    assert_reg(BRBFCR, 0);
}

static void test_cycle_counter_does_not_freeze(void)
{
    msr(BRBCR, FZP | 1);
    msr(PMOVSSET, CYCLE);
    assert_reg(BRBFCR, 0);
    msr(PMOVSSET, 1);
    assert_reg(BRBFCR, PAUSED);
}

static void test_firmware(void)
{
    msr(SCR_EL3, 0x401);
    g_assert_false(el1_reads(BRBSRC0));
    msr(MDCR_EL3, BIT_ULL(32));
    g_assert_true(el1_reads(BRBSRC0));
    msr(SCR_EL3, 0x400);
    g_assert_false(el1_reads(BRBSRC0));
}

void add_brbe_tests(void)
{
    add_test("brbe/registers", "", CPU, test_registers);
    add_test("brbe/records", "", CPU, test_records);
    add_test("brbe/freeze", "", CPU, test_freeze);
    add_test("brbe/cycle-counter", "", CPU, test_cycle_counter_does_not_freeze);
    add_test("brbe/firmware", ",secure=on", CPU, test_firmware);
}
