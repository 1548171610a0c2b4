/*
 * Parsers for the operands of replayed lines, qtest commands and QMP commands
 *
 * On failure, each function sets @errp and returns false or NULL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_REPLAY_PARSE_H
#define HW_PMU_REPLAY_PARSE_H

#include "hw/pmu/core/cpu.h"

/* Return the PMU of the CPU whose cpu_index is @index. */
PmuCpu *pmu_find_cpu(int64_t index, Error **errp);

/* Return the PMU of the CPU whose cpu_index is the number in @text. */
PmuCpu *pmu_parse_cpu(const char *text, Error **errp);

/* Return @pmu's register space @name, if it supports the type of access. */
const PmuRegisterSpace *pmu_find_register_space(PmuCpu *pmu, const char *name,
                                                bool is_write, Error **errp);

/* Set *@event to the event that has @name. */
bool pmu_parse_event(const char *name, PmuEvent *event, Error **errp);

/* Set *@level to the privilege level of @pmu that has @name. */
bool pmu_parse_level(PmuCpu *pmu, const char *name, unsigned *level,
                     Error **errp);

/* Set *@value to the decimal or hexadecimal number in @text, up to @max. */
bool pmu_parse_number(const char *text, uint64_t max, uint64_t *value,
                      Error **errp);

#endif
