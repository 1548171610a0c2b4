/*
 * The QMP and HMP commands that list the events of a PMU model
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"
#include "qapi/type-helpers.h"
#include "hw/pmu/replay/parse.h"
#include "monitor/monitor.h"

static PmuEventKind get_event_kind(PmuCpu *pmu, const PmuEventCode *code)
{
    PmuEventSet events = code->events | code->minus;
    bool has_penalties = pmu->options->cycles == PMU_CYCLES_PENALTIES ||
                         (code->slots && !pmu->options->cycles_chosen);

    if (!(events & ~PMU_EVS_PENALTY) && !has_penalties) {
        return PMU_EVENT_KIND_ABSENT;
    }
    return events & (PMU_EVS_MODELLED | PMU_EVS_TIME | PMU_EV(CYCLE))
           ? PMU_EVENT_KIND_MODELLED : PMU_EVENT_KIND_EXACT;
}

PmuEventInfoList *qmp_query_pmu_events(bool has_cpu_index, int64_t cpu_index,
                                       Error **errp)
{
    g_autoptr(GArray) codes = g_array_new(false, false, sizeof(PmuEventCode));
    PmuCpu *pmu = has_cpu_index ? pmu_find_cpu(cpu_index, errp)
                                : pmu_find_cpu(0, NULL);
    PmuEventSet covered = PMU_EV(CLOCK) | PMU_EV(STRING_CYCLE);
    PmuEventInfoList *list = NULL, **tail = &list;

    if (!pmu) {
        return NULL;
    }
    if (pmu->ops->list_events) {
        pmu->ops->list_events(pmu, codes);
    }

    for (unsigned i = 0; i < codes->len; i++) {
        const PmuEventCode *code = &g_array_index(codes, PmuEventCode, i);
        PmuEventInfo info = {
            .has_code = true,
            .code = code->code,
            .kind = get_event_kind(pmu, code),
        };

        if (info.kind != PMU_EVENT_KIND_ABSENT) {
            info.event = pmu_events_describe(code->events, code->minus,
                                             code->slots);
            covered |= code->events | code->minus;
            QAPI_LIST_APPEND(tail, g_memdup2(&info, sizeof(info)));
        }
    }
    PMU_FOREACH_EVENT(event, PMU_EVS_ALL & ~covered) {
        PmuEventInfo info = {
            .event = g_strdup(pmu_event_get_name(event)),
            .kind = PMU_EVENT_KIND_ABSENT,
        };

        QAPI_LIST_APPEND(tail, g_memdup2(&info, sizeof(info)));
    }
    return list;
}

static HumanReadableText *format_info_pmu_events(Error **errp)
{
    PmuEventInfoList *list = qmp_query_pmu_events(true, 0, errp);
    g_autoptr(GString) text = g_string_new("CODE         KIND      COUNTS\n");

    if (!list) {
        return NULL;
    }
    for (const PmuEventInfoList *node = list; node; node = node->next) {
        const PmuEventInfo *info = node->value;
        g_autofree char *code = info->has_code
            ? g_strdup_printf("0x%" PRIx64, info->code) : g_strdup("-");

        g_string_append_printf(text, "%-12s %-9s %s\n", code,
                               PmuEventKind_str(info->kind), info->event);
    }
    qapi_free_PmuEventInfoList(list);
    return human_readable_text_from_str(text);
}

static void register_hmp_command(void)
{
    monitor_register_hmp_info_hrt("pmu-events", format_info_pmu_events);
}

type_init(register_hmp_command)
