/*
 * Loops whose counts follow from their text, for i386 and x86-64
 *
 * Each is void loop_NAME(unsigned long n, char *memory).  families/x86.py says
 * what one round of each retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifdef __x86_64__
#define N      %rdi
#define MEMORY %rsi
#define AX     %rax
#define CX     %rcx
#define DI     %rdi
#define ADDRESS(label, reg) lea label(%rip), reg
#else
#define N      %edi
#define MEMORY %esi
#define AX     %eax
#define CX     %ecx
#define DI     %edi
#define ADDRESS(label, reg) mov $label, reg
#endif

        .macro  begin name
        .globl  loop_\name
        .type   loop_\name, @function
loop_\name:
#ifndef __x86_64__
        push    %edi
        push    %esi
        mov     12(%esp), N
        mov     16(%esp), MEMORY
#endif
9:
        .endm

/* Two instructions, one of them a conditional branch that is taken. */
        .macro  end name
        dec     N
        jnz     9b
#ifndef __x86_64__
        pop     %esi
        pop     %edi
#endif
        ret
        .size   loop_\name, . - loop_\name
        .endm

        .text
        begin   plain
        add     $3, %eax
        xor     %eax, %edx
        inc     %ecx
        end     plain

/* The store faults in mid-block, and is retried. */
        begin   faults
        inc     %eax
        mov     %eax, (MEMORY)
        add     $4096, MEMORY
        end     faults

leaf:   mov     (MEMORY), %eax          /* load */
        ret                             /* load */

        begin   branches
        call    leaf                    /* store */
        ADDRESS(leaf, AX)
        call    *AX                     /* store */
        cmp     %eax, %eax
        jne     1f                      /* not taken */
        jmp     1f
1:      incl    (MEMORY)                /* load and store */
        end     branches

/* More rounds than QEMU runs in one go, over pages that fault; then none. */
        begin   rep
        mov     N, AX
        mov     MEMORY, DI
        mov     $70000, %ecx
        rep stosb
        rep stosb
        mov     DI, MEMORY
        mov     AX, N
        end     rep

        begin   syscall
#ifdef __x86_64__
        mov     $110, %eax              /* getppid */
        syscall
#else
        mov     $64, %eax
        int     $0x80
#endif
        end     syscall

/* With two vCPUs the first takes a helper, and the second stops the world. */
        begin   atomic
        inc     %eax
        lock incl (MEMORY)
        lock incl 62(MEMORY)
        inc     %eax
        end     atomic

/* QEMU makes these accesses in helpers. */
        begin   helpers
        fldt    (MEMORY)
        fstpt   16(MEMORY)
        fxsave  512(MEMORY)
        pause
        end     helpers

        begin   special1
        prefetcht0 (MEMORY)
        prefetchnta 64(MEMORY)
        nopl    (MEMORY)
        end     special1

/* It reads its header, and writes the x87's state.  Only some CPUs have it. */
        begin   special2
        mov     $1, %eax
        xor     %edx, %edx
        xsave   (MEMORY)
        end     special2

        begin   flush
        clflush (MEMORY)
        mfence
        mov     (MEMORY), %eax
        end     flush

/* One instruction writes n lines of 64 bytes. */
        begin   fill
        mov     N, CX
        mov     MEMORY, DI
        shl     $4, CX
        rep stosl
        mov     $1, N
        end     fill

        .section .modified, "awx"
        begin   modifying
        ADDRESS(1f, AX)
        incb    1(AX)
1:      mov     $0, %dl
        end     modifying

        .section .note.GNU-stack, "", @progbits
