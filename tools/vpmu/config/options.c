/*
 * The options of a run, and the settings that follow from them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "config/options.h"
#include "util/error.h"

bool options_set_cpu_count(RunOptions *options, const char *text,
                           GError **error)
{
    unsigned max_count = options->machine->guest->max_cpus;
    guint64 cpu_count = 1;

    if (text &&
        !g_ascii_string_to_unsigned(text, 10, 1, max_count, &cpu_count, NULL)) {
        return set_error(error, "--smp must be from 1 to %u on %s, not '%s'",
                         max_count, options->machine->name, text);
    }
    options->cpu_count = cpu_count;
    return true;
}

/* QEMU splits its -cpu option at every comma, and has no escape for one. */
bool check_setting(const char *setting, GError **error)
{
    const char *equals = strchr(setting, '=');

    if (!equals || equals == setting) {
        return set_error(error, "--set needs PROPERTY=VALUE, not '%s'",
                         setting);
    }
    if (strchr(setting, ',')) {
        return set_error(error, "--set '%s': a property cannot hold a comma; "
                         "give each its own --set", setting);
    }
    return true;
}

bool options_add_setting(RunOptions *options, const char *setting,
                         GError **error)
{
    size_t count = options->settings ? g_strv_length(options->settings) : 0;

    options->settings = g_renew(char *, options->settings, count + 2);
    options->settings[count] = g_strdup(setting);
    options->settings[count + 1] = NULL;
    return check_setting(setting, error);
}

int parse_cpu_flag(const char *setting, const char *name)
{
    static const char *const on_values[] = {
        "=on", "=yes", "=true", "=y", "", NULL
    };
    static const char *const off_values[] = {
        "=off", "=no", "=false", "=n", NULL
    };
    const char *value;

    if (*setting == '+' || *setting == '-') {
        return g_str_equal(setting + 1, name) ? *setting == '+' : -1;
    }
    if (!g_str_has_prefix(setting, name)) {
        return -1;
    }
    value = setting + strlen(name);
    if (g_strv_contains(on_values, value)) {
        return 1;
    }
    return g_strv_contains(off_values, value) ? 0 : -1;
}

/* Return the last value that @settings give the flag @name, or else @value. */
static int find_last_flag(char **settings, const char *name, int value)
{
    for (; settings && *settings; settings++) {
        if (parse_cpu_flag(*settings, name) >= 0) {
            value = parse_cpu_flag(*settings, name);
        }
    }
    return value;
}

int get_cpu_flag(const RunOptions *options, const char *name)
{
    g_auto(GStrv) flags = g_strsplit(options->cpu ?: "", ",", -1);

    return find_last_flag(options->settings, name,
                          find_last_flag(flags, name, -1));
}

bool is_root_port_setting(const RunOptions *options, const char *setting)
{
    return options->machine->has_root_port &&
           !g_str_has_prefix(setting, "vpmu") &&
           !g_str_has_prefix(setting, "pmu=");
}

bool uses_accelerator(const RunOptions *options, const char *name)
{
    return g_str_equal(options->accel ?: "tcg", name);
}

bool is_vpmu_enabled(const RunOptions *options)
{
    return get_cpu_flag(options, "vpmu") != 0 &&
           get_cpu_flag(options, "pmu") != 0;
}

bool is_check_enabled(const RunOptions *options)
{
    return get_cpu_flag(options, "vpmu-check") == 1;
}
