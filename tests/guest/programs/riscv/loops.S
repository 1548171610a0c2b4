/*
 * Loops whose counts follow from their text, for RV64GC
 *
 * Each is void loop_NAME(unsigned long n, char *memory).  families/riscv.py
 * says what one round of each retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define MEMORY a1
#define PAGE   t3
#define N      t6

        .option norelax
        .option arch, +zicbom, +zicboz, +zicbop, +zifencei

        .macro  begin name
        .globl  loop_\name
        .type   loop_\name, %function
loop_\name:
        mv      t4, ra
        mv      N, a0
        li      PAGE, 4096
9:
        .endm

/* Two instructions, one of them a conditional branch that is taken. */
        .macro  end name
        addi    N, N, -1
        bnez    N, 9b
        mv      ra, t4
        ret
        .size   loop_\name, . - loop_\name
        .endm

        .text
        begin   plain
        c.addi  a2, 3
        xor     a3, a5, a2
        c.addi  a4, 1
        end     plain

/* The store faults in mid-block, and is retried. */
        begin   faults
        c.addi  a2, 1
        c.sd    a2, 0(MEMORY)
        add     MEMORY, MEMORY, PAGE
        end     faults

leaf:   ld      a2, 0(MEMORY)
        ret

/* x5 is the other link register. */
milli:  jr      t0

/* LLA is two instructions. */
        begin   branches
        jal     leaf
        lla     a3, leaf
        c.jalr  a3
        jal     t0, milli
        bne     zero, zero, 1f          /* not taken */
        beq     zero, zero, 1f          /* taken, to the next instruction */
1:      c.j     1f
1:      lla     a3, 1f
        c.jr    a3
1:      jal     a4, 1f                  /* reads the PC, and is no call */
1:      fence.i                         /* ends QEMU's block, but no branch */
        sd      a2, 0(MEMORY)
        end     branches

        begin   syscall
        li      a7, 173                 /* getppid */
        ecall
        end     syscall

/* The second store-conditional fails. */
        begin   atomic
        lr.d    a2, (MEMORY)
        sc.d    a3, a2, (MEMORY)
        sc.d    a3, a2, (MEMORY)
        amoadd.w a3, a2, (MEMORY)
        end     atomic

/* QEMU runs these in helpers. */
        begin   helpers
        cbo.zero (MEMORY)
        rdtime  a2
        frflags a2
        end     helpers

/* Linux has the firmware stop the counters, and start them again. */
        begin   special1
        li      a7, 167                 /* prctl */
        li      a0, 31                  /* PR_TASK_PERF_EVENTS_DISABLE */
        ecall
        li      a0, 32                  /* not counted */
        ecall
        end     special1

/* An instruction of 32 bits lies across the end of a page. */
        .balign 4096
        .skip   4096 - 10
        begin   special2
        c.nop
        xor     a3, a5, a2
        c.nop
        end     special2

        .section .note.GNU-stack, "", %progbits
