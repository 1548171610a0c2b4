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
        named   _start, mov $ROUNDS, %ecx
        named   top, lea inner(%rip), %rax
        named   call1, call outer
        named   back1, jmp over
        ud2
        named   over, dec %ecx
        named   never, js top
        named   again, jnz top
        mov     $60, %eax
        xor     %edi, %edi
        syscall

        named   outer, call *%rax
        named   back2, ret
        named   inner, nop
        named   leave2, ret

        .section .note.GNU-stack, "", @progbits
