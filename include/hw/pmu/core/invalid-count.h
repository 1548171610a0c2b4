/*
 * Causes that have made a count invalid, for x-query-pmu-invalid-counts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_INVALID_COUNT_H
#define HW_PMU_CORE_INVALID_COUNT_H

#include "qapi/qapi-types-pmu.h"

/* Remember that @cause has occurred.  Any thread may call this. */
void pmu_report_invalid_count(PmuInvalidCountCause cause);

/* Return a mask with one bit for each cause that has occurred. */
uint32_t pmu_get_invalid_count_mask(void);

#endif
