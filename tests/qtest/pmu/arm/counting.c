/*
 * qtests of Arm's PMUv3: overflow, CHAIN and filters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

#define HPME BIT(7)
#define HPMD BIT(17)
#define HCCD BIT(23)
#define HLP  BIT(26)
#define SPME BIT(17)
#define SCCD BIT(23)
#define SCR_NS_RW 0x401

/* The flags in @flags rise at the @n-th instruction, and not before. */
static void assert_overflows_at(uint64_t n, uint32_t flags)
{
    retire(n - 1);
    g_assert_false(irq());
    retire(1);
    g_assert_true(irq());
    assert_reg(PMOVSCLR, flags);
    msr(PMOVSCLR, flags);
    g_assert_false(irq());
}

static void test_overflow(void)
{
    msr(PMCR, E);
    for (int n = 1; n <= 3; n++) {
        program(5, INST_RETIRED, -n);
        assert_overflows_at(n, BIT(5));
    }

    /* The interrupt is a level, gated by PMINTENSET and PMCR.E. */
    msr(PMOVSSET, BIT(4));
    g_assert_false(irq());
    msr(PMINTENSET, BIT(4));
    g_assert_true(irq());
    msr(PMCR, 0);
    g_assert_false(irq());
}

static void test_cycle_counter(void)
{
    msr(PMCNTENSET, CYCLE);
    msr(PMINTENSET, CYCLE);
    msr(PMCR, E);
    msr(PMCCNTR, 0x5fffffffe);
    assert_overflows_at(2, CYCLE);
    assert_reg(PMCCNTR, 0x600000000);

    msr(PMCR, E | LC | D);
    assert_overflows_at(-0x600000000, CYCLE);

    msr(PMCR, E | D);
    msr(PMCCNTR, 0x5fffffffe);
    assert_overflows_at(128, CYCLE);
    retire(64 * 5 + 63);
    assert_reg(PMCCNTR, 0x600000005);
    msr(PMCR, E | C);
    assert_reg(PMCCNTR, 0);
}

static void test_chain(void)
{
    msr(PMCR, E);
    program(2, INST_RETIRED, 0xfffffffe);
    program(3, CHAIN | NO_EL1, 0);
    program(4, CHAIN, 0);
    msr(PMINTENCLR, BIT(2));
    retire(0x300000005);
    g_assert_cmphex((uint32_t)mrs(PMEVCNTR0 + 2), ==, 3);
    assert_reg(PMEVCNTR0 + 3, 4);

    msr(PMEVCNTR0 + 3, UINT32_MAX);
    assert_overflows_at(0xfffffffd, BIT(2) | BIT(3));
    assert_reg(PMEVCNTR0 + 4, 0);

    msr(PMCNTENCLR, BIT(3));
    msr(PMEVCNTR0 + 3, 0);
    retire(0x100000000);
    assert_reg(PMEVCNTR0 + 3, 0);
}

static void test_long_counters(void)
{
    msr(MDCR_EL2, 6);
    msr(PMCR, E);
    program(0, INST_RETIRED, 0x7fffffffe);
    assert_overflows_at(2, 1);
    assert_reg(PMEVCNTR0, 0x800000000);
    msr(PMCR, E | LP);
    program(1, CHAIN, 0);
    assert_overflows_at(-0x800000000, 1);
    assert_reg(PMEVCNTR0 + 1, 0);

    /* EL2's counters follow MDCR_EL2 alone. */
    msr(PMCR, LP);
    program(4, INST_RETIRED, 0);
    msr(MDCR_EL2, 4);
    retire(5);
    msr(MDCR_EL2, 4 | HPME);
    assert_overflows_at(0x100000000, BIT(4));
    msr(MDCR_EL2, 4 | HPME | HLP);
    assert_overflows_at(-0x100000000, BIT(4));
    assert_reg(PMEVCNTR0, 0);
}

static void test_software_increment(void)
{
    msr(PMCR, E);
    program(0, SW_INCR, UINT32_MAX);
    program(1, CHAIN, 0);
    program(2, SW_INCR | NO_EL1, 0);
    program(3, INST_RETIRED, 0);
    program(4, SW_INCR, 0);
    msr(PMSWINC, 0xf);
    g_assert_true(irq());
    for (int n = 0; n < 5; n++) {
        assert_reg(PMEVCNTR0 + n, n == 1);
    }
}

/* The set of Exception levels at which @counter moves. */
static uint64_t levels(uint32_t counter)
{
    msr(counter, 0);
    inject("instructions", "el0", 1);
    inject("instructions", "el1", 2);
    inject("instructions", "el2", 4);
    inject("instructions", "el3", 8);
    return mrs(counter);
}

static void test_filters(void)
{
    static const struct {
        bool secure;
        uint32_t filter, mdcr_el2, mdcr_el3, pmcr, event, cycle;
    } cases[] = {
        { false, 0,                 0, SPME, 0, 0xb, 0xb },
        { false, NSH,               0, SPME, 0, 0xf, 0xf },
        { false, NO_EL0,            0, SPME, 0, 0xa, 0xa },
        { false, NO_EL1,            0, SPME, 0, 0x1, 0x1 },
        { false, NO_EL1 | M,        0, SPME, 0, 0x9, 0x9 },
        { false, M,                 0, SPME, 0, 0x3, 0x3 },
        { false, NSK | NSU,         0, SPME, 0, 0x8, 0x8 },
        { true,  NSK | NSU,         0, SPME, 0, 0xb, 0xb },
        { false, NO_EL0 | NSU,      0, SPME, 0, 0xb, 0xb },
        { true,  NO_EL0 | NSU,      0, SPME, 0, 0xa, 0xa },
        { false, NSH,            HPMD, 0,    0, 0x3, 0xf },
        { false, NSH,            HPMD, 0,   DP, 0x3, 0x3 },
        { true,  0,                 0, 0,    0, 0x0, 0xb },
        { false, NSH,     HCCD, SPME | SCCD, 0, 0xf, 0x3 },
    };

    msr(PMCNTENSET, CYCLE);
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        program(0, INST_RETIRED | cases[i].filter, 0);
        msr(PMCCFILTR, cases[i].filter);
        msr(PMCR, E | cases[i].pmcr);
        msr(MDCR_EL2, 6 | cases[i].mdcr_el2);
        msr(MDCR_EL3, cases[i].mdcr_el3);
        msr(SCR_EL3, SCR_NS_RW - cases[i].secure);
        g_assert_cmphex(levels(PMEVCNTR0), ==, cases[i].event);
        g_assert_cmphex(levels(PMCCNTR), ==, cases[i].cycle);
    }
}

/* Where no real core says otherwise, PMCEID has just the events that count. */
static void test_advertised(void)
{
    static const char *const causes[] = {
        "instructions", "branches", "taken-branches", "returns", "loads",
        "stores", "branch-misses", "l1i-misses", "itlb-misses",
        "l1d-load-misses", "l2-load-misses", "llc-load-misses",
        "dtlb-load-misses",
        "frontend-stalls", "backend-stalls", "exceptions", "exception-returns",
        "context-writes", "table-writes", "software-increments",
    };
    uint64_t moved = BIT(CHAIN);

    msr(PMCR, E);
    for (unsigned code = 0; code < 64; code += 4) {
        for (unsigned n = 0; n < 4; n++) {
            program(n, code + n, 0);
        }
        for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
            inject(causes[i], "el0", 1);
        }
        for (unsigned n = 0; n < 4; n++) {
            moved |= mrs(PMEVCNTR0 + n) ? BIT_ULL(code + n) : 0;
        }
    }
    g_assert_cmphex(moved, ==, mrs(PMCEID1) << 32 | (uint32_t)mrs(PMCEID0));
}

void add_counting_tests(void)
{
    add_test("overflow", "", "cortex-a57", test_overflow);
    add_test("cycles", "", "cortex-a57", test_cycle_counter);
    add_test("chain", "", "cortex-a57", test_chain);
    add_test("chain", "", "max", test_chain);
    add_test("long", ",virtualization=on", "max", test_long_counters);
    add_test("increment", "", "cortex-a57", test_software_increment);
    add_test("filters", ",virtualization=on,secure=on", "max", test_filters);
    add_test("advertised", "", "cortex-a35", test_advertised);
    add_test("advertised", "", "max,vpmu-cycles=penalties", test_advertised);
}
