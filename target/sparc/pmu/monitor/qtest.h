/*
 * SPARC PMUs: the register spaces for qtest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_MONITOR_QTEST_H
#define TARGET_SPARC_PMU_MONITOR_QTEST_H

#include "hw/pmu/core/cpu.h"

extern const PmuRegisterSpace sparc_pmu_register_spaces[];

#endif
