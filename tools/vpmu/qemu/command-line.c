/*
 * Building QEMU's command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include <string.h>
#include "protocol.h"
#include "qemu/command-line.h"
#include "qemu/devices.h"
#include "qemu/kernel-cmdline.h"

/*
 * Optional devices use high PCI slots, so that the user's devices get the next
 * free ones.
 */
#define TOOLS_SLOT           ",addr=0x19"
#define OPTIONAL_DEVICE_SLOT 0x1a
#define PCI_FUNCTION_COUNT   8

/* Under --isolate, the guest sees only these entries of the host's root. */
#define ISOLATED_ROOT_PROPERTY ",x-root-entries=usr/lib*/bin/sbin/opt/etc"

/* An instruction takes 4 ns, and an idle guest skips to its next timer. */
#define REPEATABLE_ICOUNT "shift=2,sleep=off"

static void add_option(GStrvBuilder *args, const char *option,
                       const char *value)
{
    g_strv_builder_add_many(args, option, value, NULL);
}

G_GNUC_PRINTF(3, 4)
static void add_option_printf(GStrvBuilder *args, const char *option,
                              const char *format, ...)
{
    g_autofree char *value = NULL;
    va_list values;

    va_start(values, format);
    value = g_strdup_vprintf(format, values);
    va_end(values);
    add_option(args, option, value);
}

static bool has_accelerator_argument(const RunOptions *options)
{
    for (char **arg = options->qemu_arguments; arg && *arg; arg++) {
        const char *name = *arg + g_str_has_prefix(*arg, "--");

        if (g_str_equal(name, "-accel") || g_str_equal(name, "-enable-kvm")) {
            return true;
        }
    }
    return false;
}

/*
 * Return true if vpmu-precise=auto must be added to -cpu.  A --set comes after
 * it and so overrides it, but the user's --cpu comes before it.
 */
static bool needs_precise_property(const RunOptions *options)
{
    return options->machine->guest->has_precise_property &&
           !(options->cpu && strstr(options->cpu, "vpmu-precise"));
}

static void add_cpu(GStrvBuilder *args, const RunOptions *options)
{
    g_autoptr(GString) cpu = g_string_new(options->cpu ?:
                                          options->machine->cpu);
    g_autoptr(GString) settings = g_string_new(NULL);

    for (char **setting = options->settings; setting && *setting; setting++) {
        if (parse_cpu_flag(*setting, "vpmu") < 0 &&
            !is_root_port_setting(options, *setting)) {
            g_string_append_printf(settings, ",%s", *setting);
        }
    }

    /* Under KVM, the uncore would need permission to use the host's perf. */
    if (!options->cpu && uses_accelerator(options, "kvm")) {
        g_string_replace(cpu, ",hypervisor=off", "", 0);
    }
    if (!options->verbose && options->machine->guest->quiet_cpu_flags) {
        g_string_append_printf(cpu, ",%s",
                               options->machine->guest->quiet_cpu_flags);
    }
    /*
     * vpmu=off is the default and is omitted if possible, so that an unpatched
     * QEMU accepts the command line.
     */
    if (is_vpmu_enabled(options)) {
        g_string_append(
            cpu, needs_precise_property(options) ? ",vpmu-precise=auto" : "");
        if (options->machine->cycle_model && !options->cpu &&
            uses_accelerator(options, "tcg")) {
            g_string_append_printf(cpu, ",vpmu-cycles=%s",
                                   options->machine->cycle_model);
        }
        g_string_append(cpu, ",vpmu=on");
    } else if (strstr(cpu->str, "vpmu")) {
        g_string_append(cpu, ",vpmu=off");
    }
    add_option_printf(args, "-cpu", "%s%s", cpu->str, settings->str);
}

static void add_smp(GStrvBuilder *args, const RunOptions *options)
{
    unsigned threads = options->machine->threads_per_core;

    if (threads && options->cpu_count % threads == 0) {
        add_option_printf(args, "-smp", "%u,threads=%u", options->cpu_count,
                          threads);
    } else {
        add_option_printf(args, "-smp", "%u", options->cpu_count);
    }
}

/* Return @text escaped for a QEMU option's value.  The caller frees it. */
static char *escape_commas(const char *text)
{
    GString *escaped = g_string_new(text);

    g_string_replace(escaped, ",", ",,", 0);
    return g_string_free(escaped, false);
}

static void add_share(GStrvBuilder *args, const RunOptions *options,
                      const Artifacts *artifacts, const char *tag,
                      const char *path, bool writable, const char *properties)
{
    const char *mode = writable ? "" : ",readonly=on";
    const char *bus = options->machine->guest->device_options ?: "";
    g_autofree char *escaped = escape_commas(path);

    if (artifacts->has_only_9p) {
        add_option_printf(args, "-fsdev",
                          "local,id=%s,path=%s,security_model=none,"
                          "multidevs=remap%s",
                          tag, escaped, mode);
        add_option_printf(args, "-device",
                          "virtio-9p-pci,fsdev=%s,mount_tag=%s%s%s", tag, tag,
                          bus, properties);
    } else {
        add_option_printf(args, "-device",
                          "virtio-fs-local-pci,tag=%s,path=%s%s%s%s", tag,
                          escaped, mode, bus, properties);
    }
}

/* A PciAddressAllocator assigns addresses to the optional devices. */
typedef struct PciAddressAllocator {
    unsigned first_slot, used_count;
    char address[40];
} PciAddressAllocator;

/* Return the device properties for the next address. */
static const char *allocate_address(PciAddressAllocator *allocator)
{
    g_snprintf(allocator->address, sizeof(allocator->address),
               ",addr=%x.%u,multifunction=on",
               allocator->first_slot +
                   allocator->used_count / PCI_FUNCTION_COUNT,
               allocator->used_count % PCI_FUNCTION_COUNT);
    allocator->used_count++;
    return allocator->address;
}

static bool has_free_address(const Guest *guest,
                             const PciAddressAllocator *allocator)
{
    return !guest->only_free_slot || allocator->used_count < PCI_FUNCTION_COUNT;
}

/* A guest that sees the host's root directory finds /tmp there. */
static bool needs_tmp_share(const RunOptions *options,
                            const Artifacts *artifacts)
{
    return !guest_uses_host_root(artifacts) && !options->isolate &&
           !options->dry_run && g_file_test("/tmp", G_FILE_TEST_IS_DIR);
}

static void add_optional_devices(GStrvBuilder *args, const RunOptions *options,
                                 const Artifacts *artifacts)
{
    const Guest *guest = options->machine->guest;
    PciAddressAllocator allocator = {
        .first_slot = guest->only_free_slot ?: OPTIONAL_DEVICE_SLOT,
    };

    if (artifacts->tools) {
        add_share(args, options, artifacts, SHARE_TOOLS, artifacts->tools,
                  false, TOOLS_SLOT);
    }
    if (artifacts->modules) {
        add_share(args, options, artifacts, SHARE_MODULES, artifacts->modules,
                  false, allocate_address(&allocator));
    }
    if (artifacts->packages) {
        add_share(args, options, artifacts, SHARE_PACKAGES, artifacts->packages,
                  false, allocate_address(&allocator));
    }
    for (unsigned i = 0; options->shares && options->shares[i]; i++) {
        g_autofree char *tag = g_strdup_printf(SHARE_MORE, i + 1);

        add_share(args, options, artifacts, tag, options->shares[i], true,
                  allocate_address(&allocator));
    }
    if (options->network) {
        add_option(args, "-netdev", "user,id=network,ipv6=off");
        add_option_printf(
            args, "-device", "virtio-net-pci,netdev=network,romfile=%s%s",
            guest->device_options ?: "", allocate_address(&allocator));
    }
    if (needs_tmp_share(options, artifacts) &&
        has_free_address(guest, &allocator)) {
        add_share(args, options, artifacts, SHARE_TMP, "/tmp", false,
                  allocate_address(&allocator));
    }
    if (artifacts->build_ids && has_free_address(guest, &allocator)) {
        add_share(args, options, artifacts, SHARE_BUILD_IDS,
                  artifacts->build_ids, true, allocate_address(&allocator));
    }
}

static void add_channel(GStrvBuilder *args, const RunOptions *options,
                        ChannelType channel)
{
    add_option(args, "-chardev",
               channel == CHANNEL_NESTED
               ? "pipe,id=channel,path=" NESTED_CHANNEL_PATH
               : "socket,id=channel,fd=" G_STRINGIFY(CHANNEL_FD));
    add_option_printf(args, "-device", "virtio-serial-pci,max_ports=2%s%s",
                      options->repeatable ? ",ioeventfd=off" : "",
                      options->machine->guest->device_options ?: "");
    add_option_printf(
        args, "-device", "%s,chardev=channel,name=" CHANNEL_PORT_NAME,
        options->repeatable ? "virtio-lockstep-port" : "virtserialport");
}

static void add_kernel(GStrvBuilder *args, const RunOptions *options,
                       const Artifacts *artifacts, const char *initrd,
                       bool has_launcher)
{
    g_autofree char *cmdline = kernel_cmdline_build(options, artifacts,
                                                    has_launcher);

    add_option(args, "-kernel", artifacts->kernel);
    add_option(args, "-initrd", initrd);
    add_option(args, "-append", cmdline);
}

/*
 * Add the server socket @id.  The launcher creates it at @path and passes it as
 * @fd; with --dry-run, QEMU creates it.
 */
static void add_server_socket(GStrvBuilder *args, const RunOptions *options,
                              const char *id, const char *path, int fd)
{
    g_autofree char *escaped = escape_commas(path);

    if (options->dry_run) {
        add_option_printf(args, "-chardev",
                          "socket,id=%s,path=%s,server=on,wait=off", id,
                          escaped);
    } else {
        add_option_printf(args, "-chardev",
                          "socket,id=%s,fd=%d,server=on,wait=off", id, fd);
    }
}

static void add_server_sockets(GStrvBuilder *args, const RunContext *context)
{
    const RunOptions *options = context->options;

    if (options->monitor) {
        add_server_socket(args, options, "readline", options->monitor,
                          MONITOR_FD);
        add_option(args, "-monitor", "chardev:readline");
    }
    if (options->qmp) {
        add_server_socket(args, options, "control", options->qmp, QMP_FD);
        add_option(args, "-qmp", "chardev:control");
    }
    if (context->gdb_socket) {
        add_server_socket(args, options, "gdb-socket", context->gdb_socket,
                          GDB_FD);
        g_strv_builder_add_many(args, "-gdb", "chardev:gdb-socket", "-S", NULL);
    }
}

static void add_trace_events(GStrvBuilder *args, const char *log_path)
{
    /* QEMU warns of an event that its target lacks, unless it is a pattern. */
    static const char *const events[] = {
        "pmu_cpu_start", "pmu_cpu_stop", "pmu_cpu_overflow", "pmu_cpu_deliver",
        "pmu_cpu_drop", "pmu_cpu_lose", "*_pmu_wrmsr", "*_pmu_write",
        "*_pmu_store", "*_pmu_inject_*",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        add_option(args, "-trace", events[i]);
    }
    add_option(args, "-msg", "timestamp=on");
    add_option(args, "-D", log_path);
}

static GStrvBuilder *create_base_arguments(const Guest *guest, const char *qemu)
{
    GStrvBuilder *args = g_strv_builder_new();

    g_strv_builder_add_many(args, qemu, "-nodefaults", "-no-user-config",
                            "-no-reboot", NULL);
    add_option(args, "-display", "none");
    add_option(args, "-machine", guest->board);
    return args;
}

GStrv qemu_build_query_argv(const RunOptions *options, const char *qemu)
{
    g_autoptr(GStrvBuilder) args =
        create_base_arguments(options->machine->guest, qemu);

    add_option(args, "-m", options->machine->guest->memory);
    add_cpu(args, options);
    g_strv_builder_add_many(args, "-accel", "tcg", "-S", "-qmp", "stdio", NULL);
    return g_strv_builder_end(args);
}

GStrv qemu_build_qtest_argv(const RunOptions *options, const char *qemu)
{
    g_autoptr(GStrvBuilder) args =
        create_base_arguments(options->machine->guest, qemu);

    add_option(args, "-m", options->machine->guest->memory);
    add_cpu(args, options);
    add_smp(args, options);
    devices_add_pmus(args, options);
    g_strv_builder_add_many(args, "-accel", "qtest", "-qtest", "stdio",
                            "-qtest-log", "none", NULL);
    return g_strv_builder_end(args);
}

GStrv qemu_build_argv(const RunContext *context, const char *initrd,
                      ChannelType channel)
{
    const RunOptions *options = context->options;
    const Artifacts *artifacts = context->artifacts;
    const Guest *guest = options->machine->guest;
    g_autoptr(GStrvBuilder) args =
        create_base_arguments(guest, artifacts->qemu);

    add_option(args, "-serial", "stdio");
    if (!has_accelerator_argument(options)) {
        /* By default TCG gives each vCPU a thread, unless -icount is given. */
        add_option(args, "-accel", options->accel ?: "tcg");
    }
    add_cpu(args, options);
    add_smp(args, options);
    add_option_printf(args, "-m", "%" PRIu64 "M", options->memory_mib);
    add_kernel(args, options, artifacts, initrd,
               channel != CHANNEL_NONE && !context->is_nested_host);
    if (options->repeatable) {
        add_option(args, "-icount", REPEATABLE_ICOUNT);
        add_option(args, "-rtc", "clock=vm,base=" REPEATABLE_DATE);
        add_option(args, "-seed", "1");
    }
    /*
     * A resumed virtqueue sends an interrupt that the event index would have
     * suppressed, if another vCPU had yet to handle the one before.
     */
    if (options->repeatable && options->cpu_count > 1) {
        add_option(args, "-global", "virtio-device.event_idx=off");
    }

    add_share(args, options, artifacts, SHARE_CWD, context->directory, true,
              "");
    add_share(args, options, artifacts,
              guest_uses_host_root(artifacts) ? SHARE_HOST : SHARE_SYSROOT,
              artifacts->sysroot, false,
              options->isolate && guest_uses_host_root(artifacts)
                  ? ISOLATED_ROOT_PROPERTY
                  : "");
    if (channel != CHANNEL_NONE) {
        add_channel(args, options, channel);
    }
    devices_add_pmus(args, options);
    devices_add_disk(args, options->machine);
    add_optional_devices(args, options, artifacts);
    add_server_sockets(args, context);
    if (options->trace) {
        add_trace_events(args, channel != CHANNEL_NONE ? FD_PATH(TRACE_FD)
                                                       : options->trace);
    }
    if (options->qemu_arguments) {
        g_strv_builder_addv(args, (const char **)options->qemu_arguments);
    }
    return g_strv_builder_end(args);
}
