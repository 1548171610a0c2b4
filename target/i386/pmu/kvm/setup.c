/*
 * x86 PMUs under KVM: selection of the KVM mode, and configuration of the VM
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/kvm.h>
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "hw/pmu/backend/host-perf.h"
#include "system/kvm.h"
#include "kvm/kvm_i386.h"
#include "host-cpu.h"
#include "pmu/amd/core.h"
#include "pmu/common/events.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/intel/p6.h"
#include "pmu/intel/perfmon.h"
#include "pmu/intel/registers.h"
#include "pmu/kvm/event-map.h"
#include "pmu/kvm/msr-filter.h"
#include "pmu/kvm/negotiate.h"
#include "pmu/kvm/setup.h"
#include "pmu/kvm/shadow.h"
#include "pmu/p4/core.h"

#define ENABLE_PMU        "/sys/module/kvm/parameters/enable_pmu"
#define MEDIATED_PMU(vendor) \
    "/sys/module/kvm_" vendor "/parameters/enable_mediated_pmu"
#define NMI_WATCHDOG      "/proc/sys/kernel/nmi_watchdog"
#define ATOM_PMU          "/sys/bus/event_source/devices/cpu_atom"
#define MAX_FILTER_EVENTS 300

static uint32_t get_supported_cpuid(uint32_t leaf, int reg)
{
    return kvm_arch_get_supported_cpuid(kvm_state, leaf, 0, reg);
}

static bool file_starts_with(const char *path, char first_char)
{
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) &&
           text[0] == first_char;
}

X86KvmHost x86_pmu_kvm_probe_host(void)
{
    char vendor[CPUID_VENDOR_SZ + 1];
    int family, model_number;
    X86KvmHost host = {
        .has_nmi_watchdog = file_starts_with(NMI_WATCHDOG, '1'),
        .is_hybrid = g_file_test(ATOM_PMU, G_FILE_TEST_EXISTS),
        .is_mediated = file_starts_with(MEDIATED_PMU("amd"), 'Y') ||
                       file_starts_with(MEDIATED_PMU("intel"), 'Y'),
    };

    host_cpu_vendor_fms(vendor, &family, &model_number, NULL);
    host.is_amd = g_str_equal(vendor, CPUID_VENDOR_AMD) ||
                  g_str_equal(vendor, CPUID_VENDOR_HYGON);
    host.cpu_family = family;
    host.cpu_model = model_number;

    if (file_starts_with(ENABLE_PMU, 'N')) {
        return host;
    }
    if (host.is_amd) {
        host.general_count =
            get_supported_cpuid(0x80000001, R_ECX) & CPUID_EXT3_PERFCORE
            ? X86_PMU_CORE_EXT_COUNTERS : X86_PMU_LEGACY_COUNTERS;
        host.width = 48;
        if (get_supported_cpuid(0x80000022, R_EAX) &
            CPUID_8000_0022_EAX_PERFMON_V2) {
            host.features = X86_PMU_PERFMON_V2;
        }
    } else {
        host.general_count = extract32(get_supported_cpuid(0xa, R_EAX), 8, 8);
        host.width = extract32(get_supported_cpuid(0xa, R_EAX), 16, 8);
        host.fixed_count = extract32(get_supported_cpuid(0xa, R_EDX), 0, 5);
        if (kvm_arch_get_supported_msr_feature(kvm_state,
                                               MSR_IA32_PERF_CAPABILITIES) &
            R_PERF_CAPABILITIES_FW_WRITE_MASK) {
            host.features = X86_PMU_FULL_WIDTH;
        }
    }
    return host;
}

void x86_pmu_kvm_restore_vendor(X86CPU *cpu)
{
    g_autofree char *vendor = object_property_get_str(OBJECT(cpu), "vendor",
                                                      &error_abort);
    char host[CPUID_VENDOR_SZ + 1];

    host_cpu_vendor_fms(host, NULL, NULL, NULL);
    if (cpu->model_vendor && g_str_equal(vendor, host)) {
        object_property_set_str(OBJECT(cpu), "vendor", cpu->model_vendor,
                                &error_abort);
    }
}

static X86KvmFamily get_family(const X86PmuOps *ops)
{
    return ops == &x86_pmu_p6_ops ? X86_KVM_P6 :
           ops == &x86_pmu_p4_ops ? X86_KVM_P4 :
           ops == &x86_pmu_amd_ops ? X86_KVM_AMD : X86_KVM_INTEL;
}

static bool negotiate_pmu(X86Pmu *pmu, const X86KvmHost *host, Error **errp)
{
    const CPUX86State *env = &pmu->cpu->env;
    X86KvmGuest guest = {
        .name = pmu->model->name,
        .family = get_family(pmu->model->ops),
        .general_count = pmu->general_count,
        .fixed_count = pmu->model->fixed_count,
        .width = pmu->width,
        .features = pmu->features,
        .has_explicit_count = pmu->cpu->vpmu.counters ||
            (env->user_features[FEAT_8000_0001_ECX] &
             env->features[FEAT_8000_0001_ECX] & CPUID_EXT3_PERFCORE),
        .has_uncore = pmu->units[0] &&
                      !(env->features[FEAT_1_ECX] & CPUID_EXT_HYPERVISOR),
    };
    g_autofree char *error_message = x86_kvm_negotiate(host, &guest);

    if (error_message) {
        error_setg(errp, "%s", error_message);
        return false;
    }
    if (host->has_nmi_watchdog && guest.general_count == host->general_count) {
        warn_report_once("vpmu: the host's NMI watchdog has one of the %u "
                         "counters, so a guest that uses all counts too little",
                         guest.general_count);
    }
    pmu->kvm_mode = guest.is_native ? X86_PMU_KVM_NATIVE
                                    : X86_PMU_KVM_TRANSLATED;
    pmu->has_event_filter = guest.is_native && pmu->model != pmu->host_model;
    pmu->is_event_denied = guest.is_native ? x86_kvm_is_event_denied : NULL;
    pmu->general_count = guest.general_count;
    pmu->width = guest.width;
    pmu->features = guest.features;

    /* A guest that detects a hypervisor uses neither the LBR nor the uncore. */
    if (guest.is_native && (env->features[FEAT_1_ECX] & CPUID_EXT_HYPERVISOR)) {
        pmu->has_lbr = false;
        memset(pmu->units, 0, sizeof(pmu->units));
    }
    return true;
}

/*
 * KVM passes event codes to the host's PMU unchanged, so allow only those that
 * have the same meaning there.
 */
static bool install_event_filter(X86Pmu *pmu, Error **errp)
{
    g_autofree struct kvm_pmu_event_filter *filter = g_malloc0(
        sizeof(*filter) + MAX_FILTER_EVENTS * sizeof(filter->events[0]));
    int ret;

    filter->action = KVM_PMU_EVENT_ALLOW;
    filter->fixed_counter_bitmap = (1u << pmu->model->fixed_count) - 1;
    for (const X86PmuEvent *const *table = pmu->model->events; *table;
         table++) {
        for (const X86PmuEvent *event = *table; event->mask; event++) {
            if (event->events &&
                x86_kvm_is_code_compatible(pmu->host_model, pmu->model,
                                           event->code)) {
                assert(filter->nevents < MAX_FILTER_EVENTS);
                filter->events[filter->nevents++] = event->code &
                                                    X86_PMU_CODE_MASK;
            }
        }
    }

    ret = kvm_vm_ioctl(kvm_state, KVM_SET_PMU_EVENT_FILTER, filter);
    if (ret < 0) {
        error_setg_errno(errp, -ret, "KVM cannot filter the guest's events, "
                         "and so needs a CPU of the host's own kind");
    }
    return ret >= 0;
}

static bool configure_vm(X86Pmu *pmu, Error **errp)
{
    /*
     * Disable KVM's PMU, so that RDPMC faults instead of reading 0.  The result
     * is ignored, because the call fails if KVM has no PMU.
     */
    if (pmu->kvm_mode == X86_PMU_KVM_HOST_PERF) {
        kvm_vm_enable_cap(kvm_state, KVM_CAP_PMU_CAPABILITY, 0,
                          KVM_PMU_CAP_DISABLE);
    }
    if (pmu->has_event_filter && !install_event_filter(pmu, errp)) {
        return false;
    }
    return x86_kvm_install_msr_filter(pmu, errp);
}

bool x86_pmu_kvm_configure(X86Pmu *pmu, const X86KvmHost *host, Error **errp)
{
    const PmuOptions *options = &pmu->cpu->vpmu;

    if (!kvm_irqchip_in_kernel()) {
        error_setg(errp, "with kernel-irqchip=off KVM loses the PMU's "
                   "interrupts: use on or split");
        return false;
    }

    if (options->host_perf) {
        pmu->kvm_mode = X86_PMU_KVM_HOST_PERF;
    } else if (!negotiate_pmu(pmu, host, errp)) {
        return false;
    } else if (options->cycles != PMU_CYCLES_INSTRUCTIONS) {
        error_setg(errp, "KVM counts the host's cycles: leave vpmu-cycles out");
        return false;
    }
    /*
     * With pmu=on, QEMU writes IA32_PERF_CAPABILITIES to KVM, and aborts if KVM
     * rejects the value.
     */
    pmu->cpu->env.features[FEAT_PERF_CAPABILITIES] =
        pmu->kvm_mode == X86_PMU_KVM_NATIVE &&
        (pmu->features & X86_PMU_FULL_WIDTH) ? R_PERF_CAPABILITIES_FW_WRITE_MASK
                                             : 0;
    if ((options->host_perf || pmu->units[0]) &&
        !pmu_host_perf_probe(options, errp)) {
        return false;
    }

    pmu->vcpu.backend = &x86_pmu_kvm_backend;
    /* All vCPUs have the same model, so the first one configures the VM. */
    return first_cpu || configure_vm(pmu, errp);
}

/*
 * On an Intel host, KVM lets RDPMC read only the counters that CPUID leaf 0AH
 * enumerates.
 */
uint32_t x86_pmu_kvm_cpuid(X86CPU *cpu, struct kvm_cpuid_entry2 *entries,
                           uint32_t count)
{
    X86Pmu *pmu = cpu->vpmu_state;
    uint32_t i = 0;

    if (pmu->kvm_mode != X86_PMU_KVM_TRANSLATED ||
        pmu->host_model->ops != &x86_pmu_intel_ops) {
        return count;
    }
    while (i < count && entries[i].function != 0xa) {
        i++;
    }
    /*
     * @entries has space for 100 leaves, and a CPU whose events are translated
     * has only a few dozen.
     */
    entries[i] = (struct kvm_cpuid_entry2) {
        .function = 0xa,
        .eax = deposit32(deposit32(get_supported_cpuid(0xa, R_EAX), 0, 8, 1),
                         8, 8, pmu->general_count),
        .ebx = get_supported_cpuid(0xa, R_EBX),
    };
    return MAX(count, i + 1);
}
