/*
 * qtests of the POWER PMUs: registers, freezes and interrupts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "ppc.h"

#define GE       BIT_ULL(63)
#define PME      BIT_ULL(32)
#define PMEO     BIT_ULL(0)
#define FSCR_EBB BIT(7)

/* MMCR2: freeze PMC @n, from 1, by the @bit-th of its nine conditions. */
#define FREEZE(n, bit) BIT_ULL(72 - 9 * (n) - (bit))
enum { M2_S, M2_P0, M2_P1, M2_M1, M2_M0, M2_WAIT, M2_H };

/* The levels, as counted() reports them. */
enum { KERNEL = 1, USER = 2, HV = 4, HOST_USER = 8, ALL = 15 };

static void assert_reset(void)
{
    assert_spr(MMCR0, FC);
    for (int spr = SIER; spr <= MMCR1; spr++) {
        if (spr <= PMC6 || spr > MMCR0) {
            assert_spr(spr, 0);
        }
    }
    g_assert_false(interrupt());
}

static void test_widths_and_reset(void)
{
    assert_reset();
    for (int spr = SIER; spr <= MMCR1; spr++) {
        if (spr <= PMC6 || spr > MMCR0) {
            mtspr(spr, UINT64_MAX);
            assert_spr(spr, spr >= PMC1 && spr <= PMC6 ? UINT32_MAX
                                                       : UINT64_MAX);
            assert_spr(ALIAS(spr), mfspr(spr));
        }
    }
    mtspr(MMCR0, ~(PMAE | TRIGGER | EBE));
    assert_spr(MMCR0, 0xfffcffff & ~(PMAE | TRIGGER | EBE));
    g_assert_true(interrupt());
    qtest_system_reset(qts);
    assert_reset();
}

static void test_user_rights(void)
{
    static const struct {
        uint32_t mmcr0;
        bool reads_pmc1, writes_pmc1, reads_pmc5, reads_siar, reads_mmcr1;
    } cases[] = {
        { PMCC(0), true, false, true, true, true },
        { PMCC(1), false, false, false, false, false },
        { PMCC(2), true, true, true, true, false },
        { PMCC(3), true, true, false, true, false },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        mtspr(MMCR0, FC | cases[i].mmcr0);
        g_assert_cmpint(user_reads(ALIAS(PMC1)), ==, cases[i].reads_pmc1);
        g_assert_cmpint(user_writes(ALIAS(PMC1), 1), ==, cases[i].writes_pmc1);
        g_assert_cmpint(user_reads(ALIAS(PMC5)), ==, cases[i].reads_pmc5);
        g_assert_cmpint(user_reads(ALIAS(SIAR)), ==, cases[i].reads_siar);
        g_assert_cmpint(user_reads(ALIAS(MMCR1)), ==, cases[i].reads_mmcr1);
        g_assert_false(user_writes(ALIAS(SIAR), 1));
        g_assert_false(user_reads(PMC1));
    }

    g_assert_true(user_writes(ALIAS(MMCR0), FCS | PMAE));
    assert_spr(MMCR0, PMCC(3) | PMAE);
    g_assert_true(user_writes(ALIAS(MMCR2), FREEZE(1, M2_S) |
                                            FREEZE(2, M2_P0)));
    assert_spr(MMCR2, FREEZE(2, M2_P0));

    mtspr(FSCR, 0);
    g_assert_false(user_reads(BESCR));
    mtspr(FSCR, FSCR_EBB);
    g_assert_true(user_reads(BESCR));
}

static void test_power10_registers(void)
{
    mtspr(MMCR3, 5);
    assert_spr(ALIAS(MMCR3), 5);
    mtspr(MMCR0, FC | PMCCEXT);
    g_assert_true(user_reads(ALIAS(PMC1)));
    g_assert_false(user_reads(ALIAS(SIER2)));
    g_assert_false(user_reads(ALIAS(SDAR)));
}

/* The levels at which @pmc counts instructions. */
static unsigned counted(int pmc, uint32_t mmcr0, uint64_t mmcr2)
{
    mtspr(MMCR0, mmcr0);
    mtspr(MMCR2, mmcr2);
    mtspr(pmc, 0);
    qpmu_inject(qts, 0, "instructions", "kernel", KERNEL);
    qpmu_inject(qts, 0, "instructions", "user", USER);
    qpmu_inject(qts, 0, "instructions", "hypervisor", HV);
    qpmu_inject(qts, 0, "instructions", "host-user", HOST_USER);
    return mfspr(pmc);
}

#define assert_counted(pmc, mmcr0, mmcr2, levels) \
    g_assert_cmpuint(counted(pmc, mmcr0, mmcr2), ==, levels)

static void test_freezes(void)
{
    mtspr(MMCR1, SELECT(2, INSTRUCTIONS));
    assert_counted(PMC2, 0, 0, ALL);
    assert_counted(PMC2, FC, 0, 0);
    assert_counted(PMC2, FCS, 0, ALL - KERNEL);
    assert_counted(PMC2, FCH, 0, ALL - HV);
    assert_counted(PMC2, FCP, 0, KERNEL | HV);
    assert_counted(PMC2, FCPC, 0, ALL - USER);
    assert_counted(PMC2, FCPC | FCP, 0, ALL - HOST_USER);
    assert_counted(PMC2, FC14, 0, 0);
    assert_counted(PMC2, FC56 | FCWAIT | FCM1, 0, ALL);
    assert_counted(PMC2, FCM0, 0, 0);
    assert_counted(PMC5, FC14, 0, ALL);
    assert_counted(PMC5, FC56, 0, 0);
    assert_counted(PMC5, FC | PMCC(3), 0, ALL);

    assert_counted(PMC2, 0, FREEZE(2, M2_S), ALL - KERNEL);
    assert_counted(PMC2, 0, FREEZE(2, M2_P0), KERNEL | HV);
    assert_counted(PMC2, 0, FREEZE(2, M2_P1), ALL - HOST_USER);
    assert_counted(PMC2, 0, FREEZE(2, M2_H), ALL - HV);
    assert_counted(PMC2, 0, FREEZE(2, M2_M0), 0);
    assert_counted(PMC2, 0, FREEZE(2, M2_M1) | FREEZE(1, M2_S), ALL);

    qpmu_write(qts, 0, "mark", 0, 1);
    assert_counted(PMC2, FCM0, FREEZE(2, M2_M0), ALL);
    assert_counted(PMC2, FCM1, 0, 0);
    assert_counted(PMC2, 0, FREEZE(2, M2_M1), 0);

    mtspr(CTRL, 0);
    assert_counted(PMC2, 0, 0, ALL);
    assert_counted(PMC2, FCWAIT, 0, 0);
    assert_counted(PMC2, 0, FREEZE(2, M2_WAIT), 0);
    assert_counted(PMC5, 0, 0, 0);
    assert_counted(PMC5, C56RUN, 0, ALL);
}

/* The selector F0 is another event on each counter, and with a unit none. */
static void test_decoding(void)
{
    g_autofree char *log = NULL;

    mtspr(MMCR1, 0xf0f0f0f0);
    mtspr(MMCR0, 0);
    inject("instructions", 1);
    inject("stores", 2);
    inject("l1d-store-misses", 3);
    inject("l1d-load-misses", 4);
    for (int n = 0; n < 4; n++) {
        assert_spr(PMC1 + n, n + 1);
    }

    mtspr(MMCR1, 0x50000000f0000000);
    inject("instructions", 1);
    assert_spr(PMC1, 1);
    log = read_log();
    g_assert_nonnull(strstr(log, "event 0x150f0 is not modelled"));
}

static void arm(uint32_t mmcr0)
{
    mtspr(MMCR1, SELECT(1, INSTRUCTIONS));
    mtspr(PMC1, NEGATIVE - 3);
    mtspr(MMCR0, mmcr0);
    inject("instructions", 2);
}

static void test_overflow(void)
{
    arm(SAMPLING);
    g_assert_false(interrupt());
    inject("instructions", 1);
    g_assert_true(interrupt());
    assert_spr(MMCR0, (SAMPLING & ~PMAE) | FC | PMAO);
    inject("instructions", 9);
    assert_spr(PMC1, NEGATIVE);

    /* The condition is a level. */
    mtspr(MMCR0, SAMPLING);
    g_assert_true(interrupt());
    mtspr(PMC1, UINT32_MAX);
    mtspr(MMCR0, PMAE | PMCJCE);
    g_assert_false(interrupt());
    inject("instructions", 2);
    assert_spr(PMC1, 1);
}

static void test_trigger(void)
{
    arm(TRIGGER);
    assert_spr(PMC5, 0);
    inject("instructions", 1);
    inject("instructions", 7);
    assert_spr(PMC5, 7);
    assert_spr(MMCR0, 0);
}

static void test_event_based_branch(void)
{
    mtspr(BESCRSU, PME >> 32);
    arm(SAMPLING | EBE);
    inject("instructions", 1);
    assert_spr(BESCR, PMEO);
    g_assert_false(interrupt());
    g_assert_false(qpmu_read(qts, 0, "interrupt", 1));
    mtspr(BESCRS, GE);
    g_assert_true(qpmu_read(qts, 0, "interrupt", 1));
    mtspr(BESCRR, PMEO);
    g_assert_false(qpmu_read(qts, 0, "interrupt", 1));
}

static void test_migration(void)
{
    arm(SAMPLING);
    move_machine();
    assert_spr(PMC1, NEGATIVE - 1);
    g_assert_false(interrupt());
    inject("instructions", 1);
    move_machine();
    g_assert_true(interrupt());
    mtspr(PMC1, 0);
    mtspr(MMCR0, SAMPLING);
    g_assert_false(interrupt());
}

static void test_skid(void)
{
    arm(SAMPLING);
    inject("instructions", 1);
    inject("instructions", 4);
    g_assert_false(interrupt());
    inject("instructions", 1);
    g_assert_true(interrupt());
}

static void test_firmware_counter(void)
{
    inject("instructions", 7);
    assert_spr(PMC1, 7);
}

/* hwpmc's POWER8 class starts and stops a counter by MMCR2 alone. */
static void test_freebsd(void)
{
    uint64_t frozen = 0;

    for (int n = 1; n <= 6; n++) {
        frozen |= FREEZE(n, M2_S) | FREEZE(n, M2_P0) | FREEZE(n, M2_P1) |
                  FREEZE(n, M2_H);
    }
    mtspr(MMCR0, mfspr(MMCR0) | FC | FCECE | PMC1CE | PMCJCE);
    for (int n = 0; n < 6; n++) {
        mtspr(PMC1 + n, 0);
    }
    mtspr(MMCR1, 0);
    mtspr(MMCR2, frozen);
    mtspr(MMCR0, SAMPLING);
    inject("instructions", 1000);
    assert_spr(PMC5, 0);

    mtspr(PMC5, NEGATIVE - 100);
    mtspr(MMCR2, frozen & ~(FREEZE(5, M2_P0) | FREEZE(5, M2_P1)));
    for (int sample = 0; sample < 3; sample++) {
        qpmu_inject(qts, 0, "instructions", "kernel", 500);
        inject("instructions", 99);
        g_assert_false(interrupt());
        inject("instructions", 1);
        g_assert_true(interrupt());
        assert_spr(PMC5, NEGATIVE);
        mtspr(PMC5, NEGATIVE - 100);
        mtspr(MMCR0, (mfspr(MMCR0) & ~(FC | PMAO)) | PMAE);
    }
    assert_spr(PMC6, 0);
}

static void test_stress(void)
{
    stress("152,784,785,786,787,788,789,790,791,792,795,796,797,798,800,802,"
           "806,752,754,779");
    assert_reset();
}

void add_power_tests(void)
{
    static const char *const cpus[] = { "power8", "power9", "power10" };

    for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
        add_test(cpus[i], "widths-and-reset", test_widths_and_reset);
        add_test(cpus[i], "decoding", test_decoding);
        add_test(cpus[i], "stress", test_stress);
    }
    add_test("power8", "freebsd", test_freebsd);
    add_test("power9", "user-rights", test_user_rights);
    add_test("power9", "freezes", test_freezes);
    add_test("power9", "overflow", test_overflow);
    add_test("power9", "trigger", test_trigger);
    add_test("power9", "event-based-branch", test_event_based_branch);
    add_test("power9", "migration", test_migration);
    add_test("power9,vpmu-skid=5", "skid", test_skid);
    add_test("power9,vpmu-firmware-counter=on", "counts",
             test_firmware_counter);
    add_test("power10", "registers", test_power10_registers);
}
