/*
 * A whole program of known text: 1 + 5 * ROUNDS + 3 instructions retire
 *
 * Some are compressed.  The ECALL at the end is not among them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "../named.inc"

        .text
        .globl  _start
        named   _start, lui a1, %hi(ROUNDS)
        named   step0, c.addi a2, 3
        named   step1, xor a3, a5, a2
        named   step2, c.addi a1, -1
        named   step3, addi a4, a1, %lo(ROUNDS)
        named   step4, c.bnez a4, step0
        named   exit0, li a7, 93
        named   exit1, li a0, 0
        named   exit2, nop
        named   exit3, ecall

        .section .note.GNU-stack, "", %progbits
