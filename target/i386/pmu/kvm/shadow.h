/*
 * x86 PMUs under KVM: synchronization of a model with KVM's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_SHADOW_H
#define TARGET_I386_PMU_KVM_SHADOW_H

#include "hw/pmu/core/backend.h"

extern const PmuBackend x86_pmu_kvm_backend;

#endif
