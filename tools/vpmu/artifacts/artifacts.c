/*
 * Obtaining a machine's QEMU, kernel and root file system from the build
 * scripts or from an installation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include <sys/wait.h>
#include "artifacts/artifacts.h"
#include "config/paths.h"
#include "util/error.h"

/*
 * In a guest with less memory, perf is loaded from its shared directory and is
 * not copied into the initramfs.
 */
#define FULL_INITRAMFS_MIN_MIB 384

/* Return a copy of VALUE from the line @name=VALUE in @lines, or NULL. */
static char *find_value(char **lines, const char *name)
{
    return g_strdup(g_environ_getenv(lines, name));
}

/*
 * Run the command @args and return its output as lines, or NULL on error.  The
 * error's code is the command's exit status.
 */
static GStrv run_script(const Machine *machine, GStrvBuilder *args,
                        GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(args);
    g_autofree char *output = NULL;
    int status;

    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output,
                      NULL, &status, error)) {
        return NULL;
    }
    if (status != 0) {
        g_set_error(error, VPMU_ERROR, WEXITSTATUS(status), "cannot %s %s",
                    g_str_has_suffix(*argv, "build") ? "build" : "start",
                    machine->name);
        return NULL;
    }
    return g_strsplit(output, "\n", -1);
}

/* Run scripts/build with @build_args, and return its output as lines. */
static GStrv run_build_script(const Machine *machine, const char **build_args,
                              const char *source_directory, GError **error)
{
    g_autofree char *script = g_build_filename(source_directory, "scripts",
                                               "build", NULL);
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();

    g_strv_builder_add(args, script);
    g_strv_builder_addv(args, build_args);
    return run_script(machine, args, error);
}

/*
 * Return the NAME=PATH lines that scripts/build would print, for the installed
 * files of @machine.  scripts/install names each of a guest's files after its
 * NAME.
 */
static GStrv find_installed(const Machine *machine, GError **error)
{
    g_autofree char *install_directory = get_install_directory();
    g_autofree char *guest = g_build_filename(install_directory, "guests",
                                              machine->guest->arch, NULL);
    g_autofree char *qemu = g_strdup_printf(
        "%s/bin/qemu-system-%s", install_directory, machine->guest->target);
    g_autoptr(GDir) files = g_dir_open(guest, 0, NULL);
    const char *name;
    GStrv lines;

    if (!files) {
        g_set_error(error, VPMU_ERROR, 0, "%s is not installed in %s: in a "
                    "checkout, run 'make install MACHINES=%s', or use ./vpmu "
                    "there", machine->name, install_directory, machine->name);
        return NULL;
    }
    lines = g_environ_setenv(NULL, "qemu", qemu, true);
    while ((name = g_dir_read_name(files))) {
        g_autofree char *path = g_build_filename(guest, name, NULL);

        lines = g_environ_setenv(lines, name, path, true);
    }
    return g_environ_setenv(lines, "sysroot", "/", false);
}

static bool lacks_virtio_fs_local(char *qemu)
{
    char *argv[] = { qemu, (char *)"-device", (char *)"help", NULL };
    g_autofree char *devices = NULL;

    return g_spawn_sync(NULL, argv, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                        NULL, &devices, NULL, NULL, NULL) &&
           !strstr(devices, "virtio-fs-local");
}

/*
 * Fill @artifacts for @machine.  A checkout runs scripts/build with
 * @build_args, and an installation looks up its files.
 */
static bool locate_artifacts(Artifacts *artifacts, const Machine *machine,
                             const char **build_args, bool use_small_initramfs,
                             GError **error)
{
    const char *source_directory = g_getenv("VPMU_TOP");
    const char *user_qemu = g_getenv("VPMU_QEMU") ?: "";
    g_auto(GStrv) lines = source_directory
                              ? run_build_script(machine, build_args,
                                                 source_directory, error)
                              : find_installed(machine, error);

    if (!lines) {
        return false;
    }
    use_small_initramfs &= g_environ_getenv(lines, "small_initramfs") != NULL;
    *artifacts = (Artifacts) {
        .qemu = *user_qemu ? g_strdup(user_qemu) : find_value(lines, "qemu"),
        .kernel = find_value(lines, "kernel"),
        .pvh_kernel = find_value(lines, "pvh_kernel"),
        .vmlinux = find_value(lines, "vmlinux"),
        .initramfs = find_value(lines, use_small_initramfs ? "small_initramfs"
                                                           : "initramfs"),
        .sysroot = find_value(lines, "sysroot"),
        .tools = find_value(lines, "tools"),
        .modules = find_value(lines, "modules"),
        .kvm_modules = find_value(lines, "kvm_modules"),
    };
    artifacts->has_only_9p = *user_qemu &&
                             lacks_virtio_fs_local(artifacts->qemu);
    return true;
}

/*
 * Return true if the user can give QEMU a board, a device or firmware that the
 * launcher itself does not use, on the command line.
 */
static bool may_change_machine(const RunOptions *options)
{
    static const char *const deviceless_options[] = {
        "-accel", "-d", "-D", "-icount", "-msg", "-plugin", "-rtc", "-S",
        "-seed", "-smp", "-trace", NULL
    };

    for (char **arg = options->qemu_arguments; arg && *arg; arg++) {
        if (**arg == '-' && !g_strv_contains(deviceless_options, *arg)) {
            return true;
        }
    }
    return options->dry_run;
}

/* A monitor can add any device at run time. */
static bool needs_every_device(const RunOptions *options)
{
    return may_change_machine(options) || options->monitor || options->qmp;
}

static void add_assignment(GStrvBuilder *args, const char *name,
                           const char *value)
{
    if (value) {
        g_autofree char *assignment = g_strconcat(name, "=", value, NULL);

        g_strv_builder_add(args, assignment);
    }
}

/*
 * Add to @args the kernel configuration options that init requires.  With
 * --dry-run there are none, as the kernel may run another init.
 */
static void add_required_kernel_options(GStrvBuilder *args,
                                        const RunOptions *options,
                                        const Artifacts *artifacts)
{
    static const char *const base_options[] = {
        "BLK_DEV_INITRD", "BINFMT_ELF", "DEVTMPFS", "PROC_FS", "SYSFS", "TMPFS",
        "UNIX", "UNIX98_PTYS", "SIGNALFD", "VIRTIO_PCI", "VIRTIO_CONSOLE",
    };

    if (options->dry_run) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(base_options); i++) {
        add_assignment(args, "need", base_options[i]);
    }
    add_assignment(args, "need",
                   artifacts->has_only_9p ? "9P_FS" : "VIRTIO_FS");
    add_assignment(args, "need", options->packages ? "OVERLAY_FS" : NULL);
    add_assignment(args, "need", options->network ? "VIRTIO_NET" : NULL);
}

/*
 * Set *@path from the last line @name=PATH in @lines, if there is one.  An
 * empty PATH sets it to NULL.
 */
static void override_path(char **path, char **lines, const char *name)
{
    size_t length = strlen(name);

    for (; *lines; lines++) {
        if (g_str_has_prefix(*lines, name) && (*lines)[length] == '=') {
            g_free(*path);
            *path = (*lines)[length + 1] ? g_strdup(*lines + length + 1) : NULL;
        }
    }
}

/*
 * Apply --kernel, --modules, --distro and --package by running scripts/adapt.
 */
static bool customize_guest(Artifacts *artifacts, const RunOptions *options,
                            GError **error)
{
    const Machine *machine = options->machine;
    g_autofree char *script = get_script_path("adapt");
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_auto(GStrv) lines = NULL;

    g_strv_builder_add_many(args, script, machine->guest->arch, NULL);
    add_assignment(args, "image", artifacts->kernel);
    add_assignment(args, "initramfs", artifacts->initramfs);
    add_assignment(args, "kernel", options->kernel);
    add_assignment(args, "modules", options->modules);
    add_assignment(args, "distro", options->distro);
    for (char **name = options->packages; name && *name; name++) {
        add_assignment(args, "package", *name);
    }
    add_assignment(args, "feature", machine->has_root_port ? "port" : NULL);
    add_assignment(args, "feature", options->gdb ? "vmlinux" : NULL);
    add_assignment(args, "feature",
                   guest_uses_host_root(artifacts) ? "host" : NULL);
    add_assignment(args, "feature",
                   options->memory_mib < FULL_INITRAMFS_MIN_MIB ? "small"
                                                                : NULL);
    add_required_kernel_options(args, options, artifacts);
    lines = run_script(machine, args, error);
    if (!lines) {
        return false;
    }
    if (options->kernel) {
        artifacts->kernel = g_strdup(options->kernel);
        artifacts->vmlinux = g_strdup("vmlinux");
    }
    if (options->kernel || options->distro) {
        g_clear_pointer(&artifacts->pvh_kernel, g_free);
    }
    override_path(&artifacts->kernel, lines, "kernel");
    override_path(&artifacts->pvh_kernel, lines, "pvh_kernel");
    override_path(&artifacts->vmlinux, lines, "vmlinux");
    override_path(&artifacts->initramfs, lines, "initramfs");
    override_path(&artifacts->tools, lines, "tools");
    override_path(&artifacts->modules, lines, "modules");
    override_path(&artifacts->packages, lines, "packages");
    return true;
}

bool artifacts_build(Artifacts *artifacts, const RunOptions *options,
                     GError **error)
{
    const Machine *machine = options->machine;
    const char *build_args[7] = {
        "machine", machine->guest->target, machine->guest->arch,
    };
    const char **feature = build_args + 3;

    if (needs_every_device(options)) {
        *feature++ = "devices";
    }
    if (needs_every_device(options) || machine->has_root_port) {
        *feature++ = "port";
    }
    if (options->gdb && !options->kernel && !options->distro) {
        *feature = "vmlinux";
    }
    if (!locate_artifacts(artifacts, machine, build_args,
                          options->memory_mib < FULL_INITRAMFS_MIN_MIB ||
                              options->distro,
                          error)) {
        return false;
    }
    if ((options->repeatable || options->isolate) && artifacts->has_only_9p) {
        return set_error(error, "%s needs vpmu's own QEMU: unset VPMU_QEMU",
                         options->isolate ? "--isolate" : "--repeatable");
    }
    if (!options->dry_run && !options->isolate && !artifacts->has_only_9p &&
        !uses_accelerator(options, "nested")) {
        artifacts->build_ids = get_private_cache_directory("build-ids");
    }
    if ((options->kernel || options->modules || options->distro ||
         options->packages) && !customize_guest(artifacts, options, error)) {
        return false;
    }
    /* Other firmware, such as UEFI's, cannot start a kernel through PVH. */
    if (artifacts->pvh_kernel && !may_change_machine(options)) {
        g_free(artifacts->kernel);
        artifacts->kernel = g_steal_pointer(&artifacts->pvh_kernel);
    }
    return true;
}

bool artifacts_build_all(Artifacts *artifacts, const Machine *machine,
                         GError **error)
{
    const char *build_args[] = {
        "machine", machine->guest->target, machine->guest->arch, "devices",
        "port", NULL
    };

    return locate_artifacts(artifacts, machine, build_args, false, error);
}

bool artifacts_build_qemu(Artifacts *artifacts, const Machine *machine,
                          GError **error)
{
    const char *build_args[] = { "quick", machine->guest->target, NULL };

    return locate_artifacts(artifacts, machine, build_args, false, error);
}

bool artifacts_build_nested(Artifacts *artifacts, const Machine *machine,
                            GError **error)
{
    const char *source_directory = g_getenv("VPMU_TOP");
    const char *build_args[] = { "nested", machine->guest->target, NULL };
    g_auto(GStrv) lines = NULL;

    if (!source_directory) {
        return set_error(error,
                         "--accel nested for %s needs a QEMU that is built "
                         "for the guest: use ./vpmu in a checkout",
                         machine->name);
    }
    lines = run_build_script(machine, build_args, source_directory, error);
    if (!lines) {
        return false;
    }
    artifacts->qemu = find_value(lines, "qemu");
    artifacts->has_only_9p = false;
    return true;
}

bool guest_uses_host_root(const Artifacts *artifacts)
{
    return g_str_equal(artifacts->sysroot, "/");
}
