/*
 * x86 PMUs under KVM: negotiation of a guest's PMU with the host's capabilities
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "negotiate.h"

static char *check_family(const X86KvmHost *host, const X86KvmGuest *guest)
{
    bool has_core_ext = guest->features & X86_PMU_CORE_EXT;

    if (!host->general_count) {
        return g_strconcat("KVM has no PMU on this host: ", host->is_hybrid
                           ? "it has none where cores are of two kinds.  Use"
                           : "if the host has hardware counters, load kvm with "
                             "enable_pmu=1.  Otherwise use",
                           " -accel tcg", NULL);
    }
    if (guest->family == X86_KVM_P4 || (has_core_ext && !host->is_amd) ||
        (guest->family == X86_KVM_INTEL && host->is_amd)) {
        return g_strdup_printf(
            "KVM cannot carry the %s PMU on an %s host: the guest's RDPMC "
            "would fault.  Use -accel tcg, or for a guest that reads its "
            "counters by RDMSR, vpmu-host-perf=on", guest->name,
            host->is_amd ? "AMD" : "Intel");
    }
    if ((guest->features & X86_PMU_PERFMON_V2) &&
        !(host->features & X86_PMU_PERFMON_V2)) {
        return g_strdup("KVM has no PerfMonV2 on this host: set "
                        "perfmon-v2=off");
    }
    return NULL;
}

/* Linux rejects a mediated vPMU while any host event counts in guest mode. */
static char *check_mediated_pmu(const X86KvmHost *host,
                                const X86KvmGuest *guest)
{
    if (host->is_mediated && host->has_nmi_watchdog) {
        return g_strdup("KVM's mediated vPMU refuses a vCPU while the host's "
                        "NMI watchdog runs: set kernel.nmi_watchdog=0, or use "
                        "-accel tcg");
    }
    if (host->is_mediated && guest->has_uncore) {
        return g_strdup("the uncore needs the host's perf events, which KVM's "
                        "mediated vPMU excludes: set hypervisor=on, or load "
                        "KVM with enable_mediated_pmu=0");
    }
    return NULL;
}

/* Return true if CPUID reports the number of counters to @guest. */
static bool has_cpuid_count(const X86KvmGuest *guest)
{
    return guest->family == X86_KVM_INTEL ||
           (guest->features & X86_PMU_PERFMON_V2);
}

/*
 * Hide one counter from @guest if the host's NMI watchdog needs it.  KVM offers
 * that counter too, and an event that then finds no free counter does not
 * count.  On Intel the watchdog uses a fixed counter, but the guest's cycles
 * event then needs a general one.
 */
static void reserve_watchdog_counter(const X86KvmHost *host, X86KvmGuest *guest)
{
    if (!host->has_nmi_watchdog ||
        guest->general_count != host->general_count ||
        guest->has_explicit_count) {
        return;
    }
    if (has_cpuid_count(guest)) {
        guest->general_count--;
    } else if (guest->features & X86_PMU_CORE_EXT) {
        guest->general_count = X86_PMU_LEGACY_COUNTERS;
    }
}

static char *check_counters(const X86KvmHost *host, const X86KvmGuest *guest)
{
    unsigned implied_count = guest->features & X86_PMU_CORE_EXT
                                 ? X86_PMU_CORE_EXT_COUNTERS
                                 : X86_PMU_LEGACY_COUNTERS;

    if (host->general_count < guest->general_count ||
        host->fixed_count < guest->fixed_count) {
        return g_strdup_printf(
            "the %s PMU has %u general and %u fixed counters, but KVM has only "
            "%u and %u: use -accel tcg, an older CPU, or %s",
            guest->name, guest->general_count, guest->fixed_count,
            host->general_count, host->fixed_count,
            has_cpuid_count(guest) ? "vpmu-counters" : "perfctr-core=off");
    }
    if (guest->family == X86_KVM_AMD && !has_cpuid_count(guest) &&
        guest->general_count != implied_count) {
        return g_strdup_printf(
            "this CPU cannot tell its guest of vpmu-counters=%u, which would "
            "look for %u and find no PMU: leave it out, or give %d",
            guest->general_count, implied_count, X86_PMU_LEGACY_COUNTERS);
    }
    if (host->has_nmi_watchdog && guest->general_count == host->general_count &&
        !guest->has_explicit_count) {
        return g_strdup_printf(
            "the %s PMU needs all of the host's %u counters, but its NMI "
            "watchdog has one: set kernel.nmi_watchdog=0, or use -accel tcg",
            guest->name, host->general_count);
    }
    return NULL;
}

char *x86_kvm_negotiate(const X86KvmHost *host, X86KvmGuest *guest)
{
    char *error_message =
        check_family(host, guest) ?: check_mediated_pmu(host, guest);

    if (error_message) {
        return error_message;
    }
    reserve_watchdog_counter(host, guest);
    if (guest->general_count == X86_PMU_LEGACY_COUNTERS &&
        !has_cpuid_count(guest)) {
        guest->features &= ~X86_PMU_CORE_EXT;
    }
    guest->is_native = guest->family == X86_KVM_INTEL ||
                       (guest->features & X86_PMU_CORE_EXT);
    if (guest->is_native) {
        /* KVM implements only version 2 of Intel's architectural PMU. */
        guest->features &= ~(X86_PMU_ANY_THREAD | X86_PMU_V4 |
                             (X86_PMU_FULL_WIDTH & ~host->features));
        guest->width = MIN(guest->width, host->width);
    }
    return check_counters(host, guest);
}
