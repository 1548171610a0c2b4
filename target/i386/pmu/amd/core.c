/*
 * AMD's core PMU: the four K7 counters, the core extension and PerfMonV2
 *
 * This follows AMD's Architecture Programmer's Manual, volume 2, under
 * "Performance Monitoring Counters".
 *
 * A write never faults for reserved bits, which are dropped.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/amd/core.h"
#include "pmu/common/branches.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "hw/pmu/core/observer.h"

#define MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_SET 0xc0000303

static uint64_t get_selector_mask(X86Pmu *pmu)
{
    return (UINT32_MAX & ~R_EVTSEL_ANY_MASK) | R_EVTSEL_EVENT_HIGH_MASK |
           R_EVTSEL_GUEST_ONLY_MASK | R_EVTSEL_HOST_ONLY_MASK;
}

static void write_global_ctl(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.global_ctrl = value & x86_pmu_get_general_mask(pmu);
}

static uint64_t get_status_mask(X86Pmu *pmu)
{
    return x86_pmu_get_general_mask(pmu) |
           (pmu->has_lbr ? R_GLOBAL_LBR_FRZ_MASK : 0);
}

static void set_global_status(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.global_status |= value & get_status_mask(pmu);
}

static const PmuField selector_fields[] = {
    PMU_FIELD(EVTSEL, EVENT), PMU_FIELD(EVTSEL, UMASK), PMU_FIELD(EVTSEL, USR),
    PMU_FIELD(EVTSEL, OS), PMU_FIELD(EVTSEL, EDGE), PMU_FIELD(EVTSEL, PC),
    PMU_FIELD(EVTSEL, INT), PMU_FIELD(EVTSEL, EN), PMU_FIELD(EVTSEL, INV),
    PMU_FIELD(EVTSEL, CMASK), PMU_FIELD(EVTSEL, EVENT_HIGH),
    PMU_FIELD(EVTSEL, GUEST_ONLY), PMU_FIELD(EVTSEL, HOST_ONLY), { }
};

/*
 * With the core extension, the K7 MSRs are aliases of the first four counters.
 */
static const X86PmuMsr amd_msrs[] = {
    { MSR_F15H_PERF_CTL0, "PERF_CTL#", X86_PMU_EACH_GENERAL, 2,
      .fields = selector_fields, .required_features = X86_PMU_CORE_EXT,
      .read = x86_pmu_read_selector, .write = x86_pmu_write_selector },
    { MSR_F15H_PERF_CTR0, "PERF_CTR#", X86_PMU_EACH_GENERAL, 2,
      .is_counter = true, .required_features = X86_PMU_CORE_EXT,
      .read = x86_pmu_read_counter, .write = x86_pmu_write_counter },
    { MSR_K7_EVNTSEL0, "PERFEVTSEL#", X86_PMU_EACH_LEGACY,
      .fields = selector_fields,
      .read = x86_pmu_read_selector, .write = x86_pmu_write_selector },
    { MSR_K7_PERFCTR0, "PERFCTR#", X86_PMU_EACH_LEGACY, .is_counter = true,
      .read = x86_pmu_read_counter, .write = x86_pmu_write_counter },
    { MSR_AMD64_PERF_CNTR_GLOBAL_STATUS, "PERF_CNTR_GLOBAL_STATUS",
      .fields = x86_pmu_global_fields, .required_features = X86_PMU_PERFMON_V2,
      .read = x86_pmu_read_global_status,
      .after_read = x86_pmu_record_status_read },
    { MSR_AMD64_PERF_CNTR_GLOBAL_CTL, "PERF_CNTR_GLOBAL_CTL",
      .fields = x86_pmu_global_fields, .flags = PMU_REG_NONZERO_RESET,
      .required_features = X86_PMU_PERFMON_V2,
      .read = x86_pmu_read_global_ctrl, .write = write_global_ctl },
    { MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR, "PERF_CNTR_GLOBAL_STATUS_CLR",
      .flags = PMU_REG_ALIAS, .required_features = X86_PMU_PERFMON_V2,
      .read = x86_pmu_read_zero, .write = x86_pmu_clear_global_status },
    { MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_SET, "PERF_CNTR_GLOBAL_STATUS_SET",
      .flags = PMU_REG_ALIAS, .required_features = X86_PMU_PERFMON_V2,
      .read = x86_pmu_read_zero, .write = set_global_status },
    X86_PMU_DEBUGCTL("DBG_CTL", X86_PMU_EMULATION),
    { }
};

bool x86_pmu_has_svme(X86Pmu *pmu)
{
    return pmu->model->ops == &x86_pmu_amd_ops &&
           (pmu->features & X86_PMU_EMULATION) &&
           (pmu->cpu->env.features[FEAT_8000_0001_ECX] & CPUID_EXT3_SVM);
}

void x86_pmu_update_efer(X86CPU *cpu)
{
    X86Pmu *pmu = cpu->vpmu_state;
    uint64_t svme = cpu->env.efer & MSR_EFER_SVME;

    if (pmu && x86_pmu_has_svme(pmu) && pmu->svme != !!svme) {
        pmu_cpu_begin(&pmu->vcpu);
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "efer", 0, svme);
        pmu->svme = svme;
        x86_pmu_reprogram_counters(pmu);
        pmu_cpu_commit(&pmu->vcpu);
    }
}

/*
 * A selector with HostOnly or GuestOnly counts nothing while EFER.SVME is
 * clear.  This applies only in emulation, because KVM does not notify QEMU when
 * EFER changes.
 */
static bool is_blocked_by_svme(X86Pmu *pmu, unsigned n)
{
    return (pmu->features & X86_PMU_EMULATION) && !pmu->svme &&
           (pmu->state.selector[n] &
            (R_EVTSEL_GUEST_ONLY_MASK | R_EVTSEL_HOST_ONLY_MASK));
}

static PmuEventConfig get_event_config(X86Pmu *pmu, unsigned n)
{
    bool enabled = FIELD_EX64(pmu->state.selector[n], EVTSEL, EN) &&
                   extract64(pmu->state.global_ctrl, n, 1) &&
                   !is_blocked_by_svme(pmu, n);

    return enabled ? pmu->decoded_selector[n] : (PmuEventConfig) { 0 };
}

static PmuCounterStatus get_counter_status(X86Pmu *pmu, unsigned n)
{
    PmuCounterStatus status = x86_pmu_get_selector_status(pmu, n);

    pmu_set_stop_reason(&status,
                        !FIELD_EX64(pmu->state.selector[n], EVTSEL, EN),
                        PMU_RULE_NOT_ENABLED, "its selector lacks EN");
    pmu_set_stop_reason(&status, !extract64(pmu->state.global_ctrl, n, 1),
                        PMU_RULE_NOT_ENABLED,
                        "its bit of PERF_CNTR_GLOBAL_CTL is clear");
    pmu_set_stop_reason(&status, is_blocked_by_svme(pmu, n), PMU_RULE_NONE,
                        "its selector has HOST_ONLY or GUEST_ONLY, and EFER "
                        "lacks SVME");
    return status;
}

static bool handle_overflow(X86Pmu *pmu, uint32_t counters)
{
    bool raises_pmi = x86_pmu_is_pmi_enabled(pmu, counters);

    if (pmu->features & X86_PMU_PERFMON_V2) {
        x86_pmu_set_overflow_flags(pmu, MSR_AMD64_PERF_CNTR_GLOBAL_STATUS,
                                   counters, raises_pmi);
    }
    if (raises_pmi && pmu->has_lbr) {
        x86_pmu_freeze_lbr(pmu);
    }
    return raises_pmi;
}

/*
 * Without PerfMonV2, the guest cannot access the global control, which keeps
 * this value.
 */
static void reset_registers(X86Pmu *pmu)
{
    pmu->state.global_ctrl = x86_pmu_get_general_mask(pmu);
}

static void update_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                         uint32_t regs[4])
{
    if (leaf == 0x80000022 && (pmu->features & X86_PMU_PERFMON_V2)) {
        regs[R_EAX] = CPUID_8000_0022_EAX_PERFMON_V2;
        regs[R_EBX] = pmu->general_count;
    }
}

static bool is_state_valid(X86Pmu *pmu)
{
    const X86PmuState *state = &pmu->state;
    uint64_t general_mask = x86_pmu_get_general_mask(pmu);

    if (pmu->features & X86_PMU_PERFMON_V2) {
        return !(state->global_ctrl & ~general_mask) &&
               !(state->global_status & ~get_status_mask(pmu));
    }
    return state->global_ctrl == general_mask && !state->global_status;
}

const X86PmuOps x86_pmu_amd_ops = {
    .msrs = amd_msrs,
    .get_selector_mask = get_selector_mask,
    .get_event_config = get_event_config,
    .get_counter_status = get_counter_status,
    .handle_overflow = handle_overflow,
    .reset = reset_registers,
    .update_cpuid = update_cpuid,
    .is_state_valid = is_state_valid,
};
