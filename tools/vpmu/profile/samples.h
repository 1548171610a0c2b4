/*
 * Estimating an event's count in each call stack from perf's samples
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROFILE_SAMPLES_H
#define VPMU_PROFILE_SAMPLES_H

#include "profile/measurement.h"

/* Return the sampling period for an event whose total count is @value. */
int64_t samples_get_period(int64_t value);

/*
 * Fill @count->stack_counts from @data, the contents of a perf.data file that
 * was recorded with the period that samples_get_period() gives.
 */
bool samples_read(EventCount *count, const GString *data, GError **error);

#endif
