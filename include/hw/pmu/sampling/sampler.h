/*
 * The sampler, which describes the instruction that caused an overflow
 *
 * A backend starts a sample at each instruction that may cause an overflow, and
 * adds that instruction's accesses and successor as it executes.  A model with
 * precise sampling reads the result with pmu_cpu_get_sample().
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_SAMPLING_SAMPLER_H
#define HW_PMU_SAMPLING_SAMPLER_H

#include "hw/pmu/core/events.h"

/* The event sets that request each part of a sample from the backend. */
#define PMU_SAMPLE_IP         PMU_EV(INSN)
#define PMU_SAMPLE_ACCESS     (PMU_EVS_L1D_MISS | PMU_EVS_PEER)
#define PMU_SAMPLE_INSN_CLASS PMU_EVS_BASIC
#define PMU_SAMPLE_ALL \
    (PMU_SAMPLE_ACCESS | PMU_SAMPLE_INSN_CLASS | PMU_EV(BRANCH_MISS))

#define PMU_NO_ADDRESS UINT64_MAX

/**
 * PmuDataAccess: one load or store of a sampled instruction
 * @events: PMU_EV_LOAD or PMU_EV_STORE and its misses; 0 if there is no access
 * @address: the virtual address
 * @physical: the physical address; 0 until it is requested, and PMU_NO_ADDRESS
 *     if @address is not mapped
 * @size: the size in bytes
 */
typedef struct PmuDataAccess {
    PmuEventSet events;
    uint64_t address;
    uint64_t physical;
    uint32_t size;
} PmuDataAccess;

/* The level of the memory hierarchy that supplied an access's cache line. */
typedef enum PmuDataSource {
    PMU_DATA_SRC_L1,
    PMU_DATA_SRC_L2,
    PMU_DATA_SRC_LLC,
    PMU_DATA_SRC_MEMORY,
    /* The line was in the modified state in another vCPU's cache. */
    PMU_DATA_SRC_PEER,
} PmuDataSource;

PmuDataSource pmu_access_get_data_source(const PmuDataAccess *access);

/**
 * PmuSample: one sampled instruction
 * @events: the events that it caused, excluding those of its data accesses
 * @pc: its full virtual address, the eventing IP
 * @next: the address of the instruction that executed after it
 * @level: the privilege level at which it executed
 * @access: its slowest load or, if it has no load, its slowest store
 * @store: its slowest store
 */
typedef struct PmuSample {
    PmuEventSet events;
    uint64_t pc, next;
    uint8_t level;
    PmuDataAccess access, store;
} PmuSample;

/* The most recent data address of each type, from any instruction. */
typedef struct PmuLastAddresses {
    uint64_t tlb_miss;
    uint64_t cache_miss;
    uint64_t store;
} PmuLastAddresses;

/**
 * PmuSampler: the sampling state of one vCPU
 * @has_sample: an overflow at this point is attributed to @sample
 * @last_addresses: the model's structure that the backend updates; may be NULL
 */
typedef struct PmuSampler {
    bool has_sample;
    PmuSample sample;
    PmuLastAddresses *last_addresses;
} PmuSampler;

/*
 * Attribute subsequent overflows to the instruction that spans @pc to @end.
 * @events has the events that it causes, assuming that a branch is taken.
 */
void pmu_sampler_start_sample(PmuSampler *sampler, uint64_t pc, uint64_t end,
                              unsigned level, PmuEventSet events);

/* Add @access, which the sampled instruction has made, to the sample. */
void pmu_sampler_add_access(PmuSampler *sampler, const PmuDataAccess *access);

/* Complete the sample: its instruction has retired, and the CPU is at @pc. */
void pmu_sampler_set_next_pc(PmuSampler *sampler, uint64_t pc);

/* Invalidate @sampler->sample once the overflow callbacks have run. */
static inline void pmu_sampler_clear_sample(PmuSampler *sampler)
{
    sampler->has_sample = false;
}

/* Update @addresses for an access to @address that caused @events. */
void pmu_update_last_addresses(PmuLastAddresses *addresses, uint64_t address,
                               PmuEventSet events);

#endif
