/*
 * The QMP commands that inject events, overflows and PMI faults
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/replay/parse.h"
#include "system/qtest.h"
#include "system/tcg.h"

typedef struct InjectRequest {
    PmuEvent event;
    unsigned level;
    uint64_t count;
} InjectRequest;

static void inject_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    const InjectRequest *request = data.host_ptr;

    pmu_cpu_inject_event(cpu->pmu.vcpu, request->level, request->event,
                         request->count);
}

void qmp_pmu_inject(int64_t cpu_index, const char *event, const char *level,
                    uint64_t count, Error **errp)
{
    PmuCpu *pmu = pmu_find_cpu(cpu_index, errp);
    InjectRequest request = { .count = count };

    if (pmu && pmu_parse_event(event, &request.event, errp) &&
        pmu_parse_level(pmu, level, &request.level, errp)) {
        run_on_cpu(pmu->cpu, inject_on_cpu, RUN_ON_CPU_HOST_PTR(&request));
    }
}

typedef struct OverflowRequest {
    PmuBinding *binding;
    unsigned index;
} OverflowRequest;

static void advance_counter(PmuBinding *binding, unsigned index, uint64_t count)
{
    PMU_NOTIFY_OBSERVERS(binding->pmu, on_add_count, binding, index, count);
    pmu_cpu_add_bank_count(binding, index, count);
}

static void force_overflow_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    const OverflowRequest *request = data.host_ptr;
    PmuBinding *binding = request->binding;
    const PmuCounter *counter = &binding->config.bank->counter[request->index];

    pmu_cpu_begin(binding->pmu);
    /* Advance in two steps, because the distance to overflow can be 2^64. */
    advance_counter(binding, request->index, pmu_counter_get_headroom(counter));
    advance_counter(binding, request->index, 1);
    pmu_cpu_commit(binding->pmu);
}

void qmp_pmu_overflow(int64_t cpu_index, uint32_t counter, Error **errp)
{
    PmuCpu *pmu = pmu_find_cpu(cpu_index, errp);
    PmuBinding *binding;
    unsigned counter_count = 0;

    if (!pmu) {
        return;
    }
    binding = pmu_binding_find_by_counter(pmu, counter);
    if (binding) {
        OverflowRequest request = { binding, counter - binding->first_number };

        run_on_cpu(pmu->cpu, force_overflow_on_cpu,
                   RUN_ON_CPU_HOST_PTR(&request));
        return;
    }
    PMU_FOREACH_VISIBLE_BINDING(other, pmu) {
        counter_count += other->config.bank->size;
    }
    error_setg(errp, "this PMU's counters are 0 to %u", counter_count - 1);
}

typedef struct FaultRequest {
    PmuFaults faults;
    uint32_t drop_next, repeat_next;
} FaultRequest;

static void set_faults_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    const FaultRequest *request = data.host_ptr;

    pmu_interrupts_set_faults(cpu->pmu.vcpu, &request->faults,
                              request->drop_next, request->repeat_next);
}

/* The has_* parameters are unused, because QAPI passes 0 for absent numbers. */
void qmp_pmu_set_faults(int64_t cpu_index, bool has_skid, uint32_t skid,
                        bool has_skid_seed, uint32_t skid_seed,
                        bool has_drop_every, uint32_t drop_every,
                        bool has_repeat_every, uint32_t repeat_every,
                        bool has_drop_next, uint32_t drop_next,
                        bool has_repeat_next, uint32_t repeat_next,
                        Error **errp)
{
    PmuCpu *pmu = pmu_find_cpu(cpu_index, errp);
    FaultRequest request = {
        { skid, skid_seed, drop_every, repeat_every }, drop_next, repeat_next,
    };

    if (pmu && !tcg_enabled() && !qtest_enabled() &&
        !pmu->options->host_perf) {
        error_setg(errp, "KVM delivers this PMU's interrupts: use -accel tcg");
    } else if (pmu) {
        run_on_cpu(pmu->cpu, set_faults_on_cpu, RUN_ON_CPU_HOST_PTR(&request));
    }
}
