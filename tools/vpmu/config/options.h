/*
 * The options of a run, and the settings that follow from them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_OPTIONS_H
#define VPMU_CONFIG_OPTIONS_H

#include <stdint.h>
#include "config/machines.h"

/**
 * RunOptions: what the user asked for
 * @cpu_count: --smp
 * @variables: --env, each resolved to NAME=VALUE
 * @shares: --share, each resolved to a canonical path
 * @settings: --set, followed by vpmu-check=on if --check was given
 * @qemu_arguments: --qemu-arg
 * @timeout: --timeout, in seconds
 * @fail_on_violation: --check=fail
 * @command: the arguments after "--"; an empty array selects a shell
 *
 * Every other field has the name of its option.  An option that was not given
 * is NULL or 0, except that @cpu_count and @memory_mib hold their defaults.
 * The options do not change once they are parsed.
 */
typedef struct RunOptions {
    const Machine *machine;
    char *cpu;
    unsigned cpu_count;
    uint64_t memory_mib;
    char *distro;
    char *kernel;
    char *modules;
    char *initrd;
    char **packages;
    char **variables;
    char **shares;
    char **append;
    char *accel;
    char **settings;
    char **qemu_arguments;
    char *monitor;
    char *qmp;
    char *trace;
    char *record;
    double timeout;
    gboolean fail_on_violation;
    gboolean isolate;
    gboolean network;
    gboolean repeatable;
    gboolean cold;
    gboolean gdb;
    gboolean verbose;
    gboolean dry_run;
    char **command;
} RunOptions;

/* Parse @text as the value of --smp.  A @text of NULL selects one vCPU. */
bool options_set_cpu_count(RunOptions *options, const char *text,
                           GError **error);

/*
 * Append @setting to @options->settings, and validate it with check_setting().
 */
bool options_add_setting(RunOptions *options, const char *setting,
                         GError **error);

/* Check that @setting is one PROPERTY=VALUE pair. */
bool check_setting(const char *setting, GError **error);

/*
 * Return 1 if @setting turns the boolean CPU property @name on, 0 if it turns
 * it off, and -1 otherwise.  @setting is PROPERTY=VALUE, or a flag of -cpu.
 */
int parse_cpu_flag(const char *setting, const char *name);

/*
 * Return 1 or 0 for the last value that --cpu or --set gives the boolean CPU
 * property @name, or -1 if neither sets it.
 */
int get_cpu_flag(const RunOptions *options, const char *name);

/* Return true if @setting is a property of the root port and not of the CPU. */
bool is_root_port_setting(const RunOptions *options, const char *setting);

/* Return true if the accelerator is @name: "tcg", "kvm" or "nested". */
bool uses_accelerator(const RunOptions *options, const char *name);

bool is_vpmu_enabled(const RunOptions *options);
bool is_check_enabled(const RunOptions *options);

#endif
