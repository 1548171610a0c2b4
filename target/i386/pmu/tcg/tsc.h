/*
 * x86 PMUs: the time-stamp counter (TSC) in emulation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_TCG_TSC_H
#define TARGET_I386_PMU_TCG_TSC_H

#include "pmu/common/state.h"

/* Set the TSC frequency, and extend the CPUID level to the leaves for it. */
void x86_pmu_realize_tsc(X86Pmu *pmu);

/* Report the TSC frequency in @regs, if @leaf is 15H or 16H. */
void x86_pmu_update_tsc_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t regs[4]);

/*
 * Read IA32_TSC or MSR_PLATFORM_INFO, which tools that program the counters
 * directly need to interpret the counts.  Return false if @index is neither.
 */
bool x86_pmu_read_clock_msr(X86Pmu *pmu, uint32_t index, uint64_t *value);

#endif
