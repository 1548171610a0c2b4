/*
 * Arm PMU: the PmuIsa description of the Arm instruction sets
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_ISA_OPS_H
#define TARGET_ARM_PMU_ISA_OPS_H

#include "hw/pmu/core/isa.h"

extern const PmuIsa arm_pmu_isa;

#endif
