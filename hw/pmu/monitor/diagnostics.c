/*
 * The QMP commands that list violations, unmodelled events and invalid counts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/qapi-commands-pmu.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/check/violation.h"
#include "hw/pmu/core/invalid-count.h"

PmuMistakeInfoList *qmp_query_pmu_mistakes(Error **errp)
{
    return pmu_list_violations();
}

PmuUnmodelledInfoList *qmp_query_pmu_unmodelled(Error **errp)
{
    return pmu_list_unmodelled();
}

PmuInvalidCountInfo *qmp_x_query_pmu_invalid_counts(Error **errp)
{
    PmuInvalidCountInfo *info = g_new0(PmuInvalidCountInfo, 1);
    PmuInvalidCountCauseList **tail = &info->causes;

    PMU_FOREACH(cause, pmu_get_invalid_count_mask()) {
        QAPI_LIST_APPEND(tail, cause);
    }
    return info;
}
