/*
 * RISC-V PMU: the PmuIsa description of the instruction set
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_ISA_OPS_H
#define TARGET_RISCV_PMU_ISA_OPS_H

#include "hw/pmu/core/isa.h"

extern const PmuIsa riscv_vpmu_isa;

#endif
