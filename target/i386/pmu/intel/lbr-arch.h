/*
 * Intel's architectural last branch records (LBR)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_LBR_ARCH_H
#define TARGET_I386_PMU_INTEL_LBR_ARCH_H

#include "pmu/common/model.h"

extern const X86PmuLbrOps x86_lbr_arch_ops;

#endif
