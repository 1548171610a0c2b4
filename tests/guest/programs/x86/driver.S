/*
 * The entry points of driver.c, and the code that it measures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

        .text
        .balign 4
        .long   0x1badb002, 0, -0x1badb002      /* multiboot */

        .globl  _start, nmi_entry, run_user, leave_user
_start:
        mov     $stack_top, %esp
        push    16(%ebx)                        /* the command line */
        call    run
1:      jmp     1b

nmi_entry:
        pusha
        call    handle_nmi
        popa
        iret

/* void run_user(unsigned n): 2 * n + 1 instructions in ring 3 */
run_user:
        mov     4(%esp), %ecx
        mov     %esp, kernel_esp
        push    $0x23
        push    %esp
        pushf
        push    $0x1b
        push    $1f
        iret
1:      dec     %ecx
        jnz     1b
        int     $0x42
leave_user:
        mov     kernel_esp, %esp
        ret

        .bss
kernel_esp:
        .skip   4096
stack_top:

        .section .note.GNU-stack, "", @progbits
