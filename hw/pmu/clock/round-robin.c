/*
 * A deterministic order for vCPUs that share one thread under -icount
 *
 * QEMU's own scheduler switches vCPUs whenever the host interrupts the thread.
 * Here a vCPU runs until it halts or has used its time slice, and the next
 * runnable vCPU follows.  Neither depends on the host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "exec/icount.h"
#include "migration/vmstate.h"
#include "hw/core/boards.h"
#include "hw/core/cpu.h"
#include "hw/pmu/clock-hooks.h"
#include "hw/pmu/virtual-clock.h"
#include "system/cpus.h"
#include "system/replay.h"

/* In instructions.  A prime, so that a loop is not always left at one point. */
#define TIME_SLICE 5003

/**
 * RoundRobin: protected by the BQL
 * @cpu_index: the vCPU that has the time slice
 * @end_icount: the instruction count at which that slice ends
 */
typedef struct RoundRobin {
    int32_t cpu_index;
    int64_t end_icount;
} RoundRobin;

static RoundRobin round_robin;

bool pmu_round_robin_is_enabled;

static const VMStateDescription vmstate_round_robin = {
    .name = "vpmu-round-robin",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_INT32(cpu_index, RoundRobin),
        VMSTATE_INT64(end_icount, RoundRobin),
        VMSTATE_END_OF_LIST()
    },
};

void pmu_round_robin_init(void)
{
    /* QEMU's record and replay logs have their own order. */
    if (icount_enabled() && replay_mode == REPLAY_MODE_NONE &&
        current_machine->smp.max_cpus > 1) {
        vmstate_register(NULL, 0, &vmstate_round_robin, &round_robin);
        pmu_round_robin_is_enabled = true;
    }
}

static bool is_runnable(CPUState *cpu)
{
    return cpu_can_run(cpu) && (!cpu->halted || cpu_has_work(cpu));
}

CPUState *pmu_round_robin_select_cpu(int64_t *budget)
{
    CPUState *current = qemu_get_cpu(round_robin.cpu_index) ?: first_cpu;
    int64_t icount = icount_get_raw();
    CPUState *cpu = current;

    if (icount < round_robin.end_icount && is_runnable(current)) {
        *budget = round_robin.end_icount - icount;
        return current;
    }
    *budget = TIME_SLICE;
    do {
        cpu = CPU_NEXT(cpu) ?: first_cpu;
        if (is_runnable(cpu)) {
            round_robin = (RoundRobin) { cpu->cpu_index, icount + TIME_SLICE };
            break;
        }
    } while (cpu != current);
    return cpu;
}
