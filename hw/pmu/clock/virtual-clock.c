/*
 * QEMU's virtual clock, under the clock policy
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/accel-cpu-ops.h"
#include "exec/icount.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qemu/main-loop.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "hw/core/cpu.h"
#include "hw/core/qdev.h"
#include "hw/pmu/clock-hooks.h"
#include "hw/pmu/tsc.h"
#include "hw/pmu/virtual-clock.h"
#include "system/cpu-timers.h"
#include "system/runstate.h"
#include "hw/pmu/trace.h"

/*
 * A timer this close expires at once, even during a handler.  Linux on PowerPC
 * raises an overflow's signal by setting the decrementer to 1.
 */
#define TIMER_SLACK_NS 100

/**
 * VirtualClock:
 * @sequence, @lock: protect @policy, @is_running and @bias_ns
 * @bias_ns: added to cpu_get_clock() to give the policy its host time.  Each
 *           stop of the machine moves the policy's offset here.
 * @stall_timer: runs the timers if the vCPUs that drive the clock do not
 */
typedef struct VirtualClock {
    QemuSeqLock sequence;
    QemuSpin lock;
    PmuClockPolicy policy;
    bool is_running;
    int64_t bias_ns;
    QEMUTimer *stall_timer;
    bool has_loaded_subsection;
} VirtualClock;

static VirtualClock virtual_clock;

static bool is_initialized(void)
{
    return virtual_clock.stall_timer;
}

static int64_t get_host_ns(void)
{
    return cpu_get_clock() + virtual_clock.bias_ns;
}

static void lock_clock(void)
{
    seqlock_write_lock(&virtual_clock.sequence, &virtual_clock.lock);
}

static void unlock_clock(void)
{
    seqlock_write_unlock(&virtual_clock.sequence, &virtual_clock.lock);
}

static int64_t get_time(void)
{
    unsigned sequence;
    int64_t time_ns;

    do {
        sequence = seqlock_read_begin(&virtual_clock.sequence);
        time_ns = get_host_ns();
        if (virtual_clock.is_running) {
            time_ns = pmu_clock_policy_get_time(&virtual_clock.policy, time_ns);
        }
    } while (seqlock_read_retry(&virtual_clock.sequence, sequence));
    return time_ns;
}

/* Return the clock of the calling thread's vCPU, if that is running code. */
static PmuVcpuClock *get_current_vcpu_clock(void)
{
    return current_cpu && current_cpu->running ? current_cpu->pmu.clock : NULL;
}

static int64_t read_virtual_clock(void)
{
    PmuVcpuClock *clock = get_current_vcpu_clock();
    int64_t time_ns;

    if (clock) {
        clock->before_read(current_cpu);
    }
    if (!clock ||
        qatomic_read(&virtual_clock.policy.state) != PMU_CLOCK_CRITICAL) {
        return get_time();
    }
    lock_clock();
    time_ns = pmu_clock_policy_read_time(&virtual_clock.policy, get_host_ns());
    unlock_clock();
    return time_ns;
}

int64_t pmu_virtual_clock_get_lag_ns(void)
{
    unsigned sequence;
    int64_t lag_ns;

    do {
        sequence = seqlock_read_begin(&virtual_clock.sequence);
        lag_ns = pmu_clock_policy_get_lag(&virtual_clock.policy, get_host_ns());
    } while (seqlock_read_retry(&virtual_clock.sequence, sequence));
    return lag_ns;
}

static void arm_stall_timer(void)
{
    if (!timer_pending(virtual_clock.stall_timer)) {
        timer_mod_ns(virtual_clock.stall_timer,
                     get_clock() + PMU_CLOCK_STALL_TIMEOUT_NS);
    }
}

static void handle_stall_timer(void *unused)
{
    /* Pairs with the barrier in pmu_virtual_clock_set_state(). */
    smp_mb();
    if (qatomic_read(&pmu_virtual_clock_is_cycle_driven)) {
        qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
        arm_stall_timer();
    }
}

void pmu_virtual_clock_set_state(PmuVcpuClock *clock, PmuClockState state)
{
    PmuClockPolicy *policy = &virtual_clock.policy;
    bool was_cycle_driven, is_cycle_driven;
    int64_t offset_ns;

    lock_clock();
    was_cycle_driven = pmu_virtual_clock_is_cycle_driven;
    pmu_clock_policy_set_state(policy, &clock->context, state, get_host_ns());
    is_cycle_driven = pmu_clock_state_is_cycle_driven(policy->state);
    qatomic_set(&pmu_virtual_clock_is_cycle_driven, is_cycle_driven);
    offset_ns = policy->time_ns - policy->host_ns;
    unlock_clock();

    if (is_cycle_driven == was_cycle_driven) {
        return;
    }
    trace_pmu_virtual_clock_switch(is_cycle_driven, offset_ns);
    if (is_cycle_driven) {
        /* Pairs with the barrier in handle_stall_timer(). */
        smp_mb();
        arm_stall_timer();
    } else {
        /* The main loop's timeout does not include the virtual timers yet. */
        qemu_clock_notify(QEMU_CLOCK_VIRTUAL);
    }
}

void pmu_virtual_clock_add_cycles(PmuVcpuClock *clock, uint64_t cycle_count)
{
    lock_clock();
    pmu_clock_policy_add_cycles(&virtual_clock.policy, &clock->context,
                                cycle_count, get_host_ns());
    unlock_clock();
}

void pmu_virtual_clock_add_sample(PmuVcpuClock *clock, uint64_t cycle_count)
{
    lock_clock();
    pmu_clock_policy_add_sample(&virtual_clock.policy, &clock->context,
                                cycle_count, get_host_ns());
    unlock_clock();
}

/* Return the time until the earliest timer, limited to one second. */
static int64_t get_timer_delay_ns(void)
{
    return qemu_soonest_timeout(
        qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL, QEMU_TIMER_ATTR_ALL),
        NANOSECONDS_PER_SECOND);
}

static void run_timers(CPUState *cpu, run_on_cpu_data unused)
{
    int64_t delay_ns = get_timer_delay_ns();

    if (delay_ns <= TIMER_SLACK_NS) {
        lock_clock();
        pmu_clock_policy_skip_time(&virtual_clock.policy, delay_ns);
        unlock_clock();
    }
    qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
    /* A timer that is still due belongs to an I/O thread. */
    if (!get_timer_delay_ns()) {
        qemu_clock_notify(QEMU_CLOCK_VIRTUAL);
    }
    cpu->pmu.clock->has_queued_timers = false;
}

uint64_t pmu_virtual_clock_poll_timers(CPUState *cpu)
{
    PmuVcpuClock *clock = cpu->pmu.clock;
    int64_t delay_ns = get_timer_delay_ns();
    uint64_t cycle_count;
    unsigned sequence;

    if (delay_ns <= TIMER_SLACK_NS) {
        if (!clock->has_queued_timers) {
            clock->has_queued_timers = true;
            async_run_on_cpu(cpu, run_timers, RUN_ON_CPU_NULL);
        }
        return 0;
    }
    do {
        sequence = seqlock_read_begin(&virtual_clock.sequence);
        cycle_count = pmu_clock_policy_convert_to_cycles(&virtual_clock.policy,
                                                         delay_ns);
    } while (seqlock_read_retry(&virtual_clock.sequence, sequence));
    return cycle_count;
}

void pmu_virtual_clock_notify_timer(void)
{
    PmuVcpuClock *clock = get_current_vcpu_clock();

    if (clock) {
        clock->after_timer_change(current_cpu);
    }
}

static void handle_run_state_change(void *unused, bool running, RunState state)
{
    PmuClockPolicy *policy = &virtual_clock.policy;

    lock_clock();
    if (virtual_clock.is_running) {
        int64_t host_ns = get_host_ns();

        virtual_clock.bias_ns += pmu_clock_policy_get_time(policy, host_ns) -
                                 host_ns;
    }
    pmu_clock_policy_rebase(policy, get_host_ns());
    virtual_clock.is_running = running;
    unlock_clock();
}

void pmu_virtual_clock_init(void)
{
    AccelOpsClass *ops;

    if (is_initialized()) {
        return;
    }
    qemu_spin_init(&virtual_clock.lock);
    virtual_clock.stall_timer = timer_new_ns(QEMU_CLOCK_REALTIME,
                                             handle_stall_timer, NULL);
    qemu_add_vm_change_state_handler(handle_run_state_change, NULL);
    handle_run_state_change(NULL, runstate_is_running(), runstate_get());

    pmu_round_robin_init();

    ops = ACCEL_OPS_CLASS(object_class_by_name(ACCEL_OPS_NAME("tcg")));
    if (!icount_enabled()) {
        qatomic_store_release(&ops->get_virtual_clock, read_virtual_clock);
    }
    /* The first CPU with a PMU can be plugged into a running machine. */
    if (phase_check(PHASE_MACHINE_READY)) {
        pmu_tsc_continue_stock_counter();
    }
    qatomic_store_release(&ops->get_elapsed_ticks, pmu_tsc_read);
}

/**
 * SavedClock: the fields of the migration subsection
 * @parent: unused, but required by VMSTATE_WITH_TMP
 */
typedef struct SavedClock {
    void *parent;
    int64_t bias_ns;
    PmuTsc tsc;
} SavedClock;

static int save_fields(void *opaque)
{
    SavedClock *saved = opaque;

    saved->bias_ns = virtual_clock.bias_ns;
    saved->tsc = pmu_tsc;
    return 0;
}

static bool load_fields(void *opaque, int version_id, Error **errp)
{
    const SavedClock *saved = opaque;

    if (!saved->tsc.frequency_hz || saved->tsc.frequency_hz > PMU_TSC_MAX_HZ) {
        error_setg(errp, "the saved time-stamp counter has a frequency of %"
                   PRIu64 " Hz, outside 1 to %llu", saved->tsc.frequency_hz,
                   PMU_TSC_MAX_HZ);
        return false;
    }
    virtual_clock.bias_ns = saved->bias_ns;
    virtual_clock.has_loaded_subsection = true;
    pmu_tsc = saved->tsc;
    return true;
}

static const VMStateDescription vmstate_saved_clock = {
    .name = "vpmu-clock",
    .pre_save = save_fields,
    .post_load_errp = load_fields,
    .fields = (const VMStateField[]) {
        VMSTATE_INT64(bias_ns, SavedClock),
        VMSTATE_UINT64(tsc.frequency_hz, SavedClock),
        VMSTATE_INT64(tsc.offset, SavedClock),
        VMSTATE_END_OF_LIST()
    },
};

static bool is_subsection_needed(void *opaque)
{
    return is_initialized();
}

const VMStateDescription vmstate_pmu_virtual_clock = {
    .name = "timer/vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = is_subsection_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_WITH_TMP(void, SavedClock, vmstate_saved_clock),
        VMSTATE_END_OF_LIST()
    },
};

/* A state without the subsection has the clock and the TSC of stock QEMU. */
int pmu_virtual_clock_post_load(void *opaque, int version_id)
{
    if (is_initialized() && !virtual_clock.has_loaded_subsection) {
        virtual_clock.bias_ns = 0;
        pmu_tsc_continue_stock_counter();
    }
    virtual_clock.has_loaded_subsection = false;
    return 0;
}
