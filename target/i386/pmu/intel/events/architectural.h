/*
 * Intel's architectural event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_ARCHITECTURAL_H
#define TARGET_I386_PMU_INTEL_EVENTS_ARCHITECTURAL_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_architectural_events[];

#endif
