/*
 * Building the guest kernel's command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "config/append.h"
#include "config/environment.h"
#include "qemu/kernel-cmdline.h"
#include "util/error.h"

/*
 * nokaslr keeps the kernel at the addresses of its vmlinux, panic=-1 makes a
 * panic end QEMU at once, and nmi_watchdog=0 leaves all counters to the user.
 * A guest with one user needs no mitigations for speculative execution.
 */
#define KERNEL_ARGUMENTS "nokaslr panic=-1 nmi_watchdog=0 mitigations=off"

/*
 * These arguments disable the extra work of Debian's kernel in each system call
 * and page fault.  Transparent huge pages would also make the number of page
 * faults vary between runs.  The self-tests of jitter entropy and of the
 * ciphers can take longer than the rest of the boot.
 */
#define DEBIAN_ARGUMENTS                                                \
    "lsm=landlock psi=0 noautogroup init_on_alloc=0 cryptomgr.notests " \
    "transparent_hugepage=madvise initcall_blacklist=jent_mod_init"

/*
 * This must match the default TSC frequency in hw/pmu/clock/tsc.c.  Only recent
 * Intel CPUs can report the frequency through CPUID.
 */
#define TSC_ARGUMENT "tsc_early_khz=250000"

/* Linux passes unknown arguments to init, except those before rdinit=. */
#define INIT_ARGUMENT "rdinit=/.vpmu/init"

#define DEFAULT_MAX_LENGTH 2047
#define DEFAULT_UMASK      022

/* Return true if the guest is certain to have vpmu's default TSC frequency. */
static bool has_default_tsc(const RunOptions *options,
                            const Artifacts *artifacts)
{
    g_autofree char *settings = options->settings
                                ? g_strjoinv(",", options->settings)
                                : g_strdup("");

    /* QEMU takes tsc-frequency, tsc-freq and tsc_freq. */
    return g_str_equal(options->machine->guest->target, "x86_64") &&
           uses_accelerator(options, "tcg") &&
           is_vpmu_enabled(options) && !artifacts->has_only_9p &&
           !options->qemu_arguments && !strstr(settings, "freq") &&
           !strstr(options->cpu ?: "", "freq");
}

char *kernel_cmdline_build(const RunOptions *options,
                           const Artifacts *artifacts, bool has_launcher)
{
    GString *cmdline = g_string_new(options->machine->guest->kernel_arguments);
    g_auto(AppendedArguments) appended = append_parse(options);

    if (artifacts->tools && !options->kernel) {
        g_string_append(cmdline, " " DEBIAN_ARGUMENTS);
    }
    if (has_default_tsc(options, artifacts)) {
        g_string_append(cmdline, " " TSC_ARGUMENT);
    }
    g_string_append(cmdline, " " KERNEL_ARGUMENTS);
    g_string_append(cmdline, options->verbose ? "" : " quiet");
    if (options->dry_run && get_umask() != DEFAULT_UMASK) {
        g_string_append_printf(cmdline, " " UMASK_VARIABLE "=%03o",
                               get_umask());
    }
    if (options->network) {
        g_string_append(cmdline, " " NETWORK_VARIABLE "=1");
    }
    if (options->repeatable && has_launcher) {
        g_string_append(cmdline, " " LOCKSTEP_VARIABLE "=1");
    }
    g_string_append(cmdline, appended.kernel->str);
    g_string_append(cmdline, appended.has_rdinit ? "" : " " INIT_ARGUMENT);
    g_string_append(cmdline, has_launcher ? " -- " CHANNEL_ARGUMENT
                                          : appended.init->str);
    return g_string_free(cmdline, false);
}

bool kernel_cmdline_check_length(const RunOptions *options,
                                 const Artifacts *artifacts, GError **error)
{
    g_autofree char *cmdline = kernel_cmdline_build(options, artifacts,
                                                    !options->dry_run);
    size_t max_length =
        options->machine->guest->max_cmdline_length ?: DEFAULT_MAX_LENGTH;

    if (strlen(cmdline) > max_length) {
        return set_error(error,
                         "--append is %zu bytes too long: the kernel's "
                         "command line holds %zu on %s, with vpmu's own",
                         strlen(cmdline) - max_length, max_length,
                         options->machine->name);
    }
    return true;
}
