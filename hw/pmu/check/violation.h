/*
 * The log of the rules that a guest's driver has violated
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CHECK_VIOLATION_H
#define HW_PMU_CHECK_VIOLATION_H

#include "qapi/qapi-types-pmu.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/rules.h"

/*
 * Return true if a violation of @rule is detected only at an overflow, and is
 * therefore attributed to the driver's most recent register write.
 */
bool pmu_rule_is_deferred(PmuRule rule);

/* Report a violation as pmu_report_violation() does, but at @callchain. */
void pmu_report_violation_at(const PmuCallchain *callchain, PmuRule rule,
                             const char *name, int64_t index, uint64_t value);

/* Return the rule name of logged violation number @number, or NULL. */
const char *pmu_violation_get_rule_name(unsigned number);

/* Return the logged violations in order, as a newly allocated QAPI list. */
PmuMistakeInfoList *pmu_list_violations(void);

#endif
