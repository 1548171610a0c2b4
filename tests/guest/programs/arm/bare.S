/*
 * Overflow and exception events with no operating system, on virt with a GICv3
 *
 * It prints lines of a name and a hexadecimal number, then powers off.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "bare.inc"

#define GICD      0x08000000
#define GICR      0x080a0000
#define GICR_SGI  0x080b0000
#define PMU_IRQ   23

        .macro  poke address, value
        ldr     x0, =\address
        ldr     w1, =\value
        str     w1, [x0]
        .endm

/* Report the interrupts, and how many NOPs ran before the last. */
        .macro  preload n
        mov     x20, #0
        put     pmevcntr0_el0, -\n
        put     pmcr_el0, 1
1:      .rept   8
        nop
        .endr
        msr     pmcr_el0, xzr
        adr     x0, 1b
        sub     x21, x21, x0
        lsr     x21, x21, #2
        report  interrupts-\n, x20
        report  after-\n, x21
        .endm

        .macro  start event
        put     pmevtyper0_el0, \event
        put     pmcr_el0, 3
        .endm

        .macro  stop name
        msr     pmcr_el0, xzr
        mrs     x2, pmevcntr0_el0
        report  \name, x2
        .endm

/* Each event here has a count of its own. */
        .macro  rare_events name, event
        start   \event
        bl      rare
        stop    \name
        .endm

        .text
        .globl  _start
_start: adr     x0, vectors
        msr     vbar_el1, x0
        poke    GICD, 0x12              /* affinity routing, group 1 */
        poke    GICR + 0x14, 0          /* wake */
        poke    GICR_SGI + 0x80, 1 << PMU_IRQ
        poke    GICR_SGI + 0x100, 1 << PMU_IRQ
        put     icc_pmr_el1, 0xff
        put     icc_igrpen1_el1, 1
        msr     daifclr, #2

        put     pmevtyper0_el0, 0x08
        put     pmintenset_el1, 1
        put     pmcntenset_el0, 1
        preload 1
        preload 2
        preload 3

        rare_events increments, 0x00
        rare_events exceptions, 0x09
        rare_events returns, 0x0a
        rare_events contexts, 0x0b
        rare_events tables, 0x1c

        /* Three counters at once: EL0, EL1 and both. */
        put     pmevtyper1_el0, 0x80000008
        put     pmevtyper2_el0, 0x40000008
        put     pmcntenset_el0, 7
        adr     x0, user
        msr     elr_el1, x0
        msr     spsr_el1, xzr
        start   0x08
        eret
user:   .rept   10
        nop
        .endr
        svc     #0
back:   stop    both
        mrs     x2, pmevcntr1_el0
        report  el0, x2
        mrs     x2, pmevcntr2_el0
        report  el1, x2

        ldr     x0, =0x84000008         /* PSCI's SYSTEM_OFF */
        hvc     #0

rare:   mov     x0, #1
        .rept   2
        msr     pmswinc_el0, x0
        .endr
        .rept   3
        svc     #0
        .endr
        adr     x0, 1f                  /* a fourth return */
        msr     elr_el1, x0
        eret
1:      .rept   5
        msr     contextidr_el1, xzr
        .endr
        .rept   3
        msr     ttbr0_el1, xzr
        msr     ttbr1_el1, xzr
        .endr
        ret

/* The string at x0, then x1. */
        .ltorg

        .balign 0x800
vectors:
        .org    vectors + 0x200         /* SVC from EL1 */
        eret
        .org    vectors + 0x280         /* IRQ */
        mrs     x22, icc_iar1_el1
        add     x20, x20, #1
        mrs     x21, elr_el1
        mrs     x23, pmovsclr_el0
        msr     pmovsclr_el0, x23
        msr     pmevcntr0_el0, xzr      /* no further period */
        msr     icc_eoir1_el1, x22
        eret
        .org    vectors + 0x400         /* SVC from EL0 */
        b       back

        .section .note.GNU-stack, "", %progbits
