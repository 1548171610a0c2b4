/*
 * SPARC PMUs: the PmuIsa description of SPARC V9
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_ISA_OPS_H
#define TARGET_SPARC_PMU_ISA_OPS_H

#include "hw/pmu/core/isa.h"

extern const PmuIsa sparc_pmu_isa;

#endif
