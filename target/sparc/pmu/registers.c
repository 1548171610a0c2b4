/*
 * SPARC PMUs: reads and writes of PCR and PIC
 *
 * This follows Linux's arch/sparc/kernel/perf_event.c, pcr.c and nmi.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/observer.h"
#include "models.h"
#include "registers.h"
#include "state.h"
#include "trace.h"

uint64_t sparc_pmu_get_pcr_write_mask(const SparcPmuModel *model)
{
    uint64_t bits = PCR_PRIV | model->mode_bits;

    for (unsigned n = 0; n < PIC_COUNTER_COUNT; n++) {
        const SparcPmuFields *fields = &model->fields[n];

        bits |= fields->select | fields->overflow | fields->irq_enable;
    }
    return bits;
}

void sparc_pmu_reprogram_counters(SparcPmu *pmu)
{
    uint8_t levels = (pmu->pcr & PCR_ST ? BIT(SPARC_PMU_KERNEL) : 0) |
                     (pmu->pcr & PCR_UT ? BIT(SPARC_PMU_USER) : 0) |
                     (pmu->pcr & PCR_HT ? BIT(SPARC_PMU_HYPERVISOR) : 0);

    for (unsigned n = 0; n < PIC_COUNTER_COUNT; n++) {
        uint64_t select = pmu->model->fields[n].select;
        unsigned code = select ? (pmu->pcr & select) >> ctz64(select) : 0;
        PmuEventConfig filter = { .levels = levels };

        if (levels && !sparc_pmu_find_event(pmu->model, n, code, &filter)) {
            pmu_cpu_report_unmodelled(&pmu->vcpu,
                                      n == PIC_UPPER ? "PCR.SU" : "PCR.SL",
                                      PMU_NO_INDEX,
                                      code << 16 | (n == PIC_UPPER ? 1 : 2));
        }
        filter.has_selection = true;
        pmu_cpu_set_event_config(&pmu->vcpu, n, filter);
    }
}

int sparc_pmu_check_access(const SparcPmu *pmu, unsigned asr, bool privileged)
{
    if (privileged) {
        return 0;
    }
    if (asr == ASR_PCR) {
        return TT_PRIV_INSN;
    }
    return pmu->pcr & PCR_PRIV ? TT_PRIV_ACT : 0;
}

uint64_t sparc_pmu_get_asr_value(const SparcPmu *pmu, unsigned asr)
{
    const PmuCounter *counter = pmu->vcpu.bank.counter;

    return asr == ASR_PCR
        ? pmu->pcr : counter[PIC_UPPER].value << 32 | counter[PIC_LOWER].value;
}

uint64_t sparc_pmu_read_asr(SparcPmu *pmu, unsigned asr)
{
    uint64_t value;

    pmu_cpu_sync(&pmu->vcpu);
    value = sparc_pmu_get_asr_value(pmu, asr);
    trace_sparc_pmu_read(pmu->vcpu.cpu->cpu_index, asr, value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "asr", asr, value);
    return value;
}

static void write_pcr(SparcPmu *pmu, uint64_t value)
{
    pmu->pcr = value & sparc_pmu_get_pcr_write_mask(pmu->model);
    if (pmu->pcr != value) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS, "PCR",
                                 PMU_NO_INDEX, value);
    }
    sparc_pmu_reprogram_counters(pmu);
}

void sparc_pmu_write_asr(SparcPmu *pmu, unsigned asr, uint64_t value)
{
    PmuCounter *counter = pmu->vcpu.bank.counter;

    trace_sparc_pmu_write(pmu->vcpu.cpu->cpu_index, asr, value);
    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "asr", asr, value);
    if (asr == ASR_PCR) {
        write_pcr(pmu, value);
    } else {
        pmu_counter_write(&counter[PIC_LOWER], value);
        pmu_counter_write(&counter[PIC_UPPER], value >> 32);
    }
    pmu_cpu_commit(&pmu->vcpu);
}
