/*
 * Deriving events from a target's description of an arithmetic instruction
 *
 * Each event in the tables of this file is for single precision, and the next
 * value of PmuEvent is the same event for double precision.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu/gen/context.h"

/* The operations on a scalable vector are counted for this many of its bits. */
#define GRANULE_BITS 128

static const PmuEvent flop_events[] = {
    [PMU_OP_ADD] = PMU_EV_SINGLE_ADD_FLOP,
    [PMU_OP_MULTIPLY] = PMU_EV_SINGLE_MULTIPLY_FLOP,
    [PMU_OP_DIVIDE] = PMU_EV_SINGLE_DIVIDE_FLOP,
    [PMU_OP_FUSED] = PMU_EV_SINGLE_FUSED_FLOP,
};

/**
 * WidthEvents: the events that count floating-point instructions of one width
 * @any: the event for any operation
 * @fused: the additional event for a fused multiply-add
 */
typedef struct WidthEvents {
    PmuEvent any;
    PmuEvent fused;
} WidthEvents;

static WidthEvents get_width_events(unsigned width)
{
    if (width == PMU_SCALAR) {
        return (WidthEvents) { PMU_EV_SCALAR_SINGLE,
                               PMU_EV_FUSED_SCALAR_SINGLE };
    }
    if (width == PMU_SCALABLE || width > GRANULE_BITS) {
        return (WidthEvents) { PMU_EV_WIDE_SINGLE, PMU_EV_FUSED_WIDE_SINGLE };
    }
    return (WidthEvents) { PMU_EV_VECTOR_SINGLE, PMU_EV_FUSED_VECTOR_SINGLE };
}

/* Return the number of floating-point operations that @insn performs. */
static unsigned count_flops(PmuArithmetic insn)
{
    unsigned bits = insn.width == PMU_SCALAR ? insn.precision :
                    insn.width == PMU_SCALABLE ? GRANULE_BITS : insn.width;

    return MAX(bits / insn.precision, 1) << (insn.operation == PMU_OP_FUSED);
}

/* Return the events that count @insn once, by its width and precision. */
static PmuEventSet get_float_insn_events(PmuArithmetic insn)
{
    WidthEvents events = get_width_events(insn.width);
    bool is_double = insn.precision == 64;
    bool is_fused = insn.operation == PMU_OP_FUSED;

    if (insn.precision != 32 && !is_double) {
        return insn.precision < 32 ? PMU_EV(HALF) : PMU_EV(EXTENDED);
    }
    return PMU_EV_BIT(events.any + is_double) |
           (is_fused ? PMU_EV_BIT(events.fused + is_double) : 0);
}

void pmu_gen_arithmetic(DisasContextBase *db, PmuArithmetic insn)
{
    if (!pmu_gen_has_feature(db, PMU_INSTR_ARITHMETIC)) {
        return;
    }
    pmu_gen_add_events(db, insn.family ? PMU_EV_BIT(insn.family) : 0);
    if (insn.operation == PMU_OP_NONE) {
        return;
    }

    pmu_gen_add_events(db, get_float_insn_events(insn));
    if (insn.operation == PMU_OP_DIVIDE) {
        pmu_gen_add_events(db, PMU_EV(FLOAT_DIVIDE));
    }
    if (insn.width == PMU_SCALABLE) {
        pmu_gen_set_event_increment(db, PMU_EV_SCALABLE_FLOP,
                                    count_flops(insn));
    } else if (insn.precision < 32) {
        pmu_gen_set_event_increment(db, PMU_EV_HALF_FLOP, count_flops(insn));
    } else if (insn.precision <= 64) {
        PmuEvent event = flop_events[insn.operation] + (insn.precision == 64);

        pmu_gen_set_event_increment(db, event, count_flops(insn));
    }
}

void pmu_gen_match_arithmetic(DisasContextBase *db,
                              const PmuInsnPattern *patterns, uint32_t opcode)
{
    if (pmu_gen_has_feature(db, PMU_INSTR_ARITHMETIC)) {
        const PmuInsnPattern *pattern = patterns;

        while ((opcode & pattern->mask) != pattern->bits) {
            pattern++;
        }
        pmu_gen_arithmetic(db, pattern->arithmetic);
    }
}
