/*
 * qtests of Arm's PMUv3: reset values, widths and access rights
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

#define TPM BIT(6)

static const uint32_t cleared[] = {
    PMCNTENSET, PMCNTENCLR, PMOVSCLR, PMOVSSET, PMINTENSET, PMINTENCLR, PMSELR,
    PMCCNTR, PMUSERENR, PMCCFILTR, PMEVCNTR0, PMEVCNTR0 + 5, PMEVTYPER0 + 5,
};

static void check_reset(uint32_t pmcr, uint64_t extended, uint32_t pmceid1)
{
    for (int round = 0; round < 2; round++) {
        assert_reg(PMCR, pmcr);
        assert_reg(PMCEID0, extended << 32 | 0x78df7fff);
        assert_reg(PMCEID1, pmceid1);
        g_assert_false(irq());
        for (size_t i = 0; i < ARRAY_SIZE(cleared); i++) {
            assert_reg(cleared[i], 0);
        }
        for (size_t i = 0; i < ARRAY_SIZE(cleared); i++) {
            msr(cleared[i], 3);
        }
        msr(PMINTENSET, 3);
        msr(PMCR, E);
        g_assert_true(irq());
        qtest_system_reset(qts);
    }
}

static void test_a53(void)
{
    check_reset(0x41033000, 0, 0x66);
}

static void test_a57(void)
{
    check_reset(0x41013000, 0, 0x66);
}

static void test_a72(void)
{
    check_reset(0x41023000, 0, 0x66);
}

/* PMUv3p1 has the two stalls in every cycle mode.  This core has an L3. */
static void test_n1(void)
{
    check_reset(0x410c3000, 0, 0xf0ac7e);
}

static void test_stalls(void)
{
    check_reset(0x41013000, 0xa60, 0x12f1ec7e);
}

/* The core's own, less the write-backs, bus accesses and errors. */
static void test_a57_own_events(void)
{
    assert_reg(PMCEID0, 0x7fff0f3f & ~0x07200000);
    assert_reg(PMCEID1, 0);

    /* The others still count. */
    program(0, 0x21, 0);
    msr(PMCR, E);
    inject("branches", "el0", 3);
    assert_reg(PMEVCNTR0, 3);
}

static void test_v3_widths(void)
{
    assert_keeps(PMCR, 0x41013079);
    assert_keeps(PMCNTENSET, 0x8000003f);
    assert_keeps(PMCNTENCLR, 0);
    assert_keeps(PMINTENSET, 0x8000003f);
    assert_keeps(PMINTENCLR, 0);
    assert_keeps(PMOVSSET, 0x8000003f);
    assert_keeps(PMOVSCLR, 0);
    assert_keeps(PMUSERENR, 0xf);
    assert_keeps(PMCCNTR, UINT64_MAX);
    assert_keeps(PMEVCNTR0, UINT32_MAX);
    assert_keeps(PMEVTYPER0, 0xc00003ff);
    assert_keeps(PMSELR, 31);
    assert_keeps(PMXEVTYPER, 0xc0000000);
    assert_reg(PMCCFILTR, 0xc0000000);
    assert_keeps(PMXEVCNTR, 0);
    msr(PMSELR, 6);
    assert_keeps(PMXEVTYPER, 0);
    g_assert_false(qpmu_try_write(qts, 0, "sysreg", PMEVCNTR0 + 6, 0));
    g_assert_false(qpmu_try_write(qts, 0, "sysreg", PMCEID0, 0));
}

static void test_v3p5_widths(void)
{
    assert_keeps(PMCR, 0x410130f9);
    assert_keeps(PMEVCNTR0, UINT64_MAX);
    assert_keeps(PMEVTYPER0, 0xfc00ffff);
    assert_keeps(PMCCFILTR, 0xfc000000);
}

/* AArch32 has op1 0, and sees the low halves. */
static void test_aarch32(void)
{
    const uint32_t low[] = { PMCCNTR, PMEVCNTR0 + 1 };

    for (size_t i = 0; i < ARRAY_SIZE(low); i++) {
        msr(low[i], 0x1111111122222222);
        g_assert_cmphex(qpmu_read(qts, 0, "cp15", low[i] & 0xfff), ==,
                        0x22222222);
        qpmu_write(qts, 0, "cp15", low[i] & 0xfff, 0x33333333);
        assert_reg(low[i], 0x1111111133333333);
    }
    qpmu_write(qts, 0, "cp15", 0x090, 0x4444444455555555);
    assert_reg(PMCCNTR, 0x4444444455555555);

    msr(PMCCFILTR, M);
    qpmu_write(qts, 0, "cp15", PMCCFILTR & 0xfff, NO_EL0);
    assert_reg(PMCCFILTR, M | NO_EL0);
    g_assert_cmphex(qpmu_read(qts, 0, "cp15", PMCCFILTR & 0xfff), ==, NO_EL0);
}

static void test_el0_access(void)
{
    enum { EN = 1, SW = 2, CR = 4, ER = 8 };
    static const struct {
        uint32_t reg, to_read, to_write;
    } rights[] = {
        { PMCR, EN, EN }, { PMCNTENSET, EN, EN }, { PMOVSCLR, EN, EN },
        { PMEVTYPER0, EN, EN }, { PMSWINC, 0, EN | SW },
        { PMCCNTR, EN | CR, EN }, { PMEVCNTR0, EN | ER, EN },
        { PMXEVCNTR, EN | ER, EN }, { PMSELR, EN | ER, EN | ER },
        { PMINTENSET, 0, 0 },
    };
    uint64_t value;

    for (unsigned bits = 0; bits < 16; bits++) {
        msr(PMUSERENR, bits);
        g_assert_cmphex(qpmu_read(qts, 0, "el0", PMUSERENR), ==, bits);
        g_assert_false(qpmu_try_write(qts, 0, "el0", PMUSERENR, 0));
        for (size_t i = 0; i < ARRAY_SIZE(rights); i++) {
            g_assert_cmpint(qpmu_try_read(qts, 0, "el0", rights[i].reg, &value),
                            ==, !!(bits & rights[i].to_read));
            g_assert_cmpint(qpmu_try_write(qts, 0, "el0", rights[i].reg, 0),
                            ==, !!(bits & rights[i].to_write));
        }
    }
}

/* As under KVM: no right that EL1 gives lets EL0 past a higher level's trap. */
static void test_el0_traps(void)
{
    static const uint32_t controls[] = { MDCR_EL2, MDCR_EL3 };
    static const uint32_t readable[] = {
        PMCCNTR, PMEVCNTR0, PMXEVCNTR, PMSELR, PMCEID0,
    };
    uint64_t value;

    msr(SCR_EL3, 0x401);
    msr(PMUSERENR, 0xf);
    for (size_t i = 0; i < ARRAY_SIZE(controls); i++) {
        for (int traps = 1; traps >= 0; traps--) {
            msr(controls[i], (mrs(controls[i]) & ~TPM) | (traps ? TPM : 0));
            for (size_t r = 0; r < ARRAY_SIZE(readable); r++) {
                g_assert_cmpint(qpmu_try_read(qts, 0, "el0", readable[r],
                                              &value), ==, !traps);
            }
            g_assert_cmpint(qpmu_try_write(qts, 0, "el0", PMSWINC, 0), ==,
                            !traps);
        }
    }
}

/* With HPMN at 2, EL1 can neither see nor touch the counters from 2 up. */
static void test_el1_partition(void)
{
    program(2, INST_RETIRED, 77);
    msr(PMEVCNTR0, 5);
    msr(MDCR_EL2, 2);
    g_assert_cmphex(qpmu_read(qts, 0, "el1", PMCR), ==, 0x41011000);
    g_assert_cmphex(qpmu_read(qts, 0, "el1", PMCNTENSET), ==, 0);
    g_assert_cmphex(qpmu_read(qts, 0, "el1", PMEVCNTR0 + 2), ==, 0);
    qpmu_write(qts, 0, "el1", PMEVCNTR0 + 2, 1);
    qpmu_write(qts, 0, "el1", PMCNTENCLR, UINT32_MAX);
    qpmu_write(qts, 0, "el1", PMCR, P);
    assert_reg(PMEVCNTR0, 0);
    assert_reg(PMEVCNTR0 + 2, 77);
    assert_reg(PMCNTENSET, BIT(2));
    assert_reg(PMCR, 0x41013000);

    msr(MDCR_EL2, 2 | TPM);
    g_assert_false(qpmu_try_write(qts, 0, "el1", PMCR, 0));
}

static void test_options(void)
{
    assert_reg(PMCR, 0x41011000 | E);
    retire(9);
    assert_reg(PMCCNTR, 9);
    assert_keeps(PMCNTENSET, CYCLE | 3);
}

static void test_stress(void)
{
    g_strfreev(qtest_command(qts, "pmu-stress 0 sysreg 1 100000 "
        "0x39c0,0x39c1,0x39c2,0x39c3,0x39c4,0x39c5,0x39d0,0x39d1,0x39d2,0x39e0,"
        "0x39e3,0x9e1,0x9e2,0x3e80,0x3e81,0x3ec0,0x3ec1,0x3ef7,0x4111,0x6110,"
        "0x6131"));
    qtest_system_reset(qts);
    assert_reg(PMCR, 0x41013000);
    assert_reg(PMEVCNTR0, 0);
}

void add_register_tests(void)
{
    const char *all = ",virtualization=on,secure=on";

    add_test("reset", "", "cortex-a53", test_a53);
    add_test("reset", "", "cortex-a57", test_a57);
    add_test("reset", "", "cortex-a72", test_a72);
    add_test("reset", "", "neoverse-n1", test_n1);
    add_test("own-events", "", "cortex-a57,vpmu-quirk-common-events=off",
             test_a57_own_events);
    add_test("reset", "", "max,vpmu-cycles=penalties", test_stalls);
    add_test("widths", "", "cortex-a57", test_v3_widths);
    add_test("widths", all, "max", test_v3p5_widths);
    add_test("aarch32", all, "max", test_aarch32);
    add_test("el0", "", "cortex-a57", test_el0_access);
    add_test("el0-traps", all, "cortex-a57", test_el0_traps);
    add_test("el1", ",virtualization=on", "cortex-a57", test_el1_partition);
    add_test("options", "",
             "cortex-a57,vpmu-counters=2,vpmu-firmware-counter=on",
             test_options);
    add_test("stress", all, "cortex-a57", test_stress);
    add_test("stress", all, "max", test_stress);
}
