/*
 * The PMU of the MPC7450 family
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_MPC7450_H
#define TARGET_PPC_PMU_MPC7450_H

#include "state.h"

extern const PpcPmuModel ppc_pmu_mpc7450;

#endif
