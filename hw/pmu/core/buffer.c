/*
 * Access to the buffers in guest memory to which a PMU writes sample records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "exec/cpu-common.h"
#include "hw/pmu/core/buffer.h"
#include "hw/pmu/core/guest-memory.h"
#include "hw/pmu/core/state.h"
#include "hw/pmu/trace.h"

static bool access_memory(PmuCpu *pmu, uint64_t address, void *bytes,
                          size_t size, bool is_write)
{
    CPUState *cpu = pmu->cpu;

    if (pmu->backend) {
        return pmu->backend->transfer(pmu, address, bytes, size, is_write);
    }
    /* Under qtest no guest code runs, so page protection does not apply. */
    return pmu_is_guest_ram(cpu, address, size) &&
           cpu_memory_rw_debug(cpu, address, bytes, size, is_write) == 0;
}

/* Return true if an observer has supplied the result of @transfer. */
static bool intercept_transfer(PmuCpu *pmu, PmuBufferTransfer *transfer)
{
    PMU_FOREACH_OBSERVER(observer, pmu) {
        if (observer->ops->intercept_transfer &&
            observer->ops->intercept_transfer(observer, transfer)) {
            return true;
        }
    }
    return false;
}

/* Trace @transfer and notify the observers.  Return true if it succeeded. */
static bool complete_transfer(PmuCpu *pmu, const PmuBufferTransfer *transfer)
{
    if (!transfer->succeeded) {
        trace_pmu_buffer_fault(pmu->cpu->cpu_index, transfer->address);
    }
    if (pmu->state->transaction_depth) {
        PMU_NOTIFY_OBSERVERS(pmu, on_transfer, transfer);
    }
    return transfer->succeeded;
}

bool pmu_buffer_load(PmuCpu *pmu, uint64_t address, uint64_t *words,
                     unsigned count)
{
    PmuBufferTransfer transfer = { .address = address, .word_count = count };

    assert(count <= PMU_BUFFER_MAX_WORDS);
    if (!intercept_transfer(pmu, &transfer)) {
        transfer.succeeded = access_memory(pmu, address, transfer.words,
                                           count * sizeof(*words), false);
        for (unsigned i = 0; i < count; i++) {
            le64_to_cpus(&transfer.words[i]);
        }
    }
    memcpy(words, transfer.words, count * sizeof(*words));
    return complete_transfer(pmu, &transfer);
}

bool pmu_buffer_store(PmuCpu *pmu, uint64_t address, void *bytes, size_t size)
{
    PmuBufferTransfer transfer = { .address = address };

    if (!intercept_transfer(pmu, &transfer)) {
        transfer.succeeded = access_memory(pmu, address, bytes, size, true);
    }
    return complete_transfer(pmu, &transfer);
}
