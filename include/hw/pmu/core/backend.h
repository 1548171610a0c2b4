/*
 * The interface between the core and a backend, which produces a vCPU's events
 *
 * A backend counts events by any method, and passes its pending counts to the
 * core when the core collects them.  The threading rule of cpu.h applies.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_BACKEND_H
#define HW_PMU_CORE_BACKEND_H

#include "qemu/main-loop.h"
#include "hw/pmu/core/cpu.h"

/**
 * PmuBackend: the callbacks of a backend
 * @attach, @detach: create and destroy the backend's state for @pmu
 * @collect: pass the pending counts to the core.  When called from a helper,
 *     include the calling instruction if @retire is true.
 * @rearm: event configurations or counter values have changed since @collect
 * @reset: discard all state that is not architectural
 * @branch: implement pmu_cpu_record_branch(); NULL if the backend does not
 *     record branches
 * @transfer: read or write guest memory as buffer.h specifies; NULL if no model
 *     that uses the backend has buffers
 * @has_cycles: the backend counts cycles and reference cycles itself, in every
 *     cycle mode
 */
struct PmuBackend {
    void (*attach)(PmuCpu *pmu);
    void (*detach)(PmuCpu *pmu);
    void (*collect)(PmuCpu *pmu, bool retire);
    void (*rearm)(PmuCpu *pmu);
    void (*reset)(PmuCpu *pmu);
    void (*branch)(PmuCpu *pmu, const PmuBranch *branch);
    bool (*transfer)(PmuCpu *pmu, uint64_t address, void *bytes, size_t size,
                     bool write);
    bool has_cycles;
};

/* Set and return the backend that every vCPU uses under TCG. */
void pmu_register_tcg_backend(const PmuBackend *backend);
const PmuBackend *pmu_get_tcg_backend(void);

/**
 * PmuRequirements: what a vCPU's units currently require of its backend
 * @events: the events that any running counter selects
 * @is_measuring: the guest has enabled a counter, even one that counts nothing,
 *     other than a cycle counter under vpmu-cycles=clock
 * @levels: the mask of the privilege levels that the CPU has
 * @uses_clock: a counter counts the virtual clock, so the backend must call
 *     pmu_cpu_set_level()
 * @is_sampling: a running counter is close to overflow
 * @in_handler: the last value passed to pmu_cpu_set_in_handler()
 * @sampler: receives each instruction that may cause an overflow, unless
 *     @sample_events is empty
 * @sample_events: the events that a sample must report
 * @is_traced: the pmu_cpu_sample trace event is enabled, and shows the data
 *     access of a sample if accesses are being simulated
 * @load_threshold: the minimum latency, in cycles, of a PMU_EV_SLOW_LOAD
 * @branches: the ring in which to record taken branches, or NULL
 */
typedef struct PmuRequirements {
    PmuEventSet events;
    bool is_measuring;
    uint8_t levels;
    bool uses_clock;
    bool is_sampling;
    bool in_handler;
    PmuSampler *sampler;
    PmuEventSet sample_events;
    bool is_traced;
    unsigned load_threshold;
    PmuBranchRing *branches;
} PmuRequirements;

/* Return requirements that the core updates while the backend is attached. */
const PmuRequirements *pmu_cpu_get_requirements(const PmuCpu *pmu);

/* Count @counts at privilege level @level, from PmuBackend.collect. */
void pmu_cpu_add_events(PmuCpu *pmu, unsigned level,
                        const PmuEventCounts *counts);

/*
 * Set @headroom, for each level and each event in @hint, to a number of events
 * that can occur before any counter of any of the vCPU's banks overflows.
 */
void pmu_cpu_get_headroom(PmuCpu *pmu, const PmuHeadroomHint *hint,
                          PmuEventCounts headroom[PMU_LEVELS]);

/* Return the minimum of pmu_bank_count_safe_insns() over the vCPU's banks. */
unsigned pmu_cpu_count_safe_insns(PmuCpu *pmu, unsigned level,
                                  const PmuInsnEvent *events, unsigned count);

/* A vCPU contributes to at most this many banks: its own, and its units'. */
#define PMU_MAX_BANKS 6

/*
 * Return the vCPU's configuration of its bank number @index, or NULL after the
 * last bank.  This is for a backend that implements each counter separately.
 */
PmuBankConfig *pmu_cpu_get_bank_config(const PmuCpu *pmu, unsigned index);

/* Hold the BQL until the end of the scope, if @config's bank is shared. */
#define PMU_BANK_LOCK_GUARD(config)                                         \
    g_autoptr(BQLLockAuto) bank_lock G_GNUC_UNUSED =                        \
        ((config)->shared ? bql_auto_lock(__FILE__, __LINE__) : NULL)

#endif
