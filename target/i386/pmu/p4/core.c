/*
 * The Pentium 4's PMU: counters, overflows and MSRs
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under
 * "Performance Monitoring (Processors Based on Intel NetBurst
 * Microarchitecture)", and the following section on Hyper-Threading.
 *
 * The two threads of a core share every register.  An ESCR selects the threads
 * whose events count, and a CCCR selects the threads that receive the PMI.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/xxhash.h"
#include "migration/vmstate.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/intel/misc-enable.h"
#include "pmu/p4/core.h"
#include "pmu/p4/events.h"
#include "pmu/p4/registers.h"
#include "pmu/trace.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/invalid-count.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/vmstate.h"

#define MSR_P4_COUNTER0     0x300
#define MSR_P4_CCCR0        0x360
#define MSR_P4_PEBS_ENABLE  0x3f1
#define MSR_P4_PEBS_MATRIX  0x3f2

#define CCCR_WRITE_MASK  0xcffff000u
#define ESCR_WRITE_MASK  0x7fffffffu
#define PEBS_ENABLE_MASK 0x07019fffu
#define PEBS_MATRIX_MASK 0x0000001fu
#define ANY_THREAD       3
#define RDPMC_FAST       BIT(31)

static const PmuUnitOps p4_core_ops;

static P4Core *get_core(X86Pmu *pmu)
{
    return container_of(pmu_cpu_find_unit(&pmu->vcpu, &p4_core_ops), P4Core,
                        unit);
}

static unsigned get_thread_index(X86Pmu *pmu)
{
    return pmu->cpu->env.topo_info.threads_per_core > 1 &&
           (pmu->cpu->apic_id & 1);
}

/* Return the counter whose overflow starts counter @n in cascade mode. */
static unsigned get_cascade_source(unsigned n)
{
    return n < 16 ? n ^ 2 : n - 2;
}

static bool is_counter_enabled(const P4Core *core, unsigned n)
{
    return FIELD_EX32(core->cccr[n], CCCR, ENABLE) ||
           (FIELD_EX32(core->cccr[n], CCCR, CASCADE) &&
            FIELD_EX32(core->cccr[get_cascade_source(n)], CCCR, OVF));
}

/*
 * Convert the threshold fields of @cccr to those of an event selector.  A CCCR
 * tests for more than THRESHOLD events, and a selector for at least CMASK.
 */
static uint64_t convert_threshold(uint32_t cccr)
{
    uint64_t selector = 0;

    if (FIELD_EX32(cccr, CCCR, COMPARE)) {
        selector = FIELD_DP64(selector, EVTSEL, CMASK,
                              FIELD_EX32(cccr, CCCR, THRESHOLD) + 1);
        selector = FIELD_DP64(selector, EVTSEL, INV,
                              FIELD_EX32(cccr, CCCR, COMPLEMENT));
        selector = FIELD_DP64(selector, EVTSEL, EDGE,
                              FIELD_EX32(cccr, CCCR, EDGE));
    }
    return selector;
}

static PmuEventConfig get_event_config(PmuUnit *unit, PmuCpu *member,
                                       unsigned n)
{
    const P4Core *core = container_of(unit, P4Core, unit);
    uint32_t cccr = core->cccr[n];
    uint32_t msr = p4_find_escr(n, FIELD_EX32(cccr, CCCR, ESCR_SELECT));
    unsigned thread = get_thread_index(x86_pmu_from_vcpu(member));
    PmuEventConfig config = { 0 };
    unsigned rings;

    if (!msr || !is_counter_enabled(core, n)) {
        return config;
    }
    /*
     * An ESCR without ring bits never exceeds the threshold, so its complement
     * counts every cycle in every ring.  Linux programs its second cycle
     * counter in this way.
     */
    if (!FIELD_EX32(p4_get_escr(core, msr), ESCR, RINGS) &&
        FIELD_EX64(convert_threshold(cccr), EVTSEL, INV) &&
        !FIELD_EX32(cccr, CCCR, EDGE) &&
        thread == (FIELD_EX32(cccr, CCCR, PMI) == BIT(1))) {
        return (PmuEventConfig) { PMU_EV(CYCLE), 0, PMU_ALL_LEVELS };
    }
    rings = extract32(p4_get_escr(core, msr), thread ? 0 : 2, 2);
    if (!rings) {
        return config;
    }
    if (FIELD_EX32(cccr, CCCR, ACTIVE_THREAD) != ANY_THREAD ||
        !p4_decode_escr(core, msr, &config) ||
        !x86_pmu_apply_threshold(&config, convert_threshold(cccr))) {
        /* Report the ESCR and CCCR in the format of Linux's raw events. */
        pmu_cpu_report_unmodelled(member, "MSR", msr,
                                  deposit64(cccr, 32, 32,
                                            p4_get_escr(core, msr)));
        config = (PmuEventConfig) { .has_selection = true };
    }
    config.levels = x86_pmu_make_level_mask(rings & 2, rings & 1);
    return config;
}

static PmuCounterStatus get_counter_status(PmuUnit *unit, unsigned n)
{
    const P4Core *core = container_of(unit, P4Core, unit);
    uint32_t cccr = core->cccr[n];
    uint32_t msr = p4_find_escr(n, FIELD_EX32(cccr, CCCR, ESCR_SELECT));
    uint32_t escr = msr ? p4_get_escr(core, msr) : 0;
    PmuCounterStatus status = {
        .interrupts = FIELD_EX32(cccr, CCCR, PMI),
        .cascades = FIELD_EX32(core->cccr[get_cascade_source(n)], CCCR,
                               CASCADE) ||
                    ((n == 14 || n == 15) &&
                     FIELD_EX32(core->cccr[n + 2], CCCR, CASCADE)),
    };

    cccr &= ~(R_CCCR_ENABLE_MASK | R_CCCR_OVF_MASK);
    if (cccr && FIELD_EX32(escr, ESCR, EVENT)) {
        status.selection = deposit64(cccr, 32, 32, escr);
    }
    pmu_set_stop_reason(&status, !is_counter_enabled(core, n),
                        FIELD_EX32(cccr, CCCR, CASCADE) ? PMU_RULE_NONE
                                                        : PMU_RULE_NOT_ENABLED,
                        "its CCCR lacks ENABLE");
    pmu_set_stop_reason(&status, !msr, PMU_RULE_NONE,
                        "its CCCR selects an ESCR that does not reach it");
    pmu_set_stop_reason(&status, !FIELD_EX32(escr, ESCR, RINGS) &&
                                 !FIELD_EX64(convert_threshold(cccr), EVTSEL,
                                             INV),
                        PMU_RULE_NO_MODE, "its ESCR has neither USR nor OS");
    return status;
}

static bool is_pmi_enabled(const P4Core *core, unsigned n, X86Pmu *pmu)
{
    return FIELD_EX32(core->cccr[n], CCCR, PMI) & BIT(get_thread_index(pmu));
}

static void handle_overflow(PmuUnit *unit, uint32_t counters)
{
    P4Core *core = container_of(unit, P4Core, unit);

    for (unsigned i = 0; pmu_unit_get_member(unit, i); i++) {
        X86Pmu *pmu = x86_pmu_from_vcpu(pmu_unit_get_member(unit, i));
        bool raises_pmi = false;

        PMU_FOREACH(n, counters) {
            raises_pmi |= is_pmi_enabled(core, n, pmu);
            if (is_pmi_enabled(core, n, pmu) &&
                (core->cccr[n] & (R_CCCR_OVF_MASK | R_CCCR_FORCE_OVF_MASK)) ==
                R_CCCR_OVF_MASK) {
                x86_pmu_report_violation(pmu, PMU_RULE_UNACKNOWLEDGED,
                                         MSR_P4_CCCR0 + n, core->cccr[n]);
            }
        }
        if (raises_pmi) {
            pmu_cpu_raise_pmi(&pmu->vcpu);
        }
    }
    PMU_FOREACH(n, counters) {
        core->cccr[n] |= R_CCCR_OVF_MASK;
    }
}

static bool is_pmi_asserted(X86Pmu *pmu)
{
    const P4Core *core = get_core(pmu);

    for (unsigned n = 0; n < P4_COUNTER_COUNT; n++) {
        if (FIELD_EX32(core->cccr[n], CCCR, OVF) &&
            is_pmi_enabled(core, n, pmu)) {
            return true;
        }
    }
    return false;
}

/* With FORCE_OVF the overflow mask is 0, so that every event overflows. */
static void update_overflow_masks(P4Core *core)
{
    for (unsigned n = 0; n < P4_COUNTER_COUNT; n++) {
        PmuCounterFormat *shape = &core->unit.bank.counter[n].format;

        shape->overflow_mask = FIELD_EX32(core->cccr[n], CCCR, FORCE_OVF)
                               ? 0 : shape->mask;
    }
}

static P4WriteHistory *get_write_history(X86Pmu *pmu)
{
    return &get_core(pmu)->writes[get_thread_index(pmu)];
}

/*
 * Return true if the write of @value to counter @n must be ignored.  To work
 * around an erratum, Linux writes each period twice in a row.  Since Linux 6.1
 * the second write has the previous period, or initially 0, which corrupts
 * every count on hardware.  Only that exact pattern is detected.
 */
static bool is_stale_rewrite(X86Pmu *pmu, unsigned n, uint64_t value)
{
    P4WriteHistory *writes = get_write_history(pmu);
    bool is_rewrite = writes->latest == n + 1;

    writes->latest = 0;
    if (is_rewrite && value == writes->last[n]) {
        return false;
    }
    if (is_rewrite && value == writes->before[n]) {
        x86_pmu_report_violation(pmu, PMU_RULE_STALE_REWRITE,
                                 MSR_P4_COUNTER0 + n, value);
        return pmu_cpu_has_quirk(&pmu->vcpu, X86_PMU_QUIRK_STALE_REWRITE);
    }
    /* A driver writes a period as a negative value. */
    if (extract64(value, pmu->width - 1, 1)) {
        writes->before[n] = writes->last[n];
        writes->last[n] = value;
        writes->latest = n + 1;
    }
    return false;
}

static uint64_t read_counter(X86Pmu *pmu, unsigned n)
{
    get_write_history(pmu)->latest = 0;
    get_core(pmu)->unread_mask &= ~BIT(n);
    return get_core(pmu)->unit.bank.counter[n].value;
}

static void write_counter(X86Pmu *pmu, unsigned n, uint64_t value)
{
    if (!is_stale_rewrite(pmu, n, value)) {
        pmu_counter_write(&get_core(pmu)->unit.bank.counter[n], value);
        pmu_unit_update(&get_core(pmu)->unit, BIT(n));
    }
}

/*
 * Return a nonzero hash of what counter @n counts on the thread of @pmu, or 0
 * if it is disabled or has no event there.
 */
static uint32_t hash_selection(X86Pmu *pmu, unsigned n)
{
    const P4Core *core = get_core(pmu);
    uint32_t msr = p4_find_escr(n,
                                FIELD_EX32(core->cccr[n], CCCR, ESCR_SELECT));
    uint32_t escr = msr ? p4_get_escr(core, msr) : 0;
    unsigned rings = extract32(escr, get_thread_index(pmu) ? 0 : 2, 2);
    bool tagged = msr && p4_uses_replay_tags(core, msr);

    if (!FIELD_EX32(core->cccr[n], CCCR, ENABLE) || !rings) {
        return 0;
    }
    return qemu_xxhash6(FIELD_DP32(escr, ESCR, RINGS, rings), msr,
                        tagged ? core->pebs_enable : 0,
                        tagged ? core->pebs_matrix : 0) | 1;
}

/*
 * Write @value to the register @control, and detect a shared counter.  Linux's
 * driver can schedule two events on one counter or ESCR.  The second event then
 * overwrites the first, and the driver reports its count for both.
 */
static void write_control(X86Pmu *pmu, uint32_t *control, uint32_t value)
{
    P4Core *core = get_core(pmu);
    uint32_t old_selection[P4_COUNTER_COUNT];

    for (unsigned n = 0; n < P4_COUNTER_COUNT; n++) {
        old_selection[n] = hash_selection(pmu, n);
    }
    *control = value;
    for (unsigned n = 0; n < P4_COUNTER_COUNT; n++) {
        uint32_t selection = hash_selection(pmu, n);

        if (selection && !old_selection[n]) {
            core->unread_mask |= BIT(n);
        } else if (selection && selection != old_selection[n] &&
                   (core->unread_mask & BIT(n))) {
            pmu_report_invalid_count(PMU_INVALID_COUNT_CAUSE_SHARED_COUNTER);
        }
    }
    get_write_history(pmu)->latest = 0;
    update_overflow_masks(core);
}

#define DEFINE_CONTROL(name, lvalue, mask, counters)                        \
    static uint64_t read_##name(X86Pmu *pmu, unsigned n)                    \
    {                                                                       \
        return get_core(pmu)->lvalue;                                       \
    }                                                                       \
                                                                            \
    static void write_##name(X86Pmu *pmu, unsigned n, uint64_t value)       \
    {                                                                       \
        write_control(pmu, &get_core(pmu)->lvalue, value);                  \
        pmu_unit_update(&get_core(pmu)->unit, counters);                    \
    }                                                                       \
                                                                            \
    static uint64_t get_##name##_mask(X86Pmu *pmu)                          \
    {                                                                       \
        return mask;                                                        \
    }

DEFINE_CONTROL(cccr, cccr[n], CCCR_WRITE_MASK, BIT(n))
DEFINE_CONTROL(escr, escr[n], ESCR_WRITE_MASK, 0)
DEFINE_CONTROL(pebs, pebs_enable, PEBS_ENABLE_MASK, 0)
DEFINE_CONTROL(matrix, pebs_matrix, PEBS_MATRIX_MASK, 0)

#define ACCESS(name)                                                        \
    .shared = true, .read = read_##name, .write = write_##name,             \
    .get_write_mask = get_##name##_mask
#define ESCRS(name, first, _number, _count)                                 \
    { first, "MSR_" name "_ESCR#", .number = (_number), .count = (_count),  \
      .base = (first) - P4_FIRST_ESCR, .fields = escr_fields,               \
      .flags = PMU_REG_SPARSE, ACCESS(escr) }
#define PAIR(name, first) ESCRS(name, first, 0, 2)
#define CCCRS(name, first, _count)                                          \
    { MSR_P4_CCCR0 + (first), "MSR_" name "_CCCR#", .count = (_count),      \
      .base = (first), .fields = cccr_fields, .flags = PMU_REG_SPARSE,      \
      ACCESS(cccr) }
#define COUNTERS(name, first, _count)                                       \
    { MSR_P4_COUNTER0 + (first), "MSR_" name "_COUNTER#",                   \
      .count = (_count), .base = (first), .is_counter = true,               \
      .flags = PMU_REG_SPARSE, .shared = true, .read = read_counter,        \
      .write = write_counter }

static const PmuField escr_fields[] = {
    { "T1_USR", 0, 1 }, { "T1_OS", 1, 1 }, { "T0_USR", 2, 1 },
    { "T0_OS", 3, 1 }, { "TAG_ENABLE", 4, 1 }, { "TAG_VALUE", 5, 4 },
    PMU_FIELD(ESCR, MASK), PMU_FIELD(ESCR, EVENT), { }
};

static const PmuField cccr_fields[] = {
    PMU_FIELD(CCCR, ENABLE), PMU_FIELD(CCCR, ESCR_SELECT),
    PMU_FIELD(CCCR, ACTIVE_THREAD), PMU_FIELD(CCCR, COMPARE),
    PMU_FIELD(CCCR, COMPLEMENT), PMU_FIELD(CCCR, THRESHOLD),
    PMU_FIELD(CCCR, EDGE), PMU_FIELD(CCCR, FORCE_OVF), { "OVF_PMI_T0", 26, 1 },
    { "OVF_PMI_T1", 27, 1 }, PMU_FIELD(CCCR, CASCADE), PMU_FIELD(CCCR, OVF), { }
};

static const X86PmuMsr p4_msrs[] = {
    CCCRS("BPU", 0, 4), CCCRS("MS", 4, 4), CCCRS("FLAME", 8, 4),
    CCCRS("IQ", 12, 6),
    COUNTERS("BPU", 0, 4), COUNTERS("MS", 4, 4), COUNTERS("FLAME", 8, 4),
    COUNTERS("IQ", 12, 6),
    PAIR("BSU", 0x3a0), PAIR("FSB", 0x3a2), PAIR("FIRM", 0x3a4),
    PAIR("FLAME", 0x3a6), PAIR("DAC", 0x3a8), PAIR("MOB", 0x3aa),
    PAIR("PMH", 0x3ac), PAIR("SAAT", 0x3ae), PAIR("U2L", 0x3b0),
    PAIR("BPU", 0x3b2), PAIR("IS", 0x3b4), PAIR("ITLB", 0x3b6),
    PAIR("CRU", 0x3b8), PAIR("IQ", 0x3ba), PAIR("RAT", 0x3bc),
    ESCRS("SSU", 0x3be, 0, 1), PAIR("MS", 0x3c0), PAIR("TBPU", 0x3c2),
    PAIR("TC", 0x3c4), PAIR("IX", 0x3c8), PAIR("ALF", 0x3ca),
    ESCRS("CRU", 0x3cc, 2, 2), ESCRS("CRU", 0x3e0, 4, 2),
    { MSR_P4_PEBS_ENABLE, "MSR_PEBS_ENABLE", ACCESS(pebs) },
    { MSR_P4_PEBS_MATRIX, "MSR_PEBS_MATRIX_VERT", ACCESS(matrix) },
    X86_PMU_MISC_ENABLE(0),
    X86_PMU_DEBUGCTL("MSR_DEBUGCTLA", X86_PMU_EMULATION),
    { }
};

static bool read_pmc(X86Pmu *pmu, uint32_t index, uint64_t *value)
{
    unsigned n = index & ~RDPMC_FAST;

    if (n >= P4_COUNTER_COUNT) {
        return false;
    }
    BQL_LOCK_GUARD();
    pmu_cpu_sync(&pmu->vcpu);
    *value = read_counter(pmu, n) & (index & RDPMC_FAST ? UINT32_MAX
                                                        : UINT64_MAX);
    trace_x86_pmu_rdpmc(CPU(pmu->cpu)->cpu_index, index, *value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "pmc", index, *value);
    return true;
}

static void init_unit(PmuUnit *unit, PmuCpu *first)
{
    pmu_bank_init(&unit->bank, P4_COUNTER_COUNT,
                  pmu_make_wrapping_format(x86_pmu_from_vcpu(first)->width));
}

static void reset_unit(PmuUnit *unit)
{
    P4Core *core = container_of(unit, P4Core, unit);

    memset(core->cccr, 0, sizeof(core->cccr));
    memset(core->escr, 0, sizeof(core->escr));
    memset(core->writes, 0, sizeof(core->writes));
    core->pebs_enable = core->pebs_matrix = core->unread_mask = 0;
    update_overflow_masks(core);
}

static bool is_vmstate_valid(void *opaque, int version_id)
{
    const P4Core *core = opaque;
    uint32_t reserved = (core->pebs_enable & ~PEBS_ENABLE_MASK) |
                        (core->pebs_matrix & ~PEBS_MATRIX_MASK);

    for (unsigned n = 0; n < P4_ESCR_COUNT; n++) {
        reserved |= (core->escr[n] & ~ESCR_WRITE_MASK) |
                    (core->cccr[n % P4_COUNTER_COUNT] & ~CCCR_WRITE_MASK);
    }
    return !reserved;
}

static int restore_unit(void *opaque, int version_id)
{
    update_overflow_masks(opaque);
    pmu_unit_post_load(opaque);
    return 0;
}

static const VMStateDescription vmstate_p4_writes = {
    .name = "vpmu-p4-writes",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT8(latest, P4WriteHistory),
        VMSTATE_UINT64_ARRAY(last, P4WriteHistory, P4_COUNTER_COUNT),
        VMSTATE_UINT64_ARRAY(before, P4WriteHistory, P4_COUNTER_COUNT),
        VMSTATE_END_OF_LIST()
    },
};

static const VMStateDescription vmstate_p4_core = {
    .name = "vpmu-p4-core",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = restore_unit,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(unit.bank, P4Core),
        VMSTATE_UINT32_ARRAY(cccr, P4Core, P4_COUNTER_COUNT),
        VMSTATE_UINT32_ARRAY(escr, P4Core, P4_ESCR_COUNT),
        VMSTATE_UINT32(pebs_enable, P4Core),
        VMSTATE_UINT32(pebs_matrix, P4Core),
        VMSTATE_STRUCT_ARRAY(writes, P4Core, 2, 1, vmstate_p4_writes,
                             P4WriteHistory),
        VMSTATE_VALIDATE("no reserved bits", is_vmstate_valid),
        VMSTATE_END_OF_LIST()
    },
};

static const PmuUnitOps p4_core_ops = {
    .name = "core",
    .scope = PMU_SCOPE_CORE,
    .size = sizeof(P4Core),
    .vmsd = &vmstate_p4_core,
    .init = init_unit,
    .reset = reset_unit,
    .get_event_config = get_event_config,
    .get_counter_status = get_counter_status,
    .overflow = handle_overflow,
};

const X86PmuOps x86_pmu_p4_ops = {
    .msrs = p4_msrs,
    .masks_lvtpc = true,
    .counter_unit = &p4_core_ops,
    .rdpmc = read_pmc,
    .is_pmi_asserted = is_pmi_asserted,
    .list_events = p4_list_events,
};
