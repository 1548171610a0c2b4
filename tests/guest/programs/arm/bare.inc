/*
 * For programs with no operating system: printing a name and a number
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define UART      0x09000000

        .macro  put register, value
        ldr     x0, =\value
        msr     \register, x0
        .endm

        .macro  report name, register
        mov     x1, \register
        adr     x0, 8f
        bl      print
        b       9f
8:      .asciz  "\name "
        .balign 4
9:
        .endm

        .text
print:  ldr     x2, =UART
1:      ldrb    w3, [x0], #1
        cbz     w3, 2f
        strb    w3, [x2]
        b       1b
2:      mov     x4, #16
3:      ror     x1, x1, #60
        and     x3, x1, #15
        adr     x0, digits
        ldrb    w3, [x0, x3]
        strb    w3, [x2]
        subs    x4, x4, #1
        b.ne    3b
        mov     w3, #10
        strb    w3, [x2]
        ret
digits: .ascii  "0123456789abcdef"
