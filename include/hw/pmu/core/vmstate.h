/*
 * Migration of counters, branch records and settings
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_VMSTATE_H
#define HW_PMU_CORE_VMSTATE_H

#include "migration/vmstate.h"
#include "hw/pmu/core/counter.h"

extern const VMStateInfo vmstate_info_pmu_setting;

/*
 * A setting that must be equal on the source and the destination.  This is
 * VMSTATE_UINT32_EQUAL with an error message that has @_name and both values.
 */
#define VMSTATE_PMU_SETTING(_name, _field, _state) {                        \
    .name = (_name),                                                        \
    .size = sizeof(uint32_t),                                               \
    .info = &vmstate_info_pmu_setting,                                      \
    .flags = VMS_SINGLE,                                                    \
    .offset = vmstate_offset_value(_state, _field, uint32_t),               \
}

/*
 * These descriptions migrate only counter values.  The model's post_load must
 * call pmu_cpu_begin_after_load() and set the event configurations again.
 */
extern const VMStateDescription vmstate_pmu_bank;
extern const VMStateDescription vmstate_pmu_counter;

/* The entries of a PmuBranchRing.  Its depth must be set before loading. */
extern const VMStateDescription vmstate_pmu_branches;

#define VMSTATE_PMU_BANK(_field, _state) \
    VMSTATE_STRUCT(_field, _state, 0, vmstate_pmu_bank, PmuBank)

/* The subsection of CPU type @_cpu, whose @_field points to a @_type. */
#define VMSTATE_PMU_SUBSECTION(_cpu, _field, _vmsd, _type) {                \
    .name = "cpu/vpmu",                                                     \
    .version_id = 1,                                                        \
    .minimum_version_id = 1,                                                \
    .needed = pmu_vmstate_needed,                                           \
    .pre_load = pmu_vmstate_pre_load,                                       \
    .fields = (const VMStateField[]) {                                      \
        VMSTATE_STRUCT_POINTER(_field, _cpu, _vmsd, _type),                 \
        VMSTATE_END_OF_LIST()                                               \
    },                                                                      \
}

/* The callbacks of VMSTATE_PMU_SUBSECTION(), which require a PMU on @cpu. */
bool pmu_vmstate_needed(void *cpu);
int pmu_vmstate_pre_load(void *cpu);

#endif
