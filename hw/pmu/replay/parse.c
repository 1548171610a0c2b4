/*
 * Parsers for the operands of replayed lines, qtest commands and QMP commands
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "hw/pmu/replay/parse.h"

PmuCpu *pmu_find_cpu(int64_t index, Error **errp)
{
    CPUState *cpu = index == (int)index ? qemu_get_cpu((int)index) : NULL;

    if (!cpu) {
        error_setg(errp, "there is no CPU %" PRId64, index);
        return NULL;
    }
    if (!cpu->pmu.vcpu) {
        error_setg(errp, "CPU %" PRId64 " has no PMU: add vpmu=on to -cpu",
                   index);
    }
    return cpu->pmu.vcpu;
}

PmuCpu *pmu_parse_cpu(const char *text, Error **errp)
{
    uint64_t index;

    return pmu_parse_number(text, INT_MAX, &index, errp)
           ? pmu_find_cpu(index, errp) : NULL;
}

const PmuRegisterSpace *pmu_find_register_space(PmuCpu *pmu, const char *name,
                                                bool is_write, Error **errp)
{
    const PmuRegisterSpace *space = pmu->ops->spaces;

    while (space->name && strcmp(space->name, name) != 0) {
        space++;
    }
    if (is_write ? !space->write : !space->read) {
        error_setg(errp, "this CPU has no %s space '%s'",
                   is_write ? "writable" : "readable", name);
        return NULL;
    }
    return space;
}

bool pmu_parse_event(const char *name, PmuEvent *event, Error **errp)
{
    *event = pmu_event_find_by_name(name);
    if (*event == PMU_EV__MAX) {
        error_setg(errp, "there is no event '%s'", name);
    }
    return *event != PMU_EV__MAX;
}

bool pmu_parse_level(PmuCpu *pmu, const char *name, unsigned *level,
                     Error **errp)
{
    for (*level = 0; *level < PMU_LEVELS; ++*level) {
        if (g_strcmp0(pmu->ops->isa->level_names[*level], name) == 0) {
            return true;
        }
    }
    error_setg(errp, "this CPU has no level '%s'", name);
    return false;
}

bool pmu_parse_number(const char *text, uint64_t max, uint64_t *value,
                      Error **errp)
{
    int base = strpbrk(text, "xX") ? 16 : 10;

    if (qemu_strtou64(text, NULL, base, value) || *value > max) {
        error_setg(errp, "'%s' is not a number from 0 to 0x%" PRIx64, text,
                   max);
        return false;
    }
    return true;
}
