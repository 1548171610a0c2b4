/*
 * The event counts that are stored with each instrumented TB
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_TB_INFO_H
#define ACCEL_TCG_PMU_TB_INFO_H

#include "qemu/bitops.h"
#include "exec/translation-block.h"
#include "hw/pmu/core/bank-config.h"
#include "tcg/tcg.h"

/**
 * PmuTbInfo: the data that TranslationBlock.pmu points to, which is stored in
 *            the code buffer after the TB's code
 * @level: the privilege level at which the TB runs
 * @word_count: the number of elements of @cost
 * @has_string_insn: the TB's last instruction is a string instruction
 * @last_insn_offset: the offset in bytes of the TB's last guest instruction
 * @insn_event_count: the number of per-instruction events that follow @cost
 * @cost: the sum of the per-instruction events, packed like the budget
 */
typedef struct PmuBlock {
    uint8_t level;
    uint8_t word_count;
    bool has_string_insn;
    uint16_t last_insn_offset;
    uint16_t insn_event_count;
    uint32_t cost[];
} PmuTbInfo;

/*
 * Return the per-instruction events of @info, in program order.  The events of
 * each instruction begin with PMU_EV_INSN.
 */
static inline const PmuInsnEvent *pmu_tb_get_insn_events(const PmuTbInfo *info)
{
    return (const PmuInsnEvent *)&info->cost[info->word_count];
}

/*
 * Many helpers raise exceptions without unwinding, so the engine could not tell
 * where the TB was left.  Generated code therefore stores a reference to the
 * current instruction in CPUPmuState.in_flight while such a helper runs.  The
 * reference packs the TB's address with the instruction's index in the TB, and
 * is 0 for no instruction.
 */
typedef uint64_t PmuInsnRef;

#define PMU_INSN_REF_INDEX_BITS 9

QEMU_BUILD_BUG_ON(TCG_MAX_INSNS > 1 << PMU_INSN_REF_INDEX_BITS);

static inline PmuInsnRef pmu_insn_ref_encode(const TranslationBlock *tb,
                                             int insn_index)
{
    return (uint64_t)(uintptr_t)tb << PMU_INSN_REF_INDEX_BITS | insn_index;
}

static inline const TranslationBlock *pmu_insn_ref_get_tb(PmuInsnRef ref)
{
    return (void *)(uintptr_t)(ref >> PMU_INSN_REF_INDEX_BITS);
}

static inline int pmu_insn_ref_get_index(PmuInsnRef ref)
{
    return extract64(ref, 0, PMU_INSN_REF_INDEX_BITS);
}

#endif
