/*
 * The entry points through which a running TB reports to the counting engine
 *
 * Generated code calls the TCG helpers, and the targets' own helpers call the
 * pmu_tcg_*() functions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "accel/tcg/pmu-exec.h"
#include "accel/tcg/pmu/engine.h"
#include "accel/tcg/pmu/runtime/access-desc.h"
#include "accel/tcg/pmu/runtime/sample.h"
#include "accel/tcg/pmu/tcg-compat.h"

#define HELPER_H "accel/tcg/pmu/runtime/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* This is the largest power of two that fits the size field of an access. */
#define MAX_ACCESS_SIZE 128

/*
 * Add the @misses of @access to the pending counts.  If they may overflow a
 * counter, stop after the instruction at host return address @ra.
 */
static inline void count_misses(CPUState *cpu, const PmuMemAccess *access,
                                PmuEventSet misses, uintptr_t ra)
{
    PmuEngine *engine = cpu->pmu.engine;
    unsigned level = FIELD_EX32(access->flags, PMU_DESC, LEVEL);

    if (pmu_pending_add_misses(&engine->pending, engine->demand, level, misses,
                               1)) {
        pmu_overflow_stop_after_miss(cpu, access, misses, ra);
    }
}

/*
 * Enter @access in the coherence directory.  Return its @misses, adjusted for
 * what other vCPUs have done to its cache line.
 */
static PmuEventSet snoop_access(CPUState *cpu, const PmuMemAccess *access,
                                PmuEventSet misses)
{
    PmuSimulator *simulator = &cpu->pmu.engine->simulator;
    uint64_t phys_addr = pmu_get_data_phys_addr(cpu, access->address);
    bool is_store = access->flags & PMU_MEM_STORE;
    PmuSnoop result;

    if (phys_addr == -1) {
        return misses;
    }
    result = pmu_directory_access(
        simulator->directory, cpu->cpu_index,
        phys_addr >> simulator->memory.line_bits,
        is_store || FIELD_EX32(access->flags, PMU_DESC, ATOMIC_RMW));
    return pmu_snoop_get_events(result, misses, is_store,
                                simulator->memory.l2.ways);
}

/* Simulate @access synchronously, and return its misses. */
static inline PmuEventSet simulate_access(CPUState *cpu,
                                          const PmuMemAccess *access)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuLastAddresses *latest = engine->demand->sampler->last_addresses;
    PmuEventSet misses = pmu_memory_simulate(&engine->simulator.memory, access);

    if (access->flags & PMU_MEM_FETCH) {
        return misses;
    }
    if (pmu_simulator_needs_snooping(&engine->simulator, engine->demand)) {
        misses = snoop_access(cpu, access, misses);
    }
    if (latest) {
        pmu_update_last_addresses(latest, access->address, misses |
                                  (access->flags & PMU_MEM_STORE
                                   ? PMU_EV(STORE) : 0));
    }
    return misses;
}

void HELPER(pmu_simulate_access)(CPUArchState *env, uint64_t address,
                                 PmuAccessDesc desc)
{
    CPUState *cpu = env_cpu(env);
    PmuMemAccess access = { address, desc };
    PmuEventSet misses = simulate_access(cpu, &access);

    if (misses) {
        count_misses(cpu, &access, misses, GETPC());
    }
    if (pmu_sample_is_active(cpu->pmu.engine)) {
        pmu_sample_add_access(cpu, &access, misses);
    }
}

void HELPER(pmu_flush_access_log)(CPUArchState *env)
{
    pmu_access_log_flush(env_cpu(env));
}

/*
 * A target's helper cannot be restarted, so pmu_gen_insn_end() has made its
 * instruction the last of the TB.  Each cache line that the helper touches is
 * simulated as a separate access.
 */
void pmu_tcg_simulate_access(CPUState *cpu, uint64_t address, unsigned size,
                             bool is_store)
{
    PmuEngine *engine = cpu->pmu.engine;
    PmuAccessDesc desc = cpu->pmu.helper_site | (is_store ? PMU_MEM_STORE : 0);
    unsigned level = FIELD_EX32(desc, PMU_DESC, LEVEL);
    uint64_t line_size = 1 << engine->simulator.memory.line_bits;

    /* A probe of size 0 represents the access that follows it. */
    size = MAX(size, 1);
    pmu_access_log_simulate(cpu);
    pmu_access_log_add_count(&engine->access_log, &cpu->pmu,
                             size / line_size + 2);
    for (uint64_t offset = 0, length; offset < size; offset += length) {
        PmuMemAccess access = { address + offset };
        PmuEventSet misses;

        length = MIN(size - offset, line_size - access.address % line_size);
        access.flags = desc | MIN(length, MAX_ACCESS_SIZE);
        misses = simulate_access(cpu, &access);
        if (pmu_pending_add_misses(&engine->pending, engine->demand, level,
                                   misses, 1)) {
            pmu_overflow_stop_after_tb(cpu, 0);
        }
        if (pmu_sample_is_active(engine)) {
            pmu_sample_add_access(cpu, &access, misses);
        }
    }
}

void HELPER(pmu_evict_line)(CPUArchState *env, uint64_t address,
                            uint32_t caches)
{
    CPUState *cpu = env_cpu(env);
    PmuMemory *memory = &cpu->pmu.engine->simulator.memory;
    uint64_t code_address =
        caches & PMU_L1I ? pmu_get_code_ram_addr(cpu, address) : -1;

    pmu_access_log_simulate(cpu);
    if (caches & PMU_L1D) {
        pmu_memory_evict_data(memory, address, caches);
    }
    if (code_address != -1) {
        pmu_memory_evict_code(memory, code_address, caches);
    }
}

void HELPER(pmu_evict_all)(CPUArchState *env, uint32_t caches)
{
    CPUState *cpu = env_cpu(env);

    pmu_access_log_simulate(cpu);
    pmu_memory_evict_all(&cpu->pmu.engine->simulator.memory, caches);
}

void pmu_tcg_evict_offset(CPUState *cpu, uint64_t address)
{
    if (pmu_mode_get_active_features(cpu) & PMU_INSTR_DATA) {
        pmu_access_log_simulate(cpu);
        pmu_memory_evict_offset(&cpu->pmu.engine->simulator.memory, address);
    }
}

void HELPER(pmu_stop_string_insn)(CPUArchState *env)
{
    pmu_overflow_stop_after_tb(env_cpu(env), GETPC());
}

/*
 * A target's helper divides a string operation at boundaries that depend on
 * QEMU's TLB.  To make the total independent of those boundaries, the cycles of
 * each chunk of PMU_STRING_CHUNK_BYTES bytes are counted with its middle byte.
 */
void pmu_tcg_fill(CPUState *cpu, uint64_t destination, unsigned size)
{
    const TranslationBlock *tb = pmu_insn_ref_get_tb(cpu->pmu.in_flight);
    uint64_t offset = (destination +
                       PMU_STRING_CHUNK_BYTES / 2) % PMU_STRING_CHUNK_BYTES;
    uint64_t chunk_count = (offset + size) / PMU_STRING_CHUNK_BYTES;
    PmuPendingState *pending;
    unsigned level;

    /* tb is NULL in an uninstrumented TB, where there may be no engine. */
    if (!tb) {
        return;
    }
    pmu_tcg_access(cpu, destination, size, MMU_DATA_STORE);

    pending = &cpu->pmu.engine->pending;
    level = tb->pmu->level;
    pmu_pending_add_count(pending, level, PMU_EV_STRING_CYCLE,
                          chunk_count * PMU_STRING_CHUNK_CYCLES);
    if (pmu_pending_exceeds_headroom(pending, level, PMU_EV_STRING_CYCLE)) {
        pmu_overflow_stop_after_tb(cpu, 0);
    }
}

void pmu_tcg_copy(CPUState *cpu, uint64_t destination, uint64_t source,
                  unsigned size)
{
    pmu_tcg_access(cpu, source, size, MMU_DATA_LOAD);
    pmu_tcg_fill(cpu, destination, size);
}

void HELPER(pmu_count_mispredict)(CPUArchState *env, PmuAccessDesc desc)
{
    CPUState *cpu = env_cpu(env);
    PmuMispredictType type = FIELD_EX32(desc, PMU_DESC, MISPREDICT_TYPE);

    pmu_branch_log_set_mispredicted(&cpu->pmu.engine->branch_log,
                                    FIELD_EX32(desc, PMU_DESC, RECORDED));
    count_misses(cpu, &(PmuMemAccess) { .flags = desc },
                 pmu_get_mispredict_events(type), GETPC());
    if (pmu_sample_is_active(cpu->pmu.engine)) {
        pmu_sample_add_mispredict(cpu, type);
    }
}

void HELPER(pmu_record_branch)(CPUArchState *env, uint64_t from, uint64_t to,
                               uint32_t kind)
{
    CPUState *cpu = env_cpu(env);
    PmuEngine *engine = cpu->pmu.engine;
    PmuBranch branch = {
        .from = from,
        .to = to,
        .kind = kind,
        .level = engine->isa->get_level(cpu),
        .mispredicted = engine->branch_log.is_next_mispredicted,
    };

    pmu_branch_log_set_mispredicted(&engine->branch_log, false);
    pmu_branch_log_record(cpu, &branch);
}

void HELPER(pmu_record_branch_to_pc)(CPUArchState *env, uint64_t from,
                                     uint32_t kind)
{
    CPUState *cpu = env_cpu(env);

    helper_pmu_record_branch(env, from, cpu->cc->get_pc(cpu), kind);
}
