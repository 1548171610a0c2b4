/*
 * The policy that derives guest time from host time and the vCPUs' cycles
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/clock-policy.h"

#define NS_PER_SECOND 1000000000LL

/* At this duration of a cycle, a guest still does more than serve its tick. */
#define MAX_CYCLE_NS 125

/* Cycles have their nominal duration until a measurement drifts this far. */
#define DRIFT_LIMIT_NS (2 * NS_PER_SECOND)

/* An offset from the host's time beyond this counts toward the next drift. */
#define MAX_START_OFFSET_NS (10 * NS_PER_SECOND)

/* Linux throttles sampling above 100,000 interrupts a second by default. */
#define SAMPLE_INTERVAL_NS 12500

/* At MAX_CYCLE_NS, the fewest cycles that take SAMPLE_INTERVAL_NS. */
#define MIN_SAMPLE_CYCLES (SAMPLE_INTERVAL_NS / MAX_CYCLE_NS)

/*
 * About the duration of a real handler, and short enough to be throttled.  At a
 * frequency, Linux divides by the time between its first samples.
 */
#define SHORT_SAMPLE_INTERVAL_NS 500

/* The most that one reading advances the clock in PMU_CLOCK_CRITICAL. */
#define READING_STEP_NS 10000

/* How far the time of one vCPU can differ from the clock. */
#define MAX_VCPU_SKEW_NS (NS_PER_SECOND / 1000)

static int64_t get_offset(const PmuClockPolicy *policy)
{
    return policy->time_ns - policy->host_ns;
}

/*
 * Beyond DRIFT_LIMIT_NS the duration changes with the square of the drift.  It
 * is continuous, so all the events of one multiplexing round see one duration.
 */
static double get_cycle_ns(const PmuClockPolicy *policy)
{
    double drift = (double)(get_offset(policy) - policy->start_offset_ns) /
                   DRIFT_LIMIT_NS;
    double factor = MAX(drift * drift, 1);

    return drift < 0 ? MIN(PMU_CLOCK_CYCLE_NS * factor, MAX_CYCLE_NS)
                     : PMU_CLOCK_CYCLE_NS / factor;
}

/* The offset from the host's time shrinks at half the host's rate. */
static int64_t get_slewed_time(const PmuClockPolicy *policy, int64_t host_ns)
{
    int64_t slew_ns = (host_ns - policy->host_ns) / 2;
    int64_t offset_ns = get_offset(policy);

    return host_ns + offset_ns - CLAMP(offset_ns, -slew_ns, slew_ns);
}

int64_t pmu_clock_policy_get_time(const PmuClockPolicy *policy, int64_t host_ns)
{
    int64_t elapsed_ns = host_ns - policy->host_ns;

    switch (policy->state) {
    case PMU_CLOCK_IDLE:
        return policy->time_ns + elapsed_ns;
    case PMU_CLOCK_HOST:
        return get_slewed_time(policy, host_ns);
    case PMU_CLOCK_CRITICAL:
        return MAX(policy->reading_ns, get_slewed_time(policy, host_ns) -
                                       PMU_CLOCK_STALL_TIMEOUT_NS);
    default:
        return policy->time_ns +
               MAX(elapsed_ns - PMU_CLOCK_STALL_TIMEOUT_NS, 0);
    }
}

int64_t pmu_clock_policy_read_time(PmuClockPolicy *policy, int64_t host_ns)
{
    int64_t time_ns = pmu_clock_policy_get_time(policy, host_ns);

    if (policy->state == PMU_CLOCK_CRITICAL) {
        time_ns = MIN(time_ns + READING_STEP_NS,
                      get_slewed_time(policy, host_ns));
        policy->reading_ns = time_ns;
    }
    return time_ns;
}

/* Return the guest time, with what a critical section is withholding. */
static int64_t get_released_time(const PmuClockPolicy *policy, int64_t host_ns)
{
    return policy->state == PMU_CLOCK_CRITICAL
           ? get_slewed_time(policy, host_ns)
           : pmu_clock_policy_get_time(policy, host_ns);
}

int64_t pmu_clock_policy_get_lag(const PmuClockPolicy *policy, int64_t host_ns)
{
    return MAX(host_ns - get_released_time(policy, host_ns), 0);
}

static void set_time(PmuClockPolicy *policy, int64_t time_ns, int64_t host_ns)
{
    policy->time_ns = policy->reading_ns = time_ns;
    policy->host_ns = host_ns;
}

void pmu_clock_policy_rebase(PmuClockPolicy *policy, int64_t host_ns)
{
    set_time(policy, host_ns, host_ns);
    policy->cycles_end_ns = host_ns;
    policy->start_offset_ns = 0;
}

static void enter_state(PmuClockPolicy *policy, PmuClockState state,
                        int64_t host_ns)
{
    /* A critical section that starts a counter keeps the time that it read. */
    int64_t time_ns = pmu_clock_state_is_cycle_driven(state)
                      ? pmu_clock_policy_get_time(policy, host_ns)
                      : get_released_time(policy, host_ns);

    set_time(policy, time_ns, host_ns);
    if (pmu_clock_state_is_cycle_driven(policy->state)) {
        policy->cycles_end_ns = time_ns;
    } else if (time_ns - policy->cycles_end_ns > PMU_CLOCK_MEASUREMENT_GAP_NS) {
        policy->start_offset_ns = CLAMP(get_offset(policy),
                                        -MAX_START_OFFSET_NS,
                                        MAX_START_OFFSET_NS);
    }
    policy->state = state;
}

void pmu_clock_policy_set_state(PmuClockPolicy *policy,
                                PmuClockContext *context, PmuClockState state,
                                int64_t host_ns)
{
    PmuClockState highest = PMU_CLOCK_STATE_COUNT - 1;

    policy->vcpu_count[context->state] -= context->state != PMU_CLOCK_IDLE;
    policy->vcpu_count[state] += state != PMU_CLOCK_IDLE;
    while (highest != PMU_CLOCK_IDLE && !policy->vcpu_count[highest]) {
        highest--;
    }
    if (highest != policy->state) {
        enter_state(policy, highest, host_ns);
    }
    if (!pmu_clock_state_is_cycle_driven(context->state)) {
        context->time_ns = pmu_clock_policy_get_time(policy, host_ns);
    }
    context->state = state;
}

/*
 * The clock follows the vCPU that is furthest ahead.  While any vCPU is in a
 * handler, the others accumulate their time and apply it afterwards.
 */
static void advance_vcpu(PmuClockPolicy *policy, PmuClockContext *context,
                         int64_t duration_ns, int64_t host_ns)
{
    int64_t time_ns = pmu_clock_policy_get_time(policy, host_ns);

    context->time_ns = CLAMP(context->time_ns, time_ns - MAX_VCPU_SKEW_NS,
                             time_ns + MAX_VCPU_SKEW_NS) + duration_ns;
    if (policy->state != PMU_CLOCK_HANDLER) {
        time_ns = MAX(time_ns, context->time_ns);
    }
    set_time(policy, time_ns, host_ns);
}

void pmu_clock_policy_add_cycles(PmuClockPolicy *policy,
                                 PmuClockContext *context, uint64_t cycle_count,
                                 int64_t host_ns)
{
    double cycle_ns = context->state == PMU_CLOCK_HANDLER
                      ? 0 : get_cycle_ns(policy);

    advance_vcpu(policy, context, (int64_t)(cycle_ns * (double)cycle_count),
                 host_ns);
}

/*
 * Linux must throttle a series of samples under MIN_SAMPLE_CYCLES apart, or the
 * guest would make no progress.  A single one can stand for a whole period, as
 * when PowerPC's driver restarts its counter in a tick.
 */
void pmu_clock_policy_add_sample(PmuClockPolicy *policy,
                                 PmuClockContext *context, uint64_t cycle_count,
                                 int64_t host_ns)
{
    bool is_close = cycle_count < MIN_SAMPLE_CYCLES;
    int64_t missing_ns = context->sample_ns + SAMPLE_INTERVAL_NS -
                         context->time_ns;

    if (is_close && context->was_close) {
        /* The guest must see this pass, even during another vCPU's handler. */
        pmu_clock_policy_skip_time(policy, SHORT_SAMPLE_INTERVAL_NS);
        context->time_ns += SHORT_SAMPLE_INTERVAL_NS;
    } else if (missing_ns > 0) {
        advance_vcpu(policy, context, MIN(missing_ns, SAMPLE_INTERVAL_NS),
                     host_ns);
    }
    context->sample_ns = context->time_ns;
    context->was_close = is_close;
}

void pmu_clock_policy_skip_time(PmuClockPolicy *policy, int64_t duration_ns)
{
    if (pmu_clock_state_is_cycle_driven(policy->state)) {
        policy->time_ns += duration_ns;
    }
}

uint64_t pmu_clock_policy_convert_to_cycles(const PmuClockPolicy *policy,
                                            int64_t duration_ns)
{
    return (uint64_t)((double)duration_ns / get_cycle_ns(policy)) + 1;
}
