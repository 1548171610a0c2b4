/*
 * PowerPC PMUs: SPR accesses, and the counter negative conditions of MMCR0
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/ppc/ppc.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/observer.h"
#include "registers.h"
#include "state.h"
#include "trace.h"

#define PMC_NEGATIVE 0x80000000

bool ppc_pmu_has_spr(PpcPmu *pmu, unsigned sprn)
{
    return pmu->model->ops->has_spr(pmu, sprn);
}

PmuCounter *ppc_pmu_find_counter(PpcPmu *pmu, unsigned sprn)
{
    for (unsigned n = 0; n < PPC_PMU_COUNTER_COUNT; n++) {
        if (pmu->model->ops->pmcs[n] == sprn) {
            return &pmu->vcpu.bank.counter[n];
        }
    }
    return NULL;
}

static PpcPmuAccessResult check_spr_access(PpcPmu *pmu, unsigned sprn,
                                           bool is_user, bool is_write)
{
    if (is_user && (sprn & PPC_PMU_SPR_PRIV_BIT)) {
        return PPC_PMU_PRIVILEGED;
    }
    return pmu->model->ops->check_access(pmu, sprn, is_user, is_write);
}

PpcPmuAccessResult ppc_pmu_mfspr(PpcPmu *pmu, unsigned sprn, bool is_user,
                                 uint64_t *value)
{
    PpcPmuAccessResult result = check_spr_access(pmu, sprn, is_user, false);

    if (result == PPC_PMU_ACCESS_OK) {
        pmu_cpu_sync(&pmu->vcpu);
        *value = pmu->model->ops->read(pmu, sprn, is_user);
        trace_ppc_pmu_read(CPU(pmu->cpu)->cpu_index, sprn, *value);
        pmu_cpu_notify_access(&pmu->vcpu, PMU_READ,
                              is_user ? "user-spr" : "spr", sprn, *value);
    }
    return result;
}

/*
 * Latch MSR[PMM] and CTRL[RUN], the two bits outside the PMU on which the
 * counters' configuration depends.
 */
static void update_cpu_inputs(PpcPmu *pmu)
{
    bool msr_pmm = FIELD_EX64(pmu->cpu->env.msr, MSR, PMM);
    bool run_latch = pmu->spr[SPR_CTRL] & CTRL_RUN;

    if (msr_pmm != pmu->msr_pmm) {
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "mark", 0, msr_pmm);
    }
    if (run_latch != pmu->run_latch) {
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "spr", SPR_CTRL,
                              pmu->spr[SPR_CTRL]);
    }
    pmu->msr_pmm = msr_pmm;
    pmu->run_latch = run_latch;
}

static uint32_t decode_condition_enables(uint64_t mmcr0)
{
    return (FIELD_EX64(mmcr0, PM0, PMC1CE) ? 1 : 0) |
           (FIELD_EX64(mmcr0, PM0, PMCJCE) ? ~1 : 0);
}

uint32_t ppc_pmu_get_enabled_conditions(PpcPmu *pmu)
{
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    return ops->get_controlled_counters(pmu) &
           decode_condition_enables(pmu->spr[ops->mmcr0]);
}

/*
 * A handler ends by setting MMCR0[PMAE].  Check that it has reloaded the
 * counters of the last alert, which would otherwise repeat at once.
 */
static void check_counters_reloaded(PpcPmu *pmu, unsigned sprn, uint64_t value)
{
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    if (sprn == ops->mmcr0 && FIELD_EX64(value, PM0, PMAE) &&
        !FIELD_EX64(pmu->spr[sprn], PM0, PMAE)) {
        pmu_cpu_check_reloaded(&pmu->vcpu,
                               pmu->culprits & decode_condition_enables(value));
    }
}

PpcPmuAccessResult ppc_pmu_mtspr(PpcPmu *pmu, unsigned sprn, bool is_user,
                                 uint64_t value)
{
    PpcPmuAccessResult result = check_spr_access(pmu, sprn, is_user, true);

    if (result == PPC_PMU_ACCESS_OK) {
        trace_ppc_pmu_write(CPU(pmu->cpu)->cpu_index, sprn, value);
        pmu_cpu_begin(&pmu->vcpu);
        update_cpu_inputs(pmu);
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE,
                              is_user ? "user-spr" : "spr", sprn, value);
        check_counters_reloaded(pmu, sprn, value);
        pmu->model->ops->write(pmu, sprn, is_user, value);
        ppc_pmu_reprogram_counters(pmu);
        pmu_cpu_commit(&pmu->vcpu);
    }
    return result;
}

uint64_t ppc_pmu_mask_reserved_bits(PpcPmu *pmu, unsigned sprn, uint64_t value,
                                    uint64_t valid_bits)
{
    if (value & ~valid_bits) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS, "SPR",
                                 sprn, value);
    }
    return value & valid_bits;
}

static uint32_t get_negative_counters(PpcPmu *pmu)
{
    uint32_t negative = 0;

    for (unsigned n = 0; n < PPC_PMU_COUNTER_COUNT; n++) {
        if (pmu->vcpu.bank.counter[n].value & PMC_NEGATIVE) {
            negative |= 1u << n;
        }
    }
    return negative;
}

/*
 * Apply the effects of the counter negative conditions.  A condition is
 * level-sensitive: it holds for as long as its counter is negative.
 */
static void process_conditions(PpcPmu *pmu)
{
    const PpcPmuRegisterOps *ops = pmu->model->ops;
    target_ulong *mmcr0 = &pmu->spr[ops->mmcr0];
    uint32_t negative = get_negative_counters(pmu);
    bool enabled = negative & ppc_pmu_get_enabled_conditions(pmu);

    if (enabled || (negative & 1)) {
        *mmcr0 &= ~R_PM0_TRIGGER_MASK;
    }
    if (enabled && (*mmcr0 & R_PM0_FCECE_MASK)) {
        *mmcr0 |= R_PM0_FC_MASK;
    }
    if (!enabled || !(*mmcr0 & R_PM0_PMAE_MASK)) {
        pmu->raised = false;
    } else if (!pmu->raised) {
        pmu->raised = true;
        pmu_cpu_raise_pmi(&pmu->vcpu);
    }
}

PmuDelivery ppc_pmu_deliver_irq(PmuCpu *vcpu)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    if (!FIELD_EX64(pmu->spr[ops->mmcr0], PM0, PMAE)) {
        return PMU_LOST;
    }
    pmu->culprits = get_negative_counters(pmu);
    trace_ppc_pmu_alert(CPU(pmu->cpu)->cpu_index, pmu->culprits);
    ops->raise_alert(pmu);
    pmu->raised &= FIELD_EX64(pmu->spr[ops->mmcr0], PM0, PMAE);
    ops->update_outputs(pmu);
    return PMU_DELIVERED;
}

void ppc_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    if ((counters & pmu->culprits) && ops->is_alert_pending(pmu)) {
        pmu_cpu_report_violation(vcpu, PMU_RULE_UNACKNOWLEDGED, "SPR",
                                 ops->mmcr0, pmu->spr[ops->mmcr0]);
    }
    ppc_pmu_reprogram_counters(pmu);
}

/* Only the vCPU's thread changes these lines, so the read needs no lock. */
void ppc_pmu_set_irq_line(PpcPmu *pmu, int line, bool level)
{
    if (level != !!(qatomic_read(&pmu->cpu->env.pending_interrupts) & line)) {
        ppc_set_irq(pmu->cpu, line, level);
    }
}

void ppc_pmu_reprogram_counters(PpcPmu *pmu)
{
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    update_cpu_inputs(pmu);
    process_conditions(pmu);
    for (unsigned n = 0; n < PPC_PMU_COUNTER_COUNT; n++) {
        pmu_cpu_set_event_config(&pmu->vcpu, n, ops->get_filter(pmu, n));
    }
    ops->update_outputs(pmu);
}

void ppc_pmu_update_counters(PpcPmu *pmu)
{
    pmu_cpu_begin(&pmu->vcpu);
    ppc_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}

const PmuEventCode *ppc_pmu_find_event(PpcPmu *pmu, unsigned n, uint64_t code,
                                       uint64_t alternative)
{
    const PpcPmuModel *model = pmu->model;

    for (const PmuEventCode *const *table = model->events; *table; table++) {
        const PmuEventCode *event = pmu_event_find_code(*table, code) ?:
                                    pmu_event_find_code(*table, alternative);

        if (event) {
            return event;
        }
    }
    pmu_cpu_report_unmodelled(&pmu->vcpu, "PMC", n + 1, code);
    return NULL;
}
