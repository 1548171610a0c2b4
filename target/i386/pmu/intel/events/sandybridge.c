/*
 * Intel's event codes from Sandy Bridge to Skylake
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/common/levels.h"
#include "pmu/intel/events/sandybridge.h"
#include "pmu/intel/events/sets.h"

/* These codes apply from Sandy Bridge to Skylake. */
const X86PmuEvent x86_pmu_sandybridge_events[] = {
    EVENT(0x01c0, PMU_EV(INSN)),                    /* INST_RETIRED.PREC_DIST */
    EVENT(0x01c4, PMU_EV(CONDITIONAL)),             /* BR_INST_RETIRED.* */
    EVENT(0x02c4, PMU_EV(CALL)),
    EVENT(0x04c4, PMU_EV(BRANCH)),
    EVENT(0x08c4, PMU_EV(RETURN)),
    EVENT(0x10c4, PMU_NOT_TAKEN),
    EVENT(0x20c4, NEAR_TAKEN),
    EVENT(0x40c4, PMU_EV(FAR)),
    EVENT(0x81d0, LOADS),                           /* MEM_*_RETIRED.ALL_* */
    EVENT(0x82d0, PMU_EV(STORE)),
    EVENT(0xf1d0, LOADS),                           /* Linux's L1D accesses */
    EVENT(0xf2d0, PMU_EV(STORE)),
    EVENT(0x01c5, PMU_EV(CONDITIONAL_MISS)),        /* BR_MISP_RETIRED.* */
    EVENT(0x04c5, PMU_EV(BRANCH_MISS)),
    EVENT(0x0151, PMU_EVS_L1D_MISS),                /* L1D.REPLACEMENT */
    EVENT(0x0851, PMU_EV(L1D_STORE_MISS)),          /* L1D.ALL_M_REPLACEMENT */
    EVENT(0x0280, PMU_EV(L1I_MISS)),                /* ICACHE.MISSES */
    EVENT(0x0108, PMU_EV(DTLB_LOAD_MISS)),          /* *.MISS_CAUSES_A_WALK */
    EVENT(0x0149, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0185, PMU_EV(ITLB_MISS)),
    EVENT(0x01a2, PMU_EV(BACKEND_STALL)),           /* RESOURCE_STALLS.ANY */
    LESS_THAN(0x010e, 1, PMU_EV(FRONTEND_STALL)),   /* UOPS_ISSUED */
    LESS_THAN(0x01b1, 1, PMU_EV(BACKEND_STALL)),    /* UOPS_DISPATCHED */
    LESS_THAN(0x01c2, 1, PMU_EVS_STALL),            /* UOPS_RETIRED */
    LESS_THAN(0x01c2, 10, PMU_EV(CYCLE)),
    LESS_THAN(0x01c2, 16, PMU_EV(CYCLE)),
    AT_LEAST(0x04a3, 4, PMU_EVS_STALL),             /* CYCLE_ACTIVITY.* */
    /* CPL_CYCLES.* */
    EVENT(0x015c, PMU_EV(CYCLE), 0, X86_PMU_USER_LEVELS),
    EVENT(0x025c, PMU_EV(CYCLE), 0, X86_PMU_KERNEL_LEVELS),
    EVENT(0x4188, PMU_NOT_TAKEN),                   /* BR_INST_EXEC.* */
    EVENT(0x8188, PMU_TAKEN_CONDITIONAL),
    EVENT(0xc188, PMU_EV(CONDITIONAL)),
    EVENT(0x8288, DIRECT_JUMP),
    EVENT(0xc288, DIRECT_JUMP),
    EVENT(0x8488, INDIRECT_JUMP),
    EVENT(0xc488, INDIRECT_JUMP),
    EVENT(0x8888, PMU_EV(RETURN)),
    EVENT(0xc888, PMU_EV(RETURN)),
    EVENT(0x9088, DIRECT_CALL),
    EVENT(0xd088, DIRECT_CALL),
    EVENT(0xa088, PMU_EV(INDIRECT_CALL)),
    EVENT(0xff88, NEAR),
    EVENT(0x4189, PMU_EV(NOT_TAKEN_MISS)),          /* BR_MISP_EXEC.* */
    EVENT(0x8189, PMU_TAKEN_CONDITIONAL_MISS),
    EVENT(0xc189, PMU_EV(CONDITIONAL_MISS)),
    EVENT(0x8489, INDIRECT_JUMP_MISS),
    EVENT(0xc489, INDIRECT_JUMP_MISS),
    EVENT(0x8889, PMU_EV(RETURN_MISS)),
    EVENT(0xa089, PMU_EV(CALL_MISS)),
    EVENT(0xe489, PMU_COMPUTED_MISS),
    EVENT(0xff89, PMU_EV(BRANCH_MISS)),
    EVENT(0x02c5, PMU_EV(CALL_MISS)),               /* BR_MISP_RETIRED.* */
    EVENT(0x08c5, PMU_EV(RETURN_MISS)),
    EVENT(0x10c5, PMU_EV(NOT_TAKEN_MISS)),
    EVENT(0x20c5, PMU_TAKEN_MISS),
    EVENT(0x11d0, PMU_EV(DTLB_LOAD_MISS)),          /* MEM_*_RETIRED.* */
    EVENT(0x12d0, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x21d0, PMU_EV(ATOMIC)),
    EVENT(0x01d1, PMU_L1D_LOAD_HIT),                /* MEM_LOAD_*RETIRED.* */
    EVENT(0x04d1, PMU_L3_LOAD_HIT),
    EVENT(0x08d1, PMU_EV(L1D_LOAD_MISS)),
    EVENT(0x10d1, PMU_EV(L2_LOAD_MISS)),
    EVENT(0x20d1, PMU_EV(LLC_LOAD_MISS)),
    EVENT(0x08d2, UNSHARED_L3_HIT),                 /* XSNP_NONE */
    EVENT(0x04d2, PMU_EV(PEER_LOAD)),               /* XSNP_HITM */
    EVENT(0x01cd, PMU_EV(SLOW_LOAD)),               /* MEM_TRANS_RETIRED.* */
    EVENT(0x02cd, PMU_EV(STORE)),
    EVENT(0x01d3, PMU_EV(LLC_LOAD_MISS)),           /* LOCAL_DRAM */
    EVENT(0x0180, PMU_L1I_HIT),                     /* ICACHE.HIT */
    EVENT(0x0208, PMU_EV(DTLB_LOAD_MISS)),          /* *.WALK_COMPLETED* */
    EVENT(0x0249, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0285, PMU_EV(ITLB_MISS)),
    EVENT(0x01f0, DATA_READ),                       /* L2_TRANS.* */
    EVENT(0x02f0, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x04f0, PMU_EV(L1I_MISS)),
    EVENT(0x20f0, PMU_EVS_L2_MISS),
    EVENT(0x07f1, PMU_EVS_L2_MISS),                 /* L2_LINES_IN.ALL */
    EVENT(0x01b0, PMU_EV(L2_LOAD_MISS)),            /* OFFCORE_REQUESTS.* */
    EVENT(0x02b0, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x04b0, PMU_EV(L2_STORE_MISS)),
    EVENT(0x08b0, PMU_EV(L2_LOAD_MISS)),
    EVENT(0x80b0, PMU_EVS_L2_MISS),
    /* MEM_LOAD_*RETIRED.L2_HIT */
    EVENT(0x02d1, PMU_L2_LOAD_HIT),
    { }
};

/* These codes apply only to Sandy Bridge and Ivy Bridge. */
const X86PmuEvent x86_pmu_sandybridge_only_events[] = {
    EVENT(0x8108, PMU_EV(DTLB_LOAD_MISS)),          /* DTLB_LOAD_MISSES.* */
    EVENT(0x8208, PMU_EV(DTLB_LOAD_MISS)),
    EVENT(0x02c1, PMU_EV(ITLB_MISS)),               /* OTHER_ASSISTS.* */
    EVENT(0x0251, PMU_EV(L1D_STORE_MISS)),          /* L1D.ALLOCATED_IN_M */
    EVENT(0x0324, DATA_READ),                       /* L2_RQSTS.* */
    EVENT(0x0824, PMU_EV(L2_STORE_MISS)),
    EVENT(0x0c24, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x2024, PMU_EV(L2_FETCH_MISS)),
    EVENT(0x3024, PMU_EV(L1I_MISS)),
    EVENT(0x0127, PMU_EV(L2_STORE_MISS)),           /* L2_STORE_LOCK_RQSTS.* */
    EVENT(0x0f27, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x03d3, PMU_EV(LLC_LOAD_MISS)),           /* LOCAL_DRAM */
    EVENT(0x02d4, PMU_EV(LLC_LOAD_MISS)),           /* *_MISC_RETIRED.* */
    EVENT(0x0124, PMU_L2_LOAD_HIT),                 /* L2_RQSTS.*_HIT */
    EVENT(0x0424, PMU_L2_STORE_HIT),
    EVENT(0x1024, PMU_L2_FETCH_HIT),
    EDGES(0x0114, 0, DIVIDES),                      /* ARITH.FPU_DIV */
    EDGES(0x0414, 0, DIVIDES),
    ADDITIVE(0x0110, PMU_EV(EXTENDED)),             /* FP_COMP_OPS_EXE.* */
    ADDITIVE(0x1010, PMU_EV(VECTOR_DOUBLE)),
    ADDITIVE(0x2010, PMU_EV(SCALAR_SINGLE)),
    ADDITIVE(0x4010, PMU_EV(VECTOR_SINGLE)),
    ADDITIVE(0x8010, PMU_EV(SCALAR_DOUBLE)),
    ADDITIVE(0x0111, PMU_EV(WIDE_SINGLE)),          /* SIMD_FP_256.* */
    ADDITIVE(0x0211, PMU_EV(WIDE_DOUBLE)),
    { }
};

/* These codes apply from Haswell to Skylake. */
const X86PmuEvent x86_pmu_haswell_events[] = {
    EVENT(0xe124, PMU_EV(L1D_LOAD_MISS)),           /* L2_RQSTS.* */
    EVENT(0x2124, PMU_EV(L2_LOAD_MISS)),
    EVENT(0xe224, PMU_EV(L1D_STORE_MISS)),
    EVENT(0x2224, PMU_EV(L2_STORE_MISS)),
    EVENT(0xe424, PMU_EV(L1I_MISS)),
    EVENT(0x2424, PMU_EV(L2_FETCH_MISS)),
    EVENT(0xe724, PMU_EVS_L1_MISS),
    EVENT(0x2724, PMU_EVS_L2_MISS),
    EVENT(0x3f24, PMU_EVS_L2_MISS),
    EVENT(0xff24, PMU_EVS_L1_MISS),
    EVENT(0x0283, PMU_EV(L1I_MISS)),                /* ICACHE_64B.IFTAG_MISS */
    EVENT(0x0e08, PMU_EV(DTLB_LOAD_MISS)),          /* *.WALK_COMPLETED */
    EVENT(0x0e49, PMU_EV(DTLB_STORE_MISS)),
    EVENT(0x0e85, PMU_EV(ITLB_MISS)),
    EVENT(0xc124, PMU_L2_LOAD_HIT),                 /* L2_RQSTS.*_HIT */
    EVENT(0xc224, PMU_L2_STORE_HIT),
    EVENT(0xc424, PMU_L2_FETCH_HIT),
    EVENT(0x4124, PMU_L2_LOAD_HIT),
    EVENT(0x4224, PMU_L2_STORE_HIT),
    EVENT(0x4424, PMU_L2_FETCH_HIT),
    { }
};

/* These codes apply only to Haswell and Broadwell. */
const X86PmuEvent x86_pmu_haswell_only_events[] = {
    EVENT(0x02c0, PMU_EV(FLOAT_INSN)),              /* INST_RETIRED.X87 */
    { }
};

/*
 * These codes apply to Broadwell and all later CPUs.  TCG has no 512-bit
 * vectors, so the unit mask bits for them add no events.
 */
const X86PmuEvent x86_pmu_broadwell_events[] = {
    /* FP_ARITH_INST_RETIRED.* */
    ADDITIVE(0x01c7, ARITH(SCALAR_DOUBLE)),
    ADDITIVE(0x02c7, ARITH(SCALAR_SINGLE)),
    ADDITIVE(0x04c7, ARITH(VECTOR_DOUBLE)),
    ADDITIVE(0x08c7, ARITH(VECTOR_SINGLE)),
    ADDITIVE(0x10c7, ARITH(WIDE_DOUBLE)),
    ADDITIVE(0x20c7, ARITH(WIDE_SINGLE)),
    ADDITIVE(0x40c7, 0),
    ADDITIVE(0x80c7, 0),
    { }
};

const X86PmuEvent x86_pmu_skylake_events[] = {
    /* MEM_INST_RETIRED.ANY */
    EVENT(0x83d0, LOADS | PMU_EV(STORE), PMU_EV(UPDATE)),
    EVENT(0x0f32, PMU_EV(PREFETCH)),                /* SW_PREFETCH_ACCESS.ANY */
    EVENT(0x0183, PMU_L1I_HIT),                     /* ICACHE_64B.IFTAG_HIT */
    EVENT(0x1ff1, PMU_EVS_L2_MISS),                 /* L2_LINES_IN.ALL */
    EVENT(0x10b0, PMU_EV(LLC_LOAD_MISS)),           /* OFFCORE_REQUESTS.* */
    EVENT(0x0155, PMU_EV(INSN)),                    /* INST_DECODED.DECODERS */
    LESS_THAN(0x02c2, 1, PMU_EVS_STALL),            /* UOPS_RETIRED */
    LESS_THAN(0x02c2, 16, PMU_EV(CYCLE)),
    { }
};

/*
 * These top-down codes apply from Sandy Bridge to Skylake.  An instruction
 * fills all the slots of its cycle, and every issued micro-operation retires.
 */
const X86PmuEvent x86_pmu_top_down_events[] = {
    SLOTS(0x010e, PMU_EVS_BUSY),                    /* UOPS_ISSUED.ANY */
    SLOTS(0x02c2, PMU_EVS_BUSY),                    /* RETIRE_SLOTS */
    NO_OP(0x04c2),                                  /* MACRO_FUSED */
    SLOTS(0x3079, PMU_EV(STRING_CYCLE)),            /* IDQ.MS_UOPS */
    SLOTS(0x019c, PMU_FETCH_STALL),                 /* IDQ_UOPS_NOT_DELIVERED */
    EDGES(0x010d, 0, PMU_EV(BRANCH_MISS)),          /* INT_MISC.* */
    EDGES(0x030d, 0, PMU_EV(BRANCH_MISS)),
    CYCLES(0x010d, PMU_EV(RECOVERY)),
    CYCLES(0x030d, PMU_EV(RECOVERY)),
    CYCLES(0x023c, PMU_EV(REFERENCE)),              /* ONE_THREAD_ACTIVE */
    { }
};
