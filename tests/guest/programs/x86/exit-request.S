/*
 * A 64 KiB BIOS whose vCPU requests its own exit in a chained loop that counts
 *
 * Iteration RESET_ITERATION asks for a reset.  EBX is the number of iterations
 * that have completed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define PERFEVTSEL0      0x186
#define ALL_INSTRUCTIONS 0x4300c0
#define RESET_PORT       0xcf9
#define RESET_SHIFT      2

        .code16
        .text
start:  mov     $PERFEVTSEL0, %ecx
        mov     $ALL_INSTRUCTIONS, %eax
        xor     %edx, %edx
        wrmsr
        xor     %ebx, %ebx
        mov     $RESET_PORT, %dx
1:      cmp     $RESET_ITERATION, %ebx
        sete    %al
        shl     $RESET_SHIFT, %al
        out     %al, %dx
        inc     %ebx
        jmp     1b

        .org    0xfff0
        jmp     start
        .org    0x10000
