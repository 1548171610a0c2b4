/*
 * x86 PMUs: creation, reset and CPUID of a vCPU's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "system/kvm.h"
#include "pmu/common/counters.h"
#include "pmu/common/events.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/describe.h"
#include "pmu/hooks.h"
#include "pmu/intel/misc-enable.h"
#include "pmu/interrupt.h"
#include "pmu/kvm/negotiate.h"
#include "pmu/kvm/setup.h"
#include "pmu/models.h"
#include "pmu/qtest.h"
#include "pmu/tcg/isa-ops.h"
#include "pmu/tcg/tsc.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/properties.h"

/* Drivers assume that a counter has at least 32 bits. */
#define MIN_WIDTH 32

/* The firmware's selector counts in all rings, and raises no interrupt. */
#define FIRMWARE_SELECTOR \
    (R_EVTSEL_EN_MASK | R_EVTSEL_OS_MASK | R_EVTSEL_USR_MASK)

/*
 * The PMU provides these CPUID flags, whether or not the accelerator has them.
 */
static const struct {
    FeatureWord word;
    uint64_t flag;
    X86PmuFeature feature;
} cpuid_flags[] = {
    { FEAT_1_ECX, CPUID_EXT_PDCM, X86_PMU_FULL_WIDTH },
    { FEAT_8000_0001_ECX, CPUID_EXT3_PERFCORE, X86_PMU_CORE_EXT },
    { FEAT_8000_0022_EAX, CPUID_8000_0022_EAX_PERFMON_V2, X86_PMU_PERFMON_V2 },
};

static uint32_t get_topology_id(PmuCpu *vcpu, PmuScope scope)
{
    X86CPU *cpu = X86_CPU(vcpu->cpu);
    X86CPUTopoInfo *topology = &cpu->env.topo_info;

    return cpu->apic_id >>
           (scope == PMU_SCOPE_CORE ? apicid_core_offset(topology) :
            scope == PMU_SCOPE_DIE ? apicid_die_offset(topology)
                                   : apicid_pkg_offset(topology));
}

static void list_events(PmuCpu *vcpu, GArray *list)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    const X86PmuModel *model = pmu->model;

    if (model->ops->list_events) {
        model->ops->list_events(list);
    }
    for (const X86PmuEvent *const *table = model->events; *table; table++) {
        for (const X86PmuEvent *event = *table; event->mask; event++) {
            PmuEventCode code = { event->code, event->events, event->minus,
                                  .slots = x86_pmu_get_event_slots(model,
                                                                   event) };

            if (code.events && (code.events != PMU_EV(SLOW_LOAD) ||
                                model->ops->get_slow_load_events(pmu))) {
                g_array_append_val(list, code);
            }
        }
    }
}

/* Make counter 0 count core cycles, for vpmu-firmware-counter=on. */
static void start_firmware_counter(X86Pmu *pmu)
{
    for (uint64_t code = 0; code <= R_EVTSEL_EVENT_MASK; code++) {
        const X86PmuEvent *event = x86_pmu_find_event(pmu->model, code);

        if (event && event->events == PMU_EV(CYCLE)) {
            pmu->state.selector[0] = FIRMWARE_SELECTOR | code;
        }
    }
}

static void reset_registers(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    pmu->state = (X86PmuState) { .lbr.depth = pmu->model->lbr.depth };
    pmu->eilvt_pending = false;
    pmu->observed_status = 0;
    if (pmu->model->ops->reset) {
        pmu->model->ops->reset(pmu);
    }
    if (pmu->cpu->vpmu.firmware_counter) {
        start_firmware_counter(pmu);
    }
    x86_pmu_decode_selectors(pmu);
    x86_pmu_reprogram_counters(pmu);
}

static void handle_overflow(PmuCpu *vcpu, uint32_t counters)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    if (pmu->model->ops->handle_overflow(pmu, counters)) {
        pmu_cpu_raise_pmi(vcpu);
    }
}

static PmuCounterStatus get_counter_status(PmuCpu *vcpu, unsigned n)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    return pmu->model->ops->get_counter_status(pmu, n);
}

/* Block or unblock NMIs, as the entry to or return from a PMI handler does. */
static void replay_nmi_handler(PmuCpu *vcpu, bool is_entry)
{
    CPUX86State *env = cpu_env(vcpu->cpu);

    if (is_entry) {
        cpu_reset_interrupt(vcpu->cpu, CPU_INTERRUPT_NMI);
    }
    env->hflags2 &= ~HF2_NMI_MASK;
    env->hflags2 |= is_entry ? HF2_NMI_MASK : 0;
}

static const PmuCpuOps cpu_ops = {
    .isa = &x86_pmu_isa,
    .spaces = x86_pmu_qtest_spaces,
    .get_topology_id = get_topology_id,
    .reset = reset_registers,
    .overflow = handle_overflow,
    .deliver_pmi = x86_pmu_deliver_pmi,
    .is_pmi_pending = x86_pmu_is_pmi_pending,
    .list_events = list_events,
    .list_registers = x86_pmu_list_registers,
    .peek = x86_pmu_peek_register,
    .get_counter_status = get_counter_status,
    .replay_handler = replay_nmi_handler,
};

static bool apply_counter_options(X86Pmu *pmu, const PmuOptions *options,
                                  Error **errp)
{
    if (options->counters > pmu->general_count) {
        error_setg(errp, "vpmu-counters must be at most %u on this CPU",
                   pmu->general_count);
        return false;
    }
    if (options->counter_bits && (options->counter_bits < MIN_WIDTH ||
                                  options->counter_bits > pmu->width)) {
        error_setg(errp, "vpmu-counter-bits must be from %d to %u on this CPU",
                   MIN_WIDTH, pmu->width);
        return false;
    }
    if (options->firmware_counter && !pmu->general_count) {
        error_setg(errp, "the Pentium 4 has no vpmu-firmware-counter");
        return false;
    }
    pmu->general_count = options->counters ?: pmu->general_count;
    pmu->width = options->counter_bits ?: pmu->width;
    return true;
}

static uint32_t get_capabilities(const X86PmuModel *model)
{
    return (model->general_count ? PMU_CAN_LOSE_COUNTERS : 0) |
           (kvm_enabled() ? PMU_CAN_USE_KVM | PMU_CAN_USE_HOST_PERF
                          : PMU_CAN_LOSE_BITS);
}

static void select_units(X86Pmu *pmu)
{
    uint64_t cpuid_ecx =
        kvm_enabled() ? 0 : pmu->cpu->env.features[FEAT_8000_0001_ECX];

    for (unsigned i = 0; i < X86_PMU_MAX_UNITS; i++) {
        const X86PmuUnitType *unit = pmu->model->units[i];

        if (unit && !(unit->required_cpuid_flags & ~cpuid_ecx) &&
            x86_pmu_has_features(pmu, unit->required_features)) {
            pmu->units[i] = unit;
        }
    }
}

/* Adjust @features for the accelerator and the vpmu-precise property. */
static bool filter_features(X86CPU *cpu, const X86PmuModel *model,
                            uint32_t *features, Error **errp)
{
    const char *unsupported_reason = NULL;
    bool precise;

    if (!(model->features & X86_PMU_PRECISE)) {
        unsupported_reason =
            "only Intel's CPUs from Nehalem on, and AMD's from Zen on, "
            "have it";
    } else if (model->pebs_format && !(*features & X86_PMU_FULL_WIDTH)) {
        unsupported_reason =
            "without pdcm a guest cannot learn the format of its records";
    }
    if (!pmu_options_resolve_precise(&cpu->vpmu, unsupported_reason,
                                     *features & X86_PMU_V5, &precise, errp)) {
        return false;
    }
    *features &= precise ? UINT32_MAX : ~X86_PMU_PRECISE;
    *features = kvm_enabled() ? *features & ~X86_PMU_V5
                              : *features | X86_PMU_EMULATION;
    return true;
}

static bool select_kvm_mode(X86Pmu *pmu, Error **errp)
{
    X86KvmHost host;

    if (!kvm_enabled()) {
        return true;
    }
    host = x86_pmu_kvm_probe_host();
    pmu->host_model = x86_pmu_identify_host(host.is_amd, host.cpu_family,
                                            host.cpu_model);
    return x86_pmu_kvm_configure(pmu, &host, errp);
}

bool x86_pmu_select(X86CPU *cpu, Error **errp)
{
    CPUX86State *env = &cpu->env;
    X86Pmu *pmu;
    const X86PmuModel *model;
    uint32_t features;

    if (kvm_enabled()) {
        x86_pmu_kvm_restore_vendor(cpu);
    }
    model = x86_pmu_identify_model(cpu, &features, errp);
    if (!model || !filter_features(cpu, model, &features, errp)) {
        return false;
    }
    cpu->vpmu.hz = cpu->vpmu.hz ?: env->tsc_khz * 1000;
    cpu->vpmu.abilities = get_capabilities(model);
    if (!pmu_options_complete(&cpu->vpmu, model->defaults, errp)) {
        return false;
    }

    pmu = g_new(X86Pmu, 1);
    *pmu = (X86Pmu) {
        .vcpu = {
            .name = model->name,
            .cpu = CPU(cpu),
            .ops = &cpu_ops,
            .options = &cpu->vpmu,
        },
        .cpu = cpu,
        .model = model,
        .features = features,
        .general_count = features & X86_PMU_CORE_EXT ? X86_PMU_CORE_EXT_COUNTERS
                                                     : model->general_count,
        .fixed_count = model->fixed_count + !!(features & X86_PMU_V5),
        .width = model->width,
        .has_lbr = model->lbr.ops &&
                   !(model->lbr.ops->required_features & ~features),
    };
    select_units(pmu);
    if (!apply_counter_options(pmu, &cpu->vpmu, errp) ||
        !select_kvm_mode(pmu, errp)) {
        g_free(pmu);
        return false;
    }

    /*
     * Hide the PMU's CPUID flags from the accelerator's feature filter.
     * x86_pmu_realize() restores them.  Flags that the user disabled remain
     * marked in user_features.
     */
    for (size_t i = 0; i < ARRAY_SIZE(cpuid_flags); i++) {
        if (features & cpuid_flags[i].feature) {
            env->features[cpuid_flags[i].word] &= ~cpuid_flags[i].flag;
        }
    }
    for (unsigned i = 0; i < X86_PMU_MAX_UNITS; i++) {
        if (pmu->units[i]) {
            env->features[FEAT_8000_0001_ECX] &=
                ~pmu->units[i]->required_cpuid_flags;
        }
    }
    /* Free the state of an earlier attempt to realize @cpu, which failed. */
    g_free(cpu->vpmu_state);
    cpu->vpmu_state = pmu;
    return true;
}

void x86_pmu_realize(X86CPU *cpu)
{
    CPUX86State *env = &cpu->env;
    X86Pmu *pmu = cpu->vpmu_state;

    for (size_t i = 0; i < ARRAY_SIZE(cpuid_flags); i++) {
        if (pmu->features & cpuid_flags[i].feature) {
            env->features[cpuid_flags[i].word] |= cpuid_flags[i].flag;
        }
    }
    if (pmu->features & X86_PMU_PERFMON_V2) {
        env->cpuid_xlevel = MAX(env->cpuid_xlevel, 0x80000022);
    } else if (pmu->general_count == X86_PMU_LEGACY_COUNTERS) {
        /* Without PerfMonV2, PerfCtrExtCore implies six counters. */
        env->features[FEAT_8000_0001_ECX] &= ~CPUID_EXT3_PERFCORE;
    }

    pmu_bank_init(&pmu->vcpu.bank, pmu->general_count + pmu->fixed_count,
                  pmu_make_wrapping_format(pmu->width));
    x86_pmu_realize_tsc(pmu);
    pmu_cpu_realize(&pmu->vcpu);
    if (pmu->model->ops->counter_unit) {
        pmu_unit_join(&pmu->vcpu, pmu->model->ops->counter_unit);
    }
    for (unsigned i = 0; i < X86_PMU_MAX_UNITS; i++) {
        const X86PmuUnitType *unit = pmu->units[i];

        if (unit) {
            env->features[FEAT_8000_0001_ECX] |= unit->required_cpuid_flags |
                                                 unit->advertised_cpuid_flags;
            pmu_unit_join(&pmu->vcpu, unit->ops);
        }
    }
}

void x86_pmu_notify_cpu_reset(X86CPU *cpu)
{
    CPUX86State *env = &cpu->env;

    if (!cpu->vpmu_state) {
        return;
    }
    /* KVM emulates IA32_MISC_ENABLE itself, from the value that QEMU sets. */
    if (IS_INTEL_CPU(env)) {
        env->msr_ia32_misc_enable = x86_pmu_read_misc_enable(cpu->vpmu_state,
                                                             0);
    }
    x86_pmu_update_efer(cpu);
}

void x86_pmu_unrealize(X86CPU *cpu)
{
    pmu_cpu_unrealize(&cpu->vpmu_state->vcpu);
    g_clear_pointer(&cpu->vpmu_state, g_free);
}

static void call_cpuid_hook(X86Pmu *pmu, X86PmuCpuidFn *hook, uint32_t leaf,
                            uint32_t subleaf, uint32_t regs[4])
{
    if (hook) {
        hook(pmu, leaf, subleaf, regs);
    }
}

void x86_pmu_cpuid(X86CPU *cpu, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
                   uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
    X86Pmu *pmu = cpu->vpmu_state;
    uint32_t regs[4] = {
        [R_EAX] = *eax, [R_EBX] = *ebx, [R_ECX] = *ecx, [R_EDX] = *edx,
    };

    if (!pmu) {
        return;
    }
    call_cpuid_hook(pmu, pmu->model->ops->update_cpuid, leaf, subleaf, regs);
    x86_pmu_update_tsc_cpuid(pmu, leaf, regs);
    if (pmu->has_lbr) {
        call_cpuid_hook(pmu, pmu->model->lbr.ops->update_cpuid, leaf, subleaf,
                        regs);
    }
    for (unsigned i = 0; i < X86_PMU_MAX_UNITS; i++) {
        if (pmu->units[i]) {
            call_cpuid_hook(pmu, pmu->units[i]->update_cpuid, leaf, subleaf,
                            regs);
        }
    }
    *eax = regs[R_EAX];
    *ebx = regs[R_EBX];
    *ecx = regs[R_ECX];
    *edx = regs[R_EDX];
}
