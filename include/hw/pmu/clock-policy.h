/*
 * The policy that derives guest time from host time and the vCPUs' cycles
 *
 * docs/reference/time.md states the rule and its reasons.  This module is only
 * the state
 * machine: callers pass in the host's time, and serialize their calls.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CLOCK_POLICY_H
#define HW_PMU_CLOCK_POLICY_H

/* The nominal duration of a cycle.  It equals that of -icount shift=2. */
#define PMU_CLOCK_CYCLE_NS 4

/*
 * Two rotations of Linux's multiplexing at HZ=100.  Counters that start after
 * a longer pause belong to a new measurement.
 */
#define PMU_CLOCK_MEASUREMENT_GAP_NS 20'000'000

/* The host time for which a vCPU can hold the clock without making progress. */
#define PMU_CLOCK_STALL_TIMEOUT_NS 250'000'000

/*
 * The state of one vCPU.  The clock is in the highest state of any vCPU, which
 * determines how it advances.
 */
typedef enum PmuClockState {
    /* Halted or stopped: at the host's rate. */
    PMU_CLOCK_IDLE,
    /* Running: at the host's rate, slewed toward the host's time. */
    PMU_CLOCK_HOST,
    /* Interrupts are disabled: the same, but a short step for each reading. */
    PMU_CLOCK_CRITICAL,
    /* A counter is running: with the vCPU's cycles. */
    PMU_CLOCK_CYCLES,
    /* In the handler of an overflow: not at all. */
    PMU_CLOCK_HANDLER,
    PMU_CLOCK_STATE_COUNT,
} PmuClockState;

/**
 * PmuClockContext: the policy's state for one vCPU; all zeroes initially
 * @time_ns: the guest time that this vCPU's own cycles have reached
 * @sample_ns: @time_ns at its previous overflow interrupt
 * @was_close: that interrupt came under 100 cycles after the one before
 */
typedef struct PmuClockContext {
    PmuClockState state;
    int64_t time_ns;
    int64_t sample_ns;
    bool was_close;
} PmuClockContext;

/**
 * PmuClockPolicy: the state of a machine's clock; all zeroes initially
 * @vcpu_count: the number of vCPUs in each state other than PMU_CLOCK_IDLE
 * @time_ns, @host_ns: the guest's and the host's time at the last update
 * @reading_ns: in PMU_CLOCK_CRITICAL, the time that a vCPU last read
 * @cycles_end_ns: the guest time at which cycles last stopped driving the clock
 * @start_offset_ns: guest minus host time at the start of the measurement
 */
typedef struct PmuClockPolicy {
    PmuClockState state;
    unsigned vcpu_count[PMU_CLOCK_STATE_COUNT];
    int64_t time_ns, host_ns;
    int64_t reading_ns;
    int64_t cycles_end_ns;
    int64_t start_offset_ns;
} PmuClockPolicy;

static inline bool pmu_clock_state_is_cycle_driven(PmuClockState state)
{
    return state >= PMU_CLOCK_CYCLES;
}

/* Set the guest time to @host_ns, and keep the vCPUs' states. */
void pmu_clock_policy_rebase(PmuClockPolicy *policy, int64_t host_ns);

/* Return the guest time at @host_ns, for a reader that is not a vCPU. */
int64_t pmu_clock_policy_get_time(const PmuClockPolicy *policy,
                                  int64_t host_ns);

/* Return the guest time for a vCPU.  In PMU_CLOCK_CRITICAL this advances it. */
int64_t pmu_clock_policy_read_time(PmuClockPolicy *policy, int64_t host_ns);

/* Return how far guest time is behind @host_ns outside critical sections. */
int64_t pmu_clock_policy_get_lag(const PmuClockPolicy *policy, int64_t host_ns);

void pmu_clock_policy_set_state(PmuClockPolicy *policy,
                                PmuClockContext *context, PmuClockState state,
                                int64_t host_ns);

/* The vCPU of @context, in a cycle-driven state, ran @cycle_count cycles. */
void pmu_clock_policy_add_cycles(PmuClockPolicy *policy,
                                 PmuClockContext *context, uint64_t cycle_count,
                                 int64_t host_ns);

/*
 * The vCPU of @context is about to enter PMU_CLOCK_HANDLER, @cycle_count cycles
 * after it last left that state.  Keep the two samples apart in guest time.
 */
void pmu_clock_policy_add_sample(PmuClockPolicy *policy,
                                 PmuClockContext *context, uint64_t cycle_count,
                                 int64_t host_ns);

/* Advance a cycle-driven clock by @duration_ns, even during a handler. */
void pmu_clock_policy_skip_time(PmuClockPolicy *policy, int64_t duration_ns);

/* Return the number of cycles that take at least @duration_ns at present. */
uint64_t pmu_clock_policy_convert_to_cycles(const PmuClockPolicy *policy,
                                            int64_t duration_ns);

#endif
