/*
 * Splitting the value of --append into kernel arguments and init arguments
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_APPEND_H
#define VPMU_CONFIG_APPEND_H

#include "config/options.h"

/**
 * AppendedArguments: the arguments of all --append options
 * @kernel: the arguments before any "--", each preceded by a space
 * @init: the "--" and the arguments after it, each preceded by a space
 * @has_open_quote: a double quote is not closed
 * @has_rdinit: @kernel contains an rdinit= argument
 */
typedef struct AppendedArguments {
    GString *kernel, *init;
    bool has_open_quote, has_rdinit;
} AppendedArguments;

/* Split @options->append as Linux does: at spaces outside double quotes. */
AppendedArguments append_parse(const RunOptions *options);

void append_clear(AppendedArguments *appended);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AppendedArguments, append_clear)

/*
 * Check that @options->append is well formed and does not replace the command.
 */
bool append_check(const RunOptions *options, GError **error);

#endif
