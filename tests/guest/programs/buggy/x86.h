/*
 * buggy.c for Intel's architectural PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <asm/apic.h>
#include <asm/msr.h>
#include <asm/nmi.h>

#define COUNTER(n)    (0xc1 + (n))
#define SELECTOR(n)   (0x186 + (n))
#define GLOBAL_STATUS 0x38e
#define GLOBAL_CTRL   0x38f
#define OVF_CTRL      0x390

#define INSTRUCTIONS 0xc0
#define OS           BIT(17)
#define INT          BIT(20)
#define EN           BIT(22)
#define COUNTING     (INSTRUCTIONS | OS | EN)

static void (*handler)(void);

/* Linux does not export apic_write(). */
static __always_inline void unmask(void)
{
    apic->write(APIC_LVTPC, APIC_DM_NMI);
}

static int take_nmi(unsigned type, struct pt_regs *regs)
{
    overflows++;
    handler();
    return NMI_HANDLED;
}

static void take_pmu(void)
{
    register_nmi_handler(NMI_LOCAL, take_nmi, 0, "buggy");
    unmask();
    wrmsrl(OVF_CTRL, 0xf);
    wrmsrl(GLOBAL_CTRL, 0xf);
}

static void release_pmu(void)
{
    unregister_nmi_handler(NMI_LOCAL, "buggy");
}

static __always_inline void start(unsigned n, u64 value, u64 selector)
{
    wrmsrl(COUNTER(n), value);
    wrmsrl(SELECTOR(n), selector);
}

static noinline void measure(unsigned n)
{
    u64 count;

    work();
    rdmsrl(COUNTER(n), count);
    wrmsrl(SELECTOR(n), 0);
    pr_info("%s: counted %llu\n", bug, count);
}

static void correct_handler(void)
{
    wrmsrl(OVF_CTRL, 1);
    wrmsrl(COUNTER(0), -PERIOD);
    unmask();
}

static void correct(void)
{
    handler = correct_handler;
    wrmsrl(GLOBAL_CTRL, 0);
    start(0, -PERIOD, COUNTING | INT);
    work();
    wrmsrl(GLOBAL_CTRL, 1);
    measure(0);
}

static void warns_handler(void)
{
    WARN_ON_ONCE(overflows == 2);
    correct_handler();
}

static void warns(void)
{
    handler = warns_handler;
    start(0, -PERIOD, COUNTING | INT);
    measure(0);
}

static void oopses(void)
{
    WRITE_ONCE(*(int *)PAGE_SIZE, 0);
}

static void wrong_global_bit(void)
{
    wrmsrl(GLOBAL_CTRL, BIT(1));
    start(0, 0, COUNTING);
    measure(0);
}

static void forgets_enable(void)
{
    start(1, 0, INSTRUCTIONS | OS);
    measure(1);
}

static void forgets_mode(void)
{
    start(0, 0, INSTRUCTIONS | EN);
    measure(0);
}

static void forgets_interrupt(void)
{
    start(2, -PERIOD, COUNTING);
    measure(2);
}

static void forgets_to_negate(void)
{
    start(0, PERIOD, COUNTING | INT);
    measure(0);
}

static void forgets_reload_handler(void)
{
    wrmsrl(OVF_CTRL, 1);
    unmask();
}

static void forgets_reload(void)
{
    handler = forgets_reload_handler;
    start(0, -PERIOD, COUNTING | INT);
    measure(0);
}

static void forgets_status_handler(void)
{
    u64 status;

    rdmsrl(GLOBAL_STATUS, status);
    unmask();
    wrmsrl(COUNTER(0), status & 1 ? -PERIOD : 0);
}

static void forgets_status(void)
{
    handler = forgets_status_handler;
    start(0, -PERIOD, COUNTING | INT);
    measure(0);
}

static void forgets_unmask_handler(void)
{
    wrmsrl(OVF_CTRL, 1);
    wrmsrl(COUNTER(0), -PERIOD);
}

static void forgets_unmask(void)
{
    handler = forgets_unmask_handler;
    start(0, -PERIOD, COUNTING | INT);
    measure(0);
}

static void one_selector_too_many(void)
{
    pr_info("%d\n", wrmsrl_safe(SELECTOR(4), COUNTING));
}

static void sets_reserved_bit(void)
{
    pr_info("%d\n", wrmsrl_safe(GLOBAL_CTRL, BIT(4)));
}

static void mistypes_event(void)
{
    start(1, 0, 0xfe | OS | EN);
    measure(1);
}

static void writes_48_bits(void)
{
    start(1, BIT_ULL(40), COUNTING);
    measure(1);
}

static void forgets_to_stop(void)
{
    start(3, 0, COUNTING);
}

static const struct experiment experiments[] = {
    ROW(correct), ROW(warns), ROW(wrong_global_bit), ROW(forgets_enable),
    ROW(forgets_mode), ROW(forgets_interrupt), ROW(forgets_to_negate),
    ROW(forgets_reload), ROW(forgets_status), ROW(forgets_unmask),
    ROW(one_selector_too_many), ROW(sets_reserved_bit), ROW(mistypes_event),
    ROW(writes_48_bits), ROW(forgets_to_stop), ROW(oopses),
};
