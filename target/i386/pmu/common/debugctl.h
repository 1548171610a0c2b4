/*
 * x86 PMUs: the DEBUGCTL MSR
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_DEBUGCTL_H
#define TARGET_I386_PMU_COMMON_DEBUGCTL_H

#include "hw/core/registerfields.h"
#include "pmu/common/state.h"

#define MSR_DEBUGCTL 0x1d9

FIELD(DEBUGCTL, LBR, 0, 1)
FIELD(DEBUGCTL, BTF, 1, 1)
FIELD(DEBUGCTL, TR, 6, 1)
FIELD(DEBUGCTL, BTS, 7, 1)
FIELD(DEBUGCTL, BTINT, 8, 1)
FIELD(DEBUGCTL, BTS_OFF_OS, 9, 1)
FIELD(DEBUGCTL, BTS_OFF_USR, 10, 1)
FIELD(DEBUGCTL, FREEZE_LBRS_ON_PMI, 11, 1)
FIELD(DEBUGCTL, FREEZE_PERFMON_ON_PMI, 12, 1)
FIELD(DEBUGCTL, UNCORE_PMI, 13, 1)

extern const PmuField x86_pmu_debugctl_fields[];

/* Return the bits of DEBUGCTL that @pmu implements. */
uint64_t x86_pmu_get_debugctl_mask(X86Pmu *pmu);

uint64_t x86_pmu_read_debugctl(X86Pmu *pmu, unsigned n);
void x86_pmu_write_debugctl(X86Pmu *pmu, unsigned n, uint64_t value);

/* Define the X86PmuMsr row for DEBUGCTL, which requires @features. */
#define X86_PMU_DEBUGCTL(name, features)                                    \
    { MSR_DEBUGCTL, name, .fields = x86_pmu_debugctl_fields,                \
      .required_features = (features), .read = x86_pmu_read_debugctl,       \
      .write = x86_pmu_write_debugctl }

#endif
