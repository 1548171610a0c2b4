/*
 * SPE's buffer in memory that is writable, read-only, unmapped and not RAM
 *
 * The first two are views of the same memory.  For each it prints the status,
 * how far the pointer has moved, and the first byte that is in that memory.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "bare.inc"

#define BUFFER 0x400000         /* in each gigabyte */
#define BLOCK  0x401            /* a valid one, that has been accessed */

        .macro  profile name, gigabyte
        ldr     x19, =1 << 30 | BUFFER
        strb    wzr, [x19]
        ldr     x20, =\gigabyte << 30 | BUFFER
        msr     pmbptr_el1, x20
        put     pmblimitr_el1, (\gigabyte << 30 | BUFFER) + 4096 + 1
        msr     pmbsr_el1, xzr
        mov     x21, #100000 / 2
        put     pmscr_el1, 2
1:      subs    x21, x21, #1
        b.ne    1b
        msr     pmscr_el1, xzr
        mrs     x21, pmbsr_el1
        report  \name-status, x21
        mrs     x21, pmbptr_el1
        sub     x21, x21, x20
        report  \name-moved, x21
        ldrb    w21, [x19]
        report  \name-byte, x21
        .endm

        .arch   armv8.2-a+profile
        .globl  _start
_start: put     mair_el1, 0xff
        put     tcr_el1, 0x800019       /* 39 bits, and only TTBR0 */
        adr     x0, table
        msr     ttbr0_el1, x0
        isb
        mrs     x0, sctlr_el1
        orr     x0, x0, #1
        msr     sctlr_el1, x0
        isb

        put     pmsirr_el1, 1024
        profile writable, 1
        profile read-only, 2
        profile unmapped, 3
        profile device, 4

        ldr     x0, =0x84000008         /* PSCI's SYSTEM_OFF */
        hvc     #0
        .ltorg

        .balign 4096
table:  .quad   BLOCK
        .quad   BLOCK | 1 << 30
        .quad   BLOCK | 1 << 30 | 0x80
        .quad   0
        .quad   BLOCK                   /* flash */
        .balign 4096

        .section .note.GNU-stack, "", %progbits
