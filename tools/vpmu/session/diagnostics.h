/*
 * --check: attributing QEMU's reports of driver errors to kernel functions, and
 * reporting the kernel's own warnings
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_DIAGNOSTICS_H
#define VPMU_SESSION_DIAGNOSTICS_H

#include "qemu/process.h"

typedef struct Diagnostics Diagnostics;

/*
 * Return the contents of the guest's file at @path, which are empty if it does
 * not exist.  The caller frees the result.
 */
typedef GString *FetchFunction(void *opaque, const char *path);

Diagnostics *diagnostics_new(QemuProcess *qemu);
void diagnostics_free(Diagnostics *diagnostics);

/* Handle MSG_LOADED, whose payload is @description. */
void diagnostics_add_module(Diagnostics *diagnostics, const char *description);

/* Handle MSG_UNLOADED, whose payload is @name. */
void diagnostics_remove_module(Diagnostics *diagnostics, const char *name);

/*
 * After the command has ended, append the report for the user to @text, reading
 * the guest's files with @fetch and @opaque.  Return true if a rule was
 * violated or the kernel logged a warning.
 */
bool diagnostics_report(Diagnostics *diagnostics, FetchFunction *fetch,
                        void *opaque, GString *text);

#endif
