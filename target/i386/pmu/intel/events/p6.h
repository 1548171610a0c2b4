/*
 * Intel's event codes for the P6 family and Core 2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_P6_H
#define TARGET_I386_PMU_INTEL_EVENTS_P6_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_p6_events[];
extern const X86PmuEvent x86_pmu_core2_events[];

#endif
