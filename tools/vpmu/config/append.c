/*
 * Splitting the value of --append into kernel arguments and init arguments
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "config/append.h"
#include "util/error.h"

AppendedArguments append_parse(const RunOptions *options)
{
    g_autofree char *text = options->append ? g_strjoinv(" ", options->append)
                                            : g_strdup("");
    AppendedArguments appended = { g_string_new(NULL), g_string_new(NULL) };
    GString *destination = appended.kernel;

    for (const char *end = text; *end; ) {
        const char *start = end;
        g_autofree char *argument = NULL;

        while (*end && (appended.has_open_quote || !g_ascii_isspace(*end))) {
            appended.has_open_quote ^= *end++ == '"';
        }
        argument = g_strndup(start, end - start);
        if (g_str_equal(argument, "--") || g_str_equal(argument, "\"--\"")) {
            destination = appended.init;
        } else if (destination == appended.kernel) {
            appended.has_rdinit |=
                g_str_has_prefix(argument + (*argument == '"'), "rdinit=");
        }
        g_string_append_printf(destination, "%s%s", *argument ? " " : "",
                               argument);
        end += *end != '\0';
    }
    return appended;
}

void append_clear(AppendedArguments *appended)
{
    g_string_free(appended->kernel, true);
    g_string_free(appended->init, true);
}

bool append_check(const RunOptions *options, GError **error)
{
    g_auto(AppendedArguments) appended = append_parse(options);

    if (appended.has_open_quote) {
        return set_error(error, "--append: a double quote (\") is not closed");
    }
    if (!options->dry_run && (appended.init->len || appended.has_rdinit)) {
        return set_error(error,
                         "--append: '%s' would replace the command, and so "
                         "works only with --dry-run",
                         appended.init->len ? "--" : "rdinit=");
    }
    return true;
}
