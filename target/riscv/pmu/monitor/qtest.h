/*
 * RISC-V PMU: the register spaces for qtest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_MONITOR_QTEST_H
#define TARGET_RISCV_PMU_MONITOR_QTEST_H

#include "hw/pmu/core/cpu.h"

extern const PmuRegisterSpace riscv_vpmu_register_spaces[];

#endif
