/*
 * The query-stats provider for a vCPU's event and interrupt totals
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/module.h"
#include "hw/pmu/core/state.h"
#include "system/stats.h"

/* These members of PmuCpuState follow the totals of the backend's events. */
static const struct {
    const char *name;
    size_t offset;
} core_stats[] = {
    { "overflows", offsetof(PmuCpuState, overflow_count) },
    { "interrupts", offsetof(PmuCpuState, interrupts.delivered_count) },
    { "dropped-interrupts", offsetof(PmuCpuState, interrupts.dropped_count) },
    { "lost-interrupts", offsetof(PmuCpuState, interrupts.lost_count) },
};

#define STAT_COUNT (PMU_ENGINE_EVENTS + ARRAY_SIZE(core_stats))

static const char *get_stat_name(unsigned index)
{
    return index < PMU_ENGINE_EVENTS ? pmu_event_get_name(index)
                                 : core_stats[index - PMU_ENGINE_EVENTS].name;
}

static void read_stats_on_cpu(CPUState *cpu, run_on_cpu_data data)
{
    PmuCpu *pmu = cpu->pmu.vcpu;
    uint64_t *values = data.host_ptr;

    pmu_cpu_sync(pmu);
    memcpy(values, pmu->state->totals.count,
           PMU_ENGINE_EVENTS * sizeof(*values));
    for (size_t i = 0; i < ARRAY_SIZE(core_stats); i++) {
        values[PMU_ENGINE_EVENTS + i] =
            *(uint64_t *)((char *)pmu->state + core_stats[i].offset);
    }
}

static StatsList *get_cpu_stats(CPUState *cpu, strList *names)
{
    StatsList *list = NULL, **tail = &list;
    uint64_t values[STAT_COUNT] = { 0 };

    run_on_cpu(cpu, read_stats_on_cpu, RUN_ON_CPU_HOST_PTR(values));
    for (unsigned index = 0; index < STAT_COUNT; index++) {
        if (apply_str_list_filter(get_stat_name(index), names)) {
            Stats *stats = g_new0(Stats, 1);

            stats->name = g_strdup(get_stat_name(index));
            stats->value = g_new0(StatsValue, 1);
            stats->value->type = QTYPE_QNUM;
            stats->value->u.scalar = values[index];
            QAPI_LIST_APPEND(tail, stats);
        }
    }
    return list;
}

static void query_stats(StatsResultList **result, StatsTarget target,
                        strList *names, strList *targets, Error **errp)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        const char *path = DEVICE(cpu)->canonical_path;

        if (target == STATS_TARGET_VCPU && cpu->pmu.vcpu &&
            apply_str_list_filter(path, targets)) {
            StatsList *list = get_cpu_stats(cpu, names);

            if (list) {
                add_stats_entry(result, STATS_PROVIDER_VPMU, path, list);
            }
        }
    }
}

static void query_schemas(StatsSchemaList **result, Error **errp)
{
    StatsSchemaValueList *list = NULL, **tail = &list;

    if (!first_cpu || !first_cpu->pmu.vcpu) {
        return;
    }
    for (unsigned index = 0; index < STAT_COUNT; index++) {
        StatsSchemaValue *value = g_new0(StatsSchemaValue, 1);

        value->name = g_strdup(get_stat_name(index));
        value->type = STATS_TYPE_CUMULATIVE;
        QAPI_LIST_APPEND(tail, value);
    }
    add_stats_schema(result, STATS_PROVIDER_VPMU, STATS_TARGET_VCPU, list);
}

static void register_provider(void)
{
    add_stats_callbacks(STATS_PROVIDER_VPMU, query_stats, query_schemas);
}

type_init(register_provider)
