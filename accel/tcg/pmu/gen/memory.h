/*
 * Generating the code that passes a TB's accesses to the cache simulation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_MEMORY_H
#define ACCEL_TCG_PMU_GEN_MEMORY_H

#include "exec/translator.h"

/*
 * Insert into the fully translated TB the code that simulates or logs its data
 * accesses and instruction fetches, as its instrumentation mode requires.
 */
void pmu_gen_instrument_accesses(DisasContextBase *db);

#endif
