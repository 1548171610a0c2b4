/*
 * Recording the events of each instruction while a TB is translated
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/context.h"

/* Return @events plus the events that are the conjunction of two of them. */
static PmuEventSet add_implied_events(PmuEventSet events)
{
    const PmuEventSet indirect_call = PMU_EV(INDIRECT) | PMU_EV(CALL);

    return events |
           (~events & PMU_EVS_ACCESS ? 0 : PMU_EV(UPDATE)) |
           (~events & indirect_call ? 0 : PMU_EV(INDIRECT_CALL));
}

bool pmu_gen_needs_events(DisasContextBase *db, PmuEventSet events)
{
    PmuInstrFeatures required_features = pmu_get_features_for_events(events);

    return pmu_gen_is_counting(db) &&
           !(required_features & ~pmu_gen_get_context()->features);
}

void pmu_gen_add_events(DisasContextBase *db, PmuEventSet events)
{
    if (pmu_gen_is_counting(db)) {
        pmu_gen_get_current_insn(db)->events |= events;
    }
}

void pmu_gen_set_event_increment(DisasContextBase *db, PmuEvent event,
                                 unsigned increment)
{
    assert(increment && increment <= UINT8_MAX);
    pmu_gen_add_events(db, PMU_EV_BIT(event));
    pmu_gen_get_current_insn(db)->extra_count[event] = increment - 1;
}

void pmu_gen_set_helper_accesses(DisasContextBase *db, PmuEventSet events)
{
    if (pmu_gen_is_counting(db)) {
        pmu_gen_get_current_insn(db)->helper_events = events;
    }
}

void pmu_gen_store_conditional(DisasContextBase *db)
{
    if (pmu_gen_is_counting(db)) {
        pmu_gen_add_events(db, PMU_EV(ATOMIC));
        pmu_gen_get_current_insn(db)->is_store_conditional = true;
    }
}

void pmu_gen_resume(DisasContextBase *db, int insn_number)
{
    if (pmu_gen_is_counting(db)) {
        PmuGenContext *ctx = pmu_gen_get_context();

        assert(ctx->out_of_line_count < ARRAY_SIZE(ctx->out_of_line));
        ctx->out_of_line[ctx->out_of_line_count++] = (PmuOutOfLineCode) {
            .previous_op = tcg_last_op(),
            .insn_index = insn_number - 1,
        };
    }
}

PmuEventSet pmu_gen_get_helper_accesses(const PmuGenInsn *insn, TCGOp *op)
{
    const PmuHelperEvents *entry =
        pmu_get_translating_cpu()->pmu.engine->isa->helpers;
    const void *helper = pmu_op_get_raising_helper(op);

    if (!helper) {
        return 0;
    }
    while (entry->function && entry->function != helper) {
        entry++;
    }
    return entry->events | insn->helper_events;
}

PmuEventSet pmu_gen_get_op_accesses(const PmuGenInsn *insn, TCGOp *op)
{
    PmuEventSet events = pmu_op_get_access_events(op) ?:
                         pmu_gen_get_helper_accesses(insn, op);

    return insn->is_store_conditional ? events & ~PMU_EV(LOAD) : events;
}

PmuEventSet pmu_gen_get_events(DisasContextBase *db)
{
    const PmuGenInsn *insn;
    PmuEventSet events;

    if (!pmu_gen_is_counting(db)) {
        return 0;
    }
    insn = pmu_gen_get_current_insn(db);
    events = insn->events;
    if (pmu_gen_has_feature(db, PMU_INSTR_INSN_CLASSES)) {
        PMU_FOREACH_OP(op, next, db->insn_start) {
            events |= pmu_gen_get_op_accesses(insn, op);
        }
    }
    return add_implied_events(events);
}

unsigned pmu_gen_list_insn_events(const PmuGenContext *ctx, int insn_index,
                                  PmuEventSet events, PmuInsnEvent *insn_events)
{
    const uint8_t *extra_count = ctx->insns[insn_index].extra_count;
    unsigned count = 0;

    events = add_implied_events(events) & pmu_get_exact_events(ctx->features);
    PMU_FOREACH_EVENT(event, events) {
        insn_events[count++] = (PmuInsnEvent) { event, 1 + extra_count[event] };
    }
    return count;
}

TCGv_ptr pmu_gen_load_engine(void)
{
    TCGv_ptr engine = tcg_temp_new_ptr();

    tcg_gen_ld_ptr(engine, tcg_env, PMU_ENV_OFFSET(engine));
    return engine;
}
