/*
 * AMD's event codes for the core counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_EVENTS_H
#define TARGET_I386_PMU_AMD_EVENTS_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_amd_events[];
extern const X86PmuEvent x86_pmu_k7_events[];
extern const X86PmuEvent x86_pmu_zen_events[];
extern const X86PmuEvent x86_pmu_zen1_events[];
extern const X86PmuEvent x86_pmu_zen2_events[];
extern const X86PmuEvent x86_pmu_zen4_events[];

#endif
