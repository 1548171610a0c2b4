/*
 * Refilling the budget, and collecting the events that consumed it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/budget-words.h"
#include "accel/tcg/pmu/runtime/deferred.h"

/*
 * Add to @cost the cost of the instructions @first_index to @end_index - 1 of
 * the TB with @info.
 */
static void add_insn_range_cost(const PmuTbInfo *info, int first_index,
                                int end_index, uint32_t cost[PMU_TCG_WORDS])
{
    const PmuInsnEvent *insn_events = pmu_tb_get_insn_events(info);
    int insn_index = -1;

    for (unsigned i = 0; i < info->insn_event_count; i++) {
        insn_index += insn_events[i].event == PMU_EV_INSN;
        if (insn_index >= first_index && insn_index < end_index) {
            pmu_cost_add_event(cost, insn_events[i]);
        }
    }
}

void pmu_budget_restore_insns(CPUState *cpu, const PmuTbInfo *info,
                              int first_index, int end_index)
{
    uint32_t cost[PMU_TCG_WORDS] = { 0 };

    /*
     * The cost is not added back to the budget itself, because the counters may
     * have changed since the refill.
     */
    add_insn_range_cost(info, first_index, end_index, cost);
    for (int i = 0; i < info->word_count; i++) {
        cpu->pmu.granted[i][info->level] -= cost[i];
    }
}

/*
 * Move the budget that was consumed at privilege @level to the pending counts,
 * except for @unretired_cost.
 */
static void collect_level(CPUState *cpu, unsigned level,
                          const uint32_t unretired_cost[PMU_TCG_WORDS])
{
    PmuEngine *engine = cpu->pmu.engine;

    for (int i = 0; i < engine->budget.word_count; i++) {
        uint32_t consumed = cpu->pmu.granted[i][level] -
                            cpu->pmu.budget[i][level] - unretired_cost[i];

        if (consumed) {
            PmuEvent event = i * PMU_LANES_PER_WORD;
            uint32_t low_lane = extract32(consumed, 0, PMU_LANE_BITS);

            pmu_pending_add_count(&engine->pending, level, event, low_lane);
            pmu_pending_add_count(&engine->pending, level, event + 1,
                                  consumed >> PMU_LANE_BITS);
            engine->budget.insn_count += event == PMU_EV_INSN ? low_lane : 0;
            cpu->pmu.granted[i][level] -= consumed;
        }
    }
}

/*
 * Move the consumed budget of every privilege level to the pending counts.  A
 * helper may request this in the middle of a TB.  The cost of the helper's
 * instruction and of the rest of the TB has then been subtracted, but is left
 * for a later collection.
 */
static void collect_all_levels(CPUState *cpu)
{
    static const uint32_t zero_cost[PMU_TCG_WORDS];
    PmuInsnRef current_helper_insn = cpu->pmu.in_flight;
    const TranslationBlock *tb = pmu_insn_ref_get_tb(current_helper_insn);
    unsigned level_mask = cpu->pmu.engine->demand->levels;

    if (tb) {
        int insn_index = pmu_insn_ref_get_index(current_helper_insn);
        uint32_t unretired_cost[PMU_TCG_WORDS] = { 0 };

        add_insn_range_cost(tb->pmu, insn_index, tb->icount, unretired_cost);
        collect_level(cpu, tb->pmu->level, unretired_cost);
        level_mask &= ~(1u << tb->pmu->level);
    }
    PMU_FOREACH(level, level_mask) {
        collect_level(cpu, level, zero_cost);
    }
}

void pmu_budget_collect_events(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuEventSet modelled_events = engine->demand->events & PMU_EVS_MODELLED;

    /*
     * With no features there is nothing to collect, because features are
     * disabled only directly after a collection.
     */
    if (!engine->mode.features) {
        return;
    }
    if (pmu_mode_get_active_features(cpu) & PMU_INSTR_SIMULATIONS) {
        pmu_deferred_process_all(cpu);
    }
    collect_all_levels(cpu);
    pmu_pending_deliver_counts(&engine->pending, cpu->pmu.vcpu, modelled_events,
                               engine->budget.word_count * PMU_LANES_PER_WORD);
    pmu_overflow_clear_misses(&engine->overflow);
}

uint64_t pmu_budget_get_cycle_count(CPUState *cpu)
{
    const PmuEngine *engine = cpu->pmu.engine;
    uint64_t cycle_count = engine->budget.insn_count +
                           pmu_pending_get_string_cycles(&engine->pending);

    PMU_FOREACH(level, engine->demand->levels) {
        cycle_count += (uint16_t)(cpu->pmu.granted[0][level] -
                                  cpu->pmu.budget[0][level]);
    }
    return cycle_count;
}

/* Set one budget word to @value without changing its consumed amount. */
static void set_budget_word(CPUState *cpu, int word_index, unsigned level,
                            uint32_t value)
{
    cpu->pmu.granted[word_index][level] +=
        value - cpu->pmu.budget[word_index][level];
    cpu->pmu.budget[word_index][level] = value;
}

/* Return the refill of the lane of @event, or 0 if TBs do not count @event. */
static uint32_t get_lane_refill(const PmuEventCounts *headroom,
                                PmuEventSet exact_events, PmuEvent event)
{
    return exact_events & PMU_EV_BIT(event)
           ? MIN(headroom->count[event], PMU_LANE_MAX) : 0;
}

/* Set the lane of each of @exact_events from its headroom, at every level. */
static void refill_lanes(CPUState *cpu, PmuEventSet exact_events)
{
    PmuEngine *engine = cpu->pmu.engine;
    int i;

    pmu_budget_invalidate(&cpu->pmu);
    for (i = 0; exact_events >> i * PMU_LANES_PER_WORD; i++) {
        PmuEvent event = i * PMU_LANES_PER_WORD;

        PMU_FOREACH(level, engine->demand->levels) {
            const PmuEventCounts *headroom = &engine->pending.headroom[level];
            uint32_t low = get_lane_refill(headroom, exact_events, event);
            uint32_t high = get_lane_refill(headroom, exact_events, event + 1);

            set_budget_word(cpu, i, level, low | high << PMU_LANE_BITS);
        }
    }
    engine->budget.word_count = i;
}

void pmu_budget_refill(CPUState *cpu, const PmuTbInfo *info,
                       uint64_t max_cycles)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuPendingState *pending = &engine->pending;
    PmuInstrFeatures features = pmu_mode_get_active_features(cpu);
    PmuEventSet exact_events = pmu_get_exact_events(features);
    PmuHeadroomHint forecast = {
        .events = exact_events | PMU_EV(STRING_CYCLE) |
                  (engine->demand->events & PMU_EVS_MODELLED),
        .unlikely = info->has_string_insn ? 0 : PMU_EV(STRING_CYCLE),
        .level = info->level,
    };

    pmu_pending_update_headroom(pending, cpu->pmu.vcpu, &forecast);
    pmu_access_log_reset_count(&engine->access_log);
    engine->budget.is_near_miss_overflow = !pmu_deferred_has_headroom(cpu);
    if (engine->budget.is_near_miss_overflow && !(features & PMU_INSTR_SYNC)) {
        pmu_mode_enable_features(cpu, 0);
        return;
    }
    PMU_FOREACH(level, engine->demand->levels) {
        pmu_pending_limit_headroom(pending, level, PMU_EV_INSN, max_cycles);
        pmu_pending_limit_headroom(pending, level, PMU_EV_STRING_CYCLE,
                                   max_cycles);
    }
    refill_lanes(cpu, exact_events);
}

void pmu_budget_refill_for_tb(CPUState *cpu, const PmuTbInfo *info)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuBudgetState *budget = &engine->budget;

    pmu_budget_invalidate(&cpu->pmu);
    budget->word_count = MAX(budget->word_count, info->word_count);
    for (int i = 0; i < info->word_count; i++) {
        set_budget_word(cpu, i, info->level, info->cost[i]);
    }
    /* Any modelled event could move the overflow to an earlier instruction. */
    PMU_FOREACH_EVENT(event, engine->demand->events & PMU_EVS_MODELLED) {
        pmu_pending_limit_headroom(&engine->pending, info->level, event, 0);
    }
}

void pmu_budget_resume(CPUState *cpu)
{
    for (unsigned level = 0; level < PMU_LEVELS; level++) {
        cpu->pmu.granted[0][level] += cpu->pmu.held[level];
        cpu->pmu.budget[0][level] += cpu->pmu.held[level];
        cpu->pmu.held[level] = 0;
    }
}
