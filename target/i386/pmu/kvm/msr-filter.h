/*
 * x86 PMUs under KVM: interception of the PMU's MSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_MSR_FILTER_H
#define TARGET_I386_PMU_KVM_MSR_FILTER_H

#include "pmu/common/state.h"

/*
 * Make KVM exit to QEMU for each MSR of @pmu that QEMU must handle.  On
 * failure, set @errp and return false.
 */
bool x86_kvm_install_msr_filter(X86Pmu *pmu, Error **errp);

#endif
