/*
 * The keys and the hash function of the inline jump cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_JUMP_CACHE_TABLE_H
#define ACCEL_TCG_PMU_JUMP_CACHE_TABLE_H

#include "accel/tcg/pmu-jump-cache.h"

#define HELPER_H "accel/tcg/pmu/jump-cache/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/*
 * An entry's index is the high half of the 32-bit value
 * pc * PMU_JUMP_HASH_MULTIPLIER + PmuJumpKey.hash_addend.
 */
#define PMU_JUMP_HASH_MULTIPLIER 0x61c88647u
#define PMU_JUMP_HASH_SHIFT      (32 - PMU_JUMP_CACHE_BITS)

/**
 * PmuJumpKey: what identifies a TB, besides its address
 * @cs_base, @flags, @cflags: as in TranslationBlock
 * @hash_addend: differs for each key, and only in its high half
 *
 * Two keys never map one address to the same index.  So an entry that has the
 * right address also has the right key, and the probe compares only addresses.
 */
typedef struct PmuJumpKey {
    uint64_t cs_base;
    uint32_t flags, cflags;
    uint32_t hash_addend;
} PmuJumpKey;

/*
 * Return the one key with these values, which is never freed.  Return NULL if
 * it is new and PMU_JUMP_CACHE_SIZE keys exist already.
 */
const PmuJumpKey *pmu_jump_cache_intern_key(uint64_t cs_base, uint32_t flags,
                                            uint32_t cflags);

#endif
