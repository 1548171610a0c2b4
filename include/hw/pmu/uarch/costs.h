/*
 * The cycle penalties of misses and of string instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_UARCH_COSTS_H
#define HW_PMU_UARCH_COSTS_H

#include "hw/pmu/core/events.h"

/* A string instruction costs a fixed number of cycles per chunk of data. */
#define PMU_STRING_CHUNK_BYTES  64
#define PMU_STRING_CHUNK_CYCLES 8

/* Return the front-end or back-end stall cycles for one of each of @misses. */
int pmu_get_frontend_penalty(PmuEventSet misses);
int pmu_get_backend_penalty(PmuEventSet misses);

/* Return the part of the front-end penalty that is misprediction recovery. */
int pmu_get_recovery_penalty(PmuEventSet misses);

/* Return the part of the recovery penalty that flushes the wrong path. */
int pmu_get_flush_penalty(PmuEventSet misses);

/* Return the latency, in cycles, of a data access that causes @events. */
unsigned pmu_get_access_latency(PmuEventSet events);

#endif
