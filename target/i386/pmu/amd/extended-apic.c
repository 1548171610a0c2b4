/*
 * AMD's extended APIC register space, which holds the LVT entry of IBS
 *
 * QEMU's APIC does not implement these registers.  They are present only if the
 * CPU has IBS.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/amd/ibs.h"
#include "pmu/hooks.h"
#include "hw/pmu/core/observer.h"

#define EILVT_MASK 0x107ff

#define APIC_VERSION_EXTENDED_SPACE BIT(31)
#define APIC_EXTENDED_FEATURES      0x400
#define APIC_EXTENDED_CONTROL       0x410
#define APIC_EILVT_COUNT_SHIFT      16

static bool has_extended_apic(X86CPU *cpu)
{
    return x86_ibs_find_eilvt(cpu->vpmu_state, X86_PMU_EILVT0);
}

uint32_t x86_pmu_get_apic_version_bits(X86CPU *cpu)
{
    return has_extended_apic(cpu) ? APIC_VERSION_EXTENDED_SPACE : 0;
}

bool x86_pmu_apic_read(X86CPU *cpu, int index, uint32_t *value)
{
    unsigned offset = index * 16;
    const uint32_t *eilvt = x86_ibs_find_eilvt(cpu->vpmu_state, offset);

    if (eilvt) {
        *value = *eilvt;
        return true;
    }
    *value = offset == APIC_EXTENDED_FEATURES
             ? X86_PMU_EILVT_COUNT << APIC_EILVT_COUNT_SHIFT : 0;
    return has_extended_apic(cpu) && (offset == APIC_EXTENDED_FEATURES ||
                                      offset == APIC_EXTENDED_CONTROL);
}

bool x86_pmu_apic_write(X86CPU *cpu, int index, uint32_t value)
{
    uint32_t *eilvt = x86_ibs_find_eilvt(cpu->vpmu_state, index * 16);

    if (eilvt) {
        pmu_cpu_notify_access(&cpu->vpmu_state->vcpu, PMU_WRITE, "apic",
                              index * 16, value);
        *eilvt = value & EILVT_MASK;
    }
    return eilvt;
}
