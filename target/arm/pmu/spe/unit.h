/*
 * Arm Statistical Profiling Extension (SPE): the sampling unit
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_SPE_UNIT_H
#define TARGET_ARM_PMU_SPE_UNIT_H

#include "../state.h"

/* Create @pmu->spe, with its system registers and its interrupt output. */
void arm_spe_realize(ArmPmu *pmu);

/* Return true if the SPE interrupt line is asserted. */
bool arm_spe_is_irq_pending(const ArmSpe *spe);

/*
 * Assert the SPE interrupt.  Return false if PMBSR_EL1.S is clear or the line
 * is already asserted.
 */
bool arm_spe_deliver_irq(ArmSpe *spe);

#endif
