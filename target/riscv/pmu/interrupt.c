/*
 * RISC-V PMU: counter overflow and the local counter overflow interrupt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "exec/translation-block.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/interrupt.h"
#include "interrupt.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

/*
 * Interrupts are deferred only after this many consecutive short periods,
 * because a single one may be just the remainder of a long period.
 */
#define SHORT_PERIOD_IRQ_THRESHOLD 2

bool riscv_vpmu_is_irq_pending(PmuCpu *vcpu)
{
    return cpu_env(vcpu->cpu)->mip & MIP_LCOFIP;
}

static void clear_pending_irq(PmuCpu *vcpu)
{
    if (riscv_vpmu_is_irq_pending(vcpu)) {
        riscv_cpu_update_mip(cpu_env(vcpu->cpu), MIP_LCOFIP, 0);
    }
}

void riscv_vpmu_reset_interrupt(RiscvPmu *pmu)
{
    clear_pending_irq(&pmu->vcpu);
    pmu->unacknowledged_mask = pmu->short_period_mask = 0;
    pmu->short_period_irq_count = pmu->defer_insn_count = 0;
}

/*
 * Every handler clears mip.LCOFIP on entry.  A recording does not contain that
 * write, so a replay performs it here.
 */
void riscv_vpmu_replay_handler(PmuCpu *vcpu, bool entered)
{
    if (entered) {
        clear_pending_irq(vcpu);
    }
}

/* The OF bit is the overflow flag, and also masks the interrupt while set. */
void riscv_vpmu_handle_overflow(PmuCpu *vcpu, uint32_t counters)
{
    RiscvPmu *pmu = riscv_vpmu_from_vcpu(vcpu);
    uint32_t new_overflows = 0;

    PMU_FOREACH(n, counters) {
        /* Firmware does not clear OF until the interrupt has been taken. */
        if ((pmu->unacknowledged_mask & BIT(n)) &&
            !riscv_vpmu_is_irq_pending(vcpu)) {
            pmu_cpu_report_violation(vcpu, PMU_RULE_UNACKNOWLEDGED, "mhpmevent",
                                     (int)n, pmu->config[n]);
        } else if (riscv_vpmu_get_config_write_mask(pmu, n) & ~pmu->config[n] &
                   R_HPM_OF_MASK) {
            pmu->config[n] |= R_HPM_OF_MASK;
            new_overflows |= BIT(n);
        }
    }
    if (new_overflows) {
        pmu->unacknowledged_mask |= new_overflows;
        pmu->short_period_irq_count = new_overflows & pmu->short_period_mask
            ? MIN(pmu->short_period_irq_count + 1, SHORT_PERIOD_IRQ_THRESHOLD)
            : 0;
        pmu->defer_insn_count =
            pmu->short_period_irq_count == SHORT_PERIOD_IRQ_THRESHOLD
            ? RISCV_PMU_MAX_LRSC_INSNS : 0;
        pmu_cpu_raise_pmi(vcpu);
    }
}

PmuDelivery riscv_vpmu_deliver_irq(PmuCpu *vcpu)
{
    riscv_cpu_update_mip(cpu_env(vcpu->cpu), MIP_LCOFIP, MIP_LCOFIP);
    return PMU_DELIVERED;
}

/*
 * A trap invalidates a reservation.  With no skid and a period shorter than an
 * LR/SC loop, the loop would never complete, because Linux's driver does not
 * throttle.  So single-step the hart towards its SC, and return true while the
 * interrupt is deferred.
 */
static bool defer_irq_for_sc(RiscvPmu *pmu)
{
    CPUState *cs = pmu->vcpu.cpu;

    if (!pmu->defer_insn_count || pmu->cpu->env.load_res == (target_ulong)-1) {
        return false;
    }
    pmu->defer_insn_count--;
    if (cs->cflags_next_tb == UINT32_MAX) {
        cs->cflags_next_tb = (cs->tcg_cflags & ~CF_COUNT_MASK) | 1 |
                             CF_NO_GOTO_TB | CF_NO_GOTO_PTR;
    }
    return true;
}

static bool have_same_target_mode(const CPURISCVState *env, int irq_a,
                                  int irq_b)
{
    return extract64(env->mideleg, irq_a, 1) ==
           extract64(env->mideleg, irq_b, 1);
}

int riscv_vpmu_choose_interrupt(CPURISCVState *env, int chosen)
{
    RiscvPmu *pmu = env_archcpu(env)->vpmu_state;

    if (!pmu || chosen < 0 || !(env->mip & env->mie & MIP_LCOFIP) ||
        env->rnmip || !have_same_target_mode(env, chosen, IRQ_PMU_OVF)) {
        return chosen;
    }
    if (chosen != IRQ_PMU_OVF &&
        !pmu_cpu_has_quirk(&pmu->vcpu, RISCV_VPMU_QUIRK_FIRST_INTERRUPT)) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_OVERTAKEN, "mip",
                                 PMU_NO_INDEX, env->mip);
        return chosen;
    }
    if (defer_irq_for_sc(pmu)) {
        return RISCV_EXCP_NONE;
    }
    pmu_tcg_notify_pmi(pmu->vcpu.cpu);
    return IRQ_PMU_OVF;
}
