/*
 * Choosing a vCPU's instrumentation mode
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "qemu/xxhash.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/budget-words.h"

static void set_features(CPUState *cpu, PmuInstrFeatures features)
{
    PmuModeState *mode = &cpu->pmu.engine->mode;
    uint32_t cflags;

    if (features == mode->features) {
        return;
    }
    mode->features = features;
    cflags = pmu_mode_find_cflags(features);
    if (cflags != pmu_get_mode_cflags(cpu)) {
        pmu_set_mode_cflags(cpu, cflags);
        pmu_end_tb_chain(cpu);
    }
}

/* Return the features that @cpu's PMU units and the virtual clock require. */
static PmuInstrFeatures get_required_features(CPUState *cpu)
{
    const PmuEngine *engine = cpu->pmu.engine;
    bool needs_sync =
        engine->budget.is_near_miss_overflow ||
        pmu_simulator_needs_snooping(&engine->simulator, engine->demand);
    PmuInstrFeatures features = pmu_get_required_features(engine->demand,
                                                          needs_sync);

    return pmu_clock_state_is_cycle_driven(engine->clock.vcpu.context.state)
           ? features | PMU_INSTR_COUNT : features;
}

void pmu_mode_enable_features(CPUState *cpu, PmuInstrFeatures features)
{
    set_features(cpu, cpu->pmu.engine->mode.features | features |
                      get_required_features(cpu));
}

/*
 * Return a hash of the events that @pmu's own bank of counters counts.  The
 * hash does not depend on which counter has which event.
 */
static uint64_t hash_selection(PmuCpu *pmu)
{
    const PmuBankConfig *feed;
    uint64_t hash = 0;

    for (unsigned i = 0; (feed = pmu_cpu_get_bank_config(pmu, i)); i++) {
        PMU_FOREACH(n, feed->bank == &pmu->bank ? feed->running : 0) {
            const PmuEventConfig *filter = &feed->event_config[n];

            hash += qemu_xxhash7(filter->events, filter->events >> 64,
                                 filter->minus ^ filter->minus >> 64,
                                 filter->levels);
        }
    }
    return hash;
}

/*
 * Return true if the selected events changed within the last two rotation
 * intervals of perf's multiplexing.
 */
static bool may_be_multiplexing(CPUState *cpu)
{
    PmuModeState *mode = &cpu->pmu.engine->mode;
    uint64_t hash = hash_selection(cpu->pmu.vcpu);
    int64_t time_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

    if (hash != mode->selection_hash) {
        mode->selection_hash = hash;
        mode->selection_ns = time_ns;
    }
    /* The difference is negative if loading a snapshot set the clock back. */
    return (uint64_t)(time_ns - mode->selection_ns) <=
           PMU_CLOCK_MEASUREMENT_GAP_NS;
}

void pmu_mode_disable_unused_features(CPUState *cpu)
{
    PmuModeState *mode = &cpu->pmu.engine->mode;
    PmuInstrFeatures features;

    /* A whole budget has been consumed only by the second refill. */
    if (!mode->refill_count++) {
        return;
    }

    /*
     * The simulations continue during multiplexing, so that an event that is
     * rotated in finds the caches as if it had been counted continuously.
     */
    features = get_required_features(cpu);
    if (features != mode->features &&
        (icount_enabled() || !may_be_multiplexing(cpu))) {
        set_features(cpu, features);
    }
}

void pmu_mode_notify_counters(CPUState *cpu)
{
    cpu->pmu.engine->mode.refill_count = 0;
    pmu_mode_enable_features(cpu, 0);
}

void pmu_mode_reset(CPUState *cpu)
{
    cpu->pmu.engine->mode.features = 0;
    pmu_set_mode_cflags(cpu, 0);
}
