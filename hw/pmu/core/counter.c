/*
 * Counters and counter banks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/counter.h"

void pmu_counter_write(PmuCounter *counter, uint64_t value)
{
    counter->value = value & counter->format.mask;
}

uint64_t pmu_counter_get_headroom(const PmuCounter *counter)
{
    const PmuCounterFormat *format = &counter->format;

    if (format->saturates) {
        return format->mask - counter->value;
    }
    return (format->overflow_at - 1 - counter->value) & format->overflow_mask;
}

bool pmu_counter_add(PmuCounter *counter, uint64_t count)
{
    bool overflow = count > pmu_counter_get_headroom(counter);

    if (overflow && counter->format.saturates) {
        counter->value = counter->format.mask;
    } else {
        pmu_counter_write(counter, counter->value + count);
    }
    return overflow;
}

void pmu_bank_init(PmuBank *bank, unsigned size, PmuCounterFormat format)
{
    assert(size <= PMU_MAX_COUNTERS);
    *bank = (PmuBank) { .size = size };
    for (unsigned i = 0; i < size; i++) {
        bank->counter[i].format = format;
    }
}

void pmu_bank_reset(PmuBank *bank)
{
    for (unsigned i = 0; i < bank->size; i++) {
        bank->counter[i].value = 0;
    }
}
