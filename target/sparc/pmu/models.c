/*
 * SPARC PMUs: the PCR layout and the events of each CPU family
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "models.h"
#include "state.h"
#include "hooks.h"

#define RAW(code, counters) ((code) << 16 | (counters))
#define UPPER(code) RAW(code, 1)
#define LOWER(code) RAW(code, 2)
#define BOTH(code)  RAW(code, 3)

static const PmuEventCode ultra3_events[] = {
    { BOTH(0x00), PMU_EV(CYCLE) },
    { BOTH(0x01), PMU_EV(INSN) },
    { LOWER(0x09), PMU_EV(LOAD) },
    { LOWER(0x0c), PMU_EVS_L1_MISS },
    { LOWER(0x0f), PMU_EV(LLC_LOAD_MISS) },
    { LOWER(0x14), PMU_EV(SOFTWARE) },
    { UPPER(0x08), PMU_EV(L1I_MISS) },
    { UPPER(0x09), PMU_EV(L1D_LOAD_MISS) },
    { UPPER(0x0c), PMU_EVS_LLC_MISS },
    { UPPER(0x11), PMU_EV(ITLB_MISS) },
    { UPPER(0x12), PMU_EVS_DTLB_MISS },
    { UPPER(0x1c), PMU_EV(SOFTWARE) },
    { LOWER(0x0a), PMU_EV(STORE) },
    { LOWER(0x16), PMU_TAKEN_CONDITIONAL },
    { UPPER(0x0a), PMU_EV(L1D_STORE_MISS) },
    { UPPER(0x0f), PMU_EV(LLC_FETCH_MISS) },
    { UPPER(0x1e), PMU_NOT_TAKEN },
    { LOWER(0x18), PMU_FLOPS(ADD) },
    { UPPER(0x27), PMU_FLOPS(MULTIPLY) | PMU_FLOPS(DIVIDE) },
    { 0 }
};

static const PmuEventCode ultra4_plus_events[] = {
    { BOTH(0x00), PMU_EV(CYCLE) },
    { BOTH(0x01), PMU_EV(INSN) },
    { LOWER(0x09), PMU_EV(LOAD) },
    { LOWER(0x0c), PMU_EVS_L1_MISS },
    { LOWER(0x0f), PMU_EV(LLC_LOAD_MISS) },
    { LOWER(0x14), PMU_EV(SOFTWARE) },
    { UPPER(0x08), PMU_EV(L1I_MISS) },
    { UPPER(0x09), PMU_EV(L1D_LOAD_MISS) },
    { UPPER(0x0c), PMU_EVS_LLC_MISS },
    { UPPER(0x11), PMU_EV(ITLB_MISS) },
    { UPPER(0x12), PMU_EVS_DTLB_MISS },
    { UPPER(0x1c), PMU_EV(SOFTWARE) },
    { LOWER(0x16), PMU_NOT_TAKEN },
    { LOWER(0x1f), PMU_EV(LLC_STORE_MISS) },
    { LOWER(0x2b), PMU_EV(L1D_STORE_MISS) },
    { LOWER(0x2e), PMU_EV(LLC_FETCH_MISS) },
    { UPPER(0x03), PMU_EV(STORE) },
    { UPPER(0x15), PMU_EV(RETURN_MISS) },
    { UPPER(0x1e), PMU_TAKEN_CONDITIONAL },
    { LOWER(0x18), PMU_FLOPS(ADD) },
    { UPPER(0x27), PMU_FLOPS(MULTIPLY) | PMU_FLOPS(DIVIDE) },
    { 0 }
};

static const PmuEventCode niagara1_events[] = {
    { UPPER(0), PMU_EV(INSN) },
    { LOWER(2), PMU_EV(L1I_MISS) },
    { LOWER(3), PMU_EV(L1D_LOAD_MISS) },
    { LOWER(4), PMU_EV(ITLB_MISS) },
    { LOWER(5), PMU_EVS_DTLB_MISS },
    { LOWER(6), PMU_EV(LLC_FETCH_MISS) },
    { LOWER(7), PMU_EV(LLC_LOAD_MISS) },
    { LOWER(1), PMU_EV(FLOAT_INSN) },
    { 0 }
};

static const PmuEventCode niagara2_events[] = {
    { BOTH(0x201), PMU_EV(BRANCH) },
    { BOTH(0x202), PMU_EV(TAKEN) },
    { BOTH(0x208), PMU_EV(LOAD) },
    { BOTH(0x210), PMU_EV(STORE) },
    { BOTH(0x220), PMU_EV(SOFTWARE) },
    { BOTH(0x2ff), PMU_EV(INSN) },
    { BOTH(0x301), PMU_EV(L1I_MISS) },
    { BOTH(0x302), PMU_EV(L1D_LOAD_MISS) },
    { BOTH(0x310), PMU_EV(LLC_FETCH_MISS) },
    { BOTH(0x320), PMU_EV(LLC_LOAD_MISS) },
    { BOTH(0xb04), PMU_EV(ITLB_MISS) },
    { BOTH(0xb08), PMU_EVS_DTLB_MISS },
    { BOTH(0x204), PMU_EV(FLOAT_INSN) | PMU_EV(VECTOR_INSN) },
    { 0 }
};

static const PmuOptions ultra3_defaults = {
    .hz = SPARC_TICK_HZ, .line_size = 32,
    .l1i = { 32 * KiB, 4 }, .l1d = { 64 * KiB, 4 }, .llc = { 1 * MiB, 4 },
    .itlb = { 128, 2 }, .dtlb = { 512, 2 },
};

static const PmuOptions niagara_defaults = {
    .hz = SPARC_TICK_HZ, .line_size = 32,
    .l1i = { 16 * KiB, 4 }, .l1d = { 8 * KiB, 4 }, .llc = { 3 * MiB, 12 },
    .itlb = { 64, 64 }, .dtlb = { 64, 64 },
};

static const PmuField ultra3_pcr_fields[] = {
    { "PRIV", 0, 1 }, { "ST", 1, 1 }, { "UT", 2, 1 }, { "SL", 4, 6 },
    { "SU", 11, 6 }, { }
};

static const PmuField niagara1_pcr_fields[] = {
    { "PRIV", 0, 1 }, { "ST", 1, 1 }, { "UT", 2, 1 }, { "SL", 4, 3 },
    { "OVFL", 8, 1 }, { "OVFH", 9, 1 }, { }
};

static const PmuField niagara2_pcr_fields[] = {
    { "PRIV", 0, 1 }, { "ST", 1, 1 }, { "UT", 2, 1 }, { "HT", 3, 1 },
    { "TOE", 4, 2 }, { "MASK0", 6, 8 }, { "SL0", 14, 4 }, { "OV0", 18, 1 },
    { "MASK1", 19, 8 }, { "SL1", 27, 4 }, { "OV1", 31, 1 }, { }
};

#define ULTRA3_LAYOUT                                                   \
    .mode_bits = PCR_ST | PCR_UT,                                       \
    .fields = { { MAKE_64BIT_MASK(4, 6) }, { MAKE_64BIT_MASK(11, 6) } },\
    .pcr_fields = ultra3_pcr_fields,                                    \
    .firmware_pcr = PCR_ST | PCR_UT,                                    \
    .defaults = &ultra3_defaults

static const SparcPmuModel ultra3 = {
    .name = "ultra3", .events = ultra3_events, ULTRA3_LAYOUT,
};

static const SparcPmuModel ultra4_plus = {
    .name = "ultra4+", .events = ultra4_plus_events, ULTRA3_LAYOUT,
};

static const SparcPmuModel niagara1 = {
    .name = "niagara1",
    .mode_bits = PCR_ST | PCR_UT,
    .fields = { { MAKE_64BIT_MASK(4, 3), BIT(8) }, { 0, BIT(9) } },
    .pcr_fields = niagara1_pcr_fields,
    .events = niagara1_events,
    .zero_is_idle = true,
    .firmware_pcr = PCR_ST | PCR_UT,
    .defaults = &niagara_defaults,
};

static const SparcPmuModel niagara2 = {
    .name = "niagara2",
    .mode_bits = PCR_ST | PCR_UT | PCR_HT,
    .fields = { { MAKE_64BIT_MASK(6, 12), BIT(18), BIT(4) },
                { MAKE_64BIT_MASK(19, 12), BIT(31), BIT(5) } },
    .pcr_fields = niagara2_pcr_fields,
    .events = niagara2_events,
    .has_event_masks = true,
    .zero_is_idle = true,
    .firmware_pcr = PCR_ST | PCR_UT | 0x2ff << 19,
    .defaults = &niagara_defaults,
};

const SparcPmuModel *sparc_pmu_find_model(const CPUSPARCState *env)
{
    switch (sparc_get_sun_implementation(env)) {
    case 0x19:
        return &ultra4_plus;
    case 0x23:
        return &niagara1;
    case 0x24:
        return &niagara2;
    default:
        return sparc_is_ultra3(env) ? &ultra3 : NULL;
    }
}

static const PmuEventCode *find_event_code(const SparcPmuModel *model,
                                           unsigned counter, unsigned code)
{
    uint64_t counter_code = counter == PIC_UPPER ? UPPER(code) : LOWER(code);

    return pmu_event_find_code(model->events, counter_code) ?:
           pmu_event_find_code(model->events, BOTH(code));
}

static bool decode_event_mask(const SparcPmuModel *model, unsigned counter,
                              unsigned code, PmuEventConfig *filter)
{
    PmuEventSet events = 0;

    PMU_FOREACH(bit, code & 0xff) {
        const PmuEventCode *event = find_event_code(model, counter,
                                                    (code & ~0xff) | 1 << bit);

        if (!event) {
            return false;
        }
        events |= event->events;
    }
    /* An instruction that matches two bits of the mask counts only once. */
    filter->events = events & PMU_EV(BRANCH) ? events & ~PMU_EV(TAKEN) : events;
    return true;
}

bool sparc_pmu_find_event(const SparcPmuModel *model, unsigned counter,
                          unsigned code, PmuEventConfig *filter)
{
    const PmuEventCode *event = find_event_code(model, counter, code);

    if (event) {
        filter->events = event->events;
        filter->minus = event->minus;
        return true;
    }
    if (!code) {
        return model->zero_is_idle;
    }
    return model->has_event_masks &&
           decode_event_mask(model, counter, code, filter);
}
