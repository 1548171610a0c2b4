/*
 * POWER8 to POWER10 PMUs: on-demand capture of SDAR and the BHRB
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_POWER_CAPTURE_H
#define TARGET_PPC_PMU_POWER_CAPTURE_H

#include "../state.h"

/* Update the capture budget after the guest has read @sprn. */
void power_capture_handle_read(PpcPmu *pmu, unsigned sprn, bool is_user);

/*
 * Update the capture state after the guest has changed @sprn from @old_value to
 * @value.
 */
void power_capture_handle_write(PpcPmu *pmu, unsigned sprn, uint64_t old_value,
                                uint64_t value);

/* Decrement the capture budgets for the alert that is being raised. */
void power_capture_handle_alert(PpcPmu *pmu);

/* Start or stop the capture of data addresses and branches. */
void power_capture_update(PpcPmu *pmu);

#endif
