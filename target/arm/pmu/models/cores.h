/*
 * Arm PMUv3: the parameters that differ between core types
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_MODELS_CORES_H
#define TARGET_ARM_PMU_MODELS_CORES_H

#include "../state.h"

/* A part number consists of the Implementer and PartNum fields of MIDR. */
enum {
    ARM_PMU_CORTEX_A53 = 0x4100d030, ARM_PMU_CORTEX_A55 = 0x4100d050,
    ARM_PMU_CORTEX_A57 = 0x4100d070, ARM_PMU_CORTEX_A72 = 0x4100d080,
    ARM_PMU_NEOVERSE_N1 = 0x4100d0c0, ARM_PMU_NEOVERSE_N2 = 0x4100d490,
    ARM_PMU_A64FX = 0x46000010,
};

static inline uint32_t arm_pmu_get_part_number(const ARMCPU *cpu)
{
    return cpu->midr & 0xff00fff0;
}

#define ARM_PMU_N2_SLOTS 5

/**
 * ArmPmuCore: the PMU parameters of one core type
 * @pmceid: the real core's PMCEID0_EL0 and PMCEID1_EL0
 * @slots: the pipeline slots per cycle; 0 if the core has no top-down events
 */
typedef struct ArmPmuCore {
    uint32_t part;
    const PmuOptions *defaults;
    uint64_t pmceid[2];
    unsigned slots;
} ArmPmuCore;

/* Return the parameters of @cpu's core type, or the generic parameters. */
const ArmPmuCore *arm_pmu_find_core(const ARMCPU *cpu);

#endif
