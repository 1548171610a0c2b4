/*
 * A whole program of known text: 1 + 5 * ROUNDS + 3 instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "../named.inc"

        .text
        .globl  _start
        named   _start, mov $ROUNDS, %ecx
        named   step0, add $3, %eax
        named   step1, xor %eax, %edx
        named   step2, inc %esi
        named   step3, dec %ecx
        named   step4, jnz step0
#ifdef __x86_64__
        named   exit0, mov $60, %eax
        named   exit1, xor %edi, %edi
        named   exit2, syscall
#else
        named   exit0, mov $1, %eax
        named   exit1, xor %ebx, %ebx
        named   exit2, int $0x80
#endif

        .section .note.GNU-stack, "", @progbits
