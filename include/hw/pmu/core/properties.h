/*
 * Defaults and validation of a CPU's vpmu properties
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_PROPERTIES_H
#define HW_PMU_CORE_PROPERTIES_H

#include "hw/pmu/options.h"

/*
 * Copy each value that the user did not set in @options from @defaults.  Then
 * validate the result, and check that the accelerator supports a PMU.
 */
bool pmu_options_complete(PmuOptions *options, const PmuOptions *defaults,
                          Error **errp);

/**
 * pmu_options_resolve_precise: decide whether a CPU has precise sampling
 * @unsupported_reason: why the CPU cannot have it, or NULL if it can
 * @is_default: the CPU has it unless vpmu-precise says otherwise
 * @is_enabled: receives the result
 *
 * Return false if vpmu-precise=on was requested and cannot be supported.
 */
bool pmu_options_resolve_precise(const PmuOptions *options,
                                 const char *unsupported_reason,
                                 bool is_default, bool *is_enabled,
                                 Error **errp);

#endif
