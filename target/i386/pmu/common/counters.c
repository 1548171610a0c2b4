/*
 * x86 PMUs: the core counters, and their global control and status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/branches.h"
#include "pmu/common/counters.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/sample.h"

const PmuField x86_pmu_global_fields[] = {
    { "PMC0", 0, 1 }, { "PMC1", 1, 1 }, { "PMC2", 2, 1 }, { "PMC3", 3, 1 },
    { "PMC4", 4, 1 }, { "PMC5", 5, 1 }, { "PMC6", 6, 1 }, { "PMC7", 7, 1 },
    { "FIXED0", 32, 1 }, { "FIXED1", 33, 1 }, { "FIXED2", 34, 1 },
    { "FIXED3", 35, 1 }, PMU_FIELD(GLOBAL, METRICS),
    PMU_FIELD(GLOBAL, TRACE_TOPA_PMI), PMU_FIELD(GLOBAL, LBR_FRZ),
    PMU_FIELD(GLOBAL, CTR_FRZ), PMU_FIELD(GLOBAL, ASCI),
    PMU_FIELD(GLOBAL, OVF_UNCORE), PMU_FIELD(GLOBAL, OVF_BUFFER),
    PMU_FIELD(GLOBAL, COND_CHANGED), { }
};

void x86_pmu_reprogram_counters(X86Pmu *pmu)
{
    const X86PmuOps *ops = pmu->model->ops;
    PmuEventSet sample_events;

    for (unsigned n = 0; n < pmu->vcpu.bank.size; n++) {
        pmu_cpu_set_event_config(&pmu->vcpu, n, ops->get_event_config(pmu, n));
    }
    x86_pmu_update_branch_recording(pmu);
    sample_events = ops->update_sampling ? ops->update_sampling(pmu) : 0;
    for (unsigned i = 0; i < X86_PMU_MAX_UNITS; i++) {
        const X86PmuUnitType *type = pmu->units[i];
        PmuUnit *unit = type && type->update
                        ? pmu_cpu_find_unit(&pmu->vcpu, type->ops) : NULL;

        /* At the first reset, the vCPU has not joined its units yet. */
        sample_events |= unit ? type->update(pmu, unit) : 0;
    }
    pmu_cpu_request_samples(&pmu->vcpu, sample_events, NULL);
}

uint64_t x86_pmu_read_counter(X86Pmu *pmu, unsigned n)
{
    if (pmu->model->ops->check_counter_read) {
        pmu->model->ops->check_counter_read(pmu, n);
    }
    return x86_pmu_get_counter(pmu, n)->value;
}

void x86_pmu_write_counter(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu_counter_write(x86_pmu_get_counter(pmu, n), value);
}

void x86_pmu_write_counter_32(X86Pmu *pmu, unsigned n, uint64_t value)
{
    /*
     * The write sign-extends bit 31 of @value.  Drivers for CPUs without fixed
     * counters rely on that, and deliberately leave the high half 0.
     */
    bool is_deliberate = !pmu->model->fixed_count && value <= UINT32_MAX;

    x86_pmu_write_counter(pmu, n, sextract64(value, 0, 32));
    if (!is_deliberate && (x86_pmu_get_counter(pmu, n)->value ^ value) &
                          MAKE_64BIT_MASK(0, pmu->width)) {
        x86_pmu_report_violation(pmu, PMU_RULE_SIGN_EXTENSION,
                                 MSR_P6_PERFCTR0 + n, value);
    }
}

uint64_t x86_pmu_read_global_ctrl(X86Pmu *pmu, unsigned n)
{
    return pmu->state.global_ctrl;
}

uint64_t x86_pmu_read_global_status(X86Pmu *pmu, unsigned n)
{
    return pmu->state.global_status;
}

void x86_pmu_clear_global_status(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.global_status &= ~value;
    pmu->observed_status &= ~value;
}

void x86_pmu_record_status_read(X86Pmu *pmu)
{
    pmu->observed_status = pmu->state.global_status;
}

void x86_pmu_set_overflow_flags(X86Pmu *pmu, uint32_t msr, uint64_t flags,
                                bool raises_pmi)
{
    /* An uncleared flag misleads only a driver that reads the status. */
    if (raises_pmi && (pmu->observed_status & flags)) {
        x86_pmu_report_violation(pmu, PMU_RULE_UNACKNOWLEDGED, msr,
                                 pmu->state.global_status);
    }
    pmu->state.global_status |= flags;
}
