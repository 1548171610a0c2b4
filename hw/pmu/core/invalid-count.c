/*
 * Causes that have made a count invalid, for x-query-pmu-invalid-counts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/atomic.h"
#include "hw/pmu/core/invalid-count.h"

static uint32_t cause_mask;

void pmu_report_invalid_count(PmuInvalidCountCause cause)
{
    qatomic_or(&cause_mask, 1u << cause);
}

uint32_t pmu_get_invalid_count_mask(void)
{
    return qatomic_read(&cause_mask);
}
