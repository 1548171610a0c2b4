/*
 * SPARC PMUs: counter overflow and the level 15 interrupt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_INTERRUPT_H
#define TARGET_SPARC_PMU_INTERRUPT_H

#include "state.h"

/* These functions implement the interrupt callbacks of PmuCpuOps. */
void sparc_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters);
PmuDelivery sparc_pmu_deliver_irq(PmuCpu *vcpu);
bool sparc_pmu_is_irq_pending(PmuCpu *vcpu);
void sparc_pmu_replay_handler(PmuCpu *vcpu, bool entered);

#endif
