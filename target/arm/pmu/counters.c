/*
 * Arm PMUv3: counter programming, overflow and the interrupt line
 *
 * This follows the Arm Architecture Reference Manual for A-profile (DDI 0487),
 * in the chapter "The Performance Monitors Extension".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "hw/core/irq.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/interrupt.h"
#include "counters.h"
#include "extension.h"
#include "models/events.h"
#include "state.h"
#include "trace.h"

/*
 * The prescaler holds the cycle counter's value times 64, so it needs no update
 * until the cycle counter overflows.
 */
#define PRESCALER_BITS 6

#define CP15(pmu) (&(pmu)->cpu->env.cp15)

static unsigned get_cycle_index(const ArmPmu *pmu)
{
    return pmu->counter_count;
}

static unsigned get_prescaler_index(const ArmPmu *pmu)
{
    return pmu->counter_count + 1;
}

static bool is_reserved_for_el2(const ArmPmu *pmu, unsigned n)
{
    return n != ARM_PMU_CYCLE && n >= arm_pmu_get_hpmn(pmu);
}

/*
 * Return the mask of the counters that PMCR.E or MDCR_EL2.HPME enables,
 * depending on their side of MDCR_EL2.HPMN.
 */
static uint32_t get_global_enable_mask(const ArmPmu *pmu)
{
    uint32_t el2_counters = BIT(pmu->counter_count) -
                            BIT(arm_pmu_get_hpmn(pmu));

    return (CP15(pmu)->c9_pmcr & PMCRE ? ~el2_counters : 0) |
           (CP15(pmu)->mdcr_el2 & MDCR_HPME ? el2_counters : 0);
}

static bool is_counter_enabled(const ArmPmu *pmu, unsigned n)
{
    return get_global_enable_mask(pmu) & CP15(pmu)->c9_pmcnten & BIT(n);
}

static bool has_64bit_overflow(const ArmPmu *pmu, unsigned n)
{
    return pmu->version >= ARM_PMU_V3P5 &&
           (is_reserved_for_el2(pmu, n) ? CP15(pmu)->mdcr_el2 & MDCR_HLP
                                        : CP15(pmu)->c9_pmcr & PMCRLP);
}

/* Return true if counter @n + 1 counts the overflows of counter @n. */
static bool is_chained(const ArmPmu *pmu, unsigned n)
{
    return n % 2 == 0 && n + 1 < pmu->counter_count &&
           is_counter_enabled(pmu, n + 1) &&
           (CP15(pmu)->c14_pmevtyper[n + 1] & PMXEVTYPER_EVTCOUNT) ==
           ARM_PMU_EVENT_CHAIN && !has_64bit_overflow(pmu, n);
}

uint64_t arm_pmu_get_count(const ArmPmu *pmu, unsigned n)
{
    const PmuCounter *counter = pmu->vcpu.bank.counter;
    uint64_t cycles = counter[get_cycle_index(pmu)].value;

    if (n != ARM_PMU_CYCLE) {
        return counter[n].value;
    }
    if (!pmu->prescaler_active) {
        return cycles;
    }
    return deposit64(cycles, 0, 64 - PRESCALER_BITS,
                     counter[get_prescaler_index(pmu)].value >> PRESCALER_BITS);
}

void arm_pmu_set_count(ArmPmu *pmu, unsigned n, uint64_t value)
{
    PmuCounter *counter = pmu->vcpu.bank.counter;
    uint64_t *prescaler = &counter[get_prescaler_index(pmu)].value;

    if (n == ARM_PMU_CYCLE) {
        counter[get_cycle_index(pmu)].value = value;
        *prescaler = deposit64(*prescaler, PRESCALER_BITS, 64 - PRESCALER_BITS,
                               value);
    } else {
        counter[n].value = pmu->version >= ARM_PMU_V3P5 ? value
                                                        : (uint32_t)value;
        pmu->high_word[n] = counter[n].value >> 32;
    }
}

/* Return the Exception levels that the filter bits in @type select. */
static uint8_t get_filtered_levels(const ArmPmu *pmu, uint32_t type)
{
    bool p = type & PMXEVTYPER_P, u = type & PMXEVTYPER_U;
    bool nsk = !pmu->secure && (type & PMXEVTYPER_NSK);
    bool nsu = !pmu->secure && (type & PMXEVTYPER_NSU);
    bool nsh = type & PMXEVTYPER_NSH, m = type & PMXEVTYPER_M;

    return (u == nsu) | (p == nsk) << 1 | nsh << 2 | (p == m) << 3;
}

/*
 * Return the Exception levels at which MDCR_EL2 or MDCR_EL3 prohibits counter
 * @n from counting.
 */
static uint8_t get_prohibited_levels(const ArmPmu *pmu, unsigned n)
{
    uint64_t mdcr_el2 = CP15(pmu)->mdcr_el2, mdcr_el3 = CP15(pmu)->mdcr_el3;
    uint8_t secure = pmu->secure ? PMU_ALL_LEVELS : BIT(3);
    uint8_t levels = mdcr_el3 & MDCR_SPME ? 0 : secure;

    if (pmu->version >= ARM_PMU_V3P1 && (mdcr_el2 & MDCR_HPMD) &&
        !is_reserved_for_el2(pmu, n)) {
        levels |= BIT(2);
    }
    if (n != ARM_PMU_CYCLE) {
        return levels;
    }

    levels = CP15(pmu)->c9_pmcr & PMCRDP ? levels : 0;
    if (pmu->version >= ARM_PMU_V3P5) {
        levels |= (mdcr_el3 & MDCR_SCCD ? secure : 0) |
                  (mdcr_el2 & MDCR_HCCD ? BIT(2) : 0);
    }
    return levels;
}

static uint8_t get_counting_levels(const ArmPmu *pmu, unsigned n, uint32_t type)
{
    return get_filtered_levels(pmu, type) & ~get_prohibited_levels(pmu, n);
}

static void program_event_counter(ArmPmu *pmu, unsigned n)
{
    uint32_t type = CP15(pmu)->c14_pmevtyper[n];
    PmuCounterFormat shape = pmu_make_wrapping_format(has_64bit_overflow(pmu, n)
                                                      ? 64 : 32);
    const PmuEventCode *event = NULL;
    PmuEventConfig filter = { 0 };

    /*
     * One increment can wrap the low 32 bits many times.  The high 32 bits give
     * the number of wraps, which the CHAIN event needs.
     */
    if (pmu->version >= ARM_PMU_V3P5 || is_chained(pmu, n)) {
        shape.mask = UINT64_MAX;
    }
    pmu->vcpu.bank.counter[n].format = shape;
    arm_pmu_set_count(pmu, n, arm_pmu_get_count(pmu, n));

    if (is_counter_enabled(pmu, n)) {
        event = arm_pmu_find_event(pmu, type & PMXEVTYPER_EVTCOUNT);
        filter.levels = get_counting_levels(pmu, n, type);
        filter.has_selection = true;
    }
    if (event) {
        filter.events = event->events;
        filter.minus = event->minus;
        filter.slots = event->slots;
    }
    pmu_cpu_set_event_config(&pmu->vcpu, n, filter);
}

static void program_cycle_counter(ArmPmu *pmu)
{
    PmuCounter *counter = pmu->vcpu.bank.counter;
    uint64_t pmcr = CP15(pmu)->c9_pmcr;
    PmuEventConfig filter = { 0 }, stopped = { 0 };

    arm_pmu_set_count(pmu, ARM_PMU_CYCLE,
                      arm_pmu_get_count(pmu, ARM_PMU_CYCLE));
    pmu->prescaler_active = (pmcr & (PMCRD | PMCRLC)) == PMCRD;
    counter[get_cycle_index(pmu)].format = (PmuCounterFormat) {
        UINT64_MAX, pmcr & PMCRLC ? UINT64_MAX : UINT32_MAX
    };
    counter[get_prescaler_index(pmu)].format = (PmuCounterFormat) {
        UINT64_MAX, MAKE_64BIT_MASK(0, 32 + PRESCALER_BITS)
    };

    if (is_counter_enabled(pmu, ARM_PMU_CYCLE)) {
        filter.events = PMU_EV(CYCLE);
        filter.levels = get_counting_levels(pmu, ARM_PMU_CYCLE,
                                            CP15(pmu)->pmccfiltr_el0);
    }
    pmu_cpu_set_event_config(&pmu->vcpu, get_cycle_index(pmu),
                             pmu->prescaler_active ? stopped : filter);
    pmu_cpu_set_event_config(&pmu->vcpu, get_prescaler_index(pmu),
                             pmu->prescaler_active ? filter : stopped);
}

/* HCR_EL2.TGE affects only the extensions, so ignore it if there are none. */
static bool is_tge_in_effect(ArmPmu *pmu)
{
    return pmu->extensions[0] && (arm_hcr_el2_eff(&pmu->cpu->env) & HCR_TGE);
}

void arm_pmu_reprogram_counters(ArmPmu *pmu)
{
    pmu->secure = arm_is_secure_below_el3(&pmu->cpu->env);
    pmu->tge = is_tge_in_effect(pmu);
    for (unsigned n = 0; n < pmu->counter_count; n++) {
        program_event_counter(pmu, n);
    }
    program_cycle_counter(pmu);
    arm_pmu_reprogram_extensions(pmu);
}

void arm_pmu_update_context(ArmPmu *pmu)
{
    if (pmu->secure != arm_is_secure_below_el3(&pmu->cpu->env) ||
        pmu->tge != is_tge_in_effect(pmu)) {
        pmu_cpu_begin(&pmu->vcpu);
        arm_pmu_reprogram_counters(pmu);
        pmu_cpu_commit(&pmu->vcpu);
    }
}

/* Set the stop reason in @status if counter @n counts at no Exception level. */
static void set_level_stop_reason(const ArmPmu *pmu, unsigned n, uint32_t type,
                                  PmuCounterStatus *status)
{
    CPUARMState *env = &pmu->cpu->env;
    uint8_t implemented_levels =
        BIT(0) | BIT(1) | (arm_feature(env, ARM_FEATURE_EL2) ? BIT(2) : 0) |
        (arm_feature(env, ARM_FEATURE_EL3) ? BIT(3) : 0);

    pmu_set_stop_reason(status,
                        !(get_filtered_levels(pmu, type) & implemented_levels),
                        PMU_RULE_NO_MODE,
                        "its P and U bits exclude every Exception level");
    pmu_set_stop_reason(status,
                        !(get_counting_levels(pmu, n, type) &
                          implemented_levels),
                        PMU_RULE_NONE,
                        "MDCR_EL2 or MDCR_EL3 forbids it to count");
}

PmuCounterStatus arm_pmu_get_counter_status(PmuCpu *vcpu, unsigned index)
{
    const ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    unsigned n = index < pmu->counter_count ? index : ARM_PMU_CYCLE;
    uint32_t type = n == ARM_PMU_CYCLE ? CP15(pmu)->pmccfiltr_el0
                                       : CP15(pmu)->c14_pmevtyper[n];
    bool enabled = CP15(pmu)->c9_pmcnten & BIT(n);
    PmuCounterStatus status = {
        .selection = type || enabled ? type | BIT_ULL(32) : 0,
        .interrupts = CP15(pmu)->c9_pminten & BIT(n),
        .cascades = n != ARM_PMU_CYCLE && is_chained(pmu, n),
    };

    if (index == get_prescaler_index(pmu) && !pmu->prescaler_active) {
        return (PmuCounterStatus) { .stop_reason =
                                    "it is the prescaler, for PMCR_EL0.D" };
    }
    if (index == get_cycle_index(pmu) && pmu->prescaler_active) {
        status.event_name = "a 64th of the next counter";
    } else if (n != ARM_PMU_CYCLE && n && is_chained(pmu, n - 1)) {
        status.event_name = "the overflows of the counter before";
    }
    pmu_set_stop_reason(&status, !enabled, PMU_RULE_NOT_ENABLED,
                        "its bit of PMCNTENSET_EL0 is clear");
    pmu_set_stop_reason(&status, !is_counter_enabled(pmu, n),
                        PMU_RULE_NOT_ENABLED,
                        is_reserved_for_el2(pmu, n) ? "MDCR_EL2 lacks HPME"
                                                    : "PMCR_EL0 lacks E");
    set_level_stop_reason(pmu, n, type, &status);
    return status;
}

void arm_pmu_set_irq_line(ArmPmu *pmu, bool level)
{
    if (pmu->line != level) {
        BQL_LOCK_GUARD();
        trace_arm_pmu_interrupt(CPU(pmu->cpu)->cpu_index, level);
        pmu->line = level;
        qemu_set_irq(pmu->cpu->pmu_interrupt, level);
    }
}

static uint32_t get_irq_enable_mask(const ArmPmu *pmu)
{
    return CP15(pmu)->c9_pminten & get_global_enable_mask(pmu);
}

bool arm_pmu_is_irq_requested(const ArmPmu *pmu)
{
    return CP15(pmu)->c9_pmovsr & get_irq_enable_mask(pmu);
}

void arm_pmu_update_irq(ArmPmu *pmu)
{
    bool was_requested = pmu->irq_requested;

    pmu->irq_requested = arm_pmu_is_irq_requested(pmu);
    if (!pmu->irq_requested) {
        arm_pmu_set_irq_line(pmu, false);
    } else if (!was_requested) {
        pmu_cpu_raise_pmi(&pmu->vcpu);
    }
}

static void propagate_carry(ArmPmu *pmu, unsigned n)
{
    uint64_t value = arm_pmu_get_count(pmu, n);
    uint32_t wrap_count = (value >> 32) - pmu->high_word[n];

    arm_pmu_set_count(pmu, n, value);
    if (is_chained(pmu, n)) {
        pmu_cpu_add_count(&pmu->vcpu, n + 1, wrap_count);
    }
}

void arm_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    uint32_t event_counters = counters & (BIT(pmu->counter_count) - 1);
    uint32_t overflow_flags =
        event_counters | (counters != event_counters ? BIT(ARM_PMU_CYCLE) : 0);

    if (CP15(pmu)->c9_pmovsr & overflow_flags & get_irq_enable_mask(pmu)) {
        pmu_cpu_report_violation(vcpu, PMU_RULE_UNACKNOWLEDGED, "PMOVSCLR",
                                 PMU_NO_INDEX, CP15(pmu)->c9_pmovsr);
    }
    CP15(pmu)->c9_pmovsr |= overflow_flags;
    if (overflow_flags & get_irq_enable_mask(pmu)) {
        pmu->irq_requested = true;
        pmu_cpu_raise_pmi(vcpu);
    }
    PMU_FOREACH(n, event_counters) {
        propagate_carry(pmu, n);
    }
    /* An overflow can freeze BRBE's recording, through BRBCR.FZP. */
    if (pmu->cpu->vpmu_brbe) {
        arm_pmu_reprogram_extensions(pmu);
    }
}
