/*
 * POWER8 to POWER10 PMUs: register accesses, freeze conditions and alerts
 *
 * This follows the Power ISA, versions 2.07 to 3.1, Book III, in the chapter
 * "Performance Monitor Facility".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../isa-ops.h"
#include "../registers.h"
#include "../state.h"
#include "hw/pmu/check/check.h"
#include "capture.h"
#include "control.h"
#include "describe.h"
#include "fields.h"
#include "sample.h"

#define PMC5 4

#define MMCR0_VALID_BITS 0xfffcffff
#define PM_CYC        0x1e
#define UNIT_L2       6

/* The values of MMCR0[PMCC] define the access rights of user mode. */
enum {
    PMCC_READ,
    PMCC_NO_ACCESS,
    PMCC_WRITE,
    PMCC_WRITE_WITHOUT_PMC56,
};

/* Group A has the registers that user mode can be allowed to write. */
typedef enum SprGroup {
    GROUP_NONE,
    GROUP_A,
    GROUP_B,
    GROUP_EBB,
} SprGroup;

static SprGroup get_spr_group(PpcPmu *pmu, unsigned sprn)
{
    if ((sprn >= SPR_BESCRS && sprn <= SPR_BESCRRU) || sprn == SPR_BESCR) {
        return GROUP_EBB;
    }

    switch (sprn | PPC_PMU_SPR_PRIV_BIT) {
    case SPR_POWER_MMCR0:
    case SPR_POWER_MMCR2:
    case SPR_POWER_MMCRA:
    case SPR_POWER_PMC1 ... SPR_POWER_PMC6:
        return GROUP_A;
    case SPR_POWER_MMCR1:
    case SPR_POWER_SIAR:
    case SPR_POWER_SDAR:
    case SPR_POWER_SIER:
        return GROUP_B;
    case SPR_POWER_MMCR3:
    case SPR_POWER_SIER2:
    case SPR_POWER_SIER3:
        return pmu->generation >= 10 ? GROUP_B : GROUP_NONE;
    default:
        return GROUP_NONE;
    }
}

static bool power_has_spr(PpcPmu *pmu, unsigned sprn)
{
    return get_spr_group(pmu, sprn) != GROUP_NONE;
}

static unsigned get_pmcc(PpcPmu *pmu)
{
    return FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, PMCC);
}

static PpcPmuAccessResult power_check_access(PpcPmu *pmu, unsigned sprn,
                                             bool is_user, bool is_write)
{
    SprGroup group = get_spr_group(pmu, sprn);
    unsigned priv_sprn = sprn | PPC_PMU_SPR_PRIV_BIT;
    bool is_event_select = priv_sprn == SPR_POWER_MMCR1 ||
                           priv_sprn == SPR_POWER_MMCR3;
    bool is_pmc56 = priv_sprn == SPR_POWER_PMC5 || priv_sprn == SPR_POWER_PMC6;

    if (group == GROUP_B && is_write && sprn != priv_sprn) {
        return PPC_PMU_ILLEGAL;
    }
    if (!is_user) {
        return PPC_PMU_ACCESS_OK;
    }
    if (group == GROUP_EBB) {
        return extract64(pmu->spr[SPR_FSCR], FSCR_EBB, 1) ? PPC_PMU_ACCESS_OK
                                                          : PPC_PMU_NO_EBB;
    }

    switch (get_pmcc(pmu)) {
    case PMCC_READ:
        if (group == GROUP_B && pmu->generation >= 10 &&
            FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, PMCCEXT)) {
            return PPC_PMU_NO_FACILITY;
        }
        return is_write ? PPC_PMU_ILLEGAL : PPC_PMU_ACCESS_OK;
    case PMCC_WRITE:
        return is_event_select ? PPC_PMU_NO_FACILITY : PPC_PMU_ACCESS_OK;
    case PMCC_WRITE_WITHOUT_PMC56:
        return is_event_select || is_pmc56 ? PPC_PMU_NO_FACILITY
                                           : PPC_PMU_ACCESS_OK;
    default:
        return PPC_PMU_NO_FACILITY;
    }
}

/* Return the bits of the register @priv_sprn that an access reads or writes. */
static uint64_t get_accessible_bits(unsigned priv_sprn, bool is_user)
{
    if (priv_sprn == SPR_POWER_MMCR0) {
        return is_user ? MMCR0_UREG_MASK : UINT32_MAX;
    }
    return priv_sprn == SPR_POWER_MMCR2 && is_user ? MMCR2_UREG_MASK
                                                   : UINT64_MAX;
}

static bool is_upper_half(unsigned sprn)
{
    return sprn == SPR_BESCRSU || sprn == SPR_BESCRRU;
}

static uint64_t power_read_spr(PpcPmu *pmu, unsigned sprn, bool is_user)
{
    unsigned priv_sprn = sprn | PPC_PMU_SPR_PRIV_BIT;
    const PmuCounter *counter = ppc_pmu_find_counter(pmu, priv_sprn);

    if (get_spr_group(pmu, sprn) == GROUP_EBB) {
        return (uint64_t)pmu->spr[SPR_BESCR] >> (is_upper_half(sprn) ? 32 : 0);
    }
    power_capture_handle_read(pmu, priv_sprn, is_user);
    return counter
               ? counter->value
               : pmu->spr[priv_sprn] & get_accessible_bits(priv_sprn, is_user);
}

static void write_bescr(PpcPmu *pmu, unsigned sprn, uint64_t value)
{
    target_ulong *bescr = &pmu->spr[SPR_BESCR];

    value <<= is_upper_half(sprn) ? 32 : 0;
    if (sprn == SPR_BESCR) {
        *bescr = value;
    } else if (sprn == SPR_BESCRS || sprn == SPR_BESCRSU) {
        *bescr |= value;
    } else {
        *bescr &= ~value;
    }
}

static uint32_t get_freeze_bits(PpcPmu *pmu, unsigned n)
{
    return extract64(pmu->spr[SPR_POWER_MMCR2], 55 - 9 * n, 9);
}

/*
 * Report a hypervisor that sets MMCR2[FCnP0] without MMCR2[FCnP1], which it
 * needs to exclude its own user mode.
 */
static void check_user_freezes(PpcPmu *pmu)
{
    if (!(ppc_pmu_isa.get_level(CPU(pmu->cpu)) & PPC_PMU_HYPERVISOR) ||
        pmu_cpu_has_quirk(&pmu->vcpu, PPC_PMU_QUIRK_FCNP0_FREEZES_HOST)) {
        return;
    }
    for (unsigned n = 0; n < PPC_PMU_COUNTER_COUNT; n++) {
        if ((get_freeze_bits(pmu, n) & (R_PM2_FCP0_MASK | R_PM2_FCP1_MASK)) ==
            R_PM2_FCP0_MASK) {
            pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_HOST_USER, "MMCR2",
                                     PMU_NO_INDEX, pmu->spr[SPR_POWER_MMCR2]);
        }
    }
}

static void power_write_spr(PpcPmu *pmu, unsigned sprn, bool is_user,
                            uint64_t value)
{
    unsigned priv_sprn = sprn | PPC_PMU_SPR_PRIV_BIT;
    PmuCounter *counter = ppc_pmu_find_counter(pmu, priv_sprn);
    uint64_t bits = get_accessible_bits(priv_sprn, is_user);
    uint64_t old_value = counter ? counter->value : pmu->spr[priv_sprn];

    if (get_spr_group(pmu, sprn) == GROUP_EBB) {
        write_bescr(pmu, sprn, value);
        return;
    }

    if (counter) {
        pmu_counter_write(counter, value);
    } else {
        if (priv_sprn == SPR_POWER_MMCR0) {
            value = ppc_pmu_mask_reserved_bits(pmu, sprn, value,
                                               MMCR0_VALID_BITS);
        }
        pmu->spr[priv_sprn] = (old_value & ~bits) | (value & bits);
    }
    if (priv_sprn == SPR_POWER_MMCR2) {
        check_user_freezes(pmu);
    }
    power_check_sdar_mode(pmu, priv_sprn);
    power_capture_handle_write(pmu, priv_sprn, old_value, value);
}

/* Return true if counter @n is frozen at every privilege level. */
static bool is_counter_frozen(PpcPmu *pmu, unsigned n)
{
    uint32_t mmcr0_bits = R_PM0_FC_MASK |
                          (n < PMC5 ? R_PM0_FC14_MASK : R_PM0_FC56_MASK) |
                          (n > 0 ? R_PM0_TRIGGER_MASK : 0) |
                          (pmu->msr_pmm ? R_PM0_FCM1_MASK : R_PM0_FCM0_MASK);
    uint32_t mmcr2_bits = pmu->msr_pmm ? R_PM2_FCM1_MASK : R_PM2_FCM0_MASK;

    if (!pmu->run_latch) {
        mmcr0_bits |= n < PMC5 ? R_PM0_FCWAIT_MASK : 0;
        mmcr2_bits |= R_PM2_FCWAIT_MASK;
    }
    return (pmu->spr[SPR_POWER_MMCR0] & mmcr0_bits) ||
           (get_freeze_bits(pmu, n) & mmcr2_bits);
}

static uint8_t get_counting_levels(PpcPmu *pmu, unsigned n)
{
    uint32_t mmcr0 = pmu->spr[SPR_POWER_MMCR0], mmcr2 = get_freeze_bits(pmu, n);
    uint8_t frozen = 0;

    if ((mmcr0 & R_PM0_FCS_MASK) || (mmcr2 & R_PM2_FCS_MASK)) {
        frozen |= BIT(PPC_PMU_KERNEL);
    }
    if ((mmcr0 & R_PM0_FCH_MASK) || (mmcr2 & R_PM2_FCH_MASK)) {
        frozen |= BIT(PPC_PMU_HYPERVISOR);
    }
    if (mmcr0 & R_PM0_FCPC_MASK) {
        frozen |= BIT(mmcr0 & R_PM0_FCP_MASK ? PPC_PMU_HOST_USER
                                             : PPC_PMU_USER);
    } else if (mmcr0 & R_PM0_FCP_MASK) {
        frozen |= PPC_PMU_USER_LEVELS;
    }
    if (mmcr2 & R_PM2_FCP0_MASK) {
        frozen |= pmu_cpu_has_quirk(&pmu->vcpu,
                                    PPC_PMU_QUIRK_FCNP0_FREEZES_HOST)
                  ? PPC_PMU_USER_LEVELS : BIT(PPC_PMU_USER);
    }
    if (mmcr2 & R_PM2_FCP1_MASK) {
        frozen |= BIT(PPC_PMU_HOST_USER);
    }
    return PMU_ALL_LEVELS & ~frozen;
}

/*
 * Return the event code of counter @n in Linux's format, without the counter
 * number and the edge bit.
 */
static uint64_t get_event_code(PpcPmu *pmu, unsigned n)
{
    uint64_t mmcr1 = pmu->spr[SPR_POWER_MMCR1];
    uint64_t unit = extract64(mmcr1, 60 - 4 * n, 4);
    uint64_t selector = extract64(mmcr1, 24 - 8 * n, 8) & ~1;
    uint64_t code = unit << 12 | selector;

    /* Linux stops a counter by clearing only its selector. */
    if (!selector) {
        return 0;
    }
    code |= pmu->generation >= 9 ? extract64(mmcr1, 38 - 2 * n, 2) << 10
                                 : extract64(mmcr1, 35 - n, 1) << 11;
    if (pmu->generation >= 10) {
        code |= extract64(pmu->spr[SPR_POWER_MMCR3], 49 - 15 * n, 15) << 45;
        if (unit == UNIT_L2) {
            code |= extract64(pmu->spr[SPR_POWER_MMCR2], 3, 5) << 40;
        }
    }
    return code;
}

/*
 * Return the events that counter @n selects.  In the result, the levels field
 * holds the privilege levels to exclude.
 */
static PmuEventConfig decode_event(PpcPmu *pmu, unsigned n)
{
    uint64_t code = get_event_code(pmu, n);
    const PmuEventCode *event =
        code ? ppc_pmu_find_event(pmu, n, (n + 1) << 16 | code, code) : NULL;

    if (!event || ((event->flags & POWER_EVENT_RUN) && !pmu->run_latch)) {
        return (PmuEventConfig) { 0 };
    }
    if (event->flags & POWER_EVENT_MARKED) {
        return (PmuEventConfig) { power_get_sampled_events(pmu, event->events),
                                  power_get_sampled_events(pmu, event->minus) };
    }
    return (PmuEventConfig) { event->events, event->minus,
                              event->flags >> POWER_EVENT_EXCLUDE_SHIFT };
}

static uint32_t power_get_controlled_counters(PpcPmu *pmu)
{
    return MAKE_64BIT_MASK(0, get_pmcc(pmu) == PMCC_WRITE_WITHOUT_PMC56
                              ? PMC5 : PPC_PMU_COUNTER_COUNT);
}

static PmuEventConfig power_get_filter(PpcPmu *pmu, unsigned n)
{
    /*
     * MMCR0[PMCC] can remove PMC5 and PMC6 from the PMU; they then always run.
     */
    bool controlled = power_get_controlled_counters(pmu) & BIT(n);
    PmuEventConfig filter = { 0 };

    if (controlled && is_counter_frozen(pmu, n)) {
        return filter;
    }
    if (n < PMC5) {
        filter = decode_event(pmu, n);
        filter.has_selection = get_event_code(pmu, n);
    } else if (pmu->run_latch ||
               FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, C56RUN)) {
        filter.events = n == PMC5 ? PMU_EV(INSN) : PMU_EV(CYCLE);
    }
    filter.levels = ~filter.levels &
                    (controlled ? get_counting_levels(pmu, n) : PMU_ALL_LEVELS);
    return filter;
}

static void power_get_counter_status(PpcPmu *pmu, unsigned n,
                                     PmuCounterStatus *status)
{
    uint64_t mmcr0 = pmu->spr[SPR_POWER_MMCR0];
    uint8_t implemented_levels = pmu->cpu->env.msr_mask & MSR_HVB
                                     ? MAKE_64BIT_MASK(0, PPC_PMU_HOST_USER + 1)
                                     : BIT(PPC_PMU_KERNEL) | BIT(PPC_PMU_USER);
    uint32_t mark_freeze_bit = pmu->msr_pmm ? R_PM2_FCM1_MASK : R_PM2_FCM0_MASK;

    /*
     * PMC5 and PMC6 have fixed events, so their registers do not show whether
     * the driver uses them.
     */
    status->selection = n < PMC5 ? get_event_code(pmu, n) : 0;
    pmu_set_stop_reason(status, n < PMC5 && !status->selection, PMU_RULE_NONE,
                        "MMCR1 gives it no event");
    pmu_set_stop_reason(status,
                        !(get_counting_levels(pmu, n) & implemented_levels),
                        PMU_RULE_NO_MODE, "MMCR0 or MMCR2 freezes every state");
    pmu_set_stop_reason(status, n < PMC5 && (mmcr0 & R_PM0_FC14_MASK),
                        PMU_RULE_NOT_ENABLED, "MMCR0 has FC14");
    pmu_set_stop_reason(status, n >= PMC5 && (mmcr0 & R_PM0_FC56_MASK),
                        PMU_RULE_NONE, "MMCR0 has FC56");
    pmu_set_stop_reason(status, get_freeze_bits(pmu, n) & mark_freeze_bit,
                        PMU_RULE_NONE, "MMCR2 freezes it for this MSR[PMM]");
    pmu_set_stop_reason(status,
                        !pmu->run_latch && !(mmcr0 & R_PM0_FC_MASK) &&
                            !(pmu_cpu_get_running_mask(&pmu->vcpu) & BIT(n)),
                        PMU_RULE_NONE, "CTRL lacks RUN");
}

static void power_raise_alert(PpcPmu *pmu)
{
    pmu->spr[SPR_POWER_MMCR0] &= ~R_PM0_PMAE_MASK;
    pmu->spr[SPR_POWER_MMCR0] |= R_PM0_PMAO_MASK;
    power_latch_sample(pmu);
    power_capture_handle_alert(pmu);
}

static bool power_is_alert_pending(PpcPmu *pmu)
{
    return FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, PMAO);
}

/*
 * MMCR0[PMAO] causes a performance monitor interrupt, or an event-based branch
 * if MMCR0[EBE] is set.
 */
static void power_update_outputs(PpcPmu *pmu)
{
    bool pmao = power_is_alert_pending(pmu);
    bool ebe = FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, EBE);
    target_ulong *bescr = &pmu->spr[SPR_BESCR];

    if (pmao && ebe && (*bescr & BESCR_PME)) {
        *bescr = (*bescr & ~BESCR_PME) | BESCR_PMEO;
    }
    ppc_pmu_set_irq_line(pmu, PPC_INTERRUPT_PERFM, pmao && !ebe);
    ppc_pmu_set_irq_line(pmu, PPC_INTERRUPT_EBB,
                         ebe && (*bescr & BESCR_PMEO) && (*bescr & BESCR_GE));
    power_capture_update(pmu);
}

static void power_start_firmware_counter(PpcPmu *pmu)
{
    pmu->spr[SPR_POWER_MMCR0] = R_PM0_FC56_MASK;
    pmu->spr[SPR_POWER_MMCR1] = PM_CYC << 24;
}

const PpcPmuRegisterOps power_register_ops = {
    .mmcr0 = SPR_POWER_MMCR0,
    .pmcs = { SPR_POWER_PMC1, SPR_POWER_PMC2, SPR_POWER_PMC3, SPR_POWER_PMC4,
              SPR_POWER_PMC5, SPR_POWER_PMC6 },
    .has_spr = power_has_spr,
    .check_access = power_check_access,
    .read = power_read_spr,
    .write = power_write_spr,
    .get_filter = power_get_filter,
    .get_counter_status = power_get_counter_status,
    .descriptions = power_register_descriptions,
    .get_controlled_counters = power_get_controlled_counters,
    .raise_alert = power_raise_alert,
    .is_alert_pending = power_is_alert_pending,
    .update_outputs = power_update_outputs,
    .start_firmware_counter = power_start_firmware_counter,
};
