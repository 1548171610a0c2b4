/*
 * Tests of the cache and TLB simulation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "hw/pmu/uarch/memory.h"
#include "suites.h"

#define COLD_LOAD \
    (PMU_EV(DTLB_LOAD_MISS) | PMU_EV(L1D_LOAD_MISS) | \
     PMU_EV(L2_LOAD_MISS) | PMU_EV(LLC_LOAD_MISS))

static PmuMemory memory;

/*
 * Use 64-byte lines, L1 caches of 2 sets of 2 ways, an LLC of 16 sets of 4
 * ways, and TLBs of 2 entries.
 */
static void set_up(void)
{
    memory = (PmuMemory) { .line_bits = 6 };
    pmu_cache_init(&memory.l1i, 4, 2);
    pmu_cache_init(&memory.l1d, 4, 2);
    pmu_cache_init(&memory.llc, 64, 4);
    pmu_cache_init(&memory.itlb, 2, 2);
    pmu_cache_init(&memory.dtlb, 2, 2);
    pmu_memory_init(&memory);
}

static void tear_down(void)
{
    pmu_memory_destroy(&memory);
}

static PmuEventSet simulate_access(uint64_t address, uint32_t flags)
{
    return pmu_memory_simulate(&memory, &(PmuMemAccess) { address, flags });
}

static PmuEventSet simulate_load(uint64_t address)
{
    return simulate_access(address, 8);
}

static PmuEventSet simulate_fetch(uint64_t address)
{
    return simulate_access(address | PMU_CODE_ADDRESS, PMU_MEM_FETCH | 1);
}

#define SET_COUNT 4
#define TAG_COUNT 2048

/* A reference LRU cache.  @last_use has each tag's timestamp, or 0. */
typedef struct ReferenceCache {
    unsigned ways, now, last_use[TAG_COUNT];
} ReferenceCache;

/*
 * Access @tag and return true on a miss.  A tag hits if fewer than @cache->ways
 * other tags of its set were accessed since its last access.
 */
static bool is_reference_miss(ReferenceCache *cache, unsigned tag)
{
    unsigned last = cache->last_use[tag], newer_count = 0;

    for (unsigned other = tag % SET_COUNT; other < TAG_COUNT; other +=
         SET_COUNT) {
        newer_count += cache->last_use[other] > last;
    }
    cache->last_use[tag] = ++cache->now;
    return !last || newer_count >= cache->ways;
}

/* The pages are spaced so that their lines collide in the fast-path table. */
START_TEST(test_lru_replacement)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(_i);
    unsigned bits = _i % 2 ? 4 : 6, ways = 1 + _i % 5;
    ReferenceCache tlb = { ways }, l1 = { 2 * ways }, llc = { 4 * ways };
    PmuEventSet seen = 0;

    tear_down();
    memory = (PmuMemory) { .line_bits = bits };
    pmu_cache_init(&memory.l1i, 4, 2);
    pmu_cache_init(&memory.itlb, 2, 2);
    pmu_cache_init(&memory.dtlb, (uint64_t)SET_COUNT * tlb.ways, tlb.ways);
    pmu_cache_init(&memory.l1d, (uint64_t)SET_COUNT * l1.ways, l1.ways);
    pmu_cache_init(&memory.llc, (uint64_t)SET_COUNT * llc.ways, llc.ways);
    pmu_memory_init(&memory);
    for (int i = 0; i < 5000; i++) {
        unsigned page = g_rand_int_range(rng, 0, 6 * ways);
        unsigned line = g_rand_int_range(rng, 0, 8), tag = page * 8 + line;
        uint64_t address = (page % SET_COUNT +
                            page / SET_COUNT * 64ull) << PMU_PAGE_BITS
                           | line / SET_COUNT << 11 | line % SET_COUNT << bits;
        PmuEventSet expected = is_reference_miss(&tlb, page)
                               ? PMU_EV(DTLB_LOAD_MISS) : 0;

        if (is_reference_miss(&l1, tag)) {
            expected |= is_reference_miss(&llc, tag)
                        ? COLD_LOAD & ~PMU_EV(DTLB_LOAD_MISS)
                                          : PMU_EV(L1D_LOAD_MISS);
        }
        ck_assert_uint_eq(simulate_load(address), expected);
        seen |= expected;
    }
    ck_assert_uint_eq(seen, COLD_LOAD);
}
END_TEST

START_TEST(test_miss_reaches_next_level)
{
    ck_assert_uint_eq(simulate_load(0), COLD_LOAD);
    ck_assert_uint_eq(simulate_load(56), 0);
    simulate_load(128);
    simulate_load(256);
    ck_assert_uint_eq(simulate_load(0), PMU_EV(L1D_LOAD_MISS));
    ck_assert_uint_eq(simulate_access(64, PMU_MEM_STORE | 1),
                      PMU_EV(L1D_STORE_MISS) | PMU_EV(L2_STORE_MISS) |
                      PMU_EV(LLC_STORE_MISS));
    ck_assert_uint_eq(simulate_load(64), 0);
}
END_TEST

/* Lines that are 256 bytes apart share a set in both the L1 and the L2. */
START_TEST(test_l2_between_l1_and_llc)
{
    pmu_cache_init(&memory.l2, 16, 4);
    ck_assert_uint_eq(simulate_load(0), COLD_LOAD);
    simulate_load(256);
    simulate_load(512);
    ck_assert_uint_eq(simulate_load(0), PMU_EV(L1D_LOAD_MISS));
    for (unsigned i = 1; i <= 4; i++) {
        simulate_load(256ull * i);
    }
    ck_assert_uint_eq(simulate_load(0),
                      PMU_EV(L1D_LOAD_MISS) | PMU_EV(L2_LOAD_MISS));

    ck_assert_int_eq(pmu_get_backend_penalty(simulate_load(0)), 0);
    pmu_memory_evict_data(&memory, 0, PMU_L1D | PMU_OUTER);
    ck_assert_int_eq(pmu_get_backend_penalty(simulate_load(0)), 12 + 28 + 172);
}
END_TEST

START_TEST(test_unaligned_access_fills_both_lines)
{
    ck_assert_uint_eq(simulate_load(60), COLD_LOAD);
    ck_assert_uint_eq(simulate_load(0) | simulate_load(64), 0);
}
END_TEST

START_TEST(test_code_and_data_are_separate)
{
    simulate_load(0);
    ck_assert_uint_eq(simulate_fetch(0),
                      PMU_EV(ITLB_MISS) | PMU_EV(L1I_MISS) |
                      PMU_EV(L2_FETCH_MISS) | PMU_EV(LLC_FETCH_MISS));
    ck_assert_uint_eq(simulate_fetch(63), 0);
}
END_TEST

START_TEST(test_only_upper_half_is_shared)
{
    uint64_t kernel = 0xffff888000000040;

    simulate_load(0);
    simulate_load(kernel);
    pmu_memory_set_address_space(&memory, 0x1000, memory.kernel_base);
    ck_assert_uint_eq(simulate_load(0), COLD_LOAD);
    ck_assert_uint_eq(simulate_load(kernel), PMU_EV(DTLB_LOAD_MISS));
    pmu_memory_set_address_space(&memory, 0, memory.kernel_base);
    ck_assert_uint_eq(simulate_load(0), PMU_EV(DTLB_LOAD_MISS));
}
END_TEST

START_TEST(test_access_fills_fast_path)
{
    PmuMemAccess accesses[] = { { 0, 8 }, { 56, 8 }, { 60, 8 }, { 0, 8 } };

    ck_assert_ptr_eq(pmu_memory_simulate_hits(&memory, accesses, accesses + 4),
                     accesses);
    simulate_load(8);
    ck_assert_ptr_eq(pmu_memory_simulate_hits(&memory, accesses, accesses + 4),
                     accesses + 2);
}
END_TEST

/*
 * The kernel addresses of POWER and of 32-bit guests do not start with a long
 * run of 1 bits.
 */
START_TEST(test_kernel_addresses_are_shared)
{
    uint64_t kernel = _i ? 0xc0001000 : 0xc000000000001000;

    pmu_memory_set_address_space(&memory, 1, _i ? 0xc0000000 : 1ull << 63);
    ck_assert_uint_eq(simulate_load(kernel), COLD_LOAD);
    pmu_memory_set_address_space(&memory, 2, memory.kernel_base);
    ck_assert_uint_eq(simulate_load(kernel), PMU_EV(DTLB_LOAD_MISS));
}
END_TEST

START_TEST(test_eviction_removes_one_line)
{
    simulate_load(0x1000);
    simulate_load(0x1080);
    pmu_memory_evict_data(&memory, 0x1008, PMU_L1D);
    ck_assert_uint_eq(simulate_load(0x1080), 0);
    ck_assert_uint_eq(simulate_load(0x1000), PMU_EV(L1D_LOAD_MISS));
    pmu_memory_evict_data(&memory, 0x1000, PMU_L1D | PMU_OUTER);
    ck_assert_uint_eq(simulate_load(0x1000),
                      COLD_LOAD & ~PMU_EV(DTLB_LOAD_MISS));

    simulate_fetch(0x1000);
    pmu_memory_evict_code(&memory, 0x1000, PMU_L1I);
    ck_assert_uint_eq(simulate_fetch(0x1000), PMU_EV(L1I_MISS));

    simulate_load(0x1040);
    pmu_memory_evict_offset(&memory, 0x777040);
    ck_assert_uint_eq(simulate_load(0x1000), 0);
    ck_assert_uint_eq(simulate_load(0x1040), PMU_EV(L1D_LOAD_MISS));
}
END_TEST

TCase *create_memory_tests(void)
{
    TCase *tests = tcase_create("memory");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, test_lru_replacement, 0, 10);
    tcase_add_test(tests, test_miss_reaches_next_level);
    tcase_add_test(tests, test_l2_between_l1_and_llc);
    tcase_add_test(tests, test_unaligned_access_fills_both_lines);
    tcase_add_test(tests, test_code_and_data_are_separate);
    tcase_add_test(tests, test_only_upper_half_is_shared);
    tcase_add_loop_test(tests, test_kernel_addresses_are_shared, 0, 2);
    tcase_add_test(tests, test_eviction_removes_one_line);
    tcase_add_test(tests, test_access_fills_fast_path);
    return tests;
}
