/*
 * qtests of the PowerPC PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "ppc.h"

typedef struct Test {
    const char *cpu;
    void (*run)(void);
} Test;

QTestState *qts;
static char *arguments, *log_path;

static void run_test(const void *data)
{
    const Test *test = data;
    const char *board = g_ascii_isdigit(test->cpu[0])
        ? "mac99 -m 64"
        : "pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,"
          "cap-ccf-assist=off -m 256";

    close(g_file_open_tmp("pmu-log-XXXXXX", &log_path, NULL));
    arguments = g_strdup_printf("-nodefaults -M %s -cpu %s,vpmu=on -D %s "
                                "-d guest_errors,unimp", board, test->cpu,
                                log_path);
    qts = qtest_init(arguments);
    test->run();
    qtest_quit(qts);
    unlink(log_path);
    g_free(log_path);
    g_free(arguments);
}

void add_test(const char *cpu, const char *name, void (*run)(void))
{
    g_autofree char *path = g_strdup_printf("pmu/%s/%s", cpu, name);
    Test test = { cpu, run };

    qtest_add_data_func_full(path, g_memdup2(&test, sizeof(test)), run_test,
                             g_free);
}

void move_machine(void)
{
    qts = qpmu_migrate(qts, arguments);
}

char *read_log(void)
{
    char *text;

    g_assert_true(g_file_get_contents(log_path, &text, NULL, NULL));
    return text;
}

void stress(const char *sprs)
{
    g_autofree char *line = g_strconcat("pmu-stress 0 spr 1 50000 ", sprs,
                                        NULL);

    g_strfreev(qtest_command(qts, line));
    qtest_system_reset(qts);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_power_tests();
    add_sample_tests();
    add_mpc7450_tests();
    return g_test_run();
}
