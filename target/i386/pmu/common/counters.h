/*
 * x86 PMUs: the core counters, and their global control and status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_COUNTERS_H
#define TARGET_I386_PMU_COMMON_COUNTERS_H

#include "hw/core/registerfields.h"
#include "pmu/common/state.h"

/*
 * The following are the fields of the global registers, above the general
 * counters' bits.
 */
FIELD(GLOBAL, FIXED, 32, 4)
FIELD(GLOBAL, METRICS, 48, 1)
FIELD(GLOBAL, TRACE_TOPA_PMI, 55, 1)
FIELD(GLOBAL, LBR_FRZ, 58, 1)
FIELD(GLOBAL, CTR_FRZ, 59, 1)
FIELD(GLOBAL, ASCI, 60, 1)
FIELD(GLOBAL, OVF_UNCORE, 61, 1)
FIELD(GLOBAL, OVF_BUFFER, 62, 1)
FIELD(GLOBAL, COND_CHANGED, 63, 1)

extern const PmuField x86_pmu_global_fields[];

/*
 * Program the counters, branch recording and sampling from the current
 * registers.  Call this between pmu_cpu_begin() and pmu_cpu_commit().
 */
void x86_pmu_reprogram_counters(X86Pmu *pmu);

/* These functions are accessors for the rows of an X86PmuMsr table. */
uint64_t x86_pmu_read_counter(X86Pmu *pmu, unsigned n);
void x86_pmu_write_counter(X86Pmu *pmu, unsigned n, uint64_t value);
void x86_pmu_write_counter_32(X86Pmu *pmu, unsigned n, uint64_t value);
uint64_t x86_pmu_read_global_ctrl(X86Pmu *pmu, unsigned n);
uint64_t x86_pmu_read_global_status(X86Pmu *pmu, unsigned n);
void x86_pmu_clear_global_status(X86Pmu *pmu, unsigned n, uint64_t value);
void x86_pmu_record_status_read(X86Pmu *pmu);

/*
 * Set @flags in the global status register, whose index is @msr.  @raises_pmi
 * is true if the overflow also raises a PMI.
 */
void x86_pmu_set_overflow_flags(X86Pmu *pmu, uint32_t msr, uint64_t flags,
                                bool raises_pmi);

#endif
