/*
 * An SMMUv3's Performance Monitor Counter Group
 *
 * This follows the Arm System Memory Management Unit Architecture Specification
 * (IHI 0070), under "Performance Monitors Extension", and Linux's
 * drivers/perf/arm_smmuv3_pmu.c.  A cycle is a nanosecond of the virtual clock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "hw/arm/smmuv3.h"
#include "hw/core/cpu.h"
#include "hw/core/irq.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/cpu.h"
#include "hw/pmu/core/vmstate.h"
#include "hw/pmu/replay/record.h"
#include "hw/pmu/trace.h"
#include "hw/core/qdev-properties.h"
#include "migration/vmstate.h"
#include "smmuv3-pmcg-internal.h"

#define WIDTH       32
#define ALL         (BIT(PMCG_COUNTERS) - 1)
#define TYPE_BITS   (R_EVTYPER_EVENT_MASK | R_EVTYPER_FILTER_SID_SPAN_MASK)
#define VERSION_3_1 0x01

/* A machine has one SMMU, and so the hooks need not say which. */
static SmmuPmcg *the_group;

/* What the transaction in hand has caused.  Its translation never yields. */
static __thread uint32_t caused[SMMU_PMCG_EVENTS];

/* A span is given by its lowest clear bit; that and those below are ignored. */
static bool matches(const SmmuPmcg *pmcg, unsigned n, uint32_t stream)
{
    uint32_t wanted = pmcg->stream[n];
    bool span = FIELD_EX32(pmcg->type[n], EVTYPER, FILTER_SID_SPAN);

    return !((stream ^ wanted) & ~(span ? wanted ^ (wanted + 1) : 0));
}

static uint32_t counting(const SmmuPmcg *pmcg, SmmuPmcgEvent event,
                         uint32_t stream)
{
    uint32_t counters = 0;

    PMU_FOREACH(n, pmcg->on ? pmcg->enabled : 0) {
        if (FIELD_EX32(pmcg->type[n], EVTYPER, EVENT) == event &&
            (event == SMMU_PMCG_CYCLE || matches(pmcg, n, stream))) {
            counters |= BIT(n);
        }
    }
    return counters;
}

static void add(SmmuPmcg *pmcg, SmmuPmcgEvent event, uint32_t stream,
                uint64_t count)
{
    uint32_t counters = count ? counting(pmcg, event, stream) : 0;

    if (counters && pmu_is_recording()) {
        g_autofree char *place = g_strdup_printf("stream%u", stream);

        pmu_record_device_count(OBJECT(pmcg), smmu_pmcg_event_names[event],
                                place, count);
    }
    PMU_FOREACH(n, counters) {
        if (pmu_counter_add(&pmcg->bank.counter[n], count)) {
            pmcg->overflowed |= BIT(n);
            pmcg->due |= pmcg->irq_on && (pmcg->interrupting & BIT(n));
        }
    }
}

static void settle(SmmuPmcg *pmcg)
{
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

    add(pmcg, SMMU_PMCG_CYCLE, 0, MAX(now - pmcg->since, 0));
    pmcg->since = now;
}

/* Interrupt if that is due, and wait for the next overflow of cycles. */
static void update(SmmuPmcg *pmcg)
{
    timer_del(pmcg->timer);
    PMU_FOREACH(n, counting(pmcg, SMMU_PMCG_CYCLE, 0)) {
        timer_mod_anticipate(pmcg->timer, pmcg->since + 1 +
                             pmu_counter_get_headroom(&pmcg->bank.counter[n]));
    }
    if (pmcg->due) {
        pmcg->due = false;
        trace_smmu_pmu_interrupt(pmcg->overflowed);
        qemu_irq_pulse(pmcg->irq);
    }
}

static void expire(void *opaque)
{
    SmmuPmcg *pmcg = opaque;

    QEMU_LOCK_GUARD(&pmcg->lock);
    settle(pmcg);
    update(pmcg);
}

void smmu_pmcg_inject(SmmuPmcg *pmcg, SmmuPmcgEvent event, uint32_t stream,
                      uint64_t count)
{
    QEMU_LOCK_GUARD(&pmcg->lock);
    settle(pmcg);
    add(pmcg, event, stream, count);
    update(pmcg);
}

void smmu_pmcg_begin(void)
{
    memset(caused, 0, sizeof(caused));
    caused[SMMU_PMCG_TRANSACTION] = 1;
}

void smmu_pmcg_note(SmmuPmcgEvent event)
{
    caused[event]++;
}

void smmu_pmcg_end(uint32_t stream)
{
    SmmuPmcg *pmcg = the_group;

    if (!pmcg || !qatomic_read(&pmcg->on)) {
        return;
    }
    /* Nested stages may miss more than once for one transaction. */
    caused[SMMU_PMCG_TLB_MISS] = MIN(caused[SMMU_PMCG_TLB_MISS], 1);

    QEMU_LOCK_GUARD(&pmcg->lock);
    for (SmmuPmcgEvent event = 0; event < SMMU_PMCG_EVENTS; event++) {
        add(pmcg, event, stream, caused[event]);
    }
    /* This thread may lack the BQL, which the interrupt needs. */
    if (pmcg->due) {
        timer_mod(pmcg->timer, 0);
    }
}

DeviceState *smmu_pmcg_device(void)
{
    return DEVICE(the_group);
}

/* Returns: the counter's number, or -1 if @offset is not in that @array. */
static int element(uint32_t offset, uint32_t array)
{
    return offset - array < 4 * PMCG_COUNTERS ? (offset - array) / 4 : -1;
}

/* Returns: the word behind a pair of set and clear registers, or NULL. */
static uint32_t *flags_at(SmmuPmcg *pmcg, uint32_t offset)
{
    switch (offset) {
    case A_CNTENSET:
    case A_CNTENCLR:
        return &pmcg->enabled;
    case A_INTENSET:
    case A_INTENCLR:
        return &pmcg->interrupting;
    case A_OVSSET:
    case A_OVSCLR:
        return &pmcg->overflowed;
    default:
        return NULL;
    }
}

static uint32_t load(SmmuPmcg *pmcg, uint32_t offset)
{
    switch (offset) {
    case A_EVCNTR ... A_EVCNTR + 4 * PMCG_COUNTERS - 1:
        return pmcg->bank.counter[element(offset, A_EVCNTR)].value;
    case A_EVTYPER ... A_EVTYPER + 4 * PMCG_COUNTERS - 1:
        return pmcg->type[element(offset, A_EVTYPER)];
    case A_SMR ... A_SMR + 4 * PMCG_COUNTERS - 1:
        return pmcg->stream[element(offset, A_SMR)];
    case A_CFGR:
        return FIELD_DP32(PMCG_COUNTERS - 1, CFGR, SIZE, WIDTH - 1);
    case A_CR:
        return pmcg->on;
    case A_CEID0:
        return BIT(SMMU_PMCG_EVENTS) - 1;
    case A_IRQ_CTRL:
    case A_IRQ_CTRLACK:
        return pmcg->irq_on;
    case A_AIDR:
        return VERSION_3_1;
    default:
        return flags_at(pmcg, offset) ? *flags_at(pmcg, offset) : 0;
    }
}

static void report(SmmuPmcg *pmcg, PmuRule rule, uint32_t offset,
                   uint32_t value)
{
    const char *name = smmu_pmcg_register_name(offset);

    if (pmcg->check) {
        pmu_report_violation(current_cpu, rule, name ?: "SMMU_PMCG",
                             name ? PMU_NO_INDEX : (int64_t)offset, value);
    }
}

static void set_type(SmmuPmcg *pmcg, uint32_t offset, uint32_t value)
{
    unsigned event = FIELD_EX32(value, EVTYPER, EVENT);

    if (event >= SMMU_PMCG_EVENTS) {
        pmu_log_unmodelled(TYPE_SMMU_PMCG, event);
        report(pmcg, PMU_RULE_UNMODELLED, offset, event);
    }
    if (value & ~TYPE_BITS) {
        report(pmcg, PMU_RULE_RESERVED_BITS, offset, value);
    }
    pmcg->type[element(offset, A_EVTYPER)] = value & TYPE_BITS;
}

static void store(SmmuPmcg *pmcg, uint32_t offset, uint32_t value)
{
    switch (offset) {
    case A_EVCNTR ... A_EVCNTR + 4 * PMCG_COUNTERS - 1:
        pmu_counter_write(&pmcg->bank.counter[element(offset, A_EVCNTR)],
                          value);
        break;
    case A_EVTYPER ... A_EVTYPER + 4 * PMCG_COUNTERS - 1:
        set_type(pmcg, offset, value);
        break;
    case A_SMR ... A_SMR + 4 * PMCG_COUNTERS - 1:
        pmcg->stream[element(offset, A_SMR)] = value;
        break;
    case A_CNTENSET:
    case A_INTENSET:
    case A_OVSSET:
        *flags_at(pmcg, offset) |= value & ALL;
        break;
    case A_CNTENCLR:
    case A_INTENCLR:
    case A_OVSCLR:
        *flags_at(pmcg, offset) &= ~value;
        break;
    case A_CR:
        qatomic_set(&pmcg->on, value & 1);
        break;
    case A_IRQ_CTRL:
        pmcg->irq_on = value & 1;
        break;
    default:
        /* Drivers clear the upper halves, and the address of an MSI. */
        if (value) {
            report(pmcg, smmu_pmcg_register_name(offset)
                         ? PMU_RULE_RESERVED_BITS : PMU_RULE_NO_REGISTER,
                   offset, value);
        }
    }
}

static void journal(SmmuPmcg *pmcg, bool write, uint32_t offset, uint32_t value)
{
    if (smmu_pmcg_register_name(offset)) {
        pmu_record_device_access(OBJECT(pmcg), write, offset, value);
    }
}

uint32_t smmu_pmcg_peek(SmmuPmcg *pmcg, uint32_t offset)
{
    QEMU_LOCK_GUARD(&pmcg->lock);
    settle(pmcg);
    return load(pmcg, offset);
}

uint32_t smmu_pmcg_read(SmmuPmcg *pmcg, uint32_t offset)
{
    QEMU_LOCK_GUARD(&pmcg->lock);
    settle(pmcg);
    journal(pmcg, false, offset, load(pmcg, offset));
    return load(pmcg, offset);
}

void smmu_pmcg_write(SmmuPmcg *pmcg, uint32_t offset, uint32_t value)
{
    QEMU_LOCK_GUARD(&pmcg->lock);
    trace_smmu_pmu_store(offset, value);
    settle(pmcg);
    journal(pmcg, true, offset, value);
    store(pmcg, offset, value);
    update(pmcg);
}

static uint64_t mmio_read(void *opaque, hwaddr offset, unsigned size)
{
    return smmu_pmcg_read(opaque, offset);
}

static void mmio_write(void *opaque, hwaddr offset, uint64_t value,
                       unsigned size)
{
    smmu_pmcg_write(opaque, offset, value);
}

static const MemoryRegionOps mmio_ops = {
    .read = mmio_read,
    .write = mmio_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 4, .max_access_size = 8 },
    .impl = { .min_access_size = 4, .max_access_size = 4 },
};

static void pmcg_reset(Object *object, ResetType type)
{
    SmmuPmcg *pmcg = SMMU_PMCG(object);

    QEMU_LOCK_GUARD(&pmcg->lock);
    pmu_bank_init(&pmcg->bank, PMCG_COUNTERS, pmu_make_wrapping_format(WIDTH));
    memset(pmcg->type, 0, sizeof(pmcg->type));
    memset(pmcg->stream, 0, sizeof(pmcg->stream));
    pmcg->enabled = pmcg->interrupting = pmcg->overflowed = 0;
    pmcg->irq_on = pmcg->due = false;
    qatomic_set(&pmcg->on, false);
    update(pmcg);
}

static void pmcg_realize(DeviceState *device, Error **errp)
{
    SmmuPmcg *pmcg = SMMU_PMCG(device);

    if (!object_resolve_path_type("", TYPE_ARM_SMMUV3, NULL)) {
        error_setg(errp, "there is no SMMU to count for: add iommu=smmuv3 to "
                   "-machine");
        return;
    }
    if (the_group) {
        error_setg(errp, "the SMMU has a counter group already");
        return;
    }
    memory_region_init_io(&pmcg->mmio, OBJECT(pmcg), &mmio_ops, pmcg,
                          TYPE_SMMU_PMCG, SMMU_PMCG_SIZE);
    sysbus_init_mmio(SYS_BUS_DEVICE(pmcg), &pmcg->mmio);
    sysbus_init_irq(SYS_BUS_DEVICE(pmcg), &pmcg->irq);
    qemu_mutex_init(&pmcg->lock);
    pmcg->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, expire, pmcg);
    the_group = pmcg;
}

static int pmcg_pre_save(void *opaque)
{
    smmu_pmcg_peek(opaque, A_CR);
    return 0;
}

static int pmcg_post_load(void *opaque, int version_id)
{
    SmmuPmcg *pmcg = opaque;

    if ((pmcg->enabled | pmcg->interrupting | pmcg->overflowed) & ~ALL) {
        return -EINVAL;
    }
    /* The interrupt controller may have yet to load. */
    pmcg->since = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    timer_mod(pmcg->timer, 0);
    return 0;
}

static const VMStateDescription vmstate_pmcg = {
    .name = TYPE_SMMU_PMCG,
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmcg_pre_save,
    .post_load = pmcg_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(bank, SmmuPmcg),
        VMSTATE_UINT32_ARRAY(type, SmmuPmcg, PMCG_COUNTERS),
        VMSTATE_UINT32_ARRAY(stream, SmmuPmcg, PMCG_COUNTERS),
        VMSTATE_UINT32(enabled, SmmuPmcg),
        VMSTATE_UINT32(interrupting, SmmuPmcg),
        VMSTATE_UINT32(overflowed, SmmuPmcg),
        VMSTATE_BOOL(on, SmmuPmcg),
        VMSTATE_BOOL(irq_on, SmmuPmcg),
        VMSTATE_BOOL(due, SmmuPmcg),
        VMSTATE_END_OF_LIST()
    },
};

static const Property properties[] = {
    DEFINE_PROP_BOOL("check", SmmuPmcg, check, false),
};

static void pmcg_class_init(ObjectClass *klass, const void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    dc->desc = "Performance Monitor Counter Group of an SMMUv3";
    dc->realize = pmcg_realize;
    dc->vmsd = &vmstate_pmcg;
    set_bit(DEVICE_CATEGORY_MISC, dc->categories);
    device_class_set_props(dc, properties);
    RESETTABLE_CLASS(klass)->phases.hold = pmcg_reset;
    smmu_pmcg_debug_class_init(PMU_DEVICE_CLASS(klass));
}

static const TypeInfo types[] = {
    {
        .name = TYPE_SMMU_PMCG,
        .parent = TYPE_DYNAMIC_SYS_BUS_DEVICE,
        .instance_size = sizeof(SmmuPmcg),
        .class_init = pmcg_class_init,
        .interfaces = (InterfaceInfo[]) { { TYPE_PMU_DEVICE }, { } },
    },
};

DEFINE_TYPES(types)
