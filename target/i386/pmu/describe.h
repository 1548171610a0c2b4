/*
 * x86 PMUs: the list of registers for the monitor, gdb and recordings
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_DESCRIBE_H
#define TARGET_I386_PMU_DESCRIBE_H

#include "hw/pmu/core/cpu.h"

/* These functions implement PmuCpuOps.list_registers and PmuCpuOps.peek. */
void x86_pmu_list_registers(PmuCpu *vcpu, GArray *list);
uint64_t x86_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg);

#endif
