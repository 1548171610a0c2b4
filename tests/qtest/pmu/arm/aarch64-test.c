/*
 * qtests of Arm's PMUv3: the machine, drivers' sequences and migration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arm.h"

#define GICR_ISPENDR0 0x080b0200
#define PMU_IRQ       23

typedef struct Test {
    char *arguments;
    void (*run)(void);
} Test;

QTestState *qts;
static const Test *current;

bool is_pending(unsigned intid)
{
    return qtest_readl(qts, GICR_ISPENDR0) & BIT(intid);
}

bool irq(void)
{
    return is_pending(PMU_IRQ);
}

void assert_keeps(uint32_t reg, uint64_t bits)
{
    msr(reg, UINT64_MAX);
    assert_reg(reg, bits);
}

bool el1_reads(uint32_t reg)
{
    return qpmu_try_read(qts, 0, "el1", reg, NULL);
}

void program(unsigned n, uint32_t type, uint64_t value)
{
    msr(PMEVTYPER0 + n, type);
    msr(PMEVCNTR0 + n, value);
    msr(PMINTENSET, BIT(n));
    msr(PMCNTENSET, BIT(n));
}

void move_machine(void)
{
    qts = qpmu_migrate(qts, current->arguments);
}

static void run_test(const void *test)
{
    current = test;
    qts = qtest_init(current->arguments);
    current->run();
    qtest_quit(qts);
}

void add_test(const char *name, const char *board, const char *cpu,
              void (*run)(void))
{
    g_autofree char *path = g_strdup_printf("pmu/%s/%s", name, cpu);
    Test *test = g_new(Test, 1);

    /* Only under TCG is max more than a Cortex-A57. */
    test->arguments = g_strdup_printf(
        "-nodefaults -M virt,gic-version=3%s -m 16 -cpu %s,vpmu=on%s", board,
        cpu, g_str_has_prefix(cpu, "max") ? " -accel tcg -S" : "");
    test->run = run;
    qtest_add_data_func(path, test, run_test);
}

/* hwpmc reaches counters only through PMSELR, and extends them itself. */
static void test_freebsd(void)
{
    const unsigned n = 2;

    g_assert_cmpuint(extract32(mrs(PMCR), 11, 5), ==, 6);
    msr(PMCNTENCLR, UINT32_MAX);
    msr(PMINTENCLR, UINT32_MAX);
    msr(PMCR, mrs(PMCR) | E);

    /* Sample every 1000 cycles of user mode. */
    msr(PMSELR, n);
    msr(PMXEVCNTR, (uint32_t)-1000);
    msr(PMXEVTYPER, CPU_CYCLES | NO_EL1);
    msr(PMINTENSET, BIT(n));
    msr(PMCNTENSET, BIT(n));
    for (int sample = 0; sample < 3; sample++) {
        retire(5000);
        inject("instructions", "el0", 999);
        g_assert_false(irq());
        inject("instructions", "el0", 1);
        g_assert_true(irq());
        assert_reg(PMOVSCLR, BIT(n));
        msr(PMOVSCLR, BIT(n));
        g_assert_false(irq());
        msr(PMSELR, n);
        msr(PMXEVCNTR, (uint32_t)-1000);
    }
    msr(PMCNTENCLR, BIT(n));
    msr(PMINTENCLR, BIT(n));
    inject("instructions", "el0", 5000);
    assert_reg(PMXEVCNTR, (uint32_t)-1000);

    /* Count, and find the wrap by polling. */
    msr(PMXEVCNTR, 0);
    msr(PMCNTENSET, BIT(n));
    inject("instructions", "el0", 0x100000007);
    assert_reg(PMXEVCNTR, 7);
    assert_reg(PMOVSCLR, BIT(n));
    g_assert_false(irq());
}

/* The handler clears the flags, stops the PMU, reloads and starts it. */
static void test_linux(void)
{
    msr(PMCNTENCLR, UINT32_MAX);
    msr(PMINTENCLR, UINT32_MAX);
    msr(PMOVSCLR, UINT32_MAX);
    msr(PMCR, P | C | LC);
    program(0, INST_RETIRED | NSH, -100);
    msr(PMCR, LC | E);
    retire(103);
    g_assert_true(irq());
    msr(PMOVSCLR, mrs(PMOVSCLR));
    msr(PMCR, LC);
    retire(50);
    assert_reg(PMEVCNTR0, 3);
    msr(PMEVCNTR0, -97);
    msr(PMCR, LC | E);
    retire(96);
    g_assert_false(irq());
    retire(1);
    g_assert_true(irq());
}

static void test_migration(void)
{
    program(0, INST_RETIRED, -3);
    program(1, CHAIN, 7);
    msr(PMSELR, 4);
    msr(PMUSERENR, 5);
    msr(PMCCNTR, 0xfedcba9876543210);
    msr(PMCNTENSET, CYCLE);
    msr(PMCR, E | D);
    retire(2);

    move_machine();
    assert_reg(PMSELR, 4);
    assert_reg(PMUSERENR, 5);
    g_assert_false(irq());
    retire(1);
    g_assert_true(irq());

    move_machine();
    g_assert_true(irq());
    assert_reg(PMEVCNTR0 + 1, 8);
    msr(PMOVSCLR, 1);
    g_assert_false(irq());
    retire(60);
    assert_reg(PMCCNTR, 0xfedcba9876543210);
    retire(1);
    assert_reg(PMCCNTR, 0xfedcba9876543211);
}

static void test_clock_migration(void)
{
    program(0, CPU_CYCLES, -1000);
    msr(PMCR, E);
    qtest_clock_step(qts, 400);
    move_machine();
    qtest_clock_step(qts, 599);
    g_assert_false(irq());
    qtest_clock_step(qts, 1);
    g_assert_true(irq());
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_register_tests();
    add_counting_tests();
    add_spe_tests();
    add_brbe_tests();
    add_smmu_tests();
    add_test("freebsd", "", "cortex-a72", test_freebsd);
    add_test("linux", "", "cortex-a53", test_linux);
    add_test("migration", "", "cortex-a57", test_migration);
    add_test("migration", "", "max", test_migration);
    add_test("clock-migration", "",
             "cortex-a57,vpmu-cycles=clock,vpmu-hz=1000000000",
             test_clock_migration);
    return g_test_run();
}
