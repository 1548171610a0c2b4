/*
 * Intel's processor event-based sampling (PEBS): the layout of records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_PEBS_RECORD_H
#define TARGET_I386_PMU_INTEL_PEBS_RECORD_H

#include "hw/core/registerfields.h"
#include "pmu/common/state.h"

/*
 * MSR_PEBS_DATA_CFG selects the groups of an adaptive record.  ENTRIES is the
 * number of LBR entries minus 1.
 */
FIELD(DATA_CFG, MEMORY, 0, 1)
FIELD(DATA_CFG, REGISTERS, 1, 1)
FIELD(DATA_CFG, XMM, 2, 1)
FIELD(DATA_CFG, LBR, 3, 1)
FIELD(DATA_CFG, ENTRIES, 24, 8)

/*
 * These cycles are added to the latency of each access.  An L1 hit then takes 5
 * cycles, which exceeds the lowest threshold of 3.
 */
#define X86_PEBS_PIPELINE_CYCLES 2

/* An X86PebsRecord has @count words, and space for every adaptive group. */
typedef struct X86PebsRecord {
    uint64_t word[4 + 4 + 18 + 32 + 3 * X86_PMU_MAX_LBR];
    unsigned count;
} X86PebsRecord;

/*
 * Build the @record of counter @n for @sample.  @access is the sampled data
 * access, unless its events field is 0.
 */
void x86_pebs_build_record(X86Pmu *pmu, unsigned n, const PmuSample *sample,
                           const PmuDataAccess *access, X86PebsRecord *record);

#endif
