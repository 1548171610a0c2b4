/*
 * The mapping from one vCPU's events to the counters of a bank
 *
 * Several vCPUs may contribute to one bank, each with its own PmuBankConfig.
 * This module also computes the headroom: the number of events that can occur
 * before a counter overflows.  With that, a backend can count in batches and
 * still stop at the instruction that causes the overflow.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_BANK_CONFIG_H
#define HW_PMU_CORE_BANK_CONFIG_H

#include "hw/pmu/core/counter.h"
#include "hw/pmu/core/events.h"

/**
 * PmuEventConfig: what one counter counts; all zeroes stops the counter
 * @events: the events whose counts are added
 * @minus: the events whose counts are subtracted; no instruction may cause more
 *     of these than of @events
 * @levels: the mask of the privilege levels at which the counter counts
 * @slots: for top-down analysis, the increment per event; otherwise 0.  While
 *     such a counter runs, cycles include the stall penalties.
 * @has_selection: the guest has selected an event, even if @events is empty
 *     because that event is unsupported or never occurs
 */
typedef struct PmuEventConfig {
    PmuEventSet events;
    PmuEventSet minus;
    uint8_t levels;
    uint8_t slots;
    bool has_selection;
} PmuEventConfig;

/* Return true if @a and @b produce the same counts. */
static inline bool pmu_event_config_equal(const PmuEventConfig *a,
                                          const PmuEventConfig *b)
{
    return a->events == b->events && a->minus == b->minus &&
           a->levels == b->levels && a->slots == b->slots;
}

/* Return true if @config enables its counter, even if it can never count. */
static inline bool pmu_event_config_is_enabled(const PmuEventConfig *config)
{
    return config->levels && (config->events || config->has_selection);
}

/* A number of occurrences for each event. */
typedef struct PmuEventCounts {
    uint64_t count[PMU_EV__MAX];
} PmuEventCounts;

/**
 * PmuBankConfig: one vCPU's event configurations for the counters of @bank
 * @shared: other threads also use @bank, so the BQL protects it
 * @running: the mask of the counters that have at least one event and level
 * @frozen: the mask of the running counters that temporarily do not count
 * @top_down: the mask of the running counters that have PmuEventConfig.slots
 * @overflowed: the mask of the counters whose overflow has not been handled
 * @selected: the events that any running counter adds or subtracts
 */
typedef struct PmuBankConfig {
    PmuBank *bank;
    bool shared;
    uint32_t running;
    uint32_t frozen;
    uint32_t top_down;
    uint32_t overflowed;
    PmuEventSet selected;
    PmuEventConfig event_config[PMU_MAX_COUNTERS];
} PmuBankConfig;

/* Set what counter @index counts, and update the masks of @config. */
void pmu_bank_set_event_config(PmuBankConfig *config, unsigned index,
                               PmuEventConfig event_config);

/* Return the mask of the counters that count any of @events at @level. */
uint32_t pmu_bank_get_counting_mask(const PmuBankConfig *config, unsigned level,
                                    PmuEventSet events);

/* Add @counts to the counters that select them at privilege level @level. */
void pmu_bank_add_events(PmuBankConfig *config, unsigned level,
                         const PmuEventCounts *counts);

/* Add @count to counter @index, regardless of its event configuration. */
void pmu_bank_add_count(PmuBankConfig *config, unsigned index, uint64_t count);

/* Return how often @event alone can occur at @level without an overflow. */
uint64_t pmu_bank_get_headroom(const PmuBankConfig *config, unsigned level,
                               PmuEvent event);

/**
 * PmuHeadroomHint: how a backend wants a counter's headroom to be divided
 * @events: the events that the backend produces
 * @unlikely: the subset of @events that needs only a small share
 * @level: the current privilege level, which gets the largest share
 */
typedef struct PmuHeadroomHint {
    PmuEventSet events;
    PmuEventSet unlikely;
    unsigned level;
} PmuHeadroomHint;

/*
 * Reduce @headroom, for each level and each event in @hint, so that no counter
 * of the bank overflows even if every entry is consumed completely.
 */
void pmu_bank_limit_headroom(const PmuBankConfig *config,
                             const PmuHeadroomHint *hint,
                             PmuEventCounts headroom[PMU_LEVELS]);

/*
 * One @event of an instruction, which occurs @increment times.  An array of
 * these describes straight-line code; each instruction starts with PMU_EV_INSN.
 */
typedef struct PmuInsnEvent {
    uint8_t event;
    uint8_t increment;
} PmuInsnEvent;

/*
 * Return how many of the instructions that the @count entries of @events
 * describe can execute at @level without an overflow, or UINT_MAX if all can.
 */
unsigned pmu_bank_count_safe_insns(const PmuBankConfig *config, unsigned level,
                                   const PmuInsnEvent *events, unsigned count);

#endif
