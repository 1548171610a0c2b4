/*
 * Simulating the logged memory accesses in batches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/memalign.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/access-desc.h"
#include "accel/tcg/pmu/runtime/sample.h"

static PmuMemAccess *get_log_buffer(CPUState *cpu)
{
    return QEMU_ALIGN_PTR_DOWN(cpu->pmu.log, PMU_ACCESS_LOG_SIZE);
}

void pmu_access_log_init(CPUState *cpu)
{
    cpu->pmu.log = qemu_memalign(PMU_ACCESS_LOG_SIZE, PMU_ACCESS_LOG_SIZE);
    cpu->pmu.engine->access_log.first_unsimulated = cpu->pmu.log;
}

void pmu_access_log_destroy(CPUState *cpu)
{
    qemu_vfree(get_log_buffer(cpu));
}

static inline void count_misses(PmuEngine *engine, const PmuMemAccess *access,
                                PmuEventSet misses)
{
    unsigned level = FIELD_EX32(access->flags, PMU_DESC, LEVEL);

    pmu_pending_add_misses(&engine->pending, engine->demand, level, misses, 1);
}

void pmu_access_log_simulate(CPUState *cpu)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuAccessLog *log = &engine->access_log;
    PmuMemory *memory = &engine->simulator.memory;
    const PmuMemAccess *access = log->first_unsimulated, *end = cpu->pmu.log;

    pmu_access_log_add_count(log, &cpu->pmu, end - access);
    log->first_unsimulated = end;

    /* A sample needs the hits too, so this loop visits every access. */
    for (; access < end && pmu_sample_is_active(engine); access++) {
        PmuEventSet misses = pmu_memory_simulate(memory, access);

        count_misses(engine, access, misses);
        pmu_sample_add_access(cpu, access, misses);
    }
    while ((access = pmu_memory_simulate_hits(memory, access, end)) < end) {
        count_misses(engine, access, pmu_memory_simulate_slow(memory, access));
        access++;
    }
}

void pmu_access_log_flush(CPUState *cpu)
{
    pmu_access_log_simulate(cpu);
    cpu->pmu.log = get_log_buffer(cpu);
    cpu->pmu.engine->access_log.first_unsimulated = cpu->pmu.log;
}
