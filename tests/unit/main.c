/*
 * The unit test program, for the modules that depend only on glib
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "suites.h"

int main(void)
{
    Suite *suite = suite_create("core");
    SRunner *runner = srunner_create(suite);
    int failure_count;

    suite_add_tcase(suite, create_branch_tests());
    suite_add_tcase(suite, create_clock_tests());
    suite_add_tcase(suite, create_coherence_tests());
    suite_add_tcase(suite, create_counter_tests());
    suite_add_tcase(suite, create_counter_random_tests());
    suite_add_tcase(suite, create_memory_tests());
    suite_add_tcase(suite, create_poll_tests());
    suite_add_tcase(suite, create_sampling_tests());
    suite_add_tcase(suite, create_kvm_tests());
    suite_add_tcase(suite, create_trace_tests());
    srunner_run_all(runner, CK_ENV);
    failure_count = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failure_count != 0;
}
