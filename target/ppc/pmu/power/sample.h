/*
 * POWER8 to POWER10 PMUs: the sampling registers SIAR, SDAR and SIER
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_SAMPLE_H
#define TARGET_PPC_PMU_POWER_SAMPLE_H

#include "../state.h"

/*
 * Return the subset of @events that the instructions eligible for sampling
 * under MMCRA can cause.
 */
PmuEventSet power_get_sampled_events(PpcPmu *pmu, PmuEventSet events);

/* Set SIAR, SDAR and SIER for the alert that is being raised. */
void power_latch_sample(PpcPmu *pmu);

/*
 * After a guest write to @sprn, report an MMCRA value that violates POWER9's
 * rule for SDAR_MODE.
 */
void power_check_sdar_mode(PpcPmu *pmu, unsigned sprn);

/*
 * Request the sample data that the registers need from the PMU core.  Data
 * addresses are requested only if @capture_accesses is true.
 */
void power_request_samples(PpcPmu *pmu, bool capture_accesses);

#endif
