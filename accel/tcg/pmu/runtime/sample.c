/*
 * Sample attribution: describing the instruction that may overflow a counter
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/runtime/access-desc.h"
#include "accel/tcg/pmu/runtime/sample.h"

static PmuEventSet get_last_insn_events(const PmuTbInfo *info)
{
    const PmuInsnEvent *insn_event = pmu_tb_get_insn_events(info) +
                                info->insn_event_count;
    PmuEventSet events = 0;

    while (!(events & PMU_EV(INSN))) {
        events |= PMU_EV_BIT((--insn_event)->event);
    }
    return events;
}

void pmu_sample_set_insn(CPUState *cpu, const TranslationBlock *tb,
                         uint64_t tb_pc)
{
    const PmuTbInfo *info = tb->pmu;

    pmu_sampler_start_sample(cpu->pmu.engine->demand->sampler,
                             tb_pc + info->last_insn_offset, tb_pc + tb->size,
                             info->level, get_last_insn_events(info));
}

void pmu_sample_add_access(CPUState *cpu, const PmuMemAccess *access,
                           PmuEventSet misses)
{
    const PmuEngine *engine = cpu->pmu.engine;
    PmuSampler *sampler = engine->demand->sampler;
    bool is_store = access->flags & PMU_MEM_STORE;
    PmuDataAccess sampled_access = {
        .address = access->address,
        .size = access->flags & PMU_MEM_SIZE_MASK,
    };

    if (!FIELD_EX32(access->flags, PMU_DESC, LAST_INSN)) {
        return;
    }
    /* The access of a restarted instruction hits, so add its first misses. */
    if (access->address == engine->overflow.miss_address) {
        misses |= engine->overflow.misses;
    }
    if (access->flags & PMU_MEM_FETCH) {
        sampler->sample.events |= misses & PMU_EVS_CODE_MISS;
        return;
    }
    sampled_access.events = (misses | PMU_EVS_ACCESS) &
                            (is_store ? PMU_EVS_OF_STORE : PMU_EVS_OF_LOAD);
    pmu_sampler_add_access(sampler, &sampled_access);
    if (FIELD_EX32(access->flags, PMU_DESC, ATOMIC_RMW)) {
        sampled_access.events = PMU_EV(STORE);
        pmu_sampler_add_access(sampler, &sampled_access);
    }
}

void pmu_sample_add_mispredict(CPUState *cpu, PmuMispredictType type)
{
    PmuSample *sample = &cpu->pmu.engine->demand->sampler->sample;

    if (sample->events & PMU_EV(BRANCH)) {
        sample->events |= pmu_get_mispredict_events(type);
    }
}
