/*
 * Reports of event codes that a guest selects and vpmu does not model
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/lockable.h"
#include "qemu/log.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"

/* This limit keeps a guest that tries every code from flooding the log. */
#define MAX_CODES 64

/* A set of pairs of a model name and an event code. */
typedef struct CodeSet {
    QemuSpin lock;
    const char *model[MAX_CODES];
    uint64_t code[MAX_CODES];
    unsigned count;
} CodeSet;

/* These sets differ because -d unimp can be enabled while the guest runs. */
static CodeSet logged_codes, selected_codes;

/* Return the new size of @set, or 0 if it is full or already has the pair. */
static unsigned add_code(CodeSet *set, const char *model, uint64_t code)
{
    QEMU_LOCK_GUARD(&set->lock);
    for (unsigned i = 0; i < set->count; i++) {
        if (set->code[i] == code && g_str_equal(set->model[i], model)) {
            return 0;
        }
    }
    if (set->count == MAX_CODES) {
        return 0;
    }
    set->model[set->count] = model;
    set->code[set->count] = code;
    return ++set->count;
}

void pmu_log_unmodelled(const char *model, uint64_t code)
{
    unsigned count = qemu_loglevel_mask(LOG_UNIMP)
                     ? add_code(&logged_codes, model, code) : 0;

    add_code(&selected_codes, model, code);
    if (count) {
        qemu_log("vpmu: %s event 0x%" PRIx64 " is not modelled, and counts "
                 "0%s\n", model, code,
                 count == MAX_CODES ? "; no more of these will be logged" : "");
    }
}

void pmu_cpu_report_unmodelled(PmuCpu *pmu, const char *name, int64_t index,
                               uint64_t code)
{
    pmu_log_unmodelled(pmu->name, code);
    pmu_cpu_report_violation(pmu, PMU_RULE_UNMODELLED, name, index, code);
}

void pmu_unit_report_unmodelled(PmuCpu *member, const char *name, int64_t index,
                                uint64_t code)
{
    pmu_log_unmodelled("uncore", code);
    pmu_cpu_report_violation(member, PMU_RULE_UNMODELLED, name, index, code);
}

PmuUnmodelledInfoList *pmu_list_unmodelled(void)
{
    PmuUnmodelledInfoList *list = NULL, **tail = &list;

    QEMU_LOCK_GUARD(&selected_codes.lock);
    for (unsigned i = 0; i < selected_codes.count; i++) {
        PmuUnmodelledInfo *info = g_new0(PmuUnmodelledInfo, 1);

        info->model = g_strdup(selected_codes.model[i]);
        info->code = selected_codes.code[i];
        QAPI_LIST_APPEND(tail, info);
    }
    return list;
}
