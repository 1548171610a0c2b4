/*
 * Reading and writing a measurement as a baseline file, in the JSON format that
 * the gate's manual describes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROFILE_BASELINE_H
#define VPMU_PROFILE_BASELINE_H

#include "profile/measurement.h"

/* Return the measurement in the file at @path, or NULL on error. */
Measurement *baseline_read(const char *path, GError **error);

/* Replace the file at @path atomically with @measurement. */
bool baseline_write(const Measurement *measurement, const char *path,
                    GError **error);

#endif
