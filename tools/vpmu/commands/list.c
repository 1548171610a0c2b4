/*
 * "vpmu list": print the machines, or the events of one machine's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include "artifacts/artifacts.h"
#include "commands/list.h"
#include "config/option-parser.h"
#include "qemu/query.h"
#include "util/error.h"

static bool print_events(const RunOptions *options, const char *qemu,
                         GError **error)
{
    g_autofree char *table = qemu_run_monitor_command(options, qemu,
                                                      "info pmu-events", error);

    if (!table) {
        return false;
    }
    if (!g_str_has_prefix(table, "CODE")) {
        return set_error(error, "QEMU lists no events: %s", g_strchomp(table));
    }
    fputs(table, stdout);
    if (options->machine->has_root_port) {
        puts("\nThose are the CPU's.  The port's events are in "
             "docs/reference/dwc-pcie.md, and\n"
             "'vpmu run dwc-pcie -- perf list dwc' "
             "names them.");
    }
    if (options->machine->has_smmu) {
        puts("\nThose are the CPU's.  SPE and the SMMU's events are in "
             "docs/reference/arm-profiling.md.");
    }
    return true;
}

static int list_events(char **argv, GError **error)
{
    static RunOptions options;
    static Artifacts artifacts;

    return options_parse_list(&options, argv, error) &&
           artifacts_build_qemu(&artifacts, options.machine, error) &&
           print_events(&options, artifacts.qemu, error) ? 0 : EXIT_VPMU;
}

int command_list(char **argv, GError **error)
{
    const Machine *machine;

    if (argv[1]) {
        return list_events(argv, error);
    }
    printf("%-16s %-8s %s\n", "MACHINE", "GUEST", "PMU");
    for (unsigned index = 0; (machine = machine_get(index)); index++) {
        printf("%-16s %-8s %s\n", machine->name, machine->guest->arch,
               machine->pmu);
    }
    return 0;
}
