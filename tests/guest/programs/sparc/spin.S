/*
 * A whole program of known text: 1 + 5 * ROUNDS + 3 instructions
 *
 * Each has a symbol of its own, by which a sample names it.  Linux starts a
 * program with %o3 and %o4 clear, so it exits with 0 if each slot ran once.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

        .macro  named name, instruction
        .type   \name, @function
\name:  \instruction
        .size   \name, . - \name
        .endm

        .set    rounds, ROUNDS

        .text
        .align  4
        .globl  _start
        named   _start, "sethi %hi(rounds), %o1"
        named   step0, "or %o1, %lo(rounds), %o2"
        named   step1, "inc %o3"
        named   step2, "cmp %o3, %o2"
        named   step3, "bne %xcc, step0"
        named   step4, "inc %o4"
        named   exit0, "mov 1, %g1"
        named   exit1, "sub %o4, %o3, %o0"
        named   exit2, "ta 0x6d"

        .section .note.GNU-stack, "", @progbits
