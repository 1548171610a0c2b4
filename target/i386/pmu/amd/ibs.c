/*
 * AMD's instruction-based sampling (IBS), from Zen on
 *
 * This follows Linux's arch/x86/events/amd/ibs.c.  IBS has one engine for
 * fetches and one for ops.  Each counts up to its period, latches an
 * instruction, raises an interrupt, and stops until its valid bit is cleared.
 *
 * No register indicates whether the driver will read an op's data access, and a
 * plain "perf record" does not.  X86_PMU_QUIRK_LAZY_RECORDING therefore
 * captures that data on demand: the caches and the branch predictor are
 * simulated only while the capture budget is not 0.  A new profiling session
 * receives a budget of one sample, each sample consumes one, and a read of a
 * sample's details refills the budget.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/i386/apic_internal.h"
#include "migration/vmstate.h"
#include "pmu/amd/ibs-sample.h"
#include "pmu/amd/ibs.h"
#include "pmu/common/counters.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/vmstate.h"

#define CPUID_IBS_LEAF  0x8000001b
#define CAPABILITIES    0x3ff
#define CAPABILITY_ZEN4 0x800

/* IBS_CTL reports a valid LVT offset of 0, which selects EILVT0. */
#define IBS_CTL_VALUE 0x100

#define MIN_PERIOD 16

/*
 * A read of a sample's details enables capture for this many samples.  It is
 * more than 1 because a driver does not read the samples that it drops.
 */
#define CAPTURE_BUDGET_PER_READ 8

/*
 * A profiling session ends when the op engine has been disabled for this long.
 * Linux also disables it at each tick and task switch, but more briefly.
 */
#define SESSION_TIMEOUT_NS (50 * SCALE_MS)

/*
 * These values index the engines.  Each one's counter in the bank holds its
 * count minus its period.
 */
enum { FETCH, OP, ENGINE_COUNT };

static const struct {
    unsigned control;
    uint64_t enable, valid, l3_miss_only;
    PmuEventSet l3_miss;
    void (*latch)(X86Pmu *pmu, const PmuSample *sample, uint64_t *reg);
} engines[ENGINE_COUNT] = {
    { IBS_FETCH_CTL, R_FETCH_CTL_ENABLE_MASK, R_FETCH_CTL_VALID_MASK,
      R_FETCH_CTL_L3_MISS_ONLY_MASK, PMU_EV(LLC_FETCH_MISS),
      x86_ibs_latch_fetch },
    { IBS_OP_CTL, R_OP_CTL_ENABLE_MASK, R_OP_CTL_VALID_MASK,
      R_OP_CTL_L3_MISS_ONLY_MASK, PMU_EVS_LLC_DATA_MISS, x86_ibs_latch_op },
};

/**
 * Ibs: the IBS unit of one vCPU
 * @reg: the MSR values, without the count fields of the controls
 * @eilvt: the APIC's extended LVT entries
 * @capture_budget: the number of op samples whose details are still captured
 * @session_end_ns: the virtual time from which enabling the op engine starts a
 *     new profiling session
 */
typedef struct Ibs {
    PmuUnit unit;
    uint64_t reg[IBS_REGISTER_COUNT];
    uint32_t eilvt[X86_PMU_EILVT_COUNT];
    unsigned capture_budget;
    int64_t session_end_ns;
} Ibs;

static Ibs *get_ibs(X86Pmu *pmu)
{
    return (Ibs *)pmu_cpu_find_unit(&pmu->vcpu, x86_ibs_unit.ops);
}

static uint64_t get_control(const Ibs *ibs, unsigned n)
{
    return ibs->reg[engines[n].control];
}

/*
 * Return the period of engine @n.  A period of 0 is reserved, and acts as
 * MIN_PERIOD: Linux 6.12 rounds down to 0 when samples arrive more slowly than
 * the requested frequency, and then waits for the next sample.
 */
static uint32_t get_period(const Ibs *ibs, unsigned n)
{
    uint64_t control = get_control(ibs, n);
    uint32_t period = FIELD_EX64(control, OP_CTL, PERIOD) << 4 |
                      (n == OP ? control & R_OP_CTL_PERIOD_HIGH_MASK : 0);

    return control & engines[n].enable ? MAX(period, MIN_PERIOD) : period;
}

static void set_count(Ibs *ibs, unsigned n, uint32_t count)
{
    pmu_counter_write(&ibs->unit.bank.counter[n], count - get_period(ibs, n));
}

static uint64_t read_control(X86Pmu *pmu, unsigned n)
{
    const Ibs *ibs = get_ibs(pmu);
    uint32_t count = ibs->unit.bank.counter[n].value + get_period(ibs, n);
    uint64_t control = get_control(ibs, n);

    return n == OP ? FIELD_DP64(control, OP_CTL, COUNT, count)
                   : FIELD_DP64(control, FETCH_CTL, COUNT, count >> 4);
}

/* Return the implemented bits of engine @n's control, except for its count. */
static uint64_t get_control_mask(X86Pmu *pmu, unsigned n)
{
    bool is_zen4 = x86_ibs_has_zen4_extensions(pmu);

    if (n == OP) {
        return MAKE_64BIT_MASK(0, 27) &
               ~(is_zen4 ? 0 : R_OP_CTL_L3_MISS_ONLY_MASK);
    }
    return R_FETCH_CTL_PERIOD_MASK | MAKE_64BIT_MASK(32, is_zen4 ? 30 : 27);
}

/* Detect a new profiling session when @control is written to IBS_OP_CTL. */
static void update_session(Ibs *ibs, uint64_t control)
{
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

    if (FIELD_EX64(ibs->reg[IBS_OP_CTL], OP_CTL, ENABLE)) {
        ibs->session_end_ns = now + SESSION_TIMEOUT_NS;
    } else if (FIELD_EX64(control, OP_CTL, ENABLE) &&
               now >= ibs->session_end_ns) {
        ibs->capture_budget = MAX(ibs->capture_budget, 1);
    }
}

static void write_control(X86Pmu *pmu, unsigned n, uint64_t value)
{
    Ibs *ibs = get_ibs(pmu);
    uint64_t count_mask = n == OP ? R_OP_CTL_COUNT_MASK
                                  : R_FETCH_CTL_COUNT_MASK;
    uint32_t count = n == OP ? FIELD_EX64(value, OP_CTL, COUNT)
                             : FIELD_EX64(value, FETCH_CTL, COUNT) << 4;

    if (value & ~(get_control_mask(pmu, n) | count_mask)) {
        x86_pmu_report_violation(pmu, PMU_RULE_RESERVED_BITS,
                                 MSR_IBS_FIRST + engines[n].control, value);
    }
    if (n == OP) {
        update_session(ibs, value);
    }
    ibs->reg[engines[n].control] = value & get_control_mask(pmu, n);
    /* If the count is at least the period, sample the next instruction. */
    if (get_period(ibs, n) && !(value & engines[n].valid)) {
        count = MIN(count, get_period(ibs, n) - 1);
    }
    set_count(ibs, n, count);
}

X86_PMU_ACCESSORS(result, get_ibs(pmu)->reg[n])

static uint64_t read_ibs_ctl(X86Pmu *pmu, unsigned n)
{
    return IBS_CTL_VALUE;
}

static void refill_capture_budget(X86Pmu *pmu)
{
    get_ibs(pmu)->capture_budget = CAPTURE_BUDGET_PER_READ;
}

static const PmuField fetch_fields[] = {
    PMU_FIELD(FETCH_CTL, PERIOD), PMU_FIELD(FETCH_CTL, COUNT),
    PMU_FIELD(FETCH_CTL, LATENCY), PMU_FIELD(FETCH_CTL, ENABLE),
    PMU_FIELD(FETCH_CTL, VALID), PMU_FIELD(FETCH_CTL, L1I_MISS),
    PMU_FIELD(FETCH_CTL, L3_MISS_ONLY), { }
};

static const PmuField op_fields[] = {
    PMU_FIELD(OP_CTL, PERIOD), PMU_FIELD(OP_CTL, L3_MISS_ONLY),
    PMU_FIELD(OP_CTL, ENABLE), PMU_FIELD(OP_CTL, VALID),
    PMU_FIELD(OP_CTL, COUNTS_OPS), PMU_FIELD(OP_CTL, PERIOD_HIGH),
    PMU_FIELD(OP_CTL, COUNT), { }
};

#define CONTROL(n, index, name, field_table)                                \
    { MSR_IBS_FIRST + (index), name, .base = (n), .is_counter = true,       \
      .fields = (field_table), .read = read_control, .write = write_control }

#define RESULT(index, name, ...)                                            \
    { MSR_IBS_FIRST + (index), name, .base = (index),                       \
      .read = read_result, .write = write_result, __VA_ARGS__ }

static const X86PmuMsr msrs[] = {
    CONTROL(OP, IBS_OP_CTL, "IBS_OP_CTL", op_fields),
    CONTROL(FETCH, IBS_FETCH_CTL, "IBS_FETCH_CTL", fetch_fields),
    RESULT(IBS_OP_RIP, "IBS_OP_RIP"),
    RESULT(IBS_OP_DATA, "IBS_OP_DATA"),
    RESULT(IBS_OP_DATA2, "IBS_OP_DATA2", .after_read = refill_capture_budget),
    RESULT(IBS_OP_DATA3, "IBS_OP_DATA3", .after_read = refill_capture_budget),
    RESULT(IBS_DATA_LINEAR, "IBS_DC_LINADDR",
           .after_read = refill_capture_budget),
    RESULT(IBS_DATA_PHYSICAL, "IBS_DC_PHYSADDR"),
    RESULT(IBS_BRANCH_TARGET, "IBS_BR_TARGET",
           .after_read = refill_capture_budget),
    RESULT(IBS_FETCH_LINEAR, "IBS_FETCH_LINADDR"),
    RESULT(IBS_FETCH_PHYSICAL, "IBS_FETCH_PHYSADDR",
           .flags = PMU_REG_UNRECORDED),
    RESULT(IBS_FETCH_EXTENDED, "IBS_FETCH_EXTD_CTL"),
    { MSR_IBS_FIRST + IBS_CTL, "IBS_CTL", .read = read_ibs_ctl },
    { }
};

static PmuCounterStatus get_counter_status(PmuUnit *unit, unsigned n)
{
    const Ibs *ibs = (Ibs *)unit;
    uint64_t control = get_control(ibs, n);
    PmuCounterStatus status = { .selection = !!get_period(ibs, n),
                                .interrupts = true,
                                .reloads = true, .allows_any_period = true };

    pmu_set_stop_reason(&status, !get_period(ibs, n), PMU_RULE_NONE,
                        "its control has no period");
    pmu_set_stop_reason(&status, !(control & engines[n].enable),
                        PMU_RULE_NOT_ENABLED, "its control lacks ENABLE");
    pmu_set_stop_reason(&status, control & engines[n].valid, PMU_RULE_NONE,
                        "it holds a sample until VALID is cleared");
    return status;
}

static PmuEventConfig get_event_config(PmuUnit *unit, PmuCpu *member,
                                       unsigned n)
{
    bool counts_cycles = n == OP && !FIELD_EX64(((Ibs *)unit)->reg[IBS_OP_CTL],
                                                OP_CTL, COUNTS_OPS);

    if (get_counter_status(unit, n).stop_reason) {
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { counts_cycles ? PMU_EV(CYCLE) : PMU_EV(INSN),
                              .levels = PMU_ALL_LEVELS };
}

static void handle_overflow(PmuUnit *unit, uint32_t counters)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(pmu_unit_get_member(unit, 0));
    PmuSample sample = pmu_cpu_get_sample(&pmu->vcpu, true);
    Ibs *ibs = (Ibs *)unit;

    PMU_FOREACH(n, counters) {
        set_count(ibs, n, 0);
        if ((get_control(ibs, n) & engines[n].l3_miss_only) &&
            !((sample.events | sample.access.events) & engines[n].l3_miss)) {
            continue;
        }
        engines[n].latch(pmu, &sample, ibs->reg);
        ibs->reg[engines[n].control] |= engines[n].valid;
        if (n == FETCH) {
            set_count(ibs, n, get_period(ibs, n));
        } else if (ibs->capture_budget) {
            ibs->capture_budget--;
        }
        pmu->eilvt_pending = true;
        pmu_cpu_raise_pmi(&pmu->vcpu);
    }
}

static void init_unit(PmuUnit *unit, PmuCpu *first)
{
    pmu_bank_init(&unit->bank, ENGINE_COUNT, pmu_make_wrapping_format(32));
}

static void reset_unit(PmuUnit *unit)
{
    Ibs *ibs = (Ibs *)unit;

    *ibs = (Ibs) { .unit = ibs->unit };
    for (unsigned n = 0; n < X86_PMU_EILVT_COUNT; n++) {
        ibs->eilvt[n] = APIC_LVT_MASKED;
    }
}

static int restore_unit(void *opaque, int version_id)
{
    Ibs *ibs = opaque;
    X86Pmu *pmu = x86_pmu_from_vcpu(pmu_unit_get_member(&ibs->unit, 0));

    for (unsigned n = 0; n < ENGINE_COUNT; n++) {
        if (get_control(ibs, n) & ~get_control_mask(pmu, n)) {
            return -EINVAL;
        }
    }
    ibs->capture_budget = 1;
    ibs->session_end_ns = 0;
    pmu_cpu_begin_after_load(&pmu->vcpu);
    x86_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return 0;
}

static const VMStateDescription vmstate_ibs = {
    .name = "vpmu-amd-ibs",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = restore_unit,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(unit.bank, Ibs),
        VMSTATE_UINT64_ARRAY(reg, Ibs, IBS_REGISTER_COUNT),
        VMSTATE_UINT32_ARRAY(eilvt, Ibs, X86_PMU_EILVT_COUNT),
        VMSTATE_END_OF_LIST()
    },
};

static const PmuUnitOps unit_ops = {
    .name = "ibs",
    .scope = PMU_SCOPE_THREAD,
    .size = sizeof(Ibs),
    .vmsd = &vmstate_ibs,
    .init = init_unit,
    .reset = reset_unit,
    .get_event_config = get_event_config,
    .get_counter_status = get_counter_status,
    .overflow = handle_overflow,
};

static PmuEventSet update_unit(X86Pmu *pmu, PmuUnit *unit)
{
    const Ibs *ibs = (Ibs *)unit;
    uint64_t op_control = get_control(ibs, OP);
    PmuEventSet sample_events = 0;

    pmu_unit_update_local(unit);
    if (FIELD_EX64(get_control(ibs, FETCH), FETCH_CTL, ENABLE)) {
        sample_events = PMU_SAMPLE_IP | PMU_EV(L1I_MISS);
    }
    if (!FIELD_EX64(op_control, OP_CTL, ENABLE)) {
        return sample_events;
    }
    if (ibs->capture_budget || FIELD_EX64(op_control, OP_CTL, L3_MISS_ONLY) ||
        !pmu_cpu_has_quirk(&pmu->vcpu, X86_PMU_QUIRK_LAZY_RECORDING)) {
        return sample_events | PMU_SAMPLE_ALL;
    }
    return sample_events | PMU_SAMPLE_IP;
}

static void update_cpuid(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                         uint32_t regs[4])
{
    if (leaf == CPUID_IBS_LEAF) {
        regs[R_EAX] = CAPABILITIES |
                      (x86_ibs_has_zen4_extensions(pmu) ? CAPABILITY_ZEN4 : 0);
    }
}

const X86PmuUnitType x86_ibs_unit = {
    .ops = &unit_ops,
    .msrs = msrs,
    .required_features = X86_PMU_PRECISE,
    .advertised_cpuid_flags = CPUID_EXT3_IBS | CPUID_EXT3_EXTAPIC,
    .update = update_unit,
    .update_cpuid = update_cpuid,
};

uint32_t *x86_ibs_find_eilvt(X86Pmu *pmu, unsigned offset)
{
    unsigned n = (offset - X86_PMU_EILVT0) / 16;
    Ibs *ibs = get_ibs(pmu);

    return ibs && n < X86_PMU_EILVT_COUNT ? &ibs->eilvt[n] : NULL;
}
