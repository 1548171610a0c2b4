/*
 * The hooks through which a target describes instructions to the engine
 *
 * The counting engine finds instructions, loads and stores in a TB's ops.  The
 * target identifies the rest: branches, arithmetic, string instructions and
 * cache maintenance.  Each hook applies to the current instruction, which is
 * the one being translated, and does nothing in a TB that is not instrumented.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_H
#define ACCEL_TCG_PMU_GEN_H

#include "cpu.h"
#include "accel/tcg/pmu-gen-common.h"
#include "hw/pmu/sampling/branches.h"
#include "hw/pmu/uarch/memory.h"
#include "tcg/tcg-op.h"

/* Return true if the TB is instrumented, and so counts events. */
static inline bool pmu_gen_is_counting(const DisasContextBase *db)
{
#ifdef CONFIG_USER_ONLY
    return false;
#else
    return tb_cflags(db->tb) & CF_PMU_MASK;
#endif
}

/* Return true if the TB's instrumentation mode produces all of @events. */
bool pmu_gen_needs_events(DisasContextBase *db, PmuEventSet events);

/* Count each of @events once when the current instruction retires. */
void pmu_gen_add_events(DisasContextBase *db, PmuEventSet events);

/*
 * Return the events of the current instruction: those that the hooks have added
 * so far, and the loads and stores in its ops.
 */
PmuEventSet pmu_gen_get_events(DisasContextBase *db);

/*
 * Emit code that uncounts @events of the current instruction, on a path where
 * the instruction does not cause them.
 */
void pmu_gen_cancel_events(DisasContextBase *db, PmuEventSet events);

/*
 * Declare that any helper that the current instruction calls makes the loads
 * or stores in @events.
 */
void pmu_gen_set_helper_accesses(DisasContextBase *db, PmuEventSet events);

/*
 * Emit code that evicts the line at virtual @address from the simulated
 * @caches, or every line if @address is NULL.
 */
void pmu_gen_evict(DisasContextBase *db, TCGv address, PmuCaches caches);

/*
 * Call the branch hooks after the last op of the instruction that can fault.
 * If a branch does not end its TB, an overflow that its misprediction causes is
 * raised only at the end of the TB.
 */

/* Describe an unconditional branch whose target is never mispredicted. */
void pmu_gen_jump(DisasContextBase *db);

/* Describe an unconditional branch to the computed address @target. */
void pmu_gen_indirect_branch(DisasContextBase *db, TCGv target);

/*
 * Describe one of the two paths of a conditional branch.  Call this hook once
 * on each path.  For a conditional call or return, the taken path must be
 * first.
 */
void pmu_gen_conditional(DisasContextBase *db, bool is_taken);

/*
 * Describe a conditional branch whose generated code has a single path.  The
 * branch is taken if @a @cond @b.
 */
void pmu_gen_branch_if(DisasContextBase *db, TCGCond cond, TCGv a, TCGv b);

/*
 * Mark the current branch as a call that returns to @return_address.  Call this
 * hook before the one that describes the branch itself.
 */
void pmu_gen_call(DisasContextBase *db, TCGv return_address);

/* Describe a function return to @target. */
void pmu_gen_return(DisasContextBase *db, TCGv target);

/*
 * Return true if the TB records taken branches.  The target must then, and only
 * then, pass each taken branch to one of the next two hooks.
 */
bool pmu_gen_records_branches(DisasContextBase *db);

/*
 * Record a taken branch of @kind to the full virtual address @target.  @target
 * is NULL if a helper has already set the CPU's PC to the destination.  Call
 * this hook after the one that describes the branch.
 */
void pmu_gen_record_branch(DisasContextBase *db, PmuBranchKind kind,
                           TCGv target);

/* Record a taken branch of @kind to its own address plus @offset. */
void pmu_gen_record_relative_branch(DisasContextBase *db, PmuBranchKind kind,
                                    int64_t offset);

/*
 * Describe one iteration of a string instruction's loop, which has processed an
 * element of 1 << @log2_size bytes and has @remaining_count elements left.  If
 * a counter may overflow, the emitted code branches to pmu_gen_repeat()'s code.
 */
void pmu_gen_string_step(DisasContextBase *db, TCGv remaining_count,
                         unsigned log2_size);

/*
 * Begin the path on which the current string instruction does not retire, but
 * is restarted.
 */
void pmu_gen_repeat(DisasContextBase *db);

/*
 * Mark the current instruction as a string instruction that a helper
 * implements.  The instruction then ends its TB.
 */
void pmu_gen_mark_string_helper(DisasContextBase *db);

/**
 * PmuFloatOperation: the operation on each floating-point element
 * @PMU_OP_NONE: a move, a comparison, a conversion or any integer operation
 * @PMU_OP_ADD: an addition, a subtraction, a minimum or a maximum
 * @PMU_OP_MULTIPLY: a multiplication or a reciprocal estimate
 * @PMU_OP_DIVIDE: a division or a square root
 * @PMU_OP_FUSED: a fused multiply-add
 */
typedef enum PmuFloatOperation {
    PMU_OP_NONE,
    PMU_OP_ADD,
    PMU_OP_MULTIPLY,
    PMU_OP_DIVIDE,
    PMU_OP_FUSED,
} PmuFloatOperation;

/* These values of PmuArithmetic.width are not a number of bits. */
enum { PMU_SCALAR, PMU_SCALABLE };

/**
 * PmuArithmetic: the description of an arithmetic instruction
 * @family: an event from PMU_EV_FLOAT_INSN to PMU_EV_INTEGER_DIVIDE, or 0
 * @operation: a PmuFloatOperation
 * @precision: the size of a floating-point element in bits
 * @width: the size of a vector in bits, PMU_SCALAR or PMU_SCALABLE
 */
typedef struct PmuArithmetic {
    uint8_t family;
    uint8_t operation;
    uint8_t precision;
    uint16_t width;
} PmuArithmetic;

/* Add the events of the description @insn to the current instruction. */
void pmu_gen_arithmetic(DisasContextBase *db, PmuArithmetic insn);

/**
 * PmuInsnPattern: one entry of a table that classifies instructions
 * @mask: the bits of the opcode that are compared
 * @bits: the value that those bits must have
 * @arithmetic: the description of the instructions that match
 */
typedef struct PmuInsnPattern {
    uint32_t mask, bits;
    PmuArithmetic arithmetic;
} PmuInsnPattern;

/*
 * Describe the current instruction by the first of @patterns that @opcode
 * matches.  The last pattern must have a mask of 0, and so match every opcode.
 */
void pmu_gen_match_arithmetic(DisasContextBase *db,
                              const PmuInsnPattern *patterns, uint32_t opcode);

#endif
