/*
 * x86 PMUs: the register spaces that qtest can access
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_QTEST_H
#define TARGET_I386_PMU_QTEST_H

#include "hw/pmu/core/cpu.h"

extern const PmuRegisterSpace x86_pmu_qtest_spaces[];

#endif
