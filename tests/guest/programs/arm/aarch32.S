/*
 * A whole AArch32 program, ELF header and all, that runs ROUNDS rounds in A32
 * and as many in T32
 *
 * The arm64 toolchain cannot assemble it, so the instructions are numbers.
 * test_arm.py says what they retire.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define BASE 0x10000

header: .ascii  "\177ELF\1\1\1\0\0\0\0\0\0\0\0\0"
        .short  2, 40                   /* an executable for EM_ARM */
        .word   1, BASE + start - header, segment - header, 0
        .word   0x05000000              /* EABI version 5 */
        .short  segment - header, 32, 1, 0, 0, 0
segment:
        .word   1, 0, BASE, BASE, end - header, end - header, 5, 0x1000

        .word   ROUNDS
start:  .word   0xe51f400c              /*      ldr     r4, [pc, #-12]  */
        .word   0xe1a05004              /*      mov     r5, r4          */
        .word   0xe1500000              /* 1:   cmp     r0, r0          */
        .word   0x159d1000              /*      ldrne   r1, [sp]        */
        .word   0x059d1000              /*      ldreq   r1, [sp]        */
        .word   0x158d1000              /*      strne   r1, [sp]        */
        .word   0x1b000003              /*      blne    2f              */
        .word   0x0b000002              /*      bleq    2f              */
        .word   0xe2544001              /*      subs    r4, r4, #1      */
        .word   0x1afffff7              /*      bne     1b              */
        .word   0xfa000002              /*      blx     3f              */
        .word   0xe92d4001              /* 2:   push    {r0, lr}        */
        .word   0x18bd8001              /*      popne   {r0, pc}        */
        .word   0xe8bd8001              /*      pop     {r0, pc}        */

        .short  0x4280                  /* 3:   cmp     r0, r0          */
        .short  0xbf14                  /*      ite     ne              */
        .short  0x9900                  /*      ldrne   r1, [sp]        */
        .short  0x9100                  /*      streq   r1, [sp]        */
        .short  0xf000, 0xf806          /*      bl      4f              */
        .short  0xb115                  /*      cbz     r5, 5f          */
        .short  0x3d01                  /*      subs    r5, #1          */
        .short  0xd1f6                  /*      bne     3b              */
        .short  0x2000                  /*      movs    r0, #0          */
        .short  0x2701                  /* 5:   movs    r7, #1          */
        .short  0xdf00                  /*      svc     #0              */
        .short  0x4770                  /* 4:   bx      lr              */
end:
