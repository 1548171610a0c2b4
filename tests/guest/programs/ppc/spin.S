/*
 * A whole program of known text: 1 + 5 * ROUNDS + 3 instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifdef __powerpc64__
        .abiversion 2
#endif

#include "../named.inc"

/* No instruction holds all of ROUNDS, so the loop compares it by halves. */
        .text
        .globl  _start
        named   _start, li 5, 0
        named   step0, addi 5, 5, 1
        named   step1, xoris 6, 5, (ROUNDS >> 16)
        named   step2, addi 7, 7, 3
        named   step3, cmplwi 6, (ROUNDS & 0xffff)
        named   step4, bne step0
        named   exit0, li 0, 1
        named   exit1, li 3, 0
        named   exit2, sc

        .section .note.GNU-stack, "", @progbits
