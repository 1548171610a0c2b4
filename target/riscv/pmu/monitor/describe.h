/*
 * RISC-V PMU: register descriptions and counter status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_MONITOR_DESCRIBE_H
#define TARGET_RISCV_PMU_MONITOR_DESCRIBE_H

#include "../state.h"

/* These functions implement the descriptive callbacks of PmuCpuOps. */
void riscv_vpmu_list_registers(PmuCpu *vcpu, GArray *list);
uint64_t riscv_vpmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg);
PmuCounterStatus riscv_vpmu_get_counter_status(PmuCpu *vcpu, unsigned n);

#endif
