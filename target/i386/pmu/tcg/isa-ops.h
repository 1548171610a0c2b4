/*
 * The x86 instruction set for the PMU: run-time callbacks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_TCG_ISA_OPS_H
#define TARGET_I386_PMU_TCG_ISA_OPS_H

#include "hw/pmu/core/isa.h"

extern const PmuIsa x86_pmu_isa;

#endif
