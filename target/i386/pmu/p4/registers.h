/*
 * The Pentium 4's PMU: register fields and state
 *
 * An event selection control register (ESCR) selects an event.  Each counter
 * has a counter configuration control register (CCCR), which selects an ESCR.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_P4_REGISTERS_H
#define TARGET_I386_PMU_P4_REGISTERS_H

#include "hw/core/registerfields.h"
#include "hw/pmu/core/unit.h"

#define P4_COUNTER_COUNT 18
#define P4_FIRST_ESCR    0x3a0
#define P4_ESCR_COUNT    (0x3e1 - P4_FIRST_ESCR + 1)

/* From bit 0 up, RINGS holds T1_USR, T1_OS, T0_USR and T0_OS. */
FIELD(ESCR, RINGS, 0, 4)
FIELD(ESCR, MASK, 9, 16)
FIELD(ESCR, EVENT, 25, 6)

FIELD(CCCR, ENABLE, 12, 1)
FIELD(CCCR, ESCR_SELECT, 13, 3)
FIELD(CCCR, ACTIVE_THREAD, 16, 2)
FIELD(CCCR, COMPARE, 18, 1)
FIELD(CCCR, COMPLEMENT, 19, 1)
FIELD(CCCR, THRESHOLD, 20, 4)
FIELD(CCCR, EDGE, 24, 1)
FIELD(CCCR, FORCE_OVF, 25, 1)
FIELD(CCCR, PMI, 26, 2)             /* OVF_PMI_T0 and OVF_PMI_T1 */
FIELD(CCCR, CASCADE, 30, 1)
FIELD(CCCR, OVF, 31, 1)

/**
 * P4WriteHistory: one thread's writes to the counters, for is_stale_rewrite()
 * @latest: if the thread's latest access wrote a period, the index of that
 *          counter plus 1; otherwise 0
 * @last: for each counter, the most recent period
 * @before: for each counter, the period that preceded @last
 */
typedef struct P4WriteHistory {
    uint8_t latest;
    uint64_t last[P4_COUNTER_COUNT];
    uint64_t before[P4_COUNTER_COUNT];
} P4WriteHistory;

/**
 * P4Core: the PMU registers that the threads of a core share
 * @unread_mask: the counters that have not been read since they were enabled
 */
typedef struct P4Core {
    PmuUnit unit;
    uint32_t cccr[P4_COUNTER_COUNT];
    uint32_t escr[P4_ESCR_COUNT];
    uint32_t pebs_enable;
    uint32_t pebs_matrix;
    P4WriteHistory writes[2];
    uint32_t unread_mask;
} P4Core;

static inline uint32_t p4_get_escr(const P4Core *core, uint32_t msr)
{
    return core->escr[msr - P4_FIRST_ESCR];
}

#endif
