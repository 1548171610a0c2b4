/*
 * The read-only bits of IA32_MISC_ENABLE that describe Intel's PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/features.h"
#include "pmu/common/state.h"
#include "pmu/intel/misc-enable.h"

#define PERFMON_AVAILABLE BIT_ULL(7)
#define BTS_UNAVAILABLE   BIT_ULL(11)
#define PEBS_UNAVAILABLE  BIT_ULL(12)

uint64_t x86_pmu_read_misc_enable(X86Pmu *pmu, unsigned n)
{
    uint64_t value = pmu->cpu->env.msr_ia32_misc_enable | PERFMON_AVAILABLE |
                     BTS_UNAVAILABLE | PEBS_UNAVAILABLE;

    return pmu->features & X86_PMU_PRECISE
           ? value & ~(BTS_UNAVAILABLE | PEBS_UNAVAILABLE) : value;
}

void x86_pmu_write_misc_enable(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->cpu->env.msr_ia32_misc_enable = value;
}
