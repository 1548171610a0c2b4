/*
 * Checks of a guest's PMU driver (vpmu-check=on)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CHECK_CHECK_H
#define HW_PMU_CHECK_CHECK_H

#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/cpu.h"

/*
 * Report that @value in the register identified by @name and @index violates
 * @rule.  Each combination of rule and register is reported once.  @cpu may be
 * NULL for a device's access.  @name must remain valid until QEMU exits.
 */
void pmu_report_violation(CPUState *cpu, PmuRule rule, const char *name,
                          int64_t index, uint64_t value);

/* Call pmu_report_violation() if @pmu has vpmu-check=on. */
static inline void pmu_cpu_report_violation(PmuCpu *pmu, PmuRule rule,
                                            const char *name, int64_t index,
                                            uint64_t value)
{
    if (pmu->options->check) {
        pmu_report_violation(pmu->cpu, rule, name, index, value);
    }
}

/*
 * The driver has finished handling the overflows of the counters in
 * @counter_mask.  Report each of them that it has not given a new period.
 */
void pmu_cpu_check_reloaded(PmuCpu *pmu, uint32_t counter_mask);

/*
 * Start tracking the counters of @pmu, unless they are tracked already.
 * Violations are still reported only with vpmu-check=on.  This needs the BQL.
 */
void pmu_checker_attach(PmuCpu *pmu);

/*
 * Return the callchain of the write that started counter @index of @bank, or
 * NULL if the bank is not tracked.  This needs the BQL.
 */
const PmuCallchain *pmu_checker_get_start_callchain(const PmuBank *bank,
                                                    unsigned index);

#endif
