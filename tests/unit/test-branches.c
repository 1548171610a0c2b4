/*
 * Tests of the branch ring
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/sampling/branches.h"
#include "suites.h"

static void record_branch(PmuBranchRing *ring, PmuBranchKind kind,
                          unsigned level,
                          uint64_t from)
{
    pmu_branches_record(ring, &(PmuBranch) { from, .kind = kind,
                                             .level = level });
}

START_TEST(test_ring_applies_filter)
{
    PmuBranchRing ring = { .depth = 4, .levels = 2, .is_call_stack = _i,
                           .kinds = (uint8_t)~(1 << PMU_BRANCH_JUMP) };

    for (uint64_t from = 1; from <= 5; from++) {
        record_branch(&ring, PMU_BRANCH_CALL, 1, from);
    }
    record_branch(&ring, PMU_BRANCH_CALL, 0, 6);
    record_branch(&ring, PMU_BRANCH_JUMP, 1, 7);
    record_branch(&ring, PMU_BRANCH_RETURN, 1, 8);
    ck_assert_uint_eq(ring.top, _i ? 0 : 2);
    ck_assert_uint_eq(ring.entry[ring.top].from, _i ? 4 : 8);
    ck_assert_uint_eq(ring.entry[1].from, _i ? 0 : 5);
}
END_TEST

START_TEST(test_batch_equals_individual_records)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(_i);
    PmuBranchRing individual = { .depth = 8, .levels = 2,
                                 .is_call_stack = _i % 3 == 0,
                                 .kinds = g_rand_int_range(rng, 1, 128) };
    PmuBranchRing batched = individual;
    PmuBranch branches[200] = { 0 };

    for (unsigned i = 0; i < 10u * _i; i++) {
        branches[i].from = i + 1;
        branches[i].kind = g_rand_int_range(rng, 0, PMU_BRANCH__MAX);
        branches[i].level = g_rand_boolean(rng);
        pmu_branches_record(&individual, &branches[i]);
    }
    pmu_branches_record_all(&batched, branches, 10ul * _i);
    ck_assert_uint_eq(batched.top, individual.top);
    for (unsigned i = 0; i < individual.depth; i++) {
        ck_assert_uint_eq(batched.entry[i].from, individual.entry[i].from);
    }
}
END_TEST

TCase *create_branch_tests(void)
{
    TCase *tests = tcase_create("branch");

    tcase_add_loop_test(tests, test_ring_applies_filter, 0, 2);
    tcase_add_loop_test(tests, test_batch_equals_individual_records, 0, 20);
    return tests;
}
