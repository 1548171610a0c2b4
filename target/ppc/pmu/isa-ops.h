/*
 * PowerPC PMUs: the PmuIsa description of the Power ISA
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_ISA_OPS_H
#define TARGET_PPC_PMU_ISA_OPS_H

#include "hw/pmu/core/isa.h"

extern const PmuIsa ppc_pmu_isa;

#endif
