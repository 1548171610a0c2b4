/*
 * RISC-V PMU: the extensions of a hart under the qtest accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "target/riscv/cpu.h"
#include "accel/accel-cpu-target.h"
#include "target/riscv/tcg/tcg-cpu.h"
#include "qtest-accel.h"

bool riscv_vpmu_finalize_for_qtest(RISCVCPU *cpu, Error **errp)
{
    ERRP_GUARD();

#ifdef CONFIG_TCG
    riscv_tcg_cpu_finalize_features(cpu, errp);
#endif
    return !*errp;
}

#ifdef CONFIG_TCG
/*
 * A hart gets its extensions from its accelerator's CPU class.  qtest has no
 * such class, so define one that uses TCG's initialization.
 */
static void qtest_accel_cpu_class_init(ObjectClass *oc, const void *data)
{
    ObjectClass *tcg = object_class_by_name(ACCEL_CPU_NAME("tcg"));

    ACCEL_CPU_CLASS(oc)->cpu_instance_init =
        ACCEL_CPU_CLASS(tcg)->cpu_instance_init;
}

static const TypeInfo types[] = {
    {
        .name = ACCEL_CPU_NAME("qtest"),
        .parent = TYPE_ACCEL_CPU,
        .class_init = qtest_accel_cpu_class_init,
        .abstract = true,
    },
};

DEFINE_TYPES(types)
#endif
