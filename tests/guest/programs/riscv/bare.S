/*
 * Firmware for RV32 and RV64 that counts in every mode
 *
 * It leaves words at "results", in the order that test_riscv.py lists them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* The upper half of an mhpmevent. */
#define MINH  (1 << 30)
#define SINH  (1 << 29)
#define UINH  (1 << 28)
#define VSINH (1 << 27)
#define VUINH (1 << 26)
#define ONLY(mode) ((MINH | SINH | UINH | VSINH | VUINH) & ~mode##INH)

#define INSTRUCTIONS      2
#define CALLS             0x104
#define RETURNS           0x105
#define EXCEPTIONS        0x110
#define EXCEPTION_RETURNS 0x111
#define TABLE_WRITES      0x113

#define SPV   (1 << 7)
#define SPP   (1 << 8)
#define LCOFI (1 << 13)

#define JVT           0x017
#define SCOUNTINHIBIT 0x120
#define SISELECT      0x150
#define SIREG         0x151
#define SIREG2        0x152
#define MINSTRETCFG   0x322
#define MHPMEVENT(n)  (0x320 + n)
#define HSTATUS       0x600
#define SCOUNTOVF     0xda0

#if __riscv_xlen == 32
#define MENVCFG_TOP 0x31a
#else
#define MENVCFG_TOP 0x30a
#endif

        .option norelax
        .option norvc

        .macro  configure csr, upper, event
#if __riscv_xlen == 32
        li      t0, \upper
        csrw    \csr + 0x400, t0
        li      t0, \event
#else
        li      t0, \upper << 32 | \event
#endif
        csrw    \csr, t0
        .endm

        .macro  keep register
        sw      \register, 0(s0)
        addi    s0, s0, 4
        .endm

        .macro  keep_csrs csrs:vararg
        .irp    csr, \csrs
        csrr    t0, \csr
        keep    t0
        .endr
        .endm

        .macro  on_trap label
        lla     t0, \label
        csrw    mtvec, t0
        .endm

/* Run "lower" for so many rounds in a mode.  Its trap comes back here. */
        .macro  visit privileged, virtual, rounds
        li      a0, \rounds
        lla     t0, lower
        csrw    sepc, t0
        on_trap 1f
        li      t0, SPP
        \privileged sstatus, t0
        li      t0, SPV
        \virtual HSTATUS, t0
        sret
1:
        .endm

        .text
        .globl  _start
_start: lla     s0, results
        lla     sp, stack
        li      s1, -1
        csrw    pmpaddr0, s1
        csrwi   pmpcfg0, 0x1f
        csrw    mcountinhibit, s1
        csrw    minstret, zero
        csrw    mcycle, zero
        configure MHPMEVENT(3), ONLY(M), INSTRUCTIONS
        configure MHPMEVENT(4), ONLY(S), INSTRUCTIONS
        configure MHPMEVENT(5), ONLY(U), INSTRUCTIONS
        configure MHPMEVENT(6), ONLY(VS), INSTRUCTIONS
        configure MHPMEVENT(7), ONLY(VU), INSTRUCTIONS
        configure MHPMEVENT(8), 0, INSTRUCTIONS
        configure MHPMEVENT(9), MINH, EXCEPTIONS
        configure MHPMEVENT(10), ONLY(M), EXCEPTION_RETURNS
        configure MHPMEVENT(11), 0, TABLE_WRITES
        configure MINSTRETCFG, MINH, 0

/* Machine mode retires each word between the two labels once. */
        csrw    mcountinhibit, zero
started:
        visit   csrs, csrc, 100
        visit   csrc, csrc, 200
        visit   csrs, csrs, 400
        visit   csrc, csrs, 800
        csrw    satp, zero
        csrw    mcountinhibit, s1
stopped:
        keep_csrs mhpmcounter3, mhpmcounter4, mhpmcounter5, mhpmcounter6
        keep_csrs mhpmcounter7, mhpmcounter8, mcycle, minstret
        keep_csrs mhpmcounter9, mhpmcounter10, mhpmcounter11

/* A write replaces its own increment, and a read does not include itself. */
        configure MINSTRETCFG, 0, 0
        csrwi   mcountinhibit, 0
        csrwi   minstret, 20
        csrr    a0, minstret
        csrrsi  a1, minstret, 8
        csrr    a2, minstret
        keep    a0
        keep    a1
        keep    a2

/* Of EBREAK, an illegal instruction and a load that faults, none retires. */
        .irp    instruction, ebreak, unimp, "lw a0, 0(zero)"
        on_trap 1f
        csrwi   minstret, 0
        nop
        \instruction
        nop
1:      keep_csrs minstret
        .endr

/* The third instruction overflows, and the fourth is the one interrupted. */
        on_trap 2f
        li      t0, LCOFI
        csrw    mie, t0
        csrsi   mstatus, 8
        csrw    mcountinhibit, s1
        li      t0, -3
        csrw    mhpmcounter3, t0
#if __riscv_xlen == 32
        csrw    mhpmcounter3h, s1
#endif
        lla     a0, 1f
        csrwi   mcountinhibit, 0
        .option rvc
        c.nop
        xor     a3, a4, a5
        c.nop
1:      c.nop
        c.nop
        .balign 4
        .option norvc
        j       .
2:      csrr    t0, mepc
        sub     t0, t0, a0
        keep    t0
        keep_csrs SCOUNTOVF

/* WFI retires.  The overflow is still pending, so it does not wait. */
        csrwi   minstret, 0
        wfi
        keep_csrs minstret

/* It is pending together with the software interrupt, which outranks it. */
        on_trap 1f
        csrsi   mie, 2
        csrsi   mip, 2
        csrsi   mstatus, 8
1:      keep_csrs mcause
        csrw    mie, zero

/* Zcmt's call and Zcmp's return. */
        configure MHPMEVENT(12), 0, CALLS
        configure MHPMEVENT(13), 0, RETURNS
        lla     t0, table
        csrw    JVT, t0
        .2byte  0xa082                  /* cm.jalt 32 */
        .2byte  0xa082
        keep_csrs mhpmcounter12, mhpmcounter13

/* Ssccfg: a supervisor has counter 14, but not its MINH or any other. */
        li      t0, 1 << (__riscv_xlen - 4)     /* CDE */
        csrs    MENVCFG_TOP, t0
        li      t0, 1 << 14
        csrw    mcounteren, t0
        configure MHPMEVENT(14), MINH, 0
        csrwi   mcountinhibit, 4
        li      t0, 0x40 + 14
        csrw    SISELECT, t0
        csrwi   SIREG2, INSTRUCTIONS
        csrwi   SIREG, 7
        visit   csrs, csrc, 100
        csrw    SCOUNTINHIBIT, s1
        keep_csrs SIREG, SCOUNTINHIBIT, mcountinhibit

        li      t0, 0x600d
        keep    t0
        j       .

        .option rvc
lower:  c.addi  a0, -1
        c.bnez  a0, lower
        ecall

leaf:   .2byte  0xb842                  /* cm.push {ra}, -16 */
        .2byte  0xbe42                  /* cm.popret {ra}, 16 */

        .data
        .balign 64
table:  .skip   32 * __riscv_xlen / 8
        .dc.a   leaf
        .skip   64
stack:
results:
        .skip   256
