/*
 * Tests of the launcher's wait with a deadline
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <unistd.h>
#include "util/signals.h"
#include "suites.h"

START_TEST(test_one_wait_reports_its_timeout)
{
    struct pollfd reader = { .events = POLLIN };
    int pipe_fds[2];

    ck_assert_int_eq(pipe(pipe_fds), 0);
    reader.fd = pipe_fds[0];
    ck_assert(!poll_until(&reader, 1, g_get_monotonic_time() + 20000));

    ck_assert_int_eq(write(pipe_fds[1], "x", 1), 1);
    ck_assert(poll_until(&reader, 1, get_deadline(100)));
    ck_assert(poll_until(&reader, 1, 0));
}
END_TEST

TCase *create_poll_tests(void)
{
    TCase *tests = tcase_create("poll");

    tcase_add_test(tests, test_one_wait_reports_its_timeout);
    return tests;
}
