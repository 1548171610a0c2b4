/*
 * Saving a snapshot of a booted guest, and resuming it in later runs
 *
 * A snapshot is the guest's memory followed by a migration stream that omits
 * that memory.  The first run has both in a memfd.  Later runs map the cached
 * copy privately, so pages are loaded on demand and no run can modify the file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include "artifacts/snapshot-cache.h"
#include "config/paths.h"
#include "qemu/command-line.h"
#include "qemu/qmp.h"
#include "qemu/snapshot.h"
#include "util/signals.h"
#include "util/subprocess.h"

#define MIGRATION_CAPABILITIES                                              \
    "'capabilities': [{'capability': 'x-ignore-shared', 'state': true},"    \
    " {'capability': 'events', 'state': true}]"

#define MAX_CONTINUE_ATTEMPTS 10000
#define CONTINUE_RETRY_US     1000

/**
 * Snapshot:
 * @path: the snapshot's file in @cache_directory
 * @stream_uri: QEMU's URI for the migration stream
 * @memory_fd: the cached file if @exists is true, or else the memfd; -1 while
 *             neither is open
 */
struct Snapshot {
    const RunContext *context;
    char *cache_directory;
    char *path;
    char *stream_uri;
    int memory_fd;
    bool exists;
    Qmp qmp;
};

static bool mentions_property(const RunOptions *options, const char *property)
{
    for (char **setting = options->settings; setting && *setting; setting++) {
        if (strstr(*setting, property)) {
            return true;
        }
    }
    return options->cpu && strstr(options->cpu, property);
}

/* Return true if @options ask for a boot, or observe the guest during it. */
static bool needs_cold_boot(const RunOptions *options)
{
    return options->cold || options->gdb || options->verbose ||
           options->trace || options->monitor || options->qmp ||
           mentions_property(options, "vpmu-check") ||
           (options->record && options->repeatable);
}

/*
 * Return true if a guest with @options can be saved and resumed.  The inputs of
 * VPMU_QEMU and --qemu-arg are unknown to the launcher.  The root port's NVMe
 * disk blocks migration, and under KVM a boot depends on the host's state.
 * With vpmu=off, migration can lose a PowerPC's pending interrupt.
 */
static bool supports_snapshot(const RunOptions *options)
{
    struct rlimit file_size;

    return !options->qemu_arguments && !*(g_getenv("VPMU_QEMU") ?: "") &&
           is_vpmu_enabled(options) && !options->machine->has_root_port &&
           !options->machine->guest->cannot_migrate &&
           uses_accelerator(options, "tcg") &&
           getrlimit(RLIMIT_FSIZE, &file_size) == 0 &&
           file_size.rlim_cur == RLIM_INFINITY;
}

/*
 * Return the path of @snapshot's file, which the caller frees.  The name is a
 * hash of everything that the boot depends on.
 */
static char *compute_cache_path(const Snapshot *snapshot)
{
    const RunOptions *options = snapshot->context->options;
    const Artifacts *artifacts = snapshot->context->artifacts;
    const char *files[] = {
        "/proc/self/exe",
        artifacts->qemu,
        artifacts->kernel,
        artifacts->initramfs,
        options->initrd,
        /* The guest has these directories open, and has listed some. */
        artifacts->sysroot,
        artifacts->packages,
        artifacts->tools,
    };
    /* The snapshot does not depend on the working directory. */
    const RunContext context = { options, artifacts, .directory = "" };
    g_auto(GStrv) argv = qemu_build_argv(&context, "", CHANNEL_SOCKET);
    g_autofree char *line = format_shell_command(argv);
    g_autoptr(GString) key_text = g_string_new(line);
    g_autofree char *boot_id = NULL;
    g_autofree char *key = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct stat status;

        if (files[i] && stat(files[i], &status) == 0) {
            g_string_append_printf(
                key_text, "\n%ju %ju %jd %jd.%ld", (uintmax_t)status.st_dev,
                (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        }
    }
    /*
     * The key includes the host's boot ID, because a crash of the host can
     * leave a partly written file.  Also, with vpmu=off Linux has calibrated
     * the host's own time-stamp counter.
     */
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot_id, NULL,
                        NULL);
    g_string_append_printf(key_text, "\n%s", boot_id ?: "");

    key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key_text->str, -1);
    return g_strdup_printf("%s/%s-%.32s", snapshot->cache_directory,
                           options->machine->name, key);
}

Snapshot *snapshot_new(const RunContext *context)
{
    const RunOptions *options = context->options;
    Snapshot *snapshot;
    char *cache_directory;

    if (needs_cold_boot(options) || !supports_snapshot(options)) {
        return NULL;
    }
    cache_directory = get_private_cache_directory("boots");
    if (!cache_directory) {
        return NULL;
    }
    snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot) {
        .context = context,
        .cache_directory = cache_directory,
        .stream_uri = g_strdup_printf("file:%s,offset=%" PRIu64 "M",
                                      FD_PATH(MEMORY_FD), options->memory_mib),
    };
    snapshot->path = compute_cache_path(snapshot);
    snapshot->memory_fd = snapshot_cache_open(snapshot->path);
    snapshot->exists = snapshot->memory_fd >= 0;
    return snapshot;
}

bool snapshot_exists(const Snapshot *snapshot)
{
    return snapshot->exists;
}

bool snapshot_open_fds(Snapshot *snapshot, int *qmp_fd, int *memory_fd)
{
    if (!snapshot->exists) {
        snapshot->memory_fd = memfd_create("memory", MFD_CLOEXEC);
    }
    *memory_fd = fcntl(snapshot->memory_fd, F_DUPFD_CLOEXEC, 0);
    return *memory_fd >= 0 && qmp_open(&snapshot->qmp, qmp_fd);
}

void snapshot_add_arguments(const Snapshot *snapshot, GStrvBuilder *args)
{
    g_autofree char *memory = g_strdup_printf(
        "memory-backend-file,id=ram,mem-path=%s,size=%" PRIu64 "M,%s",
        FD_PATH(MEMORY_FD), snapshot->context->options->memory_mib,
        snapshot->exists ? "share=off,readonly=on,rom=off" : "share=on");

    g_strv_builder_add_many(
        args, "-object", memory, "-machine", "memory-backend=ram",
        "-global", "virtio-fs-local-device.x-migratable=on",
        "-chardev", "socket,id=boot,fd=" G_STRINGIFY(SNAPSHOT_QMP_FD),
        "-qmp", "chardev:boot", NULL);
    if (snapshot->exists) {
        g_strv_builder_add_many(args, "-incoming", "defer", NULL);
    }
}

static bool prepare_migration(Qmp *qmp)
{
    return qmp_execute(qmp, "migrate-set-capabilities", MIGRATION_CAPABILITIES);
}

/*
 * Resume the guest, with retries: QEMU rejects "cont" for a short time after it
 * has reported the end of a migration.
 */
static bool continue_guest(Qmp *qmp)
{
    for (int i = 0; i < MAX_CONTINUE_ATTEMPTS && !is_stop_signal_pending();
         i++) {
        if (qmp_continue(qmp)) {
            return true;
        }
        if (!qmp_execute(qmp, "query-status", "")) {
            break;
        }
        g_usleep(CONTINUE_RETRY_US);
    }
    return false;
}

/* Close the monitor, whose events would accumulate unread, and the memory. */
static void close_fds(Snapshot *snapshot)
{
    qmp_close(&snapshot->qmp);
    close(snapshot->memory_fd);
    snapshot->memory_fd = -1;
}

bool snapshot_resume(Snapshot *snapshot)
{
    snapshot->exists = prepare_migration(&snapshot->qmp) &&
                       qmp_migrate(&snapshot->qmp, "migrate-incoming",
                                   snapshot->stream_uri) &&
                       continue_guest(&snapshot->qmp);
    close_fds(snapshot);
    return snapshot->exists;
}

void snapshot_save(Snapshot *snapshot)
{
    g_autofree char *path = compute_cache_path(snapshot);

    if (prepare_migration(&snapshot->qmp) &&
        qmp_execute(&snapshot->qmp, "stop", "")) {
        /*
         * If an input file has changed since QEMU started, it is unknown which
         * version booted.
         */
        if (g_str_equal(path, snapshot->path) &&
            qmp_migrate(&snapshot->qmp, "migrate", snapshot->stream_uri)) {
            snapshot_cache_write(path, snapshot->memory_fd);
        }
        continue_guest(&snapshot->qmp);
    }
    close_fds(snapshot);
}
