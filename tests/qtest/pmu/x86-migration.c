/*
 * qtests of the x86 PMUs: migration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

static void arm(const Cpu *cpu)
{
    wrmsr(cpu->counter, -3);
    wrmsr(cpu->selector, INSTRUCTIONS | USR | INT | EN);
    inject("instructions", 2);
}

static void test_overflow_after(const Cpu *cpu)
{
    arm(cpu);
    move_machine();
    assert_msr(cpu->selector, INSTRUCTIONS | USR | INT | EN);
    assert_msr(cpu->counter, BITS(cpu->width));
    g_assert_false(take_nmi());
    inject("instructions", 1);
    g_assert_true(take_nmi());
}

static void test_overflow_before(const Cpu *cpu)
{
    arm(cpu);
    inject("instructions", 1);
    move_machine();
    g_assert_true(take_nmi());
    qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI);
    inject("instructions", 1);
    g_assert_false(take_nmi());
    assert_msr(cpu->counter, 1);
}

static void test_intel_registers(void)
{
    static const struct {
        uint32_t msr;
        uint64_t value;
    } registers[] = {
        { FIXED_CTR0 + 2, 0x123456789abc }, { A_PMC0 + 3, 0xcba987654321 },
        { EVNTSEL0 + 3, 0x01b7 | USR | EN }, { OFFCORE_RSP0, 0x10001 },
        { OFFCORE_RSP0 + 1, 0x10002 }, { FIXED_CTRL, 0x9a3 },
        { GLOBAL_CTRL, 0x500000008 }, { DEBUGCTL, 1 << 12 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
        wrmsr(registers[i].msr, registers[i].value);
    }
    wrmsr(STATUS_SET, 0x200000001);
    move_machine();
    for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
        assert_msr(registers[i].msr, registers[i].value);
    }
    assert_msr(GLOBAL_STATUS, 0x200000001);
    inject("l2-load-misses", 1);
    assert_msr(A_PMC0 + 3, 0xcba987654322);
}

static void test_perfmon_v2_registers(void)
{
    wrmsr(AMD_GLOBAL_CTL, 0x15);
    wrmsr(AMD_STATUS_SET, 0x22);
    wrmsr(AMD_CTR0 + 10, 0x123456789abc);
    move_machine();
    assert_msr(AMD_GLOBAL_CTL, 0x15);
    assert_msr(AMD_STATUS, 0x22);
    assert_msr(AMD_CTR0 + 10, 0x123456789abc);
}

/* Nothing reads the counter between the clock's step and the migration. */
static void test_clock(void)
{
    wrmsr(PERFCTR0, -1000);
    wrmsr(EVNTSEL0, 0x3c | OS | INT | EN);
    qtest_clock_step(qts, 400);
    move_machine();
    qtest_clock_step(qts, 599);
    g_assert_false(take_nmi());
    qtest_clock_step(qts, 1);
    g_assert_true(take_nmi());
}

/* KVM lets a guest set these, though TCG does not. */
static void test_tsx(void)
{
    wrmsr(EVNTSEL0 + 2, 3ull << 32 | 0x3c);
    move_machine();
    assert_msr(EVNTSEL0 + 2, 3ull << 32 | 0x3c);
}

void add_migration_tests(void)
{
    add_for_each_cpu("migration/overflow-after", test_overflow_after);
    add_for_each_cpu("migration/overflow-before", test_overflow_before);
    add_test("migration/intel", "Skylake-Client", test_intel_registers);
    add_test("migration/tsx", "Haswell", test_tsx);
    add_test("migration/perfmon-v2", "EPYC-Genoa", test_perfmon_v2_registers);
    add_test("migration/clock", "Nehalem,vpmu-cycles=clock,vpmu-hz=1000000000",
             test_clock);
}
