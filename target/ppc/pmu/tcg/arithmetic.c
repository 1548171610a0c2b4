/*
 * PowerPC PMUs: the table that classifies arithmetic instructions
 *
 * The encodings follow the Power ISA's opcode maps.  The first matching entry
 * applies.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "../isa.h"

#define PRIMARY_MASK 0xfc000000

/* CODE() matches the extended opcode @xo, a field of @length bits at @shift. */
#define CODE(primary, shift, length, xo)                                    \
    PRIMARY_MASK | ((1 << (length)) - 1) << (shift),                        \
    (uint32_t)(primary) << 26 | (xo) << (shift)

#define FLOAT(xo, op)                                                       \
    { CODE(59, 1, 5, xo), { PMU_EV_FLOAT_INSN, PMU_OP_##op, 32 } },         \
    { CODE(63, 1, 5, xo), { PMU_EV_FLOAT_INSN, PMU_OP_##op, 64 } }
#define QUAD(xo, op)                                                        \
    { CODE(63, 1, 10, xo), { PMU_EV_FLOAT_INSN, PMU_OP_##op, 128 } }
#define VMX(length, xo, op)                                                 \
    { CODE(4, 0, length, xo), { PMU_EV_VECTOR_INSN, PMU_OP_##op, 32, 128 } }
#define DIVIDE(length, xo)                                                  \
    { CODE(31, 1, length, xo), { PMU_EV_INTEGER_DIVIDE } }

/* In a VSX opcode, bit 8 selects double precision and bit 9 the vector form. */
#define VSX_ROW(mask, bits, op, is_double, vector)                          \
    { PRIMARY_MASK | 0x300 | (mask),                                        \
      60u << 26 | (vector) << 9 | (is_double) << 8 | (bits),                \
      { PMU_EV_VECTOR_INSN, PMU_OP_##op, 32 << (is_double), 128 * (vector) } }
#define VSX(mask, bits, op)                                                 \
    VSX_ROW(mask, bits, op, 0, 0), VSX_ROW(mask, bits, op, 1, 0),           \
    VSX_ROW(mask, bits, op, 0, 1), VSX_ROW(mask, bits, op, 1, 1)

static const PmuInsnPattern patterns[] = {
    FLOAT(18, DIVIDE), FLOAT(22, DIVIDE),           /* fdiv, fsqrt */
    FLOAT(20, ADD), FLOAT(21, ADD),                 /* fsub, fadd */
    FLOAT(24, MULTIPLY), FLOAT(25, MULTIPLY), FLOAT(26, MULTIPLY),
    FLOAT(28, FUSED), FLOAT(29, FUSED), FLOAT(30, FUSED), FLOAT(31, FUSED),
    QUAD(4, ADD), QUAD(516, ADD), QUAD(36, MULTIPLY), QUAD(548, DIVIDE),
    QUAD(388, FUSED), QUAD(420, FUSED), QUAD(452, FUSED), QUAD(484, FUSED),
    { 0xfc1f07fe, 0xfc1b0648, { PMU_EV_FLOAT_INSN, PMU_OP_DIVIDE, 128 } },
    { CODE(59, 0, 0, 0), { PMU_EV_FLOAT_INSN } },
    { CODE(63, 0, 0, 0), { PMU_EV_FLOAT_INSN } },

    VSX(0x4b8, 0x000, ADD),                         /* add, subtract */
    VSX(0x4f8, 0x080, MULTIPLY),
    VSX(0x4f8, 0x0c0, DIVIDE),
    VSX(0x038, 0x008, FUSED),
    VSX(0x4fc, 0x02c, DIVIDE),                      /* square root */
    VSX(0x4bc, 0x028, MULTIPLY),                    /* estimates */
    /*
     * These match maximum and minimum.  Their scalar forms all have double
     * precision.
     */
    { 0xfc000738, 0xf0000400, { PMU_EV_VECTOR_INSN, PMU_OP_ADD, 64 } },
    VSX(0x4b8, 0x400, ADD),
    { CODE(60, 0, 0, 0), { PMU_EV_VECTOR_INSN } },

    VMX(11, 10, ADD), VMX(11, 74, ADD), VMX(11, 1034, ADD), VMX(11, 1098, ADD),
    VMX(11, 266, MULTIPLY), VMX(11, 330, MULTIPLY),
    VMX(6, 46, FUSED), VMX(6, 47, FUSED),
    { CODE(4, 2, 4, 12) },                          /* maddhd to maddld */
    { CODE(4, 0, 0, 0), { PMU_EV_VECTOR_INSN } },

    DIVIDE(9, 393), DIVIDE(9, 395), DIVIDE(9, 425), DIVIDE(9, 427),
    DIVIDE(9, 457), DIVIDE(9, 459), DIVIDE(9, 489), DIVIDE(9, 491),
    DIVIDE(9, 265), DIVIDE(9, 267),                 /* modulo */
    { }
};

void ppc_pmu_gen_insn(DisasContextBase *db, uint32_t opcode)
{
    pmu_gen_match_arithmetic(db, patterns, opcode);
}
