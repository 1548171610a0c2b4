/*
 * qtests of the PowerPC PMUs: what they share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_PMU_PPC_H
#define TESTS_QTEST_PMU_PPC_H

#include "qemu/bitops.h"
#include "../libpmu.h"

/* POWER's SPRs. */
enum {
    CTRL = 152, FSCR = 153, SIER2 = 752, MMCR3 = 754, SIER = 784, MMCR2, MMCRA,
    PMC1, PMC2, PMC3, PMC4, PMC5, PMC6, MMCR0 = 795, SIAR, SDAR, MMCR1,
    BESCRS = 800, BESCRSU, BESCRR, BESCRRU, BESCR = 806,
};

/* The number by which user mode knows an SPR. */
#define ALIAS(spr) ((spr) - 16)

/* MMCR0. */
#define FC      BIT(31)
#define FCS     BIT(30)
#define FCP     BIT(29)
#define FCM1    BIT(28)
#define FCM0    BIT(27)
#define PMAE    BIT(26)
#define FCECE   BIT(25)
#define EBE     BIT(20)
#define PMCC(n) ((n) << 18)
#define PMC1CE  BIT(15)
#define PMCJCE  BIT(14)
#define TRIGGER BIT(13)
#define FCPC    BIT(12)
#define PMCCEXT BIT(9)
#define C56RUN  BIT(8)
#define PMAO    BIT(7)
#define FC14    BIT(5)
#define FC56    BIT(4)
#define FCWAIT  BIT(1)
#define FCH     BIT(0)

#define SAMPLING (PMAE | FCECE | PMC1CE | PMCJCE)
#define NEGATIVE 0x80000000u

/* MMCR1: the selector of PMC @n, from 1. */
#define SELECT(n, selector) ((uint64_t)(selector) << (32 - 8 * (n)))
#define INSTRUCTIONS 0x02

extern QTestState *qts;

/* Run @test on a new machine with @cpu, which may have properties. */
void add_test(const char *cpu, const char *name, void (*test)(void));
void move_machine(void);

/* What QEMU has written to its log. */
char *read_log(void);

void add_power_tests(void);
void add_sample_tests(void);
void add_mpc7450_tests(void);

#define mfspr(spr)        qpmu_read(qts, 0, "spr", spr)
#define mtspr(spr, value) qpmu_write(qts, 0, "spr", spr, value)
#define inject(event, n)  qpmu_inject(qts, 0, event, "user", n)
#define interrupt()       qpmu_read(qts, 0, "interrupt", 0)

#define assert_spr(spr, value) g_assert_cmphex(mfspr(spr), ==, value)

#define user_reads(spr) \
    qpmu_try_read(qts, 0, "user-spr", spr, &(uint64_t) { 0 })
#define user_writes(spr, value) qpmu_try_write(qts, 0, "user-spr", spr, value)

/* Throw random values at the SPRs in the list @sprs. */
void stress(const char *sprs);

#endif
