/*
 * Counters and counter banks
 *
 * This module implements the width and overflow arithmetic of every PMU.  It is
 * independent of events, registers, CPUs and time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_COUNTER_H
#define HW_PMU_CORE_COUNTER_H

#define PMU_MAX_COUNTERS 32

/**
 * PmuCounterFormat: the width and the overflow condition of a counter
 * @mask: the implemented bits
 * @overflow_mask: the low bits that the overflow condition tests
 * @overflow_at: the value of the @overflow_mask bits at which it overflows
 * @saturates: the counter stops at @mask instead of wrapping, and overflows
 *     whenever it loses an event
 */
typedef struct PmuCounterFormat {
    uint64_t mask;
    uint64_t overflow_mask;
    uint64_t overflow_at;
    bool saturates;
} PmuCounterFormat;

/* Return the format of a @bits-bit counter (1 to 64) that overflows at wrap. */
static inline PmuCounterFormat pmu_make_wrapping_format(unsigned bits)
{
    uint64_t mask = UINT64_MAX >> (64 - bits);

    return (PmuCounterFormat) { .mask = mask, .overflow_mask = mask };
}

typedef struct PmuCounter {
    uint64_t value;
    PmuCounterFormat format;
} PmuCounter;

/* The @size counters of one unit.  Bit N of a counter mask is @counter[N]. */
typedef struct PmuBank {
    PmuCounter counter[PMU_MAX_COUNTERS];
    uint32_t size;
} PmuBank;

/* Set @counter to @value, truncated to the counter's width. */
void pmu_counter_write(PmuCounter *counter, uint64_t value);

/* Return the largest count that can be added to @counter without overflow. */
uint64_t pmu_counter_get_headroom(const PmuCounter *counter);

/* Add @count to @counter, and return true if it overflowed at least once. */
bool pmu_counter_add(PmuCounter *counter, uint64_t count);

/* Give @bank @size counters of the given @format, each with the value 0. */
void pmu_bank_init(PmuBank *bank, unsigned size, PmuCounterFormat format);

/* Set every counter of @bank to 0. */
void pmu_bank_reset(PmuBank *bank);

#endif
