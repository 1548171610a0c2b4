/*
 * An SMMUv3's counter group, for the monitor, qtest and records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "smmuv3-pmcg-internal.h"

/* Linux's names. */
const char *const smmu_pmcg_event_names[SMMU_PMCG_EVENTS] = {
    "cycles", "transaction", "tlb_miss", "config_cache_miss",
    "trans_table_walk_access", "config_struct_access",
};

static const PmuField type_fields[] = {
    PMU_FIELD(EVTYPER, EVENT), PMU_FIELD(EVTYPER, FILTER_SID_SPAN), { }
};

static const PmuField config_fields[] = {
    PMU_FIELD(CFGR, NCTR), PMU_FIELD(CFGR, SIZE), { }
};

#define ROW(name, offset, ...) \
    { "SMMU_PMCG_" name, "pmcg", offset, __VA_ARGS__ }
#define EVCNTR(n) \
    ROW("EVCNTR" #n, A_EVCNTR + 4 * (n), NULL, PMU_REG_RESTORABLE)
#define EVTYPER(n) \
    ROW("EVTYPER" #n, A_EVTYPER + 4 * (n), type_fields, PMU_REG_RESTORABLE)
#define SMR(n)     ROW("SMR" #n, A_SMR + 4 * (n), NULL, PMU_REG_RESTORABLE)

static const PmuRegister registers[] = {
    EVCNTR(0), EVCNTR(1), EVCNTR(2), EVCNTR(3),
    EVTYPER(0), EVTYPER(1), EVTYPER(2), EVTYPER(3),
    SMR(0), SMR(1), SMR(2), SMR(3),
    ROW("OVSSET0", A_OVSSET, NULL, PMU_REG_RESTORABLE),
    ROW("INTENSET0", A_INTENSET, NULL, PMU_REG_RESTORABLE),
    ROW("CNTENSET0", A_CNTENSET, NULL, PMU_REG_RESTORABLE),
    ROW("IRQ_CTRL", A_IRQ_CTRL, NULL, PMU_REG_RESTORABLE),
    ROW("CR", A_CR, NULL, PMU_REG_RESTORABLE),
    ROW("OVSCLR0", A_OVSCLR, NULL, PMU_REG_ALIAS),
    ROW("INTENCLR0", A_INTENCLR, NULL, PMU_REG_ALIAS),
    ROW("CNTENCLR0", A_CNTENCLR, NULL, PMU_REG_ALIAS),
    ROW("IRQ_CTRLACK", A_IRQ_CTRLACK, NULL, PMU_REG_ALIAS),
    ROW("CFGR", A_CFGR, config_fields),
    ROW("CEID0", A_CEID0),
    ROW("AIDR", A_AIDR),
    { }
};

const char *smmu_pmcg_register_name(uint32_t offset)
{
    const PmuRegister *reg = registers;

    while (reg->name && reg->index != offset) {
        reg++;
    }
    return reg->name;
}

static uint64_t debug_read(Object *device, uint32_t offset)
{
    return smmu_pmcg_read(SMMU_PMCG(device), offset);
}

static uint64_t debug_peek(Object *device, uint32_t offset)
{
    return smmu_pmcg_peek(SMMU_PMCG(device), offset);
}

static void debug_write(Object *device, uint32_t offset, uint64_t value)
{
    smmu_pmcg_write(SMMU_PMCG(device), offset, value);
}

static bool debug_inject(Object *device, const char *name, const char *place,
                         uint64_t count, Error **errp)
{
    const char *number;
    unsigned stream;

    if (!strstart(place, "stream", &number) ||
        qemu_strtoui(number, NULL, 10, &stream)) {
        error_setg(errp, "'%s' is not a stream such as 'stream8'", place);
        return false;
    }
    for (SmmuPmcgEvent event = 0; event < SMMU_PMCG_EVENTS; event++) {
        if (g_str_equal(name, smmu_pmcg_event_names[event])) {
            smmu_pmcg_inject(SMMU_PMCG(device), event, stream, count);
            return true;
        }
    }
    error_setg(errp, "'%s' is not one of the SMMU's events, such as 'tlb_miss'",
               name);
    return false;
}

static PmuCounterInfo *describe(SmmuPmcg *pmcg, unsigned n)
{
    PmuCounterInfo *info = g_new0(PmuCounterInfo, 1);
    uint32_t type = smmu_pmcg_peek(pmcg, A_EVTYPER + 4 * n);
    unsigned event = FIELD_EX32(type, EVTYPER, EVENT);

    info->index = n;
    info->name = g_strdup(registers[n].name);
    info->value = smmu_pmcg_peek(pmcg, A_EVCNTR + 4 * n);
    info->to_overflow = BIT_ULL(32) - info->value;
    info->interrupts = (smmu_pmcg_peek(pmcg, A_INTENSET) & BIT(n)) &&
                       smmu_pmcg_peek(pmcg, A_IRQ_CTRL);
    info->reason = g_strdup(
        !(smmu_pmcg_peek(pmcg, A_CNTENSET) & BIT(n))
        ? "its bit of SMMU_PMCG_CNTENSET0 is clear" :
        !smmu_pmcg_peek(pmcg, A_CR) ? "SMMU_PMCG_CR lacks E" :
        event >= SMMU_PMCG_EVENTS ? "its event is not modelled" : NULL);
    info->event = info->reason ? NULL : g_strdup(smmu_pmcg_event_names[event]);
    return info;
}

static PmuCounterInfoList *debug_counters(Object *device)
{
    PmuCounterInfoList *list = NULL, **tail = &list;

    for (unsigned n = 0; n < PMCG_COUNTERS; n++) {
        QAPI_LIST_APPEND(tail, describe(SMMU_PMCG(device), n));
    }
    return list;
}

void smmu_pmcg_debug_class_init(PmuDeviceClass *class)
{
    class->registers = registers;
    class->read = debug_read;
    class->write = debug_write;
    class->peek = debug_peek;
    class->inject = debug_inject;
    class->query_counters = debug_counters;
}
