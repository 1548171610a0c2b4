/*
 * Intel's processor event-based sampling (PEBS): records of formats 1 to 5
 *
 * The layouts are those of Linux's arch/x86/events/intel/ds.c.  A record holds
 * the register values after the sampled instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/pebs-record.h"
#include "pmu/intel/registers.h"

FIELD(SOURCE, LEVEL, 0, 4)
FIELD(SOURCE, STORE_HIT, 0, 1)      /* Format 5 has no such field for stores. */
FIELD(SOURCE, TLB_MISS, 4, 1)
FIELD(SOURCE, LOCKED, 5, 1)

/* From format 5 on, the latency word has two fields. */
FIELD(LATENCY, INSTRUCTION, 0, 16)
FIELD(LATENCY, CACHE, 32, 16)

FIELD(BASIC, SIZE, 48, 16)

#define REGISTER_COUNT 16

static void append_word(X86PebsRecord *record, uint64_t word)
{
    record->word[record->count++] = word;
}

static uint64_t encode_data_source(X86Pmu *pmu, const PmuSample *sample,
                                   const PmuDataAccess *access)
{
    static const uint8_t source_codes[] = {
        [PMU_DATA_SRC_L1] = 0x1, [PMU_DATA_SRC_L2] = 0x3,
        [PMU_DATA_SRC_LLC] = 0x4, [PMU_DATA_SRC_PEER] = 0x7,
        [PMU_DATA_SRC_MEMORY] = 0xa,
    };
    PmuDataSource data_source = pmu_access_get_data_source(access);
    uint64_t source = source_codes[data_source];

    if ((access->events & PMU_EV(STORE)) && pmu->model->pebs_format < 5) {
        source = FIELD_DP64(0, SOURCE, STORE_HIT,
                            data_source == PMU_DATA_SRC_L1);
    }
    source = FIELD_DP64(source, SOURCE, TLB_MISS,
                        !!(access->events & PMU_EVS_DTLB_MISS));
    return FIELD_DP64(source, SOURCE, LOCKED,
                      !!(sample->events & PMU_EV(ATOMIC)));
}

static uint64_t encode_latency(X86Pmu *pmu, const PmuDataAccess *access)
{
    uint64_t cycles = pmu_get_access_latency(access->events) +
                      X86_PEBS_PIPELINE_CYCLES;

    if (pmu->model->pebs_format >= 5) {
        return FIELD_DP64(cycles, LATENCY, CACHE, cycles);
    }
    return access->events & PMU_EV(LOAD) ? cycles : 0;
}

static void append_access(X86Pmu *pmu, X86PebsRecord *record,
                          const PmuSample *sample, const PmuDataAccess *access)
{
    append_word(record, access->address);
    append_word(record,
                access->events ? encode_data_source(pmu, sample, access) : 0);
    append_word(record, access->events ? encode_latency(pmu, access) : 0);
}

/*
 * Append RFLAGS, the address of the next instruction and the general registers,
 * of which the first eight are in @order.
 */
static void append_registers(CPUX86State *env, X86PebsRecord *record,
                             const PmuSample *sample, const uint8_t order[8])
{
    append_word(record, cpu_compute_eflags(env));
    append_word(record, sample->next);
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        append_word(record,
                    i < CPU_NB_REGS ? env->regs[i < 8 ? order[i] : i] : 0);
    }
}

static void build_legacy_record(X86Pmu *pmu, unsigned n,
                                const PmuSample *sample,
                                const PmuDataAccess *access,
                                X86PebsRecord *record)
{
    static const uint8_t order[] = {
        R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP
    };

    append_registers(&pmu->cpu->env, record, sample, order);
    append_word(record, BIT(n));
    append_access(pmu, record, sample, access);
    if (pmu->model->pebs_format >= 2) {
        append_word(record, sample->pc);
        append_word(record, 0); /* The TSX abort information is always 0. */
    }
    if (pmu->model->pebs_format >= 3) {
        append_word(record, x86_pmu_read_tsc(&pmu->cpu->env));
    }
}

/* Return the value of MSR_PEBS_DATA_CFG that applies to counter @n. */
static uint64_t get_data_cfg(X86Pmu *pmu, unsigned n)
{
    const X86PmuState *state = &pmu->state;
    uint64_t data_cfg = state->pebs_data_cfg;
    unsigned entries = MIN(FIELD_EX64(data_cfg, DATA_CFG, ENTRIES),
                           state->lbr.depth - 1);

    if (n < pmu->general_count
            ? !FIELD_EX64(state->selector[n], EVTSEL, ADAPTIVE)
            : !(state->fixed_ctrl &
                X86_PMU_FIXED_ADAPTIVE(n - pmu->general_count))) {
        return 0;
    }
    return FIELD_DP64(data_cfg, DATA_CFG, ENTRIES, entries);
}

static void append_xmm(CPUX86State *env, X86PebsRecord *record)
{
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        append_word(record, i < CPU_NB_REGS ? env->xmm_regs[i].ZMM_Q(0) : 0);
        append_word(record, i < CPU_NB_REGS ? env->xmm_regs[i].ZMM_Q(1) : 0);
    }
}

static void append_branches(X86Pmu *pmu, X86PebsRecord *record, unsigned count)
{
    for (unsigned age = 0; age < count; age++) {
        const PmuBranch *branch = pmu_branches_get_entry(&pmu->state.lbr, age);

        append_word(record, branch->from);
        append_word(record, branch->to);
        append_word(record, pmu->model->lbr.ops->encode_info(branch));
    }
}

static void build_adaptive_record(X86Pmu *pmu, unsigned n,
                                  const PmuSample *sample,
                                  const PmuDataAccess *access,
                                  X86PebsRecord *record)
{
    static const uint8_t order[] = {
        R_EAX, R_ECX, R_EDX, R_EBX, R_ESP, R_EBP, R_ESI, R_EDI
    };
    CPUX86State *env = &pmu->cpu->env;
    uint64_t data_cfg = get_data_cfg(pmu, n);

    append_word(record, data_cfg);
    append_word(record, sample->pc);
    append_word(record, x86_intel_get_global_bits(pmu, BIT(n)));
    append_word(record, x86_pmu_read_tsc(env));
    if (FIELD_EX64(data_cfg, DATA_CFG, MEMORY)) {
        append_access(pmu, record, sample, access);
        append_word(record, 0); /* The TSX abort information is always 0. */
    }
    if (FIELD_EX64(data_cfg, DATA_CFG, REGISTERS)) {
        append_registers(env, record, sample, order);
    }
    if (FIELD_EX64(data_cfg, DATA_CFG, XMM)) {
        append_xmm(env, record);
    }
    if (FIELD_EX64(data_cfg, DATA_CFG, LBR)) {
        append_branches(pmu, record,
                        FIELD_EX64(data_cfg, DATA_CFG, ENTRIES) + 1);
    }
    record->word[0] = FIELD_DP64(data_cfg, BASIC, SIZE,
                                 record->count * sizeof(*record->word));
}

void x86_pebs_build_record(X86Pmu *pmu, unsigned n, const PmuSample *sample,
                           const PmuDataAccess *access, X86PebsRecord *record)
{
    record->count = 0;
    if (pmu->model->pebs_format < 4) {
        build_legacy_record(pmu, n, sample, access, record);
    } else {
        build_adaptive_record(pmu, n, sample, access, record);
    }
}
