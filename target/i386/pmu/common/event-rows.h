/*
 * x86 PMUs: macros for the rows of the event tables
 *
 * An event code has the layout of the event selector: the unit mask is in bits
 * 15:8, and the event number in bits 7:0 and 35:32.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_EVENT_ROWS_H
#define TARGET_I386_PMU_COMMON_EVENT_ROWS_H

#include "pmu/common/events.h"
#include "pmu/common/selector.h"

#define EVENT_NUMBER_MASK (R_EVTSEL_EVENT_MASK | R_EVTSEL_EVENT_HIGH_MASK)

#define EVENT(code, ...)     { code, X86_PMU_CODE_MASK, __VA_ARGS__ }
#define ANY_UMASK(code, ...) { code, EVENT_NUMBER_MASK, __VA_ARGS__ }

/*
 * Match any unit mask that includes the bits in @code.  The other bits either
 * select events that never occur in emulation, or match an earlier row.
 */
#define UMASK_BITS(code, ...) { code, EVENT_NUMBER_MASK | (code), __VA_ARGS__ }

/* Add @events to those of the other matching bits of the unit mask. */
#define ADDITIVE(code, events) \
    { code, EVENT_NUMBER_MASK | (code), events, .is_additive = true }

/* Define an event for top-down analysis, counted in slots or in cycles. */
#define SLOTS(code, ...)  EVENT(code, __VA_ARGS__, .top_down = X86_PMU_IN_SLOTS)
#define CYCLES(code, ...) \
    EVENT(code, __VA_ARGS__, .top_down = X86_PMU_IN_CYCLES)

/* Define a code that drivers select deliberately, and that counts nothing. */
#define NO_OP(code) EVENT(code, 0)

/*
 * Define a code that counts the cycles in which its event occurs at least
 * @cmask times or, with @invert, less often.  EDGES counts the transitions into
 * such cycles.
 */
#define THRESHOLD(code, cmask, invert, events)                               \
    { (code) | (invert) | (cmask) << R_EVTSEL_CMASK_SHIFT,                   \
      X86_PMU_CODE_MASK | R_EVTSEL_INV_MASK | R_EVTSEL_CMASK_MASK, events }
#define EDGES(code, invert, events)                                          \
    { (code) | (invert) | R_EVTSEL_EDGE_MASK | 1 << R_EVTSEL_CMASK_SHIFT,    \
      X86_PMU_CODE_MASK | R_EVTSEL_INV_MASK | R_EVTSEL_EDGE_MASK |           \
      R_EVTSEL_CMASK_MASK, events }
#define AT_LEAST(code, cmask, events) THRESHOLD(code, cmask, 0, events)
#define LESS_THAN(code, cmask, events) \
    THRESHOLD(code, cmask, R_EVTSEL_INV_MASK, events)

#endif
