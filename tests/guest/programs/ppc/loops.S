/*
 * Loops whose counts follow from their text, for powerpc and ppc64le
 *
 * Each is void loop_NAME(unsigned long n, char *memory), with n in r3 and the
 * memory in r4.  families/ppc.py says what one round of each retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifdef __powerpc64__
        .abiversion 2
#define SAVE    std
#define RESTORE ld
#else
#define SAVE    stw
#define RESTORE lwz
#endif

        .macro  begin name
        .globl  loop_\name
        .type   loop_\name, @function
loop_\name:
        mflr    11
9:
        .endm

/* Two instructions, one of them a conditional branch that is taken. */
        .macro  end name
        addic.  3, 3, -1
        bne     9b
        mtlr    11
        blr
        .size   loop_\name, . - loop_\name
        .endm

        .text
        begin   plain
        addi    5, 5, 3
        xor     6, 6, 5
        addi    7, 7, 1
        end     plain

/* The store faults in mid-block, and is retried. */
        begin   faults
        addi    5, 5, 1
        stw     5, 0(4)
        addi    4, 4, 4096
        end     faults

leaf:   lwz     5, 0(4)
        blr

        begin   branches
        bl      leaf
1:      mflr    6
        addi    6, 6, leaf - 1b
        mtctr   6
        bctrl
        cmpw    6, 6
        bnelr                           /* not taken */
        b       2f
2:      stw     5, 0(4)
        end     branches

/* The kernel keeps only the non-volatile registers. */
        .globl  loop_syscall
        .type   loop_syscall, @function
loop_syscall:
        addi    1, 1, -16
        SAVE    31, 8(1)
        mr      31, 3
9:      li      0, 64                   /* getppid */
        sc
        addic.  31, 31, -1
        bne     9b
        RESTORE 31, 8(1)
        addi    1, 1, 16
        blr
        .size   loop_syscall, . - loop_syscall

/* The second store has no reservation, and fails. */
        begin   atomic
        lwarx   5, 0, 4
        stwcx.  5, 0, 4
        stwcx.  5, 0, 4
        end     atomic

/* QEMU makes these accesses in helpers. */
        begin   helpers
        dcbz    0, 4
        lvewx   0, 0, 4
        stvewx  0, 0, 4
        end     helpers

        begin   flush
        dcbf    0, 4
        sync
        lwz     5, 0(4)
        end     flush

        .balign 128
        begin   flush_code
        bl      1f
1:      mflr    5
        icbi    0, 5
        isync
        end     flush_code

        .section .note.GNU-stack, "", @progbits
