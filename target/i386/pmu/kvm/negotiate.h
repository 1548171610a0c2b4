/*
 * x86 PMUs under KVM: negotiation of a guest's PMU with the host's capabilities
 *
 * This module queries neither KVM nor the host, so that unit tests can describe
 * any host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_NEGOTIATE_H
#define TARGET_I386_PMU_KVM_NEGOTIATE_H

#include "../common/features.h"

/**
 * X86KvmHost: the capabilities of KVM's PMU on a host
 * @is_amd: the CPU's vendor is AMD or Hygon
 * @general_count: the number of general counters, or 0 if KVM has no PMU
 * @features: the X86PmuFeature bits that KVM supports
 * @has_nmi_watchdog: the host's NMI watchdog occupies one counter
 * @is_hybrid: the host has two types of core
 * @is_mediated: KVM passes the hardware counters through to its guests
 * @cpu_family, @cpu_model: the CPU's family and model number, from CPUID
 */
typedef struct X86KvmHost {
    bool is_amd;
    unsigned general_count, fixed_count, width;
    uint32_t features;
    bool has_nmi_watchdog;
    bool is_hybrid;
    bool is_mediated;
    unsigned cpu_family, cpu_model;
} X86KvmHost;

typedef enum X86KvmFamily {
    X86_KVM_P6,
    X86_KVM_P4,
    X86_KVM_INTEL,
    X86_KVM_AMD,
} X86KvmFamily;

/**
 * X86KvmGuest: the PMU that is requested for a guest
 * @has_explicit_count: the user has set vpmu-counters or perfctr-core=on
 * @has_uncore: the guest has an uncore, which needs the host's perf events
 * @is_native: set by x86_kvm_negotiate() if the guest can program KVM's PMU
 *             directly.  Otherwise its events must be translated.
 */
typedef struct X86KvmGuest {
    const char *name;
    X86KvmFamily family;
    unsigned general_count, fixed_count, width;
    uint32_t features;
    bool has_explicit_count;
    bool has_uncore;
    bool is_native;
} X86KvmGuest;

/*
 * Reduce the counters and features of @guest to those that @host supports.
 * Return NULL on success, or an error message that the caller must free.
 */
char *x86_kvm_negotiate(const X86KvmHost *host, X86KvmGuest *guest);

#endif
