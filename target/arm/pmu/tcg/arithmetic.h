/*
 * The tables that classify Arm's arithmetic instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_TCG_ARITHMETIC_H
#define TARGET_ARM_PMU_TCG_ARITHMETIC_H

#include "accel/tcg/pmu-gen.h"

extern const PmuInsnPattern arm_pmu_a64_arithmetic[], arm_pmu_a32_arithmetic[];

#endif
