/*
 * The rules that vpmu-check=on applies to a guest's PMU driver
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_RULES_H
#define HW_PMU_RULES_H

/* hw/pmu/check/violation.c has the name and the message of each rule. */
typedef enum PmuRule {
    PMU_RULE_NONE,
    PMU_RULE_SDAR_MODE,
    PMU_RULE_P6_ENABLE,
    PMU_RULE_SIGN_EXTENSION,
    PMU_RULE_RESERVED_BITS,
    PMU_RULE_UNMODELLED,
    PMU_RULE_UNACKNOWLEDGED,
    PMU_RULE_MASKED_LVTPC,
    PMU_RULE_SATURATED,
    PMU_RULE_STALE_REWRITE,
    PMU_RULE_SHORT_PERIOD,
    PMU_RULE_HOST_USER,
    PMU_RULE_OVERTAKEN,
    PMU_RULE_NOT_ENABLED,
    PMU_RULE_NO_MODE,
    PMU_RULE_NO_INTERRUPT,
    PMU_RULE_PERIOD_SIGN,
    PMU_RULE_NOT_RELOADED,
    PMU_RULE_STARTS_OVERFLOWED,
    PMU_RULE_NO_REGISTER,
    PMU_RULE_UNREAD,
    PMU_RULE_BAD_BUFFER,
    PMU_RULE_UNSHIFTED_ENABLE,
    PMU_RULE__MAX
} PmuRule;

/* The index to report for a register that its name alone identifies. */
#define PMU_NO_INDEX (-1)

#endif
