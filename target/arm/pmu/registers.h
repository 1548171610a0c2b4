/*
 * Arm PMUv3: register reads and writes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_REGISTERS_H
#define TARGET_ARM_PMU_REGISTERS_H

#include "state.h"

/*
 * Return the value of the ArmPmuRegister @reg.  A @raw read, as for migration,
 * ignores MDCR_EL2.HPMN and does not synchronize the counters.
 */
uint64_t arm_pmu_read_register(ArmPmu *pmu, unsigned reg, bool raw);

/*
 * Perform the guest's write of @value to the ArmPmuRegister @reg.  @is_32bit
 * selects the 32-bit AArch32 view.  @address identifies the register to the
 * driver checks and the recorder.
 */
void arm_pmu_write_register(ArmPmu *pmu, unsigned reg, uint64_t value,
                            bool is_32bit, ArmPmuRegisterAddress address);

/*
 * Store @value in @reg without side effects, as for migration.  A value with
 * unimplemented bits reads back changed, which fails the migration.
 */
void arm_pmu_write_register_raw(ArmPmu *pmu, unsigned reg, uint64_t value);

#endif
