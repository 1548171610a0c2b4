/*
 * AMD's last branch records, LbrExtV2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_AMD_LBR_H
#define TARGET_I386_PMU_AMD_LBR_H

#include "pmu/common/model.h"

extern const X86PmuLbrOps x86_lbr_amd_ops;

#endif
