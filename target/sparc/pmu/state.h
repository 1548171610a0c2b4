/*
 * SPARC PMUs: the state and the model description that all PMU types share
 *
 * Each PMU has one control register, PCR, and one register, PIC, that holds two
 * 32-bit counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_STATE_H
#define TARGET_SPARC_PMU_STATE_H

#include "hw/pmu/core/cpu.h"
#include "target/sparc/cpu.h"

#define ASR_PCR           16
#define ASR_PIC           17
#define ASR_DCR           18
#define ASR_CLEAR_SOFTINT 21
#define ASR_SOFTINT       22

#define PCR_PRIV BIT(0)
#define PCR_ST   BIT(1)
#define PCR_UT   BIT(2)
#define PCR_HT   BIT(3)

#define SOFTINT_PIC BIT(15)

/* The overflow interrupt, SOFTINT_PIC, has this priority level. */
#define PIC_LEVEL 15

/* The boards' TICK and STICK registers count at this frequency. */
#define SPARC_TICK_HZ 100000000

enum { PIC_LOWER, PIC_UPPER, PIC_COUNTER_COUNT };
enum { SPARC_PMU_KERNEL, SPARC_PMU_USER, SPARC_PMU_HYPERVISOR };

/**
 * SparcPmuFields: the masks of one counter's fields in PCR
 * @select: the event selector
 * @overflow: the flag that an overflow sets
 * @irq_enable: the bit that enables the overflow interrupt
 *
 * A mask is 0 if the counter has no such field.
 */
typedef struct SparcPmuFields {
    uint64_t select, overflow, irq_enable;
} SparcPmuFields;

/**
 * SparcPmuModel: the PMU of one CPU family
 * @mode_bits: those of PCR_ST, PCR_UT and PCR_HT that are implemented
 * @events: the events, by Linux's raw codes, which also encode the counters
 *          that support each event
 * @has_event_masks: the low byte of a code is a mask of events, which are
 *     summed
 * @zero_is_idle: drivers select code 0 to count nothing
 * @firmware_pcr: the value of PCR after a reset with vpmu-firmware-counter=on
 */
typedef struct SparcPmuModel {
    const char *name;
    uint64_t mode_bits;
    SparcPmuFields fields[PIC_COUNTER_COUNT];
    const PmuField *pcr_fields;
    const PmuEventCode *events;
    bool has_event_masks;
    bool zero_is_idle;
    uint64_t firmware_pcr;
    const PmuOptions *defaults;
} SparcPmuModel;

/**
 * SparcPmu: the state of one CPU's PMU
 * @unacknowledged_mask: the counters that have overflowed since SOFTINT_PIC was
 *     last clear
 * @migrated_name, @migrated_softint: the model's name and SOFTINT, in the
 *     migration stream
 */
typedef struct SparcPmu {
    PmuCpu vcpu;
    CPUSPARCState *env;
    const SparcPmuModel *model;
    uint64_t pcr;
    uint32_t unacknowledged_mask;
    uint8_t migrated_name[16];
    uint32_t migrated_softint;
} SparcPmu;

static inline SparcPmu *sparc_pmu_from_vcpu(PmuCpu *vcpu)
{
    return container_of(vcpu, SparcPmu, vcpu);
}

/* Return VER.impl if VER.manuf identifies Sun, or else 0. */
static inline unsigned sparc_get_sun_implementation(const CPUSPARCState *env)
{
    uint64_t version = env->def.iu_version;

    return version >> 48 == 0x3e ? extract64(version, 32, 16) : 0;
}

#endif
