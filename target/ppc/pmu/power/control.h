/*
 * POWER8 to POWER10 PMUs: register accesses, freeze conditions and alerts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_CONTROL_H
#define TARGET_PPC_PMU_POWER_CONTROL_H

#include "../state.h"

/*
 * These are the PmuEventCode.flags of a POWER event.  An event with
 * POWER_EVENT_RUN counts only while the run latch is set, and one with
 * POWER_EVENT_MARKED only for sampled instructions.  The bits from
 * POWER_EVENT_EXCLUDE_SHIFT up are the privilege levels at which the event does
 * not count.
 */
#define POWER_EVENT_RUN           1
#define POWER_EVENT_MARKED        2
#define POWER_EVENT_EXCLUDE_SHIFT 4

extern const PpcPmuRegisterOps power_register_ops;

#endif
