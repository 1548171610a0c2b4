/*
 * x86 PMUs: the event selectors of the general counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_SELECTOR_H
#define TARGET_I386_PMU_COMMON_SELECTOR_H

#include "hw/core/registerfields.h"
#include "pmu/common/state.h"

/*
 * The following are the fields of an event selector.  Each model implements a
 * subset, and the two definitions of bits 35:32 are mutually exclusive.
 */
FIELD(EVTSEL, EVENT, 0, 8)
FIELD(EVTSEL, UMASK, 8, 8)
FIELD(EVTSEL, USR, 16, 1)
FIELD(EVTSEL, OS, 17, 1)
FIELD(EVTSEL, EDGE, 18, 1)
FIELD(EVTSEL, PC, 19, 1)
FIELD(EVTSEL, INT, 20, 1)
FIELD(EVTSEL, ANY, 21, 1)
FIELD(EVTSEL, EN, 22, 1)
FIELD(EVTSEL, INV, 23, 1)
FIELD(EVTSEL, CMASK, 24, 8)
FIELD(EVTSEL, TSX, 32, 2)
FIELD(EVTSEL, ADAPTIVE, 34, 1)
FIELD(EVTSEL, EVENT_HIGH, 32, 4)
FIELD(EVTSEL, GUEST_ONLY, 40, 1)
FIELD(EVTSEL, HOST_ONLY, 41, 1)

/* These bits of a selector hold the event code. */
#define X86_PMU_CODE_MASK \
    (R_EVTSEL_EVENT_MASK | R_EVTSEL_UMASK_MASK | R_EVTSEL_EVENT_HIGH_MASK)

/* These functions are accessors for the rows of an X86PmuMsr table. */
uint64_t x86_pmu_read_selector(X86Pmu *pmu, unsigned n);
void x86_pmu_write_selector(X86Pmu *pmu, unsigned n, uint64_t value);

/* Decode every selector of @pmu into X86Pmu.decoded_selector. */
void x86_pmu_decode_selectors(X86Pmu *pmu);

/*
 * Apply the CMASK, INV and EDGE fields of @selector to @config.  Return false
 * if the result cannot be modelled.
 */
bool x86_pmu_apply_threshold(PmuEventConfig *config, uint64_t selector);

/* Return true if any general counter in @counters has INT set. */
bool x86_pmu_is_pmi_enabled(X86Pmu *pmu, uint32_t counters);

/* Return the status of general counter @n from its selector, ignoring EN. */
PmuCounterStatus x86_pmu_get_selector_status(X86Pmu *pmu, unsigned n);

#endif
