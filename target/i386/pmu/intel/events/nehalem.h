/*
 * Intel's event codes for Nehalem and Westmere
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_EVENTS_NEHALEM_H
#define TARGET_I386_PMU_INTEL_EVENTS_NEHALEM_H

#include "pmu/common/events.h"

extern const X86PmuEvent x86_pmu_nehalem_events[];

#endif
