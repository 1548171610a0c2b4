/*
 * The table of machines that the launcher offers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_MACHINES_H
#define VPMU_CONFIG_MACHINES_H

#include <glib.h>

/**
 * NestedHost: the emulated machine whose KVM runs a guest under --accel nested
 * @machine_name: the machine that the host is based on
 * @board_options: a suffix for that machine's -machine option
 * @cpu: the host's -cpu option, or NULL for that machine's default
 * @needs_own_qemu: the inner QEMU must be cross-compiled for the host
 */
typedef struct NestedHost {
    const char *machine_name;
    const char *board_options;
    const char *cpu;
    bool needs_own_qemu;
} NestedHost;

/**
 * Guest: one build of Linux, and the board that it runs on
 * @arch: the build scripts' name for the architecture
 * @target: QEMU's name for the architecture
 * @board: the -machine option.  Where QEMU has versioned machine types, this
 *         names the version of vpmu's first release, on which baselines and
 *         saved states depend.
 * @quiet_cpu_flags: flags added to -cpu without --verbose, or NULL
 * @device_options: properties added to each of vpmu's PCI devices, or NULL
 * @kernel_arguments: the start of the kernel's command line
 * @memory: the default of --memory
 * @missing_extensions: the extensions of real CPUs that TCG lacks, or NULL
 * @nested_host: the host for --accel nested, or NULL if there is none
 * @max_cpus: the maximum of --smp
 * @max_cmdline_length: the kernel's limit, or 0 for the default limit
 * @only_free_slot: the only PCI slot for optional devices, or 0 if the board
 *                  has enough slots
 * @has_precise_property: some of the guest's CPUs have vpmu-precise
 * @cannot_migrate: QEMU cannot save the board's state
 */
typedef struct Guest {
    const char *arch;
    const char *target;
    const char *board;
    const char *quiet_cpu_flags;
    const char *device_options;
    const char *kernel_arguments;
    const char *memory;
    const char *missing_extensions;
    const NestedHost *nested_host;
    unsigned max_cpus;
    unsigned max_cmdline_length;
    unsigned only_free_slot;
    bool has_precise_property;
    bool cannot_migrate;
} Guest;

/**
 * Machine: a guest with a CPU model, as the user selects it by @name
 * @cpu: the default of --cpu
 * @pmu: the description that "vpmu list" shows
 * @threads_per_core: applies if it divides the vCPU count; 0 means 1
 * @cycle_model: the vpmu-cycles property of @cpu, or NULL for QEMU's default
 * @has_root_port: the machine has a dwc-pcie-root-port with a disk behind it
 * @has_smmu: the machine has an SMMU with a counter group, and a disk behind it
 */
typedef struct Machine {
    const char *name;
    const Guest *guest;
    const char *cpu;
    const char *pmu;
    unsigned threads_per_core;
    const char *cycle_model;
    bool has_root_port;
    bool has_smmu;
} Machine;

/* Return the machine at @index in the table, or NULL past the last one. */
const Machine *machine_get(unsigned index);

/* Return the machine called @name, ignoring case, or NULL on error. */
const Machine *machine_find(const char *name, GError **error);

/*
 * If @status is the exit status of a command that SIGILL terminated on
 * @machine, return a hint that starts with a semicolon; otherwise return "".
 * The caller frees the result.
 */
char *machine_explain_status(const Machine *machine, int status);

#endif
