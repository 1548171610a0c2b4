/*
 * Arm PMUv3: the parameters that differ between core types
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "cores.h"

#define MHZ 1000000ull

static const PmuOptions cortex_a53 = {
    .hz = 1200 * MHZ, .line_size = 64,
    .l1i = { 32 * KiB, 2 }, .l1d = { 32 * KiB, 4 }, .llc = { 1 * MiB, 16 },
    .itlb = { 512, 4 }, .dtlb = { 512, 4 },
};

static const PmuOptions cortex_a57 = {
    .hz = 2000 * MHZ, .line_size = 64,
    .l1i = { 48 * KiB, 3 }, .l1d = { 32 * KiB, 2 }, .llc = { 2 * MiB, 16 },
    .itlb = { 48, 48 }, .dtlb = { 32, 32 },
};

static const PmuOptions cortex_a72 = {
    .hz = 2000 * MHZ, .line_size = 64,
    .l1i = { 48 * KiB, 3 }, .l1d = { 32 * KiB, 2 }, .llc = { 1 * MiB, 16 },
    .itlb = { 48, 48 }, .dtlb = { 32, 32 },
};

static const PmuOptions neoverse = {
    .hz = 2500 * MHZ, .line_size = 64,
    .l1i = { 64 * KiB, 4 }, .l1d = { 64 * KiB, 4 },
    .l2 = { 1 * MiB, 8 }, .llc = { 8 * MiB, 16 },
    .itlb = { 48, 48 }, .dtlb = { 48, 48 },
};

/*
 * Except for the Cortex-A53, the PMCEID values consist of the events in perf's
 * tables for the core, plus CHAIN.  The last entry applies to all other cores.
 */
static const ArmPmuCore cores[] = {
    { ARM_PMU_CORTEX_A53, &cortex_a53, { 0x67ffbfff, 0 } },
    { ARM_PMU_CORTEX_A57, &cortex_a57, { 0x7fff0f3f, 0 } },
    { ARM_PMU_CORTEX_A72, &cortex_a72, { 0x7fff0f3f, 0 } },
    { ARM_PMU_NEOVERSE_N1, &neoverse, { 0x0000000f7fff0f3f, 0x00f2ae7f } },
    { ARM_PMU_NEOVERSE_N2, &neoverse,
      { 0x0f0f1a7f7fff0f3f, 0x00000077fef2ae7f }, ARM_PMU_N2_SLOTS },
    { 0, &neoverse, { UINT64_MAX, UINT64_MAX } },
};

const ArmPmuCore *arm_pmu_find_core(const ARMCPU *cpu)
{
    const ArmPmuCore *core = cores;

    while (core->part && core->part != arm_pmu_get_part_number(cpu)) {
        core++;
    }
    return core;
}
