/*
 * RISC-V PMU: counter overflow and the local counter overflow interrupt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_INTERRUPT_H
#define TARGET_RISCV_PMU_INTERRUPT_H

#include "state.h"

/*
 * This is the maximum length of a constrained LR/SC loop, which the
 * architecture guarantees to succeed eventually.
 */
#define RISCV_PMU_MAX_LRSC_INSNS 16

/* Clear the pending interrupt and all overflow state. */
void riscv_vpmu_reset_interrupt(RiscvPmu *pmu);

/* These functions implement the interrupt callbacks of PmuCpuOps. */
void riscv_vpmu_handle_overflow(PmuCpu *vcpu, uint32_t counters);
PmuDelivery riscv_vpmu_deliver_irq(PmuCpu *vcpu);
bool riscv_vpmu_is_irq_pending(PmuCpu *vcpu);
void riscv_vpmu_replay_handler(PmuCpu *vcpu, bool entered);

#endif
