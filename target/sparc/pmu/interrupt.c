/*
 * SPARC PMUs: counter overflow and the level 15 interrupt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "qemu/main-loop.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/interrupt.h"
#include "interrupt.h"
#include "state.h"
#include "hooks.h"
#include "trace.h"

void sparc_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters)
{
    SparcPmu *pmu = sparc_pmu_from_vcpu(vcpu);
    bool should_interrupt = false;

    if (!(pmu->env->softint & SOFTINT_PIC)) {
        pmu->unacknowledged_mask = 0;
    }
    PMU_FOREACH(n, counters) {
        const SparcPmuFields *fields = &pmu->model->fields[n];

        if (!fields->irq_enable || (pmu->pcr & fields->irq_enable)) {
            /*
             * Linux clears the overflow flag only on models that have an
             * interrupt enable bit.
             */
            if ((pmu->unacknowledged_mask & BIT(n)) ||
                (fields->irq_enable && (pmu->pcr & fields->overflow))) {
                pmu_cpu_report_violation(vcpu, PMU_RULE_UNACKNOWLEDGED, "PIC",
                                         n, pmu->pcr);
            }
            pmu->unacknowledged_mask |= BIT(n);
            should_interrupt = true;
        }
        pmu->pcr |= fields->overflow;
    }
    if (should_interrupt) {
        pmu_cpu_raise_pmi(vcpu);
    }
}

PmuDelivery sparc_pmu_deliver_irq(PmuCpu *vcpu)
{
    CPUSPARCState *env = cpu_env(vcpu->cpu);

    BQL_LOCK_GUARD();
    trace_sparc_pmu_interrupt(vcpu->cpu->cpu_index, env->psrpil);
    env->softint |= SOFTINT_PIC;
    /* If interrupts are disabled, the code that enables them checks SOFTINT. */
    if (cpu_interrupts_enabled(env)) {
        cpu_check_irqs(env);
    }
    return PMU_DELIVERED;
}

bool sparc_pmu_is_irq_pending(PmuCpu *vcpu)
{
    return cpu_env(vcpu->cpu)->softint & SOFTINT_PIC;
}

void sparc_pmu_notify_interrupt(CPUState *cs)
{
    if (cs->pmu.vcpu && sparc_pmu_is_irq_pending(cs->pmu.vcpu) &&
        cpu_env(cs)->interrupt_index == (TT_EXTINT | PIC_LEVEL)) {
        pmu_tcg_notify_pmi(cs);
    }
}

/*
 * Every handler first clears SOFTINT_PIC.  The PMU does not see that write, so
 * a replay performs it here.
 */
void sparc_pmu_replay_handler(PmuCpu *vcpu, bool entered)
{
    if (entered) {
        cpu_env(vcpu->cpu)->softint &= ~SOFTINT_PIC;
    }
}
