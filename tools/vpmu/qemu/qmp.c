/*
 * A minimal synchronous QMP client
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include <unistd.h>
#include "qemu/qmp.h"
#include "util/io.h"
#include "util/signals.h"

bool qmp_open(Qmp *qmp, int *child_fd)
{
    *qmp = (Qmp) { .input = g_string_new(NULL) };
    return create_socket_pair(&qmp->fd, child_fd);
}

void qmp_close(Qmp *qmp)
{
    if (qmp->input) {
        close(qmp->fd);
        g_string_free(qmp->input, true);
        g_free(qmp->last_error);
    }
    *qmp = (Qmp) { .fd = -1 };
}

/* Return QEMU's next message, which is one line, or NULL on failure. */
static JsonObject *receive_message(Qmp *qmp)
{
    const char *end;
    g_autoptr(JsonNode) message = NULL;
    g_autofree char *line = NULL;

    while (!(end = strchr(qmp->input->str, '\n'))) {
        struct pollfd poll_fd = { .fd = qmp->fd, .events = POLLIN };
        char chunk[512];
        ssize_t n = 0;

        poll_until(&poll_fd, 1, 0);
        if (is_stop_signal_pending()) {
            return NULL;
        }
        if (poll(&poll_fd, 1, 0) > 0) {
            n = read(qmp->fd, chunk, sizeof(chunk));
            if (n <= 0) {
                return NULL;
            }
        }
        g_string_append_len(qmp->input, chunk, n);
    }
    line = g_strndup(qmp->input->str, end - qmp->input->str);
    g_string_erase(qmp->input, 0, (gssize)strlen(line) + 1);
    message = json_from_string(line, NULL);
    return message ? json_node_dup_object(message) : NULL;
}

static bool is_event(JsonObject *message, const char *name)
{
    return g_strcmp0(name, json_object_get_string_member_with_default(
                               message, "event", "")) == 0;
}

static void handle_event(Qmp *qmp, JsonObject *message)
{
    if (is_event(message, "MIGRATION")) {
        const char *status = json_object_get_string_member(
            json_object_get_object_member(message, "data"), "status");

        qmp->migration_status =
            g_str_equal(status, "completed") ? MIGRATION_COMPLETED :
            g_str_equal(status, "failed") ? MIGRATION_FAILED :
            MIGRATION_PENDING;
    }
}

/*
 * Send @command and wait for its reply, as qmp_query() describes.  If @event is
 * not NULL, an event of that name counts as a reply with a null value.
 */
static JsonNode *send_command(Qmp *qmp, const char *command,
                              const char *arguments, const char *event)
{
    g_autofree char *request = g_strdup_printf(
        "{'execute': '%s', 'arguments': {%s}, 'id': %d}", command, arguments,
        ++qmp->request_id);

    if (!write_fully(qmp->fd, request, strlen(request))) {
        return NULL;
    }
    for (;;) {
        g_autoptr(JsonObject) message = receive_message(qmp);

        if (!message) {
            return NULL;
        }
        if (is_event(message, event)) {
            return json_node_new(JSON_NODE_NULL);
        }
        if (json_object_get_int_member_with_default(message, "id", 0) !=
            qmp->request_id) {
            handle_event(qmp, message);
        } else if (json_object_has_member(message, "error")) {
            g_free(qmp->last_error);
            qmp->last_error = g_strdup(json_object_get_string_member(
                json_object_get_object_member(message, "error"), "desc"));
            return NULL;
        } else {
            return json_object_dup_member(message, "return");
        }
    }
}

/* Call send_command(), after negotiating capabilities if it is the first. */
static JsonNode *run_command(Qmp *qmp, const char *command,
                             const char *arguments, const char *event)
{
    if (qmp->request_id == 0) {
        g_autoptr(JsonNode) reply = send_command(qmp, "qmp_capabilities", "",
                                                 NULL);

        if (!reply) {
            return NULL;
        }
    }
    return send_command(qmp, command, arguments, event);
}

JsonNode *qmp_query(Qmp *qmp, const char *command, const char *arguments)
{
    return run_command(qmp, command, arguments, NULL);
}

/*
 * QEMU replies to "cont" only after the vCPUs have started.  By then a guest
 * under --repeatable may be blocking all of QEMU until the launcher answers it.
 * The RESUME event is sent before that can happen.
 */
bool qmp_continue(Qmp *qmp)
{
    g_autoptr(JsonNode) reply = run_command(qmp, "cont", "", "RESUME");

    return reply;
}

bool qmp_execute(Qmp *qmp, const char *command, const char *arguments)
{
    g_autoptr(JsonNode) reply = qmp_query(qmp, command, arguments);

    return reply;
}

bool qmp_migrate(Qmp *qmp, const char *command, const char *uri)
{
    g_autofree char *arguments = g_strdup_printf("'uri': '%s'", uri);

    qmp->migration_status = MIGRATION_PENDING;
    if (!qmp_execute(qmp, command, arguments)) {
        return false;
    }
    while (qmp->migration_status == MIGRATION_PENDING) {
        g_autoptr(JsonObject) message = receive_message(qmp);

        if (!message) {
            return false;
        }
        handle_event(qmp, message);
    }
    return qmp->migration_status == MIGRATION_COMPLETED;
}
