/*
 * Migration of counters, branch records and settings
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "migration/qemu-file-types.h"
#include "hw/pmu/core/cpu.h"
#include "hw/pmu/core/vmstate.h"

static bool load_setting(QEMUFile *f, void *opaque, size_t size,
                         const VMStateField *field, Error **errp)
{
    uint32_t current = *(uint32_t *)opaque, saved = qemu_get_be32(f);

    /* If the stream is truncated, the caller reports that error instead. */
    if (saved != current && !qemu_file_get_error(f)) {
        error_setg(errp, "the saved PMU has %s %u, but this one has %u",
                   field->name, saved, current);
        return false;
    }
    return true;
}

static bool save_setting(QEMUFile *f, void *opaque, size_t size,
                         const VMStateField *field, JSONWriter *vmdesc,
                         Error **errp)
{
    qemu_put_be32(f, *(uint32_t *)opaque);
    return true;
}

const VMStateInfo vmstate_info_pmu_setting = {
    .name = "uint32 equal",
    .load = load_setting,
    .save = save_setting,
};

static int counter_post_load(void *opaque, int version_id)
{
    PmuCounter *counter = opaque;

    if (counter->value & ~counter->format.mask) {
        error_report("vpmu: saved value 0x%" PRIx64 " does not fit its counter",
                     counter->value);
        return -EINVAL;
    }
    return 0;
}

const VMStateDescription vmstate_pmu_counter = {
    .name = "vpmu-counter",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = counter_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(value, PmuCounter),
        VMSTATE_END_OF_LIST()
    },
};

const VMStateDescription vmstate_pmu_bank = {
    .name = "vpmu-bank",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_SETTING("counter count", size, PmuBank),
        VMSTATE_STRUCT_VARRAY_UINT32(counter, PmuBank, size, 1,
                                     vmstate_pmu_counter, PmuCounter),
        VMSTATE_END_OF_LIST()
    },
};

static bool is_branch_valid(void *opaque, int version_id)
{
    const PmuBranch *branch = opaque;

    return branch->kind < PMU_BRANCH__MAX && branch->level < PMU_LEVELS;
}

static const VMStateDescription vmstate_branch = {
    .name = "vpmu-branch",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(from, PmuBranch),
        VMSTATE_UINT64(to, PmuBranch),
        VMSTATE_UINT64(written, PmuBranch),
        VMSTATE_UINT8(kind, PmuBranch),
        VMSTATE_UINT8(level, PmuBranch),
        VMSTATE_BOOL(mispredicted, PmuBranch),
        VMSTATE_VALIDATE("a known kind of branch", is_branch_valid),
        VMSTATE_END_OF_LIST()
    },
};

static bool is_ring_top_valid(void *opaque, int version_id)
{
    const PmuBranchRing *ring = opaque;

    return ring->top < ring->depth;
}

const VMStateDescription vmstate_pmu_branches = {
    .name = "vpmu-branches",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT8(top, PmuBranchRing),
        VMSTATE_VALIDATE("branch records in range", is_ring_top_valid),
        VMSTATE_STRUCT_ARRAY(entry, PmuBranchRing, PMU_MAX_BRANCHES, 1,
                             vmstate_branch, PmuBranch),
        VMSTATE_END_OF_LIST()
    },
};

bool pmu_vmstate_needed(void *cpu)
{
    return CPU(cpu)->pmu.vcpu;
}

int pmu_vmstate_pre_load(void *cpu)
{
    if (!pmu_vmstate_needed(cpu)) {
        error_report("vpmu: the saved CPU has a PMU: add vpmu=on to -cpu");
        return -EINVAL;
    }
    return 0;
}
