/*
 * x86 PMUs: delivery of the PMI through the local APIC
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "qemu/main-loop.h"
#include "hw/i386/apic_internal.h"
#include "system/kvm.h"
#include "system/tcg.h"
#include "pmu/amd/ibs.h"
#include "pmu/common/lvt.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/interrupt.h"
#include "pmu/kvm/pmi.h"
#include "pmu/trace.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/observer.h"

static bool is_vector_requested(const APICCommonState *apic, uint32_t lvt)
{
    unsigned vector = lvt & APIC_VECTOR_MASK;

    return x86_lvt_get_delivery_mode(lvt) == APIC_DM_FIXED &&
           extract32(qatomic_read(&apic->irr[vector / 32]), vector % 32, 1);
}

bool x86_pmu_is_pmi_pending(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    const APICCommonState *apic = (APICCommonState *)pmu->cpu->apic_state;
    const uint32_t *eilvt = x86_ibs_find_eilvt(pmu, X86_PMU_EILVT0);

    return (vcpu->cpu->interrupt_request & CPU_INTERRUPT_NMI) ||
           (apic && (is_vector_requested(apic, apic->lvt[APIC_LVT_PERFORM]) ||
                     (eilvt && is_vector_requested(apic, *eilvt))));
}

static bool has_fixed_vector(uint32_t lvt, int vector)
{
    return x86_lvt_get_delivery_mode(lvt) == APIC_DM_FIXED &&
           (lvt & APIC_VECTOR_MASK) == vector;
}

/*
 * Every NMI counts as a PMI, because an NMI does not identify its source and
 * Linux runs the PMU's handler for each one.
 */
void x86_pmu_notify_interrupt(X86CPU *cpu, int vector)
{
    const APICCommonState *apic = cpu->apic_state;
    const uint32_t *eilvt = x86_ibs_find_eilvt(cpu->vpmu_state, X86_PMU_EILVT0);

    if (tcg_enabled() &&
        (vector == EXCP02_NMI ||
         (apic && (has_fixed_vector(apic->lvt[APIC_LVT_PERFORM], vector) ||
                   (eilvt && has_fixed_vector(*eilvt, vector)))))) {
        pmu_tcg_notify_pmi(CPU(cpu));
    }
}

static PmuDelivery deliver_to_eilvt(X86Pmu *pmu)
{
    uint32_t eilvt = *x86_ibs_find_eilvt(pmu, X86_PMU_EILVT0);

    if (eilvt & APIC_LVT_MASKED) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_MASKED_LVTPC, "EILVT0",
                                 PMU_NO_INDEX, eilvt);
        return PMU_LOST;
    }
    if (x86_lvt_get_delivery_mode(eilvt) == APIC_DM_FIXED) {
        apic_deliver_vector(pmu->cpu->apic_state, eilvt & APIC_VECTOR_MASK);
    } else if (x86_lvt_get_delivery_mode(eilvt) == APIC_DM_NMI) {
        cpu_interrupt(CPU(pmu->cpu), CPU_INTERRUPT_NMI);
    } else {
        return PMU_LOST;
    }
    return PMU_DELIVERED;
}

PmuDelivery x86_pmu_deliver_pmi(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    APICCommonState *apic = pmu->cpu->apic_state;
    bool uses_eilvt = pmu->eilvt_pending;
    uint32_t *lvtpc;

    BQL_LOCK_GUARD();
    pmu->eilvt_pending = false;
    if (kvm_enabled()) {
        return x86_pmu_kvm_deliver_pmi(pmu);
    }
    if (!cpu_is_apic_enabled(apic)) {
        return PMU_LOST;
    }
    if (uses_eilvt) {
        return deliver_to_eilvt(pmu);
    }

    lvtpc = &APIC_COMMON(apic)->lvt[APIC_LVT_PERFORM];
    trace_x86_pmu_interrupt(vcpu->cpu->cpu_index, *lvtpc);
    if (!(*lvtpc & APIC_LVT_MASKED)) {
        apic_deliver_pmi(apic);
        *lvtpc |= pmu->model->ops->masks_lvtpc ? APIC_LVT_MASKED : 0;
        return PMU_DELIVERED;
    }
    if (pmu->model->ops->is_pmi_asserted) {
        return PMU_HELD;
    }
    /*
     * A pending or running handler will find the overflow, so a masked LVTPC is
     * an error only when there is none.
     */
    if (!x86_pmu_is_pmi_pending(vcpu) &&
        !(pmu->cpu->env.hflags2 & HF2_NMI_MASK)) {
        pmu_cpu_report_violation(vcpu, PMU_RULE_MASKED_LVTPC, "LVTPC",
                                 PMU_NO_INDEX, *lvtpc);
    }
    return PMU_LOST;
}

void x86_pmu_lvtpc_written(X86CPU *cpu)
{
    X86Pmu *pmu = cpu->vpmu_state;
    const X86PmuOps *ops = pmu->model->ops;

    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "apic", X86_PMU_LVTPC,
                          APIC_COMMON(cpu->apic_state)->lvt[APIC_LVT_PERFORM]);
    if (ops->is_pmi_asserted && ops->is_pmi_asserted(pmu)) {
        pmu_cpu_deliver_pmi(&pmu->vcpu);
    }
}
