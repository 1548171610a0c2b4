/*
 * A program for ppc64le with known accesses and branches
 *
 * Each of ROUNDS rounds loads from the start of the next page of `cold`, at
 * `miss`; loads from `hot`, at `hit`; stores to `hot` + 8, at `store`; and
 * calls `leaf` twice.  It runs through `cold` PASSES times.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define ROUNDS 8192
#define PASSES 8

        .abiversion 2

#include "../named.inc"

        .macro  address register, symbol
        lis     \register, \symbol@ha
        addi    \register, \register, \symbol@l
        .endm

        .text
        .globl  _start
_start: address 4, hot
        address 6, leaf
        mtctr   6
        li      9, PASSES
again:  address 5, cold
        li      3, ROUNDS
        named   miss, lwz 7, 0(5)
        named   hit, lwz 8, 0(4)
        named   store, stw 7, 8(4)
        named   direct, bl leaf
        named   indirect, bctrl
        named   next, addi 5, 5, 4096
        addic.  3, 3, -1
        named   back, bne miss
        addic.  9, 9, -1
        named   outer, bne again
        li      0, 1
        sc
        named   leaf, blr

/* `hot` is in another set of the cache than the starts of pages. */
        .bss
        .balign 4096
        .skip   1024
hot:    .skip   3072
cold:   .skip   ROUNDS * 4096

        .section .note.GNU-stack, "", @progbits
