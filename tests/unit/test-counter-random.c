/*
 * Property tests of random banks against a reference that counts single events
 *
 * The loop index of a test is its seed, and also selects the property.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/bank-config.h"
#include "suites.h"

#define SEED_COUNT      160
#define ITERATION_COUNT 200
#define COUNTER_COUNT   6
#define EVENT_COUNT     8
#define INSN_COUNT      40

static GRand *rng;
static PmuBank bank;
static PmuBankConfig config;

static unsigned get_random(unsigned limit)
{
    return g_rand_int_range(rng, 0, (int)limit);
}

static PmuCounterFormat generate_format(void)
{
    unsigned bits = 1 + get_random(get_random(2) ? 10 : 64);
    PmuCounterFormat format = pmu_make_wrapping_format(bits);

    switch (get_random(4)) {
    case 0:
        format.saturates = true;
        break;
    case 1:
        format.overflow_mask >>= get_random(bits);
        break;
    case 2:
        format.overflow_at = 1ull << (bits - 1);
        break;
    default:
        break;
    }
    return format;
}

/* Generate a bank whose counters are within 400 events of an overflow. */
static void generate_bank(void)
{
    pmu_bank_init(&bank, COUNTER_COUNT, pmu_make_wrapping_format(1));
    config = (PmuBankConfig) { &bank };
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        PmuCounter *counter = &bank.counter[i];

        counter->format = generate_format();
        pmu_counter_write(counter,
                          counter->format.overflow_at - get_random(400));
        pmu_bank_set_event_config(&config, i, (PmuEventConfig) {
            .events = get_random(256) & get_random(256),
            .levels = get_random(PMU_ALL_LEVELS + 1),
        });
    }
}

/*
 * This is the reference implementation: count one @event at @level in
 * @reference, and return the mask of the counters that overflow.
 */
static uint32_t count_event(PmuBank *reference, unsigned level, PmuEvent event)
{
    uint32_t overflow_mask = 0;

    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        PmuCounter *counter = &reference->counter[i];
        bool overflow;

        if (!(config.event_config[i].events >> event & 1) ||
            !(config.event_config[i].levels >> level & 1)) {
            continue;
        }
        if (counter->format.saturates) {
            overflow = counter->value == counter->format.mask;
            counter->value += !overflow;
        } else {
            counter->value = counter->value == counter->format.mask
                             ? 0 : counter->value + 1;
            overflow = (counter->value & counter->format.overflow_mask) ==
                       counter->format.overflow_at;
        }
        overflow_mask |= (uint32_t)overflow << i;
    }
    return overflow_mask;
}

static uint32_t count_events(PmuBank *reference, unsigned level, PmuEvent event,
                             uint64_t count)
{
    uint32_t overflow_mask = 0;

    while (count--) {
        overflow_mask |= count_event(reference, level, event);
    }
    return overflow_mask;
}

static void check_batched_counting(void)
{
    PmuBank reference = bank;
    unsigned level = get_random(PMU_LEVELS);
    PmuEventCounts counts = { 0 };
    uint32_t overflow_mask = 0;

    for (PmuEvent event = 0; event < EVENT_COUNT; event++) {
        counts.count[event] = get_random(150);
        overflow_mask |= count_events(&reference, level, event,
                                      counts.count[event]);
    }
    pmu_bank_add_events(&config, level, &counts);
    ck_assert_uint_eq(config.overflowed, overflow_mask);
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        ck_assert_uint_eq(bank.counter[i].value, reference.counter[i].value);
    }
}

static void check_headroom_is_exact(void)
{
    unsigned level = get_random(PMU_LEVELS);
    PmuEvent event = get_random(EVENT_COUNT);
    uint64_t headroom = pmu_bank_get_headroom(&config, level, event);

    ck_assert_uint_eq(count_events(&bank, level, event, MIN(headroom, 2000)),
                      0);
    if (headroom <= 2000) {
        ck_assert_uint_ne(count_event(&bank, level, event), 0);
    }
}

static void check_divided_headroom_is_safe(void)
{
    PmuEventCounts headroom[PMU_LEVELS];
    PmuHeadroomHint hint = { PMU_EVS_EXACT, get_random(256),
                             get_random(PMU_LEVELS) };
    uint32_t overflow_mask = 0;

    memset(headroom, 0xff, sizeof(headroom));
    pmu_bank_limit_headroom(&config, &hint, headroom);
    for (unsigned level = 0; level < PMU_LEVELS; level++) {
        for (PmuEvent event = 0; event < EVENT_COUNT; event++) {
            overflow_mask |= count_events(&bank, level, event,
                                          MIN(headroom[level].count[event],
                                              500));
        }
    }
    ck_assert_uint_eq(overflow_mask, 0);
}

static void check_safe_insn_count(void)
{
    PmuBank reference = bank;
    unsigned level = get_random(PMU_LEVELS), safe_count = UINT_MAX, count = 0;
    PmuInsnEvent insn_events[INSN_COUNT * EVENT_COUNT];

    for (unsigned i = 0; i < INSN_COUNT; i++) {
        PMU_FOREACH(event, get_random(256) | 1 << PMU_EV_INSN) {
            unsigned increment = event == PMU_EV_INSN ? 1 : 1 + get_random(8);

            if (count_events(&reference, level, event, increment)) {
                safe_count = MIN(safe_count, i);
            }
            insn_events[count++] = (PmuInsnEvent) { event, increment };
        }
    }
    ck_assert_uint_eq(pmu_bank_count_safe_insns(&config, level, insn_events,
                                                count),
                      safe_count);
}

static void (*const property_checks[])(void) = {
    check_batched_counting,
    check_headroom_is_exact,
    check_divided_headroom_is_safe,
    check_safe_insn_count,
};

START_TEST(test_properties)
{
    rng = g_rand_new_with_seed(_i);
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        generate_bank();
        property_checks[_i % G_N_ELEMENTS(property_checks)]();
    }
    g_rand_free(rng);
}
END_TEST

TCase *create_counter_random_tests(void)
{
    TCase *tests = tcase_create("counter-random");

    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, test_properties, 0, SEED_COUNT);
    return tests;
}
