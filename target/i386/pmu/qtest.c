/*
 * x86 PMUs: the register spaces that qtest can access
 *
 * docs/reference/qtest.md lists the spaces.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "system/address-spaces.h"
#include "hw/i386/apic_internal.h"
#include "pmu/amd/core.h"
#include "pmu/common/access.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/qtest.h"

#define APIC_WINDOW_SIZE 0x400

static bool read_msr(PmuCpu *vcpu, uint32_t index, uint64_t *value)
{
    return x86_pmu_rdmsr(x86_pmu_from_vcpu(vcpu), index, value) ==
           X86_PMU_ACCESS_OK;
}

static bool write_msr(PmuCpu *vcpu, uint32_t index, uint64_t value)
{
    return x86_pmu_wrmsr(x86_pmu_from_vcpu(vcpu), index, value) ==
           X86_PMU_ACCESS_OK;
}

static bool read_pmc(PmuCpu *vcpu, uint32_t index, uint64_t *value)
{
    return x86_pmu_rdpmc(x86_pmu_from_vcpu(vcpu), index, value);
}

#define DEFINE_CPUID_READER(name, reg)                                      \
    static bool name(PmuCpu *vcpu, uint32_t leaf, uint64_t *value)          \
    {                                                                       \
        uint32_t regs[4];                                                   \
                                                                            \
        cpu_x86_cpuid(cpu_env(vcpu->cpu), leaf, 0, &regs[R_EAX],            \
                      &regs[R_EBX], &regs[R_ECX], &regs[R_EDX]);            \
        *value = regs[reg];                                                 \
        return true;                                                        \
    }

DEFINE_CPUID_READER(read_cpuid_eax, R_EAX)
DEFINE_CPUID_READER(read_cpuid_ebx, R_EBX)
DEFINE_CPUID_READER(read_cpuid_ecx, R_ECX)
DEFINE_CPUID_READER(read_cpuid_edx, R_EDX)

/*
 * Access the APIC of @vcpu.  All APICs have the same address, and current_cpu
 * selects one of them.
 */
static bool access_apic(PmuCpu *vcpu, uint32_t offset, uint64_t *value,
                        bool is_write)
{
    APICCommonState *apic = X86_CPU(vcpu->cpu)->apic_state;
    CPUState *saved_cpu = current_cpu;
    MemoryRegion *window;
    MemTxResult result;

    if (!apic || offset % 16 ||
        (offset >= APIC_WINDOW_SIZE &&
         !x86_pmu_apic_read(X86_CPU(vcpu->cpu), (int)offset / 16,
                            &(uint32_t) { 0 }))) {
        return false;
    }

    window = &APIC_COMMON(apic)->io_memory;
    current_cpu = vcpu->cpu;
    result = is_write
        ? memory_region_dispatch_write(window, offset, (uint32_t)*value, MO_32,
                                       MEMTXATTRS_UNSPECIFIED)
        : memory_region_dispatch_read(window, offset, value, MO_32,
                                      MEMTXATTRS_UNSPECIFIED);
    current_cpu = saved_cpu;
    return result == MEMTX_OK;
}

static bool read_apic(PmuCpu *vcpu, uint32_t offset, uint64_t *value)
{
    return access_apic(vcpu, offset, value, false);
}

static bool write_apic(PmuCpu *vcpu, uint32_t offset, uint64_t value)
{
    return access_apic(vcpu, offset, &value, true);
}

static bool read_efer(PmuCpu *vcpu, uint32_t index, uint64_t *value)
{
    *value = cpu_env(vcpu->cpu)->efer & MSR_EFER_SVME;
    return index == 0 && x86_pmu_has_svme(x86_pmu_from_vcpu(vcpu));
}

static bool write_efer(PmuCpu *vcpu, uint32_t index, uint64_t value)
{
    CPUX86State *env = cpu_env(vcpu->cpu);

    if (index || !x86_pmu_has_svme(x86_pmu_from_vcpu(vcpu))) {
        return false;
    }
    cpu_load_efer(env, (env->efer & ~MSR_EFER_SVME) | (value & MSR_EFER_SVME));
    return true;
}

static bool read_nmi(PmuCpu *vcpu, uint32_t index, uint64_t *value)
{
    *value = !!(vcpu->cpu->interrupt_request & CPU_INTERRUPT_NMI);
    return index == 0;
}

static bool write_nmi(PmuCpu *vcpu, uint32_t index, uint64_t value)
{
    if (index || value) {
        return false;
    }
    cpu_reset_interrupt(vcpu->cpu, CPU_INTERRUPT_NMI);
    return true;
}

const PmuRegisterSpace x86_pmu_qtest_spaces[] = {
    { "msr", read_msr, write_msr },
    { "pmc", read_pmc },
    { "cpuid-eax", read_cpuid_eax },
    { "cpuid-ebx", read_cpuid_ebx },
    { "cpuid-ecx", read_cpuid_ecx },
    { "cpuid-edx", read_cpuid_edx },
    { "apic", read_apic, write_apic },
    { "efer", read_efer, write_efer },
    { "nmi", read_nmi, write_nmi },
    { NULL }
};
