/*
 * Parsing a subcommand's arguments, more strictly than glib does
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_ARGUMENTS_H
#define VPMU_UTIL_ARGUMENTS_H

#include <glib.h>

/*
 * These macros define a GOptionEntry.  Values are declared as file names,
 * because glib then passes their bytes through unchanged in every locale.
 */
#define OPTION_TEXT(name, field, help, value) \
    { name, 0, 0, G_OPTION_ARG_FILENAME, field, help, value }
#define OPTION_LIST(name, field, help, value) \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, field, help, value }
#define OPTION_FLAG(name, field, help) \
    { name, 0, 0, G_OPTION_ARG_NONE, field, help, NULL }

/**
 * ArgumentSpec: the syntax of one subcommand
 * @parameters: the operands, as --help shows them
 * @summary: the description that --help shows
 * @options: up to two option tables; an unused element is NULL
 * @takes_command: the subcommand has one operand, and a command follows "--"
 */
typedef struct ArgumentSpec {
    const char *parameters;
    const char *summary;
    const GOptionEntry *options[2];
    bool takes_command;
} ArgumentSpec;

/* Parse the options, leaving in @argv the subcommand and its operands. */
bool arguments_parse(char **argv, const ArgumentSpec *spec, GError **error);

/*
 * Return " (did you mean NAME?)" for the element of @names that is closest to
 * @input, or "" if none is close.  The caller frees the result.
 */
char *arguments_suggest_name(const char *input, char **names);

#endif
