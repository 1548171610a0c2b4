/*
 * Intel's last branch record (LBR) stack, from Nehalem to Ice Lake
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_LBR_STACK_H
#define TARGET_I386_PMU_INTEL_LBR_STACK_H

#include "pmu/common/model.h"

extern const X86PmuLbrOps x86_lbr_stack_ops;
extern const VMStateDescription vmstate_x86_pmu_lbr;

#endif
