/*
 * Intel's branch trace store (BTS)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_BTS_H
#define TARGET_I386_PMU_INTEL_BTS_H

#include "pmu/common/state.h"

/* Select the privilege levels whose branches the ring passes to the BTS. */
void x86_bts_configure_ring(X86Pmu *pmu);

#endif
