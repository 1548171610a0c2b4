/*
 * Loops whose counts follow from their text, for sparc64
 *
 * Each is void loop_NAME(unsigned long n, char *memory).  families/sparc.py says
 * what one round of each retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define N      %i0
#define MEMORY %i1

        .macro  begin name
        .globl  loop_\name
        .type   loop_\name, @function
loop_\name:
        save    %sp, -192, %sp
9:
        .endm

/* A taken conditional branch between two instructions: one is @slot. */
        .macro  end name, slot
        deccc   N
        bne     %xcc, 9b
         \slot
        return  %i7 + 8
         nop
        .size   loop_\name, . - loop_\name
        .endm

        .text
        .align  4
        begin   plain
        add     %l0, 3, %l0
        xor     %l0, %l1, %l1
        end     plain, "inc %l2"

/* The store, in a delay slot, misses the TLB and faults, and is retried. */
        begin   faults
        inc     %l0
        sub     MEMORY, -4096, MEMORY
        end     faults, "st %l0, [%i1]"

leaf:   retl
         ld     [MEMORY], %l0

        begin   branches
        call    leaf
         nop
1:      rd      %pc, %l1
        call    %l1 + (leaf - 1b)
         nop
        brz     N, 2f                   /* not taken */
         nop
        ba      2f
         nop
2:      end     branches, "st %l0, [%i1 + 8]"

        begin   syscall
        mov     197, %g1                /* getppid */
        ta      0x6d
        cmp     %g0, 0
        mov     197, %g1
        tne     %xcc, 0x6d              /* does not trap */
        te      %xcc, 0x6d              /* does, from the middle of a block */
        end     syscall, nop

        begin   atomic
        ldstub  [MEMORY], %l0
        casx    [MEMORY], %l0, %l1
        end     atomic, nop

/* Annulled branches: of these five loads, only the first runs. */
        begin   special1
        brnz,a  N, 1f
         ld     [MEMORY], %l0
1:      brz,a   N, 2f
         ld     [MEMORY], %l0
2:      ba,a    3f
         ld     [MEMORY], %l0
3:      bn,a    4f
         ld     [MEMORY], %l0
4:      ba,a    5f
         ld     [MEMORY], %l0
5:      end     special1, nop

/* More windows than the CPU has: the kernel spills and fills them. */
        begin   special2
        .rept   12
        save    %sp, -192, %sp
        .endr
        .rept   12
        restore
        .endr
        flushw
        end     special2, nop

/* 256 pages in turn, of a TLB of 64: every load misses and is retried. */
        begin   special3
        and     N, 255, %l0
        sllx    %l0, 13, %l0
        ldx     [MEMORY + %l0], %l1
        end     special3, nop

/* The one NOP that has an event, in a delay slot too, and one that has none. */
        begin   special4
        sethi   %hi(0xfc000), %g0
        sethi   %hi(0xf8000), %g0
        end     special4, "sethi %hi(0xfc000), %g0"

        .section .note.GNU-stack, "", @progbits
