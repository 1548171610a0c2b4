/*
 * An SMMUv3's Performance Monitor Counter Group: what its files share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_ARM_SMMUV3_PMCG_INTERNAL_H
#define HW_ARM_SMMUV3_PMCG_INTERNAL_H

#include "hw/arm/smmuv3-pmcg.h"
#include "hw/pmu/core/counter.h"
#include "hw/pmu/core/device.h"
#include "hw/core/registerfields.h"
#include "hw/core/sysbus.h"
#include "qemu/lockable.h"

#define PMCG_COUNTERS 4

/* The first three are arrays, with a word for each counter. */
REG32(EVCNTR, 0x000)
REG32(EVTYPER, 0x400)
    FIELD(EVTYPER, EVENT, 0, 16)
    FIELD(EVTYPER, FILTER_SID_SPAN, 29, 1)
REG32(SMR, 0xa00)
REG32(CNTENSET, 0xc00)
REG32(CNTENCLR, 0xc20)
REG32(INTENSET, 0xc40)
REG32(INTENCLR, 0xc60)
REG32(OVSCLR, 0xc80)
REG32(OVSSET, 0xcc0)
REG32(CFGR, 0xe00)
    FIELD(CFGR, NCTR, 0, 6)
    FIELD(CFGR, SIZE, 8, 6)
REG32(CR, 0xe04)
REG32(CEID0, 0xe20)
REG32(IRQ_CTRL, 0xe50)
REG32(IRQ_CTRLACK, 0xe54)
REG32(AIDR, 0xe70)

OBJECT_DECLARE_SIMPLE_TYPE(SmmuPmcg, SMMU_PMCG)

/**
 * SmmuPmcg:
 * @lock: protects all below it, as any thread may do DMA
 * @since: cycles are counted up to this time
 * @due: an overflow has yet to pulse the interrupt
 */
struct SmmuPmcg {
    SysBusDevice parent_obj;

    MemoryRegion mmio;
    qemu_irq irq;
    QEMUTimer *timer;
    bool check;

    QemuMutex lock;
    PmuBank bank;
    uint32_t type[PMCG_COUNTERS], stream[PMCG_COUNTERS];
    uint32_t enabled, interrupting, overflowed;
    bool on, irq_on;
    int64_t since;
    bool due;
};

/* These take the lock, and need the BQL.  A peek leaves no trace. */
uint32_t smmu_pmcg_peek(SmmuPmcg *pmcg, uint32_t offset);
uint32_t smmu_pmcg_read(SmmuPmcg *pmcg, uint32_t offset);
void smmu_pmcg_write(SmmuPmcg *pmcg, uint32_t offset, uint32_t value);
void smmu_pmcg_inject(SmmuPmcg *pmcg, SmmuPmcgEvent event, uint32_t stream,
                      uint64_t count);

/* smmuv3-pmcg-debug.c */

extern const char *const smmu_pmcg_event_names[SMMU_PMCG_EVENTS];

/* Returns: NULL if there is none at @offset. */
const char *smmu_pmcg_register_name(uint32_t offset);

void smmu_pmcg_debug_class_init(PmuDeviceClass *class);

#endif
