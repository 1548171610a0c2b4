/*
 * Capture of guest callchains
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/callchain.h"
#include "hw/pmu/core/cpu.h"
#include "system/qtest.h"
#include "system/tcg.h"

PmuCallchain pmu_callchain_capture(CPUState *cpu)
{
    PmuCallchain callchain = { .cpu = cpu ? cpu->cpu_index : -1 };

    /* Under KVM the registers are in the kernel, in mid-instruction. */
    if (cpu && (tcg_enabled() || qtest_enabled())) {
        pmu_callchain_append(&callchain, cpu->cc->get_pc(cpu));
    }
    if (cpu && tcg_enabled() && cpu->pmu.vcpu) {
        cpu->pmu.vcpu->ops->isa->get_callers(cpu, &callchain);
    }
    return callchain;
}

uint64List *pmu_callchain_to_list(const PmuCallchain *callchain)
{
    uint64List *list = NULL, **tail = &list;

    for (unsigned i = 0; i < callchain->depth; i++) {
        QAPI_LIST_APPEND(tail, callchain->pc[i]);
    }
    return list;
}
