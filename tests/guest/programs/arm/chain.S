/*
 * A whole program whose taken branches come in a known order
 *
 * Each instruction that a branch leaves or reaches has a symbol of its own.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "../named.inc"

        .text
        .globl  _start
        named   _start, ldr x1, rounds
        named   top, adr x2, inner
        named   call1, bl outer
        named   back1, b over
        udf     #0
        named   over, subs x1, x1, #1
        named   never, b.mi top
        named   again, b.ne top
        mov     x8, #93
        mov     x0, #0
        svc     #0

        named   outer, mov x3, x30
        named   call2, blr x2
        named   back2, ret x3
        named   inner, adr x4, leave2
        named   jump, br x4
        named   leave2, ret

        .balign 8
rounds: .quad   ROUNDS

        .section .note.GNU-stack, "", %progbits
