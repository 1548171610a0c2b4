/*
 * The bits of IA32_MISC_ENABLE that describe Intel's PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_MISC_ENABLE_H
#define TARGET_I386_PMU_INTEL_MISC_ENABLE_H

#include "pmu/common/state.h"

uint64_t x86_pmu_read_misc_enable(X86Pmu *pmu, unsigned n);
void x86_pmu_write_misc_enable(X86Pmu *pmu, unsigned n, uint64_t value);

/* Define the X86PmuMsr row for IA32_MISC_ENABLE, which requires @features. */
#define X86_PMU_MISC_ENABLE(features)                                       \
    { MSR_IA32_MISC_ENABLE, "IA32_MISC_ENABLE",                             \
      .required_features = (features), .flags = PMU_REG_NONZERO_RESET,      \
      .read = x86_pmu_read_misc_enable, .write = x86_pmu_write_misc_enable }

#endif
