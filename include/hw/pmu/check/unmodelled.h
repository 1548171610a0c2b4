/*
 * Reports of event codes that a guest selects and vpmu does not model
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CHECK_UNMODELLED_H
#define HW_PMU_CHECK_UNMODELLED_H

#include "hw/pmu/core/cpu.h"

/*
 * Remember for query-pmu-unmodelled, and log once under -d unimp, that the
 * guest selected event @code.  @model must remain valid until QEMU exits.
 */
void pmu_log_unmodelled(const char *model, uint64_t code);

/*
 * Call pmu_log_unmodelled() for @code, and report a violation in the register
 * identified by @name and @index.  The first function is for the vCPU's own
 * counters, and the second for those of an uncore unit.
 */
void pmu_cpu_report_unmodelled(PmuCpu *pmu, const char *name, int64_t index,
                               uint64_t code);
void pmu_unit_report_unmodelled(PmuCpu *member, const char *name, int64_t index,
                                uint64_t code);

/* Return the codes that have been logged, as a newly allocated QAPI list. */
PmuUnmodelledInfoList *pmu_list_unmodelled(void);

#endif
