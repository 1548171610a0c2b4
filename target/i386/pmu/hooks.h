/*
 * x86 PMUs: the functions that QEMU's x86 target and APIC call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_HOOKS_H
#define TARGET_I386_PMU_HOOKS_H

#include "cpu.h"

static inline bool x86_pmu_requested(X86CPU *cpu)
{
#ifdef CONFIG_USER_ONLY
    return false;
#else
    return cpu->vpmu.enabled;
#endif
}

/*
 * Return true if an NMI must be delayed.  Hardware inhibits NMIs for one
 * instruction after MOV SS and STI.  A sample without skid can fall on that
 * boundary, and would otherwise split "sti; hlt".
 */
static inline bool x86_pmu_holds_nmi(X86CPU *cpu)
{
    return x86_pmu_requested(cpu) && (cpu->env.hflags & HF_INHIBIT_IRQ_MASK);
}

/*
 * X86_PMU_QUIRK_STALE_REWRITE: a Pentium 4 ignores the second of two
 * consecutive writes to a counter if its value is the previous period.  See
 * is_stale_rewrite() in p4/core.c.
 *
 * X86_PMU_QUIRK_LAZY_RECORDING: IBS captures an op's data access only while the
 * guest reads that data.  See amd/ibs.c.
 */
enum {
    X86_PMU_QUIRK_STALE_REWRITE = PMU_QUIRK_OF_TARGET,
    X86_PMU_QUIRK_LAZY_RECORDING,
};

#define X86_PMU_PROPERTIES                                                  \
    DEFINE_PROP_VPMU(X86CPU, vpmu),                                         \
    DEFINE_PROP_VPMU_PRECISE(X86CPU, vpmu),                                 \
    DEFINE_PROP_VPMU_QUIRK("lazy-recording", X86CPU, vpmu,                  \
                           X86_PMU_QUIRK_LAZY_RECORDING),                   \
    DEFINE_PROP_VPMU_QUIRK("stale-rewrite", X86CPU, vpmu,                   \
                           X86_PMU_QUIRK_STALE_REWRITE)

/*
 * Unless noted otherwise, call the functions below only if x86_pmu_requested()
 * is true.
 */

/*
 * Select and validate the PMU model of @cpu.  Call this before the accelerator
 * filters the CPU's features.
 */
bool x86_pmu_select(X86CPU *cpu, Error **errp);
void x86_pmu_realize(X86CPU *cpu);
void x86_pmu_unrealize(X86CPU *cpu);

/*
 * Update the PMU after INIT or a system reset has reset the registers of @cpu.
 */
void x86_pmu_notify_cpu_reset(X86CPU *cpu);

/* Reprogram the counters if a load of EFER has changed its SVME bit. */
void x86_pmu_update_efer(X86CPU *cpu);

/* Return the bits that the PMU adds to the APIC's version register. */
uint32_t x86_pmu_get_apic_version_bits(X86CPU *cpu);

/* Deliver a held PMI after the guest has written the APIC's LVTPC. */
void x86_pmu_lvtpc_written(X86CPU *cpu);

/*
 * Access the APIC register @index, which QEMU's APIC does not implement.
 * Return true if the PMU implements it.
 */
bool x86_pmu_apic_read(X86CPU *cpu, int index, uint32_t *value);
bool x86_pmu_apic_write(X86CPU *cpu, int index, uint32_t value);

/*
 * Record the branch of an interrupt or exception, from @from to the current PC
 * of @cpu.
 */
void x86_pmu_interrupted(X86CPU *cpu, uint64_t from);

/* Notify the engine that @cpu is about to take the interrupt or NMI @vector. */
void x86_pmu_notify_interrupt(X86CPU *cpu, int vector);

struct kvm_cpuid_entry2;
struct kvm_msr_filter_range;
struct kvm_run;

/*
 * Add the CPUID leaf that KVM's PMU needs to the @count @entries of @cpu, and
 * return their new count.
 */
uint32_t x86_pmu_kvm_cpuid(X86CPU *cpu, struct kvm_cpuid_entry2 *entries,
                           uint32_t count);

/* Handle KVM's MSR exit @run.  Return false if the MSR is not the PMU's. */
bool x86_pmu_kvm_msr_exit(X86CPU *cpu, struct kvm_run *run);

/* Collect the counts of the host's perf events after an exit from KVM. */
void x86_pmu_kvm_poll(X86CPU *cpu);

/* Copy the PMU's registers from KVM, or to KVM. */
void x86_pmu_kvm_get(X86CPU *cpu);
bool x86_pmu_kvm_put(X86CPU *cpu, Error **errp);

/*
 * Append the PMU's MSR filter ranges, if any, to the @used entries of @ranges.
 * This function may be called without a PMU.
 */
void x86_pmu_kvm_msr_ranges(struct kvm_msr_filter_range *ranges, int used);

/* Update the result of CPUID @leaf and @subleaf to advertise the PMU. */
void x86_pmu_cpuid(X86CPU *cpu, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
                   uint32_t *ebx, uint32_t *ecx, uint32_t *edx);

/*
 * Execute RDMSR, WRMSR or RDPMC on the registers in @env, and raise #GP if it
 * faults.  The MSR helpers return false if the MSR is not the PMU's.
 */
bool x86_pmu_helper_rdmsr(CPUX86State *env, uintptr_t ra);
bool x86_pmu_helper_wrmsr(CPUX86State *env, uint64_t value, uintptr_t ra);
void x86_pmu_helper_rdpmc(CPUX86State *env, uintptr_t ra);

/*
 * Apply DEBUGCTL.BTF after a single-stepped instruction.  This function returns
 * only if the instruction must raise the debug trap.
 */
void x86_pmu_helper_step(CPUX86State *env);

/*
 * This entry of builtin_x86_defs describes a Northwood, which has
 * Hyper-Threading.
 */
#define X86_PMU_PENTIUM4 {                                                  \
    .name = "pentium4",                                                     \
    .level = 2,                                                             \
    .vendor = CPUID_VENDOR_INTEL,                                           \
    .family = 15, .model = 2, .stepping = 9,                                \
    .features[FEAT_1_EDX] = PENTIUM3_FEATURES | CPUID_SSE2 | CPUID_CLFLUSH, \
    .xlevel = 0x80000004,                                                   \
    .model_id = "Intel(R) Pentium(R) 4 CPU 3.00GHz",                        \
}

extern const VMStateDescription vmstate_x86_cpu_vpmu;

#endif
