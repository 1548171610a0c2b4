/*
 * AMD's instruction-based sampling (IBS)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_IBS_H
#define TARGET_I386_PMU_AMD_IBS_H

#include "pmu/common/model.h"
#include "pmu/common/state.h"

/* The APIC's extended LVT entries start at the offset of EILVT0. */
#define X86_PMU_EILVT0      0x500
#define X86_PMU_EILVT_COUNT 4

extern const X86PmuUnitType x86_ibs_unit;

/*
 * Return the extended LVT entry at the APIC register @offset.  Return NULL if
 * there is none at @offset, or if @pmu has no IBS.
 */
uint32_t *x86_ibs_find_eilvt(X86Pmu *pmu, unsigned offset);

#endif
