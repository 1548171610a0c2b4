/*
 * Kernel settings for perf and debuggers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <glob.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>
#include "../common/files.h"
#include "settings.h"

#define TOTAL_RING_BUFFER_KIB   16384
#define DEFAULT_RING_BUFFER_KIB 512

/*
 * Set the multiplexing interval of every PMU to 2 ms, so that each event is
 * scheduled several times even in a short run.
 */
static void shorten_multiplexing_interval(void)
{
    glob_t files;

    if (glob("/sys/bus/event_source/devices/" "*" "/perf_event_mux_interval_ms",
             0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            write_file(files.gl_pathv[i], "2");
        }
        globfree(&files);
    }
}

/*
 * Raise perf_event_mlock_kb, from which perf derives the size of its ring
 * buffers.  With a copy of the stack in each sample, a program fills Linux's
 * default of 512 KiB within one time slice.
 */
static void enlarge_ring_buffers(void)
{
    long cpu_count = sysconf(_SC_NPROCESSORS_ONLN);
    long size_kib = TOTAL_RING_BUFFER_KIB;
    char text[24];

    while (size_kib > DEFAULT_RING_BUFFER_KIB &&
           size_kib * cpu_count > TOTAL_RING_BUFFER_KIB) {
        size_kib /= 2;
    }
    /* The limit includes the buffer's header page. */
    size_kib += (long)getauxval(AT_PAGESZ) / 1024;
    snprintf(text, sizeof(text), "%ld", size_kib);
    write_file("/proc/sys/kernel/perf_event_mlock_kb", text);
}

void tune_kernel(void)
{
    shorten_multiplexing_interval();
    enlarge_ring_buffers();
    /*
     * Under -icount the PMI handler consumes guest time, and Linux would lower
     * the maximum sample rate.
     */
    write_file("/proc/sys/kernel/perf_event_max_sample_rate", "1000000");
    write_file("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
    write_file("/proc/sys/kernel/perf_event_paranoid", "-1");
    /* rr requires freeze_on_smi on recent Intel CPUs. */
    write_file("/sys/devices/cpu/freeze_on_smi", "1");
    write_file("/proc/sys/kernel/sysrq", "1");
    write_file("/proc/sys/kernel/hostname", "vpmu");
}
