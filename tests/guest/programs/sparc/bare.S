/*
 * Firmware for sun4u that tries what Linux cannot
 *
 * It leaves 64-bit results from address 0x1000 on, and 0x600d at 0xff8 once it is
 * done.  test_sparc.py says what they must be.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define RESULTS %l7
#define ORIGIN  %l6

#define PSTATE_IE   2
#define PSTATE_PRIV 4

#define PRIV 1
#define ST   2
#define UT   4
#define INSNS_UPPER (0x01 << 11)
#define NOP_UPPER   (0x1c << 11)
#define INSNS_LOWER (0x01 << 4)
#define NOP_LOWER   (0x14 << 4)

#define ASI_DTLB_DATA_ACCESS 0x5d
#define ASI_DMMU_DEMAP       0x5f

        .macro  result register
        stx     \register, [RESULTS]
        add     RESULTS, 8, RESULTS
        .endm

        .macro  result_pic
        rd      %pic, %l0
        result  %l0
        .endm

        .macro  set_pcr value
        set     \value, %l0
        wr      %l0, 0, %pcr
        .endm

        .macro  trap type
        .org    \type * 32
        .endm

        .macro  report_trap type
        trap    \type
        rdpr    %tt, %g1
        result  %g1
        done
        .endm

        .text
        .globl  _start
_start: trap    1
        ba,a    main

        report_trap 0x11
        report_trap 0x37

        trap    0x4f
        ba,a    overflow

        trap    0x100
        nop
        done

/* Stop the counters, and go on in privileged mode. */
        trap    0x101
        wr      %g0, 0, %pcr
        rdpr    %tstate, %g1
        wrpr    %g1, PSTATE_PRIV << 8, %tstate
        done

overflow:
        rdpr    %tpc, %g1
        sub     %g1, ORIGIN, %g1
        result  %g1
        rdpr    %tnpc, %g1
        sub     %g1, ORIGIN, %g1
        result  %g1
        set     1 << 15, %g1
        wr      %g1, 0, %clear_softint
        retry

/* 1 + 100 * 4 + 1 instructions of the user's, and 1 + 100 * 2 + 1 others. */
        .macro  count_modes modes
        wr      %g0, 0, %pic
        set_pcr (NOP_UPPER | INSNS_LOWER | \modes)
        wrpr    %g0, 0, %pstate
        mov     100, %o0
1:      ta      0
        deccc   %o0
        bne     1b
         nop
        ta      1
        result_pic
        .endm

/* The @nth instruction from ORIGIN + 8 overflows.  Each slot adds a digit. */
        .macro  overflow_at nth
        mov     -\nth, %l0
        sllx    %l0, 32, %l0
        wr      %l0, 0, %pic
        set     INSNS_UPPER | NOP_LOWER | ST, %l0
        clr     %o0
        rd      %pc, ORIGIN
        wr      %l0, 0, %pcr
        brz     %o0, 1f                 /* 8: taken */
         add    %o0, 1, %o0             /* 12 */
        add     %o0, 10, %o0            /* 16: skipped */
1:      brz,a   %o0, 1b                 /* 20: not taken */
         add    %o0, 100, %o0           /* 24: annulled */
        add     %o0, 1000, %o0          /* 28 */
        wr      %g0, 0, %pcr
        result  %o0
        .endm

main:   wrpr    %g0, 0, %tl
        wrpr    %g0, 0, %pil
        wrpr    %g0, PSTATE_PRIV, %pstate
1:      rd      %pc, %l0
        set     1b - _start, %l1
        sub     %l0, %l1, %l0
        wrpr    %l0, 0, %tba
        set     0x1000, RESULTS

        count_modes UT
        count_modes ST
        count_modes (UT | ST)

        /* Ten instructions with both counters, then ten with one. */
        wr      %g0, 0, %pic
        set     NOP_UPPER | INSNS_LOWER | ST, %l1
        set_pcr (INSNS_UPPER | INSNS_LOWER | ST)
        .rept   9
        nop
        .endr
        wr      %l1, 0, %pcr
        .rept   10
        nop
        .endr
        result_pic

        /* What a user may do without PRIV, and with it. */
        wr      %g0, 0, %pcr
        wrpr    %g0, 0, %pstate
        wr      %g0, 77, %pic
        result_pic
        rd      %pcr, %l0
        wr      %g0, 0, %pcr
        ta      1
        wr      %g0, PRIV, %pcr
        wrpr    %g0, 0, %pstate
        rd      %pic, %l0
        wr      %g0, 0, %pic
        ta      1

        wrpr    %g0, PSTATE_PRIV | PSTATE_IE, %pstate
        overflow_at 1
        overflow_at 2
        overflow_at 3

        /* Demap-all: entry 0 is valid, and entry 1 is locked too. */
        mov     1, %l0
        sllx    %l0, 63, %l0
        stxa    %l0, [%g0] ASI_DTLB_DATA_ACCESS
        or      %l0, 0x40, %l0
        mov     8, %l1
        stxa    %l0, [%l1] ASI_DTLB_DATA_ACCESS
        set     0x4000080, %l0
        stxa    %g0, [%l0] ASI_DMMU_DEMAP
        ldxa    [%g0] ASI_DTLB_DATA_ACCESS, %l0
        result  %l0
        ldxa    [%l1] ASI_DTLB_DATA_ACCESS, %l0
        result  %l0

        set     0x600d, %l0
        stx     %l0, [%g0 + 0xff8]
1:      ba,a    1b

        .section .note.GNU-stack, "", @progbits
