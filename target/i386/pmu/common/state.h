/*
 * x86 PMUs: the state of one vCPU's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_STATE_H
#define TARGET_I386_PMU_COMMON_STATE_H

#include "cpu.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/cpu.h"

#define X86_PMU_MAX_GENERAL 8
#define X86_PMU_MAX_OFFCORE 2
#define X86_PMU_MAX_LBR     32
#define X86_PMU_MAX_UNITS   3

typedef struct X86Pmu X86Pmu;

/*
 * X86PmuLbrState holds the LBR stack's MSRs in the layout of the migration
 * stream.
 */
typedef struct X86PmuLbrState {
    uint64_t select;
    uint64_t top;
    uint64_t from[X86_PMU_MAX_LBR];
    uint64_t to[X86_PMU_MAX_LBR];
    uint64_t info[X86_PMU_MAX_LBR];
} X86PmuLbrState;

/*
 * X86PmuState holds the PMU's registers, which a reset clears.  Each model uses
 * a subset.
 */
typedef struct X86PmuState {
    uint64_t selector[X86_PMU_MAX_GENERAL];
    uint64_t offcore[X86_PMU_MAX_OFFCORE];
    uint64_t fixed_ctrl;
    uint64_t global_ctrl;
    uint64_t global_status;
    uint64_t debugctl;
    uint64_t lbr_select;
    uint64_t lbr_control;
    PmuBranchRing lbr;
    uint64_t ds_area;
    uint64_t pebs_enable;
    uint64_t pebs_data_cfg;
    uint64_t pebs_latency;
} X86PmuState;

/* X86PmuIdentity identifies the PMU that saved a migration stream. */
typedef struct X86PmuIdentity {
    uint8_t name[16];
    uint32_t features;
} X86PmuIdentity;

/**
 * X86PmuKvmMode: how KVM provides the counters; see docs/reference/kvm.md
 * @X86_PMU_KVM_NONE: the accelerator is not KVM
 * @X86_PMU_KVM_NATIVE: the guest programs KVM's PMU directly
 * @X86_PMU_KVM_TRANSLATED: the guest programs the model, which programs KVM's
 *     PMU with the host's event codes
 * @X86_PMU_KVM_HOST_PERF: perf events of the host count for the model
 */
typedef enum X86PmuKvmMode {
    X86_PMU_KVM_NONE,
    X86_PMU_KVM_NATIVE,
    X86_PMU_KVM_TRANSLATED,
    X86_PMU_KVM_HOST_PERF,
} X86PmuKvmMode;

/**
 * X86Pmu: the PMU of one vCPU
 * @vcpu: the core's view of the PMU.  Its bank holds the general counters,
 *        followed by the fixed counters.
 * @features: the X86PmuFeature bits that are enabled
 * @width: the width of the counters, in bits
 * @has_lbr: the model's last branch records are present
 * @svme: the value of EFER.SVME when the counters were last programmed
 * @observed_status: the bits of the global status that the guest has read as
 *     set, and has not cleared since
 * @eilvt_pending: the pending interrupt goes to EILVT0 instead of the LVTPC
 * @units: for each unit of the model, its type if it is present, or NULL
 * @host_model: under KVM, the model that defines the host's event codes
 * @has_event_filter: KVM allows only the event codes that have the same meaning
 *     in @model and @host_model
 * @is_event_denied: if KVM's PMU decodes the selectors, return true if it
 *     refuses to count the event of @selector; otherwise NULL
 * @host_perf: under KVM, the host's perf events for the counters that KVM's PMU
 *             does not provide
 * @shadow: under KVM, the copy of the MSRs of KVM's PMU
 * @decoded_selector: the event that each selector selects, whether or not its
 *     counter is enabled
 * @migrated, @migrated_lbr: buffers for saving and loading
 */
struct X86Pmu {
    PmuCpu vcpu;
    X86CPU *cpu;
    const struct X86PmuModel *model;
    uint32_t features;
    uint8_t general_count;
    uint8_t fixed_count;
    uint8_t width;
    bool has_lbr;
    bool svme;
    uint64_t observed_status;
    bool eilvt_pending;
    const struct X86PmuUnitType *units[X86_PMU_MAX_UNITS];
    X86PmuKvmMode kvm_mode;
    const struct X86PmuModel *host_model;
    bool has_event_filter;
    bool (*is_event_denied)(X86Pmu *pmu, uint64_t selector);
    struct PmuHostPerf *host_perf;
    struct X86PmuShadow *shadow;
    X86PmuState state;
    PmuEventConfig decoded_selector[X86_PMU_MAX_GENERAL];
    X86PmuIdentity migrated;
    X86PmuLbrState migrated_lbr;
};

static inline X86Pmu *x86_pmu_from_vcpu(PmuCpu *vcpu)
{
    return container_of(vcpu, X86Pmu, vcpu);
}

/* Return true if @pmu has all of the X86PmuFeature bits in @features. */
static inline bool x86_pmu_has_features(const X86Pmu *pmu, uint32_t features)
{
    return !(features & ~pmu->features);
}

static inline PmuCounter *x86_pmu_get_counter(X86Pmu *pmu, unsigned n)
{
    return &pmu->vcpu.bank.counter[n];
}

/* Return the mask of the general counters in the bank of @pmu. */
static inline uint32_t x86_pmu_get_general_mask(X86Pmu *pmu)
{
    return (1u << pmu->general_count) - 1;
}

/* With vpmu-check=on, report that @value in the MSR @msr violates @rule. */
static inline void x86_pmu_report_violation(X86Pmu *pmu, PmuRule rule,
                                            uint32_t msr, uint64_t value)
{
    pmu_cpu_report_violation(&pmu->vcpu, rule, "MSR", msr, value);
}

static inline X86CPUTopoIDs x86_pmu_get_topology_ids(X86Pmu *pmu)
{
    X86CPUTopoIDs ids;

    x86_topo_ids_from_apicid(pmu->cpu->apic_id, &pmu->cpu->env.topo_info, &ids);
    return ids;
}

/* Return the value that RDTSC would read. */
static inline uint64_t x86_pmu_read_tsc(CPUX86State *env)
{
    return cpu_get_tsc(env) + env->tsc_offset;
}

#endif
