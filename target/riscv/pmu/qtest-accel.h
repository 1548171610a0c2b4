/*
 * RISC-V PMU: the extensions of a hart under the qtest accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_QTEST_ACCEL_H
#define TARGET_RISCV_PMU_QTEST_ACCEL_H

#include "target/riscv/cpu-qom.h"

/* Finalize @cpu's extensions as the TCG accelerator would. */
bool riscv_vpmu_finalize_for_qtest(RISCVCPU *cpu, Error **errp);

#endif
