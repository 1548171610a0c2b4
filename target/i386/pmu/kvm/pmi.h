/*
 * x86 PMUs under KVM: delivery of a PMI that QEMU raises
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_PMI_H
#define TARGET_I386_PMU_KVM_PMI_H

#include "pmu/common/state.h"

/*
 * Deliver a PMI through KVM's APIC.  From another thread, this returns PMU_HELD
 * and retries on the thread of the vCPU.
 */
PmuDelivery x86_pmu_kvm_deliver_pmi(X86Pmu *pmu);

#endif
