/*
 * Intel's event codes for Nehalem and Westmere
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/common/selector.h"
#include "pmu/intel/events/nehalem.h"
#include "pmu/intel/events/sets.h"

/* Each arithmetic instruction counts as one micro-operation. */
const X86PmuEvent x86_pmu_nehalem_events[] = {
    /* Linux selects these codes briefly, to work around an erratum. */
    NO_OP(0x00b1),
    NO_OP(0x00b5),
    NO_OP(0x00d2),
    EVENT(0x01c0, PMU_EV(INSN)),                    /* INST_RETIRED.ANY_P */
    EVENT(0x01c4, PMU_EV(CONDITIONAL)),             /* BR_INST_RETIRED.* */
    EVENT(0x02c4, PMU_EV(CALL)),
    EVENT(0x04c4, PMU_EV(BRANCH)),
    EVENT(0x0188, PMU_EV(CONDITIONAL)),             /* BR_INST_EXEC.* */
    EVENT(0x0888, PMU_EV(RETURN)),
    EVENT(0x3088, PMU_EV(CALL)),
    EVENT(0x4088, NEAR_TAKEN),
    EVENT(0x7f88, NEAR),
    EVENT(0x010b, LOADS),                           /* MEM_INST_RETIRED.* */
    EVENT(0x020b, PMU_EV(STORE)),
    EVENT(0x100b, PMU_EV(SLOW_LOAD)),
    EVENT(0x0f40, PMU_EV(LOAD)),                    /* L1D_CACHE_LD */
    EVENT(0x0f41, PMU_EV(STORE)),                   /* L1D_CACHE_ST */
    EVENT(0x0380, PMU_EV(INSN)),                    /* L1I.READS */
    EVENT(0x01c5, PMU_EV(CONDITIONAL_MISS)),        /* BR_MISP_RETIRED.* */
    EVENT(0x04c5, PMU_EV(BRANCH_MISS)),
    EVENT(0x0189, PMU_EV(CONDITIONAL_MISS)),        /* BR_MISP_EXEC.* */
    EVENT(0x0889, PMU_EV(RETURN_MISS)),
    EVENT(0x7f89, PMU_EV(BRANCH_MISS)),
    EVENT(0x03e8, PMU_EV(BRANCH_MISS)),             /* BPU_CLEARS.ANY */
    EVENT(0x0151, PMU_EVS_L1D_MISS),                /* L1D.REPL */
    EVENT(0x0251, PMU_EV(L1D_STORE_MISS)),          /* L1D.M_REPL */
    EVENT(0x0280, PMU_EV(L1I_MISS)),                /* L1I.MISSES */
    EVENT(0x10cb, PMU_EV(LLC_LOAD_MISS)),           /* MEM_LOAD_RETIRED.* */
    EVENT(0x80cb, PMU_EV(DTLB_LOAD_MISS)),
    EVENT(0x0108, PMU_EV(DTLB_LOAD_MISS)),          /* DTLB_LOAD_MISSES.ANY */
    EVENT(0x010c, PMU_EV(DTLB_STORE_MISS)),         /* MEM_STORE_RETIRED.* */
    EVENT(0x0149, PMU_EVS_DTLB_MISS),               /* DTLB_MISSES.ANY */
    EVENT(0x0185, PMU_EV(ITLB_MISS)),               /* ITLB_MISSES.ANY */
    EVENT(0x20c8, PMU_EV(ITLB_MISS)),               /* ITLB_MISS_RETIRED */
    EVENT(0x01a2, PMU_EV(BACKEND_STALL)),           /* RESOURCE_STALLS.ANY */
    LESS_THAN(0x010e, 1, PMU_EV(FRONTEND_STALL)),   /* UOPS_ISSUED */
    LESS_THAN(0x3fb1, 1, PMU_EV(BACKEND_STALL)),    /* UOPS_EXECUTED */
    LESS_THAN(0x01c2, 1, PMU_EVS_STALL),            /* UOPS_RETIRED */
    LESS_THAN(0x01c2, 16, PMU_EV(CYCLE)),
    AT_LEAST(0x01c2, 1, PMU_EV(INSN)),
    EVENT(0x01d0, PMU_EV(INSN)),                    /* MACRO_INSTS.DECODED */
    EVENT(0x01e0, PMU_EV(BRANCH)),                  /* BR_INST_DECODED */
    EVENT(0x0288, DIRECT_JUMP),                     /* BR_INST_EXEC.* */
    EVENT(0x0488, INDIRECT_JUMP),
    EVENT(0x0788, PMU_EV(BRANCH), PMU_EV(CALL) | PMU_EV(RETURN) | PMU_EV(FAR)),
    EVENT(0x1088, DIRECT_CALL),
    EVENT(0x2088, PMU_EV(INDIRECT_CALL)),
    EVENT(0x0489, INDIRECT_JUMP_MISS),              /* BR_MISP_EXEC.* */
    EVENT(0x0789, PMU_EV(BRANCH_MISS), PMU_EV(CALL_MISS) | PMU_EV(RETURN_MISS)),
    EVENT(0x2089, PMU_EV(CALL_MISS)),
    EVENT(0x3089, PMU_EV(CALL_MISS)),
    EVENT(0x4089, PMU_TAKEN_MISS),
    EVENT(0x02c5, PMU_EV(CALL_MISS)),               /* BR_MISP_RETIRED.* */
    EVENT(0x0143, PMU_EVS_ACCESS),                  /* L1D_ALL_REF.* */
    EVENT(0x0243, PMU_EVS_ACCESS),
    EVENT(0x0140, DATA_READ),                       /* L1D_CACHE_LD.I_STATE */
    EVENT(0x0180, PMU_L1I_HIT),                     /* L1I.HITS */
    EVENT(0x01cb, PMU_L1D_LOAD_HIT),                /* MEM_LOAD_RETIRED.* */
    EVENT(0x04cb, UNSHARED_L3_HIT),
    EVENT(0x08cb, PMU_EV(PEER_LOAD)),
    EVENT(0x0208, PMU_EV(DTLB_LOAD_MISS)),          /* *.WALK_COMPLETED */
    EVENT(0x0249, PMU_EVS_DTLB_MISS),
    EVENT(0x0285, PMU_EV(ITLB_MISS)),
    EVENT(0x0224, PMU_EV(L2_LOAD_MISS)),            /* L2_RQSTS.* */
    EVENT(0x0324, DATA_READ),
    EVENT(0x0824, PMU_EV(L2_STORE_MISS)),
    EVENT(0x0c24, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x2024, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x3024, PMU_EV(L1I_MISS)),
    EVENT(0xaa24, PMU_EVS_L2_MISS),
    EVENT(0xff24, PMU_EVS_L1_MISS),
    EVENT(0x0126, PMU_EVS_L2_DATA_MISS),            /* L2_DATA_RQSTS.* */
    EVENT(0x0f26, PMU_EVS_L1D_MISS),
    EVENT(0xff26, PMU_EVS_L1D_MISS),
    EVENT(0x0127, PMU_EV(L2_STORE_MISS)),           /* L2_WRITE.RFO.* */
    EVENT(0x0f27, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x01f0, DATA_READ),                       /* L2_TRANSACTIONS.* */
    EVENT(0x02f0, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x04f0, PMU_EV(L1I_MISS)),
    EVENT(0x20f0, PMU_EVS_L2_MISS),
    EVENT(0x07f1, PMU_EVS_L2_MISS),                 /* L2_LINES_IN.ANY */
    EVENT(0x01b0, PMU_EV(L2_LOAD_MISS)),            /* OFFCORE_REQUESTS.* */
    EVENT(0x02b0, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x04b0, PMU_EV(L2_STORE_MISS)),
    EVENT(0x08b0, PMU_EV(L2_LOAD_MISS) | PMU_EV(L2_FETCH_MISS)),
    EVENT(0x10b0, PMU_EV(L2_STORE_MISS)),
    EVENT(0x80b0, PMU_EVS_L2_MISS),
    EVENT(0x0124, PMU_L2_LOAD_HIT),                 /* L2_RQSTS.*_HIT */
    EVENT(0x0424, PMU_L2_STORE_HIT),
    EVENT(0x1024, PMU_L2_FETCH_HIT),
    EVENT(0x0e27, PMU_L2_STORE_HIT),                /* L2_WRITE.RFO.HIT */
    /* MEM_LOAD_RETIRED.L2_HIT */
    EVENT(0x02cb, PMU_L2_LOAD_HIT),
    EVENT(0x02c0, PMU_EV(FLOAT_INSN)),              /* INST_RETIRED.X87 */
    EDGES(0x0114, R_EVTSEL_INV_MASK, DIVIDES),      /* ARITH.DIV */
    ADDITIVE(0x0110, PMU_EV(EXTENDED)),             /* FP_COMP_OPS_EXE.* */
    ADDITIVE(0x0410, PMU_EVS_SINGLE | PMU_EVS_DOUBLE),
    ADDITIVE(0x1010, PMU_SP_DP(VECTOR)),
    ADDITIVE(0x2010, PMU_SP_DP(SCALAR)),
    ADDITIVE(0x4010, PMU_EVS_SINGLE),
    ADDITIVE(0x8010, PMU_EVS_DOUBLE),
    ADDITIVE(0x01c7, PMU_EV(VECTOR_SINGLE)),        /* SSEX_UOPS_RETIRED.* */
    ADDITIVE(0x02c7, PMU_EV(SCALAR_SINGLE)),
    ADDITIVE(0x04c7, PMU_EV(VECTOR_DOUBLE)),
    ADDITIVE(0x08c7, PMU_EV(SCALAR_DOUBLE)),
    { }
};
