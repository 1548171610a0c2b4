/*
 * Delivery of performance monitoring interrupts (PMIs), with fault injection
 *
 * A PMI that is delayed or repeated waits for the overflow of the delay unit, a
 * hidden unit whose single counter counts retired instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/trace.h"

/* A repeated PMI follows late enough for the first one's handler to return. */
#define REPEAT_DELAY_INSNS 20000

void pmu_cpu_deliver_pmi(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;
    PmuDelivery delivery = pmu->ops->deliver_pmi(pmu);

    PMU_NOTIFY_OBSERVERS(pmu, on_pmi, delivery);
    if (delivery == PMU_DELIVERED) {
        uint64_t number = qatomic_add_fetch(&interrupts->delivered_count, 1);

        trace_pmu_cpu_deliver(pmu->cpu->cpu_index, number);
    } else if (delivery == PMU_LOST) {
        uint64_t number = qatomic_add_fetch(&interrupts->lost_count, 1);

        trace_pmu_cpu_lose(pmu->cpu->cpu_index, number);
    }
}

/* Make the delay unit overflow after @insn_count instructions. */
static void set_delay(PmuCpu *pmu, uint32_t insn_count)
{
    PmuUnit *unit = pmu->state->interrupts.delay_unit;

    pmu_counter_write(&unit->bank.counter[0], -(uint64_t)insn_count);
    pmu_unit_update(unit, 1);
}

/*
 * Deliver the PMI whose delay has ended, and schedule its repetition if there
 * is one.  The caller has begun a transaction, because the model may change
 * event configurations during delivery.
 */
static void deliver_delayed_pmi(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;
    bool is_pending = interrupts->is_delayed || interrupts->is_repeat_pending;

    interrupts->is_repeat_pending &= interrupts->is_delayed;
    interrupts->is_delayed = false;
    set_delay(pmu, interrupts->is_repeat_pending ? REPEAT_DELAY_INSNS : 0);
    if (is_pending) {
        pmu_cpu_deliver_pmi(pmu);
    }
}

static void init_delay_unit(PmuUnit *unit, PmuCpu *first)
{
    pmu_bank_init(&unit->bank, 1, pmu_make_wrapping_format(64));
}

static PmuEventConfig get_delay_event_config(PmuUnit *unit, PmuCpu *member,
                                             unsigned index)
{
    const PmuInterrupts *interrupts = &member->state->interrupts;
    bool is_pending = interrupts->is_delayed || interrupts->is_repeat_pending;

    return (PmuEventConfig) {
        .events = is_pending ? PMU_EV(INSN) : 0,
        .levels = PMU_ALL_LEVELS,
    };
}

static void handle_delay_overflow(PmuUnit *unit, uint32_t counter_mask)
{
    deliver_delayed_pmi(pmu_unit_get_member(unit, 0));
}

static const PmuUnitOps delay_unit_ops = {
    .scope = PMU_SCOPE_THREAD,
    .size = sizeof(PmuUnit),
    .init = init_delay_unit,
    .get_event_config = get_delay_event_config,
    .overflow = handle_delay_overflow,
};

void pmu_interrupts_flush(PmuCpu *pmu)
{
    if (pmu->state->interrupts.is_delayed) {
        pmu_cpu_begin(pmu);
        deliver_delayed_pmi(pmu);
        pmu_cpu_commit(pmu);
    }
}

/*
 * Return true if PMI number @number gets a fault: either *@remaining_count is
 * nonzero, and is then decremented, or @number is a multiple of @interval.
 */
static bool should_inject_fault(uint64_t number, uint32_t interval,
                                uint32_t *remaining_count)
{
    if (*remaining_count) {
        --*remaining_count;
        return true;
    }
    return interval && number % interval == 0;
}

static uint32_t choose_skid(PmuInterrupts *interrupts)
{
    const PmuFaults *faults = &interrupts->faults;

    if (faults->skid_seed) {
        return g_rand_int(interrupts->random) % (faults->skid + 1ull);
    }
    return faults->skid;
}

static void raise_with_faults(PmuCpu *pmu, uint64_t number)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;
    const PmuFaults *faults = &interrupts->faults;
    uint32_t skid;

    if (should_inject_fault(number, faults->drop_every,
                            &interrupts->drop_next)) {
        interrupts->dropped_count++;
        trace_pmu_cpu_drop(pmu->cpu->cpu_index, number);
        return;
    }
    if (should_inject_fault(number, faults->repeat_every,
                            &interrupts->repeat_next)) {
        interrupts->is_repeat_pending = true;
    }
    /* As on hardware, a new PMI merges with one that is still skidding. */
    if (interrupts->is_delayed) {
        return;
    }

    interrupts->is_delayed = true;
    skid = choose_skid(interrupts);
    if (skid) {
        set_delay(pmu, skid);
    } else {
        deliver_delayed_pmi(pmu);
    }
}

static void raise_on_cpu(CPUState *cpu, run_on_cpu_data number)
{
    pmu_cpu_begin(cpu->pmu.vcpu);
    raise_with_faults(cpu->pmu.vcpu, number.host_ulong);
    pmu_cpu_commit(cpu->pmu.vcpu);
}

void pmu_cpu_raise_pmi(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;
    uint64_t number = qatomic_add_fetch(&interrupts->raised_count, 1);

    if (!pmu_faults_any(&interrupts->faults) && !interrupts->drop_next &&
        !interrupts->repeat_next) {
        pmu_cpu_deliver_pmi(pmu);
    } else if (pmu_cpu_is_accessible(pmu)) {
        raise_with_faults(pmu, number);
    } else {
        async_run_on_cpu(pmu->cpu, raise_on_cpu, RUN_ON_CPU_HOST_ULONG(number));
    }
}

static void raise_queued_pmi(CPUState *cpu, run_on_cpu_data unused)
{
    PmuCpu *pmu = cpu->pmu.vcpu;

    /* A reset since pmu_cpu_queue_pmi() cancels the PMI. */
    if (pmu->state->interrupts.is_queued) {
        pmu->state->interrupts.is_queued = false;
        pmu_cpu_begin(pmu);
        PMU_NOTIFY_OBSERVERS(pmu, on_queued_pmi);
        pmu_cpu_raise_pmi(pmu);
        pmu_cpu_commit(pmu);
    }
}

void pmu_cpu_queue_pmi(PmuCpu *pmu)
{
    if (!pmu->state->interrupts.is_queued) {
        pmu->state->interrupts.is_queued = true;
        async_run_on_cpu(pmu->cpu, raise_queued_pmi, RUN_ON_CPU_NULL);
    }
}

static void seed_skid_generator(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;

    g_rand_set_seed(interrupts->random,
                    interrupts->faults.skid_seed + pmu->cpu->cpu_index);
}

void pmu_interrupts_set_faults(PmuCpu *pmu, const PmuFaults *faults,
                               uint32_t drop_count, uint32_t repeat_count)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;

    interrupts->faults = *faults;
    interrupts->drop_next = drop_count;
    interrupts->repeat_next = repeat_count;
    seed_skid_generator(pmu);
}

void pmu_interrupts_reset(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;

    interrupts->is_delayed = false;
    interrupts->is_repeat_pending = false;
    interrupts->is_queued = false;
    pmu_unit_post_load(interrupts->delay_unit);
    seed_skid_generator(pmu);
}

void pmu_interrupts_init(PmuCpu *pmu)
{
    PmuInterrupts *interrupts = &pmu->state->interrupts;

    interrupts->faults = pmu->options->faults;
    interrupts->random = g_rand_new_with_seed(0);
    interrupts->delay_unit = pmu_unit_join(pmu, &delay_unit_ops);
}

void pmu_interrupts_destroy(PmuCpu *pmu)
{
    g_rand_free(pmu->state->interrupts.random);
}
