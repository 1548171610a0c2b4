/*
 * qtests of Arm's PMUv3: what they share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_PMU_ARM_H
#define TESTS_QTEST_PMU_ARM_H

#include "qemu/bitops.h"
#include "../libpmu.h"

enum {
    PMCR = 0x39c0, PMCNTENSET, PMCNTENCLR, PMOVSCLR, PMSWINC, PMSELR, PMCEID0,
    PMCEID1,
    PMCCNTR = 0x39d0, PMXEVTYPER, PMXEVCNTR,
    PMUSERENR = 0x39e0, PMOVSSET = 0x39e3,
    PMINTENSET = 0x09e1, PMINTENCLR,
    PMEVCNTR0 = 0x3e80, PMEVTYPER0 = 0x3ec0, PMCCFILTR = 0x3ef7,
    HCR_EL2 = 0x4110, MDCR_EL2 = 0x4111, SCR_EL3 = 0x6110, MDCR_EL3 = 0x6131,
};

/* PMCR */
enum { E = 1, P = 2, C = 4, D = 8, DP = 0x20, LC = 0x40, LP = 0x80 };

enum { SW_INCR = 0x00, INST_RETIRED = 0x08, CPU_CYCLES = 0x11, CHAIN = 0x1e };

#define NO_EL1 BIT(31)
#define NO_EL0 BIT(30)
#define NSK    BIT(29)
#define NSU    BIT(28)
#define NSH    BIT(27)
#define M      BIT(26)

#define CYCLE BIT(31)

extern QTestState *qts;

#define mrs(reg)        qpmu_read(qts, 0, "sysreg", reg)
#define msr(reg, value) qpmu_write(qts, 0, "sysreg", reg, value)
#define assert_reg(reg, value) g_assert_cmphex(mrs(reg), ==, value)
#define inject(event, level, n) qpmu_inject(qts, 0, event, level, n)
#define retire(n) inject("instructions", "el1", n)

#define TGE BIT_ULL(27)
#define RW  BIT_ULL(31)
#define E2H BIT_ULL(34)

/* Whether the GIC has this interrupt of CPU 0's pending; or the PMU's. */
bool is_pending(unsigned intid);
bool irq(void);

/* A write of all ones leaves just these @bits. */
void assert_keeps(uint32_t reg, uint64_t bits);

/* Whether EL1 can read it, with no trap. */
bool el1_reads(uint32_t reg);

/* Have counter @n count @type from @value, with its interrupt on. */
void program(unsigned n, uint32_t type, uint64_t value);

void move_machine(void);

/* Run @test on a new virt board, with more @board options. */
void add_test(const char *name, const char *board, const char *cpu,
              void (*test)(void));

void add_register_tests(void);
void add_counting_tests(void);
void add_spe_tests(void);
void add_brbe_tests(void);
void add_smmu_tests(void);

#endif
