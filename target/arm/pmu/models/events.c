/*
 * Arm PMUv3: the event numbers of each core type
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../state.h"
#include "cores.h"
#include "events.h"
#include "../hooks.h"

#define EV PMU_EV

/*
 * In all tables, PmuEventCode.flags is the first ArmPmuVersion with the event.
 */
static const PmuEventCode base_events[] = {
    { 0x00, EV(SOFTWARE) },                     /* SW_INCR */
    { 0x01, EV(L1I_MISS) },                     /* L1I_CACHE_REFILL */
    { 0x02, EV(ITLB_MISS) },                    /* L1I_TLB_REFILL */
    { 0x03, PMU_EVS_L1D_MISS },                 /* L1D_CACHE_REFILL */
    { 0x04, PMU_EVS_ACCESS },                   /* L1D_CACHE */
    { 0x05, PMU_EVS_DTLB_MISS },                /* L1D_TLB_REFILL */
    { 0x06, EV(LOAD) },                         /* LD_RETIRED */
    { 0x07, EV(STORE) },                        /* ST_RETIRED */
    { 0x08, EV(INSN) },                         /* INST_RETIRED */
    { 0x09, EV(EXCEPTION) },                    /* EXC_TAKEN */
    { 0x0a, EV(EXCEPTION_RETURN) },             /* EXC_RETURN */
    { 0x0b, EV(CONTEXT_WRITE) },                /* CID_WRITE_RETIRED */
    { 0x0c, EV(TAKEN) },                        /* PC_WRITE_RETIRED */
    { 0x0d, EV(BRANCH), EV(INDIRECT) },         /* BR_IMMED_RETIRED */
    { 0x0e, EV(RETURN) },                       /* BR_RETURN_RETIRED */
    { 0x10, EV(BRANCH_MISS) },                  /* BR_MIS_PRED */
    { 0x11, EV(CYCLE) },                        /* CPU_CYCLES */
    { 0x12, EV(BRANCH) },                       /* BR_PRED */
    { 0x13, PMU_EVS_ACCESS },                   /* MEM_ACCESS */
    { 0x14, EV(INSN) },                         /* L1I_CACHE */
    { 0x16, PMU_EVS_L1_MISS },                  /* L2D_CACHE */
    { 0x17, PMU_EVS_LLC_MISS },                 /* L2D_CACHE_REFILL */
    { 0x1b, EV(INSN) },                         /* INST_SPEC */
    { 0x1c, EV(TABLE_WRITE) },                  /* TTBR_WRITE_RETIRED */
    { 0x1d, EV(CYCLE) },                        /* BUS_CYCLES */
    { 0x21, EV(BRANCH) },                       /* BR_RETIRED */
    { 0x22, EV(BRANCH_MISS) },                  /* BR_MIS_PRED_RETIRED */
    { 0x23, EV(FRONTEND_STALL) },               /* STALL_FRONTEND */
    { 0x24, EV(BACKEND_STALL) },                /* STALL_BACKEND */
    { 0x25, PMU_EVS_ACCESS },                   /* L1D_TLB */
    { 0x26, EV(INSN) },                         /* L1I_TLB */
    { 0x2d, PMU_EVS_DTLB_MISS },                /* L2D_TLB_REFILL */
    { 0x2e, EV(ITLB_MISS) },                    /* L2I_TLB_REFILL */
    { 0x2f, PMU_EVS_DTLB_MISS },                /* L2D_TLB */
    { 0x30, EV(ITLB_MISS) },                    /* L2I_TLB */
    { 0x34, PMU_EVS_DTLB_MISS, 0, ARM_PMU_V3P1 },   /* DTLB_WALK */
    { 0x35, EV(ITLB_MISS), 0, ARM_PMU_V3P1 },   /* ITLB_WALK */
    { 0x36, EV(L1D_LOAD_MISS), 0, ARM_PMU_V3P1 },   /* LL_CACHE_RD */
    { 0x37, EV(LLC_LOAD_MISS), 0, ARM_PMU_V3P1 },   /* LL_CACHE_MISS_RD */
    { 0x39, EV(L1D_LOAD_MISS), 0, ARM_PMU_V3P4 },   /* L1D_CACHE_LMISS_RD */
    { 0x3c, PMU_EVS_STALL, 0, ARM_PMU_V3P4 },   /* STALL */
    { 0x4005, EV(BACKEND_STALL), 0, ARM_PMU_V3P4 }, /* STALL_BACKEND_MEM */
    { 0x4006, EV(L1I_MISS), 0, ARM_PMU_V3P4 },  /* L1I_CACHE_LMISS */
    { 0x4009, EV(LLC_LOAD_MISS), 0, ARM_PMU_V3P4 }, /* L2D_CACHE_LMISS_RD */

    /*
     * Arm recommends these IMPLEMENTATION DEFINED event numbers.  PMCEID has no
     * bits for them.
     */
    { 0x40, EV(LOAD) },                         /* L1D_CACHE_RD */
    { 0x41, EV(STORE) },                        /* L1D_CACHE_WR */
    { 0x42, EV(L1D_LOAD_MISS) },                /* L1D_CACHE_REFILL_RD */
    { 0x43, EV(L1D_STORE_MISS) },               /* L1D_CACHE_REFILL_WR */
    /* L1D_CACHE_REFILL_INNER */
    { 0x44, PMU_EVS_L1D_MISS, PMU_EVS_LLC_DATA_MISS },
    { 0x45, PMU_EVS_LLC_DATA_MISS },            /* L1D_CACHE_REFILL_OUTER */
    { 0x4c, EV(DTLB_LOAD_MISS) },               /* L1D_TLB_REFILL_RD */
    { 0x4d, EV(DTLB_STORE_MISS) },              /* L1D_TLB_REFILL_WR */
    { 0x4e, EV(LOAD) },                         /* L1D_TLB_RD */
    { 0x4f, EV(STORE) },                        /* L1D_TLB_WR */
    { 0x50, EV(L1D_LOAD_MISS) },                /* L2D_CACHE_RD */
    { 0x51, EV(L1D_STORE_MISS) },               /* L2D_CACHE_WR */
    { 0x52, EV(LLC_LOAD_MISS) },                /* L2D_CACHE_REFILL_RD */
    { 0x53, EV(LLC_STORE_MISS) },               /* L2D_CACHE_REFILL_WR */
    { 0x5c, EV(DTLB_LOAD_MISS) },               /* L2D_TLB_REFILL_RD */
    { 0x5d, EV(DTLB_STORE_MISS) },              /* L2D_TLB_REFILL_WR */
    { 0x5e, EV(DTLB_LOAD_MISS) },               /* L2D_TLB_RD */
    { 0x5f, EV(DTLB_STORE_MISS) },              /* L2D_TLB_WR */
    { 0x66, EV(LOAD) },                         /* MEM_ACCESS_RD */
    { 0x67, EV(STORE) },                        /* MEM_ACCESS_WR */
    { 0x6f, EV(ATOMIC) },                       /* STREX_SPEC */
    { 0x70, EV(LOAD) },                         /* LD_SPEC */
    { 0x71, EV(STORE) },                        /* ST_SPEC */
    { 0x72, PMU_EVS_ACCESS },                   /* LDST_SPEC */
    { 0x76, EV(TAKEN) },                        /* PC_WRITE_SPEC */
    { 0x78, EV(BRANCH), EV(INDIRECT) },         /* BR_IMMED_SPEC */
    { 0x79, EV(RETURN) },                       /* BR_RETURN_SPEC */
    { 0x7a, EV(INDIRECT) },                     /* BR_INDIRECT_SPEC */
    { 0x74, EV(VECTOR_INSN) },                  /* ASE_SPEC */
    { 0x75, EV(FLOAT_INSN) },                   /* VFP_SPEC */
    { 0 }
};

/*
 * These entries take precedence over base_events[] if the CPU has a separate L2
 * cache and last-level cache.
 */
static const PmuEventCode three_level_events[] = {
    { 0x17, PMU_EVS_L2_MISS },                  /* L2D_CACHE_REFILL */
    { 0x2a, PMU_EVS_LLC_MISS },                 /* L3D_CACHE_REFILL */
    { 0x2b, PMU_EVS_L2_MISS },                  /* L3D_CACHE */
    { 0x36, EV(L2_LOAD_MISS), 0, ARM_PMU_V3P1 }, /* LL_CACHE_RD */
    { 0x4009, EV(L2_LOAD_MISS), 0, ARM_PMU_V3P4 }, /* L2D_CACHE_LMISS_RD */
    { 0x400b, EV(LLC_LOAD_MISS), 0, ARM_PMU_V3P4 }, /* L3D_CACHE_LMISS_RD */
    { 0x52, EV(L2_LOAD_MISS) },                 /* L2D_CACHE_REFILL_RD */
    { 0x53, EV(L2_STORE_MISS) },                /* L2D_CACHE_REFILL_WR */
    { 0xa0, EV(L2_LOAD_MISS) },                 /* L3D_CACHE_RD */
    { 0xa1, EV(L2_STORE_MISS) },                /* L3D_CACHE_WR */
    { 0xa2, EV(LLC_LOAD_MISS) },                /* L3D_CACHE_REFILL_RD */
    { 0xa3, EV(LLC_STORE_MISS) },               /* L3D_CACHE_REFILL_WR */
    { 0 }
};

#define FLOPS(precision)                                                    \
    (EV(precision##_ADD_FLOP) | EV(precision##_MULTIPLY_FLOP) |             \
     EV(precision##_DIVIDE_FLOP) | EV(precision##_FUSED_FLOP))

/*
 * These event numbers have no bit in PMCEID, and do not fit the 10-bit evtCount
 * field of the original PMUv3.
 */
static const PmuEventCode arithmetic_events[] = {
    { 0x8002, EV(SCALABLE_INSN), 0, ARM_PMU_V3P1 }, /* SVE_INST_RETIRED */
    { 0x8005, EV(VECTOR_INSN), 0, ARM_PMU_V3P1 }, /* ASE_INST_SPEC */
    { 0x8006, EV(SCALABLE_INSN), 0, ARM_PMU_V3P1 }, /* SVE_INST_SPEC */
    /* FP_SPEC */
    { 0x8010, EV(HALF) | PMU_EVS_SINGLE | PMU_EVS_DOUBLE, 0, ARM_PMU_V3P1 },
    { 0x8014, EV(HALF), 0, ARM_PMU_V3P1 },      /* FP_HP_SPEC */
    { 0x8018, PMU_EVS_SINGLE, 0, ARM_PMU_V3P1 }, /* FP_SP_SPEC */
    { 0x801c, PMU_EVS_DOUBLE, 0, ARM_PMU_V3P1 }, /* FP_DP_SPEC */
    { 0x8028, PMU_EVS_FUSED, 0, ARM_PMU_V3P1 }, /* FP_FMA_SPEC */
    { 0x80c0, EV(SCALABLE_FLOP), 0, ARM_PMU_V3P1 }, /* FP_SCALE_OPS_SPEC */
    /* FP_FIXED_OPS_SPEC */
    { 0x80c1, EV(HALF_FLOP) | FLOPS(SINGLE) | FLOPS(DOUBLE), 0, ARM_PMU_V3P1 },
    { 0x80c3, EV(HALF_FLOP), 0, ARM_PMU_V3P1 }, /* FP_HP_FIXED_OPS_SPEC */
    { 0x80c5, FLOPS(SINGLE), 0, ARM_PMU_V3P1 }, /* FP_SP_FIXED_OPS_SPEC */
    { 0x80c7, FLOPS(DOUBLE), 0, ARM_PMU_V3P1 }, /* FP_DP_FIXED_OPS_SPEC */
    { 0 }
};

static const PmuEventCode cortex_a53_events[] = {
    { 0xc9, EV(CONDITIONAL) },                  /* BR_COND */
    { 0xca, PMU_TARGET_MISS },                  /* BR_INDIRECT_MISPRED */
    { 0xcb, PMU_TARGET_MISS },                  /* BR_INDIRECT_MISPRED_ADDR */
    { 0xcc, EV(CONDITIONAL_MISS) },             /* BR_COND_MISPRED */
    { 0 }
};

static const PmuEventCode cortex_a55_events[] = {
    { 0xcd, EV(INDIRECT) },                     /* BR_INDIRECT_ADDR_PRED */
    { 0xce, EV(RETURN) },                       /* BR_RETURN_ADDR_PRED */
    { 0xcf, EV(RETURN_MISS) },                  /* BR_RETURN_ADDR_MIS_PRED */
    { 0 }
};

static const PmuEventCode a64fx_events[] = {
    { 0x200, PMU_EVS_L1D_MISS },                /* L1D_CACHE_REFILL_DM */
    { 0x300, PMU_EVS_LLC_MISS },                /* L2D_CACHE_REFILL_DM */
    { 0 }
};

/*
 * For each misprediction, perf's top-down formulas subtract one cycle from the
 * front end and three from the back end, and add them to bad speculation.
 */
#define FRONTEND (EV(FRONTEND_STALL) | EV(BRANCH_MISS))
#define BACKEND  (EV(BACKEND_STALL) | EV(FLUSH))
#define SLOTS(code, events, minus) { code, events, minus, 0, ARM_PMU_N2_SLOTS }

static const PmuEventCode neoverse_n2_events[] = {
    SLOTS(0x3a, PMU_EVS_BUSY, 0),               /* OP_RETIRED */
    /* OP_SPEC */
    SLOTS(0x3b, PMU_EVS_BUSY | EV(RECOVERY), EV(BRANCH_MISS) | EV(FLUSH)),
    SLOTS(0x3d, BACKEND, 0),                    /* STALL_SLOT_BACKEND */
    SLOTS(0x3e, FRONTEND, EV(RECOVERY)),        /* STALL_SLOT_FRONTEND */
    SLOTS(0x3f, FRONTEND | BACKEND, EV(RECOVERY)), /* STALL_SLOT */
    { 0 }
};

/* A table whose part number is 0 applies to every core. */
static const struct {
    uint32_t part;
    const PmuEventCode *events;
} event_tables[] = {
    { 0, three_level_events },
    { 0, base_events },
    { 0, arithmetic_events },
    { ARM_PMU_CORTEX_A53, cortex_a53_events },
    { ARM_PMU_CORTEX_A55, cortex_a53_events },
    { ARM_PMU_CORTEX_A55, cortex_a55_events },
    { ARM_PMU_NEOVERSE_N2, neoverse_n2_events },
    { ARM_PMU_A64FX, a64fx_events },
};

/*
 * ARM_PMU_QUIRK_COMMON_EVENTS adds these bits to PMCEID: retired loads, stores
 * and branches, stalls, and accesses to the TLBs and the last-level cache.
 */
static const uint64_t common_events[2] = { 0x78df7fff, 0x10c0007e };

/* PMCEID covers two ranges of event numbers, from 0 and from 0x4000. */
#define PMCEID_RANGE_SIZE   64
#define EXTENDED_EVENT_BASE 0x4000

static bool is_table_applicable(const ArmPmu *pmu, size_t i)
{
    if (event_tables[i].events == three_level_events) {
        return pmu->cpu->vpmu.l2.size;
    }
    return !event_tables[i].part ||
           event_tables[i].part == arm_pmu_get_part_number(pmu->cpu);
}

/*
 * Return true if @pmu supports @event.  PMUv3p1 and later require the stall
 * events, even in a cycle mode that has no stalls.
 */
static bool is_event_supported(const ArmPmu *pmu, const PmuEventCode *event)
{
    return pmu->version >= event->flags &&
           (!(event->events & PMU_EVS_STALL) || pmu->version >= ARM_PMU_V3P1 ||
            pmu->cpu->vpmu.cycles == PMU_CYCLES_PENALTIES);
}

const PmuEventCode *arm_pmu_find_event(const ArmPmu *pmu, unsigned code)
{
    const PmuEventCode *event = NULL;

    for (size_t i = 0; i < ARRAY_SIZE(event_tables) && !event; i++) {
        if (is_table_applicable(pmu, i)) {
            event = pmu_event_find_code(event_tables[i].events, code);
        }
    }
    return event && is_event_supported(pmu, event) ? event : NULL;
}

void arm_pmu_list_events(PmuCpu *vcpu, GArray *list)
{
    const ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);

    for (size_t i = 0; i < ARRAY_SIZE(event_tables); i++) {
        for (const PmuEventCode *event = event_tables[i].events; event->events;
             event++) {
            if (arm_pmu_find_event(pmu, event->code) == event) {
                g_array_append_vals(list, event, 1);
            }
        }
    }
}

static uint64_t get_supported_mask(const ArmPmu *pmu, unsigned first)
{
    uint64_t bits = 0;

    for (unsigned n = 0; n < PMCEID_RANGE_SIZE; n++) {
        bits |= arm_pmu_find_event(pmu, first + n) ? BIT_ULL(n) : 0;
    }
    return bits;
}

uint64_t arm_pmu_get_supported_events(const ArmPmu *pmu, unsigned n)
{
    uint64_t common = get_supported_mask(pmu, 0) | BIT_ULL(ARM_PMU_EVENT_CHAIN);

    return deposit64(common >> 32 * n, 32, 32,
                     get_supported_mask(pmu, EXTENDED_EVENT_BASE) >> 32 * n);
}

static uint64_t get_advertised_events(const ArmPmu *pmu, unsigned n)
{
    return arm_pmu_get_supported_events(pmu, n) &
           (arm_pmu_find_core(pmu->cpu)->pmceid[n] |
            (pmu_cpu_has_quirk(&pmu->vcpu, ARM_PMU_QUIRK_COMMON_EVENTS)
             ? common_events[n] : 0));
}

void arm_pmu_init_pmceid(ArmPmu *pmu)
{
    pmu->cpu->pmceid0 = get_advertised_events(pmu, 0);
    pmu->cpu->pmceid1 = get_advertised_events(pmu, 1);
}
