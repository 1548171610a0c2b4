/*
 * Intel's event codes from Ice Lake on
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_ICELAKE_H
#define TARGET_I386_PMU_INTEL_EVENTS_ICELAKE_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_icelake_events[];
extern const X86PmuEvent x86_pmu_icelake_only_events[];
extern const X86PmuEvent x86_pmu_sapphire_rapids_events[];

#endif
