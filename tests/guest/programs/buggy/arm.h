/*
 * buggy.c for Arm's PMUv3.  Linux's driver keeps the interrupt, so this polls.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <asm/sysreg.h>

#define INSTRUCTIONS 8
#define NOT_EL0      BIT(30)
#define NOT_EL1      BIT(31)

static void take_pmu(void)
{
    write_sysreg(1, pmcr_el0);
}

static void release_pmu(void)
{
}

static __always_inline void start(unsigned n, u32 value, u32 type, u32 enable)
{
    write_sysreg(n, pmselr_el0);
    write_sysreg(value, pmxevcntr_el0);
    write_sysreg(type, pmxevtyper_el0);
    write_sysreg(enable, pmcntenset_el0);
}

static noinline void measure(void)
{
    work();
    pr_info("%s: counted %llu\n", bug, read_sysreg(pmxevcntr_el0));
    write_sysreg(U32_MAX, pmcntenclr_el0);
    write_sysreg(U32_MAX, pmintenclr_el1);
    write_sysreg(U32_MAX, pmovsclr_el0);
    write_sysreg(0, pmxevtyper_el0);
}

static void correct(void)
{
    start(0, 0, INSTRUCTIONS, BIT(0));
    measure();
}

static void warns(void)
{
    WARN_ON_ONCE(true);
}

static void wrong_global_bit(void)
{
    start(0, 0, INSTRUCTIONS, BIT(1));
    measure();
}

static void forgets_enable(void)
{
    write_sysreg(0, pmcr_el0);
    start(2, 0, INSTRUCTIONS, BIT(2));
    measure();
}

static void forgets_mode(void)
{
    start(0, 0, INSTRUCTIONS | NOT_EL0 | NOT_EL1, BIT(0));
    measure();
}

static void forgets_interrupt(void)
{
    start(0, -PERIOD, INSTRUCTIONS, BIT(0));
    measure();
}

static void forgets_to_negate(void)
{
    write_sysreg(BIT(0), pmintenset_el1);
    start(0, PERIOD, INSTRUCTIONS, BIT(0));
    measure();
}

static void one_selector_too_many(void)
{
    write_sysreg(6, pmselr_el0);
    write_sysreg(INSTRUCTIONS, pmxevtyper_el0);
}

static void mistypes_event(void)
{
    start(0, 0, 0x3ff, BIT(0));
    measure();
}

static void forgets_to_stop(void)
{
    start(3, 0, INSTRUCTIONS, BIT(3));
}

static const struct experiment experiments[] = {
    ROW(correct), ROW(warns), ROW(wrong_global_bit), ROW(forgets_enable),
    ROW(forgets_mode), ROW(forgets_interrupt), ROW(forgets_to_negate),
    ROW(one_selector_too_many), ROW(mistypes_event), ROW(forgets_to_stop),
};
