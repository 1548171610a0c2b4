/*
 * An SMMUv3's Performance Monitor Counter Group: what the SMMU tells it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_ARM_SMMUV3_PMCG_H
#define HW_ARM_SMMUV3_PMCG_H

#define TYPE_SMMU_PMCG "smmuv3-pmcg"
#define SMMU_PMCG_SIZE 0x1000

/* By the architecture's numbers. */
typedef enum SmmuPmcgEvent {
    SMMU_PMCG_CYCLE,
    SMMU_PMCG_TRANSACTION,
    SMMU_PMCG_TLB_MISS,
    SMMU_PMCG_CONFIG_MISS,
    SMMU_PMCG_TABLE_READ,
    SMMU_PMCG_CONFIG_READ,
    SMMU_PMCG_EVENTS
} SmmuPmcgEvent;

/* This thread begins to translate a transaction; it causes @event; it ends. */
void smmu_pmcg_begin(void);
void smmu_pmcg_note(SmmuPmcgEvent event);
void smmu_pmcg_end(uint32_t stream);

/* Returns: the machine's one group, or NULL. */
DeviceState *smmu_pmcg_device(void);

#endif
