/*
 * Arm PMUv3: overrides of QEMU's system register definitions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_CPREGS_H
#define TARGET_ARM_PMU_CPREGS_H

#include "state.h"

/*
 * Redirect the CPU's PMU registers to @pmu, and intercept the writes to other
 * registers that configure the PMU or that are events.
 */
void arm_pmu_override_cpregs(ArmPmu *pmu);

#endif
