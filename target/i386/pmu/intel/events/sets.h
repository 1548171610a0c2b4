/*
 * Intel's event codes: sets of events that several generations use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_SETS_H
#define TARGET_I386_PMU_INTEL_EVENTS_SETS_H

#include "pmu/common/event-rows.h"

/* Intel's CPUs count a retired software prefetch as a load. */
#define LOADS (PMU_EV(LOAD) | PMU_EV(PREFETCH))

#define NEAR_TAKEN         PMU_DIFF(PMU_EV(TAKEN), PMU_EV(FAR))
#define NEAR               PMU_DIFF(PMU_EV(BRANCH), PMU_EV(FAR))
#define DIRECT_CALL        PMU_DIFF(PMU_EV(CALL), PMU_EV(INDIRECT_CALL))
#define INDIRECT_JUMP \
    PMU_DIFF(PMU_EV(INDIRECT), PMU_EV(INDIRECT_CALL) | PMU_EV(RETURN))
#define DIRECT_JUMP \
    PMU_DIFF(PMU_EV(BRANCH) | PMU_EV(INDIRECT_CALL), \
             PMU_EV(CONDITIONAL) | PMU_EV(INDIRECT) | PMU_EV(CALL) | \
             PMU_EV(FAR))
#define INDIRECT_JUMP_MISS \
    PMU_DIFF(PMU_EV(BRANCH_MISS), \
             PMU_EV(CONDITIONAL_MISS) | PMU_EV(CALL_MISS) | PMU_EV(RETURN_MISS))

#define DIVIDES (PMU_EV(INTEGER_DIVIDE) | PMU_EV(FLOAT_DIVIDE))

/* A fused multiply-add instruction counts twice. */
#define ARITH(operand) (PMU_EV(operand) | PMU_EV(FUSED_##operand))

#define UNSHARED_L3_HIT \
    PMU_DIFF(PMU_EV(L2_LOAD_MISS), PMU_EV(LLC_LOAD_MISS) | PMU_EV(PEER_LOAD))

/* A demand data read excludes instruction fetches and reads for ownership. */
#define DATA_READ PMU_EV(L1D_LOAD_MISS)

#endif
