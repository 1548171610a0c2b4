/*
 * Intel's event codes from Ice Lake on, which renumbered many events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/intel/events/icelake.h"
#include "pmu/intel/events/sets.h"

/* These codes apply to Ice Lake and Sapphire Rapids. */
const X86PmuEvent x86_pmu_icelake_events[] = {
    EVENT(0x01c0, PMU_EV(INSN)),                    /* INST_RETIRED.PREC_DIST */
    EVENT(0x02ec, PMU_EV(CYCLE)),                   /* *.DISTRIBUTED */
    EVENT(0x083c, PMU_EV(REFERENCE)),
    EVENT(0x023c, PMU_EV(REFERENCE)),               /* ONE_THREAD_ACTIVE */
    EVENT(0x01c4, PMU_TAKEN_CONDITIONAL),           /* BR_INST_RETIRED.* */
    EVENT(0x02c4, PMU_EV(CALL)),
    EVENT(0x04c4, PMU_EV(BRANCH)),
    EVENT(0x08c4, PMU_EV(RETURN)),
    EVENT(0x10c4, PMU_NOT_TAKEN),
    EVENT(0x11c4, PMU_EV(CONDITIONAL)),
    EVENT(0x20c4, NEAR_TAKEN),
    EVENT(0x40c4, PMU_EV(FAR)),
    EVENT(0x80c4, PMU_COMPUTED),
    EVENT(0x01c5, PMU_TAKEN_CONDITIONAL_MISS),      /* BR_MISP_RETIRED.* */
    EVENT(0x02c5, PMU_EV(CALL_MISS)),
    EVENT(0x04c5, PMU_EV(BRANCH_MISS)),
    EVENT(0x08c5, PMU_EV(RETURN_MISS)),
    EVENT(0x10c5, PMU_EV(NOT_TAKEN_MISS)),
    EVENT(0x11c5, PMU_EV(CONDITIONAL_MISS)),
    EVENT(0x20c5, PMU_TAKEN_MISS),
    EVENT(0x80c5, PMU_COMPUTED_MISS),
    EVENT(0x81d0, LOADS),                           /* MEM_INST_RETIRED.* */
    EVENT(0x82d0, PMU_EV(STORE)),
    EVENT(0x83d0, LOADS | PMU_EV(STORE), PMU_EV(UPDATE)),
    EVENT(0x11d0, PMU_EV(DTLB_LOAD_MISS)),
    EVENT(0x12d0, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x21d0, PMU_EV(ATOMIC)),
    EVENT(0x01d1, PMU_L1D_LOAD_HIT),                /* MEM_LOAD_RETIRED.* */
    EVENT(0x02d1, PMU_L2_LOAD_HIT),
    EVENT(0x04d1, PMU_L3_LOAD_HIT),
    EVENT(0x08d1, PMU_EV(L1D_LOAD_MISS)),
    EVENT(0x10d1, PMU_EV(L2_LOAD_MISS)),
    EVENT(0x20d1, PMU_EV(LLC_LOAD_MISS)),
    EVENT(0x04d2, PMU_EV(PEER_LOAD)),               /* XSNP_FWD */
    EVENT(0x08d2, UNSHARED_L3_HIT),                 /* XSNP_NONE */
    EVENT(0x01d3, PMU_EV(LLC_LOAD_MISS)),           /* LOCAL_DRAM */
    EVENT(0x01cd, PMU_EV(SLOW_LOAD)),               /* LOAD_LATENCY */
    EVENT(0x0151, PMU_EVS_L1D_MISS),                /* L1D.REPLACEMENT */
    EVENT(0xe124, PMU_EV(L1D_LOAD_MISS)),           /* L2_RQSTS.* */
    EVENT(0xc124, PMU_L2_LOAD_HIT),
    EVENT(0x2124, PMU_EV(L2_LOAD_MISS)),
    EVENT(0xe224, PMU_EV(L1D_STORE_MISS)),
    EVENT(0xc224, PMU_L2_STORE_HIT),
    EVENT(0x2224, PMU_EV(L2_STORE_MISS)),
    EVENT(0xe424, PMU_EV(L1I_MISS)),
    EVENT(0xc424, PMU_L2_FETCH_HIT),
    EVENT(0x2424, PMU_EV(L2_FETCH_MISS)),
    EVENT(0xe724, PMU_EVS_L1_MISS),
    EVENT(0xff24, PMU_EVS_L1_MISS),
    EVENT(0x2724, PMU_EVS_L2_MISS),
    EVENT(0x3f24, PMU_EVS_L2_MISS),
    SLOTS(0x01a4, PMU_EV(CYCLE)),                   /* TOPDOWN.* */
    SLOTS(0x02a4, PMU_EV(BACKEND_STALL)),
    SLOTS(0x019c, PMU_FETCH_STALL),                 /* IDQ_UOPS_NOT_DELIVERED */
    LESS_THAN(0x02c2, 1, PMU_EVS_STALL),            /* UOPS_RETIRED.* */
    SLOTS(0x02c2, PMU_EVS_BUSY),
    { }
};

const X86PmuEvent x86_pmu_icelake_only_events[] = {
    EVENT(0x0f32, PMU_EV(PREFETCH)),                /* SW_PREFETCH_ACCESS.ANY */
    EVENT(0x0183, PMU_L1I_HIT),                     /* ICACHE_64B.IFTAG_* */
    EVENT(0x0283, PMU_EV(L1I_MISS)),
    EVENT(0x0208, PMU_EV(DTLB_LOAD_MISS)),          /* *.WALK_COMPLETED* */
    EVENT(0x0e08, PMU_EV(DTLB_LOAD_MISS)),
    EVENT(0x0249, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0e49, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0285, PMU_EV(ITLB_MISS)),
    EVENT(0x0e85, PMU_EV(ITLB_MISS)),
    EVENT(0x1ff1, PMU_EVS_L2_MISS),                 /* L2_LINES_IN.ALL */
    EVENT(0x01b0, PMU_EV(L2_LOAD_MISS)),            /* OFFCORE_REQUESTS.* */
    EVENT(0x02b0, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x04b0, PMU_EV(L2_STORE_MISS)),
    EVENT(0x08b0, PMU_EV(L2_LOAD_MISS)),
    EVENT(0x10b0, PMU_EV(LLC_LOAD_MISS)),
    EVENT(0x80b0, PMU_EVS_L2_MISS),
    LESS_THAN(0x010e, 1, PMU_EV(FRONTEND_STALL)),   /* UOPS_ISSUED.* */
    SLOTS(0x010e, PMU_EVS_BUSY),
    SLOTS(0x0479, PMU_EV(INSN)),                    /* IDQ.MITE_UOPS */
    SLOTS(0x3079, PMU_EV(STRING_CYCLE)),            /* IDQ.MS_UOPS */
    EVENT(0x0156, PMU_EV(INSN)),                    /* UOPS_DECODED.DEC0 */
    EDGES(0x010d, 0, PMU_EV(BRANCH_MISS)),          /* INT_MISC.* */
    CYCLES(0x010d, PMU_EV(RECOVERY)),
    CYCLES(0x030d, PMU_EV(RECOVERY)),
    NO_OP(0x100d),                                  /* UOP_DROPPING */
    { }
};

const X86PmuEvent x86_pmu_sapphire_rapids_events[] = {
    EVENT(0x0f40, PMU_EV(PREFETCH)),                /* SW_PREFETCH_ACCESS.ANY */
    EVENT(0x0212, PMU_EV(DTLB_LOAD_MISS)),          /* *.WALK_COMPLETED* */
    EVENT(0x0e12, PMU_EV(DTLB_LOAD_MISS)),
    EVENT(0x0213, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0e13, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0211, PMU_EV(ITLB_MISS)),
    EVENT(0x0e11, PMU_EV(ITLB_MISS)),
    EVENT(0x1f25, PMU_EVS_L2_MISS),                 /* L2_LINES_IN.ALL */
    EVENT(0x0121, PMU_EV(L2_LOAD_MISS)),            /* OFFCORE_REQUESTS.* */
    EVENT(0x0221, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x0421, PMU_EV(L2_STORE_MISS)),
    EVENT(0x0821, PMU_EV(L2_LOAD_MISS)),
    EVENT(0x1021, PMU_EV(LLC_LOAD_MISS)),
    EVENT(0x8021, PMU_EVS_L2_MISS),
    EVENT(0xfd43, PMU_EV(L1D_LOAD_MISS)),           /* MEM_LOAD_COMPLETED */
    EVENT(0x0144, PMU_L2_STORE_HIT),                /* MEM_STORE_RETIRED */
    EVENT(0x03e5, LOADS | PMU_EV(STORE)),           /* MEM_UOP_RETIRED.ANY */
    EVENT(0x02cd, PMU_EV(STORE)),                   /* STORE_SAMPLE */
    /* auxiliary event of 0x01cd */
    NO_OP(0x8203),
    SLOTS(0x04a4, PMU_EV(RECOVERY)),                /* TOPDOWN.* */
    SLOTS(0x08a4, PMU_EV(RECOVERY)),
    SLOTS(0x10a4, PMU_EV(BACKEND_STALL)),
    SLOTS(0x01ae, PMU_EVS_BUSY),                    /* UOPS_ISSUED.ANY */
    SLOTS(0x01c2, PMU_EV(STRING_CYCLE)),            /* UOPS_RETIRED.HEAVY */
    EDGES(0x01ad, 0, PMU_EV(BRANCH_MISS)),          /* INT_MISC.* */
    CYCLES(0x01ad, PMU_EV(RECOVERY)),
    NO_OP(0x10ad),                                  /* UOP_DROPPING */
    { }
};
