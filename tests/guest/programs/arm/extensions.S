/*
 * Events of the newest instructions of "-cpu max", at EL2 with no operating system
 *
 * The assembler of Debian 12 lacks most of them, so they are given as words.  It
 * prints lines of a name and a hexadecimal number, then powers off.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "bare.inc"

        .arch   armv9-a

#define NSH         (1 << 27)   /* PMEVTYPER: count at EL2 */
#define HSTR_T13    (1 << 13)
#define SPSR_A32_SVC 0x1d3

/* Report how often "event" occurs between "begin event" and "end name". */
        .macro  begin event
        put     pmevtyper0_el0, \event
        put     pmcr_el0, 3
        .endm

        .macro  end name
        msr     pmcr_el0, xzr
        mrs     x2, pmevcntr0_el0
        report  \name, x2
        .endm

/* Each goes to the next instruction.  Only the last is not taken. */
        .macro  compare_and_branch name, event
        begin   NSH | \event
        .inst   0xf4c50025              /* CBEQ x5, x5, .+4 */
        .inst   0x74c58025              /* CBBEQ w5, w5, .+4 */
        .inst   0xf5c0003f              /* CBEQ xzr, #0, .+4 */
        .inst   0xf5e0003f              /* CBNE xzr, #0, .+4 */
        end     \name
        .endm

        .macro  access name, event
        begin   NSH | \event
        .inst   0x192710c5              /* LDCLRP x5, x7, [x6] */
        .inst   0x192780c5              /* SWPP x5, x7, [x6] */
        .rept   3
        .inst   0xa04000c0              /* LD1B {z0.b-z1.b}, pn8/z, [x6] */
        .endr
        .rept   5
        .inst   0xa06000c0              /* ST1B {z0.b-z1.b}, pn8, [x6] */
        .endr
        end     \name
        .endm

        .macro  compute name, event
        begin   NSH | \event
        .inst   0x4ea2dc20              /* FAMAX v0.4s, v1.4s, v2.4s */
        .inst   0x6ea2fc20              /* FSCALE v0.4s, v1.4s, v2.4s */
        .inst   0x0e02fc20              /* FDOT v0.2s, v1.8b, v2.8b: FP8 */
        .inst   0x658f8020              /* FAMIN z0.s, p0/m, z0.s, z1.s */
        .inst   0x6490a020              /* FADDQV v0.4s, p0, z1.s */
        .inst   0x65020020              /* BFADD z0.h, z1.h, z2.h */
        end     \name
        .endm

        .text
        .globl  _start
_start: adr     x0, vectors
        msr     vbar_el2, x0
        put     cptr_el2, 0x22ff        /* no trap of SVE or floating point */
        put     pmcntenset_el0, 1
        adr     x6, buffer
        .inst   0x25207810              /* PTRUE pn8.b */

        compare_and_branch branches, 0x21
        compare_and_branch taken, 0x0c
        access  loads, 0x06
        access  stores, 0x07
        access  scalable-accesses, 0x8006
        compute single, 0x8018
        compute half, 0x8014
        compute fixed-operations, 0x80c1
        compute scalable-operations, 0x80c0
        compute scalable, 0x8006

        /* The second WFE sleeps until the event stream's next event. */
        put     cnthctl_el2, 0x84
        begin   NSH | 0x08
        sevl
        wfe
        wfe
        sev
        end     waits

        /* QEMU raises this trap out of line, after the rest of the TB's code. */
        put     hcr_el2, 0
        put     hstr_el2, HSTR_T13
        put     spsr_el2, SPSR_A32_SVC
        adr     x0, aarch32
        msr     elr_el2, x0
        begin   0x08
        eret
trapped:
        end     before-trap

        ldr     x0, =0x84000008         /* PSCI's SYSTEM_OFF */
        smc     #0
        .ltorg

aarch32:
        .rept   3
        .word   0xe320f000              /* NOP */
        .endr
        .word   0xee1d0f90              /* MRC p15, 0, r0, c13, c0, 4 */
        .rept   5
        .word   0xe320f000
        .endr
        .word   0xeafffffe              /* B . */

        .balign 0x800
vectors:
        .org    vectors + 0x600         /* from AArch32 */
        b       trapped

        .data
        .balign 1024
buffer: .skip   1024

        .section .note.GNU-stack, "", %progbits
