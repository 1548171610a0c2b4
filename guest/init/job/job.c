/*
 * Receiving a job from the launcher, and preparing its environment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include "../common/channel.h"
#include "../common/paths.h"
#include "../filesystem/shares.h"
#include "../kernel/clock.h"
#include "../kernel/entropy.h"
#include "../protocol.h"
#include "job.h"

static void add_argument(Job *job, char *argument)
{
    job->argv = reallocarray(job->argv, job->argc + 2, sizeof(*job->argv));
    if (!job->argv) {
        exit_with_error("cannot hold the arguments");
    }
    job->argv[job->argc++] = argument;
    job->argv[job->argc] = NULL;
}

static void receive_job(Job *job)
{
    int64_t ready_ns;

    /*
     * Linux patches its own code when its generator is first initialized.
     * Trigger that before the snapshot with a dummy seed.  The real seed
     * arrives before any process can read random numbers.
     */
    reseed_random((const uint8_t[SEED_SIZE]) { 0 });

    ready_ns = get_monotonic_ns();
    /* The launcher may take a snapshot here, and restore it for many runs. */
    channel_send(in_lockstep ? MSG_ASK : MSG_READY, NULL, 0);
    for (;;) {
        Message message = channel_receive();
        char *text = (char *)message.payload;

        switch (message.type) {
        case MSG_CLOCK:
            /*
             * Add the time since MSG_READY, because new files would have future
             * timestamps if the guest's clock were behind.
             */
            set_clock(message.payload,
                      in_lockstep ? 0 : get_monotonic_ns() - ready_ns);
            free(text);
            break;
        case MSG_SEED:
            reseed_random(message.payload);
            free(text);
            break;
        case MSG_DIRECTORY:
            job->directory = text;
            break;
        case MSG_SHARE:
            job->shares[job->share_count++] = text;
            break;
        case MSG_HOLD:
            channel_send(MSG_ASK, NULL, 0);
            free(text);
            break;
        case MSG_UMASK:
            job->umask = get_be32(message.payload);
            free(text);
            break;
        case MSG_VARIABLE:
            putenv(text);
            break;
        case MSG_ARGUMENT:
            add_argument(job, text);
            break;
        case MSG_START:
            job->flags = message.payload[0];
            free(text);
            return;
        default:
            free(text);
            break;
        }
    }
}

/*
 * Set PATH so that vpmu's perf takes precedence over the host's, and the
 * bundled binutils and busybox are fallbacks.
 */
static void set_path(void)
{
    const char *inherited = getenv("PATH");
    char *path;

    if (asprintf(&path, VPMU_DIR "/bin:%s%s/usr/local/sbin:/usr/local/bin:"
                 "/usr/sbin:/usr/bin:/sbin:/bin:" TOOLS_DIR "/bin:"
                 VPMU_DIR "/busybox",
                 inherited ?: "", inherited ? ":" : "") < 0) {
        exit_with_error("cannot set PATH");
    }
    setenv("PATH", path, true);
    free(path);
}

void prepare_job(const Job *job)
{
    set_path();
    enter_shared_directories(job->directory, job->shares, job->share_count);
    umask(job->umask);
}

void receive_and_prepare_job(Job *job)
{
    receive_job(job);
    prepare_job(job);
}
