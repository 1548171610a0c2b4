/*
 * Seeded random register accesses and events, for the pmu-stress qtest command
 *
 * These run inside QEMU, because a million operations over the qtest protocol
 * would take a minute.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/monitor/stress.h"

static uint64_t generate_random_bits(GRand *random)
{
    return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
}

/*
 * Return a mutation of @old_value or a boundary value.  A uniformly random
 * value would nearly always set reserved bits and be far from an overflow.
 */
static uint64_t generate_value(GRand *random, uint64_t old_value)
{
    unsigned bit = g_rand_int_range(random, 0, 64);

    switch (g_rand_int_range(random, 0, 6)) {
    case 0:
        return old_value ^ (1ull << bit);
    case 1:
        return old_value ^ (generate_random_bits(random) & 0xff) << (bit & ~3);
    case 2:
        return (1ull << bit) - g_rand_int_range(random, 0, 4);
    case 3:
        return -(uint64_t)g_rand_int_range(random, 0, 4);
    default:
        return generate_random_bits(random) >> bit;
    }
}

/*
 * Return @value with one of the model's event @codes at a plausible bit
 * position, because most random codes select no event.
 */
static uint64_t insert_event_code(GRand *random, GArray *codes, uint64_t value)
{
    uint64_t code = g_array_index(codes, PmuEventCode,
                                  g_rand_int_range(random, 0, codes->len)).code;
    unsigned shift = g_rand_boolean(random) ? 0
                                            : g_rand_int_range(random, 0, 32);

    return deposit64(value, shift, 16, code);
}

void pmu_run_stress(PmuCpu *pmu, const PmuRegisterSpace *space,
                    const uint32_t *indices, unsigned index_count,
                    uint32_t seed, uint64_t operation_count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) codes = g_array_new(false, false, sizeof(PmuEventCode));
    int level_count = ctpop8(pmu->state->requirements.levels);

    if (pmu->ops->list_events) {
        pmu->ops->list_events(pmu, codes);
    }

    while (operation_count--) {
        uint32_t index = indices[g_rand_int_range(random, 0, index_count)];
        unsigned choice = g_rand_int_range(random, 0, 8);
        uint64_t value = 0;

        if (choice < 2) {
            PmuEventSet events = choice ? pmu->state->requirements.events : 0;
            PmuEvent event;

            do {
                event = g_rand_int_range(random, 0, PMU_EV__MAX);
            } while (events && !(events & PMU_EV_BIT(event)));
            pmu_cpu_inject_event(pmu, g_rand_int_range(random, 0, level_count),
                                 event, generate_value(random, 0));
            continue;
        }

        space->read(pmu, index, &value);
        if (choice == 2 && codes->len) {
            space->write(pmu, index, insert_event_code(random, codes, value));
        } else if (choice > 3) {
            space->write(pmu, index, generate_value(random, value));
        }
    }
}
