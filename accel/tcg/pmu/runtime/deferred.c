/*
 * Processing the simulation work that generated code has deferred
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/deferred.h"
#include "accel/tcg/pmu/runtime/sample.h"

/*
 * MAX_DEFERRED_MISSES exceeds the number of misses between two refills.  A
 * budget ends after PMU_MAX_ACCESSES_PER_BUDGET accesses, and its last TB may
 * be an x86 string instruction that makes half as many again.  The budget's
 * lanes limit the number of mispredictions.
 */
#define MAX_DEFERRED_MISSES (4 * PMU_MAX_ACCESSES_PER_BUDGET)

QEMU_BUILD_BUG_ON(PMU_TCG_SURPRISES != PMU_MISPREDICT__MAX);

/* Move the mispredictions at privilege @level to the pending counts. */
static void collect_mispredicts(CPUState *cpu, unsigned level)
{
    PmuEngine *engine = cpu->pmu.engine;

    for (PmuMispredictType type = 0; type < PMU_MISPREDICT__MAX; type++) {
        uint32_t *count = &cpu->pmu.surprises[level][type];

        if (!*count) {
            continue;
        }
        if (pmu_sample_is_active(engine)) {
            pmu_sample_add_mispredict(cpu, type);
        }
        pmu_pending_add_misses(&engine->pending, engine->demand, level,
                               pmu_get_mispredict_events(type), *count);
        *count = 0;
    }
}

void pmu_deferred_process_all(CPUState *cpu)
{
    pmu_branch_log_flush(cpu);
    pmu_access_log_simulate(cpu);
    PMU_FOREACH(level, cpu->pmu.engine->demand->levels) {
        collect_mispredicts(cpu, level);
    }
}

bool pmu_deferred_has_headroom(CPUState *cpu)
{
    const PmuEngine *engine = cpu->pmu.engine;
    PmuEventSet events = engine->demand->events & PMU_EVS_MODELLED &
                         ~PMU_EV(STRING_CYCLE);

    PMU_FOREACH_EVENT(event, events) {
        uint64_t max_count = MAX_DEFERRED_MISSES;

        if (PMU_EV_BIT(event) & PMU_EVS_PENALTY) {
            max_count *= MAX(pmu_get_frontend_penalty(PMU_EVS_ALL),
                             pmu_get_backend_penalty(PMU_EVS_ALL));
        }
        PMU_FOREACH(level, engine->demand->levels) {
            if (engine->pending.headroom[level].count[event] < max_count) {
                return false;
            }
        }
    }
    return true;
}
