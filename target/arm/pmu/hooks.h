/*
 * Arm PMUv3: the hooks that QEMU's own files call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_HOOKS_H
#define TARGET_ARM_PMU_HOOKS_H

/* This GPIO output of the CPU carries the SPE interrupt, if it has SPE. */
#define ARM_SPE_INTERRUPT "spe-interrupt"

/*
 * With this quirk, PMCEID also advertises the events that perf relies on but
 * that the real core does not implement.
 */
enum { ARM_PMU_QUIRK_COMMON_EVENTS = PMU_QUIRK_OF_TARGET };

#define DEFINE_PROP_ARM_VPMU                                                \
    DEFINE_PROP_VPMU(ARMCPU, vpmu),                                         \
    DEFINE_PROP_VPMU_PRECISE(ARMCPU, vpmu),                                 \
    DEFINE_PROP_BOOL("vpmu-brbe", ARMCPU, vpmu_brbe, false),                \
    DEFINE_PROP_VPMU_QUIRK("common-events", ARMCPU, vpmu,                   \
                           ARM_PMU_QUIRK_COMMON_EVENTS)

/*
 * Validate the vpmu properties and, unless KVM is in use, allocate
 * @cpu->vpmu_state.  Call this with vpmu=on, before the CPU's system registers
 * are defined.
 */
bool arm_pmu_select(ARMCPU *cpu, Error **errp);

/* These hooks do nothing unless arm_pmu_select() allocated @cpu->vpmu_state. */
void arm_pmu_announce(ARMCPU *cpu);
void arm_pmu_realize(ARMCPU *cpu);
void arm_pmu_emulate_firmware(ARMCPU *cpu);
void arm_pmu_reset(ARMCPU *cpu);
void arm_pmu_post_load(ARMCPU *cpu);
void arm_pmu_finalize(ARMCPU *cpu);

/*
 * Convert the incoming system registers that an earlier release saved.  Call
 * this with or without vpmu=on, before QEMU validates those registers.
 */
void arm_compat_upgrade_cpregs(ARMCPU *cpu);

bool arm_pmu_has_spe(ARMCPU *cpu);

/*
 * Configure KVM's PMU for @cpu.  Call this with vpmu=on, after
 * KVM_ARM_VCPU_INIT.  On failure, it reports the error and returns false.
 */
bool arm_pmu_kvm_init_vcpu(ARMCPU *cpu);

/*
 * Correct the PMU registers that KVM does not restore exactly.  Call this with
 * vpmu=on, after the list of system registers has been written to KVM.
 */
bool arm_pmu_kvm_put(ARMCPU *cpu, Error **errp);

extern const VMStateDescription vmstate_arm_cpu_vpmu;

#endif
