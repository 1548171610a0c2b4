/*
 * x86 PMUs: tables of event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_EVENTS_H
#define TARGET_I386_PMU_COMMON_EVENTS_H

#include "hw/pmu/core/events.h"

struct X86PmuModel;

/**
 * X86PmuEvent: one row of an event table
 * @code, @mask: the row matches a selector whose bits in @mask equal @code
 * @events: the events that the counter adds
 * @minus: the events that the counter subtracts
 * @excluded_levels: the privilege levels at which the event does not count
 * @is_additive: in a sequence of rows with this flag, the counter adds the
 *               events of every row that matches
 * @top_down: the unit of the event, if it is for top-down analysis
 *
 * A row with a zero @mask terminates the table.
 */
typedef struct X86PmuEvent {
    uint64_t code;
    uint64_t mask;
    PmuEventSet events;
    PmuEventSet minus;
    uint8_t excluded_levels;
    bool is_additive;
    enum { X86_PMU_NO_TOP_DOWN, X86_PMU_IN_CYCLES, X86_PMU_IN_SLOTS } top_down;
} X86PmuEvent;

/* Return the first row of @model that matches @selector, or NULL. */
const X86PmuEvent *x86_pmu_find_event(const struct X86PmuModel *model,
                                      uint64_t selector);

/* Return the value of PmuEventConfig.slots for @row of @model. */
unsigned x86_pmu_get_event_slots(const struct X86PmuModel *model,
                                 const X86PmuEvent *row);

#endif
