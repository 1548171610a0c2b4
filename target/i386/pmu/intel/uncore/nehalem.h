/*
 * The uncore PMU of Nehalem and Westmere
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_UNCORE_NEHALEM_H
#define TARGET_I386_PMU_INTEL_UNCORE_NEHALEM_H

#include "pmu/common/model.h"

extern const X86PmuUnitType x86_nehalem_uncore_unit;

#endif
