/*
 * The PMU of the MPC7450 family
 *
 * This follows the MPC7450 RISC Microprocessor Family Reference Manual, in the
 * chapter "Performance Monitor".  The event codes are those of Linux's and
 * FreeBSD's drivers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/sample.h"
#include "mpc7450.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

#define MMCR1_VALID_BITS 0xfffff800
#define MMCR2_VALID_BITS 0x80000000

#define EVENT_CYCLES 1

/* An event code without a counter number applies to PMC1 to PMC4. */
#define GENERAL_COUNTERS 4

/* An event code has the counter number in bits 11:8, above the selector. */
static const PmuEventCode events[] = {
    { 0x001, PMU_EV(CYCLE) },
    { 0x501, PMU_EV(CYCLE) },
    { 0x601, PMU_EV(CYCLE) },
    { 0x002, PMU_EV(INSN) },                        /* completed */
    { 0x004, PMU_EV(INSN) },                        /* dispatched */
    { 0x129, PMU_EV(INSN) },                        /* fetched */
    { 0x122, PMU_EV(BRANCH) },
    { 0x319, PMU_EV(TAKEN) },
    { 0x236, PMU_NOT_TAKEN },
    { 0x21a, PMU_EV(LOAD) },
    { 0x114, PMU_EV(STORE) },
    { 0x214, PMU_EV(STORE) },
    { 0x41c, PMU_EV(BRANCH_MISS) },
    { 0x31f, PMU_EV(RETURN_MISS) },
    { 0x115, PMU_EV(L1I_MISS) },
    { 0x215, PMU_EV(L1I_MISS) },
    { 0x217, PMU_EVS_L1D_MISS },
    { 0x317, PMU_EVS_L1D_MISS },
    { 0x225, PMU_EV(L1D_LOAD_MISS) },
    { 0x227, PMU_EV(L1D_STORE_MISS) },
    { 0x223, PMU_EV(ITLB_MISS) },
    { 0x312, PMU_EVS_DTLB_MISS },
    { 0x502, PMU_EVS_L1_MISS, PMU_EVS_LLC_MISS },
    { 0x602, PMU_EVS_L1_MISS, PMU_EVS_LLC_MISS },
    { 0x504, PMU_EV(LLC_FETCH_MISS) },
    { 0x604, PMU_EV(LLC_FETCH_MISS) },
    { 0x506, PMU_EVS_LLC_DATA_MISS },
    { 0x606, PMU_EVS_LLC_DATA_MISS },
    { 0x513, PMU_EVS_LLC_MISS },
    { 0x61d, PMU_EVS_LLC_MISS },
    { 0x30e, PMU_EV(FLOAT_INSN) },                  /* FPU */
    { 0x109, PMU_EV(VECTOR_SINGLE) },               /* VFPU */
    { 0x209, PMU_EV(VECTOR_SINGLE) },
    { }
};

static const struct {
    uint16_t sprn;
    uint8_t shift, length;
} selectors[PPC_PMU_COUNTER_COUNT] = {
    { SPR_7XX_MMCR0, 6, 7 }, { SPR_7XX_MMCR0, 0, 6 },
    { SPR_7XX_MMCR1, 27, 5 }, { SPR_7XX_MMCR1, 22, 5 },
    { SPR_7XX_MMCR1, 17, 5 }, { SPR_7XX_MMCR1, 11, 6 },
};

static bool mpc_has_spr(PpcPmu *pmu, unsigned sprn)
{
    unsigned priv_sprn = sprn | PPC_PMU_SPR_PRIV_BIT;

    return priv_sprn == SPR_7XX_MMCR0 || priv_sprn == SPR_7XX_MMCR1 ||
           priv_sprn == SPR_74XX_MMCR2 || priv_sprn == SPR_7XX_SIAR ||
           ppc_pmu_find_counter(pmu, priv_sprn);
}

static PpcPmuAccessResult mpc_check_access(PpcPmu *pmu, unsigned sprn,
                                           bool is_user, bool is_write)
{
    return is_write && !(sprn & PPC_PMU_SPR_PRIV_BIT) ? PPC_PMU_PRIVILEGED
                                                      : PPC_PMU_ACCESS_OK;
}

static uint64_t mpc_read_spr(PpcPmu *pmu, unsigned sprn, bool is_user)
{
    const PmuCounter *counter =
        ppc_pmu_find_counter(pmu, sprn | PPC_PMU_SPR_PRIV_BIT);

    return counter ? counter->value : pmu->spr[sprn | PPC_PMU_SPR_PRIV_BIT];
}

static void mpc_write_spr(PpcPmu *pmu, unsigned sprn, bool is_user,
                          uint64_t value)
{
    PmuCounter *counter = ppc_pmu_find_counter(pmu, sprn);
    uint32_t valid_bits = sprn == SPR_7XX_MMCR1 ? MMCR1_VALID_BITS :
                          sprn == SPR_74XX_MMCR2 ? MMCR2_VALID_BITS :
                          UINT32_MAX;

    /* QEMU's SPRs have 64 bits even on this 32-bit CPU. */
    value = ppc_pmu_mask_reserved_bits(pmu, sprn, (uint32_t)value, valid_bits);
    if (counter) {
        pmu_counter_write(counter, value);
    } else {
        pmu->spr[sprn] = value;
    }
}

static uint32_t get_event_selector(PpcPmu *pmu, unsigned n)
{
    return extract32(pmu->spr[selectors[n].sprn], selectors[n].shift,
                     selectors[n].length);
}

static PmuEventConfig mpc_get_filter(PpcPmu *pmu, unsigned n)
{
    uint32_t mmcr0 = pmu->spr[SPR_7XX_MMCR0];
    uint32_t freeze_bits = R_PM0_FC_MASK | (n > 0 ? R_PM0_TRIGGER_MASK : 0) |
                           (pmu->msr_pmm ? R_PM0_FCM1_MASK : R_PM0_FCM0_MASK);
    uint32_t selector = get_event_selector(pmu, n);
    uint32_t code = (n + 1) << 8 | selector;
    const PmuEventCode *event;

    if (!selector || (mmcr0 & freeze_bits)) {
        return (PmuEventConfig) { 0 };
    }
    event = ppc_pmu_find_event(pmu, n, code,
                               n < GENERAL_COUNTERS ? selector : code);
    return (PmuEventConfig) {
        .events = event ? event->events : 0,
        .minus = event ? event->minus : 0,
        .levels = (mmcr0 & R_PM0_FCS_MASK ? 0 : PMU_ALL_LEVELS &
                                                ~PPC_PMU_USER_LEVELS) |
                  (mmcr0 & R_PM0_FCP_MASK ? 0 : PPC_PMU_USER_LEVELS),
        .has_selection = true,
    };
}

static void mpc_get_counter_status(PpcPmu *pmu, unsigned n,
                                   PmuCounterStatus *status)
{
    uint32_t mmcr0 = pmu->spr[SPR_7XX_MMCR0];

    status->selection = get_event_selector(pmu, n);
    pmu_set_stop_reason(status, !status->selection, PMU_RULE_NONE,
                        "its selector has no event");
    pmu_set_stop_reason(status, !(~mmcr0 & (R_PM0_FCS_MASK | R_PM0_FCP_MASK)),
                        PMU_RULE_NO_MODE, "MMCR0 has both FCS and FCP");
}

static uint32_t mpc_get_controlled_counters(PpcPmu *pmu)
{
    return MAKE_64BIT_MASK(0, PPC_PMU_COUNTER_COUNT);
}

static void mpc_raise_alert(PpcPmu *pmu)
{
    pmu->signalled = true;
    pmu->spr[SPR_7XX_SIAR] = (uint32_t)pmu_cpu_get_sample(&pmu->vcpu, false).pc;
}

static bool mpc_is_alert_pending(PpcPmu *pmu)
{
    return pmu->signalled;
}

/* Clearing MMCR0[PMXE] cancels an interrupt that MSR[EE] has kept pending. */
static void mpc_update_outputs(PpcPmu *pmu)
{
    pmu->signalled &= FIELD_EX64(pmu->spr[SPR_7XX_MMCR0], PM0, PMAE);
    ppc_pmu_set_irq_line(pmu, PPC_INTERRUPT_PERFM, pmu->signalled);
}

void ppc_pmu_7450_interrupt_taken(CPUPPCState *env)
{
    PpcPmu *pmu = ppc_pmu_from_env(env);

    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "interrupt", 0, 0);
    env->spr[SPR_7XX_MMCR0] &= ~R_PM0_PMAE_MASK;
    ppc_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}

static void mpc_start_firmware_counter(PpcPmu *pmu)
{
    pmu->spr[SPR_7XX_MMCR0] = EVENT_CYCLES << selectors[0].shift;
}

static const PmuField mmcr0_fields[] = {
    PMU_FIELD(PM0, FC), PMU_FIELD(PM0, FCS), PMU_FIELD(PM0, FCP),
    PMU_FIELD(PM0, FCM1), PMU_FIELD(PM0, FCM0), PMU_FIELD(PM0, FCECE),
    PMU_FIELD(PM0, PMC1CE), PMU_FIELD(PM0, PMCJCE), PMU_FIELD(PM0, TRIGGER),
    { "PMXE", 26, 1 }, { "PMC1SEL", 6, 7 },
    { "PMC2SEL", 0, 6 }, { }
};

static const PmuField mmcr1_fields[] = {
    { "PMC3SEL", 27, 5 }, { "PMC4SEL", 22, 5 }, { "PMC5SEL", 17, 5 },
    { "PMC6SEL", 11, 6 }, { }
};

/*
 * PENDING is a pseudo-register, to which the CPU writes 0 when it takes the
 * interrupt.
 */
static const PmuRegister register_descriptions[] = {
    { "PENDING", "interrupt", 0, NULL, PMU_REG_ALIAS },
    { "SIAR", "spr", SPR_7XX_SIAR, NULL, PMU_REG_RESTORABLE },
    { "MMCR2", "spr", SPR_74XX_MMCR2, NULL, PMU_REG_RESTORABLE },
    { "MMCR1", "spr", SPR_7XX_MMCR1, mmcr1_fields, PMU_REG_RESTORABLE },
    { "MMCR0", "spr", SPR_7XX_MMCR0, mmcr0_fields, PMU_REG_RESTORABLE },
    { }
};

static const PpcPmuRegisterOps mpc_register_ops = {
    .mmcr0 = SPR_7XX_MMCR0,
    .pmcs = { SPR_7XX_PMC1, SPR_7XX_PMC2, SPR_7XX_PMC3, SPR_7XX_PMC4,
              SPR_7XX_PMC5, SPR_7XX_PMC6 },
    .has_spr = mpc_has_spr,
    .check_access = mpc_check_access,
    .read = mpc_read_spr,
    .write = mpc_write_spr,
    .get_filter = mpc_get_filter,
    .get_counter_status = mpc_get_counter_status,
    .descriptions = register_descriptions,
    .get_controlled_counters = mpc_get_controlled_counters,
    .raise_alert = mpc_raise_alert,
    .is_alert_pending = mpc_is_alert_pending,
    .update_outputs = mpc_update_outputs,
    .start_firmware_counter = mpc_start_firmware_counter,
};

const PpcPmuModel ppc_pmu_mpc7450 = {
    .name = "mpc7450", .generation = 7450, .ops = &mpc_register_ops,
    .events = { events },
    .defaults = {
        .hz = 900000000, .line_size = 32,
        .l1i = { 32 * KiB, 8 }, .l1d = { 32 * KiB, 8 }, .llc = { 256 * KiB, 8 },
        .itlb = { 128, 2 }, .dtlb = { 128, 2 },
    },
};
