/*
 * The Pentium 4's PMU: routing of ESCRs to counters, and event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/p4/events.h"
#include "pmu/p4/registers.h"

/* Each value is the MSR index of the first ESCR of a pair. */
enum {
    BSU = 0x3a0, FSB = 0x3a2, FIRM = 0x3a4, FLAME = 0x3a6, DAC = 0x3a8,
    MOB = 0x3aa, PMH = 0x3ac, SAAT = 0x3ae, U2L = 0x3b0, BPU = 0x3b2,
    IS = 0x3b4, ITLB = 0x3b6, CRU0 = 0x3b8, IQ = 0x3ba, RAT = 0x3bc,
    SSU = 0x3be, MS = 0x3c0, TBPU = 0x3c2, TC = 0x3c4, IX = 0x3c8,
    ALF = 0x3ca, CRU2 = 0x3cc, CRU4 = 0x3e0,
};

uint32_t p4_find_escr(unsigned n, unsigned select)
{
    /*
     * Each row is for a group of four counters, except that the last has six.
     */
    static const uint16_t routes[4][8] = {
        { BPU, IS, MOB, ITLB, PMH, IX, FSB, BSU },
        { MS, TC, TBPU },
        { FLAME, FIRM, SAAT, U2L, 0, DAC },
        { IQ, ALF, RAT, SSU, CRU0, CRU2, CRU4 },
    };
    uint32_t first = routes[MIN(n / 4, 3)][select];
    bool is_second = n < 16 ? n & 2 : n & 1;

    return !first || (first == SSU && is_second) ? 0 : first + is_second;
}

#define CODE(escr, event, mask) \
    ((uint64_t)(escr) << 24 | (event) << 16 | (mask))

/*
 * These values of PmuEventCode.flags select the mechanism that tags the
 * micro-operations that an event counts.
 */
enum { NO_TAG, FRONT_END_TAG, REPLAY_TAG };

#define UOP_TYPE      0x02
#define REPLAY_EVENT  0x09
#define TAG_LOADS     0x02
#define TAG_STORES    0x04
#define PEBS_UOP_TAG  (1 << 24)

static const PmuEventCode event_codes[] = {
    { CODE(FSB, 0x13, 0x01), PMU_EV(CYCLE) },       /* global_power_events */
    { CODE(CRU0, 0x02, 0x01), PMU_EV(INSN) },       /* instr_retired */
    { CODE(CRU0, 0x02, 0x03), PMU_EV(INSN) },
    { CODE(CRU0, 0x02, 0x05), PMU_EV(INSN) },
    { CODE(CRU0, 0x02, 0x0f), PMU_EV(INSN) },
    { CODE(CRU0, 0x03, 0x01), PMU_EV(BRANCH_MISS) },
    { CODE(TBPU, 0x04, 0x1e), PMU_EV(BRANCH) },     /* retired_branch_type */
    { CODE(TBPU, 0x04, 0x02), PMU_EV(CONDITIONAL) },
    { CODE(TBPU, 0x04, 0x04), PMU_EV(CALL) },
    { CODE(TBPU, 0x04, 0x08), PMU_EV(RETURN) },
    { CODE(TBPU, 0x04, 0x10), PMU_EV(INDIRECT) },
    { CODE(TBPU, 0x05, 0x1e), PMU_EV(BRANCH_MISS) },
    { CODE(TBPU, 0x05, 0x02), PMU_EV(CONDITIONAL_MISS) },
    { CODE(TBPU, 0x05, 0x04), PMU_EV(CALL_MISS) },
    { CODE(TBPU, 0x05, 0x08), PMU_EV(RETURN_MISS) },
    { CODE(CRU2, 0x06, 0x0f), PMU_EV(BRANCH) },     /* branch_retired */
    { CODE(CRU2, 0x06, 0x0c), PMU_EV(TAKEN) },
    { CODE(CRU2, 0x06, 0x03), PMU_NOT_TAKEN },
    { CODE(CRU2, 0x06, 0x02), PMU_EV(NOT_TAKEN_MISS) },
    { CODE(CRU2, 0x06, 0x08), PMU_TAKEN_MISS },
    { CODE(CRU2, 0x06, 0x0a), PMU_EV(BRANCH_MISS) },
    /* front_end_event, replay_event and execution_event */
    { CODE(CRU2, 0x08, 0x01), PMU_EVS_ACCESS, .flags = FRONT_END_TAG },
    { CODE(CRU2, 0x08, 0x03), PMU_EVS_ACCESS, .flags = FRONT_END_TAG },
    { CODE(CRU2, REPLAY_EVENT, 0x01),
      PMU_EVS_L1D_MISS | PMU_EVS_LLC_DATA_MISS | PMU_EVS_DTLB_MISS,
      .flags = REPLAY_TAG },
    /* BSQ_cache_reference: hits, misses, and both */
    { CODE(BSU, 0x0c, 0x03f), PMU_EVS_L1_MISS, PMU_EVS_LLC_MISS },
    { CODE(BSU, 0x0c, 0x700), PMU_EVS_LLC_MISS },
    { CODE(BSU, 0x0c, 0x73f), PMU_EVS_L1_MISS },
    { CODE(BPU, 0x03, 0x01), PMU_EV(L1I_MISS) },    /* BPU_fetch_request */
    { CODE(ITLB, 0x18, 0x01), PMU_EV(INSN) },       /* ITLB_reference */
    { CODE(ITLB, 0x18, 0x02), PMU_EV(ITLB_MISS) },
    { CODE(PMH, 0x01, 0x01), PMU_EVS_DTLB_MISS },   /* page_walk_type */
    { CODE(PMH, 0x01, 0x02), PMU_EV(ITLB_MISS) },
    /* x87_FP_uop, and the packed and scalar SSE micro-operations */
    { CODE(FIRM, 0x04, 0x8000), PMU_EV(EXTENDED) },
    { CODE(FIRM, 0x08, 0x8000), PMU_EV(VECTOR_SINGLE) },
    { CODE(FIRM, 0x0a, 0x8000), PMU_EV(SCALAR_SINGLE) },
    { CODE(FIRM, 0x0c, 0x8000), PMU_EV(VECTOR_DOUBLE) },
    { CODE(FIRM, 0x0e, 0x8000), PMU_EV(SCALAR_DOUBLE) },
    { }
};

static PmuEventSet get_front_end_tagged_events(const P4Core *core)
{
    unsigned mask = 0;

    for (uint32_t msr = RAT; msr <= RAT + 1; msr++) {
        if (FIELD_EX32(p4_get_escr(core, msr), ESCR, EVENT) == UOP_TYPE) {
            mask |= FIELD_EX32(p4_get_escr(core, msr), ESCR, MASK);
        }
    }
    return (mask & TAG_LOADS ? PMU_EV(LOAD) : 0) |
           (mask & TAG_STORES ? PMU_EV(STORE) : 0);
}

static PmuEventSet get_replay_tagged_events(const P4Core *core)
{
    /*
     * The table is indexed by a bit number of MSR_PEBS_ENABLE, and then by one
     * of MSR_PEBS_MATRIX_VERT.
     */
    static const PmuEventSet misses[3][2] = {
        { PMU_EV(L1D_LOAD_MISS), PMU_EV(L1D_STORE_MISS) },
        { PMU_EV(LLC_LOAD_MISS), PMU_EV(LLC_STORE_MISS) },
        { PMU_EV(DTLB_LOAD_MISS), PMU_EV(DTLB_STORE_MISS) },
    };
    PmuEventSet tagged = 0;

    PMU_FOREACH(level, core->pebs_enable & 7) {
        PMU_FOREACH(kind, core->pebs_matrix & 3) {
            tagged |= misses[level][kind];
        }
    }
    return core->pebs_enable & PEBS_UOP_TAG ? tagged : 0;
}

bool p4_uses_replay_tags(const P4Core *core, uint32_t msr)
{
    return (msr & ~1) == CRU2 &&
           FIELD_EX32(p4_get_escr(core, msr), ESCR, EVENT) == REPLAY_EVENT;
}

bool p4_decode_escr(const P4Core *core, uint32_t msr, PmuEventConfig *config)
{
    uint32_t escr = p4_get_escr(core, msr), unit = msr & ~1;
    unsigned number = FIELD_EX32(escr, ESCR, EVENT);
    unsigned mask = FIELD_EX32(escr, ESCR, MASK);
    const PmuEventCode *event = pmu_event_find_code(event_codes,
                                                    CODE(unit, number, mask));

    *config = (PmuEventConfig) { 0 };
    if (!event) {
        /*
         * Some selections deliberately count nothing: uop_type only tags, and
         * Linux counts cycles as the complement of an idle execution_event.
         */
        return !mask || (unit == RAT && number == UOP_TYPE) ||
               (unit == CRU2 && number == 0x0c && mask == 0xff);
    }

    *config = (PmuEventConfig) { event->events, event->minus };
    if (event->flags == FRONT_END_TAG) {
        config->events = get_front_end_tagged_events(core);
    } else if (event->flags == REPLAY_TAG) {
        config->events = get_replay_tagged_events(core);
    }
    return true;
}

void p4_list_events(GArray *list)
{
    pmu_event_append_codes(list, event_codes);
}
