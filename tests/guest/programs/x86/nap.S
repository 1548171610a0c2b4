/*
 * A program whose 99th instruction sleeps, before 250 NOPs of a byte each
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

        .text
        .globl  _start
_start:
        .fill   95, 1, 0x90
#ifdef __x86_64__
        mov     $35, %eax               /* nanosleep */
        mov     $delay, %edi
        xor     %esi, %esi
        syscall
#else
        mov     $162, %eax
        mov     $delay, %ebx
        xor     %ecx, %ecx
        int     $0x80
#endif

        .type   awake, @function
awake:  .fill   250, 1, 0x90
        .size   awake, . - awake

#ifdef __x86_64__
        mov     $60, %eax               /* exit */
        xor     %edi, %edi
        syscall
#else
        mov     $1, %eax
        xor     %ebx, %ebx
        int     $0x80
#endif

delay:  .dc.a   0, 500000000

        .section .note.GNU-stack, "", @progbits
