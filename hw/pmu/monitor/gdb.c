/*
 * Read-only access to a vCPU's PMU registers from gdb
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "exec/gdbstub.h"
#include "hw/pmu/core/cpu.h"
#include "system/system.h"

/* The GDBFeature of each vCPU.  The gdbstub keeps pointers to these. */
static GSList *features;

/*
 * Return the first entry from @reg on that is not an alias.  gdb's register
 * numbers follow the order of the table, without the aliases.
 */
static const PmuRegister *skip_aliases(const PmuRegister *reg)
{
    while (reg->name && (reg->flags & PMU_REG_ALIAS)) {
        reg++;
    }
    return reg;
}

static int read_register(CPUState *cpu, GByteArray *bytes, int number)
{
    PmuCpu *pmu = cpu->pmu.vcpu;
    const PmuRegister *reg = skip_aliases(pmu_cpu_get_registers(pmu));
    uint64_t value;

    while (number--) {
        reg = skip_aliases(reg + 1);
    }
    value = pmu->ops->peek(pmu, reg);
    /* The gdbstub transfers registers in the guest's current byte order. */
    value = cpu_internal_is_big_endian(cpu) ? cpu_to_be64(value)
                                            : cpu_to_le64(value);
    g_byte_array_append(bytes, (const uint8_t *)&value, sizeof(value));
    return sizeof(value);
}

static int ignore_register_write(CPUState *cpu, uint8_t *bytes, int number)
{
    return 0;
}

static void register_gdb_feature(PmuCpu *pmu)
{
    GDBFeature *feature = g_new0(GDBFeature, 1);
    GDBFeatureBuilder builder;
    int number = 0;

    features = g_slist_prepend(features, feature);
    gdb_feature_builder_init(&builder, feature, "org.qemu.gdb.vpmu", "vpmu.xml",
                             pmu->cpu->gdb_num_regs);
    for (auto reg = skip_aliases(pmu_cpu_get_registers(pmu)); reg->name;
         reg = skip_aliases(reg + 1)) {
        g_autofree char *name = g_strconcat("pmu_", reg->name, NULL);

        gdb_feature_builder_append_reg(&builder, g_intern_string(name), 64,
                                       number++, "uint64", "pmu");
    }
    gdb_feature_builder_end(&builder);
    gdb_register_coprocessor(pmu->cpu, read_register, ignore_register_write,
                             feature);
}

/*
 * Once the machine is ready, each vCPU has joined its units and the gdbstub has
 * its other registers.  A CPU that is hot-plugged later gets no PMU registers,
 * because the protocol cannot announce them to gdb.
 */
static void handle_machine_done(Notifier *notifier, void *unused)
{
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        if (cpu->pmu.vcpu) {
            register_gdb_feature(cpu->pmu.vcpu);
        }
    }
}

static void register_machine_done_notifier(void)
{
    static Notifier notifier = { .notify = handle_machine_done };

    qemu_add_machine_init_done_notifier(&notifier);
}

type_init(register_machine_done_notifier)
