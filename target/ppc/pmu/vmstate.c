/*
 * PowerPC PMUs: migration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/timer.h"
#include "hw/ppc/ppc.h"
#include "hw/pmu/core/vmstate.h"
#include "system/kvm.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

static int pmu_post_load(void *opaque, int version_id)
{
    PpcPmu *pmu = opaque;
    const CPUPPCState *env = &pmu->cpu->env;

    if ((pmu->culprits | pmu->sampling) >> PPC_PMU_COUNTER_COUNT ||
        (env->bhrb_offset & ~(env->bhrb_offset_mask & -sizeof(uint64_t)))) {
        error_report("vpmu: the saved PMU's state is out of range");
        return -EINVAL;
    }
    memset(pmu->resume_value, 0, sizeof(pmu->resume_value));
    pmu_cpu_begin_after_load(&pmu->vcpu);
    ppc_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return 0;
}

/*
 * QEMU migrates the interrupt controllers, but not the lines from them to the
 * CPU.  A controller does not signal again until the guest has acknowledged, so
 * a guest that was saved with a line asserted would get no further device
 * interrupts.
 */
#define INTERRUPT_INPUTS (PPC_INTERRUPT_EXT | PPC_INTERRUPT_HVIRT | \
                          PPC_INTERRUPT_DOORBELL | PPC_INTERRUPT_HDOORBELL)

/*
 * Return the pending interrupts that QEMU does not migrate.  They include that
 * of an edge-triggered decrementer, which interrupts only as it passes 0.
 */
static uint32_t get_pending_inputs(CPUPPCState *env)
{
    const ppc_tb_t *timebase = env->tb_env;
    uint32_t pending = env->pending_interrupts;

    if (!timebase || !ppc_decr_clear_on_delivery(env)) {
        return pending & INTERRUPT_INPUTS;
    }
    if (timer_expired(timebase->decr_timer,
                      qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL))) {
        pending |= PPC_INTERRUPT_DECR;
    }
    return pending & (INTERRUPT_INPUTS | PPC_INTERRUPT_DECR);
}

static bool are_inputs_needed(void *opaque)
{
    const PpcPmu *pmu = opaque;

    return !kvm_enabled() && get_pending_inputs(&pmu->cpu->env);
}

static int inputs_pre_save(void *opaque)
{
    PpcPmu *pmu = opaque;

    pmu->migrated.pins = pmu->cpu->env.irq_input_state;
    pmu->migrated.pending = get_pending_inputs(&pmu->cpu->env);
    return 0;
}

static int inputs_post_load(void *opaque, int version_id)
{
    PpcPmu *pmu = opaque;
    CPUPPCState *env = &pmu->cpu->env;

    if (pmu->migrated.pending & ~(INTERRUPT_INPUTS | PPC_INTERRUPT_DECR)) {
        error_report("vpmu: the saved CPU's interrupts are out of range");
        return -EINVAL;
    }
    env->irq_input_state = pmu->migrated.pins;
    env->pending_interrupts |= pmu->migrated.pending;
    return 0;
}

static const VMStateDescription vmstate_inputs = {
    .name = "ppc-vpmu/inputs",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = are_inputs_needed,
    .pre_save = inputs_pre_save,
    .post_load = inputs_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT32(migrated.pins, PpcPmu),
        VMSTATE_UINT32(migrated.pending, PpcPmu),
        VMSTATE_END_OF_LIST()
    },
};

/* The control registers migrate with the CPU's other SPRs. */
static const VMStateDescription vmstate_ppc_pmu = {
    .name = "ppc-vpmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = pmu_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_SETTING("CPU generation", generation, PpcPmu),
        VMSTATE_PMU_BANK(vcpu.bank, PpcPmu),
        VMSTATE_BOOL(raised, PpcPmu),
        VMSTATE_BOOL(signalled, PpcPmu),
        VMSTATE_UINT8(culprits, PpcPmu),
        VMSTATE_UINT8(sampling, PpcPmu),
        VMSTATE_UINT8(sdar_credit, PpcPmu),
        VMSTATE_UINT8(bhrb_credit, PpcPmu),
        VMSTATE_BOOL(bhrb_armed, PpcPmu),
        VMSTATE_UINT64(latest.tlb_miss, PpcPmu),
        VMSTATE_UINT64(latest.cache_miss, PpcPmu),
        VMSTATE_UINT64(latest.store, PpcPmu),
        VMSTATE_END_OF_LIST()
    },
    .subsections = (const VMStateDescription * const []) {
        &vmstate_inputs,
        NULL
    },
};

const VMStateDescription vmstate_ppc_cpu_vpmu =
    VMSTATE_PMU_SUBSECTION(PowerPCCPU, vpmu_state, vmstate_ppc_pmu, PpcPmu);
