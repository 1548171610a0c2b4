/*
 * qtests of the MPC7450's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "ppc.h"

enum { G4_MMCR2 = 944, G4_MMCR0 = 952, G4_SIAR = 955, G4_MMCR1 };

static const int pmcs[] = { 953, 954, 957, 958, 945, 946 };

#define PMC1_INSTRUCTIONS (2 << 6)

static void take_interrupt(void)
{
    g_assert_true(interrupt());
    qpmu_write(qts, 0, "interrupt", 0, 0);
    g_assert_false(interrupt());
}

static void check_register(int spr, uint32_t bits)
{
    assert_spr(spr, 0);
    mtspr(spr, UINT64_MAX);
    g_assert_cmphex(qpmu_read(qts, 0, "user-spr", ALIAS(spr)), ==, bits);
    g_assert_false(user_reads(spr));
    g_assert_false(user_writes(ALIAS(spr), 0));
    g_assert_false(qpmu_try_write(qts, 0, "spr", ALIAS(spr), 0));
    mtspr(spr, 0);
}

static void test_registers(void)
{
    check_register(G4_MMCR0, UINT32_MAX);
    check_register(G4_MMCR1, 0xfffff800);
    check_register(G4_MMCR2, 0x80000000);
    check_register(G4_SIAR, UINT32_MAX);
    for (int n = 0; n < 6; n++) {
        check_register(pmcs[n], UINT32_MAX);
    }
}

/* Selector 2 is instructions on four counters, and L2 hits on the others. */
static void test_selectors(void)
{
    mtspr(G4_MMCR1, 2 << 27 | 2 << 22 | 2 << 17 | 2 << 11);
    mtspr(G4_MMCR0, PMC1_INSTRUCTIONS | 2);
    inject("instructions", 5);
    inject("l1d-load-misses", 3);
    for (int n = 0; n < 6; n++) {
        assert_spr(pmcs[n], n < 4 ? 5 : 3);
    }
}

static void test_freezes(void)
{
    static const uint32_t cases[][2] = {
        { 0, 3 }, { FC, 0 }, { FCS, 2 }, { FCP, 1 }, { FCM0, 0 }, { FCM1, 3 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        mtspr(G4_MMCR0, PMC1_INSTRUCTIONS | cases[i][0]);
        mtspr(pmcs[0], 0);
        qpmu_inject(qts, 0, "instructions", "kernel", 1);
        inject("instructions", 2);
        assert_spr(pmcs[0], cases[i][1]);
    }
}

static void test_overflow_and_migration(void)
{
    mtspr(pmcs[0], NEGATIVE - 3);
    mtspr(G4_MMCR0, SAMPLING | PMC1_INSTRUCTIONS);
    inject("instructions", 2);
    move_machine();
    g_assert_false(interrupt());
    inject("instructions", 1);
    move_machine();
    take_interrupt();
    assert_spr(G4_MMCR0, (SAMPLING & ~PMAE) | FC | PMC1_INSTRUCTIONS);

    /* PMC1 is still negative, but only PMC1CE looks at it. */
    mtspr(G4_MMCR0, PMAE | PMCJCE);
    g_assert_false(interrupt());
    mtspr(G4_MMCR0, PMAE | PMC1CE);
    g_assert_true(interrupt());
    mtspr(G4_MMCR0, PMC1CE);
    g_assert_false(interrupt());
}

/* hwpmc's MPC7xxx class, which also ORs the event into PMC2's selector. */
static void test_freebsd(void)
{
    mtspr(G4_MMCR0, FC | SAMPLING);
    mtspr(G4_MMCR1, 0);
    mtspr(pmcs[0], NEGATIVE - 100);
    mtspr(G4_MMCR0, mfspr(G4_MMCR0) | PMC1_INSTRUCTIONS);
    mtspr(G4_MMCR0, (mfspr(G4_MMCR0) & ~FC) | 2);
    for (int sample = 0; sample < 3; sample++) {
        inject("instructions", 99);
        g_assert_false(interrupt());
        inject("instructions", 1);
        take_interrupt();
        inject("instructions", 50);
        assert_spr(pmcs[0], NEGATIVE);
        mtspr(pmcs[0], NEGATIVE - 100);
        mtspr(G4_MMCR0, (mfspr(G4_MMCR0) & ~FC) | PMAE);
    }
    assert_spr(pmcs[1], 300);
}

static void test_stress(void)
{
    stress("944,945,946,952,953,954,955,956,957,958,936");
    assert_spr(G4_MMCR0, 0);
    g_assert_false(interrupt());
}

/* Write @value at @offset in the configuration space of mac-io, in slot 12. */
static void write_macio_config(uint8_t offset, uint32_t value)
{
    qtest_writel(qts, 0xf2800000, GUINT32_SWAP_LE_BE(1 << 12 | offset));
    qtest_writel(qts, 0xf2c00000 + (offset & 7), GUINT32_SWAP_LE_BE(value));
}

/* Linux can take an interrupt while it sizes the BAR that holds the OpenPIC. */
static void test_pic_during_bar_sizing(void)
{
    enum { COMMAND = 4, MEMORY_ENABLE = 2, BAR0 = 0x10 };
    const uint32_t bar = 0x80000000, task_priority = bar + 0x60080;

    write_macio_config(BAR0, bar);
    write_macio_config(COMMAND, MEMORY_ENABLE);
    qtest_writel(qts, task_priority, GUINT32_SWAP_LE_BE(5));

    write_macio_config(COMMAND, 0);
    write_macio_config(BAR0, UINT32_MAX);
    g_assert_cmphex(qtest_readl(qts, task_priority), ==, GUINT32_SWAP_LE_BE(5));
}

void add_mpc7450_tests(void)
{
    add_test("7450", "pic-during-bar-sizing", test_pic_during_bar_sizing);
    add_test("7450", "registers", test_registers);
    add_test("7450", "selectors", test_selectors);
    add_test("7450", "freezes", test_freezes);
    add_test("7450", "overflow-and-migration", test_overflow_and_migration);
    add_test("7450", "freebsd", test_freebsd);
    add_test("7450", "stress", test_stress);
}
