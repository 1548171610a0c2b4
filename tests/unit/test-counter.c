/*
 * Tests of counters, event configurations and event names, with fixed inputs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/bank-config.h"
#include "suites.h"

START_TEST(test_wraps_at_width)
{
    PmuCounter counter = { .format = pmu_make_wrapping_format(_i) };

    pmu_counter_write(&counter, UINT64_MAX - 1);
    ck_assert_uint_eq(pmu_counter_get_headroom(&counter), 1);
    ck_assert(!pmu_counter_add(&counter, 1));
    ck_assert_uint_eq(counter.value, UINT64_MAX >> (64 - _i));
    ck_assert(pmu_counter_add(&counter, 1));
    ck_assert_uint_eq(counter.value, 0);
}
END_TEST

START_TEST(test_detects_overflow_after_full_wrap)
{
    PmuCounter counter = { .value = 5, .format = pmu_make_wrapping_format(32) };

    ck_assert(pmu_counter_add(&counter, 1ull << 32));
    ck_assert_uint_eq(counter.value, 5);
}
END_TEST

START_TEST(test_overflow_mask_narrower_than_width)
{
    PmuCounter counter = { UINT32_MAX, { UINT64_MAX, UINT32_MAX } };

    ck_assert(pmu_counter_add(&counter, 1));
    ck_assert_uint_eq(counter.value, 1ull << 32);
}
END_TEST

START_TEST(test_overflows_into_top_bit)
{
    PmuCounter counter = { INT32_MAX, { UINT32_MAX, UINT32_MAX, 1u << 31 } };

    ck_assert(pmu_counter_add(&counter, 1));
    ck_assert(!pmu_counter_add(&counter, 1u << 31));
    ck_assert_uint_eq(counter.value, 0);
}
END_TEST

START_TEST(test_saturates_at_maximum)
{
    PmuCounter counter = { 250, { .mask = 255, .saturates = true } };

    ck_assert(!pmu_counter_add(&counter, 5));
    ck_assert(!pmu_counter_add(&counter, 0));
    ck_assert(pmu_counter_add(&counter, UINT64_MAX));
    ck_assert_uint_eq(counter.value, 255);
}
END_TEST

START_TEST(test_event_config_selects_events_and_levels)
{
    PmuEventCounts counts = { .count = { [PMU_EV_BRANCH] = 10,
                                         [PMU_EV_TAKEN] = 7,
                                         [PMU_EV_LOAD] = 100 } };
    PmuBank bank;
    PmuBankConfig config = { &bank };

    pmu_bank_init(&bank, 3, pmu_make_wrapping_format(48));
    pmu_bank_set_event_config(&config, 0,
                              (PmuEventConfig) { PMU_EV(BRANCH) | PMU_EV(LOAD),
                                                           0, PMU_ALL_LEVELS });
    pmu_bank_set_event_config(&config, 1,
                              (PmuEventConfig) { PMU_NOT_TAKEN, 2 });
    pmu_bank_set_event_config(&config, 2,
                              (PmuEventConfig) { PMU_EV(STORE), 0, 0 });
    ck_assert_uint_eq(config.running, 3);
    ck_assert(config.selected ==
              (PMU_EV(BRANCH) | PMU_EV(LOAD) | PMU_EV(TAKEN)));
    ck_assert_uint_eq(pmu_bank_get_counting_mask(&config, 1, PMU_EV(BRANCH)),
                      3);
    ck_assert_uint_eq(pmu_bank_get_counting_mask(&config, 7, PMU_EV(BRANCH)),
                      1);

    pmu_bank_add_events(&config, 0, &counts);
    pmu_bank_add_events(&config, 1, &counts);
    pmu_bank_add_events(&config, 1,
                        &(PmuEventCounts) { .count[PMU_EV_TAKEN] = 50 });
    ck_assert_uint_eq(bank.counter[0].value, 220);
    ck_assert_uint_eq(bank.counter[1].value, 3);

    pmu_bank_reset(&bank);
    ck_assert_uint_eq(bank.counter[0].value, 0);
}
END_TEST

START_TEST(test_event_names_are_unique)
{
    ck_assert_int_eq(pmu_event_find_by_name(pmu_event_get_name(_i)), _i);
    ck_assert_int_eq(pmu_event_find_by_name("no-such-event"), PMU_EV__MAX);
}
END_TEST

START_TEST(test_two_configs_share_one_bank)
{
    const PmuEvent last = PMU_EV__MAX - 1;
    PmuEventCounts counts = { .count = { 200, [PMU_EV__MAX - 1] = 60 } };
    PmuBank bank;
    PmuBankConfig a = { &bank }, b = { &bank };

    pmu_bank_init(&bank, 1, pmu_make_wrapping_format(8));
    pmu_bank_set_event_config(&a, 0, (PmuEventConfig) { PMU_EV(INSN), 0, 1 });
    pmu_bank_set_event_config(&b, 0,
                              (PmuEventConfig) { PMU_EV_BIT(last), 0, 1 });
    pmu_bank_add_events(&a, 0, &counts);
    ck_assert_uint_eq(pmu_bank_get_headroom(&b, 0, last), 55);
    pmu_bank_add_events(&b, 0, &counts);
    ck_assert_uint_eq(bank.counter[0].value, 4);
    ck_assert(!a.overflowed && b.overflowed);
}
END_TEST

START_TEST(test_event_description)
{
    g_autofree char *sum = pmu_events_describe(PMU_EVS_ACCESS, PMU_EV(CALL), 1);
    g_autofree char *cycles = pmu_events_describe(PMU_EV(CYCLE) | PMU_EV(INSN),
                                                  0, 4);

    ck_assert_str_eq(sum, "loads + stores - calls");
    ck_assert_str_eq(cycles, "cycles, 4 slots each");
}
END_TEST

TCase *create_counter_tests(void)
{
    TCase *tests = tcase_create("counter");

    tcase_add_loop_test(tests, test_wraps_at_width, 1, 65);
    tcase_add_test(tests, test_detects_overflow_after_full_wrap);
    tcase_add_test(tests, test_overflow_mask_narrower_than_width);
    tcase_add_test(tests, test_overflows_into_top_bit);
    tcase_add_test(tests, test_saturates_at_maximum);
    tcase_add_test(tests, test_event_config_selects_events_and_levels);
    tcase_add_test(tests, test_two_configs_share_one_bank);
    tcase_add_test(tests, test_event_description);
    tcase_add_loop_test(tests, test_event_names_are_unique, 0, PMU_EV__MAX);
    return tests;
}
