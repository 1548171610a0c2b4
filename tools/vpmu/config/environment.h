/*
 * The parts of the host's environment that a guest receives
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_ENVIRONMENT_H
#define VPMU_CONFIG_ENVIRONMENT_H

#include "config/options.h"

/*
 * Rewrite each of @options->variables as NAME=VALUE, dropping any NAME that is
 * not set, and make each of @options->shares a canonical path.
 */
bool environment_resolve(RunOptions *options, GError **error);

/*
 * Return the canonical path of the working directory, which the guest shares,
 * or NULL on error.  The caller frees the result.
 */
char *get_working_directory(GError **error);

/* Return the launcher's file mode creation mask. */
unsigned get_umask(void);

#endif
