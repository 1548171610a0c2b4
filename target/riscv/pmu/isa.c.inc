/*
 * RISC-V PMU: translation-time instrumentation, included by translate.c
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "accel/tcg/pmu-gen.h"

FIELD(INSN, OPCODE, 0, 7)
FIELD(INSN, RD, 7, 5)
FIELD(INSN, FUNCT3, 12, 3)
FIELD(INSN, RS1, 15, 5)
FIELD(INSN, FORMAT, 25, 2)
FIELD(INSN, FUNCT6, 26, 6)
FIELD(INSN, FUNCT5, 27, 5)

enum {
    OPCODE_LOAD_FP = 0x07, OPCODE_MISC_MEM = 0x0f, OPCODE_OP_IMM = 0x13,
    OPCODE_STORE_FP = 0x27, OPCODE_AMO = 0x2f, OPCODE_OP = 0x33,
    OPCODE_OP_32 = 0x3b, OPCODE_MADD = 0x43, OPCODE_NMADD = 0x4f,
    OPCODE_OP_FP = 0x53, OPCODE_OP_V = 0x57, OPCODE_SYSTEM = 0x73,
    OPCODE_OP_VE = 0x77,
};

/*
 * These are the values of an AMO's funct5, of a vector operation's funct3, and
 * of a cache-block operation's immediate.
 */
enum { AMO_LR = 2, AMO_LOAD_ACQUIRE = 6, AMO_STORE_RELEASE = 7 };
enum { OPFVV = 1, OPMVV = 2, OPFVF = 5, OPMVX = 6 };
enum { CBO_INVAL, CBO_CLEAN, CBO_FLUSH };

/* The use of x1 or x5 distinguishes calls and returns from other jumps. */
static bool is_link_register(int reg)
{
    return reg == xRA || reg == xT0;
}

/* Instrument JAL, after it has written @rd. */
static void gen_pmu_jal(DisasContext *ctx, int rd)
{
    if (is_link_register(rd)) {
        pmu_gen_call(&ctx->base, cpu_gpr[rd]);
    } else {
        pmu_gen_jump(&ctx->base);
    }
}

/* Instrument JALR or an equivalent, after it has written @rd and the PC. */
static void gen_pmu_jalr(DisasContext *ctx, int rd, int rs1)
{
    if (is_link_register(rs1) && !is_link_register(rd)) {
        pmu_gen_return(&ctx->base, cpu_pc);
    } else {
        gen_pmu_jal(ctx, rd);
        pmu_gen_indirect_branch(&ctx->base, cpu_pc);
    }
}

static void gen_pmu_note(DisasContext *ctx, PmuEvent event)
{
#ifndef CONFIG_USER_ONLY
    if (pmu_gen_needs_events(&ctx->base, PMU_EV_BIT(event))) {
        gen_helper_riscv_vpmu_count_event(tcg_env, tcg_constant_i32(event));
        ctx->base.is_jmp = DISAS_TOO_MANY;
    }
#endif
}

/* Count a failed SC.  @result is 0 if the store succeeded. */
static void gen_pmu_sc(DisasContext *ctx, TCGv result)
{
    if (pmu_gen_needs_events(&ctx->base, PMU_EV(FAILED_STORE))) {
        TCGLabel *success_label = gen_new_label();

        pmu_gen_store_conditional(&ctx->base);
        tcg_gen_brcondi_tl(TCG_COND_EQ, result, 0, success_label);
        gen_pmu_note(ctx, PMU_EV_FAILED_STORE);
        gen_set_label(success_label);
    }
}

static PmuArithmetic classify_scalar_fp(uint32_t insn, bool fused)
{
    static const uint8_t precisions[] = { 32, 64, 16, 128 };
    static const uint8_t by_funct5[32] = {
        [0x00 ... 0x01] = PMU_OP_ADD, [0x02] = PMU_OP_MULTIPLY,
        [0x03] = PMU_OP_DIVIDE, [0x05] = PMU_OP_ADD, [0x0b] = PMU_OP_DIVIDE,
    };

    return (PmuArithmetic) {
        PMU_EV_FLOAT_INSN,
        fused ? PMU_OP_FUSED : by_funct5[FIELD_EX32(insn, INSN, FUNCT5)],
        precisions[FIELD_EX32(insn, INSN, FORMAT)],
    };
}

static PmuFloatOperation classify_vector_fp(uint32_t insn)
{
    /*
     * In order, the entries are for addition, minimum and maximum; VFDIV and
     * VFRDIV; VFMUL; VFRSUB; and the fused multiply-adds.
     */
    static const uint8_t by_funct6[64] = {
        [0x00 ... 0x07] = PMU_OP_ADD, [0x20 ... 0x21] = PMU_OP_DIVIDE,
        [0x24] = PMU_OP_MULTIPLY, [0x27] = PMU_OP_ADD,
        [0x28 ... 0x2f] = PMU_OP_FUSED,
    };
    /* The VFUNARY1 group contains VFSQRT, VFRSQRT7 and VFREC7. */
    static const uint8_t unary[32] = {
        [0] = PMU_OP_DIVIDE, [4 ... 5] = PMU_OP_MULTIPLY,
    };
    unsigned funct6 = FIELD_EX32(insn, INSN, FUNCT6);

    return funct6 == 0x13 ? unary[FIELD_EX32(insn, INSN, RS1)]
                          : by_funct6[funct6];
}

static void gen_pmu_vector(DisasContext *ctx, unsigned opcode, unsigned funct3)
{
    bool is_op_v = opcode == OPCODE_OP_V;
    PmuArithmetic arithmetic = {
        PMU_EV_SCALABLE_INSN, PMU_OP_NONE, 8 << ctx->sew, PMU_SCALABLE
    };

    if (is_op_v && (funct3 == OPFVV || funct3 == OPFVF) && ctx->sew <= MO_64) {
        arithmetic.operation = classify_vector_fp(ctx->opcode);
    }
    pmu_gen_arithmetic(&ctx->base, arithmetic);
    pmu_gen_arithmetic(&ctx->base, (PmuArithmetic) { PMU_EV_VECTOR_INSN });
    /* Match the signed and unsigned forms of VDIV and VREM. */
    if (is_op_v && (funct3 == OPMVV || funct3 == OPMVX) &&
        FIELD_EX32(ctx->opcode, INSN, FUNCT6) >> 2 == 0x8) {
        pmu_gen_arithmetic(&ctx->base,
                           (PmuArithmetic) { PMU_EV_INTEGER_DIVIDE });
    }
}

/* Simulate FENCE.I and the cache-block operations. */
static void gen_pmu_cache_op(DisasContext *ctx, unsigned funct3)
{
    unsigned operation = ctx->opcode >> 20;

    if (funct3 == 1) {
        pmu_gen_evict(&ctx->base, NULL, PMU_L1I);
    } else if (funct3 == 2 && !FIELD_EX32(ctx->opcode, INSN, RD) &&
               (operation == CBO_INVAL || operation == CBO_FLUSH)) {
        pmu_gen_evict(&ctx->base,
                      get_address(ctx, FIELD_EX32(ctx->opcode, INSN, RS1), 0),
                      PMU_L1D | PMU_OUTER);
    }
}

/*
 * Classify a 32-bit instruction before it is translated.  No compressed
 * instruction belongs to any of these classes.
 */
static void gen_pmu_insn(DisasContext *ctx)
{
    uint32_t insn = ctx->opcode;
    unsigned opcode = FIELD_EX32(insn, INSN, OPCODE);
    unsigned funct3 = FIELD_EX32(insn, INSN, FUNCT3);
    unsigned funct5 = FIELD_EX32(insn, INSN, FUNCT5);
    DisasContextBase *db = &ctx->base;

    /*
     * Update the PC, so that reports and traces show the instruction that
     * accesses the PMU.
     */
    if ((opcode == OPCODE_SYSTEM && RISCV_CPU(ctx->cs)->vpmu_state) ||
        (opcode == OPCODE_AMO &&
         pmu_gen_needs_events(db, PMU_EV(RESERVATION)))) {
        gen_update_pc(ctx, 0);
    }
    if (!pmu_gen_is_counting(db)) {
        return;
    }
    switch (opcode) {
    case OPCODE_LOAD_FP:
    case OPCODE_STORE_FP:
        /* These values of the width field select a vector access. */
        if (funct3 == 0 || funct3 >= 5) {
            pmu_gen_set_helper_accesses(db, opcode == OPCODE_LOAD_FP
                                            ? PMU_EV(LOAD) : PMU_EV(STORE));
            gen_pmu_vector(ctx, opcode, funct3);
        }
        break;
    case OPCODE_OP_V:
    case OPCODE_OP_VE:
        gen_pmu_vector(ctx, opcode, funct3);
        break;
    case OPCODE_MADD ... OPCODE_NMADD:
    case OPCODE_OP_FP:
        pmu_gen_arithmetic(db,
                           classify_scalar_fp(insn, opcode != OPCODE_OP_FP));
        break;
    case OPCODE_OP:
    case OPCODE_OP_32:
        /* The M extension's divide and remainder have a funct3 of 4 to 7. */
        if (insn >> 25 == 1 && funct3 >= 4) {
            pmu_gen_arithmetic(db, (PmuArithmetic) { PMU_EV_INTEGER_DIVIDE });
        }
        break;
    case OPCODE_OP_IMM:
        /*
         * A Zicbop prefetch is an ORI to x0, with 0, 1 or 3 in the low five
         * bits of the immediate.
         */
        if (funct3 == 6 && !FIELD_EX32(insn, INSN, RD) &&
            BIT(extract32(insn, 20, 5)) & 0xb) {
            pmu_gen_add_events(db, PMU_EV(PREFETCH));
        }
        break;
    case OPCODE_AMO:
        if (funct5 != AMO_LR && funct5 != AMO_LOAD_ACQUIRE &&
            funct5 != AMO_STORE_RELEASE) {
            pmu_gen_add_events(db, PMU_EV(ATOMIC));
        }
        break;
    case OPCODE_MISC_MEM:
        gen_pmu_cache_op(ctx, funct3);
        break;
    default:
        break;
    }
}
