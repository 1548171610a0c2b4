/*
 * x86 PMUs under KVM: synchronization of a model with KVM's PMU
 *
 * With X86_PMU_KVM_NATIVE, the guest programs KVM's PMU, and the model is a
 * copy for migration, reset and the monitor.  With X86_PMU_KVM_TRANSLATED, the
 * guest programs the model, and KVM receives the host's codes for the same
 * events.  In both modes, KVM handles RDPMC and the PMI.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/kvm.h>
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "hw/pmu/backend/host-perf.h"
#include "hw/pmu/core/backend.h"
#include "system/kvm.h"
#include "pmu/amd/core.h"
#include "pmu/common/counters.h"
#include "pmu/common/events.h"
#include "pmu/common/features.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/kvm/event-map.h"
#include "pmu/kvm/shadow.h"

#define MAX_SHADOW_MSRS (2 * X86_PMU_MAX_GENERAL + 6)

typedef struct KvmMsrList {
    struct kvm_msrs header;
    struct kvm_msr_entry entry[MAX_SHADOW_MSRS];
} KvmMsrList;

/**
 * X86PmuShadow: QEMU's copy of the MSRs of KVM's PMU
 * @kvm_msrs: the values last read from or written to KVM.  The counters come
 *            first, in the order of the bank, followed by the selectors and the
 *            other MSRs.
 * @model_values: for each MSR, the address of its value in the model
 * @stale: the model has been reset or loaded, and not yet written to KVM
 */
typedef struct X86PmuShadow {
    KvmMsrList kvm_msrs;
    uint64_t *model_values[MAX_SHADOW_MSRS];
    bool stale;
} X86PmuShadow;

static void add_shadow_msr(X86PmuShadow *shadow, uint32_t index,
                           uint64_t *model_value)
{
    unsigned n = shadow->kvm_msrs.header.nmsrs++;

    shadow->kvm_msrs.entry[n].index = index;
    shadow->model_values[n] = model_value;
}

static void init_shadow_msrs(X86Pmu *pmu)
{
    X86PmuShadow *shadow = pmu->shadow;
    X86PmuState *state = &pmu->state;
    uint32_t selector = MSR_P6_EVNTSEL0, counter = MSR_P6_PERFCTR0, stride = 1;

    if (pmu->features & X86_PMU_CORE_EXT) {
        selector = MSR_F15H_PERF_CTL0;
        counter = MSR_F15H_PERF_CTR0;
        stride = 2;
    } else if (pmu->host_model->ops == &x86_pmu_amd_ops) {
        selector = MSR_K7_EVNTSEL0;
        counter = MSR_K7_PERFCTR0;
    }

    for (unsigned n = 0; n < pmu->vcpu.bank.size; n++) {
        add_shadow_msr(shadow,
                       n < pmu->general_count
                           ? counter + n * stride
                           : MSR_CORE_PERF_FIXED_CTR0 + n - pmu->general_count,
                       &x86_pmu_get_counter(pmu, n)->value);
    }
    for (unsigned n = 0; n < pmu->general_count; n++) {
        add_shadow_msr(shadow, selector + n * stride, &state->selector[n]);
    }
    if (pmu->features & X86_PMU_FULL_WIDTH) {
        add_shadow_msr(shadow, MSR_IA32_PERF_CAPABILITIES,
                       &pmu->cpu->env.features[FEAT_PERF_CAPABILITIES]);
    }
    if (pmu->model->fixed_count) {
        add_shadow_msr(shadow, MSR_CORE_PERF_FIXED_CTR_CTRL,
                       &state->fixed_ctrl);
        add_shadow_msr(shadow, MSR_CORE_PERF_GLOBAL_STATUS,
                       &state->global_status);
        add_shadow_msr(shadow, MSR_CORE_PERF_GLOBAL_CTRL, &state->global_ctrl);
    } else if (pmu->features & X86_PMU_PERFMON_V2) {
        add_shadow_msr(shadow, MSR_AMD64_PERF_CNTR_GLOBAL_STATUS,
                       &state->global_status);
        add_shadow_msr(shadow, MSR_AMD64_PERF_CNTR_GLOBAL_CTL,
                       &state->global_ctrl);
    }
}

/*
 * Return the host's selector for counter @n.  A stopped counter keeps its event
 * code, so that KVM keeps its perf event.
 */
static uint64_t translate_selector(X86Pmu *pmu, unsigned n)
{
    const PmuEventConfig *config = &pmu->decoded_selector[n];
    const X86PmuEvent *event = config->events
                                   ? x86_kvm_find_host_event(pmu, config)
                                   : NULL;
    bool is_running = pmu_cpu_get_running_mask(&pmu->vcpu) & BIT(n);

    if (!event) {
        static bool warned[PMU_EV__MAX];

        if (is_running) {
            g_autofree char *name = pmu_events_describe(config->events,
                                                        config->minus,
                                                        config->slots);

            warn_report_once_cond(&warned[pmu_events_find_next(config->events,
                                                               0)],
                                  "vpmu: the host has no event for %s: the "
                                  "guest's counter stands still", name);
        }
        return 0;
    }
    return event->code | (is_running ? R_EVTSEL_EN_MASK : 0) |
           (pmu->state.selector[n] &
            (R_EVTSEL_USR_MASK | R_EVTSEL_OS_MASK | R_EVTSEL_INT_MASK));
}

/*
 * Set @value to the value that entry @i of the shadow must have, and return
 * true if KVM's value differs.
 */
static bool is_msr_dirty(X86Pmu *pmu, unsigned i, uint64_t *value)
{
    uint64_t kvm_value = pmu->shadow->kvm_msrs.entry[i].data;
    unsigned counter_count = pmu->vcpu.bank.size;

    *value = *pmu->shadow->model_values[i];
    if (i < counter_count) {
        /*
         * KVM's counter may be wider.  Sign-extend the value, so that it
         * overflows at the same time as the model's.
         */
        kvm_value &= x86_pmu_get_counter(pmu, i)->format.mask;
        if (kvm_value == *value) {
            return false;
        }
        *value = sextract64(*value, 0, pmu->width);
        return true;
    }
    if (pmu->kvm_mode == X86_PMU_KVM_TRANSLATED) {
        *value = translate_selector(pmu, i - counter_count);
    }
    return kvm_value != *value;
}

/* Write the changed MSRs to KVM or, with @force, all of them. */
static bool put_msrs(X86Pmu *pmu, bool force, Error **errp)
{
    KvmMsrList *kvm_msrs = &pmu->shadow->kvm_msrs, changes = { 0 };
    int written_count;

    for (unsigned i = 0; i < kvm_msrs->header.nmsrs; i++) {
        uint64_t value;

        if (is_msr_dirty(pmu, i, &value) || force) {
            kvm_msrs->entry[i].data = i < pmu->vcpu.bank.size
                ? extract64(sextract64(value, 0, pmu->width), 0, 48) : value;
            changes.entry[changes.header.nmsrs++] = kvm_msrs->entry[i];
        }
    }

    written_count = changes.header.nmsrs
                    ? kvm_vcpu_ioctl(CPU(pmu->cpu), KVM_SET_MSRS, &changes) : 0;
    if (written_count != changes.header.nmsrs) {
        error_setg(errp, "vpmu: KVM refuses the value for MSR 0x%x",
                   changes.entry[MAX(written_count, 0)].index);
        return false;
    }
    return true;
}

static void get_msrs(X86Pmu *pmu)
{
    X86PmuShadow *shadow = pmu->shadow;
    unsigned count = shadow->kvm_msrs.header.nmsrs;

    if (kvm_vcpu_ioctl(CPU(pmu->cpu), KVM_GET_MSRS, &shadow->kvm_msrs) !=
        count) {
        warn_report_once("vpmu: cannot read KVM's counters");
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        uint64_t value = shadow->kvm_msrs.entry[i].data;

        if (i < pmu->vcpu.bank.size) {
            pmu_counter_write(x86_pmu_get_counter(pmu, i), value);
        } else if (pmu->kvm_mode == X86_PMU_KVM_NATIVE) {
            *shadow->model_values[i] = value;
        }
    }
    if (pmu->kvm_mode == X86_PMU_KVM_NATIVE) {
        x86_pmu_decode_selectors(pmu);
        x86_pmu_reprogram_counters(pmu);
    }
}

/*
 * The host's perf events count for the other units and, with
 * X86_PMU_KVM_HOST_PERF, for the core counters too.
 */
static void attach_backend(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    bool is_amd = pmu->host_model->ops == &x86_pmu_amd_ops;
    PmuHostPerfConfig setup = {
        .kernel_level = X86_PMU_KERNEL,
        .user_level = X86_PMU_USER,
        .references = is_amd ? PMU_EVS_L1_MISS : PMU_EVS_L2_MISS,
        .misses = is_amd ? PMU_EVS_L2_MISS : PMU_EVS_LLC_MISS,
    };

    if (pmu->kvm_mode != X86_PMU_KVM_HOST_PERF) {
        pmu->shadow = g_new0(X86PmuShadow, 1);
        init_shadow_msrs(pmu);
        setup.excluded_bank = &vcpu->bank;
    }
    pmu->host_perf = pmu_host_perf_new(vcpu, &setup);
}

static void detach_backend(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    g_clear_pointer(&pmu->host_perf, pmu_host_perf_free);
    g_clear_pointer(&pmu->shadow, g_free);
}

/*
 * Return true if KVM's MSRs can be accessed now.  On another thread, or after a
 * reset or load, a later x86_pmu_kvm_put() writes them.
 */
static bool can_sync_shadow(X86Pmu *pmu)
{
    return pmu->shadow && !pmu->shadow->stale &&
           qemu_cpu_is_self(CPU(pmu->cpu));
}

static void collect_counts(PmuCpu *vcpu, bool retire)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    if (can_sync_shadow(pmu)) {
        get_msrs(pmu);
    }
    pmu_host_perf_collect(pmu->host_perf);
}

static void rearm_counters(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    Error *err = NULL;

    if (can_sync_shadow(pmu) && !put_msrs(pmu, false, &err)) {
        warn_report_once("%s", error_get_pretty(err));
        error_free(err);
    }
    pmu_host_perf_rearm(pmu->host_perf);
}

static void reset_backend(PmuCpu *vcpu)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    if (pmu->shadow) {
        pmu->shadow->stale = true;
    }
    pmu_host_perf_reset(pmu->host_perf);
}

const PmuBackend x86_pmu_kvm_backend = {
    .attach = attach_backend,
    .detach = detach_backend,
    .collect = collect_counts,
    .rearm = rearm_counters,
    .reset = reset_backend,
    .has_cycles = true,
};

void x86_pmu_kvm_get(X86CPU *cpu)
{
    pmu_cpu_sync(&cpu->vpmu_state->vcpu);
}

bool x86_pmu_kvm_put(X86CPU *cpu, Error **errp)
{
    X86Pmu *pmu = cpu->vpmu_state;

    if (pmu->shadow) {
        pmu->shadow->stale = false;
        if (!put_msrs(pmu, true, errp)) {
            return false;
        }
    }
    /* Open the host's perf events, now that the vCPU has a thread. */
    pmu_cpu_begin_after_load(&pmu->vcpu);
    pmu_cpu_commit(&pmu->vcpu);
    return true;
}

void x86_pmu_kvm_poll(X86CPU *cpu)
{
    PmuCpu *vcpu = &cpu->vpmu_state->vcpu;

    /* The commit restarts a host period that ended before the overflow. */
    if (pmu_host_perf_is_active(cpu->vpmu_state->host_perf)) {
        pmu_cpu_begin(vcpu);
        pmu_cpu_commit(vcpu);
    }
}
