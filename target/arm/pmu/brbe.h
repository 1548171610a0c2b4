/*
 * Arm Branch Record Buffer Extension (BRBE)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_BRBE_H
#define TARGET_ARM_PMU_BRBE_H

#include "state.h"

extern const VMStateDescription vmstate_arm_brbe;

/* Add BRBE's registers and Exception level hooks to the CPU. */
void arm_brbe_realize(ArmPmu *pmu);

/* Enable BRBE for the Non-secure state, as firmware at EL3 would. */
void arm_brbe_emulate_firmware(ArmPmu *pmu);

#endif
