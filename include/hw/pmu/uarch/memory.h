/*
 * Simulation of a CPU's caches and TLBs
 *
 * The hierarchy has split L1 caches and TLBs, and a unified L2 and last-level
 * cache (LLC).  All are set-associative with LRU replacement, allocate on
 * writes and do not prefetch.  Each level sees only the misses of the previous
 * one, and no level invalidates lines in another.
 *
 * Nearly all accesses hit in both the L1 and the TLB.  Their entries therefore
 * never move, and carry a timestamp of their last use.  A fast-path table maps
 * an address directly to the two timestamps that a hit must update.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_UARCH_MEMORY_H
#define HW_PMU_UARCH_MEMORY_H

#include "hw/pmu/core/events.h"

#define PMU_PAGE_BITS         12
#define PMU_MIN_LINE_BITS     4
#define PMU_FAST_PATH_ENTRIES 4096
#define PMU_PAGE_HINTS        1024

/* These bits mark a physical code address; no virtual address has them. */
#define PMU_CODE_ADDRESS (0x4080ull << 48)

/* PmuMemAccess.flags.  Bits from PMU_MEM_FLAG_BITS up belong to the caller. */
#define PMU_MEM_SIZE_MASK 0x0ff
#define PMU_MEM_STORE     0x100
#define PMU_MEM_FETCH     0x200
#define PMU_MEM_FLAG_BITS 10

/* An access to simulate.  The @address of a fetch has PMU_CODE_ADDRESS set. */
typedef struct PmuRequest {
    uint64_t address;
    uint32_t flags;
} PmuMemAccess;

/**
 * PmuCache: one cache or TLB
 * @tags: the tag of each entry, or 0 if it is invalid.  In the L2 and the LLC,
 *     each set is ordered from the most to the least recently used.
 * @base_index: for an L1 or a TLB, the index of its first entry in
 *     PmuMemory.timestamps
 */
typedef struct PmuCache {
    uint64_t *tags;
    uint64_t set_mask;
    uint32_t ways;
    uint32_t base_index;
} PmuCache;

/**
 * PmuFastPathEntry: a line that is present in both an L1 and a TLB
 * @address: the address of the line's first byte
 * @line_index, @page_index: the indices in PmuMemory.timestamps of the L1 entry
 *     and the TLB entry
 */
typedef struct PmuFastPathEntry {
    uint64_t address;
    uint32_t line_index, page_index;
} PmuFastPathEntry;

/**
 * PmuMemory: the caches and TLBs of one vCPU
 * @l2: has 0 ways if @llc is the second level; an LLC miss is then also counted
 *     as an L2 miss
 * @line_bits: the base-2 logarithm of the line size
 * @now: the current timestamp, which each access increments
 * @timestamps: for each TLB or L1 entry, the value of @now at its last use
 * @line_masks: for each TLB entry, the mask of the lines in its page that may
 *     have a fast-path entry
 * @page_hint: for the DTLB and the ITLB, the entry in which a page number was
 *     last found
 * @address_space: the address space that data addresses belong to
 * @kernel_base: the lowest address that all address spaces share
 * @space_tag: the tag bits that distinguish @address_space from the others
 */
typedef struct PmuMemory {
    PmuFastPathEntry fast_path[PMU_FAST_PATH_ENTRIES];
    PmuCache l1i, l1d, l2, llc, itlb, dtlb;
    unsigned line_bits;
    uint64_t now;
    uint64_t *timestamps;
    uint64_t *line_masks;
    uint16_t page_hint[2][PMU_PAGE_HINTS];
    uint64_t address_space;
    uint64_t kernel_base;
    uint64_t space_tag;
} PmuMemory;

/* The caches from which a maintenance instruction can evict a line. */
typedef enum PmuCaches {
    PMU_L1D = 1 << 0,
    PMU_L1I = 1 << 1,
    /* The outer caches are the L2 and the LLC. */
    PMU_OUTER = 1 << 2,
} PmuCaches;

/* Allocate @cache.  @entry_count / @ways must be a power of two. */
void pmu_cache_init(PmuCache *cache, uint64_t entry_count, uint32_t ways);

/* Initialize @memory, after its caches and @memory->line_bits are set up. */
void pmu_memory_init(PmuMemory *memory);
void pmu_memory_reset(PmuMemory *memory);
void pmu_memory_destroy(PmuMemory *memory);

/* Switch to @address_space, and flush both TLBs. */
void pmu_memory_set_address_space(PmuMemory *memory, uint64_t address_space,
                                  uint64_t kernel_base);

/*
 * Simulate the accesses from @access up to @end for as long as they hit in the
 * fast-path table.  Return the first access that does not, or @end.
 */
static inline const PmuMemAccess *
pmu_memory_simulate_hits(PmuMemory *memory, const PmuMemAccess *access,
                         const PmuMemAccess *end)
{
    unsigned line_bits = memory->line_bits;
    uint64_t now = memory->now, *timestamps = memory->timestamps;

    for (; access < end; access++) {
        uint64_t line = access->address >> line_bits;
        const PmuFastPathEntry *entry =
            &memory->fast_path[line % PMU_FAST_PATH_ENTRIES];
        uint64_t offset = access->address - entry->address;

        if (offset + (access->flags & PMU_MEM_SIZE_MASK) > 1ull << line_bits) {
            break;
        }
        timestamps[entry->line_index] = timestamps[entry->page_index] = ++now;
    }
    memory->now = now;
    return access;
}

/*
 * Simulate @access without the fast path, and return its miss events.  An
 * access that spans two lines causes each event at most once.
 */
PmuEventSet pmu_memory_simulate_slow(PmuMemory *memory,
                                     const PmuMemAccess *access);

/* Simulate @access, by the fast path if possible, and return its misses. */
static inline PmuEventSet pmu_memory_simulate(PmuMemory *memory,
                                              const PmuMemAccess *access)
{
    return pmu_memory_simulate_hits(memory, access, access + 1) == access
           ? pmu_memory_simulate_slow(memory, access) : 0;
}

/* Evict the data or code line that contains @address from @caches. */
void pmu_memory_evict_data(PmuMemory *memory, uint64_t address,
                           PmuCaches caches);
void pmu_memory_evict_code(PmuMemory *memory, uint64_t address,
                           PmuCaches caches);

/* Evict every L1D set that can hold a line at the page offset of @address. */
void pmu_memory_evict_offset(PmuMemory *memory, uint64_t address);

/* Evict every line from @caches. */
void pmu_memory_evict_all(PmuMemory *memory, PmuCaches caches);

#endif
