/*
 * A whole program of known text: 1 + 5 * ROUNDS + 3 instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "../named.inc"

        .text
        .globl  _start
        named   _start, ldr x1, rounds
        named   step0, add x2, x2, #3
        named   step1, eor x3, x3, x2
        named   step2, add x4, x4, #1
        named   step3, subs x1, x1, #1
        named   step4, b.ne step0
        named   exit0, mov x8, #93
        named   exit1, mov x0, #0
        named   exit2, svc #0

        .balign 8
rounds: .quad   ROUNDS

        .section .note.GNU-stack, "", %progbits
