/*
 * Unit tests for the PMU that a guest receives under KVM, on described hosts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/backend/period.h"
#include "i386/pmu/kvm/negotiate.h"
#include "suites.h"

#define SKYLAKE_FEATURES (X86_PMU_FULL_WIDTH | X86_PMU_ANY_THREAD | X86_PMU_V4)

static X86KvmHost intel, amd;
static X86KvmGuest skylake, epyc, athlon;

static void init_fixtures(void)
{
    intel = (X86KvmHost) { false, 4, 3, 48, X86_PMU_FULL_WIDTH };
    amd = (X86KvmHost) { true, 6, 0, 48, X86_PMU_PERFMON_V2 };
    skylake = (X86KvmGuest) { "skylake", X86_KVM_INTEL, 4, 3, 48,
                              SKYLAKE_FEATURES };
    epyc = (X86KvmGuest) { "zen", X86_KVM_AMD, 6, 0, 48, X86_PMU_CORE_EXT };
    athlon = (X86KvmGuest) { "k7", X86_KVM_AMD, 4, 0, 48 };
}

static void assert_rejected(const X86KvmHost *host, X86KvmGuest guest,
                            const char *expected_text)
{
    g_autofree char *error_message = x86_kvm_negotiate(host, &guest);

    ck_assert_msg(error_message && strstr(error_message, expected_text), "%s",
                  error_message ?: "no error");
}

static void assert_negotiated(const X86KvmHost *host, X86KvmGuest guest,
                              bool is_native, unsigned general_count,
                              uint32_t features)
{
    g_autofree char *error_message = x86_kvm_negotiate(host, &guest);

    ck_assert_pstr_eq(error_message, NULL);
    ck_assert_int_eq(guest.is_native, is_native);
    ck_assert_uint_eq(guest.general_count, general_count);
    ck_assert_uint_eq(guest.features, features);
}

START_TEST(test_full_width_writes_require_host_support)
{
    assert_negotiated(&intel, skylake, true, 4, X86_PMU_FULL_WIDTH);
    intel.features = 0;
    assert_negotiated(&intel, skylake, true, 4, 0);
}
END_TEST

START_TEST(test_watchdog_counter_is_reserved)
{
    intel.has_nmi_watchdog = amd.has_nmi_watchdog = true;
    assert_negotiated(&intel, skylake, true, 3, X86_PMU_FULL_WIDTH);
    assert_negotiated(&amd, epyc, false, 4, 0);
    assert_negotiated(&amd, athlon, false, 4, 0);
    assert_rejected(&intel, athlon, "kernel.nmi_watchdog=0");

    epyc.features |= X86_PMU_PERFMON_V2;
    assert_negotiated(&amd, epyc, true, 5, epyc.features);
    epyc.has_explicit_count = true;
    assert_negotiated(&amd, epyc, true, 6, epyc.features);
    intel.general_count = 8;
    assert_negotiated(&intel, skylake, true, 4, X86_PMU_FULL_WIDTH);
}
END_TEST

START_TEST(test_reduced_counter_count_requires_cpuid)
{
    epyc.general_count = skylake.general_count = 2;
    epyc.has_explicit_count = skylake.has_explicit_count = true;
    assert_negotiated(&intel, skylake, true, 2, X86_PMU_FULL_WIDTH);
    assert_rejected(&amd, epyc, "or give 4");
    epyc.general_count = 4;
    assert_negotiated(&amd, epyc, false, 4, 0);
    epyc.features |= X86_PMU_PERFMON_V2;
    assert_negotiated(&amd, epyc, true, 4, epyc.features);
}
END_TEST

START_TEST(test_error_messages_name_a_workaround)
{
    g_autofree char *error_message = NULL;

    assert_rejected(&intel, epyc, "RDPMC would fault");
    assert_rejected(&amd, skylake, "RDPMC would fault");
    intel.general_count = 0;
    assert_rejected(&intel, skylake, "enable_pmu=1");
    intel.is_hybrid = true;
    error_message = x86_kvm_negotiate(&intel, &skylake);
    ck_assert(strstr(error_message, "two kinds") &&
              !strstr(error_message, "enable_pmu"));
}
END_TEST

START_TEST(test_mediated_pmu_excludes_host_events)
{
    intel.is_mediated = true;
    assert_negotiated(&intel, skylake, true, 4, X86_PMU_FULL_WIDTH);
    skylake.has_uncore = true;
    assert_rejected(&intel, skylake, "hypervisor=on");
    intel.has_nmi_watchdog = true;
    assert_rejected(&intel, skylake, "kernel.nmi_watchdog=0");
}
END_TEST

static uint64_t last_period;

/* The mock file descriptors select a driver's limit_period() in Linux. */
enum { NEHALEM, BROADWELL, BROKEN };

static bool set_period(int fd, uint64_t period)
{
    last_period = period;
    return fd == NEHALEM ? period >= 32
                         : fd == BROADWELL && period >= 128 && !(period % 64);
}

START_TEST(test_rejected_period_is_rounded_up)
{
    ck_assert(pmu_set_period(set_period, NEHALEM, 33) && last_period == 33);
    ck_assert(pmu_set_period(set_period, NEHALEM, 3) && last_period == 32);
    ck_assert(pmu_set_period(set_period, BROADWELL, 1) && last_period == 128);
    ck_assert(pmu_set_period(set_period, BROADWELL, 1000) &&
              last_period == 1024);
    ck_assert(!pmu_set_period(set_period, BROKEN, 1000));
}
END_TEST

TCase *create_kvm_tests(void)
{
    TCase *tests = tcase_create("kvm");

    tcase_add_checked_fixture(tests, init_fixtures, NULL);
    tcase_add_test(tests, test_full_width_writes_require_host_support);
    tcase_add_test(tests, test_watchdog_counter_is_reserved);
    tcase_add_test(tests, test_reduced_counter_count_requires_cpuid);
    tcase_add_test(tests, test_error_messages_name_a_workaround);
    tcase_add_test(tests, test_mediated_pmu_excludes_host_events);
    tcase_add_test(tests, test_rejected_period_is_rounded_up);
    return tests;
}
