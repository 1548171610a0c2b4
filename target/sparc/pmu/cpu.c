/*
 * SPARC PMUs: property validation, and the PMU's life cycle within a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/properties.h"
#include "interrupt.h"
#include "isa-ops.h"
#include "models.h"
#include "monitor/describe.h"
#include "monitor/qtest.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

/*
 * Linux requires cycles to count at no less than a third of the frequency that
 * firmware reports.  When cycles are derived from instructions, report a
 * frequency that even a slow host can sustain.
 */
#define INSTRUCTIONS_HZ 5000000

static void reset_registers(PmuCpu *vcpu)
{
    SparcPmu *pmu = sparc_pmu_from_vcpu(vcpu);

    pmu->env->softint &= ~SOFTINT_PIC;
    pmu->pcr = vcpu->options->firmware_counter ? pmu->model->firmware_pcr : 0;
    sparc_pmu_reprogram_counters(pmu);
}

static void list_events(PmuCpu *vcpu, GArray *list)
{
    pmu_event_append_codes(list, sparc_pmu_from_vcpu(vcpu)->model->events);
}

static const PmuCpuOps sparc_pmu_ops = {
    .isa = &sparc_pmu_isa,
    .spaces = sparc_pmu_register_spaces,
    .reset = reset_registers,
    .overflow = sparc_pmu_handle_overflow,
    .deliver_pmi = sparc_pmu_deliver_irq,
    .is_pmi_pending = sparc_pmu_is_irq_pending,
    .list_events = list_events,
    .list_registers = sparc_pmu_list_registers,
    .peek = sparc_pmu_peek_register,
    .get_counter_status = sparc_pmu_get_counter_status,
    .replay_handler = sparc_pmu_replay_handler,
};

bool sparc_pmu_realize(SPARCCPU *cpu, Error **errp)
{
    const SparcPmuModel *model = sparc_pmu_find_model(&cpu->env);
    SparcPmu *pmu;

    if (!cpu->vpmu.enabled) {
        return true;
    }
    if (!model) {
        error_setg(errp, "vpmu has no PMU for %s: use -cpu Sun-UltraSparc-III "
                   "or a later Sun model, or vpmu=off", cpu->env.def.name);
        return false;
    }
    if (!cpu->vpmu.hz && cpu->vpmu.cycles != PMU_CYCLES_CLOCK) {
        cpu->vpmu.hz = INSTRUCTIONS_HZ;
    }
    if (!pmu_options_complete(&cpu->vpmu, model->defaults, errp)) {
        return false;
    }

    pmu = cpu->vpmu_state = g_new0(SparcPmu, 1);
    pmu->vcpu = (PmuCpu) {
        .name = model->name,
        .cpu = CPU(cpu),
        .ops = &sparc_pmu_ops,
        .options = &cpu->vpmu,
    };
    pmu->env = &cpu->env;
    pmu->model = model;
    pmu_bank_init(&pmu->vcpu.bank, PIC_COUNTER_COUNT,
                  pmu_make_wrapping_format(32));
    pmu_cpu_realize(&pmu->vcpu);
    return true;
}
