/*
 * AMD's L3 cache and data fabric (DF) counters, from Zen on
 *
 * This follows Linux's arch/x86/events/amd/uncore.c, and perf's tables for the
 * event codes.  The cores of a die share the L3 counters, and those of a
 * package share the DF counters.  Neither unit raises interrupts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "pmu/amd/uncore.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/vmstate.h"

#define MSR_L3_CTL0 0xc0010230
#define MSR_L3_CTR0 0xc0010231
#define MSR_DF_CTL0 0xc0010240
#define MSR_DF_CTR0 0xc0010241

#define COUNTER_WIDTH 48
#define L3_COUNTERS   6

/* PerfMonV2 adds DF counters, whose RDPMC indexes follow those of the L3. */
#define DF_COUNTERS     4
#define DF_MAX_COUNTERS 16
#define RDPMC_DF        6
#define RDPMC_L3        10
#define RDPMC_DF_EXTRA  16

#define CPUID_EXT3_PERFLLC (1U << 28)

FIELD(LEAF_22_EBX, DF_COUNTERS, 10, 6)

/*
 * These fields of the L3 control select the threads and cache slices to count,
 * in family 17h and from family 19h on.
 */
FIELD(L3_17H, SLICES, 48, 4)
FIELD(L3_17H, THREADS, 56, 8)       /* two bits for each of four cores */
FIELD(L3_19H, CORE, 42, 3)
FIELD(L3_19H, ALL_SLICES, 46, 1)
FIELD(L3_19H, ALL_CORES, 47, 1)
FIELD(L3_19H, THREADS, 56, 2)

#define L3_CODE_MASK (R_EVTSEL_EVENT_MASK | R_EVTSEL_UMASK_MASK)
#define L3_CONTROL_MASK \
    (L3_CODE_MASK | R_EVTSEL_EN_MASK | MAKE_64BIT_MASK(42, 22))

/*
 * Bits 6 and up of a DF event number select a port.  All memory is attached to
 * port 0.
 */
#define DF_PORT_MASK (0xc0 | MAKE_64BIT_MASK(32, 2))
#define DF_CODE_MASK                                                        \
    (L3_CODE_MASK | MAKE_64BIT_MASK(24, 4) | MAKE_64BIT_MASK(32, 6) |       \
     MAKE_64BIT_MASK(59, 2))
#define DF_CONTROL_MASK (DF_CODE_MASK | R_EVTSEL_EN_MASK)

static const PmuEventCode l3_events[] = {
    { 0x8001, PMU_EVS_L2_MISS },                    /* l3_request_g1 */
    { 0xff04, PMU_EVS_L2_MISS },                    /* l3_lookup_state */
    { 0x0104, PMU_EVS_LLC_MISS },
    { 0xfe04, PMU_EVS_L2_MISS, PMU_EVS_LLC_MISS },
    { 0x0106, PMU_EVS_LLC_MISS },                   /* l3_comb_clstr_state */
    { }
};

static const PmuEventCode df_events[] = {
    { 0x0003807, PMU_EVS_LLC_MISS },    /* dram_channel_data_controller_0 */
    { 0x700fe1f, PMU_EVS_LLC_MISS },    /* local_processor_read_data_beats */
    { 0x700ff1f, PMU_EV(LLC_STORE_MISS) },
    { }
};

/**
 * AmdUncore: the L3 or DF counters
 * @first_msr: the index of the first control MSR; the others follow at a stride
 *             of 2
 * @control_mask: the implemented bits of a control MSR
 */
typedef struct AmdUncore {
    PmuUnit unit;
    uint32_t first_msr;
    uint64_t control_mask;
    uint64_t control[DF_MAX_COUNTERS];
} AmdUncore;

static void write_control(X86Pmu *pmu, AmdUncore *uncore, unsigned n,
                          uint64_t value)
{
    if (value & ~uncore->control_mask) {
        x86_pmu_report_violation(pmu, PMU_RULE_RESERVED_BITS,
                                 uncore->first_msr + 2 * n, value);
    }
    uncore->control[n] = value & uncore->control_mask;
    pmu_unit_update(&uncore->unit, 0);
}

static void write_counter(AmdUncore *uncore, unsigned n, uint64_t value)
{
    pmu_counter_write(&uncore->unit.bank.counter[n], value);
    pmu_unit_update(&uncore->unit, BIT(n));
}

static AmdUncore *get_l3(X86Pmu *pmu)
{
    return (AmdUncore *)pmu_cpu_find_unit(&pmu->vcpu, x86_amd_l3_unit.ops);
}

static AmdUncore *get_df(X86Pmu *pmu)
{
    return (AmdUncore *)pmu_cpu_find_unit(&pmu->vcpu, x86_amd_fabric_unit.ops);
}

#define DEFINE_ACCESSORS(name)                                              \
    static uint64_t read_##name##_control(X86Pmu *pmu, unsigned n)          \
    {                                                                       \
        return get_##name(pmu)->control[n];                                 \
    }                                                                       \
    static void write_##name##_control(X86Pmu *pmu, unsigned n, uint64_t v) \
    {                                                                       \
        write_control(pmu, get_##name(pmu), n, v);                          \
    }                                                                       \
    static uint64_t read_##name##_counter(X86Pmu *pmu, unsigned n)          \
    {                                                                       \
        return get_##name(pmu)->unit.bank.counter[n].value;                 \
    }                                                                       \
    static void write_##name##_counter(X86Pmu *pmu, unsigned n, uint64_t v) \
    {                                                                       \
        write_counter(get_##name(pmu), n, v);                               \
    }

DEFINE_ACCESSORS(l3)
DEFINE_ACCESSORS(df)

static const PmuField l3_fields[] = {
    PMU_FIELD(EVTSEL, EVENT), PMU_FIELD(EVTSEL, UMASK), PMU_FIELD(EVTSEL, EN),
    PMU_FIELD(L3_19H, CORE), PMU_FIELD(L3_19H, ALL_SLICES),
    PMU_FIELD(L3_19H, ALL_CORES), PMU_FIELD(L3_17H, SLICES),
    PMU_FIELD(L3_17H, THREADS), { }
};

static const PmuField df_fields[] = {
    PMU_FIELD(EVTSEL, EVENT), PMU_FIELD(EVTSEL, UMASK), PMU_FIELD(EVTSEL, EN),
    { "UMASK_HIGH", 24, 4 }, { "EVENT_HIGH", 32, 6 }, { }
};

/*
 * Define the row for @msr_count control or counter MSRs of @unit, starting at
 * number @n.
 */
#define ROW(unit, type, accessor, n, msr_count, ...)                        \
    { MSR_##unit##_##type##0 + 2 * (n), #unit "_PERF_" #type "#",           \
      .stride = 2, .count = (msr_count), .base = (n), .number = (n),        \
      .shared = true, .read = read_##accessor, .write = write_##accessor,   \
      __VA_ARGS__ }

static const X86PmuMsr l3_msrs[] = {
    ROW(L3, CTL, l3_control, 0, L3_COUNTERS, .fields = l3_fields),
    ROW(L3, CTR, l3_counter, 0, L3_COUNTERS, .is_counter = true,
        .rdpmc_index = RDPMC_L3),
    { }
};

static const X86PmuMsr df_msrs[] = {
    ROW(DF, CTL, df_control, 0, DF_COUNTERS, .fields = df_fields),
    ROW(DF, CTR, df_counter, 0, DF_COUNTERS, .is_counter = true,
        .rdpmc_index = RDPMC_DF),
    ROW(DF, CTL, df_control, DF_COUNTERS, DF_MAX_COUNTERS - DF_COUNTERS,
        .fields = df_fields, .required_features = X86_PMU_PERFMON_V2),
    ROW(DF, CTR, df_counter, DF_COUNTERS, DF_MAX_COUNTERS - DF_COUNTERS,
        .is_counter = true, .rdpmc_index = RDPMC_DF_EXTRA,
        .required_features = X86_PMU_PERFMON_V2),
    { }
};

static bool is_19h_or_later(X86Pmu *pmu)
{
    return extract32(pmu->cpu->env.cpuid_version, 20, 8) + 0xf >= 0x19;
}

static bool is_thread_selected(X86Pmu *pmu, uint64_t control)
{
    X86CPUTopoIDs ids = x86_pmu_get_topology_ids(pmu);
    unsigned thread = ids.smt_id % 2;

    if (!is_19h_or_later(pmu)) {
        return FIELD_EX64(control, L3_17H, THREADS) &
               BIT(ids.core_id % 4 * 2 + thread);
    }
    return (FIELD_EX64(control, L3_19H, THREADS) & BIT(thread)) &&
           (FIELD_EX64(control, L3_19H, ALL_CORES) ||
            FIELD_EX64(control, L3_19H, CORE) == ids.core_id % 8);
}

static PmuEventConfig get_l3_event_config(PmuUnit *unit, PmuCpu *member,
                                          unsigned n)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(member);
    uint64_t control = ((AmdUncore *)unit)->control[n];
    const PmuEventCode *event = pmu_event_find_code(l3_events,
                                                    control & L3_CODE_MASK);
    uint64_t all_slices = is_19h_or_later(pmu) ? R_L3_19H_ALL_SLICES_MASK
                                               : R_L3_17H_SLICES_MASK;

    if (!FIELD_EX64(control, EVTSEL, EN) || !is_thread_selected(pmu, control)) {
        return (PmuEventConfig) { 0 };
    }
    /* The simulated cache has no slices, so all of them must be selected. */
    if (!event || (~control & all_slices)) {
        pmu_unit_report_unmodelled(member, "MSR", MSR_L3_CTL0 + 2 * n,
                                   control & L3_CODE_MASK);
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { event->events, event->minus, PMU_ALL_LEVELS };
}

static PmuEventConfig get_df_event_config(PmuUnit *unit, PmuCpu *member,
                                          unsigned n)
{
    uint64_t control = ((AmdUncore *)unit)->control[n];
    uint64_t code = control & DF_CODE_MASK;
    const PmuEventCode *event = pmu_event_find_code(df_events,
                                                    code & ~DF_PORT_MASK);

    if (FIELD_EX64(control, EVTSEL, EN) && !event) {
        pmu_unit_report_unmodelled(member, "MSR", MSR_DF_CTL0 + 2 * n, code);
    }
    if (!FIELD_EX64(control, EVTSEL, EN) || !event || (code & DF_PORT_MASK)) {
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { event->events, event->minus, PMU_ALL_LEVELS };
}

static PmuCounterStatus get_counter_status(PmuUnit *unit, unsigned n)
{
    uint64_t control = ((AmdUncore *)unit)->control[n];
    PmuCounterStatus status = { .selection = control & ~R_EVTSEL_EN_MASK };

    pmu_set_stop_reason(&status, !FIELD_EX64(control, EVTSEL, EN),
                        PMU_RULE_NOT_ENABLED, "its control lacks EN");
    return status;
}

static PmuCounterStatus get_l3_counter_status(PmuUnit *unit, unsigned n)
{
    uint64_t control = ((AmdUncore *)unit)->control[n];
    PmuCounterStatus status = get_counter_status(unit, n);

    pmu_set_stop_reason(&status, !FIELD_EX64(control, L3_17H, THREADS),
                        PMU_RULE_NOT_ENABLED, "its control selects no thread");
    return status;
}

static void init_uncore(PmuUnit *unit, unsigned counters, uint32_t first_msr,
                        uint64_t control_mask)
{
    pmu_bank_init(&unit->bank, counters,
                  pmu_make_wrapping_format(COUNTER_WIDTH));
    ((AmdUncore *)unit)->first_msr = first_msr;
    ((AmdUncore *)unit)->control_mask = control_mask;
}

static void init_l3(PmuUnit *unit, PmuCpu *first)
{
    init_uncore(unit, L3_COUNTERS, MSR_L3_CTL0, L3_CONTROL_MASK);
}

static void init_df(PmuUnit *unit, PmuCpu *first)
{
    bool is_v2 = x86_pmu_from_vcpu(first)->features & X86_PMU_PERFMON_V2;

    init_uncore(unit, is_v2 ? DF_MAX_COUNTERS : DF_COUNTERS, MSR_DF_CTL0,
                DF_CONTROL_MASK);
}

static void reset_uncore(PmuUnit *unit)
{
    memset(((AmdUncore *)unit)->control, 0, sizeof_field(AmdUncore, control));
}

/* Omit an unused unit, so that the stream equals that of a CPU without it. */
static bool is_vmstate_needed(void *opaque)
{
    const AmdUncore *uncore = opaque;
    uint64_t nonzero_bits = 0;

    for (unsigned n = 0; n < uncore->unit.bank.size; n++) {
        nonzero_bits |= uncore->control[n] | uncore->unit.bank.counter[n].value;
    }
    return nonzero_bits;
}

static int restore_unit(void *opaque, int version_id)
{
    AmdUncore *uncore = opaque;

    for (unsigned n = 0; n < uncore->unit.bank.size; n++) {
        if (uncore->control[n] & ~uncore->control_mask) {
            return -EINVAL;
        }
    }
    pmu_unit_post_load(&uncore->unit);
    return 0;
}

#define UNCORE_VMSTATE(section_name, counters) {                            \
    .name = (section_name),                                                 \
    .version_id = 1,                                                        \
    .minimum_version_id = 1,                                                \
    .needed = is_vmstate_needed,                                            \
    .post_load = restore_unit,                                              \
    .fields = (const VMStateField[]) {                                      \
        VMSTATE_PMU_BANK(unit.bank, AmdUncore),                             \
        VMSTATE_UINT64_SUB_ARRAY(control, AmdUncore, 0, counters),          \
        VMSTATE_END_OF_LIST()                                               \
    },                                                                      \
}

static const VMStateDescription vmstate_l3 =
    UNCORE_VMSTATE("vpmu-amd-l3", L3_COUNTERS);
static const VMStateDescription vmstate_df =
    UNCORE_VMSTATE("vpmu-amd-fabric", DF_MAX_COUNTERS);

static const PmuUnitOps l3_ops = {
    .name = "l3",
    .scope = PMU_SCOPE_DIE,
    .size = sizeof(AmdUncore),
    .vmsd = &vmstate_l3,
    .init = init_l3,
    .reset = reset_uncore,
    .get_event_config = get_l3_event_config,
    .get_counter_status = get_l3_counter_status,
};

static const PmuUnitOps df_ops = {
    .name = "fabric",
    .scope = PMU_SCOPE_PACKAGE,
    .size = sizeof(AmdUncore),
    .vmsd = &vmstate_df,
    .init = init_df,
    .reset = reset_uncore,
    .get_event_config = get_df_event_config,
    .get_counter_status = get_counter_status,
};

static void update_df_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                            uint32_t regs[4])
{
    if (leaf == 0x80000022 && (pmu->features & X86_PMU_PERFMON_V2)) {
        regs[R_EBX] = FIELD_DP32(regs[R_EBX], LEAF_22_EBX, DF_COUNTERS,
                                 DF_MAX_COUNTERS);
    }
}

/* Linux needs the topology extensions to find the cores that share a unit. */
const X86PmuUnitType x86_amd_l3_unit = {
    .ops = &l3_ops,
    .msrs = l3_msrs,
    .required_cpuid_flags = CPUID_EXT3_TOPOEXT,
    .advertised_cpuid_flags = CPUID_EXT3_PERFLLC,
};

const X86PmuUnitType x86_amd_fabric_unit = {
    .ops = &df_ops,
    .msrs = df_msrs,
    .required_cpuid_flags = CPUID_EXT3_TOPOEXT,
    .advertised_cpuid_flags = CPUID_EXT3_PERFNB,
    .update_cpuid = update_df_cpuid,
};
