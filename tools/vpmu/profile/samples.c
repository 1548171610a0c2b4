/*
 * Estimating an event's count in each call stack from perf's samples
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "artifacts/host-tools.h"
#include "profile/samples.h"

/* With this many samples, an increase of 1% is 25 samples. */
#define TARGET_SAMPLE_COUNT 2500

/* Linux would throttle the sampling at a shorter period. */
#define MIN_PERIOD 211

/* The period is prime, so that the samples do not alias with loops. */
int64_t samples_get_period(int64_t value)
{
    int64_t period = MAX(value / TARGET_SAMPLE_COUNT, MIN_PERIOD);

    for (int64_t factor = 2; factor * factor <= period; factor++) {
        if (period % factor == 0) {
            period++;
            factor = 1;
        }
    }
    return period;
}

/*
 * Return the name for @frame, which is "ADDRESS FUNCTION (FILE)" and is
 * modified.  The caller frees the result.
 */
static char *parse_frame_name(char *frame)
{
    char *name = g_strchug(strchrnul(g_strchug(frame), ' '));
    char *file = g_strrstr(name, " (");
    g_autofree char *file_name = NULL, *label = NULL;

    if (file) {
        *file = '\0';
        file_name = g_path_get_basename(file + 2);
        file_name[strcspn(file_name, ")")] = '\0';
    }
    label = file_name && g_str_equal(name, "[unknown]") && *file_name != '['
            ? g_strdup_printf("[%s]", file_name) : g_strdup(name);
    return g_strdelimit(g_utf8_make_valid(label, -1), ";", ':');
}

/*
 * "perf script" prints each sample's frames, innermost first, and then a blank
 * line.
 */
bool samples_read(EventCount *count, const GString *data, GError **error)
{
    const char *arguments[] = {
        "script", "--fields=ip,sym,dso", "--no-inline", "--max-stack=32",
        "--input", NULL
    };
    g_autofree char *output = host_tool_run("perf", arguments, data, error);
    g_autoptr(GString) stack = g_string_new(NULL);
    int64_t period = samples_get_period(count->value);
    char *rest = output, *line;

    while ((line = strsep(&rest, "\n"))) {
        if (*line) {
            g_autofree char *name = parse_frame_name(line);

            g_string_prepend(stack, stack->len ? ";" : "");
            g_string_prepend(stack, name);
        } else if (stack->len) {
            count_table_add(count->stack_counts, stack->str, period);
            g_string_truncate(stack, 0);
        }
    }
    return output;
}
