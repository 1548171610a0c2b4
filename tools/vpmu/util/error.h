/*
 * The launcher's error domain and exit statuses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_ERROR_H
#define VPMU_UTIL_ERROR_H

#include <glib.h>
#include "protocol.h"

/* protocol.h defines EXIT_VPMU, the status for a failure of vpmu itself. */

/* --timeout has expired.  timeout(1) uses the same status. */
#define EXIT_TIMEOUT 124

/* The command succeeded, but --check=fail found a violation. */
#define EXIT_CHECK_FAILED 123

/* A replay differs from its record, or a gate's count exceeds its tolerance. */
#define EXIT_REGRESSION 1

#define VPMU_ERROR g_quark_from_static_string("vpmu")

/* This VPMU_ERROR code means that the host has no compiler for a machine. */
#define VPMU_ERROR_NO_COMPILER 3

/* Set @error from a printf format and its arguments, and evaluate to false. */
#define set_error(error, ...) \
    (g_set_error(error, VPMU_ERROR, 0, __VA_ARGS__), false)

#endif
