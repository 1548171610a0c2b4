/*
 * Intel's event codes from Sandy Bridge to Skylake
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_SANDYBRIDGE_H
#define TARGET_I386_PMU_INTEL_EVENTS_SANDYBRIDGE_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_sandybridge_events[];
extern const X86PmuEvent x86_pmu_sandybridge_only_events[];
extern const X86PmuEvent x86_pmu_haswell_events[];
extern const X86PmuEvent x86_pmu_haswell_only_events[];
extern const X86PmuEvent x86_pmu_broadwell_events[];
extern const X86PmuEvent x86_pmu_skylake_events[];
extern const X86PmuEvent x86_pmu_top_down_events[];

#endif
