/*
 * A minimal synchronous QMP client
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_QMP_H
#define VPMU_QEMU_QMP_H

#include <json-glib/json-glib.h>

typedef enum MigrationStatus {
    MIGRATION_PENDING,
    MIGRATION_COMPLETED,
    MIGRATION_FAILED,
} MigrationStatus;

/**
 * Qmp: a connection to a QMP monitor
 * @input: the text that QEMU has sent and that has not been parsed
 * @request_id: the ID of the latest command, or 0 before the first.  It
 *              distinguishes that command's reply from a late reply to an
 *              earlier one.
 * @last_error: the description of QEMU's latest error reply, or NULL
 * @migration_status: the status in the latest MIGRATION event
 */
typedef struct Qmp {
    int fd;
    GString *input;
    int request_id;
    char *last_error;
    MigrationStatus migration_status;
} Qmp;

/*
 * Initialize @qmp with a new socket, and store the end for QEMU in @child_fd.
 * Return false with errno set on failure; qmp_close() is valid in either case.
 *
 * Capabilities are negotiated only before the first command, because QEMU sends
 * events from then on, and nothing reads them between commands.
 */
bool qmp_open(Qmp *qmp, int *child_fd);

/* Close the connection.  Any later command fails. */
void qmp_close(Qmp *qmp);

/*
 * Run @command with @arguments, the members of a JSON object, and wait for the
 * reply.  Return a new reference to its value.  Return NULL if QEMU reports an
 * error or has exited, or if a stop signal is pending.
 */
JsonNode *qmp_query(Qmp *qmp, const char *command, const char *arguments);

/* Call qmp_query() and discard the value.  Return true on success. */
bool qmp_execute(Qmp *qmp, const char *command, const char *arguments);

/* Run the migration @command with @uri.  Return true once it has completed. */
bool qmp_migrate(Qmp *qmp, const char *command, const char *uri);

/* Resume the guest.  Return true once QEMU has reported that it is running. */
bool qmp_continue(Qmp *qmp);

#endif
