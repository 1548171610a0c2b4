/*
 * Arm PMUv3 under KVM, whose in-kernel PMU counts with the host's perf events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/kvm.h>
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "system/kvm.h"
#include "kvm.h"
#include "state.h"
#include "hooks.h"
#include "target/arm/cpregs.h"

#define KVM_PMCR_EL0       ARM64_SYS_REG(3, 3, 9, 12, 0)
#define KVM_PMCNTENSET_EL0 ARM64_SYS_REG(3, 3, 9, 12, 1)
#define KVM_PMCCNTR_EL0    ARM64_SYS_REG(3, 3, 9, 13, 0)
#define KVM_PMINTENSET_EL1 ARM64_SYS_REG(3, 0, 9, 14, 1)
#define KVM_PMEVCNTR0_EL0  ARM64_SYS_REG(3, 3, 14, 8, 0)
#define KVM_PMEVCNTR30_EL0 ARM64_SYS_REG(3, 3, 14, 11, 6)

#define COMMON_EVENT_COUNT 0x40

static bool read_counter_count(CPUState *cs, uint64_t *pmcr,
                               unsigned *counter_count)
{
    int ret = kvm_get_one_reg(cs, KVM_PMCR_EL0, pmcr);

    if (ret) {
        error_report("vpmu: KVM does not give PMCR_EL0 (%s): use -accel tcg",
                     strerror(-ret));
        return false;
    }
    *counter_count = (*pmcr & PMCRN_MASK) >> PMCRN_SHIFT;
    return true;
}

static bool set_counter_count(CPUState *cs, unsigned requested)
{
    unsigned counter_count;
    uint64_t pmcr;

    if (!read_counter_count(cs, &pmcr, &counter_count)) {
        return false;
    }
    if (counter_count < requested) {
        error_report("vpmu: this CPU has %u event counters, but KVM has only "
                     "%u: use vpmu-counters=%u, or -accel tcg",
                     requested, counter_count, counter_count);
        return false;
    }

    /* A KVM that cannot change PMCR_EL0.N ignores the write. */
    pmcr = deposit64(pmcr, PMCRN_SHIFT, 5, requested);
    kvm_set_one_reg(cs, KVM_PMCR_EL0, &pmcr);
    if (!read_counter_count(cs, &pmcr, &counter_count)) {
        return false;
    }
    if (counter_count != requested) {
        error_report("vpmu: this KVM cannot give %u of its %u event counters: "
                     "use Linux 6.7 or later, or -cpu host",
                     requested, counter_count);
        return false;
    }
    return true;
}

/*
 * Restrict the guest to the architecture's common events.  Other event numbers
 * have the meaning that the host CPU's vendor defines.
 */
static bool allow_only_common_events(CPUState *cs)
{
    struct kvm_pmu_event_filter filter = {
        .nevents = COMMON_EVENT_COUNT,
        .action = KVM_PMU_EVENT_ALLOW,
    };
    struct kvm_device_attr attr = {
        .group = KVM_ARM_VCPU_PMU_V3_CTRL,
        .attr = KVM_ARM_VCPU_PMU_V3_FILTER,
        .addr = (uintptr_t)&filter,
    };
    int ret = kvm_vcpu_ioctl(cs, KVM_SET_DEVICE_ATTR, &attr);

    if (ret) {
        error_report("vpmu: KVM cannot filter events (%s): use Linux 5.10 or "
                     "later, or -cpu host", strerror(-ret));
    }
    return !ret;
}

/*
 * Give a PMU register a raw writer if it has none.  QEMU copies KVM's registers
 * to its own, and later back.  Without a raw writer for PMCNTENCLR_EL0, that
 * copy would disable every counter.
 */
static void set_raw_writefn(gpointer key, gpointer value, gpointer unused)
{
    ARMCPRegInfo *ri = value;

    if (g_str_has_prefix(ri->name, "PM") && ri->fieldoffset) {
        ri->raw_writefn = ri->raw_writefn ?: raw_write;
    }
}

bool arm_pmu_kvm_init_vcpu(ARMCPU *cpu)
{
    bool is_host = object_dynamic_cast(OBJECT(cpu), TYPE_ARM_HOST_CPU) ||
                   object_dynamic_cast(OBJECT(cpu), TYPE_ARM_MAX_CPU);

    g_hash_table_foreach(cpu->cp_regs, set_raw_writefn, NULL);
    return set_counter_count(CPU(cpu), pmu_num_counters(&cpu->env)) &&
           (is_host || allow_only_common_events(CPU(cpu)));
}

/*
 * Correct the counter register @id if it does not read as @expected.  KVM in
 * Linux 6.12 takes a value that is written to a running counter as the base,
 * and adds what the counter's perf event has already counted.
 */
static int correct_counter_value(CPUState *cs, uint64_t id, uint64_t expected)
{
    uint64_t value;
    int ret = kvm_get_one_reg(cs, id, &value);

    if (ret || value == expected) {
        return ret;
    }
    value = expected - (value - expected);
    return kvm_set_one_reg(cs, id, &value);
}

bool arm_pmu_kvm_is_supported(void)
{
    return kvm_check_extension(kvm_state, KVM_CAP_ARM_PMU_V3);
}

bool arm_pmu_kvm_put(ARMCPU *cpu, Error **errp)
{
    for (int i = 0; i < cpu->cpreg_array_len; i++) {
        uint64_t id = cpu->cpreg_indexes[i];
        int ret = 0;

        switch (id) {
        case KVM_PMCNTENSET_EL0:
        case KVM_PMINTENSET_EL1:
            /*
             * The corresponding CLR register comes later in the list, and its
             * write may have cleared these bits.
             */
            ret = kvm_set_one_reg(CPU(cpu), id, &cpu->cpreg_values[i]);
            break;
        case KVM_PMCCNTR_EL0:
        case KVM_PMEVCNTR0_EL0 ... KVM_PMEVCNTR30_EL0:
            ret = correct_counter_value(CPU(cpu), id, cpu->cpreg_values[i]);
            break;
        default:
            break;
        }
        if (ret) {
            error_setg_errno(errp, -ret, "vpmu: KVM refuses the PMU's state");
            return false;
        }
    }
    return true;
}
