/*
 * Arm SPE: the registers and the state of the sampling unit
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_SPE_SPE_STATE_H
#define TARGET_ARM_PMU_SPE_SPE_STATE_H

#include "hw/pmu/core/unit.h"
#include "../state.h"

/* The SPE versions have the values of ID_AA64DFR0_EL1.PMSVer. */
enum { SPE_V1 = 1, SPE_V1P1, SPE_V1P2 };

/*
 * These values index ArmSpe.reg.  Their order is that of the migration stream,
 * and that in which a replay restores the registers.
 */
enum {
    PMSIDR, PMBIDR, PMBPTR, PMBLIMITR, PMBSR, PMSFCR, PMSEVFR, PMSNEVFR,
    PMSLATFR, PMSIRR, PMSICR, PMSCR_EL1, PMSCR_EL2, SPE_REGISTER_COUNT
};

FIELD(PMSCR, E0SPE, 0, 1)
FIELD(PMSCR, EXSPE, 1, 1)   /* enables the register's own Exception level */
FIELD(PMSCR, CX, 3, 1)
FIELD(PMSCR, PA, 4, 1)
FIELD(PMSCR, TS, 5, 1)
FIELD(PMSCR, PCT, 6, 2)

FIELD(PMSFCR, FE, 0, 1)
FIELD(PMSFCR, FT, 1, 1)
FIELD(PMSFCR, FL, 2, 1)
FIELD(PMSFCR, FNE, 3, 1)
FIELD(PMSFCR, B, 16, 1)
FIELD(PMSFCR, LD, 17, 1)
FIELD(PMSFCR, ST, 18, 1)

/* Each record is padded to this size, which is also the buffer's alignment. */
#define SPE_RECORD_BITS 6
#define SPE_RECORD_SIZE (1 << SPE_RECORD_BITS)

/**
 * ArmSpe: the state of one CPU's SPE
 * @unit: has one counter, which holds the negated value of PMSICR_EL1
 * @jitter: the state of the pseudo-random generator for PMSIRR_EL1.RND
 * @line: the level of the interrupt line, which equals PMBSR_EL1.S unless an
 *        injected fault delays or drops the interrupt
 */
struct ArmSpe {
    PmuUnit unit;
    ArmPmu *pmu;
    qemu_irq irq;
    uint64_t reg[SPE_REGISTER_COUNT];
    uint32_t jitter;
    bool line;
};

#endif
