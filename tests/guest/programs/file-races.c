/*
 * file-races CASE FILE: what several processes, or a full disk, do to a file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define _FILE_OFFSET_BITS 64

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 1000
#define LARGE  (2 << 20)

static int fd;

static void check(int ok, const char *what)
{
    if (!ok) {
        perror(what);
        exit(1);
    }
}

static char *map(size_t size)
{
    char *bytes;

    check(ftruncate(fd, size) == 0, "ftruncate");
    bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    check(bytes != MAP_FAILED, "mmap");
    return bytes;
}

/* One page gets ROUNDS stores of M, and from 2048 as many writes of W. */
static void share_a_page(void)
{
    char *page = map(4096);

    if (fork() == 0) {
        for (int i = 0; i < ROUNDS; i++) {
            check(pwrite(fd, "W", 1, 2048 + i) == 1, "pwrite");
        }
        exit(0);
    }
    for (int i = 0; i < ROUNDS; i++) {
        page[i] = 'M';
        usleep(i % 10 ? 0 : 100);
    }
    wait(NULL);
}

static void lock(int type)
{
    check(fcntl(fd, F_SETLKW, &(struct flock) { .l_type = type }) == 0, "lock");
}

/* Add 100 to the file's number, through one descriptor, under a record lock. */
static void count(void)
{
    for (int i = 0; i < 100; i++) {
        char text[16] = "";
        int size;

        lock(F_WRLCK);
        check(pread(fd, text, sizeof(text) - 1, 0) >= 0, "pread");
        size = snprintf(text, sizeof(text), "%d\n", atoi(text) + 1);
        check(pwrite(fd, text, size, 0) == size, "pwrite");
        lock(F_UNLCK);
    }
}

/* Add 500 to the file's first 8 bytes, which keeps its size. */
static void increment(void)
{
    for (int i = 0; i < 500; i++) {
        uint64_t value;

        lock(F_WRLCK);
        check(pread(fd, &value, sizeof(value), 0) == sizeof(value), "pread");
        value++;
        check(pwrite(fd, &value, sizeof(value), 0) == sizeof(value), "pwrite");
        lock(F_UNLCK);
        usleep(1000);
    }
}

/* Append "abc", write "X" over the "b", and append "def". */
static void override_append(void)
{
    const int no_append = 0x20; /* RWF_NOAPPEND */

    check(fcntl(fd, F_SETFL, O_APPEND) == 0, "F_SETFL");
    check(write(fd, "abc", 3) == 3, "write");
    check(pwritev2(fd, &(struct iovec) { "X", 1 }, 1, 1, no_append) == 1,
          "pwritev2");
    check(write(fd, "def", 3) == 3, "write");
}

static void ignore(int number)
{
}

/* Meet our parent's lock, and wait for it until a signal comes. */
static void wait_for_a_signal(void)
{
    struct flock probe = { .l_type = F_RDLCK };

    lock(F_WRLCK);
    if (fork() == 0) {
        sigaction(SIGALRM, &(struct sigaction) { .sa_handler = ignore }, NULL);
        check(fcntl(fd, F_GETLK, &probe) == 0, "F_GETLK");
        printf("held by %s\n", probe.l_type == F_WRLCK &&
               probe.l_pid == getppid() ? "the parent" : "nobody");
        setitimer(ITIMER_REAL,
                  &(struct itimerval) { { 0, 50000 }, { 0, 50000 } }, NULL);
        fcntl(fd, F_SETLKW, &(struct flock) { .l_type = F_WRLCK });
        printf("%s\n", errno == EINTR ? "EINTR" : strerror(errno));
        exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    fd = open(argv[2], O_RDWR | O_CREAT, 0666);
    check(fd >= 0, argv[2]);
    if (strcmp(argv[1], "page") == 0) {
        share_a_page();
    } else if (strcmp(argv[1], "count") == 0) {
        count();
    } else if (strcmp(argv[1], "increment") == 0) {
        increment();
    } else if (strcmp(argv[1], "no-append") == 0) {
        override_append();
    } else if (strcmp(argv[1], "signal") == 0) {
        wait_for_a_signal();
    } else {
        memset(map(LARGE), 'M', LARGE);
        if (strcmp(argv[1], "stay") == 0) {
            check(write(STDOUT_FILENO, "y\n", 2) == 2, "write");
            for (;;) {
                pause();
            }
        }
    }
    return 0;
}
