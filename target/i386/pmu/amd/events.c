/*
 * AMD's event codes for the core counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/amd/events.h"
#include "pmu/common/event-rows.h"
#include "pmu/common/events.h"

/* These codes apply to every CPU from K7 to Zen. */
const X86PmuEvent x86_pmu_amd_events[] = {
    NO_OP(0x0000),
    ANY_UMASK(0x76, PMU_EV(CYCLE)),
    ANY_UMASK(0xc0, PMU_EV(INSN)),
    ANY_UMASK(0xc2, PMU_EV(BRANCH)),
    ANY_UMASK(0xc4, PMU_EV(TAKEN)),
    ANY_UMASK(0xc8, PMU_EV(RETURN)),
    ANY_UMASK(0x40, PMU_EVS_ACCESS),                /* data cache accesses */
    ANY_UMASK(0x80, PMU_EV(INSN)),                  /* instruction fetches */
    ANY_UMASK(0xc3, PMU_EV(BRANCH_MISS)),
    ANY_UMASK(0xc9, PMU_EV(RETURN_MISS)),
    ANY_UMASK(0x81, PMU_EV(L1I_MISS)),
    ANY_UMASK(0xc5, PMU_TAKEN_MISS),
    ANY_UMASK(0xc6, PMU_EV(FAR)),
    EVENT(0x01cb, PMU_EV(FLOAT_INSN)),              /* retired x87 */
    /* A miss of both iTLBs has no unit mask, or the bit for 4 KiB pages. */
    EVENT(0x0085, PMU_EV(ITLB_MISS)),
    UMASK_BITS(0x0185, PMU_EV(ITLB_MISS)),
    { }
};

/* These codes apply from K7 to family 16h. */
const X86PmuEvent x86_pmu_k7_events[] = {
    ANY_UMASK(0x41, PMU_EVS_L1D_MISS),
    ANY_UMASK(0x46, PMU_EVS_DTLB_MISS),
    EVENT(0x017d, PMU_EV(L1I_MISS)),                /* requests to L2 */
    EVENT(0x027d, PMU_EVS_L1D_MISS),
    EVENT(0x037d, PMU_EVS_L1_MISS),
    EVENT(0x077d, PMU_EVS_L1_MISS),
    EVENT(0x017e, PMU_EV(LLC_FETCH_MISS)),          /* L2 misses */
    EVENT(0x027e, PMU_EVS_LLC_DATA_MISS),
    EVENT(0x037e, PMU_EVS_LLC_MISS),
    EVENT(0x077e, PMU_EVS_LLC_MISS),
    ANY_UMASK(0xd0, PMU_EV(FRONTEND_STALL)),        /* decoder empty */
    ANY_UMASK(0xd1, PMU_EV(BACKEND_STALL)),         /* dispatch stalls */
    /* instruction cache refills from L2 */
    ANY_UMASK(0x82, PMU_EV(L1I_MISS), PMU_EV(LLC_FETCH_MISS)),
    ANY_UMASK(0x83, PMU_EV(LLC_FETCH_MISS)),        /* refills from system */
    { }
};

/*
 * Define the rows for the L1D fill event @number, whose unit mask bits select
 * the L2 cache, the L3 cache and memory as sources.
 */
#define FILLS(number)                                                       \
    UMASK_BITS(0x0b00 | (number), PMU_EVS_L1D_MISS),                        \
    UMASK_BITS(0x0900 | (number), PMU_EVS_L1D_MISS | PMU_EVS_LLC_DATA_MISS, \
               PMU_EVS_L2_DATA_MISS),                                       \
    UMASK_BITS(0x0300 | (number), PMU_EVS_L1D_MISS, PMU_EVS_LLC_DATA_MISS), \
    UMASK_BITS(0x0a00 | (number), PMU_EVS_L2_DATA_MISS),                    \
    UMASK_BITS(0x0100 | (number), PMU_L2_DATA_HIT),                         \
    UMASK_BITS(0x0200 | (number), PMU_L3_DATA_HIT),                         \
    UMASK_BITS(0x0800 | (number), PMU_EVS_LLC_DATA_MISS)

const X86PmuEvent x86_pmu_zen_events[] = {
    /* SpecLockMapCommit, for rr */
    NO_OP(0x0825),
    EVENT(0x100000120, PMU_EV(REFERENCE)),          /* ls_not_halted_p0_cyc */
    ANY_UMASK(0xd1, PMU_EV(CONDITIONAL)),           /* ex_ret_cond */
    EVENT(0x0129, PMU_EV(LOAD)),                    /* ls_dispatch */
    EVENT(0x0229, PMU_EV(STORE)),
    EVENT(0x0329, PMU_EVS_ACCESS),
    EVENT(0x0729, PMU_EVS_ACCESS),
    EVENT(0xc860, PMU_EVS_L1D_MISS),                /* l2_request_g1 */
    EVENT(0xff60, PMU_EVS_L1_MISS),
    EVENT(0x0164, PMU_EV(L2_FETCH_MISS)),           /* l2_cache_req_stat */
    EVENT(0x0864, PMU_EVS_L2_DATA_MISS),
    EVENT(0x0964, PMU_EVS_L2_MISS),
    EVENT(0xf045, PMU_EVS_DTLB_MISS),               /* ls_l1_d_tlb_miss */
    EVENT(0xff45, PMU_EVS_DTLB_MISS),
    UMASK_BITS(0x1045, PMU_EVS_DTLB_MISS),
    EVENT(0x0187, PMU_EV(BACKEND_STALL)),           /* ic_fetch_stall */
    EVENT(0x0287, PMU_EV(FRONTEND_STALL)),
    EVENT(0x00a9, PMU_EV(FRONTEND_STALL)),          /* de_op_queue_empty */
    EVENT(0x0346, PMU_EVS_DTLB_MISS),               /* ls_tablewalker */
    EVENT(0x0c46, PMU_EV(ITLB_MISS)),
    EVENT(0x0094, PMU_ITLB_HIT),                    /* bp_l1_tlb_fetch_hit */
    UMASK_BITS(0x0194, PMU_ITLB_HIT),
    ANY_UMASK(0xca, PMU_COMPUTED_MISS),             /* ex_ret_brn_ind_misp */
    ANY_UMASK(0xcc, PMU_COMPUTED),                  /* ex_ret_ind_brch_instr */
    ANY_UMASK(0xd2, PMU_EV(CONDITIONAL_MISS)),      /* ex_ret_cond_misp */
    /* ex_ret_msprd_brnch_instr_dir_msmtch */
    ANY_UMASK(0x1000000c7, PMU_EV(CONDITIONAL_MISS)),
    /* ex_ret_uncond_brnch_instr* */
    ANY_UMASK(0x1000000c8, PMU_COMPUTED_MISS),
    ANY_UMASK(0x1000000c9, PMU_UNCONDITIONAL),
    EVENT(0x0429, PMU_EV(UPDATE)),                  /* ls_dispatch */
    EVENT(0x0225, PMU_EV(ATOMIC)),                  /* ls_locks */
    EVENT(0x1f25, PMU_EV(ATOMIC)),
    EVENT(0x074b, PMU_EV(PREFETCH)),                /* ls_pref_instr_disp */
    EVENT(0xff4b, PMU_EV(PREFETCH)),
    EVENT(0x0141, PMU_EV(L1D_LOAD_MISS)),           /* ls_mab_alloc */
    EVENT(0x0241, PMU_EV(L1D_STORE_MISS)),
    UMASK_BITS(0x0341, PMU_EVS_L1D_MISS),
    FILLS(0x43),                                    /* ls_*_fills_from_sys */
    FILLS(0x44),
    UMASK_BITS(0x100000a65, PMU_EVS_L2_MISS),       /* l2_fill_rsp_src */
    UMASK_BITS(0x100000265, PMU_EVS_L2_MISS, PMU_EVS_LLC_MISS),
    UMASK_BITS(0x100000865, PMU_EVS_LLC_MISS),
    EVENT(0x10000078e, PMU_L1I_HIT),                /* ic_tag_hit_miss */
    EVENT(0x10000188e, PMU_EV(L1I_MISS)),
    EVENT(0x100001f8e, PMU_EV(INSN)),
    /* The unit mask bits of l2_request_g1 select loads, stores and fetches. */
    UMASK_BITS(0xd060, PMU_EVS_L1_MISS),
    UMASK_BITS(0xc060, PMU_EVS_L1D_MISS),
    UMASK_BITS(0x9060, PMU_EV(L1D_LOAD_MISS) | PMU_EV(L1I_MISS)),
    UMASK_BITS(0x5060, PMU_EV(L1D_STORE_MISS) | PMU_EV(L1I_MISS)),
    UMASK_BITS(0x8060, PMU_EV(L1D_LOAD_MISS)),
    UMASK_BITS(0x4060, PMU_EV(L1D_STORE_MISS)),
    UMASK_BITS(0x1060, PMU_EV(L1I_MISS)),
    EVENT(0x0664, PMU_L2_FETCH_HIT),                /* l2_cache_req_stat */
    EVENT(0x0764, PMU_EV(L1I_MISS)),
    EVENT(0x7064, PMU_L2_DATA_HIT),
    EVENT(0xf064, PMU_L2_DATA_HIT),
    EVENT(0xf664, PMU_EVS_L1_MISS, PMU_EVS_L2_MISS),
    EVENT(0xf864, PMU_EVS_L1D_MISS),
    EVENT(0xff64, PMU_EVS_L1_MISS),
    ANY_UMASK(0x82, PMU_L2_FETCH_HIT),              /* ic_cache_fill_l2 */
    ANY_UMASK(0x83, PMU_EV(L2_FETCH_MISS)),         /* ic_cache_fill_sys */
    ANY_UMASK(0xd4, PMU_EV(INTEGER_DIVIDE)),        /* ex_div_count */
    EVENT(0x04cb, PMU_EV(VECTOR_INSN)),             /* ex_ret_mmx_fp_instr */
    EVENT(0x05cb, PMU_EV(FLOAT_INSN) | PMU_EV(VECTOR_INSN)),
    EVENT(0x0702, PMU_EV(EXTENDED)),                /* fp_ret_x87_fp_ops */
    /* Merge, for counter pairs */
    NO_OP(0xf000000ff),
    { }
};

/* On Zen 1, fp_ret_sse_avx_ops distinguishes single and double precision. */
const X86PmuEvent x86_pmu_zen1_events[] = {
    ADDITIVE(0x0103, PMU_EV(SINGLE_ADD_FLOP)),
    ADDITIVE(0x0203, PMU_EV(SINGLE_MULTIPLY_FLOP)),
    ADDITIVE(0x0403, PMU_EV(SINGLE_DIVIDE_FLOP)),
    ADDITIVE(0x0803, PMU_EV(SINGLE_FUSED_FLOP)),
    ADDITIVE(0x1003, PMU_EV(DOUBLE_ADD_FLOP)),
    ADDITIVE(0x2003, PMU_EV(DOUBLE_MULTIPLY_FLOP)),
    ADDITIVE(0x4003, PMU_EV(DOUBLE_DIVIDE_FLOP)),
    ADDITIVE(0x8003, PMU_EV(DOUBLE_FUSED_FLOP)),
    { }
};

const X86PmuEvent x86_pmu_zen2_events[] = {
    ADDITIVE(0x0103, PMU_FLOPS(ADD)),
    ADDITIVE(0x0203, PMU_FLOPS(MULTIPLY)),
    ADDITIVE(0x0403, PMU_FLOPS(DIVIDE)),
    ADDITIVE(0x0803, PMU_FLOPS(FUSED)),
    { }
};

/* In these top-down codes, an instruction fills all the slots of its cycle. */
const X86PmuEvent x86_pmu_zen4_events[] = {
    SLOTS(0x1000001a0, PMU_FETCH_STALL),            /* de_no_dispatch_per_* */
    SLOTS(0x100001ea0, PMU_EV(BACKEND_STALL)),
    NO_OP(0x1000060a0),                             /* SMT contention */
    SLOTS(0x07aa, PMU_EVS_BUSY | PMU_EV(RECOVERY)), /* de_src_op_disp.all */
    SLOTS(0x00c1, PMU_EVS_BUSY),                    /* ex_ret_ops */
    SLOTS(0x1000000c2, PMU_EV(STRING_CYCLE)),       /* ex_ret_ucode_ops */
    CYCLES(0x02d6, PMU_EV(BACKEND_STALL)),          /* ex_no_retire */
    CYCLES(0xa2d6, PMU_EV(BACKEND_STALL)),
    NO_OP(0x0096),                                  /* resyncs */
    { }
};
