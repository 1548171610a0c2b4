/*
 * Samples a program's user-mode instructions, in a guest that has no perf
 *
 * sampler PERIOD COMMAND... prints the count, and then a line for each sample,
 * with its address, and for each context switch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define RING_SIZE (1 << 20)

static void print_records(const struct perf_event_mmap_page *page)
{
    const char *ring = (const char *)page + page->data_offset;
    const struct perf_event_header *record;

    for (uint64_t at = 0; at < page->data_head; at += record->size) {
        record = (const void *)(ring + at);
        if (record->type == PERF_RECORD_SAMPLE) {
            printf("%" PRIx64 "\n", *(const uint64_t *)(record + 1));
        } else if (record->type == PERF_RECORD_SWITCH) {
            puts("PERF_RECORD_SWITCH");
        } else {
            errx(1, "a record of type %u", record->type);
        }
    }
}

int main(int argc, char **argv)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .sample_type = PERF_SAMPLE_IP,
        .disabled = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .context_switch = 1,
    };
    uint64_t count;
    int go[2], fd;
    void *page;
    pid_t pid;

    if (argc < 3 || sscanf(argv[1], "%" SCNu64, &count) != 1 || pipe(go)) {
        errx(2, "see the top of sampler.c");
    }
    attr.sample_period = count;
    pid = fork();
    if (pid == 0) {
        close(go[1]);
        if (read(go[0], &count, 1) == 0) {
            execv(argv[2], argv + 2);
        }
        err(1, "%s", argv[2]);
    }

    fd = syscall(SYS_perf_event_open, &attr, pid, -1, -1, 0);
    page = mmap(NULL, getauxval(AT_PAGESZ) + RING_SIZE,
                PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED) {
        err(1, "cannot sample");
    }
    close(go[1]);
    if (wait(NULL) < 0 || read(fd, &count, sizeof(count)) < 0) {
        err(1, "cannot count");
    }
    printf("%" PRIu64 "\n", count);
    print_records(page);
    return 0;
}
