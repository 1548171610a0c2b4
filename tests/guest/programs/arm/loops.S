/*
 * Loops whose counts follow from their text, for AArch64
 *
 * Each is void loop_NAME(unsigned long n, char *memory).  families/arm.py says
 * what one round of each retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

        .macro  begin name
        .globl  loop_\name
        .type   loop_\name, %function
loop_\name:
        mov     x15, x30
        mov     x14, x0
9:
        .endm

/* Two instructions, one of them a conditional branch that is taken. */
        .macro  end name
        subs    x14, x14, #1
        b.ne    9b
        ret     x15
        .size   loop_\name, . - loop_\name
        .endm

        .text
        begin   plain
        add     x2, x2, #3
        eor     x3, x3, x2
        add     x4, x4, #1
        end     plain

/* The store faults in mid-block, and is retried. */
        begin   faults
        add     x2, x2, #1
        str     x2, [x1]
        add     x1, x1, #4096
        end     faults

leaf:   ldr     x2, [x1]
        ret

        begin   branches
        bl      leaf
        adr     x3, leaf
        blr     x3
        cbnz    xzr, 1f                 /* not taken */
        tbz     xzr, #5, 1f             /* taken, to the next instruction */
1:      b       1f
1:      adr     x3, 1f
        br      x3
1:      b.al    1f
1:      isb                             /* ends QEMU's block, but no branch */
        stp     x2, x3, [x1]
        end     branches

        begin   syscall
        mov     x8, #173                /* getppid */
        svc     #0
        end     syscall

/* The second store-exclusive fails. */
        begin   atomic
        ldxr    x2, [x1]
        stxr    w3, x2, [x1]
        stxr    w3, x2, [x1]
        ldxp    x2, x4, [x1]
        stxp    w3, x2, x4, [x1]
        end     atomic

/* QEMU runs these in helpers. */
        begin   helpers
        dc      zva, x1
        yield
        wfe
        end     helpers

/* This traps to Linux, which emulates it: it never retires. */
        begin   special1
        mrs     x2, midr_el1
        end     special1

        begin   flush
        dc      civac, x1
        dsb     ish
        ldr     x2, [x1]
        end     flush

        .balign 64
        begin   flush_code
        adr     x2, 9b
        ic      ivau, x2
        isb
        end     flush_code

        .section .note.GNU-stack, "", %progbits
