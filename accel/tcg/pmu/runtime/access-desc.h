/*
 * The descriptor that generated code passes with an access or a misprediction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_ACCESS_DESC_H
#define ACCEL_TCG_PMU_RUNTIME_ACCESS_DESC_H

#include "hw/core/registerfields.h"
#include "hw/pmu/uarch/memory.h"

/*
 * A PmuAccessDesc holds what is known of an instruction at translation time.
 * For a memory access, its low PMU_MEM_FLAG_BITS are as hw/pmu/uarch/memory.h
 * defines them, so the descriptor also serves as the flags of the access.
 * While a target's helper makes accesses that must be simulated,
 * CPUPmuState.helper_site holds the descriptor of the helper's instruction.
 *
 * LEVEL: the privilege level of the TB
 * LAST_INSN: the instruction ends its TB
 * RECORDED: the mispredicted branch is recorded in a branch ring next
 * MISPREDICT_TYPE: the type of the misprediction
 * ATOMIC_RMW: the load is part of an atomic operation that also stores
 */
typedef uint32_t PmuAccessDesc;

FIELD(PMU_DESC, LEVEL, PMU_MEM_FLAG_BITS, 3)
FIELD(PMU_DESC, LAST_INSN, 13, 1)
FIELD(PMU_DESC, RECORDED, 14, 1)
FIELD(PMU_DESC, MISPREDICT_TYPE, 15, 3)
FIELD(PMU_DESC, ATOMIC_RMW, 18, 1)

#endif
