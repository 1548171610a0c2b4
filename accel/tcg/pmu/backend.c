/*
 * The counting engine as the PMU core's backend under TCG
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/memalign.h"
#include "qemu/module.h"
#include "qemu/rcu.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/gen/context.h"
#include "accel/tcg/pmu/runtime/budget-words.h"
#include "accel/tcg/pmu/tcg-compat.h"

static void attach_engine(PmuCpu *pmu)
{
    CPUState *cpu = pmu->cpu;
    PmuEngine *engine = qemu_memalign(__alignof__(*engine), sizeof(*engine));

    memset(engine, 0, sizeof(*engine));
    engine->isa = pmu->ops->isa;
    engine->demand = pmu_cpu_get_requirements(pmu);
    engine->gen_context = g_new0(PmuGenContext, 1);
    pmu_simulator_init(&engine->simulator, pmu->options);
    pmu_exec_init(&engine->exec);
    cpu->pmu.engine = engine;
    pmu_access_log_init(cpu);
    pmu_branch_log_init(cpu);
    pmu_vcpu_clock_init(cpu, pmu->options->clock);
}

static void detach_engine(PmuCpu *pmu)
{
    CPUState *cpu = pmu->cpu;
    PmuEngine *engine = cpu->pmu.engine;

    pmu_vcpu_clock_reset(cpu);
    pmu_access_log_destroy(cpu);
    pmu_branch_log_destroy(cpu);
    pmu_simulator_destroy(&engine->simulator);
    g_free(engine->gen_context);
    cpu->pmu.clock = NULL;
    g_clear_pointer(&cpu->pmu.engine, qemu_vfree);
}

static void collect_events(PmuCpu *pmu, bool retire_current_insn)
{
    if (retire_current_insn) {
        pmu->cpu->pmu.in_flight = 0;
    }
    pmu_budget_collect_events(pmu->cpu);
}

static void rearm_engine(PmuCpu *pmu)
{
    CPUState *cpu = pmu->cpu;

    /* The next instrumented TB exits to the execution loop for a refill. */
    pmu_budget_invalidate(&cpu->pmu);
    pmu_vcpu_clock_notify_counters(cpu);
    pmu_mode_notify_counters(cpu);
}

static void reset_engine(PmuCpu *pmu)
{
    CPUState *cpu = pmu->cpu;

    /* Events from before the reset must not reach the counters after it. */
    pmu_budget_collect_events(cpu);
    pmu_vcpu_clock_reset(cpu);
    pmu_mode_reset(cpu);
    pmu_pmi_tracker_reset(&cpu->pmu.engine->pmi_tracker);
    pmu_simulator_reset(&cpu->pmu.engine->simulator, &cpu->pmu);
}

static void record_branch(PmuCpu *pmu, const PmuBranch *branch)
{
    pmu_branch_log_record(pmu->cpu, branch);
}

/*
 * Copy @size bytes between @buffer and guest virtual @address.  The range may
 * span two pages.  Return false, with nothing copied, unless both pages are RAM
 * that permits the access.
 */
static bool access_guest_memory(PmuCpu *pmu, uint64_t address, void *buffer,
                                size_t size, bool is_write)
{
    int mmu_index = pmu->ops->isa->get_buffer_mmu_index(pmu->cpu);
    size_t first_size = MIN(size, -(address | TARGET_PAGE_MASK));
    size_t sizes[2] = { first_size, size - first_size };
    uint8_t *host[2];

    RCU_READ_LOCK_GUARD();
    for (int i = 0; i < 2 && sizes[i]; i++) {
        host[i] = pmu_get_host_pointer(pmu->cpu, address + i * first_size,
                                       (int)sizes[i], is_write, mmu_index);
        if (!host[i]) {
            return false;
        }
    }
    for (int i = 0; i < 2 && sizes[i]; i++) {
        uint8_t *chunk = (uint8_t *)buffer + i * first_size;

        memcpy(is_write ? host[i] : chunk, is_write ? chunk : host[i],
               sizes[i]);
    }
    return true;
}

static void register_backend(void)
{
    static const PmuBackend backend = {
        .attach = attach_engine,
        .detach = detach_engine,
        .collect = collect_events,
        .rearm = rearm_engine,
        .reset = reset_engine,
        .branch = record_branch,
        .transfer = access_guest_memory,
    };

    pmu_register_tcg_backend(&backend);
}

type_init(register_backend)
