/*
 * Simulation of cache coherence between vCPUs
 *
 * One direct-mapped directory tracks the recently written physical cache lines,
 * and the vCPUs that have accessed each since the write.  The replacement of an
 * entry models a write-back.  The directory is lock-free, so any thread may use
 * it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_UARCH_COHERENCE_H
#define HW_PMU_UARCH_COHERENCE_H

#include "hw/pmu/core/events.h"

/* The directory has as many lines as a 1 MiB L2 cache. */
#define PMU_DIRECTORY_LINES 16384

/* vCPUs whose indices are equal modulo this value count as one sharer. */
#define PMU_DIRECTORY_SHARERS 32

/* A zero-initialized directory is empty. */
typedef struct PmuDirectory {
    uint64_t entry[PMU_DIRECTORY_LINES];
} PmuDirectory;

/* The state of a line in other vCPUs' caches, relative to the accessor's. */
typedef enum PmuSnoop {
    /* No other vCPU has written the line since this vCPU accessed it. */
    PMU_SNOOP_NONE,
    /* Another vCPU has written the line, and a third has read it since. */
    PMU_SNOOP_SHARED,
    /* Another vCPU has written the line, and has the only copy. */
    PMU_SNOOP_MODIFIED,
} PmuSnoop;

/* Record an access by vCPU @cpu_index to physical line number @line. */
PmuSnoop pmu_directory_access(PmuDirectory *directory, unsigned cpu_index,
                              uint64_t line, bool is_store);

/*
 * Return the miss events of an access with the result @snoop.  @misses has the
 * events that it would cause without coherence.  @has_l2 is true if there is a
 * cache level between the L1 and the LLC.
 */
PmuEventSet pmu_snoop_get_events(PmuSnoop snoop, PmuEventSet misses,
                                 bool is_store, bool has_l2);

#endif
