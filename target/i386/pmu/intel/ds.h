/*
 * Intel's debug store (DS): the memory buffers of PEBS and BTS
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_DS_H
#define TARGET_I386_PMU_INTEL_DS_H

#include "pmu/common/state.h"

/*
 * Each buffer's base, index, absolute maximum and interrupt threshold start at
 * these offsets in the DS area.
 */
#define X86_DS_BTS  0x00
#define X86_DS_PEBS 0x20

/**
 * X86DsResult: the result of appending a record
 * @faulted: the DS area or the buffer is not accessible to the kernel
 * @stored: the record was written, as there was no fault and enough space
 * @at_threshold: the buffer's index has reached its interrupt threshold
 */
typedef struct X86DsResult {
    bool faulted, stored, at_threshold;
} X86DsResult;

/* Read @count @words at @offset in the DS area.  Return false on a fault. */
bool x86_ds_read_area(X86Pmu *pmu, unsigned offset, uint64_t *words,
                      unsigned count);

/*
 * Append the @count words of @record to @buffer, which is X86_DS_BTS or
 * X86_DS_PEBS.  This clobbers @record.  If @wraps is true, a full buffer
 * restarts at its base.
 */
X86DsResult x86_ds_append_record(X86Pmu *pmu, unsigned buffer, uint64_t *record,
                                 unsigned count, bool wraps);

#endif
