/*
 * Intel's PERF_METRICS register
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_METRICS_H
#define TARGET_I386_PMU_INTEL_METRICS_H

#include "pmu/common/model.h"

extern const X86PmuUnitType x86_metrics_unit;

#endif
