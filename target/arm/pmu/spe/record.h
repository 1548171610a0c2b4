/*
 * Arm SPE: sample filters and record encoding
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_SPE_RECORD_H
#define TARGET_ARM_PMU_SPE_RECORD_H

#include "spe-state.h"

/* Encode @sample into @record.  Return false if a filter rejects the sample. */
bool arm_spe_encode_record(const ArmSpe *spe, const PmuSample *sample,
                           uint8_t record[SPE_RECORD_SIZE]);

#endif
