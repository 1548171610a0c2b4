/*
 * The mapping from one vCPU's events to the counters of a bank
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/bank-config.h"

/*
 * A counter reserves 1/RESERVE_DIVISOR of its headroom for each level other
 * than the current one, and for unlikely events.  A larger reserve needs more
 * budget refills before an overflow; a smaller one needs more after the level
 * changes.
 */
#define RESERVE_DIVISOR 32

void pmu_bank_set_event_config(PmuBankConfig *config, unsigned index,
                               PmuEventConfig event_config)
{
    assert(index < config->bank->size);
    config->event_config[index] = event_config;

    config->running &= ~(1u << index);
    if (event_config.events && event_config.levels) {
        config->running |= 1u << index;
    }
    config->selected = config->top_down = 0;
    PMU_FOREACH(i, config->running) {
        const PmuEventConfig *other = &config->event_config[i];

        config->top_down |= other->slots ? 1u << i : 0;
        config->selected |= other->events | other->minus;
    }
}

/* Return the mask of the counters that are running and not frozen. */
static uint32_t get_active_mask(const PmuBankConfig *config)
{
    return config->running & ~config->frozen;
}

/* Return the amount that one event adds to counter @index. */
static unsigned get_increment(const PmuBankConfig *config, unsigned index)
{
    return MAX(config->event_config[index].slots, 1);
}

/* Return how many events counter @index can count without an overflow. */
static uint64_t get_event_headroom(const PmuBankConfig *config, unsigned index)
{
    return pmu_counter_get_headroom(&config->bank->counter[index]) /
           get_increment(config, index);
}

uint32_t pmu_bank_get_counting_mask(const PmuBankConfig *config, unsigned level,
                                    PmuEventSet events)
{
    uint32_t counter_mask = 0;

    PMU_FOREACH(i, get_active_mask(config)) {
        const PmuEventConfig *event_config = &config->event_config[i];

        if ((event_config->levels & (1u << level)) &&
            (event_config->events & events)) {
            counter_mask |= 1u << i;
        }
    }
    return counter_mask;
}

static uint64_t sum_counts(const PmuEventCounts *counts, PmuEventSet events)
{
    uint64_t sum = 0;

    PMU_FOREACH_EVENT(event, events) {
        sum += counts->count[event];
    }
    return sum;
}

void pmu_bank_add_count(PmuBankConfig *config, unsigned index, uint64_t count)
{
    if (pmu_counter_add(&config->bank->counter[index], count)) {
        config->overflowed |= 1u << index;
    }
}

void pmu_bank_add_events(PmuBankConfig *config, unsigned level,
                         const PmuEventCounts *counts)
{
    PMU_FOREACH(i, pmu_bank_get_counting_mask(config, level, PMU_EVS_ALL)) {
        uint64_t count = sum_counts(counts, config->event_config[i].events);

        /* Injected counts can be inconsistent; never decrement a counter. */
        count -= MIN(count, sum_counts(counts, config->event_config[i].minus));
        pmu_bank_add_count(config, i, count * get_increment(config, i));
    }
}

uint64_t pmu_bank_get_headroom(const PmuBankConfig *config, unsigned level,
                               PmuEvent event)
{
    uint32_t counter_mask = pmu_bank_get_counting_mask(config, level,
                                                       PMU_EV_BIT(event));
    uint64_t headroom = UINT64_MAX;

    PMU_FOREACH(i, counter_mask) {
        headroom = MIN(headroom, get_event_headroom(config, i));
    }
    return headroom;
}

/*
 * Divide @total, the headroom of one counter, among the events and levels of
 * @config, and reduce each entry of @headroom to its share.  The likely events
 * at the current level get large shares, and all others get small ones.
 */
static void divide_headroom(const PmuEventConfig *config, uint64_t total,
                            const PmuHeadroomHint *hint,
                            PmuEventCounts headroom[PMU_LEVELS])
{
    PmuEventSet events = config->events & hint->events;
    PmuEventSet likely_events = events & ~hint->unlikely;
    unsigned share_count, large_count;
    uint64_t small_share, large_share;

    if (!events) {
        return;
    }
    share_count = pmu_events_count(events) * __builtin_popcount(config->levels);
    large_count = config->levels >> hint->level & 1
                  ? pmu_events_count(likely_events) : 0;
    small_share = total / RESERVE_DIVISOR / pmu_events_count(events);
    large_share = (total - small_share * (share_count - large_count)) /
                  MAX(large_count, 1);

    PMU_FOREACH(level, config->levels) {
        PMU_FOREACH_EVENT(event, events) {
            uint64_t *count = &headroom[level].count[event];
            bool is_large = level == hint->level &&
                            (likely_events & PMU_EV_BIT(event));

            *count = MIN(*count, is_large ? large_share : small_share);
        }
    }
}

void pmu_bank_limit_headroom(const PmuBankConfig *config,
                             const PmuHeadroomHint *hint,
                             PmuEventCounts headroom[PMU_LEVELS])
{
    PMU_FOREACH(i, get_active_mask(config)) {
        divide_headroom(&config->event_config[i], get_event_headroom(config, i),
                        hint, headroom);
    }
}

/*
 * Return how many whole instructions of @events cause at most @headroom of the
 * @selected events, or UINT_MAX if all do.  PmuEventConfig.minus is ignored,
 * because @events is an upper bound: a branch that is not taken causes fewer.
 */
static unsigned count_insns_within(uint64_t headroom, PmuEventSet selected,
                                   const PmuInsnEvent *events, unsigned count)
{
    unsigned started_count = 0;

    for (unsigned i = 0; i < count; i++) {
        started_count += events[i].event == PMU_EV_INSN;
        if (selected & PMU_EV_BIT(events[i].event)) {
            if (events[i].increment > headroom) {
                return started_count - 1;
            }
            headroom -= events[i].increment;
        }
    }
    return UINT_MAX;
}

unsigned pmu_bank_count_safe_insns(const PmuBankConfig *config, unsigned level,
                                   const PmuInsnEvent *events, unsigned count)
{
    unsigned safe_count = UINT_MAX;

    PMU_FOREACH(i, pmu_bank_get_counting_mask(config, level, PMU_EVS_EXACT)) {
        unsigned insn_count = count_insns_within(get_event_headroom(config, i),
                                                 config->event_config[i].events,
                                                 events, count);

        safe_count = MIN(safe_count, insn_count);
    }
    return safe_count;
}
