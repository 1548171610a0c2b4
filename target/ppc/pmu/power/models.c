/*
 * POWER8 to POWER10 PMUs: the event codes and cache geometry of each generation
 *
 * An event code consists of the counter number (0 for any of PMC1 to PMC4), the
 * unit, the combine bits and the selector.  The mark bit, 0x100, is omitted
 * because it is never written to MMCR1.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "../state.h"
#include "control.h"
#include "models.h"

#define RUN    .flags = POWER_EVENT_RUN
#define MARKED .flags = POWER_EVENT_MARKED
#define ONLY_AT_LEVEL(level)                                                   \
    .flags = (PMU_ALL_LEVELS & ~BIT(level)) << POWER_EVENT_EXCLUDE_SHIFT

/* A load with reservation always gets its data from the L2 cache. */
#define FROM_L2 \
    PMU_DIFF(PMU_EV(L1D_LOAD_MISS) | PMU_EV(RESERVATION), PMU_EV(L2_LOAD_MISS))

#define L2_STORE_HIT       PMU_DIFF(PMU_EV(STORE), PMU_EV(L2_STORE_MISS))

/*
 * These select floating-point instructions: all of them, and those that perform
 * one, two or four operations.
 */
#define ANY_FLOP (PMU_EVS_SINGLE | PMU_EVS_DOUBLE | PMU_EV(EXTENDED))
#define ONE_FLOP \
    PMU_DIFF(PMU_SP_DP(SCALAR) | PMU_EV(EXTENDED), PMU_SP_DP(FUSED_SCALAR))
#define TWO_FLOPS \
    PMU_DIFF(PMU_SP_DP(FUSED_SCALAR) | PMU_EV(VECTOR_DOUBLE), \
             PMU_EV(FUSED_VECTOR_DOUBLE))
#define FOUR_FLOPS \
    PMU_DIFF(PMU_EV(FUSED_VECTOR_DOUBLE) | PMU_EV(VECTOR_SINGLE), \
             PMU_EV(FUSED_VECTOR_SINGLE))
#define VSU (PMU_EV(FLOAT_INSN) | PMU_EV(VECTOR_INSN))

static const PmuEventCode common_events[] = {
    { 0x0001e, PMU_EV(CYCLE) },                     /* PM_CYC */
    { 0x100f0, PMU_EV(CYCLE) },
    { 0x100fa, PMU_EV(CYCLE), RUN },                /* PM_ANY_THRD_RUN_CYC */
    { 0x200f4, PMU_EV(CYCLE), RUN },                /* PM_RUN_CYC */
    /* the fixed event of PMC6 */
    { 0x600f4, PMU_EV(CYCLE), RUN },
    /* the fixed event of PMC5 */
    { 0x500fa, PMU_EV(INSN), RUN },
    { 0x00002, PMU_EV(INSN) },                      /* PM_INST_CMPL */
    { 0x100fe, PMU_EV(INSN) },
    { 0x400fa, PMU_EV(INSN), RUN },                 /* PM_RUN_INST_CMPL */
    { 0x200f2, PMU_EV(INSN) },                      /* PM_INST_DISP */
    { 0x300f2, PMU_EV(INSN) },
    { 0x04080, PMU_EV(INSN) },                      /* PM_INST_FROM_L1 */
    { 0x200fa, PMU_EV(TAKEN) },                     /* PM_BR_TAKEN_CMPL */
    { 0x200f0, PMU_EV(STORE) },                     /* PM_ST_CMPL */
    { 0x1e058, PMU_EV(FAILED_STORE) },              /* PM_STCX_FAIL */
    { 0x400f6, PMU_EV(BRANCH_MISS) },               /* PM_BR_MPRED_CMPL */
    { 0x3e054, PMU_EV(L1D_LOAD_MISS) },             /* PM_LD_MISS_L1 */
    { 0x400f0, PMU_EV(L1D_LOAD_MISS) },
    { 0x300f0, PMU_EV(L1D_STORE_MISS) },            /* PM_ST_MISS_L1 */
    { 0x200fc, PMU_EV(L1I_MISS) },                  /* PM_L1_ICACHE_MISS */
    { 0x300f6, PMU_EV(L1D_LOAD_MISS) },             /* PM_L1_DCACHE_RELOAD */
    { 0x0408c, PMU_EV(L1I_MISS) },                  /* PM_L1_DEMAND_WRITE */
    { 0x300fa, PMU_EV(LLC_FETCH_MISS) },            /* PM_INST_FROM_L3MISS */
    { 0x1c040, FROM_L2 },                           /* PM_DATA_FROM_L2_* */
    { 0x4c042, PMU_L3_LOAD_HIT },                   /* PM_DATA_FROM_L3 */
    { 0x300fe, PMU_EV(LLC_LOAD_MISS) },             /* PM_DATA_FROM_L3MISS */
    { 0x400fe, PMU_EV(LLC_LOAD_MISS) },             /* PM_DATA_FROM_MEMORY */
    { 0x300fc, PMU_EVS_DTLB_MISS },                 /* PM_DTLB_MISS */
    { 0x400fc, PMU_EV(ITLB_MISS) },                 /* PM_ITLB_MISS */
    { 0x100f8, PMU_EV(FRONTEND_STALL) },            /* PM_*_NOSLOT_CYC */
    { 0x400e0, PMU_EV(INSN), MARKED },              /* PM_MRK_INST_CMPL */
    { 0x100e0, PMU_EV(INSN), MARKED },              /* PM_MRK_INST_DISP */
    { 0x100e2, PMU_EV(TAKEN), MARKED },             /* PM_MRK_BR_TAKEN_CMPL */
    { 0x300e2, PMU_EV(STORE), MARKED },             /* PM_MRK_ST_CMPL */
    { 0x300e4, PMU_EV(BRANCH_MISS), MARKED },       /* PM_MRK_BR_MPRED_CMPL */
    { 0x200e2, PMU_EV(L1D_LOAD_MISS), MARKED },     /* PM_MRK_LD_MISS_L1 */
    { 0x200e0, PMU_EV(LLC_LOAD_MISS), MARKED },     /* PM_MRK_DATA_FROM_MEM */
    { 0x200e4, PMU_EV(LLC_LOAD_MISS), MARKED },     /* .._FROM_L3MISS */
    { 0x400e4, PMU_EVS_DTLB_MISS, MARKED },         /* PM_MRK_DTLB_MISS */
    { 0x300e6, PMU_EVS_DTLB_MISS, MARKED },         /* PM_MRK_DERAT_MISS */
    { 0x20030, PMU_EV(INSN), MARKED },              /* PM_MRK_INST_DECODED */
    { 0x10032, PMU_EV(INSN), MARKED },              /* PM_MRK_INST_ISSUED */
    { 0x2003a, PMU_EV(BRANCH), MARKED },            /* PM_MRK_BRU_FIN */
    { 0x100e4, PMU_EV(L1I_MISS), MARKED },          /* PM_MRK_L1_ICACHE_MISS */
    { 0x400e6, PMU_EV(LLC_FETCH_MISS), MARKED },    /* .._INST_FROM_L3MISS */
    { 0x100ea, PMU_EV(L1D_LOAD_MISS), MARKED },     /* PM_MRK_L1_RELOAD_VALID */
    { 0x400e8, PMU_EV(L2_LOAD_MISS), MARKED },      /* .._DATA_FROM_L2MISS */
    { 0x40016, PMU_EV(RESERVATION), MARKED },       /* PM_MRK_LARX_FIN */
    { 0x3e058, PMU_EV(FAILED_STORE), MARKED },      /* PM_MRK_STCX_FAIL */
    { 0x10068, PMU_EV(BRANCH) },                    /* PM_BRU_FIN, PM_BR_FIN */
    { 0x100f2, PMU_EV(INSN) },                      /* PM_1PLUS_PPC_CMPL */
    { 0x400f2, PMU_EV(INSN) },                      /* PM_1PLUS_PPC_DISP */
    { 0x300f4, PMU_EV(INSN), RUN },                 /* PM_THRD_CONC_RUN_INST */
    { 0x3c058, PMU_EV(RESERVATION) },               /* PM_LARX_FIN */
    { 0x200fe, PMU_EV(L2_LOAD_MISS) },              /* PM_DATA_FROM_L2MISS */
    { 0x40012, PMU_EV(L1I_MISS) },                  /* .._ICACHE_RELOADED_ALL */
    { 0x100f6, PMU_EV(ITLB_MISS) },                 /* PM_IERAT_RELOAD */
    { 0x1c056, PMU_EVS_DTLB_MISS },                 /* PM_DERAT_MISS_4K */
    { 0x2c056, PMU_EVS_DTLB_MISS },                 /* PM_DTLB_MISS_4K */
    { 0x100f4, ANY_FLOP },                          /* PM_FLOP* */
    { 0x30032, VSU, MARKED },                       /* PM_MRK_VSU_FIN */
    { }
};

static const PmuEventCode power8_and_9_events[] = {
    { 0x20016, PMU_EV(STORE) },                     /* PM_ST_CMPL, PM_ST_FIN */
    { 0x1002c, PMU_EV(L1D_LOAD_MISS) },             /* .._DCACHE_RELOADED_ALL */
    { 0x04088, PMU_EV(L1I_MISS) },                  /* PM_IC_DEMAND_REQ */
    { 0x1c04e, PMU_EV(L2_LOAD_MISS) },              /* PM_DATA_FROM_* */
    { 0x1c044, PMU_L3_LOAD_HIT },
    { 0x4c04e, PMU_EV(LLC_LOAD_MISS) },
    { 0x2c048, PMU_EV(LLC_LOAD_MISS) },
    { 0x1404e, PMU_EV(L2_FETCH_MISS) },             /* PM_INST_FROM_* */
    { 0x44042, PMU_L3_FETCH_HIT },
    { 0x14044, PMU_L3_FETCH_HIT },
    { 0x4404e, PMU_EV(LLC_FETCH_MISS) },
    { 0x24048, PMU_EV(LLC_FETCH_MISS) },
    { 0x2404c, PMU_EV(LLC_FETCH_MISS) },
    { 0x20064, PMU_EV(ITLB_MISS) },                 /* PM_IERAT_RELOAD_4K */
    /* PM_TLB_MISS */
    { 0x20066, PMU_EVS_DTLB_MISS | PMU_EV(ITLB_MISS) },
    { 0x040ac, PMU_COMPUTED_MISS },                 /* PM_BR_MPRED_CCACHE */
    { 0x1006e, PMU_EV(BRANCH), MARKED },            /* PM_MRK_BR_CMPL */
    { 0x30030, PMU_EV(INSN), MARKED },              /* PM_MRK_INST_FIN */
    { 0x4003a, PMU_EV(L1I_MISS), MARKED },          /* PM_MRK_IC_MISS */
    { 0x4d042, PMU_L3_LOAD_HIT, MARKED },           /* PM_MRK_DATA_FROM_L3 */
    { 0x1c042, FROM_L2 },                           /* PM_DATA_FROM_L2 */
    { 0x14040, PMU_L2_FETCH_HIT },                  /* PM_INST_FROM_L2* */
    { 0x14042, PMU_L2_FETCH_HIT },
    { }
};

static const PmuEventCode power9_and_10_events[] = {
    { 0x4d05e, PMU_EV(BRANCH) },                    /* PM_BR_CMPL */
    { 0x100fc, PMU_EV(LOAD) },                      /* PM_LD_REF_L1 */
    { 0x4003e, PMU_EV(LOAD) },                      /* PM_LD_CMPL */
    { 0x2e014, PMU_EV(ATOMIC) },                    /* PM_STCX_FIN */
    { 0x45058, PMU_EV(L1I_MISS) },                  /* PM_IC_MISS_CMPL */
    { 0x26080, PMU_EV(L2_LOAD_MISS) },              /* PM_L2_LD_MISS */
    { 0x26880, PMU_EV(L2_STORE_MISS) },             /* PM_L2_ST_MISS */
    { 0x36880, PMU_EV(L2_FETCH_MISS) },             /* PM_L2_INST_MISS */
    { 0x46880, PMU_EV(INSN) },                      /* PM_ISIDE_MRU_TOUCH */
    { 0x24058, PMU_EV(INSN), MARKED },              /* PM_MRK_INST */
    { 0x24056, PMU_EV(ATOMIC), MARKED },            /* PM_MRK_STCX_FIN */
    { 0x45050, ONE_FLOP },                          /* PM_*FLOP_CMPL */
    { 0x4d052, TWO_FLOPS },
    { 0x45052, FOUR_FLOPS },
    { 0x4d054, PMU_EV(FUSED_VECTOR_SINGLE) },
    { 0x45054, PMU_EVS_FUSED },                     /* PM_FMA_CMPL */
    { 0x4d056, ANY_FLOP, PMU_EVS_FUSED },           /* PM_NON_FMA_FLOP_CMPL */
    { 0x45056, PMU_SP_DP(SCALAR) | PMU_EV(EXTENDED) }, /* PM_SCALAR_FLOP_CMPL */
    { 0x4d058, PMU_SP_DP(VECTOR) },                  /* PM_VECTOR_FLOP_CMPL */
    { 0x4505a, PMU_EVS_SINGLE },                    /* PM_SP_FLOP_CMPL */
    { 0x4d05c, PMU_EVS_DOUBLE | PMU_EV(EXTENDED) }, /* PM_DP_QP_FLOP_CMPL */
    { 0x4505c, ANY_FLOP },                          /* PM_MATH_FLOP_CMPL */
    { }
};

/* The L1 data cache is write-through, so every store reaches the L2 cache. */
static const PmuEventCode power8_events[] = {
    { 0x40060, PMU_EV(BRANCH) },                    /* PM_BR_CMPL */
    { 0x100ee, PMU_EV(LOAD) },                      /* PM_LD_REF_L1 */
    { 0x17080, PMU_EV(STORE) },                     /* PM_L2_ST */
    { 0x10034, PMU_EV(STORE), MARKED },             /* PM_MRK_ST_CMPL */
    { 0x17082, PMU_EV(L2_STORE_MISS) },             /* PM_L2_ST_MISS */
    { 0x4000a, PMU_EV(BACKEND_STALL) },             /* PM_CMPLU_STALL */
    { 0x1e054, PMU_EV(BACKEND_STALL) },
    { 0x1002e, PMU_EV(LOAD) },                      /* PM_LD_CMPL */
    { 0x2c04c, PMU_EV(LLC_LOAD_MISS) },             /* PM_DATA_FROM_MEMORY */
    { 0x048a0, PMU_UNCONDITIONAL },                 /* PM_BR_UNCOND_CMPL */
    { 0x0489c, PMU_EV(CONDITIONAL) },               /* PM_BR_PRED_*_CMPL */
    { 0x048b0, PMU_EV(CONDITIONAL) },
    { 0x048a4, PMU_COMPUTED },
    { 0x048a8, PMU_EV(RETURN) },
    { 0x048b4, PMU_EV(INDIRECT) },
    { 0x040b8, PMU_EV(CONDITIONAL_MISS) },          /* PM_BR_MPRED_* */
    { 0x040ae, PMU_EV(RETURN_MISS) },
    { 0x040ba, PMU_TARGET_MISS },
    { 0x1d04e, PMU_EV(L2_LOAD_MISS), MARKED },      /* PM_MRK_DATA_FROM_* */
    { 0x1d044, PMU_L3_LOAD_HIT, MARKED },
    { 0x2d048, PMU_EV(LLC_LOAD_MISS), MARKED },
    { 0x2d04c, PMU_EV(LLC_LOAD_MISS), MARKED },
    { 0x1d056, PMU_EVS_DTLB_MISS, MARKED },         /* PM_MRK_*_MISS_4K */
    { 0x2d056, PMU_EVS_DTLB_MISS, MARKED },
    { 0x1d040, PMU_L2_LOAD_HIT, MARKED },           /* PM_MRK_DATA_FROM_L2* */
    { 0x1d042, PMU_L2_LOAD_HIT, MARKED },
    { }
};

static const PmuEventCode power9_events[] = {
    { 0x16880, PMU_EV(STORE) },                     /* PM_L2_ST */
    { 0x46082, PMU_EV(STORE) },                     /* PM_L2_ST_DISP */
    { 0x46882, L2_STORE_HIT },                      /* PM_L2_ST_HIT */
    { 0x16080, PMU_EV(L1D_LOAD_MISS) },             /* PM_L2_LD */
    { 0x36082, PMU_EV(L1D_LOAD_MISS) },             /* PM_L2_LD_DISP */
    { 0x36882, PMU_L2_LOAD_HIT },                   /* PM_L2_LD_HIT */
    { 0x36080, PMU_EV(L1I_MISS) },                  /* PM_L2_INST */
    { 0x2c04e, PMU_EV(L1D_LOAD_MISS) },             /* PM_LD_MISS_L1_FIN */
    { 0x1e054, PMU_EV(BACKEND_STALL) },             /* PM_CMPLU_STALL */
    { 0x040a0, PMU_UNCONDITIONAL },                 /* PM_BR_UNCOND */
    { 0x0409c, PMU_EV(CONDITIONAL) },               /* PM_BR_PRED* */
    { 0x040b0, PMU_TAKEN_CONDITIONAL },
    { 0x040a4, PMU_COMPUTED },
    { 0x040a8, PMU_EV(RETURN) },
    { 0x040b4, PMU_EV(INDIRECT) },
    { 0x20056, PMU_TAKEN_MISS },                    /* PM_TAKEN_BR_MPRED_CMPL */
    { 0x040b8, PMU_TAKEN_CONDITIONAL_MISS },        /* PM_BR_MPRED_* */
    { 0x048ac, PMU_EV(RETURN_MISS) },
    { 0x048b8, PMU_TARGET_MISS },
    { 0x3d046, PMU_L3_LOAD_HIT, MARKED },           /* PM_MRK_DATA_FROM_* */
    { 0x3d042, PMU_EV(LLC_LOAD_MISS), MARKED },
    { 0x2d050, PMU_EVS_DTLB_MISS, MARKED },         /* PM_MRK_*_MISS_4K */
    { 0x2d056, PMU_EVS_DTLB_MISS, MARKED },
    { 0x2c026, PMU_L2_LOAD_HIT, MARKED },           /* PM_MRK_DATA_FROM_L2* */
    { 0x2c020, PMU_L2_LOAD_HIT, MARKED },
    { 0x4505e, ANY_FLOP },                          /* PM_FLOP_CMPL */
    { 0x4d04e, PMU_EV(FLOAT_DIVIDE) },              /* PM_VSU_FSQRT_FDIV */
    { 0x2505c, VSU },                               /* PM_VSU_FIN */
    { 0x4d050, VSU, ANY_FLOP },                     /* PM_VSU_NON_FLOP_CMPL */
    { }
};

/*
 * On POWER10, MMCR3 selects the data source of a load or an instruction fetch.
 * Selector 0x42 is the marked form of selector 0x40.
 */
#define FROM(source, ...)                                                   \
    { (source##ull << 45) | 0xc040, __VA_ARGS__ },                          \
    { (source##ull << 45) | 0xc042, __VA_ARGS__, MARKED }

static const PmuEventCode power10_events[] = {
    { 0x2f04a, PMU_EV(BRANCH) },                    /* PM_BR_FIN */
    { 0x048b4, PMU_UNCONDITIONAL },                 /* PM_BR_TKN_UNCOND_FIN */
    { 0x3e098, PMU_EV(BRANCH_MISS) },               /* PM_MPRED_BR_FIN */
    { 0x40030, PMU_EV(INSN) },                      /* PM_INST_FIN */
    /* PM_PRIVILEGED_INST_CMPL, PM_HYPERVISOR_INST_CMPL */
    { 0x3405a, PMU_EV(INSN), ONLY_AT_LEVEL(PPC_PMU_KERNEL) },
    { 0x4d022, PMU_EV(INSN), ONLY_AT_LEVEL(PPC_PMU_HYPERVISOR) },
    { 0x1505e, PMU_L1D_LOAD_HIT },                  /* PM_LD_HIT_L1 */
    { 0x010000046080, PMU_EV(STORE) },              /* PM_L2_ST */
    { 0x010000046880, L2_STORE_HIT },               /* PM_L2_ST_HIT */
    { 0x200f6, PMU_EVS_DTLB_MISS },                 /* PM_DERAT_MISS */
    { 0x30008, PMU_EV(BACKEND_STALL) },             /* PM_EXEC_STALL */
    { 0x2405c, PMU_EV(BRANCH), MARKED },            /* PM_MRK_BR_CMPL */
    { 0x34046, PMU_EV(LOAD), MARKED },              /* PM_MRK_LD_CMPL */
    { 0x3e05a, PMU_EV(STORE), MARKED },             /* PM_MRK_ST_FIN */
    { 0x01340000001c040, PMU_L3_LOAD_HIT },         /* PM_DATA_FROM_L3 */
    FROM(0x1fa, PMU_EV(L1D_LOAD_MISS)),             /* PM_DATA_FROM_L1MISS */
    FROM(0x01e, PMU_EV(L2_LOAD_MISS)),              /* .._L2MISS */
    FROM(0x81a, PMU_L3_LOAD_HIT),                   /* .._L3 */
    FROM(0x802, PMU_L3_LOAD_HIT),                   /* .._L3_NO_CONFLICT */
    FROM(0x03e, PMU_EV(LLC_LOAD_MISS)),             /* .._L3MISS */
    FROM(0x4a02, PMU_EV(LLC_LOAD_MISS)),            /* .._LMEM */
    FROM(0x4ac2, PMU_EV(LLC_LOAD_MISS)),            /* .._ANY_MEMORY */
    FROM(0x1f8, PMU_EV(L1I_MISS)),                  /* PM_INST_FROM_L1MISS */
    FROM(0x01c, PMU_EV(L2_FETCH_MISS)),             /* .._L2MISS */
    FROM(0x818, PMU_L3_FETCH_HIT),                  /* .._L3 */
    FROM(0x03c, PMU_EV(LLC_FETCH_MISS)),            /* .._L3MISS */
    FROM(0x4a08, PMU_EV(LLC_FETCH_MISS)),           /* .._LMEM */
    FROM(0x4ac8, PMU_EV(LLC_FETCH_MISS)),           /* .._ANY_MEMORY */
    FROM(0x01a, PMU_L2_LOAD_HIT),                   /* PM_DATA_FROM_L2 */
    FROM(0x002, PMU_L2_LOAD_HIT),                   /* .._L2_NO_CONFLICT */
    FROM(0x018, PMU_L2_FETCH_HIT),                  /* PM_INST_FROM_L2 */
    { 0x4001c, VSU },                               /* PM_VSU_FIN */
    { }
};

const PpcPmuModel ppc_pmu_power8 = {
    .name = "power8", .generation = 8, .ops = &power_register_ops,
    .events = { power8_events, power8_and_9_events, common_events },
    .defaults = {
        .hz = 3500000000, .line_size = 128,
        .l1i = { 32 * KiB, 8 }, .l1d = { 64 * KiB, 8 },
        .l2 = { 512 * KiB, 8 }, .llc = { 8 * MiB, 8 },
        .itlb = { 2048, 4 }, .dtlb = { 2048, 4 },
    },
};

const PpcPmuModel ppc_pmu_power9 = {
    .name = "power9", .generation = 9, .ops = &power_register_ops,
    .events = { power9_events, power8_and_9_events, power9_and_10_events,
                common_events },
    .defaults = {
        .hz = 3500000000, .line_size = 128,
        .l1i = { 32 * KiB, 8 }, .l1d = { 32 * KiB, 8 },
        .l2 = { 512 * KiB, 8 }, .llc = { 10 * MiB, 20 },
        .itlb = { 1024, 4 }, .dtlb = { 1024, 4 },
    },
};

const PpcPmuModel ppc_pmu_power10 = {
    .name = "power10", .generation = 10, .ops = &power_register_ops,
    .events = { power10_events, power9_and_10_events, common_events },
    .defaults = {
        .hz = 3500000000, .line_size = 128,
        .l1i = { 48 * KiB, 6 }, .l1d = { 32 * KiB, 8 },
        .l2 = { 2 * MiB, 8 }, .llc = { 8 * MiB, 16 },
        .itlb = { 4096, 4 }, .dtlb = { 4096, 4 },
    },
};
