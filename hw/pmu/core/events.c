/*
 * Names of the architecture-neutral events, and lookup in event tables
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/events.h"

G_STATIC_ASSERT(PMU_EV__MAX < 8 * sizeof(PmuEventSet));

static const char *const event_names[PMU_EV__MAX] = {
    [PMU_EV_INSN] = "instructions",
    [PMU_EV_BRANCH] = "branches",
    [PMU_EV_CONDITIONAL] = "conditional-branches",
    [PMU_EV_TAKEN] = "taken-branches",
    [PMU_EV_CALL] = "calls",
    [PMU_EV_RETURN] = "returns",
    [PMU_EV_LOAD] = "loads",
    [PMU_EV_STORE] = "stores",
    [PMU_EV_INDIRECT] = "indirect-branches",
    [PMU_EV_INDIRECT_CALL] = "indirect-calls",
    [PMU_EV_UPDATE] = "updates",
    [PMU_EV_ATOMIC] = "atomics",
    [PMU_EV_FAR] = "far-branches",
    [PMU_EV_PREFETCH] = "prefetches",
    [PMU_EV_FLOAT_INSN] = "float-instructions",
    [PMU_EV_VECTOR_INSN] = "vector-instructions",
    [PMU_EV_SCALABLE_INSN] = "scalable-instructions",
    [PMU_EV_INTEGER_DIVIDE] = "integer-divides",
    [PMU_EV_FLOAT_DIVIDE] = "float-divides",
    [PMU_EV_SCALAR_SINGLE] = "scalar-single",
    [PMU_EV_SCALAR_DOUBLE] = "scalar-double",
    [PMU_EV_VECTOR_SINGLE] = "vector-single",
    [PMU_EV_VECTOR_DOUBLE] = "vector-double",
    [PMU_EV_WIDE_SINGLE] = "wide-single",
    [PMU_EV_WIDE_DOUBLE] = "wide-double",
    [PMU_EV_HALF] = "half-precision",
    [PMU_EV_EXTENDED] = "extended-precision",
    [PMU_EV_FUSED_SCALAR_SINGLE] = "fused-scalar-single",
    [PMU_EV_FUSED_SCALAR_DOUBLE] = "fused-scalar-double",
    [PMU_EV_FUSED_VECTOR_SINGLE] = "fused-vector-single",
    [PMU_EV_FUSED_VECTOR_DOUBLE] = "fused-vector-double",
    [PMU_EV_FUSED_WIDE_SINGLE] = "fused-wide-single",
    [PMU_EV_FUSED_WIDE_DOUBLE] = "fused-wide-double",
    [PMU_EV_SINGLE_ADD_FLOP] = "single-add-flops",
    [PMU_EV_DOUBLE_ADD_FLOP] = "double-add-flops",
    [PMU_EV_SINGLE_MULTIPLY_FLOP] = "single-multiply-flops",
    [PMU_EV_DOUBLE_MULTIPLY_FLOP] = "double-multiply-flops",
    [PMU_EV_SINGLE_DIVIDE_FLOP] = "single-divide-flops",
    [PMU_EV_DOUBLE_DIVIDE_FLOP] = "double-divide-flops",
    [PMU_EV_SINGLE_FUSED_FLOP] = "single-fused-flops",
    [PMU_EV_DOUBLE_FUSED_FLOP] = "double-fused-flops",
    [PMU_EV_HALF_FLOP] = "half-flops",
    [PMU_EV_SCALABLE_FLOP] = "scalable-flops",
    [PMU_EV_BRANCH_MISS] = "branch-misses",
    [PMU_EV_CONDITIONAL_MISS] = "conditional-misses",
    [PMU_EV_NOT_TAKEN_MISS] = "not-taken-misses",
    [PMU_EV_CALL_MISS] = "call-misses",
    [PMU_EV_RETURN_MISS] = "return-misses",
    [PMU_EV_L1I_MISS] = "l1i-misses",
    [PMU_EV_L2_FETCH_MISS] = "l2-fetch-misses",
    [PMU_EV_LLC_FETCH_MISS] = "llc-fetch-misses",
    [PMU_EV_ITLB_MISS] = "itlb-misses",
    [PMU_EV_L1D_LOAD_MISS] = "l1d-load-misses",
    [PMU_EV_L1D_STORE_MISS] = "l1d-store-misses",
    [PMU_EV_L2_LOAD_MISS] = "l2-load-misses",
    [PMU_EV_L2_STORE_MISS] = "l2-store-misses",
    [PMU_EV_LLC_LOAD_MISS] = "llc-load-misses",
    [PMU_EV_LLC_STORE_MISS] = "llc-store-misses",
    [PMU_EV_DTLB_LOAD_MISS] = "dtlb-load-misses",
    [PMU_EV_DTLB_STORE_MISS] = "dtlb-store-misses",
    [PMU_EV_PEER_LOAD] = "peer-loads",
    [PMU_EV_PEER_STORE] = "peer-stores",
    [PMU_EV_SLOW_LOAD] = "slow-loads",
    [PMU_EV_FRONTEND_STALL] = "frontend-stalls",
    [PMU_EV_BACKEND_STALL] = "backend-stalls",
    [PMU_EV_RECOVERY] = "recovery-stalls",
    [PMU_EV_FLUSH] = "flush-stalls",
    [PMU_EV_STRING_CYCLE] = "string-cycles",
    [PMU_EV_CLOCK] = "clock",
    [PMU_EV_REFERENCE] = "reference-cycles",
    [PMU_EV_CYCLE] = "cycles",
    [PMU_EV_RESERVATION] = "reservations",
    [PMU_EV_FAILED_STORE] = "failed-stores",
    [PMU_EV_EXCEPTION] = "exceptions",
    [PMU_EV_EXCEPTION_RETURN] = "exception-returns",
    [PMU_EV_CONTEXT_WRITE] = "context-writes",
    [PMU_EV_TABLE_WRITE] = "table-writes",
    [PMU_EV_SOFTWARE] = "software-increments",
};

const char *pmu_event_get_name(PmuEvent event)
{
    return event_names[event];
}

PmuEvent pmu_event_find_by_name(const char *name)
{
    PmuEvent event = 0;

    while (event < PMU_EV__MAX && strcmp(name, event_names[event]) != 0) {
        event++;
    }
    return event;
}

char *pmu_events_describe(PmuEventSet events, PmuEventSet minus, unsigned slots)
{
    GString *text = g_string_new(NULL);

    /* Omit the events that the cycle mode has added to PMU_EV_CYCLE. */
    PMU_FOREACH_EVENT(event, events & PMU_EV(CYCLE) ?: events) {
        g_string_append_printf(text, "%s%s", text->len ? " + " : "",
                               event_names[event]);
    }
    PMU_FOREACH_EVENT(event, minus) {
        g_string_append_printf(text, " - %s", event_names[event]);
    }
    if (slots > 1) {
        g_string_append_printf(text, ", %u slots each", slots);
    }
    return g_string_free(text, false);
}

const PmuEventCode *pmu_event_find_code(const PmuEventCode *table,
                                        uint64_t code)
{
    while (table->events && table->code != code) {
        table++;
    }
    return table->events ? table : NULL;
}

void pmu_event_append_codes(GArray *list, const PmuEventCode *table)
{
    for (; table->events; table++) {
        g_array_append_vals(list, table, 1);
    }
}
