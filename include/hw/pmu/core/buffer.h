/*
 * Access to the buffers in guest memory to which a PMU writes sample records
 *
 * Addresses are virtual, and are translated with PmuIsa.get_buffer_mmu_index.
 * An access succeeds only on RAM that the guest's page tables let it access,
 * and may span at most two pages.  It never raises a guest exception: on a
 * fault it returns false and writes nothing.
 *
 * A recording contains the accesses that are made inside a transaction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_BUFFER_H
#define HW_PMU_CORE_BUFFER_H

#include "hw/pmu/core/cpu.h"

#define PMU_BUFFER_MAX_WORDS 4

/**
 * PmuBufferTransfer: one access to a buffer, as observers see it
 * @words, @word_count: the data of a load; @word_count is 0 for a store
 * @succeeded: the access did not fault
 */
typedef struct PmuBufferTransfer {
    uint64_t address;
    uint64_t words[PMU_BUFFER_MAX_WORDS];
    unsigned word_count;
    bool succeeded;
} PmuBufferTransfer;

/* Read @count little-endian 64-bit values at @address into @words. */
bool pmu_buffer_load(PmuCpu *pmu, uint64_t address, uint64_t *words,
                     unsigned count);

/* Write the @size bytes at @bytes to @address. */
bool pmu_buffer_store(PmuCpu *pmu, uint64_t address, void *bytes, size_t size);

#endif
