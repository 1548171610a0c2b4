/*
 * Queries to a QEMU that runs no guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include "qemu/command-line.h"
#include "qemu/qmp.h"
#include "qemu/query.h"
#include "util/arguments.h"
#include "util/error.h"
#include "util/subprocess.h"

/* A PausedQemu runs no guest.  @pid is 0 if QEMU could not be started. */
typedef struct PausedQemu {
    GPid pid;
    Qmp qmp;
} PausedQemu;

static void terminate_qemu(PausedQemu *qemu)
{
    if (qemu->pid) {
        kill(qemu->pid, SIGKILL);
        waitpid(qemu->pid, NULL, 0);
    }
    qmp_close(&qemu->qmp);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PausedQemu, terminate_qemu)

static PausedQemu start_qemu(const RunOptions *options, const char *path,
                             GSpawnFlags flags, GError **error)
{
    g_auto(GStrv) argv = qemu_build_query_argv(options, path);
    PausedQemu qemu = { .pid = 0 };
    int child_fd;

    if (!qmp_open(&qemu.qmp, &child_fd)) {
        g_set_error(error, VPMU_ERROR, 0, "cannot create a socket for QEMU: %s",
                    g_strerror(errno));
        return qemu;
    }
    signal(SIGPIPE, SIG_IGN);
    g_spawn_async_with_fds(
        NULL, argv, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | flags, set_up_child,
        GINT_TO_POINTER(getpid()), &qemu.pid, child_fd, child_fd, -1, error);
    close(child_fd);
    return qemu;
}

char *qemu_run_monitor_command(const RunOptions *options, const char *path,
                               const char *command, GError **error)
{
    g_auto(PausedQemu) qemu = start_qemu(options, path, 0, error);
    g_autofree char *arguments = g_strdup_printf("'command-line': '%s'",
                                                 command);
    g_autoptr(JsonNode) reply = qmp_query(&qemu.qmp, "human-monitor-command",
                                          arguments);
    GString *output;

    if (!reply) {
        if (qemu.pid) {
            qemu_explain_start_failure(options, path, error);
        }
        return NULL;
    }
    output = g_string_new(json_node_get_string(reply));
    g_string_replace(output, "\r", "", 0);
    return g_string_free(output, false);
}

GStrv qemu_list_cpu_models(const char *qemu)
{
    char *argv[] = { (char *)qemu, (char *)"-cpu", (char *)"help", NULL };
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *help = NULL;
    g_auto(GStrv) lines = NULL;

    g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &help, NULL,
                 NULL, NULL);
    /* The first paragraph has a title, and then a line for each model. */
    lines = g_strsplit(help ?: "", "\n", -1);
    for (char **line = lines + !!*lines; *line && **line; line++) {
        char *name = g_strchug(*line);

        name[strcspn(name, " \t")] = '\0';
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

/*
 * Return the property names of the CPU of @options, or NULL if the QEMU at
 * @path cannot create that CPU.
 */
static GStrv list_cpu_properties(const RunOptions *options, const char *path)
{
    g_auto(PausedQemu) qemu = start_qemu(options, path,
                                         G_SPAWN_STDERR_TO_DEV_NULL, NULL);
    g_autoptr(JsonNode) cpus = qmp_query(&qemu.qmp, "query-cpus-fast", "");
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(JsonNode) reply = NULL;
    g_autofree char *arguments = NULL;
    JsonArray *properties;

    if (!cpus) {
        return NULL;
    }
    arguments = g_strdup_printf("'path': '%s'", json_object_get_string_member(
        json_array_get_object_element(json_node_get_array(cpus), 0),
        "qom-path"));
    reply = qmp_query(&qemu.qmp, "qom-list", arguments);
    if (!reply) {
        return NULL;
    }
    properties = json_node_get_array(reply);
    for (unsigned i = 0; i < json_array_get_length(properties); i++) {
        g_strv_builder_add(names, json_object_get_string_member(
            json_array_get_object_element(properties, i), "name"));
    }
    return g_strv_builder_end(names);
}

/*
 * Check that @setting, which is PROPERTY=VALUE or a flag, names one of
 * @properties.  x86 CPUs also accept '_' in place of '-'.
 */
static bool check_property(const char *option, const char *setting,
                           char **properties, GError **error)
{
    const char *start = setting + strspn(setting, "+-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    g_autofree char *alias = g_strdelimit(g_strdup(name), "_", '-');
    g_autofree char *hint = arguments_suggest_name(name, properties);

    return g_strv_contains((const char **)properties, name) ||
           g_strv_contains((const char **)properties, alias) ||
           set_error(error, "%s: the CPU has no property '%s'%s", option, name,
                     hint);
}

static bool check_cpu_model(const char *model, const char *qemu, GError **error)
{
    g_auto(GStrv) models = qemu_list_cpu_models(qemu);
    g_autofree char *hint = arguments_suggest_name(model, models);

    return g_strv_contains((const char **)models, model) ||
           set_error(error,
                     "--cpu: QEMU has no CPU model '%s'%s; '%s -cpu help' "
                     "lists them",
                     model, hint, qemu);
}

static bool check_cpu_options(const RunOptions *options, const char *qemu,
                              GError **error)
{
    g_auto(GStrv) cpu = g_strsplit(options->cpu ?: "", ",", -1);
    char *settings[] = { (char *)"vpmu=off", NULL };
    const RunOptions model_options = {
        .machine = options->machine, .cpu = cpu[0], .settings = settings,
    };
    g_auto(GStrv) properties = list_cpu_properties(&model_options, qemu);

    if (!properties) {
        return !cpu[0] || check_cpu_model(cpu[0], qemu, error);
    }
    for (char **flag = cpu + !!cpu[0]; *flag; flag++) {
        if (!check_property("--cpu", *flag, properties, error)) {
            return false;
        }
    }
    for (char **setting = options->settings; setting && *setting; setting++) {
        if (!is_root_port_setting(options, *setting) &&
            !check_property("--set", *setting, properties, error)) {
            return false;
        }
    }
    return true;
}

void qemu_explain_start_failure(const RunOptions *options, const char *qemu,
                                GError **error)
{
    if ((!options->cpu && !options->settings) ||
        check_cpu_options(options, qemu, error)) {
        g_set_error(error, VPMU_ERROR, 0, "QEMU stopped with the error above");
    }
}
