/*
 * Two CPUs run the same code, which keeps reading a counter by RDMSR
 *
 * On a Pentium 4 they share it, and that read can be what finds its overflow.
 * On AMD each has its own, of cycles.  The first CPU to finish exits QEMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define APIC   0xfee00000
#define SECOND 0x8000

        .macro  put msr, low, high=0
        mov     $\msr, %ecx
        mov     $\low, %eax
        mov     $\high, %edx
        wrmsr
        .endm

#ifdef PENTIUM4
#define COUNTER 0x30c
#else
#define COUNTER 0xc0010004
#endif

        .macro  rewind
#ifdef PENTIUM4
        put     0x3b8, 0x0400020f       /* instructions of both threads */
        put     COUNTER, -2500, 0xff
        put     0x36c, 0x0c039000       /* and both are interrupted */
#else
        put     0xc0010000, 0x430076
#endif
        movl    $0x400, APIC + 0x340
        .endm

        .text
        .long   0x1badb002, 0, -0x1badb002
        .globl  _start
_start: lgdt    gdt_pointer
        ljmp    $8, $1f
1:      mov     $on_nmi, %eax
        mov     %ax, idt + 16
        shr     $16, %eax
        mov     %ax, idt + 22
        mov     $wake, %esi
        mov     $SECOND, %edi
        mov     $wake_end - wake, %ecx
        rep movsb
        movl    $0xc4500, APIC + 0x300  /* INIT, then start, all others */
        movl    $0xc4600 | SECOND >> 12, APIC + 0x300
2:      pause
        cmpb    $0, awake
        je      2b
        mov     $0x90000, %esp
        jmp     both

second: mov     $0x80000, %esp
        movb    $1, awake
both:   lidt    idt_pointer
        movl    $0x1ff, APIC + 0xf0
        rewind
        mov     $200000, %esi
1:      .rept   1000
        nop
        .endr
        mov     $COUNTER, %ecx
        rdmsr
        dec     %esi
        jnz     1b
        xor     %eax, %eax
        out     %al, $0xf4

on_nmi: pusha
        rewind
        popa
        iret

segments:
        mov     $16, %eax
        mov     %eax, %ds
        mov     %eax, %es
        mov     %eax, %ss
        jmp     second

        .code16
wake:   lgdtl   %cs:gdt_pointer - wake
        mov     $1, %eax
        mov     %eax, %cr0
        ljmpl   $8, $segments
gdt_pointer:
        .word   23
        .long   gdt
wake_end:

        .balign 4096
gdt:    .quad   0, 0xcf9b000000ffff, 0xcf93000000ffff
idt:    .quad   0, 0, 0x8e0000080000
idt_pointer:
        .word   23
        .long   idt
awake:  .byte   0

        .section .note.GNU-stack, "", @progbits
