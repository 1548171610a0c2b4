/*
 * Change the code behind an indirect call, after the call has been cached
 *
 * Each case prints its name, and the sum of what its calls returned.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUND_COUNT 50
#define CALL_COUNT  20
#define CODE_SIZE   32
#define PAGE_BYTES  65536
#define PROT_ALL    (PROT_READ | PROT_WRITE | PROT_EXEC)

typedef int Function(void);

static __attribute__((noipa)) int return_one(void)
{
    return 1;
}

static __attribute__((noipa)) int return_hundred(void)
{
    return 100;
}

static char *page;
static pthread_barrier_t barrier;
static sigjmp_buf fault_context;

static void check_call(int is_ok, const char *name)
{
    if (!is_ok) {
        perror(name);
        exit(1);
    }
}

/* Make the code at @address return 1 in an even @round, and else 100. */
static void write_code(char *address, int round)
{
    memcpy(address, round % 2 ? return_hundred : return_one, CODE_SIZE);
    __builtin___clear_cache(address, address + CODE_SIZE);
}

static __attribute__((noipa)) long sum_calls(void *code)
{
    Function *function = code;
    long sum = 0;

    for (int i = 0; i < CALL_COUNT; i++) {
        sum += function();
    }
    return sum;
}

static char *map_page(char *address, int fd)
{
    char *result = mmap(address, PAGE_BYTES, PROT_ALL,
                        (address ? MAP_FIXED : 0) |
                        (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED),
                        fd, 0);

    check_call(result != MAP_FAILED, "mmap");
    return result;
}

static long run_modified(void)
{
    long sum = 0;

    for (int round = 0; round < ROUND_COUNT; round++) {
        write_code(page, round);
        sum += sum_calls(page);
    }
    return sum;
}

/* Two pages that never change alternate at one address. */
static long run_remapped(void)
{
    char *address = map_page(NULL, -1);
    long sum = 0;
    int fds[2];

    for (int i = 0; i < 2; i++) {
        fds[i] = memfd_create("code", 0);
        check_call(ftruncate(fds[i], PAGE_BYTES) == 0, "ftruncate");
        write_code(map_page(NULL, fds[i]), i);
    }
    for (int round = 0; round < ROUND_COUNT; round++) {
        sum += sum_calls(map_page(address, fds[round % 2]));
    }
    return sum;
}

static void handle_fault(int signal_number)
{
    siglongjmp(fault_context, 1);
}

/* In an odd round the first call faults, which stands for 100 in each call. */
static long run_protected(void)
{
    const struct sigaction action = { .sa_handler = handle_fault };
    /* siglongjmp() need not preserve automatic variables. */
    static long sum;
    static int round;

    sigaction(SIGSEGV, &action, NULL);
    write_code(page, 0);
    for (round = 0; round < ROUND_COUNT; round++) {
        mprotect(page, PAGE_BYTES, round % 2 ? PROT_NONE : PROT_ALL);
        if (sigsetjmp(fault_context, 1)) {
            sum += 100 * CALL_COUNT;
        } else {
            sum += sum_calls(page);
        }
    }
    signal(SIGSEGV, SIG_DFL);
    mprotect(page, PAGE_BYTES, PROT_ALL);
    return sum;
}

/* Two processes alternate, with different code at one address. */
static long run_forked(void)
{
    int pipes[2][2], index;
    long sum = 0;

    check_call(pipe(pipes[0]) == 0 && pipe(pipes[1]) == 0, "pipe");
    index = fork() == 0;
    write_code(page, index);
    for (int round = index; round < ROUND_COUNT; round += 2) {
        check_call(!round || read(pipes[index][0], &sum, sizeof(sum)) > 0,
                   "read");
        sum += sum_calls(page);
        check_call(write(pipes[!index][1], &sum, sizeof(sum)) > 0, "write");
    }
    if (index) {
        _exit(0);
    }
    check_call(read(pipes[0][0], &sum, sizeof(sum)) > 0, "read");
    return sum;
}

static void pin_thread(int cpu)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    check_call(sched_setaffinity(0, sizeof(cpus), &cpus) == 0, "affinity");
}

static void *modify_remotely(void *unused)
{
    pin_thread(sysconf(_SC_NPROCESSORS_ONLN) - 1);
    for (int round = 0; round < ROUND_COUNT; round++) {
        write_code(page, round);
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

/* Another vCPU modifies the code.  Call pin_thread(0) first. */
static long run_cross_modified(void)
{
    pthread_t thread;
    long sum = 0;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, modify_remotely, NULL);
    for (int round = 0; round < ROUND_COUNT; round++) {
        pthread_barrier_wait(&barrier);
        sum += sum_calls(page);
        pthread_barrier_wait(&barrier);
    }
    pthread_join(thread, NULL);
    return sum;
}

/* Return the hits of a hardware breakpoint that is set in each odd round. */
static long count_breakpoint_hits(void)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_BREAKPOINT, .size = sizeof(attributes),
        .bp_type = HW_BREAKPOINT_X, .bp_addr = (unsigned long)page,
        .bp_len = sizeof(long), .exclude_kernel = 1,
    };
    long sum = 0;

    for (int round = 0; round < ROUND_COUNT; round += 2) {
        long long count;
        int fd;

        sum_calls(page);
        fd = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
        check_call(fd >= 0, "perf_event_open");
        sum_calls(page);
        check_call(read(fd, &count, sizeof(count)) > 0, "read");
        close(fd);
        sum += count;
    }
    return sum;
}

/* With any argument, also use a hardware breakpoint. */
int main(int argc, char **argv)
{
    page = map_page(NULL, -1);
    pin_thread(0);
    printf("modified %ld\n", run_modified());
    printf("remapped %ld\n", run_remapped());
    printf("protected %ld\n", run_protected());
    printf("forked %ld\n", run_forked());
    printf("cross-modified %ld\n", run_cross_modified());
    if (argc > 1) {
        printf("breakpoint %ld\n", count_breakpoint_hits());
    }
    return 0;
}
