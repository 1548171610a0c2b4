/*
 * The cycle penalties of misses
 *
 * The values are typical of current CPUs, and are the same for every model.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"

#define MISPREDICT_CYCLES 15
#define FLUSH_CYCLES      3
#define L1_HIT_CYCLES     3
#define TLB_MISS_CYCLES   30

/* These are cumulative: an access to memory has missed at all three levels. */
#define L1_MISS_CYCLES    12
#define L2_MISS_CYCLES    28
#define LLC_MISS_CYCLES   172

/* A transfer from another vCPU's cache costs this instead of an LLC miss. */
#define PEER_CYCLES       32

/* Return @cycles if @misses contains any of @causes, and otherwise 0. */
static int get_penalty(PmuEventSet misses, PmuEventSet causes, int cycles)
{
    return misses & causes ? cycles : 0;
}

int pmu_get_recovery_penalty(PmuEventSet misses)
{
    return get_penalty(misses, PMU_EV(BRANCH_MISS), MISPREDICT_CYCLES);
}

int pmu_get_flush_penalty(PmuEventSet misses)
{
    return get_penalty(misses, PMU_EV(BRANCH_MISS), FLUSH_CYCLES);
}

int pmu_get_frontend_penalty(PmuEventSet misses)
{
    return pmu_get_recovery_penalty(misses) +
           get_penalty(misses, PMU_EV(L1I_MISS), L1_MISS_CYCLES) +
           get_penalty(misses, PMU_EV(L2_FETCH_MISS), L2_MISS_CYCLES) +
           get_penalty(misses, PMU_EV(LLC_FETCH_MISS), LLC_MISS_CYCLES) +
           get_penalty(misses, PMU_EV(ITLB_MISS), TLB_MISS_CYCLES);
}

int pmu_get_backend_penalty(PmuEventSet misses)
{
    return get_penalty(misses, PMU_EVS_L1D_MISS, L1_MISS_CYCLES) +
           get_penalty(misses, PMU_EVS_L2_DATA_MISS, L2_MISS_CYCLES) +
           get_penalty(misses, PMU_EVS_LLC_DATA_MISS, LLC_MISS_CYCLES) +
           get_penalty(misses, PMU_EVS_PEER, PEER_CYCLES) +
           get_penalty(misses, PMU_EVS_DTLB_MISS, TLB_MISS_CYCLES);
}

unsigned pmu_get_access_latency(PmuEventSet events)
{
    return L1_HIT_CYCLES + pmu_get_backend_penalty(events);
}
