/*
 * Filling and flushing the inline jump cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/lockable.h"
#include "accel/tcg/internal-common.h"
#include "accel/tcg/tb-hash.h"
#include "exec/cpu-common.h"
#include "exec/helper-proto-common.h"
#include "hw/core/cpu.h"
#include "tcg/tcg.h"
#include "trace/trace-hw_pmu.h"
#include "table.h"

#define HELPER_H "accel/tcg/pmu/jump-cache/helper.h"
#include "exec/helper-info.c.inc"
#undef HELPER_H

static unsigned hash_key(const void *data)
{
    const PmuJumpKey *key = data;

    return qemu_xxhash4(key->cs_base, deposit64(key->flags, 32, 32,
                                                key->cflags));
}

static gboolean is_same_key(const void *first, const void *second)
{
    const PmuJumpKey *a = first, *b = second;

    return a->cs_base == b->cs_base && a->flags == b->flags &&
           a->cflags == b->cflags;
}

const PmuJumpKey *pmu_jump_cache_intern_key(uint64_t cs_base, uint32_t flags,
                                            uint32_t cflags)
{
    static GMutex lock;
    static GHashTable *keys;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    PmuJumpKey candidate = { cs_base, flags, cflags };
    PmuJumpKey *key;

    keys = keys ?: g_hash_table_new(hash_key, is_same_key);
    key = g_hash_table_lookup(keys, &candidate);
    if (!key && g_hash_table_size(keys) < PMU_JUMP_CACHE_SIZE) {
        key = g_memdup2(&candidate, sizeof(candidate));
        key->hash_addend = g_hash_table_size(keys) << PMU_JUMP_HASH_SHIFT;
        g_hash_table_add(keys, key);
    }
    return key;
}

static long get_filter_index(vaddr address)
{
    return (long)((address >> TARGET_PAGE_BITS) % PMU_JUMP_CACHE_FILTER_SIZE);
}

/*
 * Add @tb, which runs at @pc, unless its cflags are not those of @key.  That
 * includes CF_INVALID: a thread that invalidates @tb sets the flag before it
 * takes the lock to flush, so no entry outlives its TB.
 */
static void add_entry(PmuJumpCache *cache, const PmuJumpKey *key, vaddr pc,
                      const TranslationBlock *tb)
{
    uint32_t hash = (uint32_t)pc * PMU_JUMP_HASH_MULTIPLIER + key->hash_addend;
    uint16_t index = hash >> PMU_JUMP_HASH_SHIFT;
    PmuJumpEntry *entry = &cache->entries[index];

    QEMU_LOCK_GUARD(&cache->lock);
    if (tb_cflags(tb) != key->cflags) {
        return;
    }
    if (!entry->code_offset) {
        cache->used_indexes[cache->used_count++] = index;
    }
    set_bit(get_filter_index(pc), cache->page_filter);
    entry->pc = pc;
    entry->code_offset = (intptr_t)tb->tc.ptr - (intptr_t)tcg_code_gen_epilogue;
}

const void *HELPER(pmu_lookup_tb_ptr)(CPUArchState *env, const void *opaque,
                                      uint64_t pc)
{
    const void *code = helper_lookup_tb_ptr(env);
    const PmuJumpKey *key = opaque;
    CPUState *cpu = env_cpu(env);
    CPUJumpCache *jc = cpu->tb_jmp_cache;
    unsigned index = tb_jmp_cache_hash_func(pc);
    /* A lookup that succeeds leaves its TB in QEMU's own jump cache. */
    const TranslationBlock *tb = qatomic_read(&jc->array[index].tb);

    /* A hit would skip the check for breakpoints. */
    if (!tb || tb->tc.ptr != code || jc->array[index].pc != pc ||
        !QTAILQ_EMPTY(&cpu->breakpoints)) {
        return code;
    }
    if (tb->flags == key->flags && tb->cs_base == key->cs_base) {
        add_entry(&jc->pmu, key, pc, tb);
    } else {
        /* The target has broken the contract of pmu_gen_jump_probe(). */
        trace_pmu_jump_cache_mismatch(pc, tb->flags ^ key->flags,
                                      tb->cs_base ^ key->cs_base);
    }
    return code;
}

/*
 * The vCPU may be probing meanwhile.  It then runs an old TB once more, as it
 * can with QEMU's own jump cache, or it finds the epilogue.
 */
static void flush_locked(PmuJumpCache *cache)
{
    while (cache->used_count) {
        PmuJumpEntry *entry =
            &cache->entries[cache->used_indexes[--cache->used_count]];

        clear_bit(get_filter_index(entry->pc), cache->page_filter);
        /* A branch to address 0 must not see the new PC with the old code. */
        qatomic_set(&entry->code_offset, 0);
        qatomic_store_release(&entry->pc, 0);
    }
}

void pmu_jump_cache_flush(CPUState *cpu)
{
    PmuJumpCache *cache = &cpu->tb_jmp_cache->pmu;

    QEMU_LOCK_GUARD(&cache->lock);
    flush_locked(cache);
}

void pmu_jump_cache_flush_page(CPUState *cpu, vaddr address)
{
    PmuJumpCache *cache = &cpu->tb_jmp_cache->pmu;

    QEMU_LOCK_GUARD(&cache->lock);
    /* The bit can also be left from an entry that another has replaced. */
    if (test_and_clear_bit(get_filter_index(address), cache->page_filter)) {
        flush_locked(cache);
    }
}
