/*
 * RISC-V PMU: event codes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_EVENTS_H
#define TARGET_RISCV_PMU_EVENTS_H

#include "hw/pmu/core/events.h"

#define RISCV_PMU_CYCLES       1
#define RISCV_PMU_INSTRUCTIONS 2

/*
 * A load counts as slow from this latency on.  It is the default threshold of
 * "perf mem" on other architectures.
 */
#define RISCV_PMU_SLOW_LOAD_CYCLES 30

extern const PmuEventCode riscv_vpmu_events[];

#endif
