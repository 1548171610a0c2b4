/*
 * Arm SPE: the system registers, the sampling interval and the profiling buffer
 *
 * This follows the chapter "The Statistical Profiling Extension" in the Arm
 * Architecture Reference Manual for A-profile (DDI 0487), and Linux's
 * drivers/perf/arm_spe_pmu.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "hw/core/irq.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/buffer.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/vmstate.h"
#include "migration/vmstate.h"
#include "../extension.h"
#include "../state.h"
#include "owner.h"
#include "record.h"
#include "spe-state.h"
#include "unit.h"
#include "../hooks.h"
#include "../trace.h"

FIELD(PMSIRR, RND, 0, 1)
FIELD(PMSIRR, INTERVAL, 8, 24)

FIELD(PMBLIMITR, E, 0, 1)
FIELD(PMBLIMITR, FM, 1, 2)
FIELD(PMBLIMITR, LIMIT, 12, 52)
#define FM_DISCARD 2

FIELD(PMBSR, MSS, 0, 16)
FIELD(PMBSR, COLL, 16, 1)
FIELD(PMBSR, S, 17, 1)
FIELD(PMBSR, EA, 18, 1)
FIELD(PMBSR, DL, 19, 1)
FIELD(PMBSR, EC, 26, 6)
enum { EC_BUFFER = 0, EC_STAGE_1 = 0x24, EC_STAGE_2 = 0x25 };
enum { MSS_FULL = 0x01, MSS_EXTERNAL_ABORT = 0x10 };

FIELD(PMBIDR, P, 4, 1)

/*
 * PMSIDR_EL1 reports the three filters FE, FT and FL, sampling of architectural
 * instructions, data sources for loads, a minimum interval of 1024, and 12-bit
 * latency counters.
 */
#define PMSIDR_VALUE (0x2041f | SPE_RECORD_BITS << 12)
#define PMSIDR_FNE   BIT(6)

static const PmuField pmscr_fields[] = {
    PMU_FIELD(PMSCR, E0SPE), { "ExSPE", 1, 1 }, PMU_FIELD(PMSCR, CX),
    PMU_FIELD(PMSCR, PA), PMU_FIELD(PMSCR, TS), PMU_FIELD(PMSCR, PCT), { }
};

static const PmuField pmsfcr_fields[] = {
    PMU_FIELD(PMSFCR, FE), PMU_FIELD(PMSFCR, FT), PMU_FIELD(PMSFCR, FL),
    { "FnE", 3, 1 }, PMU_FIELD(PMSFCR, B), PMU_FIELD(PMSFCR, LD),
    PMU_FIELD(PMSFCR, ST), { }
};

static const PmuField pmsirr_fields[] = {
    PMU_FIELD(PMSIRR, RND), PMU_FIELD(PMSIRR, INTERVAL), { }
};

static const PmuField pmblimitr_fields[] = {
    PMU_FIELD(PMBLIMITR, E), PMU_FIELD(PMBLIMITR, FM),
    PMU_FIELD(PMBLIMITR, LIMIT), { }
};

static const PmuField pmbsr_fields[] = {
    PMU_FIELD(PMBSR, MSS), PMU_FIELD(PMBSR, COLL), PMU_FIELD(PMBSR, S),
    PMU_FIELD(PMBSR, EA), PMU_FIELD(PMBSR, DL), PMU_FIELD(PMBSR, EC), { }
};

#define ROW(name, index, writable, ...)                                     \
    [name] = { #name "_EL1", index, writable,                               \
               (writable) ? PMU_REG_RESTORABLE : PMU_REG_NONZERO_RESET,     \
               FGT_TRAP_IF_SET(HDFGRTR, name##_EL1), __VA_ARGS__ }

/*
 * PMSEVFR and PMSNEVFR accept every bit without a reserved-bits report, because
 * drivers write all ones to probe the implemented bits.
 */
static const ArmPmuSysreg sysregs[SPE_REGISTER_COUNT] = {
    ROW(PMSIDR, 0x997, 0),
    ROW(PMBIDR, 0x9a7, 0),
    ROW(PMBPTR, 0x9a1, ~(SPE_RECORD_SIZE - 1ull)),
    ROW(PMBLIMITR, 0x9a0, R_PMBLIMITR_LIMIT_MASK | 0x7, pmblimitr_fields),
    ROW(PMBSR, 0x9a3, 0xfc0fffff, pmbsr_fields),
    ROW(PMSFCR, 0x994, 0x7000f, pmsfcr_fields),
    ROW(PMSEVFR, 0x995, UINT64_MAX),
    ROW(PMSLATFR, 0x996, 0xfff),
    ROW(PMSIRR, 0x993, 0xffffff01, pmsirr_fields),
    ROW(PMSICR, 0x992, UINT32_MAX),
    [PMSNEVFR] = { "PMSNEVFR_EL1", 0x991, UINT64_MAX, PMU_REG_RESTORABLE,
                   FGT_TRAP_IF_CLEAR(HDFGRTR, NPMSNEVFR_EL1) },
    [PMSCR_EL1] = { "PMSCR_EL1", 0x990, 0xfb, PMU_REG_RESTORABLE,
                    FGT_TRAP_IF_SET(HDFGRTR, PMSCR_EL1), pmscr_fields,
                    .has_el2_redirect = true },
    [PMSCR_EL2] = { "PMSCR_EL2", 0x4990, 0xfb, PMU_REG_RESTORABLE, 0,
                    pmscr_fields },
};

static CPUARMState *get_env(const ArmSpe *spe)
{
    return &spe->pmu->cpu->env;
}

static uint8_t get_profiled_levels(const ArmSpe *spe)
{
    uint64_t el1 = spe->reg[PMSCR_EL1], el2 = spe->reg[PMSCR_EL2];
    bool tge = arm_hcr_el2_eff(get_env(spe)) & HCR_TGE;
    unsigned owner = arm_spe_get_owning_el(spe);

    if (!owner || (tge && owner == 1)) {
        return 0;
    }
    return FIELD_EX64(tge ? el2 : el1, PMSCR, E0SPE) |
           FIELD_EX64(el1, PMSCR, EXSPE) << 1 |
           (owner == 2 ? FIELD_EX64(el2, PMSCR, EXSPE) << 2 : 0);
}

static PmuCounterStatus spe_get_counter_status(PmuUnit *unit, unsigned n)
{
    const ArmSpe *spe = (ArmSpe *)unit;
    PmuCounterStatus status = {
        .selection = !!FIELD_EX64(spe->reg[PMSIRR], PMSIRR, INTERVAL),
        .interrupts = true, .reloads = true, .allows_any_period = true,
    };

    pmu_set_stop_reason(&status, !FIELD_EX64(spe->reg[PMBLIMITR], PMBLIMITR, E),
                        PMU_RULE_NOT_ENABLED, "PMBLIMITR_EL1 lacks E");
    pmu_set_stop_reason(&status, FIELD_EX64(spe->reg[PMBSR], PMBSR, S),
                        PMU_RULE_NONE, "it waits until PMBSR_EL1.S is cleared");
    pmu_set_stop_reason(&status, !get_profiled_levels(spe), PMU_RULE_NO_MODE,
                        "PMSCR selects no level that its buffer's owner may "
                        "see");
    return status;
}

static PmuEventConfig spe_get_filter(PmuUnit *unit, PmuCpu *member, unsigned n)
{
    if (spe_get_counter_status(unit, n).stop_reason) {
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { PMU_EV(INSN),
                              .levels = get_profiled_levels((ArmSpe *)unit) };
}

/*
 * Load the next sampling interval from PMSIRR_EL1.  The manual leaves an
 * INTERVAL of 0 unspecified, and this model uses the shortest interval for it.
 */
static void reload_interval(ArmSpe *spe)
{
    uint64_t control = spe->reg[PMSIRR];
    uint32_t interval = MAX(FIELD_EX64(control, PMSIRR, INTERVAL), 1) << 8;

    if (FIELD_EX64(control, PMSIRR, RND)) {
        spe->jitter = spe->jitter * 1664525 + 1013904223;
        interval |= spe->jitter >> 24;
    }
    pmu_counter_write(&spe->unit.bank.counter[0], -interval);
}

static void set_irq_line(ArmSpe *spe, bool level)
{
    if (spe->line != level) {
        BQL_LOCK_GUARD();
        trace_arm_spe_interrupt(CPU(spe->pmu->cpu)->cpu_index, level);
        spe->line = level;
        qemu_set_irq(spe->irq, level);
    }
}

bool arm_spe_deliver_irq(ArmSpe *spe)
{
    bool should_assert = FIELD_EX64(spe->reg[PMBSR], PMBSR, S) && !spe->line;

    if (should_assert) {
        set_irq_line(spe, true);
    }
    return should_assert;
}

bool arm_spe_is_irq_pending(const ArmSpe *spe)
{
    return spe->line;
}

static void set_pmbsr(ArmSpe *spe, uint64_t status)
{
    bool was_requested = FIELD_EX64(spe->reg[PMBSR], PMBSR, S);

    spe->reg[PMBSR] = status;
    if (!FIELD_EX64(status, PMBSR, S)) {
        set_irq_line(spe, false);
    } else if (!was_requested) {
        pmu_cpu_raise_pmi(&spe->pmu->vcpu);
    }
}

/* Return the PMBSR_EL1 value for a failed buffer write at @address. */
static uint64_t get_fault_syndrome(ArmSpe *spe, uint64_t address)
{
    CPUARMState *env = get_env(spe);
    ARMMMUIdx regime =
        core_to_aa64_mmu_idx(arm_spe_get_mmu_index(env_cpu(env)));
    uint64_t status = R_PMBSR_S_MASK | R_PMBSR_DL_MASK;
    GetPhysAddrResult result = { };
    ARMMMUFaultInfo fault = { };

    pmu_cpu_report_violation(&spe->pmu->vcpu, PMU_RULE_BAD_BUFFER, "PMBPTR_EL1",
                             PMU_NO_INDEX, address);
    if (!get_phys_addr(env, address, MMU_DATA_STORE, 0, regime, &result,
                       &fault)) {
        return extract32(arm_fi_to_lfsc(&fault), 0, 6) |
               FIELD_DP64(status, PMBSR, EC,
                          fault.stage2 ? EC_STAGE_2 : EC_STAGE_1);
    }
    return FIELD_DP64(status, PMBSR, EC, EC_STAGE_1) | R_PMBSR_EA_MASK |
           MSS_EXTERNAL_ABORT;
}

static void append_record(ArmSpe *spe, uint8_t record[SPE_RECORD_SIZE])
{
    uint64_t limit = spe->reg[PMBLIMITR] & R_PMBLIMITR_LIMIT_MASK;
    uint64_t *write_pointer = &spe->reg[PMBPTR];

    if (*write_pointer >= limit) {
        set_pmbsr(spe, R_PMBSR_S_MASK | R_PMBSR_DL_MASK | MSS_FULL);
    } else if (!pmu_buffer_store(&spe->pmu->vcpu, *write_pointer, record,
                                 SPE_RECORD_SIZE)) {
        set_pmbsr(spe, get_fault_syndrome(spe, *write_pointer));
    } else {
        *write_pointer += SPE_RECORD_SIZE;
        if (*write_pointer == limit) {
            set_pmbsr(spe, R_PMBSR_S_MASK | MSS_FULL);
        }
    }
}

static bool is_discard_mode(const ArmSpe *spe)
{
    return spe->pmu->spe_version >= SPE_V1P2 &&
           FIELD_EX64(spe->reg[PMBLIMITR], PMBLIMITR, FM) == FM_DISCARD;
}

static void spe_take_sample(PmuUnit *unit, uint32_t counters)
{
    ArmSpe *spe = (ArmSpe *)unit;
    PmuSample sample = pmu_cpu_get_sample(
        &spe->pmu->vcpu, FIELD_EX64(spe->reg[PMSCR_EL1] | spe->reg[PMSCR_EL2],
                                    PMSCR, PA));
    uint8_t record[SPE_RECORD_SIZE];

    reload_interval(spe);
    /*
     * Only AArch64 code is sampled.  That includes an ERET to AArch32, which
     * ran at a higher Exception level than the current one.
     */
    if ((is_a64(get_env(spe)) || sample.level > arm_current_el(get_env(spe))) &&
        !is_discard_mode(spe) && arm_spe_encode_record(spe, &sample, record)) {
        append_record(spe, record);
    }
}

/*
 * Return the events that samples must report.  Omit the simulations for the
 * operation types that PMSFCR_EL1 filters out.
 */
static PmuEventSet get_sample_events(const ArmSpe *spe)
{
    uint64_t filter = spe->reg[PMSFCR];

    if (!FIELD_EX64(filter, PMSFCR, FT)) {
        return PMU_SAMPLE_ALL;
    }
    return PMU_SAMPLE_INSN_CLASS |
           (filter & R_PMSFCR_B_MASK ? PMU_EV(BRANCH_MISS) : 0) |
           (filter & (R_PMSFCR_LD_MASK | R_PMSFCR_ST_MASK) ? PMU_SAMPLE_ACCESS
                                                           : 0);
}

static void spe_reprogram(ArmPmu *pmu)
{
    ArmSpe *spe = pmu->spe;
    bool is_running = !spe_get_counter_status(&spe->unit, 0).stop_reason;

    if (is_running && !spe->unit.bank.counter[0].value) {
        reload_interval(spe);
    }
    pmu_unit_update_local(&spe->unit);
    pmu_cpu_request_samples(&pmu->vcpu, is_running ? get_sample_events(spe) : 0,
                            NULL);
}

static bool spe_is_register_absent(ArmPmu *pmu, unsigned sysreg)
{
    return sysreg == PMSNEVFR && pmu->spe_version < SPE_V1P2;
}

static uint64_t spe_read_register(ArmPmu *pmu, unsigned sysreg)
{
    const ArmSpe *spe = pmu->spe;
    unsigned el = MAX(arm_current_el(get_env(spe)), 1);

    switch (sysreg) {
    case PMSIDR:
        return PMSIDR_VALUE |
               (spe_is_register_absent(pmu, PMSNEVFR) ? 0 : PMSIDR_FNE);
    case PMBIDR:
        return FIELD_DP64(SPE_RECORD_BITS, PMBIDR, P,
                          el < (arm_spe_get_owning_el(spe) ?: 3));
    case PMSICR:
        return (uint32_t)-spe->unit.bank.counter[0].value;
    default:
        return spe->reg[sysreg];
    }
}

/* Return the bits of PMSEVFR and PMSNEVFR that this SPE version implements. */
static uint64_t get_event_filter_mask(const ArmPmu *pmu)
{
    return 0xffff0000ff00f0aa |
           (pmu->spe_version >= SPE_V1P1 ? 0x60800 : 0) |
           (pmu->spe_version >= SPE_V1P2 ? 0x40 : 0);
}

static void spe_write_register(ArmPmu *pmu, unsigned sysreg, uint64_t value)
{
    ArmSpe *spe = pmu->spe;

    switch (sysreg) {
    case PMSICR:
        pmu_counter_write(&spe->unit.bank.counter[0], -value);
        break;
    case PMBSR:
        set_pmbsr(spe, value);
        break;
    case PMSEVFR:
    case PMSNEVFR:
        spe->reg[sysreg] = value & get_event_filter_mask(pmu);
        break;
    case PMSFCR:
        spe->reg[sysreg] = value &
            ~(spe_is_register_absent(pmu, PMSNEVFR) ? R_PMSFCR_FNE_MASK : 0);
        break;
    default:
        spe->reg[sysreg] = value;
    }
}

static void spe_reset(ArmPmu *pmu)
{
    ArmSpe *spe = pmu->spe;

    memset(spe->reg, 0, sizeof(spe->reg));
    pmu_counter_write(&spe->unit.bank.counter[0], 0);
    spe->jitter = CPU(pmu->cpu)->cpu_index;
    set_irq_line(spe, false);
}

static const ArmPmuExtension spe_extension = {
    .sysregs = sysregs,
    .sysreg_count = SPE_REGISTER_COUNT,
    .is_register_absent = spe_is_register_absent,
    .check_access = arm_spe_check_access,
    .read = spe_read_register,
    .write = spe_write_register,
    .reset = spe_reset,
    .reprogram = spe_reprogram,
};

static int spe_post_load(void *opaque, int version_id)
{
    ArmSpe *spe = opaque;

    for (unsigned n = 0; n < SPE_REGISTER_COUNT; n++) {
        if (spe->reg[n] & ~sysregs[n].writable_mask) {
            return -EINVAL;
        }
    }
    arm_pmu_post_load(spe->pmu->cpu);
    return 0;
}

static const VMStateDescription vmstate_spe = {
    .name = "vpmu-arm-spe",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = spe_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(unit.bank, ArmSpe),
        VMSTATE_UINT64_ARRAY(reg, ArmSpe, SPE_REGISTER_COUNT),
        VMSTATE_UINT32(jitter, ArmSpe),
        VMSTATE_BOOL(line, ArmSpe),
        VMSTATE_END_OF_LIST()
    },
};

static void spe_init(PmuUnit *unit, PmuCpu *vcpu)
{
    ((ArmSpe *)unit)->pmu = arm_pmu_from_vcpu(vcpu);
    pmu_bank_init(&unit->bank, 1, pmu_make_wrapping_format(32));
}

static const PmuUnitOps unit_ops = {
    .name = "spe",
    .scope = PMU_SCOPE_THREAD,
    .size = sizeof(ArmSpe),
    .vmsd = &vmstate_spe,
    .init = spe_init,
    .get_event_config = spe_get_filter,
    .get_counter_status = spe_get_counter_status,
    .overflow = spe_take_sample,
};

void arm_spe_realize(ArmPmu *pmu)
{
    pmu->spe = (ArmSpe *)pmu_unit_join(&pmu->vcpu, &unit_ops);
    qdev_init_gpio_out_named(DEVICE(pmu->cpu), &pmu->spe->irq,
                             ARM_SPE_INTERRUPT, 1);
    arm_pmu_add_extension(pmu, &spe_extension);
}
