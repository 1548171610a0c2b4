/*
 * The default events of "perf stat" on a Pentium 4
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <getopt.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include "stat.h"

#if defined(GUEST_i386) || defined(GUEST_x86_64)

#include <cpuid.h>

#define PENTIUM4_FAMILY 15

/* The value of getopt_long() for every option that replaces the defaults. */
#define SELECTS_EVENTS 'e'

#define WITH_VALUE(name, result) { name, required_argument, NULL, result }
#define FLAG(name, result)       { name, optional_argument, NULL, result }

/*
 * perf's default events, with branch_retired as the source of branch-misses.
 * Linux's own encoding of branch-misses needs the registers that count
 * instructions, and after multiplexing two such events it schedules both on one
 * counter at once.
 */
#define PENTIUM4_EVENTS                                                     \
    "--event=task-clock,context-switches,cpu-migrations,page-faults,"       \
    "cycles,instructions,branches,"                                         \
    "cpu/config=0x5200140000000000,name=branch-misses/"

static bool is_pentium4(void)
{
    unsigned eax = 0, ebx, ecx, edx;

    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    return __builtin_cpu_is("intel") && (eax >> 8 & 0xf) == PENTIUM4_FAMILY;
}

/*
 * Return true if @argv, which starts with "stat", counts perf's default events.
 * To find where the command begins, this lists every option that takes a value.
 */
static bool uses_default_events(int argc, char **argv)
{
    static const struct option options[] = {
        WITH_VALUE("event", SELECTS_EVENTS),
        WITH_VALUE("metrics", SELECTS_EVENTS),
        WITH_VALUE("pfm-events", SELECTS_EVENTS),
        FLAG("iostat", SELECTS_EVENTS), FLAG("null", SELECTS_EVENTS),
        FLAG("smi-cost", SELECTS_EVENTS), FLAG("topdown", SELECTS_EVENTS),
        FLAG("transaction", SELECTS_EVENTS),
        WITH_VALUE("bpf-attr-map", 0), WITH_VALUE("bpf-prog", 0),
        WITH_VALUE("cgroup", 0), WITH_VALUE("control", 0), WITH_VALUE("cpu", 0),
        WITH_VALUE("cputype", 0), WITH_VALUE("delay", 0),
        WITH_VALUE("field-separator", 0), WITH_VALUE("filter", 0),
        WITH_VALUE("for-each-cgroup", 0), WITH_VALUE("interval-count", 0),
        WITH_VALUE("interval-print", 0), WITH_VALUE("log-fd", 0),
        WITH_VALUE("output", 0), WITH_VALUE("pid", 0),
        WITH_VALUE("pmu-filter", 0), WITH_VALUE("post", 0),
        WITH_VALUE("pre", 0), WITH_VALUE("repeat", 0),
        WITH_VALUE("td-level", 0), WITH_VALUE("tid", 0),
        WITH_VALUE("timeout", 0), { }
    };
    int option;

    opterr = 0;
    while ((option = getopt_long(argc, argv, "+C:D:G:I:M:Tb:e:no:p:r:t:x:",
                                 options, NULL)) != -1) {
        if (option && strchr("MTen", option)) {
            return false;
        }
    }
    return optind == argc || (strcmp(argv[optind], "record") != 0 &&
                              strcmp(argv[optind], "report") != 0);
}

char **add_default_events(int argc, char **argv)
{
    static char **new_argv;

    if (!is_pentium4() || !uses_default_events(argc - 1, argv + 1)) {
        return argv;
    }
    new_argv = calloc(argc + 2, sizeof(*new_argv));
    if (!new_argv) {
        return argv;
    }
    memcpy(new_argv, argv, 2 * sizeof(*argv));
    new_argv[2] = PENTIUM4_EVENTS;
    memcpy(new_argv + 3, argv + 2, (argc - 2) * sizeof(*argv));
    return new_argv;
}

#else

char **add_default_events([[maybe_unused]] int argc, char **argv)
{
    return argv;
}

#endif
