/*
 * Intel's architectural event codes, which CPUID leaf 0AH advertises
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/event-rows.h"
#include "pmu/common/events.h"
#include "pmu/intel/events/architectural.h"

const X86PmuEvent x86_pmu_architectural_events[] = {
    NO_OP(0x0000),
    EVENT(0x003c, PMU_EV(CYCLE)),
    EVENT(0x013c, PMU_EV(REFERENCE)),
    EVENT(0x00c0, PMU_EV(INSN)),
    EVENT(0x00c4, PMU_EV(BRANCH)),
    EVENT(0x00c5, PMU_EV(BRANCH_MISS)),
    EVENT(0x4f2e, PMU_EVS_L2_MISS),
    EVENT(0x412e, PMU_EVS_LLC_MISS),
    { }
};
