/*
 * SPARC PMUs: the PCR layout and the events of each CPU family
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_MODELS_H
#define TARGET_SPARC_PMU_MODELS_H

#include "state.h"

/* Return the CPU's PMU model, or NULL if vpmu has none for it. */
const SparcPmuModel *sparc_pmu_find_model(const CPUSPARCState *env);

/*
 * Set the events in @filter to those that @code selects on @counter.  If @code
 * is not modelled, return false and leave @filter unchanged.
 */
bool sparc_pmu_find_event(const SparcPmuModel *model, unsigned counter,
                          unsigned code, PmuEventConfig *filter);

#endif
