/*
 * Intel's event codes for the P6 family and Core 2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/intel/events/p6.h"
#include "pmu/intel/events/sets.h"

const X86PmuEvent x86_pmu_p6_events[] = {
    NO_OP(0x0000),
    NO_OP(0x002e),                                  /* L2_RQSTS, no states */
    EVENT(0x0079, PMU_EV(CYCLE)),                   /* CPU_CLK_UNHALTED */
    EVENT(0x00c0, PMU_EV(INSN)),                    /* INST_RETIRED */
    EVENT(0x00c4, PMU_EV(BRANCH)),                  /* BR_INST_RETIRED */
    EVENT(0x00c9, PMU_EV(TAKEN)),                   /* BR_TAKEN_RETIRED */
    EVENT(0x0043, PMU_EVS_ACCESS),                  /* DATA_MEM_REFS */
    EVENT(0x0080, PMU_EV(INSN)),                    /* IFU_IFETCH */
    EVENT(0x00c5, PMU_EV(BRANCH_MISS)),             /* BR_MISS_PRED_RETIRED */
    EVENT(0x0045, PMU_EVS_L1D_MISS),                /* DCU_LINES_IN */
    EVENT(0x0081, PMU_EV(L1I_MISS)),                /* IFU_IFETCH_MISS */
    EVENT(0x0085, PMU_EV(ITLB_MISS)),               /* ITLB_MISS */
    EVENT(0x0f28, PMU_EV(L1I_MISS)),                /* L2_IFETCH */
    EVENT(0x0f29, PMU_EV(L1D_LOAD_MISS)),           /* L2_LD */
    EVENT(0x0f2a, PMU_EV(L1D_STORE_MISS)),          /* L2_ST */
    EVENT(0x0f2e, PMU_EVS_L1_MISS),                 /* L2_RQSTS */
    EVENT(0x012e, PMU_EVS_LLC_MISS),                /* L2_RQSTS, invalid */
    EVENT(0x0024, PMU_EVS_LLC_MISS),                /* L2_LINES_IN */
    EVENT(0x0025, PMU_EV(LLC_STORE_MISS)),          /* L2_M_LINES_INM */
    EVENT(0x0086, PMU_EV(FRONTEND_STALL)),          /* IFU_MEM_STALL */
    EVENT(0x00a2, PMU_EV(BACKEND_STALL)),           /* RESOURCE_STALLS */
    EVENT(0x00ca, PMU_TAKEN_MISS),                  /* BR_MISS_PRED_TAKEN_RET */
    EVENT(0x00d0, PMU_EV(INSN)),                    /* INST_DECODED */
    EVENT(0x00e0, PMU_EV(BRANCH)),                  /* BR_INST_DECODED */
    EVENT(0x00c1, PMU_EV(EXTENDED)),                /* FLOPS */
    EVENT(0x0010, PMU_EV(EXTENDED)),                /* FP_COMP_OPS_EXE */
    EVENT(0x0013, DIVIDES),                         /* DIV */
    EVENT(0x00d8, PMU_EV(VECTOR_INSN)),             /* EMON_KNI_INST_RETIRED */
    EVENT(0x00d9, PMU_EVS_SINGLE),                  /* EMON_KNI_COMP_INST_RET */
    EVENT(0x01d9, PMU_EV(SCALAR_SINGLE)),
    { }
};

const X86PmuEvent x86_pmu_core2_events[] = {
    EVENT(0x0cc4, PMU_EV(TAKEN)),                   /* BR_INST_RETIRED.TAKEN */
    EVENT(0x01c0, LOADS),                           /* INST_RETIRED.LOADS */
    EVENT(0x02c0, PMU_EV(STORE)),                   /* INST_RETIRED.STORES */
    EVENT(0x0f40, PMU_EV(LOAD)),                    /* L1D_CACHE_LD */
    EVENT(0x0f41, PMU_EV(STORE)),                   /* L1D_CACHE_ST */
    EVENT(0x0080, PMU_EV(INSN)),                    /* L1I_READS */
    EVENT(0x0140, PMU_EV(L1D_LOAD_MISS)),           /* L1D_CACHE_LD.I_STATE */
    EVENT(0x0141, PMU_EV(L1D_STORE_MISS)),          /* L1D_CACHE_ST.I_STATE */
    EVENT(0x0081, PMU_EV(L1I_MISS)),                /* L1I_MISSES */
    EVENT(0x4f29, PMU_EV(L1D_LOAD_MISS)),           /* L2_LD */
    EVENT(0x4129, PMU_EV(LLC_LOAD_MISS)),           /* L2_LD.I_STATE */
    EVENT(0x4f2a, PMU_EV(L1D_STORE_MISS)),          /* L2_ST */
    EVENT(0x412a, PMU_EV(LLC_STORE_MISS)),          /* L2_ST.I_STATE */
    EVENT(0x0208, PMU_EV(DTLB_LOAD_MISS)),          /* DTLB_MISSES.MISS_LD */
    EVENT(0x0808, PMU_EV(DTLB_STORE_MISS)),         /* DTLB_MISSES.MISS_ST */
    EVENT(0x1282, PMU_EV(ITLB_MISS)),               /* ITLB.MISSES */
    /* The L2 cache is the last level of a Core 2. */
    EVENT(0x4f2e, PMU_EVS_L1_MISS),
    /* FP_COMP_OPS_EXE */
    EVENT(0x0010, PMU_EV(EXTENDED) | PMU_EVS_SINGLE | PMU_EVS_DOUBLE),
    EVENT(0x0013, DIVIDES),                         /* DIV */
    EVENT(0xfec1, PMU_EV(FLOAT_INSN)),              /* X87_OPS_RETIRED.ANY */
    /* SIMD_COMP_INST_RETIRED.* */
    ADDITIVE(0x01ca, PMU_EV(VECTOR_SINGLE)),
    ADDITIVE(0x02ca, PMU_EV(SCALAR_SINGLE)),
    ADDITIVE(0x04ca, PMU_EV(VECTOR_DOUBLE)),
    ADDITIVE(0x08ca, PMU_EV(SCALAR_DOUBLE)),
    { }
};
