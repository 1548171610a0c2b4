/*
 * A bare-metal guest: its entry points, and the code that it measures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define APIC          0xfee00000
#define KERNEL_CS     0x08
#define KERNEL_DS     0x10
#define USER_CS       0x1b
#define USER_DS       0x23
#define TRAP_FLAG     0x100

        .macro  global name
        .globl  \name
\name:
        .endm

        .text
        .balign 4
        .long   0x1badb002, 0, -0x1badb002      /* multiboot */

        global  _start
        mov     $stack_top, %esp
        call    main

/* Handlers.  Every instruction that is made to fault is two bytes long. */
        global  skip_with_error
        add     $4, %esp
        global  skip
        addl    $2, (%esp)
        global  resume
        iret

        global  acknowledge
        movl    $0, APIC + 0xb0
        iret

        global  note_vector
        movl    $0, APIC + 0xb0
        global  note_nmi
        pushl   (%esp)
        popl    interrupted_at
        incl    interrupts
        iret

        global  leave_user
        mov     kernel_esp, %esp
        ret

/*
 * void with_counter(void (*code)(void), unsigned n, unsigned selector)
 *
 * The code finds n in %esi, and must start the counter with WRMSR.
 */
        global  with_counter
        pusha
        mov     40(%esp), %esi
        mov     44(%esp), %eax
        xor     %edx, %edx
        mov     selector_msr, %ecx
        call    *36(%esp)
        xor     %eax, %eax
        xor     %edx, %edx
        mov     selector_msr, %ecx
        wrmsr
        popa
        ret

        .macro  rounds name
        global  \name
        wrmsr
9:
        .endm

/* Two instructions. */
        .macro  again
        dec     %esi
        jnz     9b
        .endm

        .macro  user_rounds name
        global  \name
        wrmsr
        mov     %esp, kernel_esp
        push    $USER_DS
        push    %esp
        pushf
        push    $USER_CS
        push    $9f
        iret
9:
        .endm

        rounds  nothing
        ret

        rounds  undefined
        nop
        ud2
        nop
        again
        ret

        rounds  divide
        xor     %ecx, %ecx
        div     %ecx
        nop
        again
        ret

        rounds  software_interrupt
        int     $0x40
        again
        ret

        rounds  absent_gate
        int     $0x41
        again
        ret

        rounds  into_mid_block
        mov     $127, %al
        inc     %al
        into
        nop
        again
        ret

        rounds  device
        nop
        mov     APIC + 0x20, %eax
        nop
        again
        ret

/* Each instruction from the first NOP to the second POPF traps. */
        rounds  single_step
        pushf
        orl     $TRAP_FLAG, (%esp)
        popf
        nop
        pushf
        andl    $~TRAP_FLAG, (%esp)
        popf
        again
        ret

        rounds  watchpoint
        nop
        mov     %eax, watched
        nop
        again
        ret

        rounds  halt
        movl    $1000, APIC + 0x380
        sti
        hlt
        cli
        again
        ret

        rounds  bad_rdpmc
        mov     $99, %ecx
        rdpmc
        again
        ret

        user_rounds user_calls
        nop
        int     $0x40
        again
        int     $0x42

        user_rounds user_rdpmc
        xor     %ecx, %ecx
        rdpmc
        again
        int     $0x42

/* The first RDPMC and what follows it, up to the second. */
        rounds  between_reads
        xor     %ecx, %ecx
        rdpmc
        mov     %eax, %ebx
        .rept   5
        nop
        .endr
        rdpmc
        sub     %ebx, %eax
        mov     %eax, result
        ret

/* Straight runs, for overflows to land in.  Each starts after its WRMSR. */
        rounds  run_of_nops
        .rept   40
        nop
        .endr
        ret

        rounds  run_of_jumps
        .rept   10
        nop
        nop
        jmp     . + 2
        .endr
        nop
        ret

/* %esi points at lines that have never been touched. */
        rounds  run_of_misses
        .set    line, 0
        .rept   10
        {disp32} mov line(%esi), %eax
        nop
        .set    line, line + 64
        .endr
        ret

        rounds  run_with_shadow
        sti
        nop
        cli
        ret

        rounds  run_with_halt
        hlt
        ret

        rounds  run_with_trap
        int     $0x40
        ret

        .bss
        .space  8192
stack_top:
kernel_esp:
        .long   0

        .section .note.GNU-stack, "", @progbits
