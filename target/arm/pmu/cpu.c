/*
 * Arm PMUv3: property validation, and the PMU's life cycle within a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/pmu-exec.h"
#include "system/tcg.h"
#include "qapi/error.h"
#include "system/kvm.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/properties.h"
#include "brbe.h"
#include "counters.h"
#include "cpregs.h"
#include "extension.h"
#include "isa-ops.h"
#include "kvm.h"
#include "models/cores.h"
#include "models/events.h"
#include "monitor/describe.h"
#include "monitor/qtest.h"
#include "registers.h"
#include "spe/owner.h"
#include "spe/spe-state.h"
#include "spe/unit.h"
#include "state.h"
#include "hooks.h"
#include "target/arm/cpu-features.h"

static const char *const version_names[] = {
    [ARM_PMU_V3] = "pmuv3",
    [ARM_PMU_V3P1] = "pmuv3p1",
    [ARM_PMU_V3P4] = "pmuv3p4",
    [ARM_PMU_V3P5] = "pmuv3p5",
};

static void reset_registers(PmuCpu *vcpu)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    CPUARMState *env = &pmu->cpu->env;
    bool firmware_enabled = pmu->cpu->vpmu.firmware_counter;

    /* The CPU's own reset clears the remaining registers. */
    arm_pmu_write_register_raw(pmu, PMCR, firmware_enabled ? PMCRE : 0);
    env->cp15.c9_pmcnten = firmware_enabled ? BIT(ARM_PMU_CYCLE) : 0;
    env->cp15.c9_pmovsr = 0;
    arm_pmu_reset_extensions(pmu);
    arm_pmu_reprogram_counters(pmu);
    arm_pmu_update_irq(pmu);
}

static bool is_irq_pending(PmuCpu *vcpu)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);

    return pmu->line || (pmu->spe && arm_spe_is_irq_pending(pmu->spe));
}

/*
 * Assert the interrupt lines that have a request.  SPE and the counters share
 * pmu_cpu_raise_pmi(), so a request that is not SPE's belongs to the counters.
 */
static PmuDelivery deliver_irq(PmuCpu *vcpu)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);

    if (!(pmu->spe && arm_spe_deliver_irq(pmu->spe)) || pmu->irq_requested) {
        arm_pmu_set_irq_line(pmu, true);
    }
    return PMU_DELIVERED;
}

static const PmuCpuOps arm_pmu_ops = {
    .isa = &arm_pmu_isa,
    .spaces = arm_pmu_register_spaces,
    .reset = reset_registers,
    .overflow = arm_pmu_handle_overflow,
    .deliver_pmi = deliver_irq,
    .is_pmi_pending = is_irq_pending,
    .list_events = arm_pmu_list_events,
    .list_registers = arm_pmu_list_registers,
    .peek = arm_pmu_peek_register,
    .get_selected_counter = arm_pmu_get_selected_counter,
    .get_counter_status = arm_pmu_get_counter_status,
};

/* Count an exception or exception return at the level that it leaves. */
static void count_el_change(ARMCPU *cpu, void *opaque)
{
    ArmPmu *pmu = opaque;
    CPUState *cs = CPU(cpu);
    int exception = cs->exception_index;

    arm_pmu_update_context(pmu);
    pmu_cpu_count_event(&pmu->vcpu, exception < 0 ? PMU_EV_EXCEPTION_RETURN
                                                  : PMU_EV_EXCEPTION);
    if (!tcg_enabled() || (exception != EXCP_IRQ && exception != EXCP_FIQ &&
                           exception != EXCP_NMI)) {
        return;
    }
    /* The GIC selects the interrupt only when the guest acknowledges one. */
    if (is_irq_pending(&pmu->vcpu)) {
        pmu_tcg_notify_pmi(cs);
    } else {
        pmu_tcg_notify_competing_interrupt(cs);
    }
}

static ArmPmuVersion get_pmu_version(ARMCPU *cpu)
{
    return cpu_isar_feature(any_pmuv3p5, cpu) ? ARM_PMU_V3P5 :
           cpu_isar_feature(any_pmuv3p4, cpu) ? ARM_PMU_V3P4 :
           cpu_isar_feature(any_pmuv3p1, cpu) ? ARM_PMU_V3P1 : ARM_PMU_V3;
}

static bool check_kvm_support(ARMCPU *cpu, Error **errp)
{
    if (!arm_pmu_kvm_is_supported()) {
        error_setg(errp, "vpmu=on needs a PMU, but this host's KVM has none: "
                   "use -accel tcg, or a host whose kernel drives a PMUv3");
        return false;
    }
    if (!kvm_irqchip_in_kernel()) {
        error_setg(errp, "vpmu=on needs KVM to deliver the overflow "
                   "interrupt: use kernel-irqchip=on");
        return false;
    }
    if (cpu->vpmu.check || cpu->vpmu.firmware_counter) {
        error_setg(errp, "KVM has the PMU's registers, so vpmu-check and "
                   "vpmu-firmware-counter need -accel tcg");
        return false;
    }
    cpu->vpmu.abilities |= PMU_CAN_USE_KVM;
    return true;
}

/*
 * Validate the SPE and BRBE properties, and set @spe_version.  The "max" CPU
 * models no real core, and gets the latest SPE version on request.
 */
static bool select_extensions(ARMCPU *cpu, unsigned *spe_version, Error **errp)
{
    bool aarch64 = arm_feature(&cpu->env, ARM_FEATURE_AARCH64), precise;
    bool is_max = object_dynamic_cast(OBJECT(cpu), ARM_CPU_TYPE_NAME("max"));
    unsigned version = is_max && cpu->vpmu.precise == PMU_PRECISION_ON
        ? SPE_V1P2 : FIELD_EX64_IDREG(&cpu->isar, ID_AA64DFR0, PMSVER);

    if (cpu->vpmu_brbe && (!aarch64 || kvm_enabled())) {
        error_setg(errp, "vpmu-brbe needs an AArch64 CPU and -accel tcg");
        return false;
    }
    if (!pmu_options_resolve_precise(&cpu->vpmu, aarch64 && version ? NULL :
                                     "this core has no SPE; neoverse-n1, "
                                     "neoverse-n2 and max do",
                                     false, &precise, errp)) {
        return false;
    }
    *spe_version = precise ? version : 0;
    return true;
}

bool arm_pmu_select(ARMCPU *cpu, Error **errp)
{
    CPUARMState *env = &cpu->env;
    unsigned counter_count = pmu_num_counters(env), spe_version;

    cpu->vpmu.abilities = PMU_CAN_LOSE_COUNTERS;
    /*
     * Linux multiplexes the top-down events with perf's plain cycles event.  If
     * they changed the cycle mode, that event would include stalls in only some
     * rotation intervals.
     */
    cpu->vpmu.cycles_chosen = true;
    if (kvm_enabled() && !check_kvm_support(cpu, errp)) {
        return false;
    }
    if (!arm_feature(env, ARM_FEATURE_V8) ||
        !arm_feature(env, ARM_FEATURE_PMU)) {
        error_setg(errp, "vpmu=on needs a CPU with a PMUv3: use an Armv8-A "
                   "one such as cortex-a57, without pmu=off");
        return false;
    }
    if (!pmu_options_complete(&cpu->vpmu, arm_pmu_find_core(cpu)->defaults,
                              errp) ||
        !select_extensions(cpu, &spe_version, errp)) {
        return false;
    }
    if (cpu->vpmu.counters > counter_count) {
        error_setg(errp, "vpmu-counters must be at most %u on this CPU",
                   counter_count);
        return false;
    }
    counter_count = cpu->vpmu.counters ?: counter_count;
    cpu->isar.reset_pmcr_el0 = deposit64(cpu->isar.reset_pmcr_el0, PMCRN_SHIFT,
                                         5, counter_count);

    if (!kvm_enabled()) {
        cpu->vpmu_state = g_new(ArmPmu, 1);
        *cpu->vpmu_state = (ArmPmu) {
            .vcpu = {
                .name = version_names[get_pmu_version(cpu)],
                .cpu = CPU(cpu),
                .ops = &arm_pmu_ops,
                .options = &cpu->vpmu,
            },
            .cpu = cpu,
            .version = get_pmu_version(cpu),
            .counter_count = counter_count,
            .spe_version = spe_version,
        };
        arm_pmu_init_pmceid(cpu->vpmu_state);
    }
    return true;
}

void arm_pmu_announce(ARMCPU *cpu)
{
    if (cpu->vpmu_state && cpu->vpmu_state->spe_version) {
        FIELD_DP64_IDREG(&cpu->isar, ID_AA64DFR0, PMSVER,
                         cpu->vpmu_state->spe_version);
    }
    if (cpu->vpmu_state && cpu->vpmu_brbe) {
        FIELD_DP64_IDREG(&cpu->isar, ID_AA64DFR0, BRBE, 1);
    }
}

void arm_pmu_realize(ARMCPU *cpu)
{
    ArmPmu *pmu = cpu->vpmu_state;

    if (!pmu) {
        return;
    }
    arm_pmu_override_cpregs(pmu);
    arm_register_pre_el_change_hook(cpu, count_el_change, pmu);
    pmu_bank_init(&pmu->vcpu.bank, pmu->counter_count + 2,
                  pmu_make_wrapping_format(64));
    pmu_cpu_realize(&pmu->vcpu);
    if (pmu->spe_version) {
        arm_spe_realize(pmu);
    }
    if (cpu->vpmu_brbe) {
        arm_brbe_realize(pmu);
    }
}

bool arm_pmu_has_spe(ARMCPU *cpu)
{
    return cpu->vpmu_state && cpu->vpmu_state->spe;
}

void arm_pmu_emulate_firmware(ARMCPU *cpu)
{
    if (arm_pmu_has_spe(cpu)) {
        arm_spe_emulate_firmware(cpu->vpmu_state);
    }
    if (cpu->vpmu_state && cpu->vpmu_brbe) {
        arm_brbe_emulate_firmware(cpu->vpmu_state);
    }
}

void arm_pmu_reset(ARMCPU *cpu)
{
    if (cpu->vpmu_state) {
        pmu_cpu_reset(&cpu->vpmu_state->vcpu);
    }
}

void arm_pmu_finalize(ARMCPU *cpu)
{
    if (CPU(cpu)->pmu.vcpu) {
        pmu_cpu_unrealize(&cpu->vpmu_state->vcpu);
        g_hash_table_destroy(cpu->vpmu_state->original_cpregs);
    }
    g_clear_pointer(&cpu->vpmu_state, g_free);
}
