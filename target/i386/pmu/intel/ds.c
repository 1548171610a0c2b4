/*
 * Intel's debug store (DS): the memory buffers of PEBS and BTS
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under "BTS and
 * DS Save Area".  Drivers change the fields of the DS area in memory without
 * notice, so the fields are read again for each record.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/core/buffer.h"
#include "pmu/common/state.h"
#include "pmu/intel/ds.h"

enum { BASE, INDEX, MAXIMUM, THRESHOLD, FIELD_COUNT };

/*
 * Read or write @count @words at the guest's @address.  Preserve
 * env->error_code: it may belong to a pending exception, and a failed page
 * table walk overwrites it.
 */
static bool access_memory(X86Pmu *pmu, uint64_t address, uint64_t *words,
                          unsigned count, bool is_write)
{
    int error_code = pmu->cpu->env.error_code;
    bool ok;

    for (unsigned i = 0; is_write && i < count; i++) {
        cpu_to_le64s(&words[i]);
    }
    ok = is_write ? pmu_buffer_store(&pmu->vcpu, address, words,
                                     count * sizeof(*words))
                  : pmu_buffer_load(&pmu->vcpu, address, words, count);
    pmu->cpu->env.error_code = error_code;
    if (!ok) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_BAD_BUFFER,
                                 "IA32_DS_AREA", PMU_NO_INDEX, address);
    }
    return ok;
}

bool x86_ds_read_area(X86Pmu *pmu, unsigned offset, uint64_t *words,
                      unsigned count)
{
    return access_memory(pmu, pmu->state.ds_area + offset, words, count, false);
}

static bool has_space(const uint64_t field[FIELD_COUNT], uint64_t size)
{
    return field[INDEX] <= field[MAXIMUM] &&
           field[MAXIMUM] - field[INDEX] >= size;
}

X86DsResult x86_ds_append_record(X86Pmu *pmu, unsigned buffer, uint64_t *record,
                                 unsigned count, bool wraps)
{
    const X86DsResult fault = { .faulted = true };
    uint64_t size = count * sizeof(*record), field[FIELD_COUNT], index;

    if (!x86_ds_read_area(pmu, buffer, field, FIELD_COUNT)) {
        return fault;
    }
    if (wraps && !has_space(field, size)) {
        field[INDEX] = field[BASE];
    }
    if (!has_space(field, size)) {
        return (X86DsResult) {
            .at_threshold = field[INDEX] >= field[THRESHOLD],
        };
    }

    index = field[INDEX] + size;
    if (!access_memory(pmu, field[INDEX], record, count, true) ||
        !access_memory(pmu, pmu->state.ds_area + buffer + INDEX * sizeof(index),
                       (uint64_t[]) { index }, 1, true)) {
        return fault;
    }
    return (X86DsResult) {
        .stored = true,
        .at_threshold = index >= field[THRESHOLD],
    };
}
