/*
 * x86 PMUs: lookup in a model's tables of event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/common/model.h"

const X86PmuEvent *x86_pmu_find_event(const X86PmuModel *model,
                                      uint64_t selector)
{
    for (const X86PmuEvent *const *table = model->events; *table; table++) {
        for (const X86PmuEvent *event = *table; event->mask; event++) {
            if ((selector & event->mask) == event->code) {
                return event;
            }
        }
    }
    return NULL;
}

unsigned x86_pmu_get_event_slots(const X86PmuModel *model,
                                 const X86PmuEvent *row)
{
    return row->top_down == X86_PMU_IN_SLOTS
               ? model->slots
               : row->top_down != X86_PMU_NO_TOP_DOWN;
}
