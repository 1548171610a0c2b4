/*
 * Parsing a subcommand's arguments, more strictly than glib does
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "util/arguments.h"
#include "util/error.h"

/* Return the option of @spec named by the first @length bytes of @name. */
static const GOptionEntry *find_option(const ArgumentSpec *spec,
                                       const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spec->options); i++) {
        for (const GOptionEntry *option = spec->options[i];
             option && option->long_name; option++) {
            if (strlen(option->long_name) == length &&
                strncmp(option->long_name, name, length) == 0) {
                return option;
            }
        }
    }
    return NULL;
}

/*
 * Reject two errors in @argv that glib accepts.  It ignores the VALUE of
 * --flag=VALUE, and it would parse the options of a command that lacks the
 * preceding "--" as the launcher's.
 */
static bool check_arguments(char **argv, const ArgumentSpec *spec,
                            GError **error)
{
    unsigned operand_count = 0;

    for (argv++; *argv && !g_str_equal(*argv, "--"); argv++) {
        const GOptionEntry *option;
        const char *name;

        if (!g_str_has_prefix(*argv, "--")) {
            if (**argv != '-' && operand_count++ && spec->takes_command) {
                return set_error(error, "unexpected '%s': put -- before the "
                                 "command", *argv);
            }
            continue;
        }
        name = *argv + 2;
        option = find_option(spec, name, strlen(name));
        if (option) {
            argv += option->arg != G_OPTION_ARG_NONE && argv[1];
            continue;
        }
        option = find_option(spec, name, strcspn(name, "="));
        if (option && option->arg == G_OPTION_ARG_NONE) {
            return set_error(error, "'%s': --%s takes no value%s", *argv,
                             option->long_name,
                             g_str_equal(option->long_name, "check")
                             ? " but 'fail'" : "");
        }
    }
    return true;
}

bool arguments_parse(char **argv, const ArgumentSpec *spec, GError **error)
{
    g_autofree char *program = g_strconcat("vpmu ", argv[0], NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(spec->parameters);
    int argc = (int)g_strv_length(argv);

    g_set_prgname(program);
    g_option_context_set_summary(context, spec->summary);
    for (size_t i = 0; i < G_N_ELEMENTS(spec->options); i++) {
        if (spec->options[i]) {
            g_option_context_add_main_entries(context, spec->options[i], NULL);
        }
    }
    if (!check_arguments(argv, spec, error) ||
        !g_option_context_parse(context, &argc, &argv, error)) {
        return false;
    }
    argv[argc] = NULL;
    return true;
}

/* Return the Levenshtein distance between @input and @name, ignoring case. */
static size_t get_edit_distance(const char *input, const char *name)
{
    size_t length = strlen(name);
    size_t *row = g_newa(size_t, length + 1);

    for (size_t i = 0; i <= length; i++) {
        row[i] = i;
    }
    for (; *input; input++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t substitution_cost = diagonal +
                                       (g_ascii_tolower(*input) !=
                                        g_ascii_tolower(name[i - 1]));

            diagonal = row[i];
            row[i] = MIN(substitution_cost, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

char *arguments_suggest_name(const char *input, char **names)
{
    const char *closest_name = NULL;
    size_t min_distance = SIZE_MAX;

    for (; *names; names++) {
        size_t distance = get_edit_distance(input, *names);

        if (distance < min_distance && distance <= strlen(*names) / 2) {
            closest_name = *names;
            min_distance = distance;
        }
    }
    return closest_name ? g_strdup_printf(" (did you mean %s?)", closest_name)
                        : g_strdup("");
}
