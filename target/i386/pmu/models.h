/*
 * x86 PMUs: selection of the model for a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_MODELS_H
#define TARGET_I386_PMU_MODELS_H

#include "pmu/common/model.h"

/*
 * Return the model for the vendor, family and model number of @cpu, and set
 * @features to its X86PmuFeature bits.  On failure, set @errp and return NULL.
 */
const X86PmuModel *x86_pmu_identify_model(X86CPU *cpu, uint32_t *features,
                                          Error **errp);

/*
 * Return the model that defines the event codes of a host CPU.  An unknown
 * Intel CPU has only the architectural events.
 */
const X86PmuModel *x86_pmu_identify_host(bool is_amd, unsigned family,
                                         unsigned model_number);

#endif
