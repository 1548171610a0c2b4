/*
 * The table of machines that the launcher offers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include "config/machines.h"
#include "util/arguments.h"
#include "util/error.h"

static const NestedHost nested_host_x86 = {
    .machine_name = "epyc", .board_options = "", .cpu = "EPYC,svm=on,npt=on",
};

static const NestedHost nested_host_arm = {
    .machine_name = "cortex-a57", .board_options = ",virtualization=on",
    .needs_own_qemu = true,
};

/*
 * The x86 guests share these fields.  Under emulation Linux cannot calibrate
 * its timers against each other reliably, and the attempts slow the boot.  TCG
 * lacks some features of every named CPU, and would warn of them without
 * check=off.
 */
#define X86_GUEST_FIELDS                                                    \
    .target = "x86_64", .quiet_cpu_flags = "check=off",                     \
    .missing_extensions = "AVX-512, AVX-VNNI, AMX, GFNI or TSX",            \
    .kernel_arguments = "console=ttyS0 tsc=reliable no_timer_check",        \
    .nested_host = &nested_host_x86

static const Guest guest_i386 = {
    X86_GUEST_FIELDS, .arch = "i386", .board = "pc-i440fx-10.0",
    .memory = "768M", .max_cpus = 32,
};

static const Guest guest_x86_64 = {
    X86_GUEST_FIELDS, .arch = "x86_64", .board = "pc-q35-10.0", .memory = "1G",
    .max_cpus = 64, .has_precise_property = true,
};

/*
 * TCG does not speculate, and QEMU would warn of each mitigation capability
 * that is not disabled.  No firmware formats the NVRAM, so Linux would report
 * it as corrupt if it initialized the log partitions.
 */
static const Guest guest_ppc64le = {
    .arch = "ppc64le", .target = "ppc64",
    .board = "pseries-10.0,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,"
             "cap-ibs=broken,cap-ccf-assist=off",
    .kernel_arguments = "console=hvc0 initcall_blacklist="
        "__machine_initcall_pseries_pseries_nvram_init_log_partitions",
    .memory = "1G", .max_cpus = 32,
};

/*
 * If the power manager ticks before Linux has set up the OpenPIC, QEMU holds
 * its interrupt until the next tick.  Without noirqdebug Linux disables it.
 */
static const Guest guest_powerpc = {
    .arch = "powerpc", .target = "ppc64",
    .board = "mac99,via=pmu,graphics=off",
    .kernel_arguments = "console=ttyPZ0 noirqdebug",
    .memory = "768M", .max_cpus = 1,
};

static const Guest guest_sparc64 = {
    .arch = "sparc64", .target = "sparc64", .board = "sun4u",
    .device_options = ",bus=pciB",
    .kernel_arguments = "console=ttyS0", .memory = "1G", .max_cpus = 1,
    .max_cmdline_length = 1023, .only_free_slot = 3, .cannot_migrate = true,
};

static const Guest guest_arm64 = {
    .arch = "arm64", .target = "aarch64", .board = "virt-10.0,gic-version=3",
    .kernel_arguments = "console=ttyAMA0", .memory = "1G", .max_cpus = 32,
    .has_precise_property = true, .nested_host = &nested_host_arm,
};

static const Guest guest_riscv64 = {
    .arch = "riscv64", .target = "riscv64", .board = "virt",
    .kernel_arguments = "console=ttyS0", .memory = "1G", .max_cpus = 32,
    .max_cmdline_length = 1023,
};

static const Machine machines[] = {
    { "pentium3", &guest_i386, "pentium3", "Intel P6" },
    { "pentium4", &guest_i386, "pentium4", "Intel NetBurst",
      .threads_per_core = 2 },
    /* Linux warns that QEMU's default Athlon model does not support SMP. */
    { "athlon", &guest_i386, "athlon,model=6,stepping=1", "AMD K7" },
    /* Linux ignores the uncore under a hypervisor. */
    { "nehalem", &guest_x86_64, "Nehalem,hypervisor=off",
      "Intel architectural, version 3, and the uncore" },
    { "skylake", &guest_x86_64, "Skylake-Client",
      "Intel architectural, version 4" },
    /* Earlier versions of Icelake-Server have the model number of an Atom. */
    { "icelake", &guest_x86_64, "Icelake-Server-v4",
      "Intel architectural, version 5" },
    { "sapphire-rapids", &guest_x86_64, "SapphireRapids",
      "Intel architectural, version 5, with architectural branch records" },
    { "epyc", &guest_x86_64, "EPYC", "AMD Zen, with the core extension" },
    { "zen4", &guest_x86_64, "EPYC-Genoa",
      "AMD PerfMonV2, with branch records" },
    { "dwc-pcie", &guest_x86_64, "Skylake-Client",
      "DesignWare PCIe root port, over an NVMe disk", .has_root_port = true },

    { "power8", &guest_ppc64le, "power8", "IBM POWER8" },
    { "power9", &guest_ppc64le, "power9", "IBM POWER9" },
    { "power10", &guest_ppc64le, "power10", "IBM POWER10" },
    { "mpc7450", &guest_powerpc, "7450", "Motorola MPC7450" },

    { "ultrasparc3", &guest_sparc64, "Sun-UltraSparc-III",
      "UltraSPARC III PCR and PIC" },

    { "cortex-a53", &guest_arm64, "cortex-a53", "Arm PMUv3" },
    { "cortex-a57", &guest_arm64, "cortex-a57", "Arm PMUv3" },
    { "cortex-a72", &guest_arm64, "cortex-a72", "Arm PMUv3" },
    { "neoverse-n1", &guest_arm64, "neoverse-n1", "Arm PMUv3p1, with SPE" },
    /*
     * On this CPU, "perf stat" defaults to top-down analysis, which needs stall
     * cycles.
     */
    { "neoverse-n2", &guest_arm64, "neoverse-n2",
      "Arm PMUv3p5, with SPE, and an SMMU's counters over a disk",
      .cycle_model = "penalties", .has_smmu = true },

    { "riscv64", &guest_riscv64, "rv64",
      "RISC-V Zihpm, Sscofpmf and Smcntrpmf, through OpenSBI" },
};

const Machine *machine_get(unsigned index)
{
    return index < G_N_ELEMENTS(machines) ? &machines[index] : NULL;
}

const Machine *machine_find(const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *hint = NULL, *name_list = NULL;
    g_auto(GStrv) names = NULL;
    const Machine *machine;

    for (unsigned index = 0; (machine = machine_get(index)); index++) {
        if (g_ascii_strcasecmp(name, machine->name) == 0) {
            return machine;
        }
        g_strv_builder_add(builder, machine->name);
    }
    names = g_strv_builder_end(builder);
    hint = arguments_suggest_name(name, names);
    name_list = g_strjoinv(", ", names);
    g_set_error(error, VPMU_ERROR, 0, "unknown machine '%s'%s; there are: %s",
                name, hint, name_list);
    return NULL;
}

char *machine_explain_status(const Machine *machine, int status)
{
    const char *missing = machine->guest->missing_extensions;

    /* SIGILL has the same number on every architecture. */
    if (status != 128 + SIGILL) {
        return g_strdup("");
    }
    return g_strdup_printf(
        "; the program may use an instruction that the CPU of %s lacks%s%s",
        machine->name, missing ? ", and on no machine does QEMU emulate " : "",
        missing ?: "");
}
