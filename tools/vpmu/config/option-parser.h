/*
 * Parsing and validating the options of "vpmu run", "vpmu gate" and "vpmu list"
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_OPTION_PARSER_H
#define VPMU_CONFIG_OPTION_PARSER_H

#include "config/options.h"

/**
 * RunSyntax: how a subcommand extends the syntax of "vpmu run"
 * @summary: the description that --help shows
 * @extra_entries: the subcommand's own options, or NULL
 * @implies_repeatable: the subcommand always runs with --repeatable
 */
typedef struct RunSyntax {
    const char *summary;
    const GOptionEntry *extra_entries;
    bool implies_repeatable;
} RunSyntax;

/*
 * Parse @argv, which starts with the subcommand's name, into the zeroed
 * @options.  This modifies @argv, and @options->command points into it.
 */
bool options_parse_run(RunOptions *options, char **argv,
                       const RunSyntax *syntax, GError **error);

/* Parse the @argv of "vpmu list MACHINE", which takes only --cpu and --set. */
bool options_parse_list(RunOptions *options, char **argv, GError **error);

#endif
