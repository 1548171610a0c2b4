/*
 * x86 PMUs: the privilege levels that counters distinguish
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_LEVELS_H
#define TARGET_I386_PMU_COMMON_LEVELS_H

#include "qemu/bitops.h"

/* Rings 1 to 3 are the user level.  The guest levels are SVM's guest mode. */
typedef enum X86PmuLevel {
    X86_PMU_KERNEL,
    X86_PMU_USER,
    X86_PMU_GUEST_KERNEL,
    X86_PMU_GUEST_USER,
} X86PmuLevel;

#define X86_PMU_KERNEL_LEVELS (BIT(X86_PMU_KERNEL) | BIT(X86_PMU_GUEST_KERNEL))
#define X86_PMU_USER_LEVELS   (BIT(X86_PMU_USER) | BIT(X86_PMU_GUEST_USER))

/* Return the mask of the @kernel and @user levels, in and out of guest mode. */
static inline uint8_t x86_pmu_make_level_mask(bool kernel, bool user)
{
    return (kernel ? X86_PMU_KERNEL_LEVELS : 0) |
           (user ? X86_PMU_USER_LEVELS : 0);
}

#endif
