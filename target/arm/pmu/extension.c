/*
 * Arm PMU extensions: system register definitions from each extension's table
 *
 * These registers are excluded from the CPU's register list for migration,
 * which must be identical on the source and the destination.  Each extension
 * migrates its own registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/observer.h"
#include "extension.h"
#include "state.h"
#include "trace.h"

FIELD(INDEX, OP2, 0, 3)
FIELD(INDEX, CRM, 4, 4)
FIELD(INDEX, CRN, 8, 4)
FIELD(INDEX, OP1, 12, 3)
FIELD(INDEX, OP0, 16, 2)

enum { OP0_INSTRUCTION = 1, OP0_REGISTER = 3, OP1_EL2 = 4, OP1_EL12 = 5 };

#define ARM_PMU_FOREACH_EXTENSION(extension, pmu)                              \
    for (const ArmPmuExtension *const *cursor = (pmu)->extensions, *extension; \
         (extension = *cursor); cursor++)

/* A reference to one entry in an extension's table of system registers. */
typedef struct SysregRef {
    const ArmPmuExtension *extension;
    unsigned table_index;
} SysregRef;

static const ArmPmuSysreg *get_sysreg(SysregRef ref)
{
    return &ref.extension->sysregs[ref.table_index];
}

/*
 * Find the register with the encoding @index.  The result's extension is NULL
 * if there is no such register.
 */
static SysregRef find_sysreg(const ArmPmu *pmu, uint32_t index)
{
    ARM_PMU_FOREACH_EXTENSION(extension, pmu) {
        for (unsigned n = 0; n < extension->sysreg_count; n++) {
            if (extension->sysregs[n].index == index) {
                return (SysregRef) { extension, n };
            }
        }
    }
    return (SysregRef) { NULL };
}

static bool is_e2h_in_effect(CPUARMState *env)
{
    return arm_current_el(env) >= 2 && (arm_hcr_el2_eff(env) & HCR_E2H);
}

/*
 * Return the ArmPmuSysreg.index of @ri, or of its _EL2 register if @ri is an
 * _EL12 alias.
 */
static uint32_t get_sysreg_index(const ARMCPRegInfo *ri)
{
    return (ri->opc0 == OP0_REGISTER ? 0 : ri->opc0) << R_INDEX_OP0_SHIFT |
           (ri->opc1 == OP1_EL12 ? OP1_EL2 : ri->opc1) << R_INDEX_OP1_SHIFT |
           ri->crn << R_INDEX_CRN_SHIFT | ri->crm << R_INDEX_CRM_SHIFT |
           ri->opc2;
}

static SysregRef resolve_sysreg(CPUARMState *env, const ARMCPRegInfo *ri)
{
    SysregRef ref = find_sysreg(env_archcpu(env)->vpmu_state,
                                get_sysreg_index(ri));

    /* In the table, an _EL1 register directly precedes its _EL2 register. */
    if (ri->opc1 == OP1_EL12) {
        ref.table_index--;
    } else if (get_sysreg(ref)->has_el2_redirect && is_e2h_in_effect(env) &&
               arm_current_el(env) == 2) {
        ref.table_index++;
    }
    return ref;
}

static CPAccessResult check_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                   bool isread)
{
    SysregRef ref = resolve_sysreg(env, ri);

    if (ri->opc1 == OP1_EL12 && !is_e2h_in_effect(env)) {
        return CP_ACCESS_UNDEFINED;
    }
    return ref.extension->check_access(env_archcpu(env)->vpmu_state,
                                       ref.table_index);
}

static uint64_t read_sysreg(CPUARMState *env, const ARMCPRegInfo *ri)
{
    ArmPmu *pmu = env_archcpu(env)->vpmu_state;
    SysregRef ref = resolve_sysreg(env, ri);
    uint64_t value;

    pmu_cpu_sync(&pmu->vcpu);
    value = ref.extension->read(pmu, ref.table_index);
    trace_arm_pmu_read(env_cpu(env)->cpu_index, get_sysreg(ref)->name, value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "sysreg",
                          get_sysreg(ref)->index, value);
    return value;
}

static void write_sysreg(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t value)
{
    ArmPmu *pmu = env_archcpu(env)->vpmu_state;
    SysregRef ref = resolve_sysreg(env, ri);
    const ArmPmuSysreg *sysreg = get_sysreg(ref);

    trace_arm_pmu_write(env_cpu(env)->cpu_index, sysreg->name, value);
    if (value & ~sysreg->writable_mask) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS,
                                 sysreg->name, PMU_NO_INDEX, value);
    }
    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "sysreg", sysreg->index,
                          value);
    ref.extension->write(pmu, ref.table_index, value & sysreg->writable_mask);
    ref.extension->reprogram(pmu);
    pmu_cpu_commit(&pmu->vcpu);
}

static void define_sysreg(ArmPmu *pmu, const ArmPmuSysreg *sysreg, unsigned op1)
{
    unsigned op0 = FIELD_EX32(sysreg->index, INDEX, OP0) ?: OP0_REGISTER;
    CPAccessRights rights = op0 == OP0_INSTRUCTION ? PL1_W :
                            sysreg->writable_mask ? PL1_RW : PL1_R;
    ARMCPRegInfo ri = {
        .name = sysreg->name, .state = ARM_CP_STATE_AA64,
        .opc0 = op0, .opc1 = op1,
        .crn = FIELD_EX32(sysreg->index, INDEX, CRN),
        .crm = FIELD_EX32(sysreg->index, INDEX, CRM),
        .opc2 = FIELD_EX32(sysreg->index, INDEX, OP2),
        .type = ARM_CP_NO_RAW | ARM_CP_IO,
        .access = op1 >= OP1_EL2 ? PL2_RW : rights,
        .fgt = sysreg->fgt, .accessfn = check_access,
        .readfn = read_sysreg, .writefn = write_sysreg,
    };

    define_one_arm_cp_reg(pmu->cpu, &ri);
}

static bool has_sysreg(ArmPmu *pmu, const ArmPmuExtension *extension,
                       unsigned n)
{
    return !(extension->is_register_absent &&
             extension->is_register_absent(pmu, n)) &&
           (FIELD_EX32(extension->sysregs[n].index, INDEX, OP1) != OP1_EL2 ||
            arm_feature(&pmu->cpu->env, ARM_FEATURE_EL2));
}

void arm_pmu_add_extension(ArmPmu *pmu, const ArmPmuExtension *extension)
{
    pmu->extensions[!!pmu->extensions[0]] = extension;
    for (unsigned n = 0; n < extension->sysreg_count; n++) {
        const ArmPmuSysreg *sysreg = &extension->sysregs[n];

        if (has_sysreg(pmu, extension, n)) {
            define_sysreg(pmu, sysreg, FIELD_EX32(sysreg->index, INDEX, OP1));
        }
        if (sysreg->has_el2_redirect && has_sysreg(pmu, extension, n + 1)) {
            define_sysreg(pmu, sysreg, OP1_EL12);
        }
    }
}

void arm_pmu_reset_extensions(ArmPmu *pmu)
{
    ARM_PMU_FOREACH_EXTENSION(extension, pmu) {
        extension->reset(pmu);
    }
}

void arm_pmu_reprogram_extensions(ArmPmu *pmu)
{
    ARM_PMU_FOREACH_EXTENSION(extension, pmu) {
        extension->reprogram(pmu);
    }
}

void arm_pmu_list_extension_registers(ArmPmu *pmu, GArray *list)
{
    ARM_PMU_FOREACH_EXTENSION(extension, pmu) {
        for (unsigned n = 0; n < extension->sysreg_count; n++) {
            const ArmPmuSysreg *sysreg = &extension->sysregs[n];
            PmuRegister reg = {
                sysreg->name, "sysreg", sysreg->index, sysreg->fields,
                sysreg->flags
            };

            if (has_sysreg(pmu, extension, n)) {
                g_array_append_val(list, reg);
            }
        }
    }
}

bool arm_pmu_peek_extension_register(ArmPmu *pmu, uint32_t index,
                                     uint64_t *value)
{
    SysregRef ref = find_sysreg(pmu, index);

    if (ref.extension) {
        *value = ref.extension->read(pmu, ref.table_index);
    }
    return ref.extension;
}
