/*
 * Arm PMU: translation-time instrumentation of branches, condition-failed
 * instructions and cache maintenance
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "target/arm/tcg/translate.h"
#include "target/arm/cpregs.h"
#include "target/arm/tcg/translate-a32.h"
#include "../isa.h"
#include "arithmetic.h"

typedef enum BranchClass {
    OTHER, JUMP, CONDITIONAL, CALL, RETURN
} BranchClass;

/*
 * The first matching pattern of a table applies.  The last pattern matches
 * every instruction.
 */
typedef struct BranchPattern {
    uint32_t mask, bits;
    BranchClass kind;
} BranchPattern;

static const BranchPattern a64_branches[] = {
    { 0xfc000000, 0x14000000, JUMP },           /* B */
    { 0xfc000000, 0x94000000, CALL },           /* BL */
    { 0xff00000e, 0x5400000e, JUMP },           /* B.AL, B.NV */
    { 0xff000000, 0x54000000, CONDITIONAL },    /* B.cond, BC.cond */
    { 0x7c000000, 0x34000000, CONDITIONAL },    /* CBZ, CBNZ, TBZ, TBNZ */
    { 0x7e000000, 0x74000000, CONDITIONAL },    /* CB<cc>, CBB<cc>, CBH<cc> */
    { 0xfee00000, 0xd6200000, CALL },           /* BLR, BLRA* */
    { 0xffe00000, 0xd6400000, RETURN },         /* RET, RETA* */
    { 0, 0, OTHER }
};

static const BranchPattern a32_branches[] = {
    { 0xfe000000, 0xfa000000, CALL },           /* BLX label */
    { 0x0f000000, 0x0b000000, CALL },           /* BL */
    { 0x0ffffff0, 0x012fff30, CALL },           /* BLX Rm */
    { 0x0fffffff, 0x012fff1e, RETURN },         /* BX LR */
    { 0x0fffffff, 0x01a0f00e, RETURN },         /* MOV PC, LR */
    { 0x0fff8000, 0x08bd8000, RETURN },         /* POP {..., PC} */
    { 0x0ffff000, 0x049df000, RETURN },         /* LDR PC, [SP], #n */
    { 0, 0, OTHER }
};

static const BranchPattern t32_branches[] = {
    { 0xf800c000, 0xf000c000, CALL },           /* BL, BLX label */
    { 0xffffff87, 0x00004780, CALL },           /* BLX Rm */
    { 0xffffffff, 0x00004770, RETURN },         /* BX LR */
    { 0xffffffff, 0x000046f7, RETURN },         /* MOV PC, LR */
    { 0xffffff00, 0x0000bd00, RETURN },         /* POP {..., PC} */
    { 0xffff8000, 0xe8bd8000, RETURN },         /* POP.W {..., PC} */
    { 0xffffff00, 0xf85dfb00, RETURN },         /* LDR PC, [SP], #n */
    { 0, 0, OTHER }
};

static bool is_instrumented(DisasContext *s)
{
    return pmu_gen_is_counting(&s->base);
}

static BranchClass classify_branch(DisasContext *s)
{
    const BranchPattern *pattern = s->aarch64 ? a64_branches
                                   : s->thumb ? t32_branches
                                              : a32_branches;

    while ((s->insn & pattern->mask) != pattern->bits) {
        pattern++;
    }
    return pattern->kind;
}

/* Return the AArch32 code address in @reg, without bit 0, which selects T32. */
static TCGv gen_a32_address(TCGv_i32 reg)
{
    TCGv address = tcg_temp_new();

    tcg_gen_extu_i32_tl(address, reg);
    tcg_gen_andi_tl(address, address, ~1);
    return address;
}

/*
 * A cache maintenance operation.  One that works by set and way invalidates the
 * whole simulated cache, whose geometry is independent of the CPU's ID
 * registers.
 */
typedef struct CacheOp {
    unsigned crm, op2;
    PmuCaches caches;
    bool by_address;
} CacheOp;

#define DATA (PMU_L1D | PMU_OUTER)

/*
 * All these operations have CRn 7, and the same encoding in AArch32 and
 * AArch64.  The last four also operate on MTE allocation tags.
 */
static const CacheOp cache_ops[] = {
    { 1, 0, PMU_L1I },          /* IC IALLUIS */
    { 5, 0, PMU_L1I },          /* IC IALLU */
    { 5, 1, PMU_L1I, true },    /* IC IVAU */
    { 6, 1, DATA, true },       /* DC IVAC */
    { 6, 2, DATA },             /* DC ISW */
    { 14, 1, DATA, true },      /* DC CIVAC */
    { 14, 2, DATA },            /* DC CISW */
    { 6, 5, DATA, true },       /* DC IGDVAC */
    { 6, 6, DATA },             /* DC IGDSW */
    { 14, 5, DATA, true },      /* DC CIGDVAC */
    { 14, 6, DATA },            /* DC CIGDSW */
};

static const CacheOp *find_cache_op(DisasContext *s, const ARMCPRegInfo *ri)
{
    /* The operations with op1 6 take physical addresses, and are ignored. */
    if (!is_instrumented(s) || ri->crn != 7 || ri->opc1 == 6) {
        return NULL;
    }
    for (size_t i = 0; i < ARRAY_SIZE(cache_ops); i++) {
        if (ri->crm == cache_ops[i].crm && ri->opc2 == cache_ops[i].op2) {
            return &cache_ops[i];
        }
    }
    return NULL;
}

void arm_pmu_gen_a32_nop(DisasContext *s, const ARMCPRegInfo *ri, int rt)
{
    const CacheOp *op = find_cache_op(s, ri);

    if (op) {
        pmu_gen_evict(&s->base,
                      op->by_address ? gen_a32_address(load_reg(s, rt)) : NULL,
                      op->caches);
    }
}

#ifdef TARGET_AARCH64
#include "target/arm/tcg/translate-a64.h"

void arm_pmu_gen_a64_nop(DisasContext *s, const ARMCPRegInfo *ri, int rt)
{
    const CacheOp *op = find_cache_op(s, ri);

    if (op) {
        pmu_gen_evict(&s->base,
                      op->by_address ? clean_data_tbi(s, cpu_reg(s, rt)) : NULL,
                      op->caches);
    }
}

/* These instruction groups access memory through helpers. */
static const struct {
    uint32_t mask, bits;
    PmuEventSet events;
} a64_helper_accesses[] = {
    { 0xfe000000, 0xe4000000, PMU_EV(STORE) },  /* SVE */
    { 0x9e000000, 0x84000000, PMU_EV(LOAD) },
    { 0xfea00000, 0xa0200000, PMU_EV(STORE) },  /* multi-vector */
    { 0xfea00000, 0xa0000000, PMU_EV(LOAD) },
    { 0xfe200000, 0xe0200000, PMU_EV(STORE) },  /* SME */
    { 0xfe200000, 0xe0000000, PMU_EV(LOAD) },
    { 0, 0, 0 }
};

#define MOPS_MASK 0xfb200c00
#define MOPS_BITS 0x19000400

void arm_pmu_gen_a64_insn(DisasContext *s)
{
    size_t i = 0;

    if (!is_instrumented(s)) {
        return;
    }
    while ((s->insn & a64_helper_accesses[i].mask) !=
           a64_helper_accesses[i].bits) {
        i++;
    }
    pmu_gen_set_helper_accesses(&s->base, a64_helper_accesses[i].events);
    if ((s->insn & MOPS_MASK) == MOPS_BITS) {
        pmu_gen_mark_string_helper(&s->base);
    }
    pmu_gen_match_arithmetic(&s->base, arm_pmu_a64_arithmetic, s->insn);
}

void arm_pmu_gen_a64_goto(DisasContext *s, int n, int64_t diff)
{
    PmuBranchKind kind;

    switch (is_instrumented(s) ? classify_branch(s) : OTHER) {
    case JUMP:
        pmu_gen_jump(&s->base);
        kind = PMU_BRANCH_JUMP;
        break;
    case CONDITIONAL:
        pmu_gen_conditional(&s->base, n == 1);
        if (n != 1) {
            return;
        }
        kind = PMU_BRANCH_CONDITIONAL;
        break;
    case CALL:
        pmu_gen_call(&s->base, cpu_reg(s, 30));
        kind = PMU_BRANCH_CALL;
        break;
    default:
        return;
    }
    if (pmu_gen_records_branches(&s->base)) {
        pmu_gen_record_relative_branch(&s->base, kind, diff);
    }
}

void arm_pmu_gen_a64_stop(DisasContext *s, TCGv pc)
{
    PmuBranchKind kind = PMU_BRANCH_INDIRECT_JUMP;

    if (!is_instrumented(s) || s->base.is_jmp != DISAS_JUMP) {
        return;
    }
    if (classify_branch(s) == CALL) {
        pmu_gen_call(&s->base, cpu_reg(s, 30));
        kind = PMU_BRANCH_INDIRECT_CALL;
    }
    if (classify_branch(s) == RETURN) {
        pmu_gen_return(&s->base, pc);
        kind = PMU_BRANCH_RETURN;
    } else {
        pmu_gen_indirect_branch(&s->base, pc);
    }
    if (pmu_gen_records_branches(&s->base)) {
        pmu_gen_record_branch(&s->base, kind, pc);
    }
}

/*
 * BRBE records an exception return as a change of Exception level, and reads
 * its source address from the PC, so update the PC first.
 */
void arm_pmu_gen_a64_eret(DisasContext *s, TCGv pc)
{
    pmu_gen_indirect_branch(&s->base, pc);
    if (pmu_gen_records_branches(&s->base)) {
        gen_a64_update_pc(s, 0);
    }
}
#endif

void arm_pmu_gen_a32_jump(DisasContext *s)
{
    if (!is_instrumented(s)) {
        return;
    }
    pmu_gen_jump(&s->base);
    if (classify_branch(s) == CALL) {
        pmu_gen_call(&s->base, gen_a32_address(load_reg(s, 14)));
    }
    if (s->condjmp) {
        pmu_gen_conditional(&s->base, true);
    }
}

void arm_pmu_gen_a32_indirect(DisasContext *s, TCGv_i32 pc)
{
    if (!is_instrumented(s)) {
        return;
    }
    arm_pmu_gen_a32_jump(s);
    if (classify_branch(s) == RETURN) {
        pmu_gen_return(&s->base, gen_a32_address(pc));
    } else {
        pmu_gen_indirect_branch(&s->base, gen_a32_address(pc));
    }
}

static bool is_branch(DisasContext *s)
{
    return pmu_gen_get_events(&s->base) & PMU_EV(BRANCH);
}

void arm_pmu_gen_a32_stop(DisasContext *s, TCGv_i32 pc)
{
    /* During single-stepping, a direct branch also ends with DISAS_JUMP. */
    if (s->base.is_jmp == DISAS_JUMP && !is_branch(s)) {
        arm_pmu_gen_a32_indirect(s, pc);
    }
}

/*
 * Return the A32 encoding of the T32 arithmetic instruction @t32, or 0 if it is
 * not one.  The two encodings differ mainly in their top bits.
 */
static uint32_t convert_t32_to_a32(uint32_t t32)
{
    if ((t32 & 0xef000000) == 0xef000000) {     /* Advanced SIMD */
        return 0xf2000000 | extract32(t32, 28, 1) << 24 | (t32 & 0xffffff);
    }
    if ((t32 & 0xffd0f0f0) == 0xfb90f0f0) {     /* SDIV and UDIV */
        return 0xe710f010;
    }
    return (t32 & 0xef000000) == 0xee000000 ? t32 : 0;
}

void arm_pmu_gen_a32_insn(DisasContext *s)
{
    pmu_gen_match_arithmetic(&s->base, arm_pmu_a32_arithmetic,
                             s->thumb ? convert_t32_to_a32(s->insn) : s->insn);
}

/*
 * Return the events that the instruction causes only if it passes its condition
 * check.
 */
static PmuEventSet get_conditional_events(DisasContext *s)
{
    return pmu_gen_get_events(&s->base) &
           (PMU_EVS_ACCESS | PMU_EV(ATOMIC) | PMU_EVS_ARITHMETIC);
}

void arm_pmu_gen_a32_skipped(DisasContext *s)
{
    pmu_gen_cancel_events(&s->base, get_conditional_events(s));
    if (is_branch(s)) {
        pmu_gen_conditional(&s->base, false);
    }
}

void arm_pmu_gen_a32_rejoin(DisasContext *s)
{
    if (get_conditional_events(s)) {
        TCGLabel *join_label = gen_new_label();

        tcg_gen_br(join_label);
        gen_set_label(s->condlabel.label);
        arm_pmu_gen_a32_skipped(s);
        s->condlabel.label = join_label;
    }
}
