/*
 * Simulation of cache coherence between vCPUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/atomic.h"
#include "hw/pmu/uarch/coherence.h"

/* From bit 0 up, an entry has one bit per sharer, MODIFIED, and the tag. */
#define MODIFIED  (1ull << PMU_DIRECTORY_SHARERS)
#define TAG_SHIFT (PMU_DIRECTORY_SHARERS + 1)

PmuSnoop pmu_directory_access(PmuDirectory *directory, unsigned cpu_index,
                              uint64_t line, bool is_store)
{
    uint64_t *entry = &directory->entry[line % PMU_DIRECTORY_LINES];
    uint64_t tag = line / PMU_DIRECTORY_LINES << TAG_SHIFT;
    uint64_t sharer = 1ull << cpu_index % PMU_DIRECTORY_SHARERS;
    uint64_t old, new;
    bool is_stale;

    do {
        old = qatomic_read(entry);
        is_stale = old && !((old ^ tag) >> TAG_SHIFT) && !(old & sharer);
        new = is_store ? tag | MODIFIED | sharer
                       : is_stale ? (old & ~MODIFIED) | sharer : old;
    } while (new != old && qatomic_cmpxchg(entry, old, new) != old);

    if (!is_stale) {
        return PMU_SNOOP_NONE;
    }
    return old & MODIFIED ? PMU_SNOOP_MODIFIED : PMU_SNOOP_SHARED;
}

PmuEventSet pmu_snoop_get_events(PmuSnoop snoop, PmuEventSet misses,
                                 bool is_store, bool has_l2)
{
    PmuEventSet events = PMU_EVS_L1D_MISS |
                         (has_l2 ? PMU_EVS_L2_DATA_MISS : 0) |
                         (snoop == PMU_SNOOP_MODIFIED ? PMU_EVS_PEER : 0);

    if (snoop == PMU_SNOOP_NONE) {
        return misses;
    }
    return (misses & PMU_EVS_DTLB_MISS) |
           (events & (is_store ? PMU_EVS_OF_STORE : PMU_EVS_OF_LOAD));
}
