/*
 * x86 PMUs under KVM: delivery of a PMI that QEMU raises
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/kvm.h>
#include "hw/i386/apic_internal.h"
#include "hw/i386/apic-msidef.h"
#include "hw/pci/msi.h"
#include "system/kvm.h"
#include "pmu/common/lvt.h"
#include "pmu/common/state.h"
#include "pmu/kvm/pmi.h"
#include "pmu/trace.h"
#include "hw/pmu/core/interrupt.h"

/*
 * KVM has no ioctl that triggers an LVT entry, so deliver the LVTPC's interrupt
 * directly.  The entry stays unmasked, because masking it needs KVM_SET_LAPIC,
 * which races with other interrupts.
 */
static PmuDelivery deliver_to_lvtpc(CPUState *cs)
{
    struct kvm_lapic_state apic;
    uint32_t lvtpc;

    if (kvm_vcpu_ioctl(cs, KVM_GET_LAPIC, &apic) < 0) {
        return PMU_LOST;
    }
    lvtpc = ldl_le_p(&apic.regs[X86_PMU_LVTPC]);
    trace_x86_pmu_interrupt(cs->cpu_index, lvtpc);
    if (lvtpc & APIC_LVT_MASKED) {
        return PMU_LOST;
    }
    if (x86_lvt_get_delivery_mode(lvtpc) == APIC_DM_NMI) {
        cpu_interrupt(cs, CPU_INTERRUPT_NMI);
    } else {
        kvm_irqchip_send_msi(kvm_state, (MSIMessage) {
            .address = APIC_DEFAULT_ADDRESS |
                       (X86_CPU(cs)->apic_id & 0xff) << MSI_ADDR_DEST_ID_SHIFT,
            .data = lvtpc & APIC_VECTOR_MASK,
        });
    }
    return PMU_DELIVERED;
}

static void deliver_on_cpu(CPUState *cs, run_on_cpu_data unused)
{
    pmu_cpu_deliver_pmi(cs->pmu.vcpu);
}

PmuDelivery x86_pmu_kvm_deliver_pmi(X86Pmu *pmu)
{
    if (pmu_cpu_is_accessible(&pmu->vcpu)) {
        return deliver_to_lvtpc(CPU(pmu->cpu));
    }
    async_run_on_cpu(CPU(pmu->cpu), deliver_on_cpu, RUN_ON_CPU_NULL);
    return PMU_HELD;
}
