/*
 * The clock policy, against a fake host clock
 *
 * The expected values are those of docs/reference/time.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/clock-policy.h"
#include "suites.h"

#define US     1000LL
#define MS     (1000 * US)
#define SECOND (1000 * MS)

static PmuClockPolicy policy;
static PmuClockContext contexts[2];
static int64_t host_ns;

static void reset_clock(void)
{
    policy = (PmuClockPolicy) { };
    memset(contexts, 0, sizeof(contexts));
    host_ns = 0;
}

static int64_t get_time(void)
{
    return pmu_clock_policy_get_time(&policy, host_ns);
}

static int64_t read_time(void)
{
    return pmu_clock_policy_read_time(&policy, host_ns);
}

static void set_state(unsigned cpu, PmuClockState state)
{
    pmu_clock_policy_set_state(&policy, &contexts[cpu], state, host_ns);
}

/* Run @cycle_count cycles in @duration_ns of host time; return the guest's. */
static int64_t run_cycles(unsigned cpu, uint64_t cycle_count,
                          int64_t duration_ns)
{
    int64_t start_ns = get_time();

    host_ns += duration_ns;
    pmu_clock_policy_add_cycles(&policy, &contexts[cpu], cycle_count, host_ns);
    return get_time() - start_ns;
}

/* Run for @duration_ns of host time, at @cycle_ns of it for each cycle. */
static void run_steadily(int64_t duration_ns, int64_t cycle_ns)
{
    for (int64_t end_ns = host_ns + duration_ns; host_ns < end_ns;) {
        run_cycles(0, 25'000, 25'000 * cycle_ns);
    }
}

static void take_sample(unsigned cpu, uint64_t cycle_count)
{
    run_cycles(cpu, cycle_count, US);
    pmu_clock_policy_add_sample(&policy, &contexts[cpu], cycle_count, host_ns);
    set_state(cpu, PMU_CLOCK_HANDLER);
}

START_TEST(without_counters_the_clock_is_the_hosts)
{
    set_state(0, _i ? PMU_CLOCK_HOST : PMU_CLOCK_IDLE);
    host_ns += 7 * SECOND + 1;
    ck_assert_int_eq(read_time(), host_ns);
    ck_assert_int_eq(pmu_clock_policy_get_lag(&policy, host_ns), 0);
}
END_TEST

START_TEST(a_cycle_takes_4_ns_at_any_host_speed)
{
    set_state(0, PMU_CLOCK_CYCLES);
    run_steadily(10'000'000LL * _i * _i, _i * _i);
    ck_assert_int_eq(get_time(), 40 * MS);
    ck_assert_uint_eq(pmu_clock_policy_convert_to_cycles(&policy, 1002), 251);
}
END_TEST

/* A cycle's duration equals the host's where (drift / 2 s)^2 is their ratio. */
START_TEST(the_drift_of_a_long_measurement_is_bounded)
{
    const struct { int64_t cycle_ns, drift_ns; } cases[] = {
        { 1, 4 * SECOND }, { 16, -4 * SECOND }, { 100, -10 * SECOND },
    };

    set_state(0, PMU_CLOCK_CYCLES);
    run_steadily(100 * SECOND, cases[_i].cycle_ns);
    ck_assert_int_lt(llabs(get_time() - host_ns - cases[_i].drift_ns), 10 * MS);
}
END_TEST

START_TEST(a_cycle_takes_at_most_125_ns)
{
    set_state(0, PMU_CLOCK_CYCLES);
    run_steadily(100 * SECOND, 1000);
    ck_assert_int_eq(run_cycles(0, 1000, MS), 125 * US);
}
END_TEST

START_TEST(only_a_pause_starts_a_new_measurement)
{
    int64_t duration_ns;

    set_state(0, PMU_CLOCK_CYCLES);
    run_steadily(100 * SECOND, 16);
    set_state(0, PMU_CLOCK_IDLE);
    host_ns += _i ? 21 * MS : 19 * MS;
    set_state(0, PMU_CLOCK_CYCLES);
    duration_ns = run_cycles(0, 1000, 0);
    ck_assert_int_lt(llabs(duration_ns - (_i ? 4 : 16) * US), 100);
}
END_TEST

START_TEST(many_measurements_keep_a_bounded_offset)
{
    for (int i = 0; i < 200; i++) {
        set_state(0, PMU_CLOCK_CYCLES);
        run_steadily(SECOND, 1);
        set_state(0, PMU_CLOCK_IDLE);
        host_ns += 21 * MS;
    }
    ck_assert_int_lt(llabs(get_time() - host_ns - 14 * SECOND), 10 * MS);
}
END_TEST

START_TEST(an_offset_is_kept_while_idle_and_slewed_while_running)
{
    int64_t offset_ns = _i ? 200 * MS : -200 * MS;

    set_state(0, PMU_CLOCK_CYCLES);
    run_cycles(0, (200 * MS + offset_ns) / 4, 200 * MS);
    set_state(0, PMU_CLOCK_IDLE);
    host_ns += 5 * SECOND;
    ck_assert_int_eq(get_time() - host_ns, offset_ns);
    ck_assert_int_eq(pmu_clock_policy_get_lag(&policy, host_ns),
                     MAX(-offset_ns, 0));
    set_state(0, PMU_CLOCK_HOST);
    host_ns += 200 * MS;
    ck_assert_int_eq(get_time() - host_ns, offset_ns / 2);
    host_ns += SECOND;
    ck_assert_int_eq(get_time(), host_ns);
}
END_TEST

START_TEST(a_critical_section_withholds_time)
{
    set_state(0, PMU_CLOCK_CRITICAL);
    host_ns += 3 * US;
    ck_assert_int_eq(read_time(), 3 * US);
    host_ns += 12 * MS;
    ck_assert_int_eq(get_time(), 3 * US);
    ck_assert_int_eq(read_time(), 13 * US);
    ck_assert_int_eq(pmu_clock_policy_get_lag(&policy, host_ns), 0);
    set_state(0, _i ? PMU_CLOCK_CYCLES : PMU_CLOCK_HOST);
    ck_assert_int_eq(get_time(), _i ? 13 * US : host_ns);
}
END_TEST

START_TEST(a_stalled_vcpu_holds_the_clock_for_250_ms)
{
    set_state(0, _i);
    host_ns += 250 * MS;
    ck_assert_int_eq(get_time(), 0);
    host_ns += SECOND;
    ck_assert_int_eq(get_time(), SECOND);
}
END_TEST

START_TEST(samples_are_spaced_and_handlers_take_no_time)
{
    const struct { int64_t cycle_count, interval_ns; } cases[] = {
        { 0, 500 }, { 1, 504 }, { 99, 896 }, { 100, 12'500 }, { 3000, 12'500 },
        { 10'007, 40'028 },
    };

    set_state(0, PMU_CLOCK_CYCLES);
    for (int i = 0; i < 10; i++) {
        take_sample(0, cases[_i].cycle_count);
        ck_assert_int_eq(get_time(), MAX(cases[_i].interval_ns, 12'500) +
                                     i * cases[_i].interval_ns);
        ck_assert_int_eq(run_cycles(0, 5000, MS), 0);
        set_state(0, PMU_CLOCK_CYCLES);
    }
}
END_TEST

START_TEST(the_clock_follows_the_vcpu_that_is_ahead)
{
    set_state(0, PMU_CLOCK_CYCLES);
    set_state(1, PMU_CLOCK_CYCLES);
    ck_assert_int_eq(run_cycles(0, 1000, 0), 4000);
    ck_assert_int_eq(run_cycles(1, 1500, 0), 2000);
    set_state(1, PMU_CLOCK_HOST);
    ck_assert_int_eq(run_cycles(0, 1000, 100 * MS), 2000);
}
END_TEST

START_TEST(another_vcpus_time_waits_for_a_handler)
{
    set_state(0, PMU_CLOCK_CYCLES);
    set_state(1, PMU_CLOCK_CYCLES);
    set_state(0, PMU_CLOCK_HANDLER);
    ck_assert_int_eq(run_cycles(1, 10'000, US), 0);
    set_state(0, PMU_CLOCK_CYCLES);
    ck_assert_int_eq(run_cycles(1, 1, US), 40'004);
}
END_TEST

START_TEST(close_samples_advance_the_clock_during_another_handler)
{
    set_state(0, PMU_CLOCK_HANDLER);
    for (int i = 0; i < 10; i++) {
        set_state(1, PMU_CLOCK_CYCLES);
        take_sample(1, 1);
        ck_assert_int_eq(get_time(), i * 500);
    }
}
END_TEST

START_TEST(time_never_goes_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    int64_t previous_ns = 0;

    for (int i = 0; i < 200'000; i++) {
        unsigned cpu = g_rand_boolean(random);
        int32_t amount = g_rand_int_range(random, 0,
                                          1 << g_rand_int_range(random, 1, 30));

        switch (g_rand_int_range(random, 0, 5)) {
        case 0:
            set_state(cpu, amount % PMU_CLOCK_STATE_COUNT);
            break;
        case 1:
            host_ns += amount;
            break;
        case 2:
            read_time();
            break;
        default:
            if (!pmu_clock_state_is_cycle_driven(contexts[cpu].state)) {
                break;
            } else if (amount % 2) {
                take_sample(cpu, amount % 32768);
            } else {
                run_cycles(cpu, amount % 32768, 0);
            }
        }
        if (get_time() < previous_ns) {
            ck_abort_msg("time went back in iteration %d", i);
        }
        previous_ns = get_time();
    }
    ck_assert_int_gt(previous_ns, 0);
}
END_TEST

TCase *create_clock_tests(void)
{
    TCase *tests = tcase_create("clock");

    tcase_add_checked_fixture(tests, reset_clock, NULL);
    tcase_add_loop_test(tests, without_counters_the_clock_is_the_hosts, 0, 2);
    tcase_add_loop_test(tests, a_cycle_takes_4_ns_at_any_host_speed, 1, 11);
    tcase_add_loop_test(tests, the_drift_of_a_long_measurement_is_bounded, 0,
                        3);
    tcase_add_test(tests, a_cycle_takes_at_most_125_ns);
    tcase_add_loop_test(tests, only_a_pause_starts_a_new_measurement, 0, 2);
    tcase_add_test(tests, many_measurements_keep_a_bounded_offset);
    tcase_add_loop_test(
        tests, an_offset_is_kept_while_idle_and_slewed_while_running, 0, 2);
    tcase_add_loop_test(tests, a_critical_section_withholds_time, 0, 2);
    tcase_add_loop_test(tests, a_stalled_vcpu_holds_the_clock_for_250_ms,
                        PMU_CLOCK_CRITICAL, PMU_CLOCK_STATE_COUNT);
    tcase_add_loop_test(tests, samples_are_spaced_and_handlers_take_no_time, 0,
                        6);
    tcase_add_test(tests, the_clock_follows_the_vcpu_that_is_ahead);
    tcase_add_test(tests, another_vcpus_time_waits_for_a_handler);
    tcase_add_test(tests,
                   close_samples_advance_the_clock_during_another_handler);
    tcase_add_loop_test(tests, time_never_goes_back, 0, 4);
    return tests;
}
