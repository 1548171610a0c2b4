/*
 * Parsing and validating the options of "vpmu run", "vpmu gate" and "vpmu list"
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "config/append.h"
#include "config/environment.h"
#include "config/option-parser.h"
#include "util/arguments.h"
#include "util/error.h"
#include "util/sockets.h"

#define MIN_MEMORY_MIB      128
#define MAX_MEMORY_GIB      65536
#define MAX_TIMEOUT_SECONDS 1e8

/*
 * Check that @path, unless it is NULL, is a readable, non-empty regular file.
 */
static bool check_file(const char *option, const char *path, GError **error)
{
    struct stat status;

    if (!path) {
        return true;
    }
    if (stat(path, &status) < 0 || access(path, R_OK) < 0) {
        return set_error(error, "%s: cannot read '%s': %s", option, path,
                         g_strerror(errno));
    }
    if (!S_ISREG(status.st_mode) || status.st_size == 0) {
        return set_error(error, "%s: '%s' is %s", option, path,
                         S_ISREG(status.st_mode) ? "empty" : "not a file");
    }
    return true;
}

static bool check_file_or_directory(const char *option, const char *path,
                                    GError **error)
{
    return (path && g_file_test(path, G_FILE_TEST_IS_DIR)) ||
           check_file(option, path, error);
}

/* Check that the file at @path starts with a magic number of an initrd. */
static bool check_initrd(const char *path, GError **error)
{
    /*
     * The pattern matches the two newc cpio formats, zero padding, gzip, bzip2,
     * lzma, xz, lzo, lz4 and zstd.
     */
    static const char magic_pattern[] =
        "^(07070[12]|\\0\\0\\0\\0|\\x1f[\\x8b\\x9e]|"
        "BZh|\\x5d\\0|\\xfd7zXZ|\\x89LZO|\\x02\\x21|\\x28\\xb5)";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    g_autoptr(GRegex) regex = g_regex_new(magic_pattern, G_REGEX_RAW, 0, NULL);

    if (!file) {
        return false;
    }
    if (!g_regex_match_full(regex, g_mapped_file_get_contents(file),
                            (gssize)MIN(g_mapped_file_get_length(file), 6), 0,
                            0, NULL, NULL)) {
        return set_error(error,
                         "--initrd: '%s' is not a cpio archive that Linux "
                         "takes; 'cpio -o -H newc' makes one",
                         path);
    }
    return true;
}

static bool check_distro(const RunOptions *options, GError **error)
{
    static const char *const suites[] = {
        "bookworm", "trixie", "trixie-backports", NULL
    };

    if (options->distro && !g_strv_contains(suites, options->distro)) {
        return set_error(error, "--distro must be bookworm, trixie or "
                         "trixie-backports, not '%s'", options->distro);
    }
    return true;
}

static bool parse_timeout(RunOptions *options, const char *text, GError **error)
{
    char *end;

    if (!text) {
        return true;
    }
    options->timeout = g_ascii_strtod(text, &end);
    if (*end ||
        !(options->timeout > 0 && options->timeout < MAX_TIMEOUT_SECONDS)) {
        return set_error(error,
                         "--timeout must be a positive number of seconds, "
                         "not '%s'",
                         text);
    }
    return true;
}

/* Parse @text as the value of --memory, such as 512, 512M, 1.5G or 2GiB. */
static bool parse_memory(RunOptions *options, const char *text, GError **error)
{
    char *unit;
    double mib = g_ascii_strtod(text, &unit);

    if (!g_regex_match_simple("^[0-9]+(\\.[0-9]+)?([MG](i?B)?)?$", text,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        return set_error(error, "--memory must be a size such as 512M or 2G, "
                         "not '%s'", text);
    }
    if (g_ascii_toupper(*unit) == 'G') {
        mib *= 1024;
    }
    if (mib < MIN_MEMORY_MIB) {
        return set_error(error, "--memory must be at least %dM, not '%s'",
                         MIN_MEMORY_MIB, text);
    }
    if (mib > MAX_MEMORY_GIB * 1024.0) {
        return set_error(error, "--memory must be at most %dG, not '%s'",
                         MAX_MEMORY_GIB, text);
    }
    options->memory_mib = (uint64_t)mib;
    return true;
}

static bool check_settings(char **settings, GError **error)
{
    for (; settings && *settings; settings++) {
        if (!check_setting(*settings, error)) {
            return false;
        }
    }
    return true;
}

static bool check_pmu_flags(const RunOptions *options, GError **error)
{
    if (get_cpu_flag(options, "vpmu") == 1 && !is_vpmu_enabled(options)) {
        return set_error(error, "vpmu=on needs a PMU: leave out pmu=off");
    }
    return true;
}

static bool check_repeatable(const RunOptions *options, GError **error)
{
    return !options->repeatable || uses_accelerator(options, "tcg") ||
           set_error(error, "--repeatable needs --accel tcg");
}

static bool check_nested(const RunOptions *options, GError **error)
{
    if (!options->machine->guest->nested_host) {
        return set_error(error,
                         "--accel nested has an x86 and an Arm host, but "
                         "none for %s: use tcg",
                         options->machine->name);
    }
    if (options->shares || options->network || options->isolate) {
        return set_error(error,
                         "--accel nested does not take %s: use tcg or kvm",
                         options->shares    ? "--share"
                         : options->network ? "--network"
                                            : "--isolate");
    }
    if (options->dry_run) {
        return set_error(error, "--accel nested takes two QEMUs: --dry-run "
                         "shows the inner one with --accel kvm");
    }
    return true;
}

static bool check_accel(const RunOptions *options, GError **error)
{
    const char *accel = options->accel;

    if (!accel || g_str_equal(accel, "tcg") || g_str_equal(accel, "kvm")) {
        return true;
    }
    if (g_str_equal(accel, "nested")) {
        return check_nested(options, error);
    }
    return set_error(error, "--accel must be tcg, kvm or nested, not '%s'",
                     accel);
}

static bool check_kvm(const RunOptions *options, GError **error)
{
    if (uses_accelerator(options, "kvm") && !options->dry_run &&
        access("/dev/kvm", R_OK | W_OK) < 0) {
        return set_error(error,
                         "--accel kvm needs /dev/kvm: %s; %s, or use "
                         "--accel tcg",
                         g_strerror(errno),
                         errno == EACCES
                             ? "join the group that owns it"
                             : "enable virtualization on this host");
    }
    return true;
}

static bool check_outputs(const RunOptions *options, GError **error)
{
    if (options->monitor && options->qmp &&
        socket_paths_match(options->monitor, options->qmp)) {
        return set_error(error, "--monitor and --qmp need a socket each");
    }
    if (options->trace && options->qemu_arguments &&
        g_strv_contains((const char **)options->qemu_arguments, "-D")) {
        return set_error(error, "--trace needs QEMU's log: leave out -D");
    }
    return socket_check_path("--monitor", options->monitor, error) &&
           socket_check_path("--qmp", options->qmp, error);
}

/* Terminate @argv at "--", and return the arguments that follow it. */
static char **split_command(char **argv)
{
    while (*argv && !g_str_equal(*argv, "--")) {
        argv++;
    }
    if (!*argv) {
        return argv;
    }
    *argv = NULL;
    return argv + 1;
}

static bool check_record(const RunOptions *options, GError **error)
{
    if (options->record && (!uses_accelerator(options, "tcg") ||
                            options->dry_run || !is_vpmu_enabled(options))) {
        return set_error(error, "--record needs --accel tcg and vpmu=on, and "
                         "cannot be used with --dry-run");
    }
    return true;
}

static bool check_fail_mode(const RunOptions *options, GError **error)
{
    if (options->fail_on_violation &&
        (uses_accelerator(options, "nested") || options->dry_run)) {
        return set_error(error, "--check=fail cannot be used with %s: use "
                         "--check",
                         options->dry_run ? "--dry-run" : "--accel nested");
    }
    return true;
}

bool options_parse_run(RunOptions *options, char **argv,
                       const RunSyntax *syntax, GError **error)
{
    g_autofree char *cpus = NULL;
    g_autofree char *memory = NULL;
    g_autofree char *timeout = NULL;
    gboolean check = false;
    const GOptionEntry entries[] = {
        OPTION_TEXT("cpu", &options->cpu, "QEMU's CPU model", "MODEL"),
        OPTION_TEXT("smp", &cpus, "Number of vCPUs (1)", "N"),
        OPTION_TEXT("memory", &memory, "Guest memory, such as 2G", "SIZE"),
        OPTION_TEXT("distro", &options->distro,
                    "Use Debian's kernel and perf from SUITE", "SUITE"),
        OPTION_LIST("package", &options->packages,
                    "Install the Debian package NAME in the guest", "NAME"),
        OPTION_TEXT("kernel", &options->kernel,
                    "Boot this image, build directory or .deb", "PATH"),
        OPTION_TEXT("modules", &options->modules,
                    "Load the kernel's modules from PATH", "PATH"),
        OPTION_TEXT("initrd", &options->initrd,
                    "Append the cpio archive FILE to the initramfs", "FILE"),
        OPTION_LIST("append", &options->append,
                    "Add to the kernel's command line", "ARGS"),
        OPTION_LIST("env", &options->variables,
                    "Pass a variable to the command", "NAME[=VALUE]"),
        OPTION_LIST("share", &options->shares,
                    "Share one more directory, writable", "DIRECTORY"),
        OPTION_FLAG("isolate", &options->isolate,
                    "Hide host files except shares and system directories"),
        OPTION_FLAG("network", &options->network, "Give the guest a network"),
        OPTION_FLAG("repeatable", &options->repeatable,
                    "Run the guest deterministically"),
        OPTION_FLAG("cold", &options->cold,
                    "Boot, and do not resume a saved boot"),
        OPTION_FLAG("gdb", &options->gdb,
                    "Wait for gdb, and print the command that attaches it"),
        OPTION_TEXT("accel", &options->accel, "The accelerator (tcg)", "NAME"),
        OPTION_LIST("set", &options->settings, "Set a property of the CPU",
                    "PROPERTY=VALUE"),
        OPTION_TEXT("timeout", &timeout,
                    "Stop the run SECONDS after starting QEMU", "SECONDS"),
        OPTION_FLAG("check", &check, "Report programming errors of PMU "
                    "drivers"),
        OPTION_FLAG("check=fail", &options->fail_on_violation,
                    "Like --check, and fail on an error or a kernel warning"),
        OPTION_TEXT("record", &options->record,
                    "Record PMU activity for 'vpmu replay'", "FILE"),
        OPTION_TEXT("trace", &options->trace,
                    "Trace the PMUs' activity for Perfetto", "FILE"),
        OPTION_TEXT("monitor", &options->monitor,
                    "Serve QEMU's monitor on this Unix socket", "PATH"),
        OPTION_TEXT("qmp", &options->qmp, "Serve QMP on this Unix socket",
                    "PATH"),
        OPTION_FLAG("verbose", &options->verbose,
                    "Show QEMU's command line and the guest's console"),
        OPTION_FLAG("dry-run", &options->dry_run,
                    "Build, and print a QEMU command line"),
        OPTION_LIST("qemu-arg", &options->qemu_arguments,
                    "Pass one argument to QEMU", "ARG"),
        { NULL }
    };
    const ArgumentSpec spec = {
        "MACHINE [-- COMMAND...]", syntax->summary,
        { syntax->extra_entries, entries },
        .takes_command = true,
    };

    options->command = split_command(argv);
    if (!arguments_parse(argv, &spec, error)) {
        return false;
    }
    if (!argv[1]) {
        return set_error(error, "%s needs a machine; 'vpmu list' shows them",
                         argv[0]);
    }
    options->repeatable |= syntax->implies_repeatable;
    if (check || options->fail_on_violation) {
        options_add_setting(options, "vpmu-check=on", NULL);
    }

    options->machine = machine_find(argv[1], error);
    if (options->machine && argv[2]) {
        return set_error(error, "unexpected '%s': put -- before the command",
                         argv[2]);
    }
    return options->machine &&
           options_set_cpu_count(options, cpus, error) &&
           parse_timeout(options, timeout, error) &&
           parse_memory(options, memory ?: options->machine->guest->memory,
                        error) &&
           check_file_or_directory("--kernel", options->kernel, error) &&
           check_file_or_directory("--modules", options->modules, error) &&
           check_distro(options, error) &&
           environment_resolve(options, error) &&
           check_repeatable(options, error) &&
           check_file("--initrd", options->initrd, error) &&
           (!options->initrd || check_initrd(options->initrd, error)) &&
           append_check(options, error) &&
           check_settings(options->settings, error) &&
           check_pmu_flags(options, error) &&
           check_outputs(options, error) &&
           check_accel(options, error) &&
           check_record(options, error) &&
           check_fail_mode(options, error) &&
           check_kvm(options, error);
}

bool options_parse_list(RunOptions *options, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        OPTION_TEXT("cpu", &options->cpu, "QEMU's CPU model", "MODEL"),
        OPTION_LIST("set", &options->settings, "Set a property of the CPU",
                    "PROPERTY=VALUE"),
        { NULL }
    };
    const ArgumentSpec spec = {
        "[MACHINE]", "Show the machines, or the events of MACHINE.", { entries }
    };

    if (!arguments_parse(argv, &spec, error)) {
        return false;
    }
    if (g_strv_length(argv) != 2) {
        return set_error(error,
                         "list shows the events of one machine at a time");
    }
    options->machine = machine_find(argv[1], error);
    return options->machine && check_settings(options->settings, error) &&
           check_pmu_flags(options, error);
}
