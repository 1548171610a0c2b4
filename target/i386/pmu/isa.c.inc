/*
 * The x86 instruction set for the PMU: classification at translation time
 *
 * decode-new.c.inc includes this file, and its generator functions identify the
 * instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define FAR_BRANCH (PMU_EV(BRANCH) | PMU_EV(TAKEN) | PMU_EV(FAR))
#define ALL_CACHES (PMU_L1D | PMU_L1I | PMU_OUTER)

/* Record a near branch to @eip + @diff, converted to a linear address. */
static void gen_pmu_record_branch(DisasContext *s, PmuBranchKind kind, TCGv eip,
                                  target_long diff)
{
    TCGv target = tcg_temp_new();

    tcg_gen_addi_tl(target, eip, diff);
    if (!CODE64(s)) {
        tcg_gen_addi_tl(target, target, s->cs_base);
        tcg_gen_ext32u_tl(target, target);
    }
    pmu_gen_record_branch(&s->base, kind, target);
}

static bool pmu_is_call(DisasContext *s)
{
    return pmu_gen_get_events(&s->base) & PMU_EV(CALL);
}

static void gen_pmu_taken(DisasContext *s, target_long diff)
{
    s->branched = true;
    pmu_gen_conditional(&s->base, true);
    if (pmu_gen_records_branches(&s->base)) {
        gen_pmu_record_branch(s, PMU_BRANCH_CONDITIONAL, eip_next_tl(s), diff);
    }
}

static void gen_pmu_jump(DisasContext *s, target_long diff)
{
    s->branched = true;
    pmu_gen_jump(&s->base);
    if (pmu_gen_records_branches(&s->base)) {
        /*
         * A call to the next instruction only reads the PC and never returns,
         * so it is recorded as a jump.
         */
        gen_pmu_record_branch(s, pmu_is_call(s) && diff ? PMU_BRANCH_CALL
                                                        : PMU_BRANCH_JUMP,
                              eip_next_tl(s), diff);
    }
}

static void gen_pmu_indirect(DisasContext *s)
{
    s->branched = true;
    pmu_gen_indirect_branch(&s->base, s->T0);
    if (pmu_gen_records_branches(&s->base)) {
        gen_pmu_record_branch(s,
                              pmu_is_call(s) ? PMU_BRANCH_INDIRECT_CALL
                                             : PMU_BRANCH_INDIRECT_JUMP,
                              s->T0, 0);
    }
}

static void gen_pmu_return(DisasContext *s)
{
    s->branched = true;
    pmu_gen_return(&s->base, s->T0);
    if (pmu_gen_records_branches(&s->base)) {
        gen_pmu_record_branch(s, PMU_BRANCH_RETURN, s->T0, 0);
    }
}

/* A single-stepped TB has one instruction, whose taken path is emitted last. */
static void gen_pmu_step(DisasContext *s)
{
    if ((s->flags & HF_TF_MASK) && x86_pmu_requested(X86_CPU(tcg_ctx->cpu))) {
        tcg_gen_st8_i32(tcg_constant_i32(s->branched), tcg_env,
                        offsetof(X86CPU, vpmu_branched) -
                        offsetof(X86CPU, env));
    }
}

static void gen_pmu_far_branch(DisasContext *s, X86GenFunc gen)
{
    static const X86GenFunc far_transfers[] = {
        gen_CALLF, gen_CALLF_m, gen_JMPF, gen_JMPF_m, gen_RETF, gen_IRET,
        gen_SYSCALL, gen_SYSRET, gen_SYSENTER, gen_SYSEXIT,
    };

    /* A software interrupt's branch record is written when it is delivered. */
    if (gen == gen_INT || gen == gen_INT1 || gen == gen_INT3 ||
        gen == gen_INTO) {
        pmu_gen_add_events(&s->base, FAR_BRANCH);
    }
    /*
     * INTO reaches the end of its code only if OF is clear, and no branch
     * occurs.
     */
    if (gen == gen_INTO) {
        pmu_gen_cancel_events(&s->base, FAR_BRANCH);
    }
    for (size_t i = 0; i < ARRAY_SIZE(far_transfers); i++) {
        if (gen == far_transfers[i]) {
            s->branched = true;
            pmu_gen_add_events(&s->base, FAR_BRANCH);
            if (pmu_gen_records_branches(&s->base)) {
                pmu_gen_record_branch(&s->base, PMU_BRANCH_FAR, NULL);
            }
        }
    }
}

/*
 * Instrument cache flushes and prefetches, which QEMU decodes as NOPs because
 * it has no caches.
 */
static void gen_pmu_cache_op(DisasContext *s, uint8_t opcode)
{
    bool has_memory_operand = extract32(s->modrm, 6, 2) != 3;
    unsigned extension = extract32(s->modrm, 3, 3);

    switch (opcode) {
    case 0x08:  /* INVD */
    case 0x09:  /* WBINVD */
        pmu_gen_evict(&s->base, NULL, ALL_CACHES);
        break;
    case 0xae:  /* CLFLUSH and CLFLUSHOPT, but not CLWB */
        if (has_memory_operand && extension == 7) {
            pmu_gen_evict(&s->base, s->A0, ALL_CACHES);
        }
        break;
    case 0x0d:
    case 0x18:
        if (has_memory_operand && extension < 4) {
            pmu_gen_add_events(&s->base, PMU_EV(PREFETCH));
        }
        break;
    default:
        break;
    }
}

/*
 * PmuSseEncoding is how an SSE instruction encodes its precision, and whether
 * it is scalar.
 */
typedef enum PmuSseEncoding {
    PMU_BY_PREFIX,          /* none is PS, 66 is PD, F3 is SS and F2 is SD */
    PMU_PACKED_BY_PREFIX,   /* F2 is PS, and 66 is PD */
    PMU_PACKED_BY_W,
    PMU_SCALAR_BY_W,
    PMU_PACKED_SINGLE,
    PMU_PACKED_DOUBLE,
} PmuSseEncoding;

#define FUSED_ORDERS(name, suffix, encoding)                                \
    { gen_##name##132##suffix, PMU_OP_FUSED, encoding },                    \
    { gen_##name##213##suffix, PMU_OP_FUSED, encoding },                    \
    { gen_##name##231##suffix, PMU_OP_FUSED, encoding }
#define FUSED_PACKED(name) FUSED_ORDERS(name, Px, PMU_PACKED_BY_W)
#define FUSED(name)                                                         \
    FUSED_PACKED(name), FUSED_ORDERS(name, Sx, PMU_SCALAR_BY_W)

/* This table has the instructions that Intel's FP_ARITH_INST_RETIRED counts. */
static const struct {
    X86GenFunc gen;
    PmuFloatOperation operation;
    PmuSseEncoding encoding;
} pmu_sse_arithmetic[] = {
    { gen_VADD, PMU_OP_ADD }, { gen_VSUB, PMU_OP_ADD },
    { gen_VMIN, PMU_OP_ADD }, { gen_VMAX, PMU_OP_ADD },
    { gen_VMUL, PMU_OP_MULTIPLY },
    { gen_VRCP, PMU_OP_MULTIPLY }, { gen_VRSQRT, PMU_OP_MULTIPLY },
    { gen_VDIV, PMU_OP_DIVIDE }, { gen_VSQRT, PMU_OP_DIVIDE },
    { gen_VHADD, PMU_OP_ADD, PMU_PACKED_BY_PREFIX },
    { gen_VHSUB, PMU_OP_ADD, PMU_PACKED_BY_PREFIX },
    { gen_VADDSUB, PMU_OP_ADD, PMU_PACKED_BY_PREFIX },
    { gen_VDPPS, PMU_OP_FUSED, PMU_PACKED_SINGLE },
    { gen_VDPPD, PMU_OP_FUSED, PMU_PACKED_DOUBLE },
    FUSED(VFMADD), FUSED(VFMSUB), FUSED(VFNMADD), FUSED(VFNMSUB),
    FUSED_PACKED(VFMADDSUB), FUSED_PACKED(VFMSUBADD),
};

static PmuArithmetic pmu_classify_sse(DisasContext *s,
                                      PmuFloatOperation operation,
                                      PmuSseEncoding encoding)
{
    bool is_scalar = encoding == PMU_SCALAR_BY_W;
    bool is_double = encoding == PMU_PACKED_DOUBLE;

    if (encoding == PMU_BY_PREFIX &&
        (s->prefix & (PREFIX_REPZ | PREFIX_REPNZ))) {
        is_scalar = true;
        is_double = s->prefix & PREFIX_REPNZ;
    } else if (encoding == PMU_BY_PREFIX || encoding == PMU_PACKED_BY_PREFIX) {
        is_double = s->prefix & PREFIX_DATA;
    } else if (encoding == PMU_PACKED_BY_W || encoding == PMU_SCALAR_BY_W) {
        is_double = s->vex_w;
    }
    return (PmuArithmetic) { PMU_EV_VECTOR_INSN, operation, 32 << is_double,
                             is_scalar ? PMU_SCALAR : 128 << s->vex_l };
}

/*
 * The even opcodes from D8 to DE are FADD to FDIVR, selected by the reg field
 * of the ModR/M byte.
 */
static PmuFloatOperation pmu_classify_x87(uint8_t opcode, uint8_t modrm)
{
    static const PmuFloatOperation operations[8] = {
        PMU_OP_ADD, PMU_OP_MULTIPLY, PMU_OP_NONE, PMU_OP_NONE,
        PMU_OP_ADD, PMU_OP_ADD, PMU_OP_DIVIDE, PMU_OP_DIVIDE,
    };
    bool is_fsqrt = opcode == 0xd9 && modrm == 0xfa;
    bool is_fcmov = opcode == 0xda && modrm >= 0xc0;

    if (is_fsqrt) {
        return PMU_OP_DIVIDE;
    }
    return opcode % 2 || is_fcmov ? PMU_OP_NONE
                                  : operations[extract32(modrm, 3, 3)];
}

static PmuArithmetic pmu_classify_arithmetic(DisasContext *s,
                                             X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;

    if (gen == gen_DIV || gen == gen_IDIV) {
        return (PmuArithmetic) { PMU_EV_INTEGER_DIVIDE };
    }
    if (gen == gen_x87) {
        return (PmuArithmetic) { PMU_EV_FLOAT_INSN,
                                 pmu_classify_x87(decode->b, s->modrm), 80 };
    }
    for (size_t i = 0; i < ARRAY_SIZE(pmu_sse_arithmetic); i++) {
        if (gen == pmu_sse_arithmetic[i].gen) {
            return pmu_classify_sse(s, pmu_sse_arithmetic[i].operation,
                                    pmu_sse_arithmetic[i].encoding);
        }
    }
    for (size_t i = 0; i < ARRAY_SIZE(decode->op); i++) {
        if (decode->op[i].unit == X86_OP_SSE) {
            return (PmuArithmetic) { PMU_EV_VECTOR_INSN };
        }
    }
    return (PmuArithmetic) { 0 };
}

/* Instrument the instruction @decode, after its own code has been emitted. */
static void gen_pmu_insn(DisasContext *s, X86DecodedInsn *decode)
{
    if (!pmu_gen_is_counting(&s->base) && !(s->flags & HF_TF_MASK)) {
        return;
    }
    if (s->prefix & PREFIX_LOCK) {
        pmu_gen_add_events(&s->base, PMU_EV(ATOMIC));
    } else if (decode->e.gen == gen_NOP) {
        gen_pmu_cache_op(s, decode->b);
    } else {
        gen_pmu_far_branch(s, decode->e.gen);
    }
    if (pmu_gen_needs_events(&s->base, PMU_EVS_ARITHMETIC)) {
        pmu_gen_arithmetic(&s->base, pmu_classify_arithmetic(s, decode));
    }
}
