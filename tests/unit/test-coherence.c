/*
 * Tests of the cache coherence simulation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/coherence.h"
#include "suites.h"

static PmuDirectory directory;

static PmuSnoop read_line(unsigned cpu, uint64_t line)
{
    return pmu_directory_access(&directory, cpu, line, false);
}

static PmuSnoop write_line(unsigned cpu, uint64_t line)
{
    return pmu_directory_access(&directory, cpu, line, true);
}

START_TEST(test_only_first_reader_snoops_modified)
{
    ck_assert_int_eq(read_line(1, 0), PMU_SNOOP_NONE);
    ck_assert_int_eq(write_line(0, 0), PMU_SNOOP_NONE);
    ck_assert_int_eq(read_line(0, 0), PMU_SNOOP_NONE);
    ck_assert_int_eq(read_line(1, 0), PMU_SNOOP_MODIFIED);
    ck_assert_int_eq(read_line(1, 0), PMU_SNOOP_NONE);
    ck_assert_int_eq(read_line(31, 0), PMU_SNOOP_SHARED);
    ck_assert_int_eq(read_line(0, 0), PMU_SNOOP_NONE);

    /* A write invalidates the line in all other vCPUs. */
    ck_assert_int_eq(write_line(1, 0), PMU_SNOOP_NONE);
    ck_assert_int_eq(write_line(0, 0), PMU_SNOOP_MODIFIED);
    ck_assert_int_eq(read_line(31, 0), PMU_SNOOP_MODIFIED);
}
END_TEST

START_TEST(test_only_write_replaces_entry)
{
    const uint64_t line = 5, conflicting = line + PMU_DIRECTORY_LINES;

    write_line(0, line);
    ck_assert_int_eq(read_line(1, conflicting), PMU_SNOOP_NONE);
    ck_assert_int_eq(write_line(1, line), PMU_SNOOP_MODIFIED);
    ck_assert_int_eq(write_line(0, conflicting), PMU_SNOOP_NONE);
    ck_assert_int_eq(read_line(2, line), PMU_SNOOP_NONE);
}
END_TEST

START_TEST(test_snoop_hit_replaces_llc_miss)
{
    PmuEventSet cold_misses = PMU_EV(DTLB_LOAD_MISS) | PMU_EV(L1D_LOAD_MISS) |
                       PMU_EV(L2_LOAD_MISS) | PMU_EV(LLC_LOAD_MISS);

    ck_assert(pmu_snoop_get_events(PMU_SNOOP_NONE, cold_misses, false, true) ==
              cold_misses);
    ck_assert(pmu_snoop_get_events(PMU_SNOOP_MODIFIED, cold_misses, false,
                                   true) ==
              (cold_misses ^ PMU_EV(LLC_LOAD_MISS) ^ PMU_EV(PEER_LOAD)));
    ck_assert(pmu_snoop_get_events(PMU_SNOOP_SHARED, 0, true, false) ==
              PMU_EV(L1D_STORE_MISS));
}
END_TEST

TCase *create_coherence_tests(void)
{
    TCase *tests = tcase_create("coherence");

    tcase_add_test(tests, test_only_first_reader_snoops_modified);
    tcase_add_test(tests, test_only_write_replaces_entry);
    tcase_add_test(tests, test_snoop_hit_replaces_llc_miss);
    return tests;
}
