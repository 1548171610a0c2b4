/*
 * Arm SPE: ownership of the profiling buffer, and register traps
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_SPE_OWNER_H
#define TARGET_ARM_PMU_SPE_OWNER_H

#include "../state.h"
#include "target/arm/cpregs.h"

/*
 * Return the Exception level that owns the profiling buffer, or 0 if the owner
 * is in the other Security state or uses AArch32.
 */
unsigned arm_spe_get_owning_el(const ArmSpe *spe);

/* Return the MMU index of the translation regime that owns the buffer. */
int arm_spe_get_mmu_index(CPUState *cs);

/*
 * Return the trap, if any, that MDCR_EL2 and MDCR_EL3 apply to an access to the
 * SPE register @sysreg.
 */
CPAccessResult arm_spe_check_access(ArmPmu *pmu, unsigned sysreg);

/*
 * Assign SPE to the Security state that the CPU boots in, as firmware at EL3
 * would.
 */
void arm_spe_emulate_firmware(ArmPmu *pmu);

#endif
