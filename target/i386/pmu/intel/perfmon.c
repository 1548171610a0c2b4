/*
 * Intel's architectural performance monitoring, versions 2 to 5
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under
 * "Architectural Performance Monitoring", and volume 4 under "Architectural
 * MSRs".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/branches.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/bts.h"
#include "pmu/intel/misc-enable.h"
#include "pmu/intel/pebs.h"
#include "pmu/intel/perfmon.h"
#include "pmu/intel/registers.h"

#define MSR_OFFCORE_RSP0            0x1a6
#define MSR_PERF_GLOBAL_STATUS_SET  0x391
#define MSR_PERF_GLOBAL_INUSE       0x392
#define MSR_A_PMC0                  0x4c1

#define BTS_CONTROL_MASK                                                    \
    (R_DEBUGCTL_TR_MASK | R_DEBUGCTL_BTS_MASK | R_DEBUGCTL_BTINT_MASK |     \
     R_DEBUGCTL_BTS_OFF_OS_MASK | R_DEBUGCTL_BTS_OFF_USR_MASK)

/*
 * The following are the fields of one counter's nibble in IA32_FIXED_CTR_CTRL.
 */
FIELD(FIXED, OS, 0, 1)
FIELD(FIXED, USR, 1, 1)
FIELD(FIXED, ANY, 2, 1)
FIELD(FIXED, PMI, 3, 1)

FIELD(INUSE, PMI, 63, 1)

/* The following are the fields of CPUID leaf 0AH. */
FIELD(LEAF_A_EAX, VERSION, 0, 8)
FIELD(LEAF_A_EAX, GENERAL, 8, 8)
FIELD(LEAF_A_EAX, WIDTH, 16, 8)
FIELD(LEAF_A_EAX, EVENTS, 24, 8)
FIELD(LEAF_A_EDX, FIXED, 0, 5)
FIELD(LEAF_A_EDX, WIDTH, 5, 8)
FIELD(LEAF_A_EDX, NO_ANY_THREAD, 15, 1)

/*
 * CPUID reports this many architectural events before version 5, which adds
 * TOPDOWN.SLOTS.
 */
#define ARCHITECTURAL_EVENTS 7

static const PmuEventSet fixed_events[] = {
    PMU_EV(INSN), PMU_EV(CYCLE), PMU_EV(REFERENCE), PMU_EV(CYCLE),
};

static unsigned get_version(X86Pmu *pmu)
{
    if (pmu->features & X86_PMU_V4) {
        return pmu->features & X86_PMU_V5 ? 5 : 4;
    }
    return pmu->features & X86_PMU_ANY_THREAD ? 3 : 2;
}

static uint32_t get_fixed_control(X86Pmu *pmu, unsigned n)
{
    return extract64(pmu->state.fixed_ctrl, n * 4, 4);
}

static bool has_any_thread(X86Pmu *pmu)
{
    return pmu->features & X86_PMU_ANY_THREAD;
}

static bool has_adaptive_pebs(X86Pmu *pmu)
{
    return (pmu->features & X86_PMU_PRECISE) && pmu->model->pebs_format >= 4;
}

static uint64_t get_selector_mask(X86Pmu *pmu)
{
    bool has_tsx = pmu->cpu->env.features[FEAT_7_0_EBX] &
                   (CPUID_7_0_EBX_HLE | CPUID_7_0_EBX_RTM);

    return (UINT32_MAX & ~(has_any_thread(pmu) ? 0 : R_EVTSEL_ANY_MASK)) |
           (has_adaptive_pebs(pmu) ? R_EVTSEL_ADAPTIVE_MASK : 0) |
           (has_tsx ? R_EVTSEL_TSX_MASK : 0);
}

static uint64_t get_counter_mask(X86Pmu *pmu)
{
    return MAKE_64BIT_MASK(0, pmu->width);
}

static uint64_t get_fixed_ctrl_mask(X86Pmu *pmu)
{
    uint64_t counter_mask =
        (has_any_thread(pmu) ? 0xf : 0xf & ~R_FIXED_ANY_MASK) |
        (has_adaptive_pebs(pmu) ? X86_PMU_FIXED_ADAPTIVE(0) : 0);

    return counter_mask * extract32(0x1111, 0, 4 * pmu->fixed_count);
}

static uint64_t get_global_ctrl_mask(X86Pmu *pmu)
{
    return x86_intel_get_global_bits(pmu, BIT(pmu->vcpu.bank.size) - 1) |
           (get_version(pmu) >= 5 ? R_GLOBAL_METRICS_MASK : 0);
}

static uint64_t get_status_set_mask(X86Pmu *pmu)
{
    uint64_t mask = get_global_ctrl_mask(pmu) | R_GLOBAL_OVF_BUFFER_MASK;

    if (get_version(pmu) >= 3) {
        mask |= R_GLOBAL_OVF_UNCORE_MASK;
    }
    if (get_version(pmu) >= 4) {
        mask |= R_GLOBAL_TRACE_TOPA_PMI_MASK | R_GLOBAL_LBR_FRZ_MASK |
                R_GLOBAL_CTR_FRZ_MASK | R_GLOBAL_ASCI_MASK;
    }
    return mask;
}

static uint64_t get_status_clear_mask(X86Pmu *pmu)
{
    return get_status_set_mask(pmu) | R_GLOBAL_COND_CHANGED_MASK;
}

static uint64_t get_debugctl_mask(X86Pmu *pmu)
{
    return R_DEBUGCTL_FREEZE_PERFMON_ON_PMI_MASK |
           (pmu->features & X86_PMU_PRECISE ? BTS_CONTROL_MASK : 0) |
           (pmu->model->units[0] ? R_DEBUGCTL_UNCORE_PMI_MASK : 0);
}

static uint64_t read_fixed_counter(X86Pmu *pmu, unsigned n)
{
    return x86_pmu_read_counter(pmu, pmu->general_count + n);
}

static void write_fixed_counter(X86Pmu *pmu, unsigned n, uint64_t value)
{
    x86_pmu_write_counter(pmu, pmu->general_count + n, value);
}

static uint64_t read_fixed_ctrl(X86Pmu *pmu, unsigned n)
{
    return pmu->state.fixed_ctrl;
}

static void write_fixed_ctrl(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.fixed_ctrl = value;
}

static void write_global_ctrl(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.global_ctrl = value;
}

static void set_global_status(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.global_status |= value;
}

static bool is_pmi_enabled(X86Pmu *pmu, uint32_t counters)
{
    PMU_FOREACH(n, counters >> pmu->general_count) {
        if (FIELD_EX32(get_fixed_control(pmu, n), FIXED, PMI)) {
            return true;
        }
    }
    return x86_pmu_is_pmi_enabled(pmu, counters);
}

static uint64_t read_global_inuse(X86Pmu *pmu, unsigned unused)
{
    uint32_t all_counters = MAKE_64BIT_MASK(0, pmu->vcpu.bank.size);
    uint32_t used_counters = 0;

    PMU_FOREACH(n, all_counters) {
        if (n < pmu->general_count
            ? FIELD_EX64(pmu->state.selector[n], EVTSEL, EVENT)
            : get_fixed_control(pmu, n - pmu->general_count) &
              (R_FIXED_OS_MASK | R_FIXED_USR_MASK)) {
            used_counters |= 1u << n;
        }
    }
    return FIELD_DP64(x86_intel_get_global_bits(pmu, used_counters), INUSE, PMI,
                      is_pmi_enabled(pmu, all_counters) ||
                          x86_pebs_get_enabled_counters(pmu));
}

static uint64_t read_capabilities(X86Pmu *pmu, unsigned n)
{
    const X86PmuModel *model = pmu->model;
    uint64_t value = R_PERF_CAPABILITIES_FW_WRITE_MASK |
        (has_adaptive_pebs(pmu) ? R_PERF_CAPABILITIES_PEBS_BASELINE_MASK : 0) |
        (get_version(pmu) >= 5 ? R_PERF_CAPABILITIES_METRICS_MASK : 0);

    if (pmu->features & X86_PMU_PRECISE) {
        value = FIELD_DP64(value, PERF_CAPABILITIES, PEBS_FORMAT,
                           model->pebs_format) |
                R_PERF_CAPABILITIES_PEBS_TRAP_MASK |
                R_PERF_CAPABILITIES_PEBS_REGISTERS_MASK;
    }
    return FIELD_DP64(value, PERF_CAPABILITIES, LBR_FORMAT, model->lbr.format);
}

static uint64_t read_offcore(X86Pmu *pmu, unsigned n)
{
    return pmu->state.offcore[n];
}

static void write_offcore(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.offcore[n] = value;
    x86_pmu_decode_selectors(pmu);
}

static const PmuField fixed_ctrl_fields[] = {
    { "OS0", 0, 1 }, { "USR0", 1, 1 }, { "ANY0", 2, 1 }, { "PMI0", 3, 1 },
    { "OS1", 4, 1 }, { "USR1", 5, 1 }, { "ANY1", 6, 1 }, { "PMI1", 7, 1 },
    { "OS2", 8, 1 }, { "USR2", 9, 1 }, { "ANY2", 10, 1 }, { "PMI2", 11, 1 },
    { "OS3", 12, 1 }, { "USR3", 13, 1 }, { "PMI3", 15, 1 },
    { "ADAPTIVE0", 32, 1 }, { "ADAPTIVE1", 36, 1 }, { "ADAPTIVE2", 40, 1 },
    { "ADAPTIVE3", 44, 1 }, { }
};

static const PmuField capabilities_fields[] = {
    PMU_FIELD(PERF_CAPABILITIES, LBR_FORMAT),
    PMU_FIELD(PERF_CAPABILITIES, PEBS_FORMAT),
    PMU_FIELD(PERF_CAPABILITIES, FW_WRITE),
    PMU_FIELD(PERF_CAPABILITIES, PEBS_BASELINE),
    PMU_FIELD(PERF_CAPABILITIES, METRICS), { }
};

static const X86PmuMsr intel_msrs[] = {
    { MSR_CORE_PERF_GLOBAL_CTRL, "IA32_PERF_GLOBAL_CTRL",
      .fields = x86_pmu_global_fields, .flags = PMU_REG_NONZERO_RESET,
      .read = x86_pmu_read_global_ctrl, .write = write_global_ctrl,
      .get_write_mask = get_global_ctrl_mask },
    { MSR_P6_EVNTSEL0, "IA32_PERFEVTSEL#", X86_PMU_EACH_GENERAL,
      .fields = x86_intel_selector_fields,
      .read = x86_pmu_read_selector, .write = x86_pmu_write_selector,
      .get_write_mask = get_selector_mask },
    { MSR_P6_PERFCTR0, "IA32_PMC#", X86_PMU_EACH_GENERAL, .is_counter = true,
      .read = x86_pmu_read_counter, .write = x86_pmu_write_counter_32 },
    { MSR_A_PMC0, "IA32_A_PMC#", X86_PMU_EACH_GENERAL, .is_counter = true,
      .flags = PMU_REG_ALIAS | PMU_REG_RESTORABLE,
      .required_features = X86_PMU_FULL_WIDTH, .read = x86_pmu_read_counter,
      .write = x86_pmu_write_counter, .get_write_mask = get_counter_mask },
    { MSR_CORE_PERF_FIXED_CTR0, "IA32_FIXED_CTR#", X86_PMU_EACH_FIXED,
      .is_counter = true, .read = read_fixed_counter,
      .write = write_fixed_counter, .get_write_mask = get_counter_mask },
    { MSR_CORE_PERF_FIXED_CTR_CTRL, "IA32_FIXED_CTR_CTRL",
      .fields = fixed_ctrl_fields,
      .read = read_fixed_ctrl, .write = write_fixed_ctrl,
      .get_write_mask = get_fixed_ctrl_mask },
    { MSR_CORE_PERF_GLOBAL_STATUS, "IA32_PERF_GLOBAL_STATUS",
      .fields = x86_pmu_global_fields, .read = x86_pmu_read_global_status,
      .after_read = x86_pmu_record_status_read },
    { MSR_CORE_PERF_GLOBAL_OVF_CTRL, "IA32_PERF_GLOBAL_OVF_CTRL",
      .flags = PMU_REG_ALIAS,
      .read = x86_pmu_read_zero, .write = x86_pmu_clear_global_status,
      .get_write_mask = get_status_clear_mask },
    { MSR_PERF_GLOBAL_STATUS_SET, "IA32_PERF_GLOBAL_STATUS_SET",
      .flags = PMU_REG_ALIAS, .required_features = X86_PMU_V4,
      .read = x86_pmu_read_zero, .write = set_global_status,
      .get_write_mask = get_status_set_mask },
    { MSR_PERF_GLOBAL_INUSE, "IA32_PERF_GLOBAL_INUSE",
      .required_features = X86_PMU_V4, .read = read_global_inuse },
    { MSR_IA32_PERF_CAPABILITIES, "IA32_PERF_CAPABILITIES",
      .fields = capabilities_fields, .required_features = X86_PMU_FULL_WIDTH,
      .read = read_capabilities },
    X86_PMU_DEBUGCTL("IA32_DEBUGCTL", 0),
    X86_PMU_MISC_ENABLE(X86_PMU_EMULATION),
    { MSR_OFFCORE_RSP0, "MSR_OFFCORE_RSP_#", X86_PMU_EACH_OFFCORE,
      .read = read_offcore, .write = write_offcore },
    { }
};

static PmuEventConfig get_event_config(X86Pmu *pmu, unsigned n)
{
    const X86PmuState *state = &pmu->state;
    uint32_t control;

    if (!(state->global_ctrl & x86_intel_get_global_bits(pmu, 1u << n)) ||
        FIELD_EX64(state->global_status, GLOBAL, CTR_FRZ)) {
        return (PmuEventConfig) { 0 };
    }
    if (n < pmu->general_count) {
        return FIELD_EX64(state->selector[n], EVTSEL, EN)
                   ? pmu->decoded_selector[n]
                   : (PmuEventConfig) { 0 };
    }

    control = get_fixed_control(pmu, n - pmu->general_count);
    return (PmuEventConfig) {
        .events = fixed_events[n - pmu->general_count],
        .levels = x86_pmu_make_level_mask(FIELD_EX32(control, FIXED, OS),
                                          FIELD_EX32(control, FIXED, USR)),
        .slots = n - pmu->general_count == X86_PMU_FIXED_SLOTS
                     ? pmu->model->slots
                     : 0,
    };
}

static PmuCounterStatus get_counter_status(X86Pmu *pmu, unsigned n)
{
    const X86PmuState *state = &pmu->state;
    PmuCounterStatus status = { 0 };

    if (n < pmu->general_count) {
        status = x86_pmu_get_selector_status(pmu, n);
        pmu_set_stop_reason(&status,
                            !FIELD_EX64(state->selector[n], EVTSEL, EN),
                            PMU_RULE_NOT_ENABLED, "its selector lacks EN");
    } else {
        status.selection = get_fixed_control(pmu, n - pmu->general_count);
        status.interrupts = FIELD_EX64(status.selection, FIXED, PMI);
        pmu_set_stop_reason(
            &status, !(status.selection & (R_FIXED_OS_MASK | R_FIXED_USR_MASK)),
            PMU_RULE_NO_MODE,
            "IA32_FIXED_CTR_CTRL gives it neither USR nor OS");
    }
    status.reloads = x86_pebs_get_enabled_counters(pmu) & BIT(n);
    pmu_set_stop_reason(
        &status, !(state->global_ctrl & x86_intel_get_global_bits(pmu, BIT(n))),
        PMU_RULE_NOT_ENABLED, "its bit of IA32_PERF_GLOBAL_CTRL is clear");
    pmu_set_stop_reason(&status,
                        FIELD_EX64(state->global_status, GLOBAL, CTR_FRZ),
                        PMU_RULE_NOT_ENABLED,
                        "IA32_PERF_GLOBAL_STATUS has CTR_FRZ");
    return status;
}

static bool handle_overflow(X86Pmu *pmu, uint32_t counters)
{
    X86PmuState *state = &pmu->state;
    bool at_threshold = false;
    uint32_t non_pebs = x86_pebs_handle_overflow(pmu, counters, &at_threshold);
    bool raises_pmi = is_pmi_enabled(pmu, non_pebs);

    x86_pmu_set_overflow_flags(pmu, MSR_CORE_PERF_GLOBAL_STATUS,
                               x86_intel_get_global_bits(pmu, non_pebs),
                               raises_pmi);
    if (!raises_pmi && !at_threshold) {
        return false;
    }

    state->global_status |= at_threshold ? R_GLOBAL_OVF_BUFFER_MASK : 0;
    x86_pmu_freeze_lbr(pmu);
    if (FIELD_EX64(state->debugctl, DEBUGCTL, FREEZE_PERFMON_ON_PMI)) {
        if (get_version(pmu) >= 4) {
            state->global_status |= R_GLOBAL_CTR_FRZ_MASK;
        } else {
            state->global_ctrl = 0;
        }
        x86_pmu_reprogram_counters(pmu);
    }
    return true;
}

/*
 * IA32_PERF_GLOBAL_CTRL resets with the general counters enabled, so that
 * software that predates it can still count.
 */
static void reset_registers(X86Pmu *pmu)
{
    pmu->state.global_ctrl = x86_pmu_get_general_mask(pmu);
}

static void fill_cpuid_leaf_a(X86Pmu *pmu, uint32_t regs[4])
{
    bool is_v5 = get_version(pmu) >= 5;
    uint32_t eax = 0, edx = 0;

    eax = FIELD_DP32(eax, LEAF_A_EAX, VERSION, get_version(pmu));
    eax = FIELD_DP32(eax, LEAF_A_EAX, GENERAL, pmu->general_count);
    eax = FIELD_DP32(eax, LEAF_A_EAX, WIDTH, pmu->width);
    eax = FIELD_DP32(eax, LEAF_A_EAX, EVENTS, ARCHITECTURAL_EVENTS + is_v5);
    edx = FIELD_DP32(edx, LEAF_A_EDX, FIXED, pmu->fixed_count);
    edx = FIELD_DP32(edx, LEAF_A_EDX, WIDTH, pmu->width);
    edx = FIELD_DP32(edx, LEAF_A_EDX, NO_ANY_THREAD,
                     get_version(pmu) >= 4 && !has_any_thread(pmu));
    regs[R_EAX] = eax;
    regs[R_EBX] = 0;
    regs[R_ECX] = is_v5 ? BIT(pmu->fixed_count) - 1 : 0;
    regs[R_EDX] = edx;
}

static void update_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                         uint32_t regs[4])
{
    if (leaf == 1 && (pmu->features & X86_PMU_FULL_WIDTH)) {
        regs[R_ECX] |= CPUID_EXT_PDCM;
    }
    if (leaf == 1 && (pmu->features & X86_PMU_PRECISE)) {
        regs[R_ECX] |= CPUID_EXT_DTES64 | CPUID_EXT_DSCPL;
        regs[R_EDX] |= CPUID_DTS;
    }
    if (leaf == 0xa) {
        fill_cpuid_leaf_a(pmu, regs);
    }
}

static bool is_state_valid(X86Pmu *pmu)
{
    const X86PmuState *state = &pmu->state;

    return !(state->fixed_ctrl & ~get_fixed_ctrl_mask(pmu)) &&
           !(state->global_ctrl & ~get_global_ctrl_mask(pmu)) &&
           !(state->global_status & ~get_status_set_mask(pmu));
}

const X86PmuOps x86_pmu_intel_ops = {
    .msrs = intel_msrs,
    .masks_lvtpc = true,
    .get_selector_mask = get_selector_mask,
    .get_event_config = get_event_config,
    .get_counter_status = get_counter_status,
    .handle_overflow = handle_overflow,
    .reset = reset_registers,
    .update_cpuid = update_cpuid,
    .is_state_valid = is_state_valid,
    .get_debugctl_mask = get_debugctl_mask,
    .configure_branch_trace = x86_bts_configure_ring,
    .precise_msrs = x86_pebs_msrs,
    .update_sampling = x86_pebs_update_sampling,
    .get_slow_load_events = x86_pebs_get_slow_load_events,
};
