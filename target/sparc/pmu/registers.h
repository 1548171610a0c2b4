/*
 * SPARC PMUs: reads and writes of PCR and PIC
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_REGISTERS_H
#define TARGET_SPARC_PMU_REGISTERS_H

#include "state.h"

/* Return the bits of PCR that @model implements. */
uint64_t sparc_pmu_get_pcr_write_mask(const SparcPmuModel *model);

/* Program both counters from PCR. */
void sparc_pmu_reprogram_counters(SparcPmu *pmu);

/*
 * Return the trap type for an access to @asr, which is ASR_PCR or ASR_PIC, or 0
 * if the access is allowed.
 */
int sparc_pmu_check_access(const SparcPmu *pmu, unsigned asr, bool privileged);

/* Return the value of @asr, without synchronization or side effects. */
uint64_t sparc_pmu_get_asr_value(const SparcPmu *pmu, unsigned asr);

/* Read or write @asr, after sparc_pmu_check_access() has allowed it. */
uint64_t sparc_pmu_read_asr(SparcPmu *pmu, unsigned asr);
void sparc_pmu_write_asr(SparcPmu *pmu, unsigned asr, uint64_t value);

#endif
