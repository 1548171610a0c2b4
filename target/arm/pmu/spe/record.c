/*
 * Arm SPE: sample filters and record encoding
 *
 * The packets are those that perf's util/arm-spe-decoder reads, with the data
 * source encodings of the Neoverse cores.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/uarch/costs.h"
#include "owner.h"
#include "record.h"
#include "spe-state.h"

/* These are packet headers.  Bits 5:4 hold log2 of the payload size. */
enum {
    END = 0x01,
    DATA_SOURCE = 0x43,
    OP_OTHER = 0x48, OP_ACCESS, OP_BRANCH,
    EVENTS = 0x52,
    CONTEXT_EL1 = 0x64, CONTEXT_EL2,
    TIMESTAMP = 0x71,
    TOTAL_LATENCY = 0x98, ISSUE_LATENCY, TRANSLATION_LATENCY,
    PC = 0xb0, TARGET, DATA_VIRTUAL, DATA_PHYSICAL,
};

enum { ACCESS_STORE = 0x1, ACCESS_ATOMIC = 0x6 };
enum { BRANCH_CONDITIONAL = 0x1, BRANCH_INDIRECT = 0x2 };
enum { EVENT_RETIRED = 1, EVENT_NOT_TAKEN = 6, EVENT_MISALIGNED = 11 };

FIELD(ADDRESS, ADDRESS, 0, 56)
FIELD(ADDRESS, EL, 61, 2)
FIELD(ADDRESS, NS, 63, 1)

/* An instruction is issued in the cycle after it is dispatched. */
#define ISSUE_CYCLES 1

typedef struct PacketWriter {
    uint8_t *cursor;
} PacketWriter;

static void write_packet(PacketWriter *writer, uint8_t header, uint64_t payload)
{
    int size = 1 << extract32(header, 4, 2);

    *writer->cursor = header;
    stn_le_p(writer->cursor + 1, size, payload);
    writer->cursor += 1 + size;
}

static uint64_t encode_events(const ArmSpe *spe, const PmuSample *sample)
{
    static const PmuEventSet events_by_bit[] = {
        [2] = PMU_EVS_ACCESS, [3] = PMU_EVS_L1D_MISS,
        [4] = PMU_EVS_ACCESS, [5] = PMU_EVS_DTLB_MISS,
        [7] = PMU_EV(BRANCH_MISS),
        [8] = PMU_EVS_L2_DATA_MISS, [9] = PMU_EVS_LLC_DATA_MISS,
    };
    const PmuDataAccess *access = &sample->access;
    PmuEventSet events = sample->events | access->events;
    uint64_t bits = BIT(EVENT_RETIRED);

    for (size_t n = 0; n < ARRAY_SIZE(events_by_bit); n++) {
        bits |= events & events_by_bit[n] ? BIT(n) : 0;
    }
    if ((events & (PMU_EV(BRANCH) | PMU_EV(TAKEN))) == PMU_EV(BRANCH)) {
        bits |= BIT(EVENT_NOT_TAKEN);
    }
    if (spe->pmu->spe_version >= SPE_V1P1 && access->size &&
        access->address % access->size) {
        bits |= BIT(EVENT_MISALIGNED);
    }
    return bits;
}

static unsigned get_total_latency(const PmuSample *sample)
{
    PmuEventSet access = sample->access.events;

    return ISSUE_CYCLES + (access ? pmu_get_access_latency(access) : 1);
}

static bool passes_filters(const ArmSpe *spe, const PmuSample *sample,
                           uint64_t events)
{
    uint64_t filter = spe->reg[PMSFCR];
    uint64_t types =
        (sample->events & PMU_EV(BRANCH) ? R_PMSFCR_B_MASK : 0) |
        (sample->access.events & PMU_EV(LOAD) ? R_PMSFCR_LD_MASK : 0) |
        (sample->store.events ? R_PMSFCR_ST_MASK : 0);
    uint64_t failed_filters =
        (spe->reg[PMSEVFR] & ~events ? R_PMSFCR_FE_MASK : 0) |
        (spe->reg[PMSNEVFR] & events ? R_PMSFCR_FNE_MASK : 0) |
        (filter & types ? 0 : R_PMSFCR_FT_MASK) |
        (get_total_latency(sample) < spe->reg[PMSLATFR] ? R_PMSFCR_FL_MASK : 0);

    return !(filter & failed_filters);
}

static uint64_t encode_address(CPUARMState *env, uint64_t address, unsigned el)
{
    return FIELD_DP64(address & R_ADDRESS_ADDRESS_MASK, ADDRESS, EL, el) |
           (arm_is_secure_below_el3(env) ? 0 : R_ADDRESS_NS_MASK);
}

/*
 * Return the PMSCR value that selects the data to collect, which is that of the
 * buffer's owner.  If a guest at EL1 owns the buffer, PMSCR_EL2 can disable
 * physical addresses and physical timestamps.
 */
static uint64_t get_effective_pmscr(const ArmSpe *spe)
{
    uint64_t el1 = spe->reg[PMSCR_EL1], el2 = spe->reg[PMSCR_EL2];

    if (arm_spe_get_owning_el(spe) == 2) {
        return el2;
    }
    return arm_is_el2_enabled(&spe->pmu->cpu->env)
           ? el1 & (el2 | R_PMSCR_TS_MASK) : el1;
}

static void write_context_packets(PacketWriter *writer, const ArmSpe *spe,
                                  unsigned el)
{
    CPUARMState *env = &spe->pmu->cpu->env;

    if (FIELD_EX64(spe->reg[PMSCR_EL1], PMSCR, CX) && el < 2 &&
        !(arm_hcr_el2_eff(env) & HCR_TGE)) {
        write_packet(writer, CONTEXT_EL1, env->cp15.contextidr_el[1]);
    }
    if (FIELD_EX64(spe->reg[PMSCR_EL2], PMSCR, CX) && arm_is_el2_enabled(env)) {
        write_packet(writer, CONTEXT_EL2, env->cp15.contextidr_el[2]);
    }
}

static void write_access_packets(PacketWriter *writer, const ArmSpe *spe,
                                 const PmuSample *sample)
{
    static const uint8_t sources[] = {
        [PMU_DATA_SRC_L1] = 0x0, [PMU_DATA_SRC_L2] = 0x8,
        [PMU_DATA_SRC_PEER] = 0x9, [PMU_DATA_SRC_LLC] = 0xb,
        [PMU_DATA_SRC_MEMORY] = 0xe,
    };
    const PmuDataAccess *access = &sample->access;
    bool is_load = access->events & PMU_EV(LOAD);

    write_packet(writer, OP_ACCESS, !is_load ? ACCESS_STORE :
                                    sample->store.events ? ACCESS_ATOMIC : 0);
    write_packet(writer, DATA_VIRTUAL, access->address);
    write_packet(writer, TRANSLATION_LATENCY,
                 pmu_get_backend_penalty(access->events & PMU_EVS_DTLB_MISS));
    if (FIELD_EX64(get_effective_pmscr(spe), PMSCR, PA) &&
        access->physical != PMU_NO_ADDRESS) {
        write_packet(writer, DATA_PHYSICAL,
                     encode_address(&spe->pmu->cpu->env, access->physical, 0));
    }
    if (is_load) {
        write_packet(writer, DATA_SOURCE,
                     sources[pmu_access_get_data_source(access)]);
    }
}

static void write_branch_packets(PacketWriter *writer, CPUARMState *env,
                                 const PmuSample *sample)
{
    write_packet(writer, OP_BRANCH,
        (sample->events & PMU_EV(CONDITIONAL) ? BRANCH_CONDITIONAL : 0) |
        (sample->events & PMU_EV(INDIRECT) ? BRANCH_INDIRECT : 0));
    if (sample->events & PMU_EV(TAKEN)) {
        write_packet(writer, TARGET,
                     encode_address(env, sample->next, arm_current_el(env)));
    }
}

/*
 * Write the timestamp or end packet so that it finishes at @end, after the
 * record's padding.
 */
static void write_final_packet(uint8_t *end, const ArmSpe *spe)
{
    CPUARMState *env = &spe->pmu->cpu->env;
    uint64_t control = get_effective_pmscr(spe);
    PacketWriter writer = { end - 1 - sizeof(uint64_t) };

    if (!FIELD_EX64(control, PMSCR, TS)) {
        end[-1] = END;
        return;
    }
    write_packet(&writer, TIMESTAMP, gt_get_countervalue(env) -
                 (FIELD_EX64(control, PMSCR, PCT)
                  ? 0 : gt_direct_access_timer_offset(env, GTIMER_VIRT)));
}

bool arm_spe_encode_record(const ArmSpe *spe, const PmuSample *sample,
                           uint8_t record[SPE_RECORD_SIZE])
{
    CPUARMState *env = &spe->pmu->cpu->env;
    uint64_t events = encode_events(spe, sample);
    PacketWriter writer = { record };

    if (!passes_filters(spe, sample, events)) {
        return false;
    }
    memset(record, 0, SPE_RECORD_SIZE);
    write_packet(&writer, PC, encode_address(env, sample->pc, sample->level));
    write_context_packets(&writer, spe, sample->level);
    write_packet(&writer, EVENTS, events);
    write_packet(&writer, ISSUE_LATENCY, ISSUE_CYCLES);
    write_packet(&writer, TOTAL_LATENCY, get_total_latency(sample));
    if (sample->events & PMU_EV(BRANCH)) {
        write_branch_packets(&writer, env, sample);
    } else if (sample->access.events) {
        write_access_packets(&writer, spe, sample);
    } else {
        write_packet(&writer, OP_OTHER, 0);
    }
    write_final_packet(record + SPE_RECORD_SIZE, spe);
    return true;
}
