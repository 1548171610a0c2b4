/*
 * qtests of the x86 PMUs: the CPUs, and how a test gets its machine
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "x86.h"

static const Cpu cpus[] = {
    { "p6", "pentium3", EVNTSEL0, PERFCTR0, 1, 2, 40 },
    { "v2", "core2duo", EVNTSEL0, PERFCTR0, 1, 2, 40, 2 },
    { "v3", "Nehalem", EVNTSEL0, PERFCTR0, 1, 4, 48, 3 },
    { "v4", "Skylake-Client", EVNTSEL0, PERFCTR0, 1, 4, 48, 4 },
    { "k7", "athlon", K7_EVNTSEL0, K7_PERFCTR0, 1, 4, 48, .amd = true },
    { "core-ext", "EPYC", AMD_CTL0, AMD_CTR0, 2, 6, 48, .amd = true },
    { "perfmon-v2", "EPYC-Genoa", AMD_CTL0, AMD_CTR0, 2, 6, 48, .amd = true },
};

typedef struct Case {
    const Cpu *cpu;
    void (*with_cpu)(const Cpu *cpu);
    const char *option;
    void (*alone)(void);
} Case;

QTestState *qts;
static char *arguments;

void start(const char *option)
{
    g_clear_pointer(&qts, qtest_quit);
    g_free(arguments);
    arguments = g_strdup_printf("-M pc -m 16 -nodefaults "
                                "-global x86_64-cpu.vpmu=on "
                                "-global x86_64-cpu.check=off -cpu %s", option);
    qts = qtest_init(arguments);
    if (qpmu_try_write(qts, 0, "apic", APIC_SVR, 0x1ff)) {
        qpmu_write(qts, 0, "apic", APIC_LVTPC, LVT_NMI);
    }
}

void move_machine(void)
{
    qts = qpmu_migrate(qts, arguments);
}

static void run_case(const void *opaque)
{
    const Case *c = opaque;

    start(c->option);
    if (c->cpu) {
        c->with_cpu(c->cpu);
    } else {
        c->alone();
    }
    g_clear_pointer(&qts, qtest_quit);
}

static void add_case(const char *name, const char *variant, Case c)
{
    g_autofree char *path = g_build_path("/", "pmu", name, variant, NULL);

    qtest_add_data_func_full(path, g_memdup2(&c, sizeof(c)), run_case, g_free);
}

void add_for_each_cpu(const char *name, void (*test)(const Cpu *cpu))
{
    for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
        add_case(name, cpus[i].name, (Case) { &cpus[i], test, cpus[i].option });
    }
}

void add_test(const char *name, const char *option, void (*test)(void))
{
    add_case(name, NULL, (Case) { .option = option, .alone = test });
}

uint64_t rdmsr(uint32_t index)
{
    return qpmu_read(qts, 0, "msr", index);
}

void wrmsr(uint32_t index, uint64_t value)
{
    qpmu_write(qts, 0, "msr", index, value);
}

bool wrmsr_faults(uint32_t index, uint64_t value)
{
    return !qpmu_try_write(qts, 0, "msr", index, value);
}

bool msr_exists(uint32_t index)
{
    return qpmu_try_read(qts, 0, "msr", index, NULL);
}

void assert_writable(uint32_t msr, uint64_t valid)
{
    for (uint64_t bit = 1; bit; bit <<= 1) {
        g_assert_cmpint(wrmsr_faults(msr, bit), ==, !(bit & valid));
    }
}

void inject(const char *event, uint64_t count)
{
    qpmu_inject(qts, 0, event, "user", count);
}

bool take_nmi(void)
{
    bool pending = qpmu_read(qts, 0, "nmi", 0);

    qpmu_write(qts, 0, "nmi", 0, 0);
    return pending;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_register_tests();
    add_event_tests();
    add_driver_tests();
    add_migration_tests();
    add_p4_tests();
    add_uncore_tests();
    add_pebs_tests();
    add_icelake_tests();
    add_zen_tests();
    return g_test_run();
}
