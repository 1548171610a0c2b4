/*
 * x86 PMUs under KVM: selection of the KVM mode, and configuration of the VM
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_SETUP_H
#define TARGET_I386_PMU_KVM_SETUP_H

#include "pmu/common/state.h"
#include "pmu/kvm/negotiate.h"

/*
 * Restore the vendor of @cpu's named model.  KVM replaces it with the host's
 * vendor, and the guest would then load the driver for the host's PMU.
 */
void x86_pmu_kvm_restore_vendor(X86CPU *cpu);

/* Return the capabilities of KVM's PMU on this host. */
X86KvmHost x86_pmu_kvm_probe_host(void);

/*
 * Select the KVM mode of @pmu, and reduce its counters and features to those of
 * @host.  For the first vCPU, also configure the VM.  X86Pmu.host_model must be
 * set.  On failure, set @errp and return false.
 */
bool x86_pmu_kvm_configure(X86Pmu *pmu, const X86KvmHost *host, Error **errp);

#endif
