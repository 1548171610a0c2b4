/*
 * x86 PMUs: the frequency of the time-stamp counter (TSC), in CPUID and MSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/core/registerfields.h"
#include "hw/pmu/tsc.h"
#include "system/tcg.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"
#include "pmu/tcg/tsc.h"

#define MSR_PLATFORM_INFO 0xce

FIELD(PLATFORM_INFO, BASE_RATIO, 8, 8)
FIELD(PLATFORM_INFO, MIN_RATIO, 40, 8)

#define CPUID_TSC_LEAF       0x15
#define CPUID_FREQUENCY_LEAF 0x16

#define HZ_PER_MHZ 1'000'000

/* The crystal clock also drives the APIC timer, which QEMU runs at 1 GHz. */
#define CRYSTAL_MHZ 1000

/*
 * Linux multiplies the numerator by the crystal frequency in kHz, in 32-bit
 * arithmetic.
 */
#define MAX_NUMERATOR (UINT32_MAX / (CRYSTAL_MHZ * 1000))

/* Skylake introduced both frequency leaves, together with PMU version 4. */
static bool has_frequency_leaves(const X86Pmu *pmu)
{
    return tcg_enabled() && (pmu->features & X86_PMU_V4);
}

void x86_pmu_realize_tsc(X86Pmu *pmu)
{
    CPUX86State *env = &pmu->cpu->env;

    if (env->user_tsc_khz > 0 && !phase_check(PHASE_MACHINE_READY)) {
        pmu_tsc.frequency_hz = MIN(env->user_tsc_khz * 1000ull, PMU_TSC_MAX_HZ);
    }
    if (has_frequency_leaves(pmu)) {
        env->cpuid_level = MAX(env->cpuid_level, CPUID_FREQUENCY_LEAF);
    }
}

/* If the leaves cannot express the frequency, the guest must calibrate it. */
void x86_pmu_update_tsc_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t regs[4])
{
    uint32_t tsc_mhz = pmu_tsc.frequency_hz / HZ_PER_MHZ;

    if (!has_frequency_leaves(pmu) || pmu_tsc.frequency_hz % HZ_PER_MHZ ||
        tsc_mhz > MAX_NUMERATOR) {
        return;
    }
    if (leaf == CPUID_TSC_LEAF) {
        regs[R_EAX] = CRYSTAL_MHZ;
        regs[R_EBX] = tsc_mhz;
        regs[R_ECX] = CRYSTAL_MHZ * HZ_PER_MHZ;
    } else if (leaf == CPUID_FREQUENCY_LEAF) {
        regs[R_EAX] = regs[R_EBX] = tsc_mhz;
        regs[R_ECX] = pmu->model->bus_khz / 1000;
    }
}

bool x86_pmu_read_clock_msr(X86Pmu *pmu, uint32_t index, uint64_t *value)
{
    uint64_t bus_hz = pmu->model->bus_khz * 1000ull;

    if (index == MSR_IA32_TSC) {
        *value = x86_pmu_read_tsc(&pmu->cpu->env);
        return true;
    }
    if (index == MSR_PLATFORM_INFO && bus_hz) {
        uint64_t ratio = MAX((pmu_tsc.frequency_hz + bus_hz / 2) / bus_hz, 1);

        *value = FIELD_DP64(0, PLATFORM_INFO, BASE_RATIO, ratio);
        *value = FIELD_DP64(*value, PLATFORM_INFO, MIN_RATIO, ratio);
        return true;
    }
    return false;
}
