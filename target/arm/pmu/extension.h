/*
 * Interface for the Arm extensions (SPE and BRBE) whose system registers QEMU
 * does not define
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_EXTENSION_H
#define TARGET_ARM_PMU_EXTENSION_H

#include "state.h"
#include "target/arm/cpregs.h"

/*
 * These macros build ArmPmuSysreg.fgt from a fine-grained trap bit.  The bits
 * whose names begin with N trap while they are clear.
 */
#define FGT_TRAP_IF_SET(reg, bit)   (FGT_##reg | R_##reg##_EL2_##bit##_SHIFT)
#define FGT_TRAP_IF_CLEAR(reg, bit) (FGT_TRAP_IF_SET(reg, bit) | FGT_REV)

/**
 * ArmPmuSysreg: a system register or system instruction of an extension
 * @index: the encoding, with one hexadecimal digit each for op0, op1, CRn, CRm
 *         and op2; an op0 of 3 is stored as 0
 * @writable_mask: the writable bits; 0 for a read-only register
 * @flags: a set of PmuRegisterFlags
 * @has_el2_redirect: the next table entry is the EL2 register to which
 *     HCR_EL2.E2H redirects this register
 */
typedef struct ArmPmuSysreg {
    const char *name;
    uint32_t index;
    uint64_t writable_mask;
    uint32_t flags;
    uint32_t fgt;
    const PmuField *fields;
    bool has_el2_redirect;
} ArmPmuSysreg;

/**
 * ArmPmuExtension: the registers and callbacks of one extension
 * @is_register_absent: return true if this CPU does not implement the register;
 *     may be NULL
 * @check_access: return the trap, if any, that MDCR_EL2 and MDCR_EL3 apply to
 *     an access to the register
 * @reprogram: pass the configuration in the registers to the PMU core
 *
 * The parameter @sysreg is an index into @sysregs.  @write, @reset and
 * @reprogram are called between pmu_cpu_begin() and pmu_cpu_commit().
 */
struct ArmPmuExtension {
    const ArmPmuSysreg *sysregs;
    unsigned sysreg_count;
    bool (*is_register_absent)(ArmPmu *pmu, unsigned sysreg);
    CPAccessResult (*check_access)(ArmPmu *pmu, unsigned sysreg);
    uint64_t (*read)(ArmPmu *pmu, unsigned sysreg);
    void (*write)(ArmPmu *pmu, unsigned sysreg, uint64_t value);
    void (*reset)(ArmPmu *pmu);
    void (*reprogram)(ArmPmu *pmu);
};

/* Attach @extension to @pmu, and define its system registers on the CPU. */
void arm_pmu_add_extension(ArmPmu *pmu, const ArmPmuExtension *extension);

/*
 * Call the reset or the reprogram callback of every extension.  Both functions
 * must run between pmu_cpu_begin() and pmu_cpu_commit().
 */
void arm_pmu_reset_extensions(ArmPmu *pmu);
void arm_pmu_reprogram_extensions(ArmPmu *pmu);

/* Append a PmuRegister for each register of each extension to @list. */
void arm_pmu_list_extension_registers(ArmPmu *pmu, GArray *list);

/*
 * Read the register with the encoding @index into @value, without side effects.
 * Return false if no extension has that register.
 */
bool arm_pmu_peek_extension_register(ArmPmu *pmu, uint32_t index,
                                     uint64_t *value);

#endif
