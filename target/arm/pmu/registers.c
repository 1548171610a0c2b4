/*
 * Arm PMUv3: register reads and writes
 *
 * This follows the Arm Architecture Reference Manual for A-profile (DDI 0487),
 * under "Performance Monitors registers".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/observer.h"
#include "counters.h"
#include "models/events.h"
#include "registers.h"
#include "state.h"

#define PMCR_FIXED   0xfffff800u
#define PMUSERENR_RW 0xf
#define PMSELR_SEL   0x1f

/*
 * A register, in which PMSELR or the number of PMEVCNTR<n> and PMEVTYPER<n> is
 * resolved to @counter.
 */
typedef struct DecodedRegister {
    ArmPmuRegister reg;
    unsigned counter;
} DecodedRegister;

static DecodedRegister decode_register(ArmPmu *pmu, unsigned reg)
{
    unsigned selected = pmu->cpu->env.cp15.c9_pmselr;

    if (reg >= PMEVCNTR0) {
        return (DecodedRegister) {
            reg >= PMEVTYPER0 ? PMXEVTYPER : PMXEVCNTR,
            extract32(reg, 4, 2) * 8 + extract32(reg, 0, 3)
        };
    }
    return (DecodedRegister) { reg, reg == PMCCNTR ? ARM_PMU_CYCLE : selected };
}

/*
 * Return the number of event counters visible at the current Exception level.
 */
static unsigned count_visible_counters(ArmPmu *pmu, bool raw)
{
    CPUARMState *env = &pmu->cpu->env;

    return !raw && arm_current_el(env) < 2 && arm_is_el2_enabled(env)
           ? arm_pmu_get_hpmn(pmu) : pmu->counter_count;
}

static uint32_t get_visible_mask(ArmPmu *pmu, bool raw)
{
    return (BIT(count_visible_counters(pmu, raw)) - 1) | BIT(ARM_PMU_CYCLE);
}

/*
 * Return true if @decoded belongs to a counter that is unimplemented or hidden
 * by MDCR_EL2.HPMN.  Such a register reads as zero and ignores writes.
 */
static bool is_counter_absent(ArmPmu *pmu, DecodedRegister decoded, bool raw)
{
    if (decoded.reg == PMXEVCNTR) {
        return decoded.counter >= count_visible_counters(pmu, raw);
    }
    return decoded.reg == PMXEVTYPER &&
           !(get_visible_mask(pmu, raw) & BIT(decoded.counter));
}

static uint64_t get_pmcr_write_mask(const ArmPmu *pmu)
{
    return PMCR_WRITABLE_MASK & ~(pmu->version >= ARM_PMU_V3P5 ? 0 : PMCRLP);
}

static uint32_t get_event_number_mask(const ArmPmu *pmu)
{
    return pmu->version >= ARM_PMU_V3P1 ? PMXEVTYPER_EVTCOUNT : 0x3ff;
}

static uint32_t get_evtyper_write_mask(const ArmPmu *pmu, unsigned n)
{
    CPUARMState *env = &pmu->cpu->env;
    uint32_t bits = PMXEVTYPER_P | PMXEVTYPER_U;

    if (arm_feature(env, ARM_FEATURE_EL2)) {
        bits |= PMXEVTYPER_NSH;
    }
    if (arm_feature(env, ARM_FEATURE_EL3)) {
        bits |= PMXEVTYPER_NSK | PMXEVTYPER_NSU | PMXEVTYPER_M;
    }
    return n == ARM_PMU_CYCLE ? bits : bits | get_event_number_mask(pmu);
}

/* Return the field behind the set or clear register @reg, or NULL. */
static uint64_t *get_set_clear_field(CPUARMState *env, ArmPmuRegister reg)
{
    switch (reg) {
    case PMCNTENSET:
    case PMCNTENCLR:
        return &env->cp15.c9_pmcnten;
    case PMINTENSET:
    case PMINTENCLR:
        return &env->cp15.c9_pminten;
    case PMOVSSET:
    case PMOVSCLR:
        return &env->cp15.c9_pmovsr;
    default:
        return NULL;
    }
}

static uint64_t load_register(ArmPmu *pmu, DecodedRegister decoded, bool raw)
{
    CPUARMState *env = &pmu->cpu->env;

    switch (decoded.reg) {
    case PMCR:
        return deposit64(env->cp15.c9_pmcr, PMCRN_SHIFT, 5,
                         count_visible_counters(pmu, raw));
    case PMSWINC:
        return 0;
    case PMSELR:
        return env->cp15.c9_pmselr;
    case PMUSERENR:
        return env->cp15.c9_pmuserenr;
    case PMCCNTR:
    case PMXEVCNTR:
        return arm_pmu_get_count(pmu, decoded.counter);
    case PMXEVTYPER:
        return decoded.counter == ARM_PMU_CYCLE
                   ? env->cp15.pmccfiltr_el0
                   : env->cp15.c14_pmevtyper[decoded.counter];
    default:
        return *get_set_clear_field(env, decoded.reg) &
               get_visible_mask(pmu, raw);
    }
}

static void store_register(ArmPmu *pmu, DecodedRegister decoded, uint64_t value)
{
    CPUARMState *env = &pmu->cpu->env;

    switch (decoded.reg) {
    case PMCR:
        env->cp15.c9_pmcr = pmu->cpu->isar.reset_pmcr_el0 |
                            (value & get_pmcr_write_mask(pmu));
        break;
    case PMSWINC:
        break;
    case PMSELR:
        env->cp15.c9_pmselr = value & PMSELR_SEL;
        break;
    case PMUSERENR:
        env->cp15.c9_pmuserenr = value & PMUSERENR_RW;
        break;
    case PMCCNTR:
    case PMXEVCNTR:
        arm_pmu_set_count(pmu, decoded.counter, value);
        break;
    case PMXEVTYPER:
        value &= get_evtyper_write_mask(pmu, decoded.counter);
        if (decoded.counter == ARM_PMU_CYCLE) {
            env->cp15.pmccfiltr_el0 = value;
        } else {
            env->cp15.c14_pmevtyper[decoded.counter] = value;
        }
        break;
    default:
        *get_set_clear_field(env, decoded.reg) =
            value & get_visible_mask(pmu, true);
    }
}

uint64_t arm_pmu_read_register(ArmPmu *pmu, unsigned reg, bool raw)
{
    DecodedRegister decoded = decode_register(pmu, reg);

    if (!raw) {
        pmu_cpu_sync(&pmu->vcpu);
    }
    return is_counter_absent(pmu, decoded, raw)
           ? 0 : load_register(pmu, decoded, raw);
}

void arm_pmu_write_register_raw(ArmPmu *pmu, unsigned reg, uint64_t value)
{
    DecodedRegister decoded = decode_register(pmu, reg);

    if (!is_counter_absent(pmu, decoded, true)) {
        store_register(pmu, decoded, value);
    }
}

/*
 * Report reserved bits and unmodelled events in @value.  Drivers write PMCR's
 * read-only fields back, set filter bits for unimplemented Exception levels and
 * write an event number to PMCCFILTR, so those are not reported.
 */
static void check_written_value(ArmPmu *pmu, DecodedRegister decoded,
                                uint64_t value)
{
    uint64_t code = value & get_event_number_mask(pmu), valid_bits;
    int64_t index = PMU_NO_INDEX;
    const char *name;

    switch (decoded.reg) {
    case PMCR:
        name = "PMCR";
        valid_bits = PMCR_FIXED | get_pmcr_write_mask(pmu) | PMCRC | PMCRP;
        break;
    case PMSELR:
        name = "PMSELR";
        valid_bits = PMSELR_SEL;
        break;
    case PMUSERENR:
        name = "PMUSERENR";
        valid_bits = PMUSERENR_RW;
        break;
    case PMXEVTYPER:
        name = "PMEVTYPER";
        index = decoded.counter;
        valid_bits = (PMXEVTYPER_MASK & ~PMXEVTYPER_EVTCOUNT) |
                     get_event_number_mask(pmu);
        if (decoded.counter != ARM_PMU_CYCLE && code != ARM_PMU_EVENT_CHAIN &&
            !arm_pmu_find_event(pmu, code)) {
            pmu_cpu_report_unmodelled(&pmu->vcpu, name, index, code);
        }
        break;
    default:
        return;
    }
    if (value & ~valid_bits) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS, name,
                                 index, value);
    }
}

static void reset_counters(ArmPmu *pmu, uint64_t pmcr)
{
    PMU_FOREACH(n, get_visible_mask(pmu, false)) {
        if (pmcr & (n == ARM_PMU_CYCLE ? PMCRC : PMCRP)) {
            arm_pmu_set_count(pmu, n, 0);
        }
    }
}

static void increment_software_counters(ArmPmu *pmu, uint32_t counters)
{
    counters &= pmu_cpu_get_counting_mask(&pmu->vcpu, PMU_EV_SOFTWARE);
    PMU_FOREACH(n, counters) {
        pmu_cpu_add_count(&pmu->vcpu, n, 1);
    }
}

void arm_pmu_write_register(ArmPmu *pmu, unsigned reg, uint64_t value,
                            bool is_32bit, ArmPmuRegisterAddress address)
{
    DecodedRegister decoded = decode_register(pmu, reg);
    uint64_t old_value;

    if (is_counter_absent(pmu, decoded, false)) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_NO_REGISTER,
                                 decoded.reg == PMXEVCNTR
                                 ? "PMEVCNTR" : "PMEVTYPER",
                                 decoded.counter, value);
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, address.space,
                              address.index, value);
        return;
    }
    check_written_value(pmu, decoded, value);
    if (reg == PMSELR || reg == PMUSERENR) {
        pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, address.space,
                              address.index, value);
        store_register(pmu, decoded, value);
        return;
    }

    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, address.space, address.index,
                          value);
    old_value = load_register(pmu, decoded, true);
    switch (decoded.reg) {
    case PMCR:
        reset_counters(pmu, value);
        break;
    case PMSWINC:
        increment_software_counters(pmu, value & get_visible_mask(pmu, false));
        break;
    case PMCNTENSET:
    case PMINTENSET:
    case PMOVSSET:
        value = old_value | (value & get_visible_mask(pmu, false));
        break;
    case PMCNTENCLR:
    case PMINTENCLR:
    case PMOVSCLR:
        value = old_value & ~(value & get_visible_mask(pmu, false));
        break;
    case PMXEVTYPER:
        if (is_32bit) {
            value = (value & ~PMXEVTYPER_M) | (old_value & PMXEVTYPER_M);
        }
        break;
    default:
        value = is_32bit ? deposit64(old_value, 0, 32, value) : value;
    }
    store_register(pmu, decoded, value);
    arm_pmu_reprogram_counters(pmu);
    arm_pmu_update_irq(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}
