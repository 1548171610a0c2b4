/*
 * Arm PMUv3: overrides of QEMU's system register definitions
 *
 * The overridden registers keep QEMU's access checks, to which check_access()
 * adds one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/observer.h"
#include "counters.h"
#include "cpregs.h"
#include "models/cores.h"
#include "models/events.h"
#include "registers.h"
#include "state.h"
#include "target/arm/cpregs.h"
#include "trace.h"

static ArmPmu *get_pmu(CPUARMState *env)
{
    return env_archcpu(env)->vpmu_state;
}

static ARMCPRegInfo *get_original_cpreg(CPUARMState *env,
                                        const ARMCPRegInfo *ri)
{
    return g_hash_table_lookup(get_pmu(env)->original_cpregs, ri);
}

/*
 * Apply QEMU's access check, and then MDCR_EL2.TPM and MDCR_EL3.TPM at EL0.
 * QEMU's check skips those traps if a fine-grained bit of PMUSERENR permits the
 * access.
 */
static CPAccessResult check_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                   bool isread)
{
    CPAccessResult result =
        get_original_cpreg(env, ri)->accessfn(env, ri, isread);

    if (result != CP_ACCESS_OK || arm_current_el(env) != 0) {
        return result;
    }
    if (arm_mdcr_el2_eff(env) & MDCR_TPM) {
        return CP_ACCESS_TRAP_EL2;
    }
    return env->cp15.mdcr_el3 & MDCR_TPM ? CP_ACCESS_TRAP_EL3 : CP_ACCESS_OK;
}

static uint64_t read_id_register(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return get_original_cpreg(env, ri)->resetvalue;
}

static void set_id_register(CPUARMState *env, const ARMCPRegInfo *ri,
                            uint64_t value)
{
    get_original_cpreg(env, ri)->resetvalue = value;
}

/* Accept a state that was saved without SPE on a CPU that has SPE. */
static void load_id_aa64dfr0(CPUARMState *env, const ARMCPRegInfo *ri,
                             uint64_t value)
{
    uint64_t without_spe = FIELD_DP64(ri->resetvalue, ID_AA64DFR0, PMSVER, 0);

    set_id_register(env, ri, value == without_spe ? value : ri->resetvalue);
}

/* Accept a state that was saved before PMMIR_EL1.SLOTS was implemented. */
static void load_pmmir(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    set_id_register(env, ri, value ? ri->resetvalue : 0);
}

static bool is_32bit_view(const ARMCPRegInfo *ri)
{
    return ri->state == ARM_CP_STATE_AA32 && !(ri->type & ARM_CP_64BIT);
}

static unsigned get_register_number(const ARMCPRegInfo *ri)
{
    /* The only PMU register that MRRC and MCRR access is the cycle counter. */
    return ri->crn ? ri->crn << 8 | ri->crm << 4 | ri->opc2 : PMCCNTR;
}

/*
 * Keep the PMCEID value that the restored guest has seen, provided that this
 * PMU can count every event in it.
 */
static void load_pmceid(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    unsigned reg = get_register_number(ri);
    uint64_t supported = arm_pmu_get_supported_events(
        get_pmu(env), reg == PMCEID1 || reg == PMCEID3);

    set_id_register(env, ri,
                    value & (reg >= PMCEID2 ? supported >> 32 : supported));
}

/*
 * Return the qtest address of an access to @ri.  The "sysreg" space makes
 * accesses at the highest Exception level, so use "el0" or "el1" only if the
 * result can depend on the level.
 */
static ArmPmuRegisterAddress get_register_address(CPUARMState *env,
                                                  const ARMCPRegInfo *ri)
{
    ArmPmuRegisterAddress address = {
        "sysreg", ri->opc1 << 12 | ri->crn << 8 | ri->crm << 4 | ri->opc2
    };
    int el = arm_current_el(env);

    if (ri->state == ARM_CP_STATE_AA32) {
        address.space = "cp15";
    } else if (el < MIN(arm_highest_el(env), 2) &&
               (get_register_number(ri) == PMSWINC ||
                arm_pmu_get_hpmn(get_pmu(env)) < get_pmu(env)->counter_count)) {
        address.space = el ? "el1" : "el0";
    }
    return address;
}

static uint64_t read_raw(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return arm_pmu_read_register(get_pmu(env), get_register_number(ri), true);
}

static void write_raw(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    arm_pmu_write_register_raw(get_pmu(env), get_register_number(ri), value);
}

static uint64_t read_pmu_register(CPUARMState *env, const ARMCPRegInfo *ri)
{
    unsigned reg = get_register_number(ri);
    uint64_t value = arm_pmu_read_register(get_pmu(env), reg, false);
    ArmPmuRegisterAddress address = get_register_address(env, ri);

    if (is_32bit_view(ri) && (reg == PMXEVTYPER || reg >= PMEVTYPER0)) {
        value &= ~PMXEVTYPER_M;
    }
    trace_arm_pmu_read(env_cpu(env)->cpu_index, ri->name, value);
    pmu_cpu_notify_access(&get_pmu(env)->vcpu, PMU_READ, address.space,
                          address.index, value);
    return value;
}

static void write_pmu_register(CPUARMState *env, const ARMCPRegInfo *ri,
                               uint64_t value)
{
    trace_arm_pmu_write(env_cpu(env)->cpu_index, ri->name, value);
    arm_pmu_write_register(get_pmu(env), get_register_number(ri), value,
                           is_32bit_view(ri), get_register_address(env, ri));
}

static void call_original_writefn(CPUARMState *env, const ARMCPRegInfo *ri,
                                  uint64_t value)
{
    CPWriteFn *writefn = get_original_cpreg(env, ri)->writefn ?: raw_write;

    writefn(env, ri, value);
}

static void write_mdcr(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    ArmPmu *pmu = get_pmu(env);
    ArmPmuRegisterAddress address = get_register_address(env, ri);

    trace_arm_pmu_write(env_cpu(env)->cpu_index, ri->name, value);
    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, address.space, address.index,
                          value);
    call_original_writefn(env, ri, value);
    arm_pmu_reprogram_counters(pmu);
    arm_pmu_update_irq(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}

static void write_contextidr(CPUARMState *env, const ARMCPRegInfo *ri,
                             uint64_t value)
{
    call_original_writefn(env, ri, value);
    pmu_cpu_count_event(&get_pmu(env)->vcpu, PMU_EV_CONTEXT_WRITE);
}

static void write_ttbr(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    call_original_writefn(env, ri, value);
    pmu_cpu_count_event(&get_pmu(env)->vcpu, PMU_EV_TABLE_WRITE);
}

/*
 * The PMU intercepts writes to these non-PMU registers, which are listed by
 * QEMU's names.  The translator redirects the _EL12 aliases to them.
 */
static const struct {
    const char *name;
    CPWriteFn *writefn;
} intercepted_registers[] = {
    { "MDCR_EL2", write_mdcr }, { "MDCR_EL3", write_mdcr },
    { "SDCR", write_mdcr },
    { "CONTEXTIDR_EL1", write_contextidr },
    { "CONTEXTIDR_EL2", write_contextidr },
    { "CONTEXTIDR_S", write_contextidr },
    { "TTBR0", write_ttbr }, { "TTBR1", write_ttbr },
    { "TTBR0_EL1", write_ttbr }, { "TTBR1_EL1", write_ttbr },
    { "TTBR0_EL2", write_ttbr }, { "TTBR1_EL2", write_ttbr },
    { "TTBR0_EL3", write_ttbr }, { "HTTBR", write_ttbr },
};

/*
 * Return true if @ri has the encoding of a PMU register.  The encodings of SPE
 * and other features are adjacent.
 */
static bool is_pmu_register(const ARMCPRegInfo *ri)
{
    unsigned reg = get_register_number(ri);

    if (ri->state == ARM_CP_STATE_AA64) {
        bool is_el1_register = reg == PMINTENSET || reg == PMINTENCLR;

        if (ri->opc0 != 3 || ri->opc1 != (is_el1_register ? 0 : 3) ||
            !ri->crn) {
            return false;
        }
    } else if (ri->cp != 15 || ri->opc1 != 0 ||
               (is_32bit_view(ri) ? !ri->crn : ri->crm != 9)) {
        return false;
    }
    return (reg >= PMCR && reg <= PMCEID3) ||
           (reg >= PMEVCNTR0 && reg <= PMEVTYPER31);
}

static bool is_pmceid(const ARMCPRegInfo *ri)
{
    unsigned reg = get_register_number(ri);

    return reg == PMCEID0 || reg == PMCEID1 || reg == PMCEID2 || reg == PMCEID3;
}

static void save_original_cpreg(ArmPmu *pmu, ARMCPRegInfo *ri)
{
    g_hash_table_insert(pmu->original_cpregs, ri, g_memdup2(ri, sizeof(*ri)));
}

static void intercept_writes(ArmPmu *pmu, ARMCPRegInfo *ri, CPWriteFn *writefn)
{
    save_original_cpreg(pmu, ri);
    ri->raw_writefn = ri->raw_writefn ?: raw_write;
    ri->writefn = writefn;
}

/*
 * Make the constant register @ri loadable through @loadfn.  QEMU otherwise
 * rejects a saved state in which a constant register has another value.
 */
static void make_id_register_loadable(ArmPmu *pmu, ARMCPRegInfo *ri,
                                      CPWriteFn *loadfn)
{
    save_original_cpreg(pmu, ri);
    ri->type &= ~ARM_CP_CONST;
    ri->readfn = read_id_register;
    ri->raw_writefn = loadfn;
}

static void override_cpreg(gpointer key, gpointer value, gpointer opaque)
{
    ARMCPRegInfo *ri = value;
    ArmPmu *pmu = opaque;

    if (is_pmu_register(ri) && is_pmceid(ri)) {
        make_id_register_loadable(pmu, ri, load_pmceid);
        return;
    }
    if (g_str_equal(ri->name, "PMMIR_EL1")) {
        ri->resetvalue = arm_pmu_find_core(pmu->cpu)->slots;
        make_id_register_loadable(pmu, ri, load_pmmir);
        return;
    }
    if (g_str_equal(ri->name, "ID_AA64DFR0_EL1")) {
        make_id_register_loadable(pmu, ri, load_id_aa64dfr0);
        return;
    }
    if (ri->type & (ARM_CP_CONST | ARM_CP_SPECIAL_MASK)) {
        return;
    }
    if (is_pmu_register(ri)) {
        save_original_cpreg(pmu, ri);
        ri->type |= ARM_CP_IO;
        ri->accessfn = ri->accessfn ? check_access : NULL;
        ri->readfn = read_pmu_register;
        ri->writefn = write_pmu_register;
        ri->raw_readfn = read_raw;
        ri->raw_writefn = write_raw;
    }
    for (size_t i = 0; i < ARRAY_SIZE(intercepted_registers); i++) {
        if (g_str_equal(ri->name, intercepted_registers[i].name)) {
            intercept_writes(pmu, ri, intercepted_registers[i].writefn);
        }
    }
}

void arm_pmu_override_cpregs(ArmPmu *pmu)
{
    pmu->original_cpregs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_foreach(pmu->cpu->cp_regs, override_cpreg, pmu);
}
