/*
 * buggy.c for POWER's PMC1
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <asm/pmc.h>
#include <asm/reg.h>

#define INSTRUCTIONS 0x02000000
#define PRELOAD      (0x80000000 - PERIOD)
#define COUNTING     MMCR0_FC56
#define SAMPLING     (COUNTING | MMCR0_PMXE | MMCR0_FCECE | MMCR0_PMC1CE)

static void (*handler)(void);

static void take_alert(struct pt_regs *regs)
{
    overflows++;
    handler();
}

static void take_pmu(void)
{
    reserve_pmc_hardware(take_alert);
}

static void release_pmu(void)
{
    release_pmc_hardware();
}

static __always_inline void start(u32 value, u64 event, u32 mmcr0)
{
    mtspr(SPRN_MMCR1, event);
    mtspr(SPRN_PMC1, value);
    mtspr(SPRN_MMCR0, mmcr0);
}

static noinline void measure(void)
{
    work();
    mtspr(SPRN_MMCR0, mfspr(SPRN_MMCR0) | MMCR0_FC);
    pr_info("%s: counted %lu\n", bug, mfspr(SPRN_PMC1));
    mtspr(SPRN_MMCR0, MMCR0_FC);
    mtspr(SPRN_MMCR1, 0);
}

static void correct_handler(void)
{
    mtspr(SPRN_PMC1, PRELOAD);
    mtspr(SPRN_MMCR0, SAMPLING);
}

static void correct(void)
{
    handler = correct_handler;
    start(PRELOAD, INSTRUCTIONS, SAMPLING);
    measure();
}

static void warns_handler(void)
{
    WARN_ON_ONCE(overflows == 2);
    correct_handler();
}

static void warns(void)
{
    handler = warns_handler;
    start(PRELOAD, INSTRUCTIONS, SAMPLING);
    measure();
}

static void forgets_enable(void)
{
    start(0, INSTRUCTIONS, COUNTING | MMCR0_FC);
    measure();
}

static void forgets_mode(void)
{
    start(0, INSTRUCTIONS, COUNTING | MMCR0_FCS | MMCR0_FCP);
    measure();
}

static void forgets_interrupt(void)
{
    start(PRELOAD, INSTRUCTIONS, SAMPLING & ~MMCR0_PMC1CE);
    measure();
}

static void forgets_to_negate(void)
{
    start(PERIOD, INSTRUCTIONS, SAMPLING);
    measure();
}

static void negates_as_on_x86(void)
{
    handler = correct_handler;
    start(-PERIOD, INSTRUCTIONS, SAMPLING);
    measure();
}

/* It gives up after a few, or it would never be left. */
static void forgets_reload_handler(void)
{
    mtspr(SPRN_MMCR0, overflows < 3 ? SAMPLING : MMCR0_FC);
}

static void forgets_reload(void)
{
    handler = forgets_reload_handler;
    start(PRELOAD, INSTRUCTIONS, SAMPLING);
    measure();
}

static void sets_reserved_bit(void)
{
    start(0, INSTRUCTIONS, COUNTING | BIT(16));
    measure();
}

static void mistypes_event(void)
{
    start(0, 0x04000000, COUNTING);
    measure();
}

static void forgets_to_stop(void)
{
    start(0, INSTRUCTIONS, COUNTING);
}

static const struct experiment experiments[] = {
    ROW(correct), ROW(warns), ROW(forgets_enable), ROW(forgets_mode),
    ROW(forgets_interrupt), ROW(forgets_to_negate), ROW(negates_as_on_x86),
    ROW(forgets_reload), ROW(sets_reserved_bit), ROW(mistypes_event),
    ROW(forgets_to_stop),
};
