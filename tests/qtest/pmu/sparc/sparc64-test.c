/*
 * The SPARC PMUs, by their registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "../libpmu.h"

enum { PCR = 16, PIC = 17, CLEAR_SOFTINT = 21, SOFTINT = 22 };
enum { PRIV = 1, ST = 2, UT = 4, HT = 8 };
enum { CYCLES = 0, INSNS = 1, LOADS = 9, LOWER_NOP = 0x14, UPPER_NOP = 0x1c };

#define LEVEL_15 0x8000
#define U3(upper, lower) ((upper) << 11 | (lower) << 4)
#define N2(upper, lower) ((uint64_t)(upper) << 19 | (lower) << 6)
#define N2_TOE     0x30
#define N2_OV0     BIT_ULL(18)
#define N2_OV1     BIT_ULL(31)
#define PAIR(upper, lower) \
    ((uint64_t)(uint32_t)(upper) << 32 | (uint32_t)(lower))

/* @insns makes the upper counter, and no other, count instructions. */
typedef struct Model {
    const char *cpu;
    uint64_t bits, insns, upper_flag;
} Model;

static const Model models[] = {
    { "III", 0x1fbf7, U3(INSNS, LOWER_NOP) },
    { "IIIi", 0x1fbf7, U3(INSNS, LOWER_NOP) },
    { "IV-plus", 0x1fbf7, U3(INSNS, LOWER_NOP) },
    { "T1", 0x377, 0, BIT(9) },
    { "T2", 0xffffffff, N2(0x2ff, 0) | N2_TOE, N2_OV1 },
};

static QTestState *qts;

static char *arguments(const char *cpu)
{
    return g_strdup_printf("-M sun4u -m 16 -nodefaults "
                           "-cpu Sun-UltraSparc-%s,vpmu=on", cpu);
}

static void start(const char *cpu)
{
    g_autofree char *line = arguments(cpu);

    qts = qtest_init(line);
}

#define rd(asr)        qpmu_read(qts, 0, "asr", asr)
#define wr(asr, value) qpmu_write(qts, 0, "asr", asr, value)
#define expect(asr, value) g_assert_cmphex(rd(asr), ==, value)
#define user(event, n) qpmu_inject(qts, 0, event, "user", n)

static void test_registers(const void *data)
{
    const Model *model = data;
    uint64_t value;

    start(model->cpu);
    expect(PCR, 0);
    expect(PIC, 0);
    g_assert_false(qpmu_try_read(qts, 0, "user-asr", PCR, &value));
    g_assert_false(qpmu_try_write(qts, 0, "user-asr", PCR, 0));
    qpmu_write(qts, 0, "user-asr", PIC, UINT64_MAX);
    g_assert_cmphex(qpmu_read(qts, 0, "user-asr", PIC), ==, UINT64_MAX);

    wr(PCR, UINT64_MAX);
    expect(PCR, model->bits);
    g_assert_false(qpmu_try_read(qts, 0, "user-asr", PIC, &value));
    g_assert_false(qpmu_try_write(qts, 0, "user-asr", PIC, 0));
    expect(PIC, UINT64_MAX);
    qtest_quit(qts);
}

static void test_modes(const void *data)
{
    const Model *model = data;

    start(model->cpu);
    for (unsigned modes = 0; modes <= (ST | UT | HT); modes += ST) {
        wr(PCR, model->insns | modes);
        wr(PIC, 0);
        qpmu_inject(qts, 0, "instructions", "kernel", 100 * ST);
        qpmu_inject(qts, 0, "instructions", "user", 100 * UT);
        qpmu_inject(qts, 0, "instructions", "hypervisor", 100 * HT);
        expect(PIC, PAIR(100 * (modes & model->bits), 0));
    }
    qtest_quit(qts);
}

static void test_overflow_and_reset(const void *data)
{
    const Model *model = data;

    start(model->cpu);
    wr(PIC, PAIR(-10, 7));
    wr(PCR, model->insns | UT);
    user("instructions", 9);
    expect(SOFTINT, 0);
    expect(PCR, model->insns | UT);
    user("instructions", 1);
    expect(SOFTINT, LEVEL_15);
    expect(PIC, PAIR(0, 7));
    expect(PCR, model->insns | UT | model->upper_flag);

    wr(CLEAR_SOFTINT, LEVEL_15);
    wr(PCR, model->insns | UT);
    user("instructions", UINT32_MAX);
    expect(SOFTINT, 0);
    expect(PCR, model->insns | UT);
    user("instructions", 3);
    expect(SOFTINT, LEVEL_15);
    expect(PIC, PAIR(2, 7));

    qtest_system_reset(qts);
    user("instructions", 1);
    expect(SOFTINT, 0);
    expect(PCR, 0);
    expect(PIC, 0);
    qtest_quit(qts);
}

static void test_migration(const void *data)
{
    const Model *model = data;
    g_autofree char *line = arguments(model->cpu);

    start(model->cpu);
    wr(PIC, PAIR(-1, 7));
    wr(PCR, model->insns | UT | PRIV);
    user("instructions", 1);
    wr(PIC, PAIR(-5, 7));

    qts = qpmu_migrate(qts, line);
    expect(PCR, model->insns | UT | PRIV | model->upper_flag);
    expect(PIC, PAIR(-5, 7));
    expect(SOFTINT, LEVEL_15);
    wr(CLEAR_SOFTINT, LEVEL_15);
    user("instructions", 4);
    expect(SOFTINT, 0);
    user("instructions", 1);
    expect(SOFTINT, LEVEL_15);
    qtest_quit(qts);
}

/* After random values, the PMU works as new. */
static void test_stress(const void *data)
{
    const Model *model = data;

    start(model->cpu);
    g_strfreev(qtest_command(qts, "pmu-stress 0 asr 1 20000 16,17,21,22"));
    wr(PCR, model->insns | UT);
    wr(PIC, 0);
    user("instructions", 5);
    expect(PIC, PAIR(5, 0));
    qtest_quit(qts);
}

/* Each event happens a different power of ten times, so sums show. */
static uint64_t count_mixture(uint64_t pcr)
{
    static const char *const events[] = {
        "loads", "stores", "l1d-load-misses", "l1i-misses", "dtlb-load-misses",
        "llc-load-misses", "software-increments", "taken-branches", "branches",
    };
    uint64_t n = 1;

    wr(PCR, pcr | UT);
    wr(PIC, 0);
    for (size_t i = 0; i < ARRAY_SIZE(events); i++, n *= 10) {
        user(events[i], n);
    }
    return rd(PIC);
}

#define expect_mixture(pcr, upper, lower) \
    g_assert_cmphex(count_mixture(pcr), ==, PAIR(upper, lower))

static void test_events(void)
{
    start("III");
    expect_mixture(U3(0x09, 0x09), 100, 1);
    expect_mixture(U3(0x08, 0x0a), 1000, 10);
    expect_mixture(U3(0x0c, 0x0c), 100000, 1100);
    expect_mixture(U3(0x12, 0x12), 10000, 0);
    expect_mixture(U3(UPPER_NOP, LOWER_NOP), 1000000, 1000000);
    expect_mixture(U3(LOWER_NOP, UPPER_NOP), 0, 0);
    qtest_quit(qts);

    start("IV-plus");
    expect_mixture(U3(0x03, 0x0a), 10, 0);
    qtest_quit(qts);

    start("T1");
    expect_mixture(0 << 4, 0, 0);
    expect_mixture(2 << 4, 0, 1000);
    expect_mixture(3 << 4, 0, 100);
    expect_mixture(5 << 4, 0, 10000);
    expect_mixture(7 << 4, 0, 100000);
    qtest_quit(qts);

    start("T2");
    expect_mixture(N2(0x218, 0x220), 11, 1000000);
    expect_mixture(N2(0x203, 0x202), 100000000, 10000000);
    expect_mixture(N2(0x330, 0xb0c), 100000, 10000);
    expect_mixture(N2(0x20c, 0x303), 1, 1100);
    qtest_quit(qts);
}

static void test_lower_overflow(void)
{
    start("III");
    wr(PCR, U3(UPPER_NOP, INSNS) | UT);
    wr(PIC, PAIR(7, -1));
    user("instructions", 1);
    expect(PIC, PAIR(7, 0));
    expect(SOFTINT, LEVEL_15);
    qtest_quit(qts);

    start("T1");
    wr(PCR, 3 << 4 | UT);
    wr(PIC, PAIR(7, -1));
    user("l1d-load-misses", 1);
    expect(PCR, 3 << 4 | UT | BIT(8));
    expect(SOFTINT, LEVEL_15);
    qtest_quit(qts);

    /* The upper counter's enable does nothing for the lower. */
    start("T2");
    for (unsigned enable = 0x20; enable >= 0x10; enable >>= 1) {
        wr(PCR, N2(0, 0x2ff) | UT | enable);
        wr(PIC, PAIR(7, -1));
        user("instructions", 1);
        expect(PCR, N2(0, 0x2ff) | UT | enable | N2_OV0);
        expect(SOFTINT, enable == 0x10 ? LEVEL_15 : 0);
    }
    qtest_quit(qts);
}

/* Linux's 100 Hz watchdog, at 100 MHz. */
static void test_watchdog(void)
{
    start("III");
    for (int tick = 0; tick < 6; tick++) {
        wr(CLEAR_SOFTINT, LEVEL_15);
        wr(PCR, PRIV);
        wr(PIC, PAIR(-1000000, 0));
        wr(PCR, PRIV | ST | UT);
        qtest_clock_step(qts, 10000000 - 10);
        expect(SOFTINT, 0);
        qtest_clock_step(qts, 10);
        expect(SOFTINT, LEVEL_15);
        expect(PIC, PAIR(0, 1000000));
    }
    qtest_quit(qts);
}

static void run_1000_instructions(void)
{
    user("instructions", 1000);
    user("loads", 100);
}

/* Linux's pmu::add, start, stop and del, beside an event that stays on. */
static void test_linux_nop_stop(void)
{
    const uint64_t stopped = PRIV | UT | U3(UPPER_NOP, LOADS);
    const uint64_t started = PRIV | UT | U3(INSNS, LOADS);

    start("III");
    /* add without PERF_EF_START: the period is set, and the NOP selected. */
    wr(PCR, PRIV);
    wr(PIC, PAIR(-2500, -0x7fffffff));
    wr(PCR, stopped);
    run_1000_instructions();
    expect(PIC, PAIR(-2500, -0x7fffffff + 100));

    /* start */
    wr(PCR, started);
    run_1000_instructions();
    expect(PIC, PAIR(-1500, -0x7fffffff + 200));

    /* stop: the value holds, well past what would have been its overflow. */
    wr(PCR, stopped);
    run_1000_instructions();
    run_1000_instructions();
    expect(PIC, PAIR(-1500, -0x7fffffff + 400));
    expect(SOFTINT, 0);

    /* start with PERF_EF_RELOAD rewrites one half of PIC. */
    wr(PIC, deposit64(rd(PIC), 32, 32, -1000));
    wr(PCR, started);
    run_1000_instructions();
    expect(SOFTINT, LEVEL_15);
    wr(CLEAR_SOFTINT, LEVEL_15);

    /* del: disable the PMU, stop, read, and enable it again. */
    wr(PCR, started & ~UT);
    run_1000_instructions();
    wr(PCR, stopped & ~UT);
    expect(PIC, PAIR(0, -0x7fffffff + 500));
    wr(PCR, stopped);
    run_1000_instructions();
    expect(PIC, PAIR(0, -0x7fffffff + 600));
    expect(SOFTINT, 0);
    qtest_quit(qts);
}

static void test_firmware_counter(void)
{
    start("III,vpmu-firmware-counter=on");
    expect(PCR, U3(CYCLES, CYCLES) | ST | UT);
    qtest_clock_step(qts, 1000);
    expect(PIC, PAIR(100, 100));
    qtest_quit(qts);
}

static void test_dropped_interrupt(void)
{
    start("III,vpmu-drop-every=2");
    wr(PCR, U3(INSNS, LOWER_NOP) | UT);
    for (int i = 1; i <= 4; i++) {
        wr(PIC, PAIR(-1, 0));
        user("instructions", 1);
        expect(SOFTINT, i % 2 ? LEVEL_15 : 0);
        wr(CLEAR_SOFTINT, LEVEL_15);
    }
    qtest_quit(qts);
}

static void add_for_each_model(const char *name, void (*test)(const void *))
{
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        g_autofree char *path = g_strdup_printf("/pmu/%s/%s", name,
                                                models[i].cpu);

        qtest_add_data_func(path, &models[i], test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_model("registers", test_registers);
    add_for_each_model("modes", test_modes);
    add_for_each_model("overflow-and-reset", test_overflow_and_reset);
    add_for_each_model("stress", test_stress);
    qtest_add_func("/pmu/events", test_events);
    qtest_add_func("/pmu/lower-overflow", test_lower_overflow);
    qtest_add_func("/pmu/watchdog", test_watchdog);
    qtest_add_func("/pmu/linux-nop-stop", test_linux_nop_stop);
    qtest_add_func("/pmu/firmware-counter", test_firmware_counter);
    qtest_add_func("/pmu/dropped-interrupt", test_dropped_interrupt);
    add_for_each_model("migration", test_migration);
    return g_test_run();
}
