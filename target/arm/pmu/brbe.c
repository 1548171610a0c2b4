/*
 * Arm Branch Record Buffer Extension (BRBE)
 *
 * This follows the chapter of that name in the Arm Architecture Reference
 * Manual for A-profile (DDI 0487), and Linux's drivers/perf/arm_brbe.c.  A ring
 * entry of kind PMU_BRANCH_FAR holds its whole BRBINF value in
 * PmuBranch.written.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/core/vmstate.h"
#include "brbe.h"
#include "extension.h"
#include "state.h"

#define RECORD_COUNT PMU_MAX_BRANCHES

/* BRBIDR0_EL1 reports record format 0 and a 20-bit cycle counter. */
#define BRBIDR0_VALUE (0x5000 | RECORD_COUNT)

FIELD(BRBCR, E0BRE, 0, 1)
FIELD(BRBCR, EXBRE, 1, 1)   /* enables the register's own Exception level */
FIELD(BRBCR, CC, 3, 1)
FIELD(BRBCR, MPRED, 4, 1)
FIELD(BRBCR, TS, 5, 2)
FIELD(BRBCR, FZP, 8, 1)
FIELD(BRBCR, ERTN, 22, 1)
FIELD(BRBCR, EXCEPTION, 23, 1)
#define TS_PHYSICAL 3

FIELD(BRBFCR, PAUSED, 7, 1)
FIELD(BRBFCR, ENI, 16, 1)
FIELD(BRBFCR, BANK, 28, 2)

FIELD(BRBINF, TARGET, 0, 1)
FIELD(BRBINF, SOURCE, 1, 1)
FIELD(BRBINF, MPRED, 5, 1)
FIELD(BRBINF, EL, 6, 2)
FIELD(BRBINF, TYPE, 8, 6)
FIELD(BRBINF, CCU, 46, 1)

FIELD(MDCR_EL3, SBRBE, 32, 2)
enum { SBRBE_NON_SECURE = 1, SBRBE_BOTH = 3 };

enum {
    TYPE_ERET = 0x07,
    TYPE_CALL = 0x22, TYPE_TRAP, TYPE_SERROR,
    TYPE_INSN_DEBUG = 0x26, TYPE_DATA_DEBUG,
    TYPE_ALIGNMENT = 0x2a, TYPE_INSN_FAULT, TYPE_DATA_FAULT,
    TYPE_IRQ = 0x2e, TYPE_FIQ,
};

/* This table gives each branch kind's BRBFCR filter bit and BRBINF.TYPE. */
static const struct {
    uint8_t filter_bit, type;
} branch_encodings[PMU_BRANCH_FAR] = {
    [PMU_BRANCH_JUMP] = { 17, 0 },
    [PMU_BRANCH_INDIRECT_JUMP] = { 18, 1 },
    [PMU_BRANCH_RETURN] = { 19, 5 },
    [PMU_BRANCH_INDIRECT_CALL] = { 20, 3 },
    [PMU_BRANCH_CALL] = { 21, 2 },
    [PMU_BRANCH_CONDITIONAL] = { 22, 8 },
};

/*
 * These values index sysregs[].  Those below BRBIDR0 also index ArmBrbe.reg, so
 * their order is that of the migration stream.
 */
enum {
    BRBCR_EL1, BRBCR_EL2, BRBFCR, BRBTS, BRBINFINJ, BRBSRCINJ, BRBTGTINJ,
    BRBIDR0, BRB_IALL, BRB_INJ, FIRST_RECORD
};
enum { INFO, SOURCE, TARGET, REGS_PER_RECORD };

QEMU_BUILD_BUG_ON(BRBIDR0 != ARM_BRBE_REGISTER_COUNT);

static const PmuField brbcr_fields[] = {
    PMU_FIELD(BRBCR, E0BRE), { "ExBRE", 1, 1 }, PMU_FIELD(BRBCR, CC),
    PMU_FIELD(BRBCR, MPRED), PMU_FIELD(BRBCR, TS), PMU_FIELD(BRBCR, FZP),
    PMU_FIELD(BRBCR, ERTN), PMU_FIELD(BRBCR, EXCEPTION), { }
};

static const PmuField brbfcr_fields[] = {
    PMU_FIELD(BRBFCR, PAUSED), { "EnI", 16, 1 }, { "DIRECT", 17, 1 },
    { "INDIRECT", 18, 1 }, { "RTN", 19, 1 }, { "INDCALL", 20, 1 },
    { "DIRCALL", 21, 1 }, { "CONDDIR", 22, 1 }, PMU_FIELD(BRBFCR, BANK), { }
};

#define FGT_CONTROL FGT_TRAP_IF_CLEAR(HDFGRTR, NBRBCTL)
#define FGT_DATA    FGT_TRAP_IF_CLEAR(HDFGRTR, NBRBDATA)
#define KEPT    PMU_REG_RESTORABLE

/* init_record_sysregs() fills in the entries from FIRST_RECORD on. */
static ArmPmuSysreg sysregs[FIRST_RECORD + REGS_PER_RECORD * RECORD_COUNT] = {
    { "BRBCR_EL1", 0x21900, 0xc0017b, KEPT, FGT_CONTROL, brbcr_fields,
      .has_el2_redirect = true },
    { "BRBCR_EL2", 0x24900, 0xc0017b, KEPT, 0, brbcr_fields },
    { "BRBFCR_EL1", 0x21901, 0x307f0080, KEPT, FGT_CONTROL, brbfcr_fields },
    { "BRBTS_EL1", 0x21902, UINT64_MAX, PMU_REG_UNRECORDED, FGT_DATA },
    { "BRBINFINJ_EL1", 0x21910, 0x7fff00003fe3, KEPT, FGT_DATA },
    { "BRBSRCINJ_EL1", 0x21911, UINT64_MAX, KEPT, FGT_DATA },
    { "BRBTGTINJ_EL1", 0x21912, UINT64_MAX, KEPT, FGT_DATA },
    { "BRBIDR0_EL1", 0x21920, 0, PMU_REG_NONZERO_RESET,
      FGT_TRAP_IF_CLEAR(HDFGRTR, NBRBIDR) },
    { "BRB_IALL", 0x11724, UINT64_MAX, PMU_REG_ALIAS,
      FGT_TRAP_IF_CLEAR(HFGITR, NBRBIALL) },
    { "BRB_INJ", 0x11725, UINT64_MAX, PMU_REG_ALIAS,
      FGT_TRAP_IF_CLEAR(HFGITR, NBRBINJ) },
};

static void init_record_sysregs(void)
{
    static const char *const names[REGS_PER_RECORD] = { "INF", "SRC", "TGT" };

    for (unsigned i = 0; i < REGS_PER_RECORD * RECORD_COUNT; i++) {
        unsigned n = i / REGS_PER_RECORD, part = i % REGS_PER_RECORD;
        g_autofree char *name = g_strdup_printf("BRB%s%u_EL1", names[part], n);

        sysregs[FIRST_RECORD + i] = (ArmPmuSysreg) {
            g_intern_string(name), 0x21800 | n % 16 << 4 | n / 16 << 2 | part,
            .flags = PMU_REG_SPARSE | PMU_REG_UNRECORDED, .fgt = FGT_DATA,
        };
    }
}

static unsigned get_sbrbe(CPUARMState *env)
{
    return arm_feature(env, ARM_FEATURE_EL3)
           ? FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, SBRBE) : SBRBE_BOTH;
}

static CPAccessResult brbe_check_access(ArmPmu *pmu, unsigned sysreg)
{
    CPUARMState *env = &pmu->cpu->env;
    unsigned required_bits = arm_is_secure_below_el3(env) ? SBRBE_BOTH
                                                          : SBRBE_NON_SECURE;

    return arm_current_el(env) < 3 && (~get_sbrbe(env) & required_bits)
           ? CP_ACCESS_TRAP_EL3 : CP_ACCESS_OK;
}

static uint8_t get_recorded_levels(ArmPmu *pmu)
{
    CPUARMState *env = &pmu->cpu->env;
    const uint64_t *reg = pmu->brbe.reg;
    bool tge = arm_hcr_el2_eff(env) & HCR_TGE;

    if (FIELD_EX64(reg[BRBFCR], BRBFCR, PAUSED) || !get_sbrbe(env) ||
        (get_sbrbe(env) == SBRBE_NON_SECURE && arm_is_secure_below_el3(env))) {
        return 0;
    }
    return FIELD_EX64(reg[tge ? BRBCR_EL2 : BRBCR_EL1], BRBCR, E0BRE) |
           FIELD_EX64(reg[BRBCR_EL1], BRBCR, EXBRE) << 1 |
           FIELD_EX64(reg[BRBCR_EL2], BRBCR, EXBRE) << 2;
}

/*
 * Return true if a counter overflow freezes recording.  BRBCR_EL1.FZP covers
 * the counters below MDCR_EL2.HPMN, and BRBCR_EL2.FZP the others.  An overflow
 * of the cycle counter never freezes recording.
 */
static bool should_freeze(ArmPmu *pmu)
{
    const uint64_t *reg = pmu->brbe.reg;
    uint32_t el1_counters = BIT(arm_pmu_get_hpmn(pmu)) - 1;
    uint32_t el2_counters = BIT(pmu->counter_count) -
                            BIT(arm_pmu_get_hpmn(pmu));

    return pmu->cpu->env.cp15.c9_pmovsr &
           ((FIELD_EX64(reg[BRBCR_EL1], BRBCR, FZP) ? el1_counters : 0) |
            (FIELD_EX64(reg[BRBCR_EL2], BRBCR, FZP) ? el2_counters : 0));
}

static void freeze_recording(ArmPmu *pmu)
{
    CPUARMState *env = &pmu->cpu->env;
    uint64_t *reg = pmu->brbe.reg;
    unsigned clock = FIELD_EX64(reg[BRBCR_EL2], BRBCR, TS) ?:
                     FIELD_EX64(reg[BRBCR_EL1], BRBCR, TS);

    reg[BRBFCR] |= R_BRBFCR_PAUSED_MASK;
    reg[BRBTS] = gt_get_countervalue(env) -
                 (clock == TS_PHYSICAL ? 0 : env->cp15.cntvoff_el2);
}

static void brbe_reprogram(ArmPmu *pmu)
{
    PmuBranchRing *ring = &pmu->brbe.ring;
    uint64_t filter = pmu->brbe.reg[BRBFCR];

    if (get_recorded_levels(pmu) && should_freeze(pmu)) {
        freeze_recording(pmu);
    }
    filter = FIELD_EX64(filter, BRBFCR, ENI) ? ~filter : filter;
    ring->levels = get_recorded_levels(pmu);
    ring->kinds = BIT(PMU_BRANCH_FAR);
    for (PmuBranchKind kind = 0; kind < PMU_BRANCH_FAR; kind++) {
        ring->kinds |= extract64(filter, branch_encodings[kind].filter_bit, 1)
                       << kind;
    }
    /*
     * Drivers clear MPRED before they read the records, so latch it only while
     * recording is enabled.
     */
    if (ring->levels) {
        pmu->brbe.flags_misses =
            FIELD_EX64(pmu->brbe.reg[BRBCR_EL1], BRBCR, MPRED) &&
            (!arm_is_el2_enabled(&pmu->cpu->env) ||
             FIELD_EX64(pmu->brbe.reg[BRBCR_EL2], BRBCR, MPRED));
    }
    pmu_cpu_set_branch_ring(&pmu->vcpu, ring->levels ? ring : NULL);
}

static uint64_t encode_brbinf(const ArmBrbe *brbe, const PmuBranch *branch)
{
    uint64_t info = R_BRBINF_SOURCE_MASK | R_BRBINF_TARGET_MASK |
                    R_BRBINF_CCU_MASK;

    if (branch->kind == PMU_BRANCH_FAR) {
        return branch->written;
    }
    info = FIELD_DP64(info, BRBINF, EL, branch->level);
    info = FIELD_DP64(info, BRBINF, TYPE, branch_encodings[branch->kind].type);
    return FIELD_DP64(info, BRBINF, MPRED,
                      branch->mispredicted && brbe->flags_misses);
}

static uint64_t brbe_read_register(ArmPmu *pmu, unsigned sysreg)
{
    ArmBrbe *brbe = &pmu->brbe;
    const PmuBranch *branch;

    if (sysreg < FIRST_RECORD) {
        return sysreg < BRBIDR0 ? brbe->reg[sysreg] : BRBIDR0_VALUE;
    }
    if (FIELD_EX64(brbe->reg[BRBFCR], BRBFCR, BANK)) {
        return 0;
    }
    sysreg -= FIRST_RECORD;
    branch = pmu_branches_get_entry(&brbe->ring, sysreg / REGS_PER_RECORD);
    return sysreg % REGS_PER_RECORD == INFO ? encode_brbinf(brbe, branch) :
           sysreg % REGS_PER_RECORD == SOURCE ? branch->from : branch->to;
}

/*
 * Build a ring entry from the BRBINF value @info.  An address that @info does
 * not mark as valid reads as 0.
 */
static PmuBranch make_branch_record(uint64_t info, uint64_t from, uint64_t to)
{
    return (PmuBranch) {
        .from = FIELD_EX64(info, BRBINF, SOURCE) ? from : 0,
        .to = FIELD_EX64(info, BRBINF, TARGET) ? to : 0,
        .written = info,
        .kind = PMU_BRANCH_FAR,
    };
}

static void invalidate_records(PmuBranchRing *ring)
{
    for (unsigned i = 0; i < RECORD_COUNT; i++) {
        ring->entry[i] = make_branch_record(0, 0, 0);
    }
}

static void brbe_write_register(ArmPmu *pmu, unsigned sysreg, uint64_t value)
{
    PmuBranchRing *ring = &pmu->brbe.ring;
    uint64_t *reg = pmu->brbe.reg;

    if (sysreg == BRB_IALL) {
        invalidate_records(ring);
    } else if (sysreg == BRB_INJ) {
        ring->top = (ring->top + 1) % RECORD_COUNT;
        ring->entry[ring->top] =
            make_branch_record(reg[BRBINFINJ], reg[BRBSRCINJ], reg[BRBTGTINJ]);
    } else {
        reg[sysreg] = value;
    }
}

static void brbe_reset(ArmPmu *pmu)
{
    pmu->brbe = (ArmBrbe) { .ring.depth = RECORD_COUNT };
    invalidate_records(&pmu->brbe.ring);
}

static unsigned decode_syndrome_type(uint32_t syndrome)
{
    switch (syn_get_ec(syndrome)) {
    case EC_PCALIGNMENT:
        return TYPE_ALIGNMENT;
    case EC_INSNABORT:
    case EC_INSNABORT_SAME_EL:
        return TYPE_INSN_FAULT;
    case EC_DATAABORT:
    case EC_DATAABORT_SAME_EL:
        return TYPE_DATA_FAULT;
    case EC_BREAKPOINT:
    case EC_BREAKPOINT_SAME_EL:
    case EC_SOFTWARESTEP:
    case EC_SOFTWARESTEP_SAME_EL:
    case EC_AA64_BKPT:
        return TYPE_INSN_DEBUG;
    case EC_WATCHPOINT:
    case EC_WATCHPOINT_SAME_EL:
        return TYPE_DATA_DEBUG;
    default:
        return TYPE_TRAP;
    }
}

static unsigned get_exception_type(CPUARMState *env)
{
    switch (env_cpu(env)->exception_index) {
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
        return TYPE_CALL;
    case EXCP_IRQ:
    case EXCP_VIRQ:
    case EXCP_NMI:
    case EXCP_VINMI:
        return TYPE_IRQ;
    case EXCP_FIQ:
    case EXCP_VFIQ:
    case EXCP_VFNMI:
        return TYPE_FIQ;
    case EXCP_VSERR:
        return TYPE_SERROR;
    default:
        return decode_syndrome_type(env->exception.syndrome);
    }
}

/*
 * Record an exception or exception return, if the BRBCR of the higher of the
 * two Exception levels enables that.  The source and the target are each valid
 * only if recording is enabled at their own level.
 */
static void record_el_change(ARMCPU *cpu, void *opaque)
{
    ArmPmu *pmu = opaque;
    CPUARMState *env = &cpu->env;
    const ArmBrbe *brbe = &pmu->brbe;
    bool is_return = CPU(cpu)->exception_index < 0;
    unsigned el = arm_current_el(env), higher_el = MAX(el, brbe->source.el);
    bool has_source = (brbe->ring.levels & BIT(brbe->source.el)) &&
                      brbe->source.is_a64;
    bool has_target = (brbe->ring.levels & BIT(el)) && is_a64(env);
    uint64_t info = R_BRBINF_CCU_MASK;
    PmuBranch branch;

    if (!(has_source || has_target) || higher_el == 3 ||
        !(brbe->reg[higher_el == 2 ? BRBCR_EL2 : BRBCR_EL1] &
          (is_return ? R_BRBCR_ERTN_MASK : R_BRBCR_EXCEPTION_MASK))) {
        return;
    }
    info |= has_source ? R_BRBINF_SOURCE_MASK : 0;
    info |= has_target ? R_BRBINF_TARGET_MASK | el << R_BRBINF_EL_SHIFT : 0;
    info = FIELD_DP64(info, BRBINF, TYPE,
                      is_return ? TYPE_ERET : get_exception_type(env));
    branch = make_branch_record(info, brbe->source.pc, env->pc);
    branch.level = has_target ? el : brbe->source.el;
    pmu_cpu_record_branch(&pmu->vcpu, &branch);
}

static void save_source_state(ARMCPU *cpu, void *opaque)
{
    ArmBrbe *brbe = &((ArmPmu *)opaque)->brbe;

    brbe->source.pc = cpu->env.pc;
    brbe->source.el = arm_current_el(&cpu->env);
    brbe->source.is_a64 = is_a64(&cpu->env);
}

static const ArmPmuExtension brbe_extension = {
    .sysregs = sysregs,
    .sysreg_count = ARRAY_SIZE(sysregs),
    .check_access = brbe_check_access,
    .read = brbe_read_register,
    .write = brbe_write_register,
    .reset = brbe_reset,
    .reprogram = brbe_reprogram,
};

void arm_brbe_realize(ArmPmu *pmu)
{
    arm_register_pre_el_change_hook(pmu->cpu, save_source_state, pmu);
    arm_register_el_change_hook(pmu->cpu, record_el_change, pmu);
    init_record_sysregs();
    arm_pmu_add_extension(pmu, &brbe_extension);
}

void arm_brbe_emulate_firmware(ArmPmu *pmu)
{
    uint64_t *mdcr_el3 = &pmu->cpu->env.cp15.mdcr_el3;

    *mdcr_el3 = FIELD_DP64(*mdcr_el3, MDCR_EL3, SBRBE, SBRBE_NON_SECURE);
}

static bool brbe_is_needed(void *opaque)
{
    return ((ArmPmu *)opaque)->cpu->vpmu_brbe;
}

static bool brbe_is_valid(void *opaque, int version_id)
{
    const ArmPmu *pmu = opaque;
    uint64_t reserved = 0;

    for (unsigned n = 0; n < ARM_BRBE_REGISTER_COUNT; n++) {
        reserved |= pmu->brbe.reg[n] & ~sysregs[n].writable_mask;
    }
    return brbe_is_needed(opaque) && !reserved;
}

const VMStateDescription vmstate_arm_brbe = {
    .name = "arm-vpmu/brbe",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = brbe_is_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64_ARRAY(brbe.reg, ArmPmu, ARM_BRBE_REGISTER_COUNT),
        VMSTATE_VALIDATE("vpmu-brbe=on, and no reserved bits", brbe_is_valid),
        VMSTATE_BOOL(brbe.flags_misses, ArmPmu),
        VMSTATE_STRUCT(brbe.ring, ArmPmu, 1, vmstate_pmu_branches,
                       PmuBranchRing),
        VMSTATE_END_OF_LIST()
    },
};
