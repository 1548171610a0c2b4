/*
 * A model's access to samples and branch records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/state.h"

uint64_t pmu_cpu_translate_address(PmuCpu *pmu, uint64_t address)
{
    TranslateForDebugResult result;

    return cpu_translate_for_debug(pmu->cpu, address, &result)
           ? result.physaddr : PMU_NO_ADDRESS;
}

PmuSample pmu_cpu_get_sample(PmuCpu *pmu, bool needs_physical)
{
    const PmuSampler *sampler = &pmu->state->sampler;
    PmuSample sample = sampler->sample;
    PmuDataAccess *access = &sample.access;

    /* A clock event overflows between instructions; sample the next one. */
    if (!sampler->has_sample) {
        sample = (PmuSample) { .level = pmu->ops->isa->get_level(pmu->cpu) };
        sample.pc = sample.next = pmu->cpu->cc->get_pc(pmu->cpu);
    }
    if (needs_physical && access->events && !access->physical) {
        access->physical = pmu_cpu_translate_address(pmu, access->address);
    }
    PMU_NOTIFY_OBSERVERS(pmu, on_sample, &sample);
    return sample;
}

void pmu_cpu_request_samples(PmuCpu *pmu, PmuEventSet events,
                             PmuLastAddresses *last_addresses)
{
    assert(pmu->state->transaction_depth);
    pmu->state->model_sample_events = events;
    pmu->state->sampler.last_addresses = last_addresses;
}

void pmu_cpu_set_branch_ring(PmuCpu *pmu, PmuBranchRing *ring)
{
    assert(pmu->state->transaction_depth);
    pmu->state->requirements.branches = ring;
}

void pmu_cpu_record_branch(PmuCpu *pmu, const PmuBranch *branch)
{
    if (pmu->state->requirements.branches) {
        pmu->backend->branch(pmu, branch);
    }
}

void pmu_cpu_set_load_threshold(PmuCpu *pmu, unsigned cycles)
{
    assert(pmu->state->transaction_depth);
    pmu->state->requirements.load_threshold = cycles;
}

void pmu_cpu_inject_access(PmuCpu *pmu, const PmuDataAccess *access)
{
    PmuSampler *sampler = &pmu->state->sampler;

    if (pmu->state->model_sample_events & PMU_SAMPLE_ACCESS) {
        sampler->sample.access = *access;
    }
    if (sampler->last_addresses) {
        pmu_update_last_addresses(sampler->last_addresses, access->address,
                                  access->events);
    }
}
