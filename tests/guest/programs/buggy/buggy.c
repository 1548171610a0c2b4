/*
 * A Linux module with a small PMU driver, and the bugs that drivers often have
 *
 * "insmod buggy.ko bug=NAME" runs the function of that name.  A function whose
 * name ends in _handler takes the overflows for the one that is named alike.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <linux/module.h>
#include <linux/string.h>

#define PERIOD 10007

static char *bug = "correct";
module_param(bug, charp, 0);

static unsigned overflows;

/* Long enough for several overflows. */
static noinline void work(void)
{
    for (unsigned i = 0; i < 10 * PERIOD; i++) {
        asm volatile("");
    }
}

#define ROW(name) { #name, name }

struct experiment {
    const char *name;
    void (*run)(void);
};

#if defined(CONFIG_X86)
#include "x86.h"
#elif defined(CONFIG_PPC)
#include "ppc.h"
#else
#include "arm.h"
#endif

static int __init buggy_init(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(experiments); i++) {
        if (strcmp(bug, experiments[i].name) == 0) {
            take_pmu();
            experiments[i].run();
            release_pmu();
            pr_info("%s: %u overflows\n", bug, overflows);
            return 0;
        }
    }
    return -EINVAL;
}

static void __exit buggy_exit(void)
{
}

module_init(buggy_init);
module_exit(buggy_exit);
MODULE_DESCRIPTION("A PMU driver with planted bugs");
MODULE_LICENSE("GPL");
