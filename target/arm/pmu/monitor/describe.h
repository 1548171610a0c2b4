/*
 * Arm PMUv3: register descriptions for the monitor, gdb and the recorder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_MONITOR_DESCRIBE_H
#define TARGET_ARM_PMU_MONITOR_DESCRIBE_H

#include "../state.h"

/* These functions implement the register callbacks of PmuCpuOps. */
void arm_pmu_list_registers(PmuCpu *vcpu, GArray *list);
uint64_t arm_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg);
unsigned arm_pmu_get_selected_counter(PmuCpu *vcpu);

#endif
