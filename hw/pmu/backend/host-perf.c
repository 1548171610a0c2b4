/*
 * Counting with the host's perf events, under KVM
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/host-utils.h"
#include "qemu/timer.h"
#include "hw/pmu/backend/host-perf.h"
#include "hw/pmu/backend/period.h"
#include "hw/pmu/core/backend.h"
#include "hw/pmu/ticks.h"
#include "hw/pmu/trace.h"

/* This limit keeps the conversion of a period to nanoseconds within 64 bits. */
#define MAX_PERIOD (1ull << 32)

/* This hint explains an EOPNOTSUPP from perf_event_open(). */
#define MEDIATED_PMU_HINT                                                   \
    "Linux refuses events that count in guests while any VM has a "         \
    "mediated vPMU: stop those VMs, or load KVM with enable_mediated_pmu=0"

#define HARDWARE(name) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name }
#define CACHE(cache, op, result)                                            \
    { PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache |                     \
                          PERF_COUNT_HW_CACHE_OP_##op << 8 |                \
                          PERF_COUNT_HW_CACHE_RESULT_##result << 16 }

/* The members of struct perf_event_attr that identify an event. */
typedef struct PerfCode {
    uint32_t type;
    uint64_t config;
} PerfCode;

static const struct {
    PmuEventSet events;
    PerfCode code;
} host_events[] = {
    { PMU_EV(CYCLE), HARDWARE(CPU_CYCLES) },
    { PMU_EV(REFERENCE), HARDWARE(REF_CPU_CYCLES) },
    { PMU_EV(INSN), HARDWARE(INSTRUCTIONS) },
    { PMU_EV(BRANCH), HARDWARE(BRANCH_INSTRUCTIONS) },
    { PMU_EV(BRANCH_MISS), HARDWARE(BRANCH_MISSES) },
    { PMU_EVS_L1_MISS, HARDWARE(CACHE_REFERENCES) },
    { PMU_EVS_LLC_MISS, HARDWARE(CACHE_MISSES) },
    { PMU_EV(FRONTEND_STALL), HARDWARE(STALLED_CYCLES_FRONTEND) },
    { PMU_EV(BACKEND_STALL), HARDWARE(STALLED_CYCLES_BACKEND) },
    { PMU_EV(LOAD), CACHE(L1D, READ, ACCESS) },
    { PMU_EV(LOAD) | PMU_EV(PREFETCH), CACHE(L1D, READ, ACCESS) },
    { PMU_EV(STORE), CACHE(L1D, WRITE, ACCESS) },
    { PMU_EV(L1D_LOAD_MISS), CACHE(L1D, READ, MISS) },
    { PMU_EV(L1I_MISS), CACHE(L1I, READ, MISS) },
    { PMU_EV(LLC_LOAD_MISS), CACHE(LL, READ, MISS) },
    { PMU_EV(LLC_STORE_MISS), CACHE(LL, WRITE, MISS) },
    { PMU_EV(DTLB_LOAD_MISS), CACHE(DTLB, READ, MISS) },
    { PMU_EV(ITLB_MISS), CACHE(ITLB, READ, MISS) },
};

/**
 * HostEvent: the perf event that backs one guest counter
 * @fd: the event, which stays open while the counter is stopped; or -1
 * @config: the configuration that the event was opened for, even if that failed
 * @is_task_clock: the event counts the nanoseconds of the thread's task clock
 * @last_count: the count at the last collection, in the guest counter's units
 * @signal_count: the count at which the event sends its overflow signal
 */
typedef struct HostEvent {
    int fd;
    PmuEventConfig config;
    bool is_enabled;
    bool is_task_clock;
    uint64_t last_count;
    uint64_t signal_count;
} HostEvent;

/* The perf events of one bank, and the mask of those that are enabled. */
typedef struct HostBank {
    HostEvent events[PMU_MAX_COUNTERS];
    uint32_t enabled_mask;
} HostBank;

struct PmuHostPerf {
    PmuCpu *pmu;
    PmuHostPerfConfig config;
    HostBank banks[PMU_MAX_BANKS];
};

/* Open an event that counts only thread @tid, in guest mode, on any CPU. */
static int open_event(PerfCode code, bool counts_kernel, bool counts_user,
                      pid_t tid)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .type = code.type,
        .config = code.config,
        .sample_period = MAX_PERIOD,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                       PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = true,
        .pinned = true,
        .exclude_host = true,
        .exclude_kernel = !counts_kernel,
        .exclude_user = !counts_user,
    };

    return syscall(SYS_perf_event_open, &attr, tid, -1, -1,
                   PERF_FLAG_FD_CLOEXEC);
}

static int open_task_clock(pid_t tid)
{
    PerfCode code = { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK };

    return open_event(code, true, true, tid);
}

bool pmu_host_perf_probe(const PmuOptions *options, Error **errp)
{
    int fd = open_task_clock(0);

    if (fd < 0) {
        error_setg_errno(errp, errno, "vpmu may not use the host's perf");
        error_append_hint(errp, "Set kernel.perf_event_paranoid to 1 or less.  "
                          "CAP_PERFMON is enough at 2, but not at Debian's "
                          "3.\n");
        return false;
    }
    close(fd);

    fd = open_event((PerfCode)HARDWARE(INSTRUCTIONS), true, true, 0);
    if (fd >= 0) {
        close(fd);
    } else if (errno == EOPNOTSUPP && options->cycles != PMU_CYCLES_CLOCK) {
        error_setg_errno(errp, errno, "cannot open a perf event on the host");
        error_append_hint(errp, MEDIATED_PMU_HINT ".\n");
        return false;
    } else if (options->cycles != PMU_CYCLES_CLOCK) {
        error_setg_errno(errp, errno, "the host has no PMU that counts guests");
        error_append_hint(errp, "Use -accel tcg, or set vpmu-cycles=clock to "
                          "count nothing but time.\n");
        return false;
    }
    return true;
}

static void close_event(HostEvent *event)
{
    if (event->fd >= 0) {
        close(event->fd);
    }
    *event = (HostEvent) { .fd = -1 };
}

/* Set *@code to the perf event that counts @events, or return false. */
static bool find_perf_code(const PmuHostPerf *perf, PmuEventSet events,
                           PerfCode *code)
{
    if (events == perf->config.references || events == perf->config.misses) {
        *code = events == perf->config.misses
                ? (PerfCode)HARDWARE(CACHE_MISSES)
                : (PerfCode)HARDWARE(CACHE_REFERENCES);
        return true;
    }
    for (size_t i = 0; i < ARRAY_SIZE(host_events); i++) {
        if (host_events[i].events == events) {
            *code = host_events[i].code;
            return true;
        }
    }
    return false;
}

/* Warn, once per event, that opening @config failed with errno @error. */
static void warn_unsupported(const PmuEventConfig *config, int error)
{
    static bool has_warned[PMU_EV__MAX];
    g_autofree char *name = pmu_events_describe(config->events, config->minus,
                                                config->slots);

    warn_report_once_cond(&has_warned[pmu_events_find_next(config->events, 0)],
                          "vpmu: the host cannot count %s (%s): the guest's "
                          "counter stands still%s", name, strerror(error),
                          error == EOPNOTSUPP ? ".  " MEDIATED_PMU_HINT : "");
}

/*
 * Open @event anew for @config, the configuration of guest counter @index.
 * Cycles fall back to the task clock if the host has no event for them.
 */
static void reopen_event(PmuHostPerf *perf, HostEvent *event, unsigned index,
                         PmuEventConfig config)
{
    PmuCpu *pmu = perf->pmu;
    pid_t tid = pmu->cpu->thread_id;
    bool is_cycles = config.events & (PMU_EV(CYCLE) | PMU_EV(REFERENCE));
    bool counts_kernel = config.levels >> perf->config.kernel_level & 1;
    bool counts_user = config.levels >> perf->config.user_level & 1;
    PerfCode code;

    close_event(event);
    event->config = config;
    errno = ENOENT;
    if (!config.minus && !config.slots &&
        find_perf_code(perf, config.events, &code) &&
        !(is_cycles && pmu->options->cycles == PMU_CYCLES_CLOCK)) {
        event->fd = open_event(code, counts_kernel, counts_user, tid);
        trace_pmu_host_open(pmu->cpu->cpu_index, index, code.type, code.config,
                            event->fd);
    }
    if (event->fd < 0 && is_cycles && !config.slots) {
        event->fd = open_task_clock(tid);
        event->is_task_clock = true;
    }

    if (event->fd < 0) {
        warn_unsupported(&config, errno);
        return;
    }
    fcntl(event->fd, F_SETOWN_EX, &(struct f_owner_ex) { F_OWNER_TID, tid });
    fcntl(event->fd, F_SETSIG, SIG_IPI);
    fcntl(event->fd, F_SETFL, O_ASYNC);
}

/* Read @event, and return the increase of its count since the last read. */
static uint64_t read_count_delta(PmuCpu *pmu, HostEvent *event)
{
    struct {
        uint64_t count, time_enabled, time_running;
    } data;
    uint64_t previous_count = event->last_count;

    if (read(event->fd, &data, sizeof(data)) != sizeof(data)) {
        warn_report_once("vpmu: the host lost an event, as it has no counter "
                         "left for it: the guest's counts are too low");
        return 0;
    }
    if (data.time_running < data.time_enabled) {
        warn_report_once("vpmu: the host multiplexed an event: the guest's "
                         "counts are too low");
    }
    event->last_count = event->is_task_clock
                        ? pmu_ns_to_ticks((int64_t)data.count, pmu->options->hz)
                        : data.count;
    return event->last_count - previous_count;
}

void pmu_host_perf_collect(PmuHostPerf *perf)
{
    PmuCpu *pmu = perf->pmu;
    PmuBankConfig *config;

    for (unsigned i = 0; (config = pmu_cpu_get_bank_config(pmu, i)); i++) {
        HostBank *bank = &perf->banks[i];

        PMU_FOREACH(index, bank->enabled_mask) {
            PMU_BANK_LOCK_GUARD(config);
            pmu_bank_add_count(config, index,
                               read_count_delta(pmu, &bank->events[index]));
        }
    }
}

static bool try_set_period(int fd, uint64_t period)
{
    return ioctl(fd, PERF_EVENT_IOC_PERIOD, &period) == 0;
}

/* Make @event send its signal after @headroom + 1 more events. */
static void arm_overflow_signal(PmuCpu *pmu, HostEvent *event,
                                uint64_t headroom)
{
    uint64_t period = MIN(headroom, MAX_PERIOD - 1) + 1;

    if (event->signal_count != event->last_count + period) {
        event->signal_count = event->last_count + period;
        if (event->is_task_clock) {
            period = DIV_ROUND_UP(period * NANOSECONDS_PER_SECOND,
                                  pmu->options->hz);
        }
        if (!pmu_set_period(try_set_period, event->fd, period)) {
            warn_report_once("vpmu: the host refuses an event's period (%s): "
                             "the guest's overflows come late",
                             strerror(errno));
        }
    }
}

static void rearm_bank(PmuHostPerf *perf, const PmuBankConfig *config,
                       HostBank *bank)
{
    PMU_FOREACH(index, config->running | bank->enabled_mask) {
        const PmuEventConfig *requested = &config->event_config[index];
        const PmuCounter *counter = &config->bank->counter[index];
        HostEvent *event = &bank->events[index];
        bool enable = config->running & (1u << index);

        if (enable && !pmu_event_config_equal(&event->config, requested)) {
            reopen_event(perf, event, index, *requested);
        }
        enable &= event->fd >= 0;
        if (enable) {
            PMU_BANK_LOCK_GUARD(config);
            arm_overflow_signal(perf->pmu, event,
                                pmu_counter_get_headroom(counter));
        }
        if (enable != event->is_enabled) {
            /*
             * Discard the time that a task clock counted between the last
             * collection and PERF_EVENT_IOC_DISABLE.
             */
            if (enable) {
                read_count_delta(perf->pmu, event);
            }
            ioctl(event->fd,
                  enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
            event->is_enabled = enable;
        }
        bank->enabled_mask = deposit32(bank->enabled_mask, index, 1, enable);
    }
}

void pmu_host_perf_rearm(PmuHostPerf *perf)
{
    PmuCpu *pmu = perf->pmu;
    const PmuBankConfig *config;

    /* Until the vCPU has a thread, thread_id is 0, which selects the caller. */
    if (!pmu->cpu->thread_id) {
        return;
    }
    for (unsigned i = 0; (config = pmu_cpu_get_bank_config(pmu, i)); i++) {
        if (config->bank != perf->config.excluded_bank) {
            rearm_bank(perf, config, &perf->banks[i]);
        }
    }
}

void pmu_host_perf_reset(PmuHostPerf *perf)
{
    for (unsigned i = 0; i < PMU_MAX_BANKS; i++) {
        for (unsigned index = 0; index < PMU_MAX_COUNTERS; index++) {
            close_event(&perf->banks[i].events[index]);
        }
        perf->banks[i].enabled_mask = 0;
    }
}

PmuHostPerf *pmu_host_perf_new(PmuCpu *pmu, const PmuHostPerfConfig *config)
{
    PmuHostPerf *perf = g_new0(PmuHostPerf, 1);

    perf->pmu = pmu;
    perf->config = *config;
    for (unsigned i = 0; i < PMU_MAX_BANKS; i++) {
        for (unsigned index = 0; index < PMU_MAX_COUNTERS; index++) {
            perf->banks[i].events[index].fd = -1;
        }
    }
    return perf;
}

void pmu_host_perf_free(PmuHostPerf *perf)
{
    pmu_host_perf_reset(perf);
    g_free(perf);
}

bool pmu_host_perf_is_active(const PmuHostPerf *perf)
{
    for (unsigned i = 0; i < PMU_MAX_BANKS; i++) {
        if (perf->banks[i].enabled_mask) {
            return true;
        }
    }
    return false;
}
