/*
 * POWER8 to POWER10 PMUs: register names and fields
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_DESCRIBE_H
#define TARGET_PPC_PMU_POWER_DESCRIBE_H

#include "hw/pmu/core/describe.h"

extern const PmuRegister power_register_descriptions[];

#endif
