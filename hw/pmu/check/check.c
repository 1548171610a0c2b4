/*
 * The checker: an observer that applies the model-independent driver rules
 *
 * A counter state that is wrong when it persists is often legitimate briefly;
 * for example, Linux stops all counters to program one.  Each rule is therefore
 * evaluated only at the register access, overflow or handler return that shows
 * what the driver expects.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/violation.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/state.h"
#include "system/qtest.h"
#include "system/tcg.h"

/*
 * A read within this many instructions of selecting an event is not treated as
 * a measurement, because the driver may have cancelled the event.
 */
#define MIN_MEASUREMENT_INSNS 5000

/* A written counter value below this is unlikely to be a sample period. */
#define MIN_PERIOD 16

/**
 * PmuCheckState: the history of one counter that the rules need
 * @selection: the most recent PmuCounterStatus.selection
 * @is_counting: the most recent PmuCounterStatus had no stop reason
 * @has_run: the counter has counted since @selection was set
 * @selecting_pmu: the vCPU that set @selection
 * @selection_insn_count: that vCPU's instruction total when it did so
 * @start_callchain: the write that set @selection or last started the counter
 * @write_callchain: the last write to the counter's value
 * @last_read_value: the counter value that the driver read last
 * @has_period: the last written value is close to overflow
 * @may_be_unnegated: the last written value resembles a period that was not
 *     negated, and PMU_RULE_PERIOD_SIGN has not been evaluated for it
 * @overflow_pmu: the vCPU on which the counter has overflowed since that write,
 *     or NULL
 * @in_handler: @overflow_pmu has entered a PMI handler since the overflow
 */
typedef struct PmuCheckState {
    uint64_t selection;
    bool is_counting, has_run;
    const PmuCpu *selecting_pmu;
    uint64_t selection_insn_count;
    PmuCallchain start_callchain, write_callchain;
    uint64_t last_read_value;
    bool has_period, may_be_unnegated;
    const PmuCpu *overflow_pmu;
    bool in_handler;
} PmuCheckState;

/**
 * PmuChecker: the checker of one vCPU
 * @bank_states: by PmuBinding.index, a reference-counted array with the state
 *     of each counter, which the members of a unit share; NULL until first use
 * @is_write_pending: the effects of a register write have not been checked yet
 * @written_reg: the register of that write, or NULL if it is not described
 * @write_callchain: the most recent write to a register of the PMU
 */
typedef struct PmuChecker {
    PmuObserver observer;
    PmuCheckState *bank_states[PMU_MAX_BANKS];
    bool is_write_pending;
    const PmuRegister *written_reg;
    PmuCallchain write_callchain;
} PmuChecker;

static const PmuObserverOps checker_ops;

static PmuChecker *to_checker(PmuObserver *observer)
{
    return container_of(observer, PmuChecker, observer);
}

static PmuChecker *find_checker(const PmuCpu *pmu)
{
    PmuObserver *observer = pmu_observer_find(pmu, &checker_ops);

    return observer ? to_checker(observer) : NULL;
}

/* Return the states that any vCPU's checker has for @bank, or NULL. */
static PmuCheckState *find_bank_states(const PmuBank *bank)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        PmuChecker *checker = find_checker(cpu->pmu.vcpu);

        if (!checker) {
            continue;
        }
        PMU_FOREACH_BINDING(binding, cpu->pmu.vcpu) {
            PmuCheckState *states = checker->bank_states[binding->index];

            if (states && binding->config.bank == bank) {
                return states;
            }
        }
    }
    return NULL;
}

static PmuCheckState *allocate_bank_states(const PmuBank *bank)
{
    return g_rc_box_alloc0(MAX(bank->size, 1) * sizeof(PmuCheckState));
}

/* Return the state of counter @index.  For a unit, this needs the BQL. */
static PmuCheckState *get_state(PmuChecker *checker, const PmuBinding *binding,
                                unsigned index)
{
    PmuCheckState **states = &checker->bank_states[binding->index];

    if (!*states) {
        PmuCheckState *shared = find_bank_states(binding->config.bank);

        *states = shared ? g_rc_box_acquire(shared)
                         : allocate_bank_states(binding->config.bank);
    }
    return &(*states)[index];
}

static void report_counter(const PmuBinding *binding, unsigned index,
                           PmuRule rule, const PmuCallchain *callchain)
{
    if (binding->pmu->options->check) {
        pmu_report_violation_at(callchain, rule,
                                pmu_get_counter_name(binding, index),
                                PMU_NO_INDEX,
                                binding->config.bank->counter[index].value);
    }
}

/*
 * Return the longest plausible sample period of @counter.  A value is close to
 * 0 or to the overflow only if it is within this distance.
 */
static uint64_t get_max_period(const PmuCounter *counter)
{
    return MIN(counter->format.overflow_mask >> 6, INT32_MAX);
}

static uint64_t get_insn_count(const PmuCpu *pmu)
{
    return pmu->state->totals.count[PMU_EV_INSN];
}

/* Return the counters of @binding that @reg accesses.  @reg may be NULL. */
static uint32_t get_accessed_mask(const PmuBinding *binding,
                                  const PmuRegister *reg)
{
    PmuCpu *pmu = binding->pmu;

    if (!reg || reg->bank != binding->config.bank) {
        return 0;
    }
    if (reg->flags & PMU_REG_INDIRECT) {
        return reg->counters & 1u << pmu->ops->get_selected_counter(pmu);
    }
    return reg->counters;
}

/* Return true if @pmu selected the event long enough ago to expect a count. */
static bool is_count_expected(const PmuCheckState *state, const PmuCpu *pmu)
{
    return state->selecting_pmu == pmu &&
           get_insn_count(pmu) - state->selection_insn_count >=
           MIN_MEASUREMENT_INSNS;
}

/* Report a read of @reg if its counter has an event but has never run. */
static void check_read(PmuChecker *checker, const PmuRegister *reg)
{
    PmuCpu *pmu = checker->observer.pmu;

    PMU_FOREACH_VISIBLE_BINDING(binding, pmu) {
        PMU_FOREACH(index, get_accessed_mask(binding, reg)) {
            PmuCheckState *state = get_state(checker, binding, index);

            state->last_read_value = binding->config.bank->counter[index].value;
            if (state->selection && !state->has_run &&
                is_count_expected(state, pmu)) {
                PmuRule rule = binding->get_status(binding, index).rule;

                if (rule != PMU_RULE_NONE) {
                    report_counter(binding, index, rule,
                                   &state->start_callchain);
                }
            }
        }
    }
}

static void check_written_value(PmuChecker *checker, const PmuBinding *binding,
                                unsigned index)
{
    const PmuCounter *counter = &binding->config.bank->counter[index];
    PmuCheckState *state = get_state(checker, binding, index);
    uint64_t low_bits = counter->value & counter->format.overflow_mask;
    uint64_t max_period = get_max_period(counter);

    /*
     * Restart the measurement interval: perf programs and removes a group that
     * never fits at every rotation, without enabling it.
     */
    state->selection_insn_count = get_insn_count(binding->pmu);

    /* Restoring the value that was last read does not start a new period. */
    if (counter->value && counter->value == state->last_read_value) {
        return;
    }
    state->write_callchain = checker->write_callchain;
    state->has_period = pmu_counter_get_headroom(counter) < max_period;
    state->may_be_unnegated = low_bits >= MIN_PERIOD && low_bits < max_period;
    state->overflow_pmu = NULL;
    state->in_handler = false;
    if (counter->format.overflow_at &&
        low_bits >= counter->format.overflow_at) {
        report_counter(binding, index, PMU_RULE_STARTS_OVERFLOWED,
                       &state->write_callchain);
    }
}

/*
 * Update the state of counter @index from its status after a write.  Return
 * true if check_read() needs instructions to be counted for this counter.
 */
static bool check_status(PmuChecker *checker, const PmuBinding *binding,
                         unsigned index)
{
    PmuCounterStatus status = binding->get_status(binding, index);
    PmuCheckState *state = get_state(checker, binding, index);
    PmuCpu *pmu = binding->pmu;
    bool is_counting = !status.stop_reason;

    if (status.selection != state->selection) {
        state->selection = status.selection;
        state->is_counting = state->has_run = false;
        state->selecting_pmu = pmu;
        state->selection_insn_count = get_insn_count(pmu);
        state->start_callchain = checker->write_callchain;
    } else if (is_counting && !state->is_counting) {
        state->start_callchain = checker->write_callchain;
    }
    state->is_counting = is_counting;
    state->has_run |= is_counting;

    if (state->may_be_unnegated && is_counting && status.interrupts &&
        !status.allows_any_period) {
        report_counter(binding, index, PMU_RULE_PERIOD_SIGN,
                       &state->write_callchain);
    }
    state->may_be_unnegated &= !is_counting;
    return state->selection && !state->has_run && state->selecting_pmu == pmu &&
           !is_count_expected(state, pmu);
}

/* Check the counters once the last register write has taken effect. */
static void check_pending_write(PmuObserver *observer)
{
    PmuChecker *checker = to_checker(observer);
    bool needs_insn_count = false;

    if (!checker->is_write_pending) {
        return;
    }
    BQL_LOCK_GUARD();
    checker->is_write_pending = false;
    PMU_FOREACH_VISIBLE_BINDING(binding, observer->pmu) {
        PMU_FOREACH(index, get_accessed_mask(binding, checker->written_reg)) {
            check_written_value(checker, binding, index);
        }
        for (unsigned index = 0; index < binding->config.bank->size; index++) {
            needs_insn_count |= check_status(checker, binding, index);
        }
    }
    /* Under KVM, counting instructions would occupy a host counter. */
    observer->needs_insn_count = needs_insn_count &&
                                 (tcg_enabled() || qtest_enabled());
}

static void check_access(PmuObserver *observer, const PmuRegisterAccess *access)
{
    PmuChecker *checker = to_checker(observer);
    const PmuRegister *reg = access->reg;
    PmuCpu *pmu = observer->pmu;

    check_pending_write(observer);
    if (access->type == PMU_READ && reg) {
        check_read(checker, reg);
    } else if (access->type == PMU_WRITE) {
        checker->is_write_pending = true;
        checker->written_reg = reg;
        if (pmu->options->check && !(reg && (reg->flags & PMU_REG_EXTERNAL))) {
            checker->write_callchain = pmu_callchain_capture(pmu->cpu);
        }
    }
}

static void check_overflow(PmuObserver *observer, const PmuBinding *binding,
                           uint32_t counter_mask)
{
    uint32_t repeated_mask = counter_mask & binding->sampled_mask;
    PmuCpu *pmu = observer->pmu;

    if (!pmu_binding_is_visible(binding)) {
        return;
    }
    if (repeated_mask && pmu->state->requirements.in_handler) {
        pmu_cpu_report_violation(pmu, PMU_RULE_SHORT_PERIOD, "counter",
                                 binding->first_number + ctz32(repeated_mask),
                                 0);
    }
    PMU_FOREACH(index, counter_mask) {
        PmuCounterStatus status = binding->get_status(binding, index);
        PmuCheckState *state = get_state(to_checker(observer), binding, index);

        state->has_period &= !status.reloads;
        if (state->has_period && status.interrupts) {
            state->overflow_pmu = pmu;
        } else if (state->has_period && !status.cascades) {
            report_counter(binding, index, PMU_RULE_NO_INTERRUPT,
                           &state->start_callchain);
        }
        state->has_period = false;
        /* After an overflow, writing an earlier value starts a new period. */
        state->last_read_value = 0;
    }
}

static void check_reloaded(PmuChecker *checker, const PmuBinding *binding,
                           unsigned index)
{
    if (get_state(checker, binding, index)->overflow_pmu == binding->pmu) {
        report_counter(binding, index, PMU_RULE_NOT_RELOADED,
                       &checker->write_callchain);
    }
}

void pmu_cpu_check_reloaded(PmuCpu *pmu, uint32_t counter_mask)
{
    PmuChecker *checker = find_checker(pmu);

    PMU_FOREACH(index, checker ? counter_mask : 0) {
        check_reloaded(checker, pmu->state->own_binding, index);
    }
}

static void check_handler(PmuObserver *observer, bool in_handler)
{
    PmuChecker *checker = to_checker(observer);
    PmuCpu *pmu = observer->pmu;
    const PmuInterrupts *interrupts = &pmu->state->interrupts;
    /* If a PMI is outstanding, the returning handler was another one's. */
    bool is_handled = !in_handler && !pmu->ops->is_pmi_pending(pmu) &&
                      !interrupts->is_delayed && !interrupts->dropped_count;

    PMU_FOREACH_VISIBLE_BINDING(binding, pmu) {
        for (unsigned index = 0; index < binding->config.bank->size; index++) {
            PmuCheckState *state = get_state(checker, binding, index);

            if (state->overflow_pmu != pmu) {
                continue;
            }
            if (is_handled && state->in_handler) {
                PmuCounterStatus status = binding->get_status(binding, index);

                if (!status.stop_reason && status.interrupts) {
                    check_reloaded(checker, binding, index);
                }
            }
            state->in_handler = in_handler;
        }
    }
}

static void reset_bank_states(PmuObserver *observer, const PmuBinding *binding)
{
    PmuCheckState *states = to_checker(observer)->bank_states[binding->index];

    if (states) {
        memset(states, 0, binding->config.bank->size * sizeof(*states));
    }
}

static void reset_checker(PmuObserver *observer)
{
    reset_bank_states(observer, observer->pmu->state->own_binding);
    observer->needs_insn_count = false;
}

static void free_checker(PmuObserver *observer)
{
    PmuChecker *checker = to_checker(observer);

    for (unsigned i = 0; i < PMU_MAX_BANKS; i++) {
        g_clear_pointer(&checker->bank_states[i], g_rc_box_release);
    }
    g_free(checker);
}

static const PmuObserverOps checker_ops = {
    .on_access = check_access,
    .on_transaction_end = check_pending_write,
    .on_overflow = check_overflow,
    .on_handler = check_handler,
    .on_reset = reset_checker,
    .on_unit_reset = reset_bank_states,
    .finalize = free_checker,
};

void pmu_checker_attach(PmuCpu *pmu)
{
    PmuChecker *checker;

    if (find_checker(pmu)) {
        return;
    }
    checker = g_new0(PmuChecker, 1);
    /* pmu_cpu_check_reloaded() uses these states without the BQL. */
    checker->bank_states[pmu->state->own_binding->index] =
        allocate_bank_states(&pmu->bank);
    pmu_observer_attach(&checker->observer, &checker_ops, pmu);
}

const PmuCallchain *pmu_checker_get_start_callchain(const PmuBank *bank,
                                                    unsigned index)
{
    const PmuCheckState *states = find_bank_states(bank);

    return states ? &states[index].start_callchain : NULL;
}

void pmu_report_violation(CPUState *cpu, PmuRule rule, const char *name,
                          int64_t index, uint64_t value)
{
    const PmuChecker *checker = cpu ? find_checker(cpu->pmu.vcpu) : NULL;
    PmuCallchain callchain = checker && pmu_rule_is_deferred(rule)
                             ? checker->write_callchain
                             : pmu_callchain_capture(cpu);

    callchain.cpu = cpu ? cpu->cpu_index : -1;
    pmu_report_violation_at(&callchain, rule, name, index, value);
}

static void attach_if_requested(Notifier *notifier, void *data)
{
    PmuCpu *pmu = data;

    if (pmu->options->check) {
        pmu_checker_attach(pmu);
    }
}

static void register_checker(void)
{
    static Notifier notifier = { .notify = attach_if_requested };

    pmu_add_realize_notifier(&notifier);
}

type_init(register_checker)
