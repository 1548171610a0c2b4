/*
 * x86 PMUs: the local vector table (LVT) entry of the PMI
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_LVT_H
#define TARGET_I386_PMU_COMMON_LVT_H

#include "hw/i386/apic_internal.h"

/* The LVT performance counter register has this offset in the APIC's page. */
#define X86_PMU_LVTPC 0x340

static inline unsigned x86_lvt_get_delivery_mode(uint32_t lvt)
{
    return extract32(lvt, APIC_LVT_DELIV_MOD_SHIFT, 3);
}

#endif
