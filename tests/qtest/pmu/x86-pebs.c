/*
 * qtests of the x86 PMUs: PEBS, and the registers of the debug store
 *
 * Paging is off, so the area and its buffers are at physical addresses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

#define PEBS_ENABLE 0x3f1
#define DATA_CFG    0x3f2
#define LD_LAT      0x3f6
#define DS_AREA     0x600
#define OVF_BUFFER  (1ull << 62)
#define ADAPTIVE    (1ull << 34)

#define AREA        0x100000
#define INDEX       (AREA + 0x28)
#define MAXIMUM     (AREA + 0x30)
#define THRESHOLD   (AREA + 0x38)
#define RELOAD0     (AREA + 0x40)

/* The first record straddles two pages. */
#define BUFFER      0x200ff0
#define PERIOD      10
#define PC          0x401234
#define NEXT        0x401239

#define PRECISE(cpu) cpu ",vpmu-precise=on"

static uint64_t word(unsigned offset)
{
    return qtest_readq(qts, BUFFER + offset);
}

static uint64_t used(void)
{
    return qtest_readq(qts, INDEX) - BUFFER;
}

/* As Linux does, for a buffer of @room bytes that interrupts at @threshold. */
static void arm(uint64_t event, unsigned threshold, unsigned room)
{
    qtest_writeq(qts, AREA + 0x20, BUFFER);
    qtest_writeq(qts, INDEX, BUFFER);
    qtest_writeq(qts, MAXIMUM, BUFFER + room);
    qtest_writeq(qts, THRESHOLD, BUFFER + threshold);
    qtest_writeq(qts, RELOAD0, -PERIOD & BITS(48));
    wrmsr(DS_AREA, AREA);
    wrmsr(PERFCTR0, -PERIOD);
    wrmsr(EVNTSEL0, event | USR | EN);
    wrmsr(PEBS_ENABLE, 1);
}

/* A whole period of @event, whose last has these @details. */
static void sample(const char *event, const char *details)
{
    qpmu_play(qts, "0 sample user pc=%d next=%d %s", PC, NEXT, details);
    qpmu_play(qts, "0 count user %s=%d", event, PERIOD);
}

static void test_detection(void)
{
    static const struct {
        const char *cpu;
        uint64_t capabilities;
    } cases[] = {
        { "Nehalem", 0x2003 }, { PRECISE("Nehalem"), 0x21c3 },
        { PRECISE("Haswell"), 0x22c4 }, { PRECISE("Skylake-Client"), 0x23c5 },
        { "Icelake-Server-v4", 0xe4c5 }, { "SapphireRapids", 0xe5ff },
        { "Icelake-Server-v4,vpmu-precise=off", 0xa005 },
        { "core2duo,vpmu-precise=auto", 0x2000 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        bool has = cases[i].capabilities & 0xf00;

        start(cases[i].cpu);
        assert_msr(CAPABILITIES, cases[i].capabilities);
        g_assert_cmpint(qpmu_read(qts, 0, "cpuid-edx", 1) >> 21 & 1, ==, has);
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ecx", 1) & 0x14, ==,
                        has * 0x14);
        g_assert_cmpint(msr_exists(DS_AREA), ==, has);
        g_assert_cmpint(msr_exists(DATA_CFG), ==,
                        !!(cases[i].capabilities & 0x4000));
        wrmsr(DEBUGCTL, 0x7c2);
        assert_msr(DEBUGCTL, (has ? 0x7c2 : 0x2));
    }
}

static void test_bits(void)
{
    assert_writable(PEBS_ENABLE, 0x8000000f0000000f);
    assert_writable(LD_LAT, 0xffff);
    assert_writable(DS_AREA, -1);
    start("SapphireRapids");
    assert_writable(PEBS_ENABLE, 0xf000000ff);
    assert_writable(DATA_CFG, 0xff00000f);

    qtest_system_reset(qts);
    assert_msr(PEBS_ENABLE, 0);
    assert_msr(DATA_CFG, 0);
}

static void test_fixed_formats(void)
{
    static const struct {
        const char *cpu;
        unsigned size;
    } cases[] = {
        { PRECISE("Nehalem"), 176 }, { PRECISE("Haswell"), 192 },
        { PRECISE("Skylake-Client"), 200 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        start(cases[i].cpu);
        arm(INSTRUCTIONS, 1, 4096);
        sample("instructions", "");
        g_assert_cmpuint(used(), ==, cases[i].size);
        g_assert_cmphex(word(0x00), ==, 2);         /* the flags at reset */
        g_assert_cmphex(word(0x08), ==, NEXT);
        g_assert_cmphex(word(0x28), ==,             /* DX has the signature */
                        qpmu_read(qts, 0, "cpuid-eax", 1));
        g_assert_cmphex(word(0x90), ==, 1);
        g_assert_cmphex(word(0xb0), ==, i ? PC : 0);
    }
}

static void test_threshold(void)
{
    arm(INSTRUCTIONS, 400, 600);
    inject("instructions", PERIOD - 1);
    g_assert_cmpuint(used(), ==, 0);
    inject("instructions", 1);
    g_assert_cmpuint(used(), ==, 200);
    assert_msr(PERFCTR0, -PERIOD & BITS(48));
    assert_msr(GLOBAL_STATUS, 0);
    g_assert_false(take_nmi());

    /* What is past the overflow belongs to the next period. */
    move_machine();
    inject("instructions", PERIOD + 3);
    assert_msr(PERFCTR0, (3 - PERIOD) & BITS(48));
    assert_msr(GLOBAL_STATUS, OVF_BUFFER);
    g_assert_true(take_nmi());

    /* The third fills the buffer, and the fourth is dropped. */
    inject("instructions", PERIOD);
    inject("instructions", PERIOD);
    g_assert_cmpuint(used(), ==, 600);
    g_assert_cmphex(word(600), ==, 0);
}

static void test_two_counters_have_a_record_each(void)
{
    arm(INSTRUCTIONS, 4096, 4096);
    wrmsr(PERFCTR0 + 2, -PERIOD);
    wrmsr(EVNTSEL0 + 2, 0x3c | USR | EN);
    wrmsr(PEBS_ENABLE, 5);
    inject("instructions", PERIOD);
    g_assert_cmphex(word(0x90), ==, 1);
    g_assert_cmphex(word(176 + 0x90), ==, 4);
    assert_msr(PERFCTR0 + 2, 0);
}

static void test_sources(void)
{
    static const struct {
        const char *details;
        unsigned source, latency;
    } cases[] = {
        { "", 0x01, 5 }, { "l1d-load-misses", 0x03, 17 },
        { "l1d-load-misses l2-load-misses atomics", 0x24, 45 },
        { "l1d-load-misses l2-load-misses peer-loads", 0x07, 77 },
        { "l1d-load-misses l2-load-misses llc-load-misses dtlb-load-misses",
          0x1a, 247 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        g_autofree char *details = g_strconcat("address=0x7008 loads ",
                                               cases[i].details, NULL);

        arm(0x01cd, 4096, 4096);
        sample("loads", details);
        g_assert_cmphex(word(0x98), ==, 0x7008);
        g_assert_cmphex(word(0xa0), ==, cases[i].source);
        g_assert_cmpuint(word(0xa8), ==, cases[i].latency);
    }

    /* A hit takes 5 cycles, which is not more than 5. */
    for (unsigned threshold = 4; threshold <= 5; threshold++) {
        arm(0x01cd, 4096, 4096);
        wrmsr(LD_LAT, threshold);
        inject("loads", 1);
        inject("slow-loads", 2);
        assert_msr(PERFCTR0, (threshold - 3ull - PERIOD) & BITS(48));
    }

    arm(0x82d0, 4096, 4096);
    sample("stores", "address=0x7010 stores");
    g_assert_cmphex(word(0x98), ==, 0x7010);
    g_assert_cmphex(word(0xa0), ==, 1);
}

static void test_adaptive(void)
{
    wrmsr(DATA_CFG, 0x0100000f);
    arm(0x01cd, 4096, 4096);
    sample("loads", "address=0x7008 loads");
    g_assert_cmphex(word(0), ==, 32ull << 48);
    g_assert_cmphex(word(8), ==, PC);

    wrmsr(0x1501, 0xf00);
    arm(0x01cd | ADAPTIVE, 4096, 4096);
    sample("loads", "address=0x7008 loads");
    g_assert_cmpuint(used(), ==, 32 + 32 + 144 + 256 + 2 * 24);
    g_assert_cmphex(word(0), ==, used() << 48 | 0x0100000f);
    g_assert_cmphex(word(32), ==, 0x7008);
    g_assert_cmphex(word(48), ==, 5ull << 32 | 5);
    g_assert_cmphex(word(64 + 8), ==, NEXT);
    g_assert_cmphex(word(64 + 32), ==, qpmu_read(qts, 0, "cpuid-eax", 1));
    g_assert_cmphex(word(464 + 24), ==, 0xf00);

    /* No record has more branches than there are. */
    wrmsr(DATA_CFG, 0xff000008);
    arm(0x01cd | ADAPTIVE, 4096, 4096);
    sample("loads", "address=0x7008 loads");
    g_assert_cmpuint(used(), ==, 32 + 32 * 24);
}

static void test_fixed_counters(void)
{
    for (unsigned format = 4; format <= 5; format++) {
        start(format == 4 ? "Icelake-Server-v4" : "SapphireRapids");
        arm(0, 4096, 4096);
        qtest_writeq(qts, AREA + (format == 4 ? 0x88 : 0x148), BITS(48) - 99);
        wrmsr(FIXED_CTR0 + 1, BITS(48));
        wrmsr(FIXED_CTRL, 0x1000000020);
        wrmsr(DATA_CFG, 1);
        wrmsr(PEBS_ENABLE, 1ull << 33);
        wrmsr(GLOBAL_CTRL, 1ull << 33);
        inject("instructions", 1);
        g_assert_cmpuint(used(), ==, 64);
        g_assert_cmphex(word(16), ==, 1ull << 33);
        assert_msr(FIXED_CTR0 + 1, BITS(48) - 99);
    }
}

/* With no record, the overflow is an ordinary one. */
static void test_bad_addresses(void)
{
    static const uint64_t addresses[] = { 0xfee00000, 0x1000000 - 8 };

    for (size_t i = 0; i < 2 * ARRAY_SIZE(addresses); i++) {
        arm(INSTRUCTIONS, 4096, 4096);
        if (i % 2) {
            wrmsr(DS_AREA, addresses[i / 2]);
        } else {
            qtest_writeq(qts, INDEX, addresses[i / 2]);
            qtest_writeq(qts, MAXIMUM, -1);
        }
        inject("instructions", PERIOD);
        assert_msr(GLOBAL_STATUS, 1);
        wrmsr(OVF_CTRL, 1);
        g_assert_cmphex(qtest_readq(qts, 0x1000000 - 8), ==, 0);
    }
}

void add_pebs_tests(void)
{
    add_test("pebs/detection", "Nehalem", test_detection);
    add_test("pebs/bits", PRECISE("Nehalem"), test_bits);
    add_test("pebs/formats", "Nehalem", test_fixed_formats);
    add_test("pebs/threshold", PRECISE("Skylake-Client"), test_threshold);
    add_test("pebs/two-counters", PRECISE("Nehalem"),
             test_two_counters_have_a_record_each);
    add_test("pebs/sources", PRECISE("Skylake-Client"), test_sources);
    add_test("pebs/adaptive", "SapphireRapids", test_adaptive);
    add_test("pebs/fixed-counters", "Nehalem", test_fixed_counters);
    add_test("pebs/bad-addresses", PRECISE("Skylake-Client"),
             test_bad_addresses);
}
