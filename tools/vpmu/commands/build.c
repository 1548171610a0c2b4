/*
 * "vpmu build": build machines ahead of their first run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include "artifacts/artifacts.h"
#include "commands/build.h"
#include "util/arguments.h"
#include "util/error.h"

int command_build(char **argv, GError **error)
{
    static const ArgumentSpec spec = {
        "[MACHINE...]", "Build these machines, or all of them, and print the "
        "path of each one's QEMU."
    };
    g_autoptr(GPtrArray) machines = g_ptr_array_new();

    if (!arguments_parse(argv, &spec, error)) {
        return EXIT_VPMU;
    }
    for (char **name = argv + 1; *name; name++) {
        const Machine *machine = machine_find(*name, error);

        if (!machine) {
            return EXIT_VPMU;
        }
        g_ptr_array_add(machines, (void *)machine);
    }
    for (unsigned index = 0; !argv[1] && machine_get(index); index++) {
        g_ptr_array_add(machines, (void *)machine_get(index));
    }

    for (unsigned i = 0; i < machines->len; i++) {
        const Machine *machine = machines->pdata[i];
        Artifacts artifacts;

        if (artifacts_build_all(&artifacts, machine, error)) {
            printf("%s: %s\n", machine->name, artifacts.qemu);
        } else if (!argv[1] && g_error_matches(*error, VPMU_ERROR,
                                               VPMU_ERROR_NO_COMPILER)) {
            g_printerr("vpmu: skipping %s: no compiler for its guest\n",
                       machine->name);
            g_clear_error(error);
        } else {
            return EXIT_VPMU;
        }
    }
    return 0;
}
