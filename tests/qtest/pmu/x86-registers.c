/*
 * qtests of the x86 PMUs: reset values, widths, reserved bits and overflow
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

static uint32_t selector(const Cpu *cpu, unsigned n)
{
    return cpu->selector + n * cpu->stride;
}

static uint32_t counter(const Cpu *cpu, unsigned n)
{
    return cpu->counter + n * cpu->stride;
}

static uint64_t lvtpc(void)
{
    return qpmu_read(qts, 0, "apic", APIC_LVTPC);
}

static void assert_reset(const Cpu *cpu)
{
    for (unsigned n = 0; n < cpu->general; n++) {
        assert_msr(selector(cpu, n), 0);
        assert_msr(counter(cpu, n), 0);
    }
    if (cpu->intel_version) {
        for (unsigned n = 0; n < 3; n++) {
            assert_msr(FIXED_CTR0 + n, 0);
        }
        assert_msr(FIXED_CTRL, 0);
        assert_msr(GLOBAL_STATUS, 0);
        assert_msr(GLOBAL_CTRL, BITS(cpu->general));
        assert_msr(DEBUGCTL, 0);
    }
}

static void test_reset(const Cpu *cpu)
{
    assert_reset(cpu);
    wrmsr(selector(cpu, 0), INSTRUCTIONS | USR | INT | EN);
    wrmsr(counter(cpu, 0), -1);
    if (cpu->intel_version) {
        wrmsr(FIXED_CTRL, 0xbbb);
        wrmsr(GLOBAL_CTRL, 0x700000001);
    }
    inject("instructions", 5);

    qtest_system_reset(qts);
    inject("instructions", 5);
    assert_reset(cpu);
    g_assert_false(take_nmi());
}

static void test_counter_writes(const Cpu *cpu)
{
    for (unsigned n = 0; n < cpu->general; n++) {
        wrmsr(counter(cpu, n), 0xabcdef1287654321);
        assert_msr(counter(cpu, n), cpu->amd ? 0xef1287654321
                   : 0xffffffff87654321 & BITS(cpu->width));
        wrmsr(counter(cpu, n), 0xabcdef1207654320 + n);
    }
    for (unsigned n = 0; n < cpu->general; n++) {
        g_assert_cmphex(qpmu_read(qts, 0, "pmc", n), ==,
                        (cpu->amd ? 0xef1207654320 : 0x07654320) + n);
    }
    /* A Zen's fabric has the next. */
    g_assert_cmpint(qpmu_try_read(qts, 0, "pmc", cpu->general, NULL), ==,
                    g_str_has_prefix(cpu->option, "EPYC"));
    g_assert_false(qpmu_try_read(qts, 0, "pmc", 0x40000003, NULL));
    g_assert_cmpint(qpmu_try_read(qts, 0, "pmc", 0x40000000, NULL), ==,
                    cpu->intel_version > 0);
    g_assert_false(msr_exists(counter(cpu, cpu->general)));
}

static void test_selector_bits(const Cpu *cpu)
{
    /* Only TCG takes TSX, and with it two bits, from a Skylake. */
    uint64_t valid = cpu->amd ? 0x30fffdfffff
                   : cpu->intel_version == 4 ? 0x3ffffffff
                   : cpu->intel_version >= 3 ? 0xffffffff : 0xffdfffff;

    for (uint64_t bit = 1; bit; bit <<= 1) {
        wrmsr(selector(cpu, 1), 0);
        g_assert_cmpint(wrmsr_faults(selector(cpu, 1), bit), ==,
                        !cpu->amd && !(bit & valid));
        assert_msr(selector(cpu, 1), bit & valid);
    }
}

static void test_rings(const Cpu *cpu)
{
    wrmsr(selector(cpu, 0), INSTRUCTIONS | USR | EN);
    wrmsr(selector(cpu, 1), INSTRUCTIONS | OS | EN);
    qpmu_inject(qts, 0, "instructions", "user", 3);
    qpmu_inject(qts, 0, "instructions", "kernel", 40);
    qpmu_inject(qts, 0, "branches", "user", 500);
    assert_msr(counter(cpu, 0), 3);
    assert_msr(counter(cpu, 1), 40);
}

static void test_overflow(const Cpu *cpu)
{
    for (unsigned n = 0; n < cpu->general; n++) {
        qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI);
        wrmsr(selector(cpu, 0), EN);
        wrmsr(counter(cpu, n), -10);
        wrmsr(selector(cpu, n), INSTRUCTIONS | USR | INT | EN);

        inject("instructions", 9);
        assert_msr(counter(cpu, n), BITS(cpu->width));
        g_assert_false(take_nmi());

        inject("instructions", 1);
        assert_msr(counter(cpu, n), 0);
        g_assert_true(take_nmi());
        g_assert_cmphex(lvtpc(), ==, LVT_NMI | (cpu->amd ? 0 : LVT_MASKED));

        inject("instructions", 7);
        assert_msr(counter(cpu, n), 7);
        g_assert_false(take_nmi());
        wrmsr(selector(cpu, n), 0);
    }
}

static void overflow_once(const Cpu *cpu, uint64_t flags)
{
    wrmsr(counter(cpu, 0), -1);
    wrmsr(selector(cpu, 0), INSTRUCTIONS | USR | EN | flags);
    inject("instructions", 1);
}

static void test_delivery(const Cpu *cpu)
{
    overflow_once(cpu, 0);
    g_assert_false(take_nmi());
    g_assert_cmphex(lvtpc(), ==, LVT_NMI);

    /* A masked interrupt is lost, not held. */
    qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI | LVT_MASKED);
    overflow_once(cpu, INT);
    qpmu_write(qts, 0, "apic", APIC_LVTPC, 0x41);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", APIC_IRR + 0x20), ==, 0);

    overflow_once(cpu, INT);
    g_assert_cmphex(qpmu_read(qts, 0, "apic", APIC_IRR + 0x20), ==, 2);
    g_assert_false(take_nmi());
}

static void test_cpuid(const Cpu *cpu)
{
    unsigned version = cpu->intel_version;
    bool has_leaf = qpmu_read(qts, 0, "cpuid-eax", 0) >= 0xa;

    g_assert_cmpint(qpmu_read(qts, 0, "cpuid-ecx", 1) >> 15 & 1, ==, !!version);
    if (version) {
        g_assert_true(has_leaf);
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0xa), ==,
                        7 << 24 | cpu->width << 16 | cpu->general << 8 |
                        version);
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ebx", 0xa), ==, 0);
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-edx", 0xa), ==,
                        cpu->width << 5 | 3);
    } else if (has_leaf) {
        g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0xa), ==, 0);
    }
    if (cpu->amd) {
        g_assert_cmpint(qpmu_read(qts, 0, "cpuid-ecx", 0x80000001) >> 23 & 1,
                        ==, cpu->general == 6);
    }
}

/* Each model has its own addresses, and no others. */
static void test_addresses(const Cpu *cpu)
{
    g_assert_cmpint(msr_exists(EVNTSEL0), ==, !cpu->amd);
    g_assert_cmpint(msr_exists(K7_EVNTSEL0), ==, cpu->amd);
    g_assert_cmpint(msr_exists(AMD_CTL0), ==, cpu->general == 6);
    g_assert_cmpint(msr_exists(GLOBAL_CTRL), ==, cpu->intel_version >= 2);
    g_assert_cmpint(msr_exists(OFFCORE_RSP0), ==, cpu->intel_version >= 3);
    /* On Nehalem that address is the uncore's. */
    g_assert_cmpint(msr_exists(STATUS_SET), ==, cpu->intel_version >= 3);
    g_assert_cmpint(msr_exists(AMD_STATUS), ==,
                    g_str_equal(cpu->name, "perfmon-v2"));
}

static void check_intel_bits(unsigned general, unsigned width,
                             uint64_t fixed_ctrl, uint64_t status)
{
    uint64_t counters = 0x700000000 | BITS(general);

    assert_writable(A_PMC0 + general - 1, BITS(width));
    assert_msr(PERFCTR0 + general - 1, 1ull << (width - 1));
    assert_writable(FIXED_CTR0 + 2, BITS(width));
    g_assert_cmphex(qpmu_read(qts, 0, "pmc", 0x40000002), ==,
                    1ull << (width - 1));
    assert_writable(FIXED_CTRL, fixed_ctrl);
    assert_writable(GLOBAL_CTRL, counters);
    assert_writable(OVF_CTRL, counters | status);
    g_assert_true(wrmsr_faults(GLOBAL_STATUS, 0));
    g_assert_true(wrmsr_faults(CAPABILITIES, 0));
    /* The low bits give the format of the branch records. */
    g_assert_cmphex(rdmsr(CAPABILITIES) & ~0x3f, ==, 1 << 13);
}

static void test_v2_bits(void)
{
    check_intel_bits(2, 40, 0xbbb, 0xc000000000000000);
}

static void test_v3_bits(void)
{
    check_intel_bits(4, 48, 0xfff, 0xe000000000000000);
}

static void test_v4_bits(void)
{
    check_intel_bits(4, 48, 0xfff, 0xfc80000000000000);

    wrmsr(FIXED_CTRL, 0x010);
    wrmsr(EVNTSEL0 + 2, INSTRUCTIONS);
    assert_msr(GLOBAL_INUSE, 0x200000004);
    wrmsr(EVNTSEL0, INT);
    assert_msr(GLOBAL_INUSE, 0x8000000200000004);
    g_assert_true(wrmsr_faults(GLOBAL_INUSE, 0));

    wrmsr(STATUS_SET, 0x100000002);
    assert_msr(GLOBAL_STATUS, 0x100000002);
}

static void test_no_full_width(void)
{
    g_assert_cmpint(qpmu_read(qts, 0, "cpuid-ecx", 1) >> 15 & 1, ==, 0);
    g_assert_false(msr_exists(A_PMC0));
    g_assert_false(msr_exists(0x1c9)); /* LBR_TOS */
}

static void test_fixed(void)
{
    wrmsr(FIXED_CTRL, 0x31a); /* user with an interrupt; kernel; both */
    wrmsr(FIXED_CTR0, BITS(48) - 4);
    inject("instructions", 100);
    qtest_clock_step(qts, 1000);
    assert_msr(FIXED_CTR0 + 2, 0);

    wrmsr(GLOBAL_CTRL, 0x700000000);
    inject("instructions", 4);
    qpmu_inject(qts, 0, "instructions", "kernel", 30);
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
    assert_msr(GLOBAL_STATUS, 0x100000000);
    assert_msr(FIXED_CTR0 + 1, 30);

    /* Reference cycles are time, at 2.8 GHz, although cycles are not. */
    assert_msr(FIXED_CTR0 + 2, 0);
    qtest_clock_step(qts, 1000);
    assert_msr(FIXED_CTR0 + 2, 2800);
}

static void freeze(void)
{
    wrmsr(DEBUGCTL, 1 << 12);
    wrmsr(PERFCTR0, -1);
    wrmsr(EVNTSEL0, INSTRUCTIONS | USR | INT | EN);
    inject("instructions", 1);
    inject("instructions", 5);
    assert_msr(PERFCTR0, 0);
}

static void test_freeze_legacy(void)
{
    freeze();
    assert_msr(GLOBAL_CTRL, 0);
    assert_msr(GLOBAL_STATUS, 1);
}

static void test_freeze_streamlined(void)
{
    freeze();
    assert_msr(GLOBAL_CTRL, 0xf);
    assert_msr(GLOBAL_STATUS, 1ull << 59 | 1);
    wrmsr(OVF_CTRL, 1ull << 59);
    inject("instructions", 5);
    assert_msr(PERFCTR0, 5);
}

static void test_amd_aliases(void)
{
    wrmsr(K7_PERFCTR0 + 3, 77);
    assert_msr(AMD_CTR0 + 6, 77);
    wrmsr(AMD_CTL0 + 2, 0x76);
    assert_msr(K7_EVNTSEL0 + 1, 0x76);
}

static void test_perfmon_v2(void)
{
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x80000000), >=, 0x80000022);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-eax", 0x80000022), ==, 1);
    g_assert_cmphex(qpmu_read(qts, 0, "cpuid-ebx", 0x80000022), ==,
                    16 << 10 | 6); /* the fabric's counters, and the core's */
    assert_msr(AMD_GLOBAL_CTL, 0x3f);

    wrmsr(AMD_CTR0 + 10, -1);
    wrmsr(AMD_CTL0 + 10, INSTRUCTIONS | USR | EN);
    wrmsr(AMD_GLOBAL_CTL, ~0x20ull);
    assert_msr(AMD_GLOBAL_CTL, 0x1f);
    inject("instructions", 1);
    assert_msr(AMD_STATUS, 0);

    wrmsr(AMD_GLOBAL_CTL, 0x20);
    inject("instructions", 1);
    wrmsr(AMD_STATUS_SET, 0x101);
    assert_msr(AMD_STATUS, 0x21);
    wrmsr(AMD_STATUS_CLR, 0x20);
    assert_msr(AMD_STATUS, 1);
    g_assert_true(wrmsr_faults(AMD_STATUS, 0));
}

static void test_cpus_are_apart(void)
{
    wrmsr(EVNTSEL0, INSTRUCTIONS | USR | EN);
    qpmu_write(qts, 1, "msr", EVNTSEL0, INSTRUCTIONS | USR | INT | EN);
    qpmu_write(qts, 1, "msr", PERFCTR0, -1);
    qpmu_write(qts, 1, "apic", APIC_LVTPC, LVT_NMI);
    qpmu_inject(qts, 1, "instructions", "user", 1);
    assert_msr(PERFCTR0, 0);
    g_assert_false(take_nmi());
    g_assert_true(qpmu_read(qts, 1, "nmi", 0));
}

static void test_stepping_flag(const Cpu *cpu)
{
    wrmsr(DEBUGCTL, 1 << 1 | 1 << 14);
    move_machine();
    assert_msr(DEBUGCTL, 1 << 1);
}

/* Bit 7 of IA32_MISC_ENABLE says "a PMU"; 11 "no BTS", and 12 "no PEBS". */
static void test_misc_enable(void)
{
    static const struct {
        const char *cpu;
        uint64_t bits;
    } cases[] = {
        { "pentium4", 0x1880 }, { "core2duo", 0x1880 }, { "Nehalem", 0x1880 },
        { "Nehalem,vpmu-precise=on", 0x80 }, { "SapphireRapids", 0x80 },
        { "SapphireRapids,vpmu-precise=off", 0x1880 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        start(cases[i].cpu);
        g_assert_cmphex(rdmsr(0x1a0) & 0x1880, ==, cases[i].bits);
        wrmsr(0x1a0, (cases[i].bits ^ 0x1880) | 1);
        assert_msr(0x1a0, cases[i].bits | 1);
    }
}

void add_register_tests(void)
{
    add_test("intel/misc-enable", "Nehalem", test_misc_enable);
    add_for_each_cpu("reset", test_reset);
    add_for_each_cpu("counter-writes", test_counter_writes);
    add_for_each_cpu("selector-bits", test_selector_bits);
    add_for_each_cpu("rings", test_rings);
    add_for_each_cpu("overflow", test_overflow);
    add_for_each_cpu("delivery", test_delivery);
    add_for_each_cpu("cpuid", test_cpuid);
    add_for_each_cpu("addresses", test_addresses);
    add_for_each_cpu("stepping-flag", test_stepping_flag);
    add_test("intel/v2-bits", "core2duo", test_v2_bits);
    add_test("intel/v3-bits", "Nehalem", test_v3_bits);
    add_test("intel/v4-bits", "Skylake-Client", test_v4_bits);
    add_test("intel/no-full-width", "Nehalem,pdcm=off", test_no_full_width);
    add_test("intel/fixed", "Nehalem", test_fixed);
    add_test("intel/freeze-legacy", "Nehalem", test_freeze_legacy);
    add_test("intel/freeze-streamlined", "Skylake-Client",
             test_freeze_streamlined);
    add_test("amd/aliases", "EPYC", test_amd_aliases);
    add_test("amd/perfmon-v2", "EPYC,perfmon-v2=on", test_perfmon_v2);
    add_test("cpus-are-apart", "Nehalem -smp 2", test_cpus_are_apart);
}
