/*
 * Tests of the sampler
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/sampling/sampler.h"
#include "suites.h"

START_TEST(test_sample_has_slowest_load_and_store)
{
    const PmuDataAccess accesses[] = {
        { PMU_EV(STORE), 1 }, { PMU_EV(LOAD) | PMU_EV(L1D_LOAD_MISS), 2 },
        { PMU_EV(LOAD), 3 }, { PMU_EV(STORE), 4 },
    };
    PmuSampler sampler = { 0 };

    pmu_sampler_start_sample(&sampler, 100, 104, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(accesses); i++) {
        pmu_sampler_add_access(&sampler, &accesses[i]);
        ck_assert_uint_eq(sampler.sample.access.address, i ? 2 : 1);
    }
    ck_assert_uint_eq(sampler.sample.store.address, 4);
}
END_TEST

START_TEST(test_fallthrough_is_not_taken)
{
    const PmuEventSet branch = PMU_EV(BRANCH) | PMU_EV(CONDITIONAL);
    PmuSampler sampler = { 0 };

    pmu_sampler_start_sample(&sampler, 100, 104, 0, branch | PMU_EV(TAKEN));
    pmu_sampler_set_next_pc(&sampler, _i ? 200 : 104);
    ck_assert(sampler.sample.events == (branch | (_i ? PMU_EV(TAKEN) : 0)));
    ck_assert_uint_eq(sampler.sample.next, _i ? 200 : 104);
}
END_TEST

TCase *create_sampling_tests(void)
{
    TCase *tests = tcase_create("sampling");

    tcase_add_test(tests, test_sample_has_slowest_load_and_store);
    tcase_add_loop_test(tests, test_fallthrough_is_not_taken, 0, 2);
    return tests;
}
