/*
 * Architecture-neutral events and privilege levels
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_EVENTS_H
#define HW_PMU_CORE_EVENTS_H

typedef enum PmuEvent {
    /*
     * Exact events: the instruction's encoding determines whether it causes
     * them when it retires.
     */
    PMU_EV_INSN,
    PMU_EV_BRANCH,
    PMU_EV_CONDITIONAL,
    PMU_EV_TAKEN,
    PMU_EV_CALL,
    PMU_EV_RETURN,
    PMU_EV_LOAD,
    PMU_EV_STORE,
    PMU_EV_INDIRECT,
    PMU_EV_INDIRECT_CALL,
    PMU_EV_UPDATE,
    PMU_EV_ATOMIC,
    PMU_EV_FAR,
    PMU_EV_PREFETCH,

    /* Exact arithmetic events.  The first group counts instruction classes. */
    PMU_EV_FLOAT_INSN,
    PMU_EV_VECTOR_INSN,
    PMU_EV_SCALABLE_INSN,
    PMU_EV_INTEGER_DIVIDE,
    PMU_EV_FLOAT_DIVIDE,

    /* These count floating-point instructions by width and precision. */
    PMU_EV_SCALAR_SINGLE,
    PMU_EV_SCALAR_DOUBLE,
    PMU_EV_VECTOR_SINGLE,
    PMU_EV_VECTOR_DOUBLE,
    PMU_EV_WIDE_SINGLE,
    PMU_EV_WIDE_DOUBLE,
    PMU_EV_HALF,
    PMU_EV_EXTENDED,

    /* These count the fused multiply-adds among the previous group. */
    PMU_EV_FUSED_SCALAR_SINGLE,
    PMU_EV_FUSED_SCALAR_DOUBLE,
    PMU_EV_FUSED_VECTOR_SINGLE,
    PMU_EV_FUSED_VECTOR_DOUBLE,
    PMU_EV_FUSED_WIDE_SINGLE,
    PMU_EV_FUSED_WIDE_DOUBLE,

    /* These count element operations; one instruction may cause many. */
    PMU_EV_SINGLE_ADD_FLOP,
    PMU_EV_DOUBLE_ADD_FLOP,
    PMU_EV_SINGLE_MULTIPLY_FLOP,
    PMU_EV_DOUBLE_MULTIPLY_FLOP,
    PMU_EV_SINGLE_DIVIDE_FLOP,
    PMU_EV_DOUBLE_DIVIDE_FLOP,
    PMU_EV_SINGLE_FUSED_FLOP,
    PMU_EV_DOUBLE_FUSED_FLOP,
    PMU_EV_HALF_FLOP,
    PMU_EV_SCALABLE_FLOP,

    /* Modelled events: the simulation determines them at run time. */
    PMU_EV_BRANCH_MISS,
    PMU_EV_CONDITIONAL_MISS,
    PMU_EV_NOT_TAKEN_MISS,
    PMU_EV_CALL_MISS,
    PMU_EV_RETURN_MISS,
    PMU_EV_L1I_MISS,
    PMU_EV_L2_FETCH_MISS,
    PMU_EV_LLC_FETCH_MISS,
    PMU_EV_ITLB_MISS,
    PMU_EV_L1D_LOAD_MISS,
    PMU_EV_L1D_STORE_MISS,
    PMU_EV_L2_LOAD_MISS,
    PMU_EV_L2_STORE_MISS,
    PMU_EV_LLC_LOAD_MISS,
    PMU_EV_LLC_STORE_MISS,
    PMU_EV_DTLB_LOAD_MISS,
    PMU_EV_DTLB_STORE_MISS,
    PMU_EV_PEER_LOAD,
    PMU_EV_PEER_STORE,
    PMU_EV_SLOW_LOAD,
    PMU_EV_FRONTEND_STALL,
    PMU_EV_BACKEND_STALL,
    PMU_EV_RECOVERY,
    PMU_EV_FLUSH,
    PMU_EV_STRING_CYCLE,

    /*
     * These count the virtual clock while the CPU is not halted, at the CPU's
     * nominal frequency and at that of the time-stamp counter.
     */
    PMU_EV_CLOCK,
    PMU_EV_REFERENCE,

    /* Models select this for cycles; the cycle mode determines its sources. */
    PMU_EV_CYCLE,

    /*
     * These exact events are rare enough for a target to report each one with
     * pmu_cpu_count_event().
     */
    PMU_EV_RESERVATION,
    PMU_EV_FAILED_STORE,
    PMU_EV_EXCEPTION,
    PMU_EV_EXCEPTION_RETURN,
    PMU_EV_CONTEXT_WRITE,
    PMU_EV_TABLE_WRITE,
    PMU_EV_SOFTWARE,

    PMU_EV__MAX
} PmuEvent;

#define PMU_BASIC_EVENTS  (PMU_EV_PREFETCH + 1)
#define PMU_EXACT_EVENTS  (PMU_EV_SCALABLE_FLOP + 1)
#define PMU_ENGINE_EVENTS (PMU_EV_STRING_CYCLE + 1)

/*
 * A set of events, with one bit for each.  It is an integer type so that it can
 * be used in static initializers.
 */
typedef __uint128_t PmuEventSet;

#define PMU_EV_BIT(event) ((PmuEventSet)1 << (event))
#define PMU_EV(name)      PMU_EV_BIT(PMU_EV_##name)

#define PMU_EVS_ALL    (PMU_EV_BIT(PMU_EV__MAX) - 1)
#define PMU_EVS_BASIC  (PMU_EV_BIT(PMU_BASIC_EVENTS) - 1)
#define PMU_EVS_EXACT  (PMU_EV_BIT(PMU_EXACT_EVENTS) - 1)
#define PMU_EVS_ENGINE (PMU_EV_BIT(PMU_ENGINE_EVENTS) - 1)
#define PMU_EVS_ARITHMETIC (PMU_EVS_EXACT & ~PMU_EVS_BASIC)
#define PMU_EVS_MODELLED (PMU_EVS_ENGINE & ~PMU_EVS_EXACT)
#define PMU_EVS_TIME   (PMU_EV(CLOCK) | PMU_EV(REFERENCE))
#define PMU_EVS_ACCESS (PMU_EV(LOAD) | PMU_EV(STORE))
#define PMU_EVS_STALL  (PMU_EV(FRONTEND_STALL) | PMU_EV(BACKEND_STALL))
#define PMU_EVS_PENALTY (PMU_EVS_STALL | PMU_EV(RECOVERY) | PMU_EV(FLUSH))
#define PMU_EVS_BUSY   (PMU_EV(INSN) | PMU_EV(STRING_CYCLE))
#define PMU_EVS_PEER   (PMU_EV(PEER_LOAD) | PMU_EV(PEER_STORE))
#define PMU_EVS_IF_TAKEN \
    (PMU_EV(TAKEN) | PMU_EV(CALL) | PMU_EV(INDIRECT_CALL) | PMU_EV(RETURN))
#define PMU_EVS_MISPREDICT \
    (PMU_EV(BRANCH_MISS) | PMU_EV(CONDITIONAL_MISS) | \
     PMU_EV(NOT_TAKEN_MISS) | PMU_EV(CALL_MISS) | PMU_EV(RETURN_MISS))
#define PMU_EVS_L1D_MISS  (PMU_EV(L1D_LOAD_MISS) | PMU_EV(L1D_STORE_MISS))
#define PMU_EVS_DTLB_MISS (PMU_EV(DTLB_LOAD_MISS) | PMU_EV(DTLB_STORE_MISS))
#define PMU_EVS_L1_MISS   (PMU_EVS_L1D_MISS | PMU_EV(L1I_MISS))
#define PMU_EVS_L2_DATA_MISS (PMU_EV(L2_LOAD_MISS) | PMU_EV(L2_STORE_MISS))
#define PMU_EVS_L2_MISS (PMU_EVS_L2_DATA_MISS | PMU_EV(L2_FETCH_MISS))
#define PMU_EVS_LLC_DATA_MISS (PMU_EV(LLC_LOAD_MISS) | PMU_EV(LLC_STORE_MISS))
#define PMU_EVS_LLC_MISS (PMU_EVS_LLC_DATA_MISS | PMU_EV(LLC_FETCH_MISS))
#define PMU_EVS_CODE_MISS \
    (PMU_EV(L1I_MISS) | PMU_EV(L2_FETCH_MISS) | PMU_EV(LLC_FETCH_MISS) | \
     PMU_EV(ITLB_MISS))
#define PMU_EVS_OF_LOAD \
    (PMU_EV(LOAD) | PMU_EV(L1D_LOAD_MISS) | PMU_EV(L2_LOAD_MISS) | \
     PMU_EV(LLC_LOAD_MISS) | PMU_EV(DTLB_LOAD_MISS) | PMU_EV(PEER_LOAD) | \
     PMU_EV(SLOW_LOAD))
#define PMU_EVS_OF_STORE \
    (PMU_EV(STORE) | PMU_EV(L1D_STORE_MISS) | PMU_EV(L2_STORE_MISS) | \
     PMU_EV(LLC_STORE_MISS) | PMU_EV(DTLB_STORE_MISS) | PMU_EV(PEER_STORE))

/*
 * The single- and double-precision variants of an arithmetic event, as in
 * PMU_SP_DP(FUSED_SCALAR).
 */
#define PMU_SP_DP(width) (PMU_EV(width##_SINGLE) | PMU_EV(width##_DOUBLE))
#define PMU_FLOPS(kind) \
    (PMU_EV(SINGLE_##kind##_FLOP) | PMU_EV(DOUBLE_##kind##_FLOP))
#define PMU_EVS_SINGLE \
    (PMU_EV(SCALAR_SINGLE) | PMU_EV(VECTOR_SINGLE) | PMU_EV(WIDE_SINGLE))
#define PMU_EVS_DOUBLE \
    (PMU_EV(SCALAR_DOUBLE) | PMU_EV(VECTOR_DOUBLE) | PMU_EV(WIDE_DOUBLE))
#define PMU_EVS_FUSED \
    (PMU_SP_DP(FUSED_SCALAR) | PMU_SP_DP(FUSED_VECTOR) | PMU_SP_DP(FUSED_WIDE))

/* Initialize a PmuEventCode that counts @sum minus @subtracted. */
#define PMU_DIFF(sum, subtracted) .events = (sum), .minus = (subtracted)

/* These differences of events are common to several models. */
#define PMU_NOT_TAKEN      PMU_DIFF(PMU_EV(BRANCH), PMU_EV(TAKEN))
#define PMU_UNCONDITIONAL  PMU_DIFF(PMU_EV(BRANCH), PMU_EV(CONDITIONAL))
#define PMU_TAKEN_CONDITIONAL \
    PMU_DIFF(PMU_EV(CONDITIONAL) | PMU_EV(TAKEN), PMU_EV(BRANCH))
#define PMU_COMPUTED       PMU_DIFF(PMU_EV(INDIRECT), PMU_EV(RETURN))
#define PMU_TAKEN_MISS     PMU_DIFF(PMU_EV(BRANCH_MISS), PMU_EV(NOT_TAKEN_MISS))
#define PMU_TAKEN_CONDITIONAL_MISS \
    PMU_DIFF(PMU_EV(CONDITIONAL_MISS), PMU_EV(NOT_TAKEN_MISS))
#define PMU_TARGET_MISS \
    PMU_DIFF(PMU_EV(BRANCH_MISS), PMU_EV(CONDITIONAL_MISS))
#define PMU_COMPUTED_MISS \
    PMU_DIFF(PMU_EV(BRANCH_MISS), \
             PMU_EV(CONDITIONAL_MISS) | PMU_EV(RETURN_MISS))
#define PMU_L1I_HIT        PMU_DIFF(PMU_EV(INSN), PMU_EV(L1I_MISS))
#define PMU_ITLB_HIT       PMU_DIFF(PMU_EV(INSN), PMU_EV(ITLB_MISS))
#define PMU_L1D_LOAD_HIT   PMU_DIFF(PMU_EV(LOAD), PMU_EV(L1D_LOAD_MISS))
#define PMU_L2_LOAD_HIT    PMU_DIFF(PMU_EV(L1D_LOAD_MISS), PMU_EV(L2_LOAD_MISS))
#define PMU_L2_STORE_HIT \
    PMU_DIFF(PMU_EV(L1D_STORE_MISS), PMU_EV(L2_STORE_MISS))
#define PMU_L2_FETCH_HIT   PMU_DIFF(PMU_EV(L1I_MISS), PMU_EV(L2_FETCH_MISS))
#define PMU_L2_DATA_HIT    PMU_DIFF(PMU_EVS_L1D_MISS, PMU_EVS_L2_DATA_MISS)
#define PMU_L3_LOAD_HIT    PMU_DIFF(PMU_EV(L2_LOAD_MISS), PMU_EV(LLC_LOAD_MISS))
#define PMU_L3_FETCH_HIT \
    PMU_DIFF(PMU_EV(L2_FETCH_MISS), PMU_EV(LLC_FETCH_MISS))
#define PMU_L3_DATA_HIT    PMU_DIFF(PMU_EVS_L2_DATA_MISS, PMU_EVS_LLC_DATA_MISS)
#define PMU_FETCH_STALL    PMU_DIFF(PMU_EV(FRONTEND_STALL), PMU_EV(RECOVERY))

/* Iterate @i over the set bits of the integer @set, from the lowest up. */
#define PMU_FOREACH(i, set)                                                 \
    for (uint64_t i##_rest = (set), i;                                      \
         G_STATIC_ASSERT_EXPR(sizeof((set) + 0) <= sizeof(uint64_t)),       \
         i##_rest && (i = __builtin_ctzll(i##_rest), true);                 \
         i##_rest &= i##_rest - 1)

/* Return the first event in @set from @start on, or PMU_EV__MAX. */
static inline PmuEvent pmu_events_find_next(PmuEventSet set, unsigned start)
{
    uint64_t low = set >> start, high = set >> start >> 64;

    if (low) {
        return start + __builtin_ctzll(low);
    }
    return high ? start + 64 + __builtin_ctzll(high) : PMU_EV__MAX;
}

/* Iterate @event over the PmuEventSet @set, which the body must not modify. */
#define PMU_FOREACH_EVENT(event, set)                                       \
    for (PmuEvent event = pmu_events_find_next(set, 0); event < PMU_EV__MAX; \
         event = pmu_events_find_next(set, event + 1))

static inline unsigned pmu_events_count(PmuEventSet set)
{
    return __builtin_popcountll(set) + __builtin_popcountll(set >> 64);
}

/*
 * Each target defines the meaning and the names of its privilege levels.  A
 * level mask has one bit for each.
 */
#define PMU_LEVELS     8
#define PMU_ALL_LEVELS ((1u << PMU_LEVELS) - 1)

const char *pmu_event_get_name(PmuEvent event);

/* Return the event that has @name, or PMU_EV__MAX if there is none. */
PmuEvent pmu_event_find_by_name(const char *name);

/*
 * Return a description of the count of @events less that of @minus, multiplied
 * by @slots unless that is 0.  The caller must g_free() it.
 */
char *pmu_events_describe(PmuEventSet events, PmuEventSet minus,
                          unsigned slots);

/**
 * PmuEventCode: the definition of one of a model's event codes
 * @events, @minus, @slots: what @code counts, as in PmuEventConfig
 * @flags: defined by the model
 *
 * An entry whose @events is empty terminates a table of these.
 */
typedef struct PmuEventCode {
    uint64_t code;
    PmuEventSet events;
    PmuEventSet minus;
    uint32_t flags;
    uint8_t slots;
} PmuEventCode;

/* Return the entry of @table for @code, or NULL. */
const PmuEventCode *pmu_event_find_code(const PmuEventCode *table,
                                        uint64_t code);

/* Append the entries of @table to @list, an array of PmuEventCode. */
void pmu_event_append_codes(GArray *list, const PmuEventCode *table);

#endif
