/*
 * The test cases of the unit test program; each file defines one
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_UNIT_SUITES_H
#define TESTS_UNIT_SUITES_H

#include <check.h>

TCase *create_branch_tests(void);
TCase *create_clock_tests(void);
TCase *create_coherence_tests(void);
TCase *create_counter_tests(void);
TCase *create_counter_random_tests(void);
TCase *create_memory_tests(void);
TCase *create_poll_tests(void);
TCase *create_sampling_tests(void);
TCase *create_kvm_tests(void);
TCase *create_trace_tests(void);

#endif
