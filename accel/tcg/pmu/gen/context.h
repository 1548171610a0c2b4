/*
 * The state of the counting engine while it translates one TB
 *
 * The target translates the TB as usual, and describes each instruction through
 * the hooks of include/accel/tcg/pmu-gen.h.  A pass over the TB's ops then
 * inserts the code that counts the instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_CONTEXT_H
#define ACCEL_TCG_PMU_GEN_CONTEXT_H

#include "accel/tcg/pmu-gen.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/access-desc.h"
#include "accel/tcg/pmu/tb-info.h"
#include "accel/tcg/pmu/tcg-compat.h"

#define HELPER_H "accel/tcg/pmu/runtime/helper.h"
#include "exec/helper-gen.h.inc"
#undef HELPER_H

/**
 * PmuGenInsn: what is known of one guest instruction
 * @events: the exact events that the instruction causes
 * @extra_count: for each of @events, its increment minus 1
 * @helper_events: the load and store events of any helper that it calls
 * @is_store_conditional: the instruction counts as no load, although TCG
 *                        implements it with one
 */
typedef struct PmuGenInsn {
    PmuEventSet events;
    uint8_t extra_count[PMU_EXACT_EVENTS];
    uint8_t helper_events;
    bool is_store_conditional;
} PmuGenInsn;

/**
 * PmuOutOfLineCode: code that a target emits after the TB's last instruction
 * @previous_op: the op after which the code begins
 * @insn_index: the index of the instruction to which the code belongs
 */
typedef struct PmuOutOfLineCode {
    TCGOp *previous_op;
    int insn_index;
} PmuOutOfLineCode;

/**
 * PmuSlowPath: an out-of-line helper call that only a misprediction reaches
 * @entry_label: the start of the slow path
 * @return_label: the point at which the fast path continues
 * @desc: the argument of the helper
 */
typedef struct PmuSlowPath {
    TCGLabel *entry_label;
    TCGLabel *return_label;
    PmuAccessDesc desc;
} PmuSlowPath;

/**
 * PmuGenContext: the engine's counterpart of a target's DisasContext
 * @features: the features of the TB's instrumentation mode
 * @needs_exit_check: the TB calls a helper or contains a loop, so its
 *                    instruction count does not bound its run time
 * @repeat_label: where a string instruction's loop branches in order to restart
 *                the instruction, or NULL
 * @mispredicted: a value whose bit 0 is set if the taken branch was
 *                mispredicted, or NULL
 * @cost: the TB's cost, packed like the budget
 * @out_of_line_count: the number of elements of @out_of_line in use
 * @slow_path_count: the number of elements of @slow_paths in use
 * @insns: the instructions that have been translated so far
 * @out_of_line: the target's out-of-line code, in the order of its ops
 * @slow_paths: the slow paths to emit; a branch has one for each direction and
 *              one for its target
 * @tb_info: the fixed part of the data that is stored with the TB
 */
typedef struct PmuGenContext {
    PmuInstrFeatures features;
    bool needs_exit_check;
    TCGLabel *repeat_label;
    TCGv mispredicted;
    uint32_t cost[PMU_TCG_WORDS];
    unsigned out_of_line_count;
    unsigned slow_path_count;
    PmuGenInsn insns[TCG_MAX_INSNS];
    PmuOutOfLineCode out_of_line[2 * TCG_MAX_INSNS];
    PmuSlowPath slow_paths[3 * TCG_MAX_INSNS];
    PmuTbInfo tb_info;
} PmuGenContext;

/* Return the context of the current TB, which must be instrumented. */
static inline PmuGenContext *pmu_gen_get_context(void)
{
    return pmu_get_translating_cpu()->pmu.engine->gen_context;
}

/* Return the latest instruction of the TB, which must be instrumented. */
static inline PmuGenInsn *pmu_gen_get_current_insn(const DisasContextBase *db)
{
    return &pmu_gen_get_context()->insns[db->num_insns - 1];
}

/* Return true if the TB's instrumentation mode has any of @features. */
static inline bool pmu_gen_has_feature(const DisasContextBase *db,
                                       PmuInstrFeatures features)
{
    return pmu_gen_is_counting(db) &&
           (pmu_gen_get_context()->features & features);
}

/* Make the current instruction count @event @increment times. */
void pmu_gen_set_event_increment(DisasContextBase *db, PmuEvent event,
                                 unsigned increment);

/*
 * Store in @insn_events those of @events that the TB counts, each with the
 * increment that it has in the instruction at @insn_index.  Return the number
 * of elements stored.
 */
unsigned pmu_gen_list_insn_events(const PmuGenContext *ctx, int insn_index,
                                  PmuEventSet events,
                                  PmuInsnEvent *insn_events);

/*
 * Return the load and store events of the target's helper that @op calls, or 0
 * if it calls none.  @insn is the instruction to which @op belongs.
 */
PmuEventSet pmu_gen_get_helper_accesses(const PmuGenInsn *insn, TCGOp *op);

/*
 * Return the load and store events of @op, whether TCG or a target's helper
 * makes the accesses.  @insn is the instruction to which @op belongs.
 */
PmuEventSet pmu_gen_get_op_accesses(const PmuGenInsn *insn, TCGOp *op);

/* Emit a load of the address of the vCPU's PmuEngine, and return the result. */
TCGv_ptr pmu_gen_load_engine(void);

#endif
