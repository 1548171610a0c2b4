/*
 * PowerPC PMUs: the state and the model interface that all PMU types share
 *
 * The control registers are stored in CPUPPCState.spr[], and the PMCs in the
 * bank.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_STATE_H
#define TARGET_PPC_PMU_STATE_H

#include "hw/pmu/core/cpu.h"
#include "target/ppc/cpu.h"

#define PPC_PMU_COUNTER_COUNT 6

/*
 * This bit is set in the number of a privileged SPR.  Clearing it gives the
 * number of the SPR's user-mode alias.
 */
#define PPC_PMU_SPR_PRIV_BIT 0x10

/* All models have these fields of MMCR0. */
FIELD(PM0, TRIGGER, 13, 1)
FIELD(PM0, PMCJCE, 14, 1)
FIELD(PM0, PMC1CE, 15, 1)
FIELD(PM0, FCECE, 25, 1)
FIELD(PM0, PMAE, 26, 1)         /* PMXE on the 7450 */
FIELD(PM0, FCM0, 27, 1)
FIELD(PM0, FCM1, 28, 1)
FIELD(PM0, FCP, 29, 1)
FIELD(PM0, FCS, 30, 1)
FIELD(PM0, FC, 31, 1)

/* In a privilege level, bit 0 is MSR[PR] and bit 1 is MSR[HV]. */
typedef enum PpcPmuLevel {
    PPC_PMU_KERNEL,
    PPC_PMU_USER,
    PPC_PMU_HYPERVISOR,
    PPC_PMU_HOST_USER,
} PpcPmuLevel;

#define PPC_PMU_USER_LEVELS (BIT(PPC_PMU_USER) | BIT(PPC_PMU_HOST_USER))

/*
 * PPC_PMU_QUIRK_FIRST_INTERRUPT: the overflow interrupt has priority over all
 * other maskable interrupts, so that a timer interrupt at the same instruction
 * boundary cannot move the sample.
 *
 * PPC_PMU_QUIRK_FCNP0_FREEZES_HOST: MMCR2[FCnP0] also freezes the counter in
 * the hypervisor's own user mode.  Linux sets only that bit to exclude user
 * mode.
 *
 * PPC_PMU_QUIRK_LAZY_RECORDING: SDAR and the BHRB are updated only for a guest
 * that reads them.  See power/capture.c.
 */
enum {
    PPC_PMU_QUIRK_FIRST_INTERRUPT = PMU_QUIRK_OF_TARGET,
    PPC_PMU_QUIRK_FCNP0_FREEZES_HOST,
    PPC_PMU_QUIRK_LAZY_RECORDING,
};

typedef enum PpcPmuAccessResult {
    PPC_PMU_ACCESS_OK,
    PPC_PMU_PRIVILEGED,
    PPC_PMU_ILLEGAL,
    PPC_PMU_NO_FACILITY,
    PPC_PMU_NO_EBB,
} PpcPmuAccessResult;

typedef struct PpcPmu PpcPmu;

/**
 * PpcPmuRegisterOps: the register behaviour of one PMU family
 * @mmcr0: the SPR number of MMCR0
 * @pmcs: the SPR numbers of the counters
 * @has_spr: return true if the model handles @sprn, including counters and
 *           user-mode aliases
 * @check_access: apply the access rules other than PPC_PMU_SPR_PRIV_BIT
 * @read, @write: perform an access that has passed the checks
 * @get_filter: decode the events and levels that counter @n counts
 * @get_counter_status: add the model's own event selection and freeze
 *     conditions for counter @n to @status
 * @descriptions: all registers except the counters, terminated by a NULL name
 * @get_controlled_counters: return the mask of the counters that can cause a
 *     counter negative condition
 * @raise_alert: signal an enabled condition; MMCR0[PMAE] is set
 * @is_alert_pending: return true if the guest has not acknowledged the alert
 * @update_outputs: update the interrupt lines and other derived state after a
 *     register has changed
 * @start_firmware_counter: make PMC1 count cycles after a reset, as firmware
 *     might
 */
typedef struct PpcPmuRegisterOps {
    uint16_t mmcr0;
    uint16_t pmcs[PPC_PMU_COUNTER_COUNT];
    bool (*has_spr)(PpcPmu *pmu, unsigned sprn);
    PpcPmuAccessResult (*check_access)(PpcPmu *pmu, unsigned sprn, bool is_user,
                                       bool is_write);
    uint64_t (*read)(PpcPmu *pmu, unsigned sprn, bool is_user);
    void (*write)(PpcPmu *pmu, unsigned sprn, bool is_user, uint64_t value);
    PmuEventConfig (*get_filter)(PpcPmu *pmu, unsigned n);
    void (*get_counter_status)(PpcPmu *pmu, unsigned n,
                               PmuCounterStatus *status);
    const PmuRegister *descriptions;
    uint32_t (*get_controlled_counters)(PpcPmu *pmu);
    void (*raise_alert)(PpcPmu *pmu);
    bool (*is_alert_pending)(PpcPmu *pmu);
    void (*update_outputs)(PpcPmu *pmu);
    void (*start_firmware_counter)(PpcPmu *pmu);
} PpcPmuRegisterOps;

/**
 * PpcPmuModel: the PMU of one CPU generation
 * @generation: 8 to 10 for POWER, or 7450; stored in migration streams
 * @events: tables of event codes in Linux's format, searched in order and
 *          terminated by NULL
 */
typedef struct PpcPmuModel {
    const char *name;
    uint32_t generation;
    const PpcPmuRegisterOps *ops;
    const PmuEventCode *events[5];
    PmuOptions defaults;
} PpcPmuModel;

/**
 * PpcPmu: the state of one CPU's PMU
 * @msr_pmm, @run_latch: MSR[PMM] and CTRL[RUN] when the counters were last
 *     programmed
 * @raised: the current enabled condition has already requested its interrupt
 * @signalled: the MPC7450's interrupt is pending, which no register shows
 * @culprits: the mask of the counters that were negative at the last alert
 * @user_vsid: the address space ID of the last user-mode code, under a hashed
 *             page table
 * @sampling: the mask of the counters that the guest set close to overflow
 * @resume_value: for each counter, the value from which its last user would
 *     resume after a context switch
 * @sdar_credit, @bhrb_credit: the number of further alerts for which SDAR and
 *     the BHRB are captured
 * @bhrb_armed: translated branches can write to the BHRB
 * @latest: the addresses from which continuous sampling sets SDAR
 * @migrated: the CPU's interrupt inputs, in the migration stream
 *
 * power/capture.c maintains the fields from @sampling to @bhrb_armed.
 */
struct PpcPmu {
    PmuCpu vcpu;
    PowerPCCPU *cpu;
    target_ulong *spr;
    const PpcPmuModel *model;
    uint32_t generation;
    bool msr_pmm, run_latch;
    bool raised;
    bool signalled;
    uint8_t culprits;
    uint64_t user_vsid;
    uint8_t sampling;
    uint32_t resume_value[PPC_PMU_COUNTER_COUNT];
    uint8_t sdar_credit;
    uint8_t bhrb_credit;
    bool bhrb_armed;
    PmuLastAddresses latest;
    bool sdar_mode_warned;
    struct {
        uint32_t pins, pending;
    } migrated;
};

static inline PpcPmu *ppc_pmu_from_env(CPUPPCState *env)
{
    return env_archcpu(env)->vpmu_state;
}

static inline PpcPmu *ppc_pmu_from_vcpu(PmuCpu *vcpu)
{
    return container_of(vcpu, PpcPmu, vcpu);
}

#endif
