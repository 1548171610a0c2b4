/*
 * The sampler, which describes the instruction that caused an overflow
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/sampling/sampler.h"
#include "hw/pmu/uarch/costs.h"

PmuDataSource pmu_access_get_data_source(const PmuDataAccess *access)
{
    if (access->events & PMU_EVS_PEER) {
        return PMU_DATA_SRC_PEER;
    }
    if (access->events & PMU_EVS_LLC_DATA_MISS) {
        return PMU_DATA_SRC_MEMORY;
    }
    if (access->events & PMU_EVS_L2_DATA_MISS) {
        return PMU_DATA_SRC_LLC;
    }
    return access->events & PMU_EVS_L1D_MISS ? PMU_DATA_SRC_L2
                                             : PMU_DATA_SRC_L1;
}

void pmu_sampler_start_sample(PmuSampler *sampler, uint64_t pc, uint64_t end,
                              unsigned level, PmuEventSet events)
{
    sampler->has_sample = true;
    sampler->sample = (PmuSample) {
        .events = events & ~PMU_EVS_ACCESS, .pc = pc, .next = end,
        .level = level,
    };
}

static void update_slowest(PmuDataAccess *slowest, const PmuDataAccess *access)
{
    if (pmu_get_access_latency(access->events) >=
        pmu_get_access_latency(slowest->events)) {
        *slowest = *access;
    }
}

void pmu_sampler_add_access(PmuSampler *sampler, const PmuDataAccess *access)
{
    PmuSample *sample = &sampler->sample;
    bool has_load = sample->access.events & PMU_EV(LOAD);

    if (access->events & PMU_EV(STORE)) {
        update_slowest(&sample->store, access);
        sample->access = has_load ? sample->access : sample->store;
    } else if (has_load) {
        update_slowest(&sample->access, access);
    } else {
        sample->access = *access;
    }
}

void pmu_sampler_set_next_pc(PmuSampler *sampler, uint64_t pc)
{
    PmuSample *sample = &sampler->sample;

    if ((sample->events & PMU_EV(CONDITIONAL)) && pc == sample->next) {
        sample->events &= ~PMU_EVS_IF_TAKEN;
    }
    sample->next = pc;
}

void pmu_update_last_addresses(PmuLastAddresses *addresses, uint64_t address,
                               PmuEventSet events)
{
    if (events & PMU_EVS_DTLB_MISS) {
        addresses->tlb_miss = address;
    }
    if (events & PMU_EVS_L1D_MISS) {
        addresses->cache_miss = address;
    }
    if (events & PMU_EV(STORE)) {
        addresses->store = address;
    }
}
