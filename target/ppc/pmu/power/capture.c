/*
 * POWER8 to POWER10 PMUs: on-demand capture of SDAR and the BHRB
 *
 * Hardware updates SDAR and the BHRB at no cost, so drivers always enable them.
 * Emulating that would slow down all counting, and no register says whether the
 * guest will read them.  Under PPC_PMU_QUIRK_LAZY_RECORDING, capture therefore
 * depends on two heuristics.
 *
 * First, a counter is a sampling counter if the guest set it close to its
 * overflow.  Nothing is captured unless a sampling counter is running.
 *
 * Second, SDAR and the BHRB each have a capture budget, counted in alerts.  A
 * new user of a counter gets a budget of one.  Each alert decrements the
 * budget, and a read of the register refills it.  Capture therefore stops after
 * the first sample that the guest does not read.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../registers.h"
#include "../state.h"
#include "capture.h"
#include "fields.h"
#include "sample.h"
#include "../hooks.h"
#include "helper_regs.h"
#include "power8-pmu.h"

/*
 * A read refills the budget to this many alerts, because a driver does not read
 * the registers for a sample that it drops.
 */
#define BUDGET_AFTER_READ 8

/* A counter that is set below this value is assumed not to be sampling. */
#define SAMPLING_THRESHOLD 0x40000000

static bool is_capture_on_demand(PpcPmu *pmu)
{
    return pmu_cpu_has_quirk(&pmu->vcpu, PPC_PMU_QUIRK_LAZY_RECORDING);
}

void power_capture_handle_alert(PpcPmu *pmu)
{
    pmu->sdar_credit -= pmu->sdar_credit > 0;
    pmu->bhrb_credit -= pmu->bhrb_credit > 0;
}

/*
 * A kernel's read of SDAR with no alert pending is only part of a context
 * switch, so it does not refill the budget.
 */
void power_capture_handle_read(PpcPmu *pmu, unsigned sprn, bool is_user)
{
    if (sprn == SPR_POWER_SDAR &&
        (is_user || FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, PMAO))) {
        pmu->sdar_credit = BUDGET_AFTER_READ;
    }
}

void ppc_pmu_bhrb_used(CPUPPCState *env)
{
    ppc_pmu_from_env(env)->bhrb_credit = BUDGET_AFTER_READ;
}

/*
 * Return true if @budget allows capture.  With MMCR0[EBE], a program handles
 * its own alerts and may run for a long time before the first one, so a new
 * user's budget of one is not sufficient.
 */
static bool has_capture_budget(PpcPmu *pmu, unsigned budget)
{
    return budget > FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, EBE);
}

/*
 * Handle the guest's write of the non-zero @value to counter @n.  If the
 * counter was free, it has a new user, unless @value is that at which a context
 * switch stopped the previous user.
 */
static void handle_counter_start(PpcPmu *pmu, unsigned n, uint32_t value)
{
    if (!(pmu->sampling & BIT(n)) && value != pmu->resume_value[n]) {
        pmu->sdar_credit = MAX(pmu->sdar_credit, 1);
        pmu->bhrb_credit = MAX(pmu->bhrb_credit, 1);
    }
    pmu->sampling = deposit32(pmu->sampling, n, 1, value >= SAMPLING_THRESHOLD);
    pmu->resume_value[n] = value;
}

/*
 * Handle the guest's write of 0 to counter @n, which held @old_value.  If the
 * counters are running, the driver has released this one.  If they are frozen,
 * the driver may only be changing the period, as it does at every tick, and
 * free_cleared_counters() decides later.
 */
static void handle_counter_clear(PpcPmu *pmu, unsigned n, uint32_t old_value)
{
    /*
     * A counter that has not advanced cannot identify its user, because a new
     * user could start from the same value.
     */
    if (old_value) {
        pmu->resume_value[n] = old_value == pmu->resume_value[n] ? 0
                                                                 : old_value;
    }
    if (!FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, FC)) {
        pmu->sampling &= ~BIT(n);
    }
}

/*
 * A counter that is still clear at the next write to MMCR0 has been released.
 */
static void free_cleared_counters(PpcPmu *pmu)
{
    PMU_FOREACH(n, pmu->sampling) {
        if (pmu->vcpu.bank.counter[n].value < SAMPLING_THRESHOLD) {
            pmu->sampling &= ~BIT(n);
        }
    }
}

void power_capture_handle_write(PpcPmu *pmu, unsigned sprn, uint64_t old_value,
                                uint64_t value)
{
    if (ppc_pmu_find_counter(pmu, sprn) && (uint32_t)value) {
        handle_counter_start(pmu, sprn - SPR_POWER_PMC1, value);
    } else if (ppc_pmu_find_counter(pmu, sprn)) {
        handle_counter_clear(pmu, sprn - SPR_POWER_PMC1, old_value);
    } else if (sprn == SPR_POWER_MMCR0) {
        free_cleared_counters(pmu);
    }
    /*
     * bhrb_armed is part of the hflags, so it may change only where a TB ends.
     */
    pmu->bhrb_armed = pmu->sampling &&
                      has_capture_budget(pmu, pmu->bhrb_credit);
}

bool ppc_pmu_bhrb_armed(CPUPPCState *env)
{
    PpcPmu *pmu = ppc_pmu_from_env(env);

    return pmu->bhrb_armed || !is_capture_on_demand(pmu);
}

void power_capture_update(PpcPmu *pmu)
{
    static const target_long branch_filters[] = {
        -1, BHRB_TYPE_CALL, BHRB_TYPE_INDIRECT, BHRB_TYPE_COND
    };
    uint64_t mmcra = pmu->spr[SPR_POWER_MMCRA];
    bool enabled = FIELD_EX64(pmu->spr[SPR_POWER_MMCR0], PM0, PMAE);
    bool is_sampling = enabled &&
                       (pmu->sampling & pmu_cpu_get_running_mask(&pmu->vcpu));
    bool capture_accesses = is_sampling &&
                            (FIELD_EX64(mmcra, PMA, SAMPLE_ENABLE) ||
                             has_capture_budget(pmu, pmu->sdar_credit));
    bool capture_branches = is_sampling &&
                            has_capture_budget(pmu, pmu->bhrb_credit);

    if (!is_capture_on_demand(pmu)) {
        capture_accesses = capture_branches = enabled;
    }
    power_request_samples(pmu, capture_accesses);

    /*
     * QEMU's own generated code fills the BHRB, according to bhrb_filter and
     * the hflags.
     */
    pmu->cpu->env.bhrb_filter =
        capture_branches ? branch_filters[FIELD_EX64(mmcra, PMA, IFM)]
                         : BHRB_TYPE_NORECORD;
    hreg_update_pmu_hflags(&pmu->cpu->env);
}
