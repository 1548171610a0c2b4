/*
 * x86 PMUs: delivery of the PMI through the local APIC
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTERRUPT_H
#define TARGET_I386_PMU_INTERRUPT_H

#include "hw/pmu/core/cpu.h"

/*
 * These functions implement PmuCpuOps.is_pmi_pending and PmuCpuOps.deliver_pmi.
 */
bool x86_pmu_is_pmi_pending(PmuCpu *vcpu);
PmuDelivery x86_pmu_deliver_pmi(PmuCpu *vcpu);

#endif
