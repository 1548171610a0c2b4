/*
 * Conversion of host timestamps, so that none is in the guest's future
 *
 * The guest's clock can lag behind the host's, which stamps the files.  A
 * recent timestamp that the guest has not reached is therefore reported as the
 * guest's present time.  A checkpoint records that, so that the file keeps the
 * time and all files keep their order.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/pmu/virtual-clock.h"
#include "hw/virtio/fs/timestamps.h"

/*
 * At this limit the older half of the checkpoints is discarded, and the
 * timestamps that they covered appear newer.
 */
#define MAX_CHECKPOINTS 65536

/*
 * The distance of a timestamp before a checkpoint is divided by this factor,
 * which preserves the order of timestamps.
 */
#define COMPRESSION_FACTOR 1024

typedef struct Checkpoint {
    int64_t host_ns, guest_ns;
} Checkpoint;

/* The checkpoints of all shares, sorted by @host_ns. */
static Checkpoint checkpoints[MAX_CHECKPOINTS];
static size_t checkpoint_count;

/* The times, in ns, that the guest has set and a checkpoint would move. */
static GHashTable *explicit_times;

/* Return the first checkpoint at or after @time_ns, or else NULL. */
static const Checkpoint *find_checkpoint(int64_t time_ns)
{
    size_t low = 0, high = checkpoint_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (checkpoints[middle].host_ns < time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < checkpoint_count ? &checkpoints[low] : NULL;
}

/*
 * Add and return a checkpoint if @time_ns is in the host's past but in the
 * guest's future.  Otherwise return NULL.
 */
static const Checkpoint *add_checkpoint(int64_t time_ns)
{
    int64_t host_ns = g_get_real_time() * SCALE_US;
    int64_t lag_ns = pmu_virtual_clock_get_lag_ns();

    /* g_get_real_time() rounds down to a microsecond. */
    if (!lag_ns || time_ns <= host_ns - lag_ns ||
        time_ns > host_ns + SCALE_US) {
        return NULL;
    }
    if (checkpoint_count == MAX_CHECKPOINTS) {
        checkpoint_count /= 2;
        memcpy(checkpoints, checkpoints + checkpoint_count,
               checkpoint_count * sizeof(*checkpoints));
    }
    checkpoints[checkpoint_count] = (Checkpoint) { time_ns, host_ns - lag_ns };
    return &checkpoints[checkpoint_count++];
}

static int64_t convert_time(int64_t time_ns)
{
    const Checkpoint *checkpoint = find_checkpoint(time_ns) ?:
                                   add_checkpoint(time_ns);
    int64_t guest_ns;

    if (!checkpoint) {
        return time_ns;
    }
    guest_ns = checkpoint->guest_ns -
               (checkpoint->host_ns - time_ns) / COMPRESSION_FACTOR;
    return guest_ns < time_ns && !(explicit_times &&
                                   g_hash_table_contains(explicit_times,
                                                         &time_ns))
           ? guest_ns : time_ns;
}

/*
 * Store @seconds and @nanoseconds in @time_ns as ns since 1970.  Return false
 * if either is out of range.
 */
static bool get_time_ns(int64_t seconds, int64_t nanoseconds, int64_t *time_ns)
{
    if (seconds < 0 || seconds >= INT64_MAX / NANOSECONDS_PER_SECOND ||
        nanoseconds >= NANOSECONDS_PER_SECOND) {
        return false;
    }
    *time_ns = seconds * NANOSECONDS_PER_SECOND + nanoseconds;
    return true;
}

struct statx_timestamp fs_convert_timestamp(struct statx_timestamp timestamp)
{
    int64_t time_ns;

    if (get_time_ns(timestamp.tv_sec, timestamp.tv_nsec, &time_ns)) {
        time_ns = convert_time(time_ns);
        timestamp.tv_sec = time_ns / NANOSECONDS_PER_SECOND;
        timestamp.tv_nsec = time_ns % NANOSECONDS_PER_SECOND;
    }
    return timestamp;
}

void fs_record_explicit_time(struct timespec time)
{
    int64_t time_ns;

    /* UTIME_NOW and UTIME_OMIT are out of range. */
    if (!get_time_ns(time.tv_sec, time.tv_nsec, &time_ns) ||
        convert_time(time_ns) == time_ns) {
        return;
    }
    if (!explicit_times) {
        explicit_times = g_hash_table_new_full(g_int64_hash, g_int64_equal,
                                               g_free, NULL);
    } else if (g_hash_table_size(explicit_times) == MAX_CHECKPOINTS) {
        g_hash_table_remove_all(explicit_times);
    }
    g_hash_table_add(explicit_times, g_memdup2(&time_ns, sizeof(time_ns)));
}
