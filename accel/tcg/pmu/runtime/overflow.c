/*
 * Stopping a vCPU directly after the instruction that may overflow a counter
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/access-desc.h"
#include "accel/tcg/pmu/runtime/budget-words.h"
#include "accel/tcg/pmu/runtime/deferred.h"
#include "accel/tcg/pmu/runtime/sample.h"
#include "accel/tcg/pmu/tcg-compat.h"

void pmu_overflow_stop_after_tb(CPUState *cpu, uintptr_t ra)
{
    PmuEngine *engine = cpu->pmu.engine;

    /* In any other phase, the sample already has its instruction. */
    if (engine->demand->sample_events &&
        engine->overflow.phase == PMU_PHASE_SAFE) {
        const TranslationBlock *tb =
            ra ? tcg_tb_lookup(ra) : pmu_insn_ref_get_tb(cpu->pmu.in_flight);

        pmu_deferred_process_all(cpu);
        pmu_sample_set_insn(cpu, tb, pmu_get_running_tb_pc(cpu, tb));
    }
    engine->overflow.phase = PMU_PHASE_EXCEEDED;
    pmu_end_tb_chain(cpu);
}

void pmu_overflow_stop_after_miss(CPUState *cpu, const PmuMemAccess *access,
                                  PmuEventSet misses, uintptr_t ra)
{
    PmuOverflowState *overflow = &cpu->pmu.engine->overflow;

    overflow->misses = misses;
    overflow->miss_level = FIELD_EX32(access->flags, PMU_DESC, LEVEL);
    overflow->miss_address = access->address;

    /*
     * The restart is safe, because the instruction has not accessed memory
     * since the last point at which it could have faulted.  The repeated access
     * hits, so its misses are not counted twice.
     */
    if (!FIELD_EX32(access->flags, PMU_DESC, LAST_INSN)) {
        overflow->phase = PMU_PHASE_RESTARTED;
        pmu_restart_single_insn(cpu, ra);
    }
    pmu_overflow_stop_after_tb(cpu, ra);
}

void pmu_overflow_cancel_misses(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuOverflowState *overflow = &engine->overflow;

    pmu_pending_add_misses(&engine->pending, engine->demand,
                           overflow->miss_level, overflow->misses, -1);
    pmu_overflow_clear_misses(overflow);
}

void pmu_overflow_commit(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuSampler *sampler = engine->demand->sampler;

    if (pmu_sample_is_active(engine)) {
        pmu_deferred_process_all(cpu);
        pmu_sampler_set_next_pc(sampler, cpu->cc->get_pc(cpu));
    }
    engine->overflow.phase = PMU_PHASE_SAFE;

    /* An empty transaction collects the events and handles any overflow. */
    pmu_cpu_begin(cpu->pmu.vcpu);
    pmu_cpu_commit(cpu->pmu.vcpu);
    pmu_sampler_clear_sample(sampler);
}
