/*
 * Arm PMU: the tables that classify arithmetic instructions
 *
 * The encodings follow the chapters on instruction set encoding in the Arm
 * Architecture Reference Manual for A-profile (DDI 0487).  The first matching
 * entry of a table applies.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "arithmetic.h"

#define ROW(mask, bits, family, operation, precision, width)                \
    { mask, bits,                                                           \
      { PMU_EV_##family, PMU_OP_##operation, precision, width } }
#define OTHER(mask, bits, family) { mask, bits, { PMU_EV_##family } }

/* FLOAT() matches scalar floating point, whose precision is in bits 23:22. */
#define FLOAT(mask, bits, op)                                               \
    ROW(mask, bits, FLOAT_INSN, op, 32, PMU_SCALAR),                        \
    ROW(mask, (bits) | 1 << 22, FLOAT_INSN, op, 64, PMU_SCALAR),            \
    ROW(mask, (bits) | 3 << 22, FLOAT_INSN, op, 16, PMU_SCALAR)
#define FLOAT_2(opcode, op) FLOAT(0xffe0fc00, 0x1e200800 | (opcode) << 12, op)

/*
 * SHAPES() matches the vector forms of an Advanced SIMD instruction, which have
 * Q in bit 30, and its scalar form, which has bits 30 and 28 set.
 */
#define SHAPES(mask, bits, op, precision)                                   \
    ROW((mask) | 5 << 28, bits, VECTOR_INSN, op, precision, 64),            \
    ROW((mask) | 5 << 28, (bits) | 4 << 28, VECTOR_INSN, op, precision,     \
        128),                                                               \
    ROW((mask) | 5 << 28, (bits) | 5 << 28, VECTOR_INSN, op, precision,     \
        PMU_SCALAR)
#define SIMD(mask, bits, op)                                                \
    SHAPES((mask) | 1 << 22, bits, op, 32),                                 \
    SHAPES((mask) | 1 << 22, (bits) | 1 << 22, op, 64)

/*
 * SAME() matches the "three same" group by the low three bits of @opcode, and
 * also by the U bit if @u_mask is 1.
 */
#define SAME(u_mask, u, opcode, op)                                         \
    SIMD(0x8f20fc00 | (u_mask) << 29,                                       \
         0x0e20c400 | (u) << 29 | (opcode) << 11, op),                      \
    SHAPES(0x8f60fc00 | (u_mask) << 29,                                     \
           0x0e400400 | (u) << 29 | (opcode) << 11, op, 16)
#define BY_ELEMENT(mask, bits, op)                                          \
    SIMD((mask) | 1 << 23, (bits) | 1 << 23, op),                           \
    SHAPES((mask) | 3 << 22, bits, op, 16)
#define TWO_REGISTERS(mask, bits, op)                                       \
    SIMD(mask, bits, op), SHAPES((mask) | 1 << 22, (bits) | 0x580000, op, 16)

/* SVE() matches an SVE instruction whose element size is in bits 23:22. */
#define SVE(mask, bits, op)                                                 \
    ROW((mask) | 3 << 22, (bits) | 3 << 22, SCALABLE_INSN, op, 64,          \
        PMU_SCALABLE),                                                      \
    ROW((mask) | 3 << 22, (bits) | 2 << 22, SCALABLE_INSN, op, 32,          \
        PMU_SCALABLE),                                                      \
    ROW((mask) | 1 << 23, bits, SCALABLE_INSN, op, 16, PMU_SCALABLE)

const PmuInsnPattern arm_pmu_a64_arithmetic[] = {
    OTHER(0x7fe0f800, 0x1ac00800, INTEGER_DIVIDE),      /* UDIV, SDIV */
    { 0x18000000, 0x10000000 },                 /* immediates, branches */
    { 0x0a000000, 0x08000000 },                 /* loads and stores */
    { 0x0e000000, 0x0a000000 },                 /* other integer registers */

    FLOAT_2(0, MULTIPLY), FLOAT_2(8, MULTIPLY),         /* FMUL, FNMUL */
    FLOAT_2(1, DIVIDE),
    FLOAT_2(2, ADD), FLOAT_2(3, ADD),                   /* FADD, FSUB */
    FLOAT(0xffe0cc00, 0x1e204800, ADD),                 /* FMAX to FMINNM */
    FLOAT(0xfffffc00, 0x1e21c000, DIVIDE),              /* FSQRT */
    FLOAT(0xffc00000, 0x1f000000, FUSED),               /* FMADD to FNMSUB */
    OTHER(0x5e000000, 0x1e000000, FLOAT_INSN),

    OTHER(0xbfa0fc00, 0x2ea0fc00, VECTOR_INSN),         /* FSCALE */
    OTHER(0xbfe0fc00, 0x2ec03c00, VECTOR_INSN),
    SIMD(0x8fa0fc00, 0x0ea0dc00, ADD),                  /* FAMAX, FAMIN */
    SHAPES(0x8fe0fc00, 0x0ec01c00, ADD, 16),
    SAME(0, 0, 0, ADD),                                 /* FMAXNM, FMINNM */
    SAME(1, 0, 1, FUSED),                               /* FMLA, FMLS */
    SAME(0, 0, 2, ADD),                                 /* FADD, FSUB, FABD */
    SAME(0, 0, 3, MULTIPLY),                            /* FMUL, FMULX */
    SAME(0, 0, 6, ADD),                                 /* FMAX, FMIN */
    SAME(1, 0, 7, FUSED),                               /* FRECPS, FRSQRTS */
    SAME(1, 1, 7, DIVIDE),
    BY_ELEMENT(0xaf00b400, 0x0f001000, FUSED),          /* FMLA, FMLS */
    BY_ELEMENT(0x8f00f400, 0x0f009000, MULTIPLY),
    TWO_REGISTERS(0xafbffc00, 0x2ea1f800, DIVIDE),      /* FSQRT */
    TWO_REGISTERS(0x8fbffc00, 0x0ea1d800, MULTIPLY),    /* FRECPE, FRSQRTE */
    SIMD(0xafbffc00, 0x2e30d800, ADD),                  /* scalar FADDP */
    { 0xef3e0c00, 0x4e280800 },                 /* AES and SHA, not SIMD */
    { 0xff208c00, 0x5e000000 },
    { 0xff000000, 0xce000000 },
    OTHER(0x0e000000, 0x0e000000, VECTOR_INSN),

    OTHER(0xffc00000, 0x65000000, SCALABLE_INSN),       /* bfloat */
    SVE(0xff20f800, 0x65000000, ADD),                   /* unpredicated */
    SVE(0xff20fc00, 0x65000800, MULTIPLY),
    SVE(0xff20f800, 0x65001800, FUSED),                 /* FRECPS, FRSQRTS */
    SVE(0xff27e000, 0x65028000, MULTIPLY),              /* predicated */
    SVE(0xff3ee000, 0x650c8000, DIVIDE),
    SVE(0xff28e000, 0x65008000, ADD),
    SVE(0xff3fe000, 0x65088000, ADD),                   /* FABD */
    SVE(0xff3ee000, 0x650e8000, ADD),                   /* FAMAX, FAMIN */
    SVE(0xff38e000, 0x65188000, ADD),                   /* with an immediate */
    SVE(0xff3fe000, 0x650da000, DIVIDE),                /* FSQRT */
    SVE(0xff3fe000, 0x641ba000, DIVIDE),                /* FSQRT, zeroing */
    SVE(0xff38e000, 0x65002000, ADD),                   /* reductions */
    SVE(0xff38e000, 0x6410a000, ADD),                   /* to a quadword */
    SVE(0xff3fe000, 0x65182000, ADD),                   /* FADDA */
    SVE(0xff200000, 0x65200000, FUSED),
    SVE(0xff20f800, 0x64200000, FUSED),                 /* indexed */
    SVE(0xff20fc00, 0x64202000, MULTIPLY),
    OTHER(0x1e000000, 0x04000000, SCALABLE_INSN),
    OTHER(0xfe800000, 0xa0000000, SCALABLE_INSN),   /* multi-vector LD1, ST1 */
    { }
};

/* VFP() matches a VFP instruction whose precision is in bits 9:8. */
#define VFP(mask, bits, op)                                                 \
    ROW((mask) | 0xf00, (bits) | 0x900, FLOAT_INSN, op, 16, PMU_SCALAR),    \
    ROW((mask) | 0xf00, (bits) | 0xa00, FLOAT_INSN, op, 32, PMU_SCALAR),    \
    ROW((mask) | 0xf00, (bits) | 0xb00, FLOAT_INSN, op, 64, PMU_SCALAR)

/* NEON() matches single-precision Advanced SIMD, with the Q flag in bit @q. */
#define NEON(mask, bits, q, op)                                             \
    ROW((mask) | 1 << (q), bits, VECTOR_INSN, op, 32, 64),                  \
    ROW((mask) | 1 << (q), (bits) | 1 << (q), VECTOR_INSN, op, 32, 128)

const PmuInsnPattern arm_pmu_a32_arithmetic[] = {
    NEON(0xff900f10, 0xf2000c10, 6, FUSED),             /* VFMA, VFMS */
    NEON(0xff900f10, 0xf2000d10, 6, FUSED),             /* VMLA, VMLS */
    NEON(0xffb00f10, 0xf3000d10, 6, MULTIPLY),
    NEON(0xfe900f10, 0xf2000d00, 6, ADD),               /* VADD, VSUB, VABD */
    NEON(0xfe900f10, 0xf2000f00, 6, ADD),               /* VMAX, VMIN */
    NEON(0xfeb00b50, 0xf2a00140, 24, FUSED),            /* by a scalar */
    NEON(0xfeb00f50, 0xf2a00940, 24, MULTIPLY),
    OTHER(0xfe000000, 0xf2000000, VECTOR_INSN),
    VFP(0xffb00010, 0xfe800000, ADD),                   /* VMAXNM, VMINNM */
    OTHER(0xff000c00, 0xfe000800, FLOAT_INSN),
    { 0xf0000000, 0xf0000000 },

    OTHER(0x0fd000f0, 0x07100010, INTEGER_DIVIDE),      /* SDIV, UDIV */
    VFP(0x0fa00010, 0x0e000000, FUSED),                 /* VMLA to VNMLS */
    VFP(0x0fb00010, 0x0e200000, MULTIPLY),
    VFP(0x0fb00010, 0x0e300000, ADD),
    VFP(0x0fb00050, 0x0e800000, DIVIDE),
    VFP(0x0fb00010, 0x0e900000, FUSED),                 /* VFNMA, VFNMS */
    VFP(0x0fb00010, 0x0ea00000, FUSED),                 /* VFMA, VFMS */
    VFP(0x0fbf00d0, 0x0eb100c0, DIVIDE),                /* VSQRT */
    OTHER(0x0f000c00, 0x0e000800, FLOAT_INSN),
    { }
};
