/*
 * PowerPC PMUs: property validation, and the PMU's life cycle within a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "qemu/error-report.h"
#include "qapi/error.h"
#include "hw/core/qdev-properties.h"
#include "system/kvm.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/properties.h"
#include "hw/pmu/core/sample.h"
#include "isa-ops.h"
#include "monitor/describe.h"
#include "monitor/qtest.h"
#include "mpc7450.h"
#include "power/models.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

/*
 * Firmware sets the run latch in CTRL, and its copy in the thread state bits.
 */
#define CTRL_RUNNING 0x101

static void reset_registers(PmuCpu *vcpu)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);
    const CPUPPCState *env = &pmu->cpu->env;

    /* The CPU's own reset may run before or after this function. */
    for (unsigned sprn = 0; sprn < ARRAY_SIZE(env->spr); sprn++) {
        if (ppc_pmu_has_spr(pmu, sprn)) {
            pmu->spr[sprn] = env->spr_cb[sprn].default_value;
        }
    }
    pmu->raised = pmu->signalled = false;
    pmu->bhrb_armed = pmu->sdar_mode_warned = false;
    pmu->culprits = pmu->sampling = 0;
    pmu->sdar_credit = pmu->bhrb_credit = 0;
    pmu->latest = (PmuLastAddresses) { 0 };
    memset(pmu->resume_value, 0, sizeof(pmu->resume_value));
    pmu_cpu_request_samples(vcpu, PMU_SAMPLE_IP, NULL);
    if (vcpu->options->firmware_counter) {
        pmu->model->ops->start_firmware_counter(pmu);
    }
    ppc_pmu_reprogram_counters(pmu);
}

static bool is_irq_pending(PmuCpu *vcpu)
{
    return cpu_env(vcpu->cpu)->pending_interrupts &
           (PPC_INTERRUPT_PERFM | PPC_INTERRUPT_EBB);
}

static void list_events(PmuCpu *vcpu, GArray *list)
{
    const PpcPmuModel *model = ppc_pmu_from_vcpu(vcpu)->model;

    for (const PmuEventCode *const *table = model->events; *table; table++) {
        pmu_event_append_codes(list, *table);
    }
}

static const PmuCpuOps ppc_pmu_ops = {
    .isa = &ppc_pmu_isa,
    .spaces = ppc_pmu_register_spaces,
    .reset = reset_registers,
    .overflow = ppc_pmu_handle_overflow,
    .deliver_pmi = ppc_pmu_deliver_irq,
    .is_pmi_pending = is_irq_pending,
    .list_events = list_events,
    .list_registers = ppc_pmu_list_registers,
    .peek = ppc_pmu_peek_register,
    .get_counter_status = ppc_pmu_get_counter_status,
};

static const PpcPmuModel *find_model(PowerPCCPU *cpu, Error **errp)
{
    uint32_t pvr = POWERPC_CPU_GET_CLASS(cpu)->pvr;

    switch (pvr >> 16) {
    case 0x4b ... 0x4d:
        return &ppc_pmu_power8;
    case 0x4e:
        return &ppc_pmu_power9;
    case 0x80:
    case 0x82:
        return &ppc_pmu_power10;
    case 0x8000 ... 0x8004:
        return &ppc_pmu_mpc7450;
    default:
        error_setg(errp, "vpmu has no PMU for the CPU with PVR 0x%08x", pvr);
        error_append_hint(errp, "Use vpmu=off, or one of these CPUs: power8, "
                          "power9, power10, power11, 7441 to 7457.\n");
        return NULL;
    }
}

/* KVM-HV passes the real PMU through to the guest, so no model is needed. */
static bool check_kvm_support(PowerPCCPU *cpu, Error **errp)
{
    const PmuOptions *options = &cpu->vpmu;

#ifdef CONFIG_KVM
    if (kvm_vm_check_extension(kvm_state, KVM_CAP_PPC_GET_PVINFO)) {
        error_setg(errp, "KVM-PR gives its guests no PMU: use KVM-HV, "
                   "-accel tcg, or vpmu=off");
        return false;
    }
#endif
    if (options->cycles != PMU_CYCLES_INSTRUCTIONS || options->check ||
        pmu_faults_any(&options->faults) || options->counters ||
        options->counter_bits || options->firmware_counter ||
        options->host_perf || cpu->vpmu_power9_dd1) {
        error_setg(errp, "under KVM the guest has the real PMU, which obeys "
                   "no vpmu-* property: leave them out, or use -accel tcg");
        return false;
    }
    return true;
}

bool ppc_pmu_check(PowerPCCPU *cpu, Error **errp)
{
    const PpcPmuModel *model;

    if (kvm_enabled()) {
        return check_kvm_support(cpu, errp);
    }

    model = find_model(cpu, errp);
    if (!model || !pmu_options_complete(&cpu->vpmu, &model->defaults, errp)) {
        return false;
    }
    if (cpu->vpmu_power9_dd1 && model->generation != 9) {
        error_setg(errp, "vpmu-power9-dd1=on needs -cpu power9");
        return false;
    }
    return true;
}

/* Give the CPU a BHRB.  QEMU itself provides one only on POWER10. */
static void add_bhrb(CPUPPCState *env)
{
    env->flags |= POWERPC_FLAG_BHRB;
    env->bhrb_num_entries = ARRAY_SIZE(env->bhrb);
    env->bhrb_base = (intptr_t)env->bhrb;
    env->bhrb_offset_mask = sizeof(env->bhrb) - 1;
}

void ppc_pmu_realize(PowerPCCPU *cpu)
{
    const PpcPmuModel *model;
    PpcPmu *pmu;

    if (kvm_enabled()) {
        return;
    }

    model = find_model(cpu, &error_abort);
    pmu = g_new(PpcPmu, 1);
    *pmu = (PpcPmu) {
        .vcpu = {
            .name = model->name,
            .cpu = CPU(cpu),
            .ops = &ppc_pmu_ops,
            .options = &cpu->vpmu,
        },
        .cpu = cpu,
        .spr = cpu->env.spr,
        .model = model,
        .generation = model->generation,
    };
    cpu->vpmu_state = pmu;
    if (model != &ppc_pmu_mpc7450) {
        cpu->env.spr_cb[SPR_CTRL].default_value = CTRL_RUNNING;
        add_bhrb(&cpu->env);
    }

    /* A PMC wraps at 32 bits, but overflows when its top bit becomes set. */
    pmu_bank_init(&pmu->vcpu.bank, PPC_PMU_COUNTER_COUNT,
                  (PmuCounterFormat) { UINT32_MAX, UINT32_MAX, 1u << 31 });
    pmu_cpu_realize(&pmu->vcpu);
}

void ppc_pmu_unrealize(PowerPCCPU *cpu)
{
    pmu_cpu_unrealize(&cpu->vpmu_state->vcpu);
    g_clear_pointer(&cpu->vpmu_state, g_free);
}

void ppc_pmu_reset(PowerPCCPU *cpu)
{
    pmu_cpu_reset(&cpu->vpmu_state->vcpu);
}

void ppc_pmu_class_init(DeviceClass *dc)
{
    static const Property properties[] = {
        DEFINE_PROP_VPMU(PowerPCCPU, vpmu),
        DEFINE_PROP_VPMU_QUIRK("first-interrupt", PowerPCCPU, vpmu,
                               PPC_PMU_QUIRK_FIRST_INTERRUPT),
        DEFINE_PROP_VPMU_QUIRK("fcnp0-freezes-host", PowerPCCPU, vpmu,
                               PPC_PMU_QUIRK_FCNP0_FREEZES_HOST),
        DEFINE_PROP_VPMU_QUIRK("lazy-recording", PowerPCCPU, vpmu,
                               PPC_PMU_QUIRK_LAZY_RECORDING),
        DEFINE_PROP_BOOL("vpmu-power9-dd1", PowerPCCPU, vpmu_power9_dd1, false),
    };

    device_class_set_props(dc, properties);
}

static void update_counters_on_vcpu(CPUState *cs, run_on_cpu_data unused)
{
    ppc_pmu_update_counters(ppc_pmu_from_env(cpu_env(cs)));
}

void ppc_pmu_msr_changed(CPUPPCState *env)
{
    PpcPmu *pmu = ppc_pmu_from_env(env);

    if (pmu->msr_pmm == FIELD_EX64(env->msr, MSR, PMM)) {
        return;
    }
    /* RTAS sets the MSR of a CPU that it starts from another vCPU's thread. */
    if (pmu_cpu_is_accessible(&pmu->vcpu)) {
        ppc_pmu_update_counters(pmu);
    } else {
        async_run_on_cpu(env_cpu(env), update_counters_on_vcpu,
                         RUN_ON_CPU_NULL);
    }
}

int ppc_pmu_prioritize(CPUPPCState *env, int interrupt)
{
    PmuCpu *vcpu = &ppc_pmu_from_env(env)->vcpu;

    if (!(env->pending_interrupts & PPC_INTERRUPT_PERFM) ||
        !FIELD_EX64(env->msr, MSR, EE) || env->resume_as_sreset ||
        (interrupt & (PPC_INTERRUPT_RESET | PPC_INTERRUPT_MCK))) {
        return interrupt;
    }
    if (interrupt != PPC_INTERRUPT_PERFM &&
        !pmu_cpu_has_quirk(vcpu, PPC_PMU_QUIRK_FIRST_INTERRUPT)) {
        pmu_cpu_report_violation(vcpu, PMU_RULE_OVERTAKEN, "interrupt",
                                 PMU_NO_INDEX, interrupt);
        return interrupt;
    }
    pmu_tcg_notify_pmi(vcpu->cpu);
    return PPC_INTERRUPT_PERFM;
}

void ppc_pmu_rfebb(CPUPPCState *env)
{
    PpcPmu *pmu = ppc_pmu_from_env(env);

    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "spr", SPR_BESCR,
                          pmu->spr[SPR_BESCR]);
    ppc_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}
