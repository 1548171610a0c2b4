/*
 * Resolving addresses to the functions of a guest's kernel and its modules
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_SYMBOLS_H
#define VPMU_ARTIFACTS_SYMBOLS_H

#include "artifacts/artifacts.h"

/* A Symbols is the function table of the kernel or of one module. */
typedef struct Symbols Symbols;

/*
 * Parse @kallsyms, the text of /proc/kallsyms, which also covers the loaded
 * modules.  This modifies @kallsyms.
 */
Symbols *symbols_new_for_kernel(char *kallsyms);

/*
 * Create the table of the module in @description, the payload of MSG_LOADED.
 * The first lookup that needs the module's file searches @directories for it,
 * so they must outlive the result.
 */
Symbols *symbols_new_for_module(const char *description, char **directories);

const char *symbols_get_module_name(const Symbols *symbols);

/* Return "FUNCTION" or "FUNCTION [MODULE]" for @address, or NULL if unknown. */
const char *symbols_find(Symbols *symbols, uint64_t address);

void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/*
 * Return the directories that may contain the modules of a run whose working
 * directory is @directory.  The caller frees the result.
 */
GStrv get_module_directories(const RunOptions *options,
                             const Artifacts *artifacts, const char *directory);

#endif
