/*
 * qtests of the POWER PMUs: SDAR, SIER and MMCRA[SDAR_MODE]
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "ppc.h"

/* MMCRA. */
#define SAMPLE_ENABLE BIT(0)
#define ONLY_LOADS    (5 << 4)
#define SDAR_MODE(n)  ((uint64_t)(n) << 42)

/* SIER. */
#define SIPR          BIT(25)
#define VALID         (BIT(22) | BIT(21))
#define A_LOAD        (1 << 15)
#define A_STORE       (2 << 15)
#define SOURCE(n)     ((n) << 1)
#define LOCAL         BIT_ULL(53)

#define MARKED_INSTRUCTIONS 0xe0
#define POISON              0x0000bad0bad0bad0

/* Kinds of access. */
enum { STORE = 1, L1_MISS = 2, LLC_MISS = 4, TLB_MISS = 8 };

static void access_memory(unsigned kind, uint64_t address)
{
    qpmu_write(qts, 0, "access", kind, address);
}

static void start(uint64_t mmcra, unsigned selector)
{
    mtspr(MMCR0, FC);
    mtspr(MMCRA, mmcra);
    mtspr(MMCR1, SELECT(4, selector));
    mtspr(PMC4, NEGATIVE - 1);
    mtspr(MMCR0, SAMPLING);
}

/* SDAR after a TLB miss at 0x1000, a cache miss at 0x2000, a store and more. */
static uint64_t continuous_sample(unsigned mode)
{
    mtspr(SDAR, 7);
    start(SDAR_MODE(mode), INSTRUCTIONS);
    access_memory(TLB_MISS, 0x1000);
    access_memory(L1_MISS, 0x2000);
    access_memory(STORE, 0x3000);
    access_memory(0, 0x4000);
    inject("instructions", 1);
    g_assert_cmphex(mfspr(SIER) & (SIPR | VALID), ==, SIPR);
    return mfspr(SDAR);
}

static void test_modes(void)
{
    g_assert_cmphex(continuous_sample(0), ==, 7);
    g_assert_cmphex(continuous_sample(1), ==, 0x1000);
    g_assert_cmphex(continuous_sample(2), ==, 0x2000);
    assert_spr(SIER, SIPR | A_LOAD);
    g_assert_cmphex(continuous_sample(3), ==, 0x3000);
    assert_spr(SIER, SIPR | A_STORE);
}

static void test_dd1_modes(void)
{
    g_assert_cmphex(continuous_sample(1), ==, 0x1000);
    g_assert_cmphex(continuous_sample(2), ==, 7);
    g_assert_cmphex(continuous_sample(3), ==, 7);
}

static uint64_t marked_load(unsigned mode, unsigned kind)
{
    start(SAMPLE_ENABLE | ONLY_LOADS | SDAR_MODE(mode), MARKED_INSTRUCTIONS);
    inject("stores", 1);
    g_assert_false(interrupt());
    access_memory(kind, 0x5000);
    inject("loads", 1);
    g_assert_true(interrupt());
    return mfspr(SDAR);
}

static unsigned latency(void)
{
    uint64_t mmcra = mfspr(MMCRA);

    return extract64(mmcra, 19, 7) << 2 * extract64(mmcra, 27, 3);
}

static void test_sources(void)
{
    unsigned hit, llc;

    marked_load(0, 0);
    assert_spr(SIER, SIPR | VALID | A_LOAD | SOURCE(1));
    hit = latency();
    marked_load(0, L1_MISS);
    assert_spr(SIER, SIPR | VALID | A_LOAD | SOURCE(3));
    llc = latency();
    marked_load(0, L1_MISS | LLC_MISS);
    assert_spr(SIER, SIPR | VALID | A_LOAD | SOURCE(4) | LOCAL);
    g_assert_true(0 < hit && hit < llc && llc < latency());
}

static void assert_logged(bool logged)
{
    g_autofree char *log = read_log();

    g_assert_cmpint(!!strstr(log, "SDAR_MODE must be 0"), ==, logged);
}

/* Since commit 78b4416aa249, Linux clears the mode for a marked event. */
static void test_linux_after_fix(void)
{
    g_assert_cmphex(marked_load(0, 0), ==, 0x5000);
    assert_logged(false);
}

/* Before, it took the event's own mode, or on DD1 always mode 1. */
static void test_linux_before_fix(void)
{
    for (unsigned mode = 1; mode <= 3; mode++) {
        g_assert_cmphex(marked_load(mode, 0), ==, POISON);
    }
    assert_logged(true);
}

/* On POWER8 it always sets mode 1, and only POWER9 has the rule. */
static void test_no_rule(void)
{
    g_assert_cmphex(marked_load(1, 0), ==, 0x5000);
    assert_logged(false);
}

/* Recording is slow, so it is for samples whose SDAR the guest reads. */
static void test_recording_on_demand(void)
{
    start(SDAR_MODE(3), INSTRUCTIONS);
    access_memory(STORE, 0x1000);
    inject("instructions", 1);
    start(SDAR_MODE(3), INSTRUCTIONS);
    access_memory(STORE, 0x2000);
    inject("instructions", 1);
    assert_spr(SDAR, 0x1000);

    start(SDAR_MODE(3), INSTRUCTIONS);
    access_memory(STORE, 0x3000);
    inject("instructions", 1);
    assert_spr(SDAR, 0x3000);

    /* This is how perf stat starts a counter. */
    start(SDAR_MODE(3), INSTRUCTIONS);
    mtspr(PMC4, 0);
    access_memory(STORE, 0x4000);
    inject("instructions", NEGATIVE);
    g_assert_true(interrupt());
    assert_spr(SDAR, 0x3000);
}

/* Sample a store to @address, in a period that starts by clearing PMC4. */
static void sample_after_clearing(uint64_t address, bool left_clear)
{
    mtspr(MMCR0, FC);
    mtspr(PMC4, 0);
    if (left_clear) {
        mtspr(MMCR0, FC);
    }
    mtspr(PMC4, NEGATIVE - 1);
    mtspr(MMCR0, SAMPLING);
    access_memory(STORE, address);
    inject("instructions", 1);
}

/* Linux clears a counter to change its period, and when its user goes. */
static void test_recording_for_a_new_user(void)
{
    start(SDAR_MODE(3), INSTRUCTIONS);
    inject("instructions", 1);
    sample_after_clearing(0x1000, true);
    sample_after_clearing(0x2000, false);
    assert_spr(SDAR, 0x1000);
}

/* Stop PMC4 one short of an alert, clear it, and go on from @value. */
static void sample_after_switch(uint64_t address, uint32_t value)
{
    mtspr(MMCR0, FC);
    mtspr(PMC4, NEGATIVE - 10);
    mtspr(MMCR0, SAMPLING);
    inject("instructions", 9);

    mtspr(MMCR0, FC);
    mtspr(PMC4, 0);
    mtspr(MMCR0, FC);
    mtspr(PMC4, value);
    mtspr(MMCR0, SAMPLING);
    access_memory(STORE, address);
    inject("instructions", NEGATIVE - value);
    g_assert_true(interrupt());
}

/* It also clears one at a context switch, and later restores it. */
static void test_no_recording_for_a_switch(void)
{
    start(SDAR_MODE(3), INSTRUCTIONS);
    inject("instructions", 1);
    sample_after_switch(0x1000, NEGATIVE - 2);
    sample_after_switch(0x2000, NEGATIVE - 1);
    assert_spr(SDAR, 0x1000);
}

void add_sample_tests(void)
{
    add_test("power8", "marked-with-a-mode", test_no_rule);
    add_test("power9", "sdar-modes", test_modes);
    add_test("power9", "sources", test_sources);
    add_test("power9", "linux-after-fix", test_linux_after_fix);
    add_test("power9", "linux-before-fix", test_linux_before_fix);
    add_test("power9", "recording-on-demand", test_recording_on_demand);
    add_test("power9", "recording-for-a-new-user",
             test_recording_for_a_new_user);
    add_test("power9", "no-recording-for-a-switch",
             test_no_recording_for_a_switch);
    add_test("power9,vpmu-power9-dd1=on", "sdar-modes", test_dd1_modes);
    add_test("power9,vpmu-power9-dd1=on", "linux-before-fix",
             test_linux_before_fix);
    add_test("power10", "sdar-modes", test_modes);
    add_test("power10", "marked-with-a-mode", test_no_rule);
}
