/*
 * Reporting module addresses to the launcher, for symbol resolution
 *
 * The payload of MSG_LOADED is text.  Its first line is the module's name, and
 * its second the build ID note in hexadecimal, if there is one.  Each further
 * line has the address and the name of a text section.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <glob.h>
#include <linux/netlink.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../protocol.h"
#include "module-watcher.h"

#define KERNEL_UEVENT_GROUP 1
#define MAX_EVENT_SIZE     256

int open_module_watcher(void)
{
    struct sockaddr_nl address = {
        .nl_family = AF_NETLINK, .nl_groups = KERNEL_UEVENT_GROUP,
    };
    int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
                    NETLINK_KOBJECT_UEVENT);

    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0) {
        exit_with_error("cannot watch for modules");
    }
    sched_setscheduler(0, SCHED_FIFO,
                       &(struct sched_param) { .sched_priority = 1 });
    return fd;
}

static ssize_t read_sysfs_file(const char *path, char *bytes, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t n = read(fd, bytes, size);

    close(fd);
    return n;
}

/* Write the MSG_LOADED payload for the module @name to @text. */
static void write_module_description(FILE *text, const char *name)
{
    char path[2 * MAX_EVENT_SIZE], bytes[64];
    glob_t sections;
    ssize_t n;

    fprintf(text, "%s\n", name);
    snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id",
             name);
    n = read_sysfs_file(path, bytes, sizeof(bytes));
    for (ssize_t i = 0; i < n; i++) {
        fprintf(text, "%02x", (uint8_t)bytes[i]);
    }

    snprintf(path, sizeof(path), "/sys/module/%s/sections/.*text*", name);
    if (glob(path, 0, NULL, &sections) != 0) {
        return;
    }
    for (size_t i = 0; i < sections.gl_pathc; i++) {
        n = read_sysfs_file(sections.gl_pathv[i], bytes, sizeof(bytes));
        if (n > 0) {
            fprintf(text, "\n%.*s %s", (int)n - 1, bytes,
                    strrchr(sections.gl_pathv[i], '/') + 1);
        }
    }
    globfree(&sections);
}

/*
 * Return the module name that follows the prefix @action in the uevent @event,
 * or NULL if @event is not that action on a module.
 */
static const char *parse_module_name(const char *event, const char *action)
{
    const char *name = event + strlen(action);

    return strncmp(event, action, strlen(action)) == 0 && !strchr(name, '/')
           ? name : NULL;
}

bool report_module_event(int watcher_fd)
{
    char event[MAX_EVENT_SIZE] = "", *text = NULL;
    const char *name;
    size_t size = 0;
    FILE *stream;

    if (read(watcher_fd, event, sizeof(event) - 1) < 0) {
        return false;
    }
    name = parse_module_name(event, "remove@/module/");
    if (name) {
        channel_send(MSG_UNLOADED, name, strlen(name));
        return true;
    }
    name = parse_module_name(event, "add@/module/");
    stream = name ? open_memstream(&text, &size) : NULL;
    if (stream) {
        write_module_description(stream, name);
        fclose(stream);
        channel_send(MSG_LOADED, text, size);
        free(text);
    }
    return size;
}
