/*
 * Arm PMUv3 under KVM
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_KVM_H
#define TARGET_ARM_PMU_KVM_H

#include "target/arm/cpu-qom.h"

/* Return true if the host's KVM provides a PMU. */
bool arm_pmu_kvm_is_supported(void);

#endif
