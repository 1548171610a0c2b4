/*
 * SPARC PMUs: the register spaces for qtest, which docs/reference/sparc.md
 * lists
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../registers.h"
#include "../state.h"
#include "qtest.h"

static bool is_access_allowed(PmuCpu *vcpu, uint32_t asr, bool privileged)
{
    return (asr == ASR_PCR || asr == ASR_PIC) &&
           !sparc_pmu_check_access(sparc_pmu_from_vcpu(vcpu), asr, privileged);
}

static bool read_asr_in_mode(PmuCpu *vcpu, uint32_t asr, uint64_t *value,
                             bool privileged)
{
    if (!is_access_allowed(vcpu, asr, privileged)) {
        return false;
    }
    *value = sparc_pmu_read_asr(sparc_pmu_from_vcpu(vcpu), asr);
    return true;
}

static bool write_asr_in_mode(PmuCpu *vcpu, uint32_t asr, uint64_t value,
                              bool privileged)
{
    if (!is_access_allowed(vcpu, asr, privileged)) {
        return false;
    }
    sparc_pmu_write_asr(sparc_pmu_from_vcpu(vcpu), asr, value);
    return true;
}

static bool read_asr(PmuCpu *vcpu, uint32_t asr, uint64_t *value)
{
    if (asr == ASR_SOFTINT) {
        *value = cpu_env(vcpu->cpu)->softint;
        return true;
    }
    return read_asr_in_mode(vcpu, asr, value, true);
}

static bool write_asr(PmuCpu *vcpu, uint32_t asr, uint64_t value)
{
    if (asr == ASR_CLEAR_SOFTINT) {
        cpu_env(vcpu->cpu)->softint &= ~value;
        cpu_check_irqs(cpu_env(vcpu->cpu));
        return true;
    }
    return write_asr_in_mode(vcpu, asr, value, true);
}

static bool read_user_asr(PmuCpu *vcpu, uint32_t asr, uint64_t *value)
{
    return read_asr_in_mode(vcpu, asr, value, false);
}

static bool write_user_asr(PmuCpu *vcpu, uint32_t asr, uint64_t value)
{
    return write_asr_in_mode(vcpu, asr, value, false);
}

const PmuRegisterSpace sparc_pmu_register_spaces[] = {
    { "asr", read_asr, write_asr },
    { "user-asr", read_user_asr, write_user_asr },
    { NULL }
};
