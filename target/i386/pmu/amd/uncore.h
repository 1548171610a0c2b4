/*
 * AMD's L3 cache and data fabric counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_UNCORE_H
#define TARGET_I386_PMU_AMD_UNCORE_H

#include "pmu/common/model.h"

extern const X86PmuUnitType x86_amd_l3_unit;
extern const X86PmuUnitType x86_amd_fabric_unit;

#endif
