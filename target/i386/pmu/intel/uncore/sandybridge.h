/*
 * The uncore PMU of Sandy Bridge and Ivy Bridge client CPUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_UNCORE_SANDYBRIDGE_H
#define TARGET_I386_PMU_INTEL_UNCORE_SANDYBRIDGE_H

#include "pmu/common/model.h"

extern const X86PmuUnitType x86_sandybridge_uncore_unit;

#endif
