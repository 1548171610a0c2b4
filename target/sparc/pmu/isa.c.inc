/*
 * SPARC PMUs: translation-time instrumentation, included by translate.c
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "accel/tcg/pmu-gen.h"
#include "hooks.h"

#define INSN_RD(insn)  extract32(insn, 25, 5)
#define INSN_RS1(insn) extract32(insn, 14, 5)

#define REG_O7 15
#define REG_I7 31

static void gen_pmu_branch(DisasContext *dc, const DisasCompare *cmp)
{
    if (cmp->cond == TCG_COND_ALWAYS) {
        pmu_gen_jump(&dc->base);
    } else if (cmp->cond == TCG_COND_NEVER) {
        pmu_gen_conditional(&dc->base, false);
    } else {
        pmu_gen_branch_if(&dc->base, cmp->cond, cmp->c1,
                          tcg_constant_tl(cmp->c2));
    }
}

static void gen_pmu_call(DisasContext *dc)
{
    pmu_gen_call(&dc->base, tcg_constant_tl(dc->pc + 8));
}

/* The registers of a JMPL distinguish calls and returns from other jumps. */
static void gen_pmu_jmpl(DisasContext *dc, TCGv target)
{
    unsigned rd = INSN_RD(dc->insn), rs1 = INSN_RS1(dc->insn);

    if (rd == 0 && (rs1 == REG_O7 || rs1 == REG_I7)) {
        pmu_gen_return(&dc->base, target);
        return;
    }
    if (rd == REG_O7) {
        gen_pmu_call(dc);
    }
    pmu_gen_indirect_branch(&dc->base, target);
}

/*
 * Return true if the TB must end after a conditional trap.  TCG may find that
 * the trap is always taken, and delete the code after it.  The return from the
 * branch predictor's slow path would keep a part of that code alive, which
 * reads temporaries that are never set.
 */
static bool pmu_ends_block(DisasContext *dc)
{
    return dc->delay_excp_list && dc->base.is_jmp == DISAS_NEXT &&
           pmu_gen_needs_events(&dc->base, PMU_EV(BRANCH_MISS));
}

#ifdef SPARC_HAS_VPMU

#include "state.h"

#define RDASR_MASK 0xc1f83fff
#define RDASR      0x81400000
#define WRASR_MASK 0xc1f80000
#define WRASR      0x81800000

/* The SOFTWARE event counts this NOP, "sethi %hi(0xfc000), %g0". */
#define COUNTED_NOP 0x010003f0

#define OP3(op3) 0xc1f80000, 0x80000000 | (op3) << 19

/*
 * The precision is in the low two bits of an FPop's opf field, and in the same
 * bits of a fused multiply-add, which are its size field.
 */
#define ALL_PRECISIONS(op3, mask, bits, op)                                 \
    { 0xc1f80060 | (mask), 0x80000020 | (op3) << 19 | (bits),               \
      { PMU_EV_FLOAT_INSN, PMU_OP_##op, 32 } },                             \
    { 0xc1f80060 | (mask), 0x80000040 | (op3) << 19 | (bits),               \
      { PMU_EV_FLOAT_INSN, PMU_OP_##op, 64 } },                             \
    { 0xc1f80060 | (mask), 0x80000060 | (op3) << 19 | (bits),               \
      { PMU_EV_FLOAT_INSN, PMU_OP_##op, 128 } }
#define FPOP(opf, op) ALL_PRECISIONS(0x34, 0x3f80, (opf) << 5, op)

static const PmuInsnPattern pmu_arithmetic[] = {
    FPOP(0x40, ADD), FPOP(0x44, ADD),               /* FADD, FSUB */
    FPOP(0x48, MULTIPLY), FPOP(0x68, MULTIPLY), FPOP(0x6c, MULTIPLY),
    FPOP(0x4c, DIVIDE), FPOP(0x28, DIVIDE),         /* FDIV, FSQRT */
    ALL_PRECISIONS(0x37, 0, 0, FUSED),
    { OP3(0x34), { PMU_EV_FLOAT_INSN } },
    { OP3(0x35), { PMU_EV_FLOAT_INSN } },
    { OP3(0x36), { PMU_EV_VECTOR_INSN } },          /* VIS */
    { OP3(0x0d), { PMU_EV_INTEGER_DIVIDE } },       /* UDIVX, SDIVX */
    { OP3(0x2d), { PMU_EV_INTEGER_DIVIDE } },
    { 0xc1700000, 0x80700000, { PMU_EV_INTEGER_DIVIDE } },  /* UDIV, SDIV */
    { }
};

static bool do_rd_special(DisasContext *dc, bool priv, int rd,
                          TCGv (*func)(DisasContext *, TCGv));
static bool do_wr_special(DisasContext *dc, arg_r_r_ri *a, bool priv,
                          void (*func)(DisasContext *, TCGv));

/*
 * Prepare for a helper that may read the clock, raise an interrupt or report
 * the PC.
 */
static void gen_pmu_prepare_helper(DisasContext *dc)
{
    translator_io_start(&dc->base);
    save_state(dc);
}

static TCGv do_rd_pmu(DisasContext *dc, TCGv dst)
{
    gen_pmu_prepare_helper(dc);
    gen_helper_sparc_pmu_read(dst, tcg_env,
                              tcg_constant_i32(INSN_RS1(dc->insn)));
    return dst;
}

static void do_wr_pmu(DisasContext *dc, TCGv src)
{
    gen_pmu_prepare_helper(dc);
    gen_helper_sparc_pmu_write(tcg_env, tcg_constant_i32(INSN_RD(dc->insn)),
                               src);
}

static TCGv do_rd_zero(DisasContext *dc, TCGv dst)
{
    return tcg_constant_tl(0);
}

static void do_wr_ignored(DisasContext *dc, TCGv src)
{
}

static bool decode_asr(DisasContext *dc, SPARCCPU *cpu, bool is_write)
{
    uint32_t insn = dc->insn;
    unsigned asr = is_write ? INSN_RD(insn) : INSN_RS1(insn);
    bool is_pmu_register = cpu->vpmu_state && asr != ASR_DCR;
    /* The PMU's helpers check the privilege level themselves. */
    bool is_allowed = is_pmu_register || supervisor(dc);
    arg_r_r_ri operands = {
        .rs1 = INSN_RS1(insn),
        .imm = extract32(insn, 13, 1),
        .rs2_or_imm = sextract32(insn, 0, 13),
    };

    if (asr < ASR_PCR || asr > ASR_DCR ||
        !(is_pmu_register || sparc_is_ultra3(&cpu->env))) {
        return false;
    }
    if (is_write) {
        return do_wr_special(dc, &operands, is_allowed,
                             is_pmu_register ? do_wr_pmu : do_wr_ignored);
    }
    return do_rd_special(dc, is_allowed, INSN_RD(insn),
                         is_pmu_register ? do_rd_pmu : do_rd_zero);
}

/*
 * If @dc->insn is an instruction that vpmu handles, translate it and return
 * true.
 */
static bool decode_pmu(DisasContext *dc, CPUState *cs)
{
    SPARCCPU *cpu = env_archcpu(cpu_env(cs));

    pmu_gen_match_arithmetic(&dc->base, pmu_arithmetic, dc->insn);
    if ((dc->insn & RDASR_MASK) == RDASR) {
        return decode_asr(dc, cpu, false);
    }
    if ((dc->insn & WRASR_MASK) == WRASR) {
        return decode_asr(dc, cpu, true);
    }
    if (dc->insn == COUNTED_NOP && cpu->vpmu_state) {
        gen_pmu_prepare_helper(dc);
        gen_helper_sparc_pmu_nop(tcg_env);
        return advance_pc(dc);
    }
    return false;
}

#else

static bool decode_pmu(DisasContext *dc, CPUState *cs)
{
    return false;
}

#endif
