/*
 * Simulation of a CPU's caches and TLBs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/memory.h"

/* PmuMemory.space_tag starts above the line numbers of a 48-bit space. */
#define SPACE_TAG_SHIFT (48 - PMU_MIN_LINE_BITS)

/* A way's number fits in this many bits. */
#define WAY_BITS 6

/* The event that a miss in each structure causes, for one type of access. */
typedef struct MissEvents {
    PmuEventSet tlb, l1, l2, llc;
} MissEvents;

static const MissEvents load_misses = {
    PMU_EV(DTLB_LOAD_MISS), PMU_EV(L1D_LOAD_MISS), PMU_EV(L2_LOAD_MISS),
    PMU_EV(LLC_LOAD_MISS)
};

static const MissEvents store_misses = {
    PMU_EV(DTLB_STORE_MISS), PMU_EV(L1D_STORE_MISS), PMU_EV(L2_STORE_MISS),
    PMU_EV(LLC_STORE_MISS)
};

static const MissEvents fetch_misses = {
    PMU_EV(ITLB_MISS), PMU_EV(L1I_MISS), PMU_EV(L2_FETCH_MISS),
    PMU_EV(LLC_FETCH_MISS)
};

void pmu_cache_init(PmuCache *cache, uint64_t entry_count, uint32_t ways)
{
    uint64_t set_count = entry_count / ways;

    assert(set_count && !(set_count & (set_count - 1)));
    assert(ways <= 1 << WAY_BITS);
    cache->tags = g_new0(uint64_t, entry_count);
    cache->set_mask = set_count - 1;
    cache->ways = ways;
}

static uint32_t get_entry_count(const PmuCache *cache)
{
    return (cache->set_mask + 1) * cache->ways;
}

/* Return the index of the first entry of the set that @tag maps to. */
static uint32_t get_set_start(const PmuCache *cache, uint64_t tag)
{
    return (tag & cache->set_mask) * cache->ways;
}

/* The functions in this section operate on the L2 and the LLC. */

static void flush_ordered_cache(PmuCache *cache)
{
    for (uint32_t set = 0; set < get_entry_count(cache); set += cache->ways) {
        /* Writing to an unused set would make the host allocate its page. */
        if (cache->tags[set]) {
            memset(&cache->tags[set], 0, cache->ways * sizeof(*cache->tags));
        }
    }
}

/* Move or insert @tag at the front of its set, and return true on a hit. */
static bool access_ordered_cache(PmuCache *cache, uint64_t tag)
{
    uint64_t *set = &cache->tags[get_set_start(cache, tag)];
    uint64_t *end = set + cache->ways;

    for (uint64_t newer = tag; set < end; set++) {
        uint64_t older = *set;

        *set = newer;
        if (older == tag) {
            return true;
        }
        newer = older;
    }
    return false;
}

static void evict_from_ordered_cache(PmuCache *cache, uint64_t tag)
{
    uint32_t set = get_set_start(cache, tag), kept_count = 0;

    for (uint32_t way = 0; way < cache->ways; way++) {
        if (cache->tags[set + way] != tag) {
            cache->tags[set + kept_count++] = cache->tags[set + way];
        }
    }
    if (kept_count < cache->ways) {
        cache->tags[set + kept_count] = 0;
    }
}

/* Access @line_tag after an L1 miss, and return the further miss events. */
static PmuEventSet access_l2_and_llc(PmuMemory *memory, uint64_t line_tag,
                                     const MissEvents *misses)
{
    bool has_l2 = memory->l2.ways;

    if (has_l2 && access_ordered_cache(&memory->l2, line_tag)) {
        return 0;
    }
    if (access_ordered_cache(&memory->llc, line_tag)) {
        return has_l2 ? misses->l2 : 0;
    }
    return misses->l2 | misses->llc;
}

/*
 * The functions in this section operate on the L1 caches and the TLBs.  A
 * fast-path entry must be invalidated when its line or its page is evicted.
 */

/* Give entry @slot an address far from every address that selects it. */
static void invalidate_fast_path(PmuMemory *memory, unsigned slot)
{
    memory->fast_path[slot].address =
        (uint64_t)(slot ^ PMU_FAST_PATH_ENTRIES / 2) << memory->line_bits;
}

static void evict_l1_entry(PmuMemory *memory, PmuCache *cache, uint32_t entry)
{
    unsigned slot = cache->tags[entry] % PMU_FAST_PATH_ENTRIES;
    uint32_t index = cache->base_index + entry;

    if (memory->fast_path[slot].line_index == index) {
        invalidate_fast_path(memory, slot);
    }
    cache->tags[entry] = memory->timestamps[index] = 0;
}

static void evict_tlb_entry(PmuMemory *memory, PmuCache *tlb, uint32_t entry)
{
    unsigned lines_per_page = 1 << (PMU_PAGE_BITS - memory->line_bits);
    uint32_t index = tlb->base_index + entry;

    PMU_FOREACH(bit, memory->line_masks[index]) {
        /* If a page has over 64 lines, each bit stands for several of them. */
        for (unsigned line = bit; line < lines_per_page; line += 64) {
            unsigned slot = (tlb->tags[entry] * lines_per_page + line) %
                            PMU_FAST_PATH_ENTRIES;

            if (memory->fast_path[slot].page_index == index) {
                invalidate_fast_path(memory, slot);
            }
        }
    }
    memory->timestamps[index] = memory->line_masks[index] = 0;
    tlb->tags[entry] = 0;
}

static void evict_all_entries(PmuMemory *memory, PmuCache *cache,
                              void (*evict)(PmuMemory *, PmuCache *, uint32_t))
{
    for (uint32_t entry = 0; entry < get_entry_count(cache); entry++) {
        if (cache->tags[entry]) {
            evict(memory, cache, entry);
        }
    }
}

/* Return the entry that has @tag, or else the LRU entry of its set. */
static uint32_t find_entry(const PmuMemory *memory, const PmuCache *cache,
                           uint64_t tag)
{
    uint32_t set = get_set_start(cache, tag);
    const uint64_t *timestamps = &memory->timestamps[cache->base_index + set];
    const uint64_t *tags = &cache->tags[set];
    uint64_t oldest = UINT64_MAX;

    for (uint64_t way = 0; way < cache->ways; way++) {
        if (tags[way] == tag) {
            return set + way;
        }
        oldest = MIN(oldest, timestamps[way] << WAY_BITS | way);
    }
    return set + oldest % (1 << WAY_BITS);
}

/*
 * Return the tag of the block of 2^@bits bytes that contains @address.  Data is
 * tagged by virtual address and, below the kernel's base, by address space.
 * Code is tagged by physical address.
 */
static uint64_t make_tag(const PmuMemory *memory, uint64_t address,
                         bool is_code, unsigned bits)
{
    uint64_t space_tag = address < memory->kernel_base ? memory->space_tag
                                                       : 1ull << 61;

    return address >> bits | (is_code ? 1ull << 62 : space_tag);
}

/* Access the line that contains @address, and return the miss events. */
static PmuEventSet access_line(PmuMemory *memory, uint64_t address,
                               uint32_t flags)
{
    bool is_code = flags & PMU_MEM_FETCH, is_store = flags & PMU_MEM_STORE;
    const MissEvents *misses = is_code ? &fetch_misses :
                               is_store ? &store_misses : &load_misses;
    PmuCache *tlb = is_code ? &memory->itlb : &memory->dtlb;
    PmuCache *l1 = is_code ? &memory->l1i : &memory->l1d;
    unsigned bits = memory->line_bits;
    uint64_t page_tag = make_tag(memory, address, is_code, PMU_PAGE_BITS);
    uint64_t line_tag = make_tag(memory, address, is_code, bits);
    uint16_t *hint = &memory->page_hint[is_code][page_tag % PMU_PAGE_HINTS];
    uint32_t entry = find_entry(memory, l1, line_tag);
    uint32_t line_index, page_index;
    PmuEventSet events = 0;

    if (tlb->tags[*hint] != page_tag) {
        *hint = find_entry(memory, tlb, page_tag);
        if (tlb->tags[*hint] != page_tag) {
            evict_tlb_entry(memory, tlb, *hint);
            tlb->tags[*hint] = page_tag;
            events = misses->tlb;
        }
    }
    if (l1->tags[entry] != line_tag) {
        evict_l1_entry(memory, l1, entry);
        l1->tags[entry] = line_tag;
        events |= misses->l1 | access_l2_and_llc(memory, line_tag, misses);
    }

    line_index = l1->base_index + entry;
    page_index = tlb->base_index + *hint;
    memory->fast_path[line_tag % PMU_FAST_PATH_ENTRIES] =
        (PmuFastPathEntry) { address >> bits << bits, line_index, page_index };
    memory->timestamps[line_index] = memory->timestamps[page_index] =
        ++memory->now;
    memory->line_masks[page_index] |=
        1ull << (address % (1 << PMU_PAGE_BITS) >> bits) % 64;
    return events;
}

QEMU_FLATTEN
PmuEventSet pmu_memory_simulate_slow(PmuMemory *memory,
                                     const PmuMemAccess *access)
{
    uint64_t last = access->address + (access->flags & PMU_MEM_SIZE_MASK) - 1;
    PmuEventSet events = access_line(memory, access->address, access->flags);

    if ((access->address ^ last) >> memory->line_bits) {
        events |= access_line(memory, last, access->flags);
    }
    return events;
}

void pmu_memory_set_address_space(PmuMemory *memory, uint64_t address_space,
                                  uint64_t kernel_base)
{
    uint64_t hash = address_space * 0x9e3779b97f4a7c15ull;

    memory->address_space = address_space;
    memory->kernel_base = kernel_base;
    memory->space_tag = hash >> SPACE_TAG_SHIFT << SPACE_TAG_SHIFT | 1ull << 63;
    evict_all_entries(memory, &memory->itlb, evict_tlb_entry);
    evict_all_entries(memory, &memory->dtlb, evict_tlb_entry);
}

static void evict_line(PmuMemory *memory, uint64_t address, bool is_code,
                       PmuCaches caches)
{
    PmuCache *l1 = is_code ? &memory->l1i : &memory->l1d;
    uint64_t tag = make_tag(memory, address, is_code, memory->line_bits);
    uint32_t entry = find_entry(memory, l1, tag);

    if ((caches & (is_code ? PMU_L1I : PMU_L1D)) && l1->tags[entry] == tag) {
        evict_l1_entry(memory, l1, entry);
    }
    if (caches & PMU_OUTER) {
        evict_from_ordered_cache(&memory->l2, tag);
        evict_from_ordered_cache(&memory->llc, tag);
    }
}

void pmu_memory_evict_data(PmuMemory *memory, uint64_t address,
                           PmuCaches caches)
{
    evict_line(memory, address, false, caches);
}

void pmu_memory_evict_code(PmuMemory *memory, uint64_t address,
                           PmuCaches caches)
{
    evict_line(memory, address | PMU_CODE_ADDRESS, true, caches);
}

void pmu_memory_evict_offset(PmuMemory *memory, uint64_t address)
{
    PmuCache *l1d = &memory->l1d;
    uint64_t lines_per_page = 1ull << (PMU_PAGE_BITS - memory->line_bits);
    uint64_t line_in_page = (address >> memory->line_bits) % lines_per_page;

    for (uint64_t set = line_in_page & l1d->set_mask; set <= l1d->set_mask;
         set += lines_per_page) {
        for (uint32_t way = 0; way < l1d->ways; way++) {
            evict_l1_entry(memory, l1d, set * l1d->ways + way);
        }
    }
}

void pmu_memory_evict_all(PmuMemory *memory, PmuCaches caches)
{
    if (caches & PMU_L1I) {
        evict_all_entries(memory, &memory->l1i, evict_l1_entry);
    }
    if (caches & PMU_L1D) {
        evict_all_entries(memory, &memory->l1d, evict_l1_entry);
    }
    if (caches & PMU_OUTER) {
        flush_ordered_cache(&memory->l2);
        flush_ordered_cache(&memory->llc);
    }
}

void pmu_memory_reset(PmuMemory *memory)
{
    pmu_memory_evict_all(memory, PMU_L1I | PMU_L1D | PMU_OUTER);
    pmu_memory_set_address_space(memory, 0, 1ull << 63);
}

void pmu_memory_init(PmuMemory *memory)
{
    PmuCache *caches[] = {
        &memory->itlb, &memory->dtlb, &memory->l1i, &memory->l1d,
    };
    uint32_t entry_count = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++) {
        caches[i]->base_index = entry_count;
        entry_count += get_entry_count(caches[i]);
    }
    memory->timestamps = g_new0(uint64_t, entry_count);
    /* Only TLB entries have a line mask, and they come first. */
    memory->line_masks = g_new0(uint64_t, memory->l1i.base_index);
    for (unsigned slot = 0; slot < PMU_FAST_PATH_ENTRIES; slot++) {
        invalidate_fast_path(memory, slot);
    }
    pmu_memory_reset(memory);
}

void pmu_memory_destroy(PmuMemory *memory)
{
    g_free(memory->l1i.tags);
    g_free(memory->l1d.tags);
    g_free(memory->l2.tags);
    g_free(memory->llc.tags);
    g_free(memory->itlb.tags);
    g_free(memory->dtlb.tags);
    g_free(memory->timestamps);
    g_free(memory->line_masks);
}
