/*
 * The Pentium 4's PMU: routing of ESCRs to counters, and event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_P4_EVENTS_H
#define TARGET_I386_PMU_P4_EVENTS_H

#include "pmu/p4/registers.h"

/*
 * Return the MSR index of the ESCR that the CCCR field @select connects to
 * counter @n, or 0 if it connects none.
 */
uint32_t p4_find_escr(unsigned n, unsigned select);

/* Return true if the ESCR @msr counts what the replay tagging MSRs select. */
bool p4_uses_replay_tags(const P4Core *core, uint32_t msr);

/*
 * Decode the ESCR @msr into @config.  Return false if its event is not
 * modelled.
 */
bool p4_decode_escr(const P4Core *core, uint32_t msr, PmuEventConfig *config);

void p4_list_events(GArray *list);

#endif
