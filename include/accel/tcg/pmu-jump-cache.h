/*
 * The inline jump cache: its table, and the hooks that invalidate it
 *
 * QEMU leaves a TB for helper_lookup_tb_ptr() at each indirect branch and at
 * each branch to another page.  With vpmu=on, generated code first probes this
 * table, and calls the helper only on a miss.  docs/devel/architecture.md
 * explains when an entry is valid.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_JUMP_CACHE_H
#define ACCEL_TCG_PMU_JUMP_CACHE_H

#include "exec/vaddr.h"
#include "qemu/bitmap.h"
#include "qemu/thread.h"

#ifdef CONFIG_USER_ONLY

typedef struct PmuJumpCache {
} PmuJumpCache;

static inline void pmu_jump_cache_flush(CPUState *cpu)
{
}

static inline void pmu_jump_cache_flush_page(CPUState *cpu, vaddr address)
{
}

#else

#define PMU_JUMP_CACHE_BITS        16
#define PMU_JUMP_CACHE_SIZE        (1 << PMU_JUMP_CACHE_BITS)
#define PMU_JUMP_CACHE_FILTER_SIZE (1 << 14)

/**
 * PmuJumpEntry:
 * @pc: the guest address of a TB
 * @code_offset: that TB's host code, relative to tcg_code_gen_epilogue
 *
 * An unused entry is all zeros.  If a branch to address 0 hits one, it returns
 * to the main loop through the epilogue, as a failed lookup does.
 */
typedef struct PmuJumpEntry {
    uint64_t pc;
    intptr_t code_offset;
} PmuJumpEntry;

/**
 * PmuJumpCache: one vCPU's table, which is empty when it is all zeros
 * @entries: read by generated code without a lock
 * @lock: protects all writes, because other threads invalidate TBs
 * @used_count: the length of @used_indexes
 * @used_indexes: the entries in use, so that a flush visits only those
 * @page_filter: has a bit set for the low bits of each entry's page number
 */
typedef struct PmuJumpCache {
    PmuJumpEntry entries[PMU_JUMP_CACHE_SIZE];
    QemuSpin lock;
    unsigned used_count;
    uint16_t used_indexes[PMU_JUMP_CACHE_SIZE];
    DECLARE_BITMAP(page_filter, PMU_JUMP_CACHE_FILTER_SIZE);
} PmuJumpCache;

/* Remove every entry of @cpu.  Any thread may call this. */
void pmu_jump_cache_flush(CPUState *cpu);

/* Remove at least those entries of @cpu that are in the page of @address. */
void pmu_jump_cache_flush_page(CPUState *cpu, vaddr address);

#endif

#endif
