/*
 * POWER8 to POWER10 PMUs: the model of each generation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_MODELS_H
#define TARGET_PPC_PMU_POWER_MODELS_H

#include "../state.h"

extern const PpcPmuModel ppc_pmu_power8, ppc_pmu_power9, ppc_pmu_power10;

#endif
