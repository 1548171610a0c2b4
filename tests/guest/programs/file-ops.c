/*
 * file-ops SEED COUNT: random operations on the files of this directory
 *
 * It prints each with its outcome, and nothing that depends on the kind of file
 * system.  So any two that are right print the same.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define _FILE_OFFSET_BITS 64

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLOTS 6
#define SPAN  20000

#define PICK(array) (array)[pick(sizeof(array) / sizeof((array)[0]))]
#define DO(call)    report(#call, call)

static const char *const names[] = {
    "a", "b", "c", "d", "e", "d/a", "d/b", "d/e", "e/a", "d/e/a",
};
static int fds[SLOTS];
static char *maps[SLOTS];
static int mapped_fds[SLOTS];
static char data[SPAN];
static uint64_t state;

static unsigned pick(unsigned limit)
{
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (state >> 33) % limit;
}

static long report(const char *call, long result)
{
    printf("%.*s %ld %s\n", (int)strcspn(call, "("), call, result,
           result < 0 ? strerror(errno) : "done");
    return result;
}

static void print_sum(const char *bytes, long size)
{
    uint32_t sum = 0;

    for (long i = 0; i < size; i++) {
        sum = sum * 31 + (uint8_t)bytes[i];
    }
    printf("sum %x\n", sum);
}

static void print_status(long result, const struct stat *status)
{
    if (result == 0) {
        printf("mode %o\n", status->st_mode);
    }
    if (result == 0 && !S_ISDIR(status->st_mode)) {
        printf("size %ld links %ld\n", (long)status->st_size,
               (long)status->st_nlink);
    }
}

static void list(const char *name)
{
    struct dirent **entries;
    long count = DO(scandir(name, &entries, NULL, alphasort));

    for (long i = 0; i < count; i++) {
        printf("%s %d\n", entries[i]->d_name, entries[i]->d_type);
        free(entries[i]);
    }
}

static void reopen(int slot, const char *name)
{
    static const int flags[] = {
        O_RDONLY, O_RDWR, O_RDWR | O_CREAT, O_RDWR | O_CREAT, O_RDWR | O_CREAT,
        O_WRONLY | O_CREAT | O_APPEND, O_RDWR | O_CREAT | O_APPEND,
        O_RDWR | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_TRUNC,
        O_RDWR | O_NOFOLLOW,
    };
    int fd = open(name, PICK(flags), 0666);
    struct stat status;

    if (report("open", fd < 0 ? -1 : 0) == 0) {
        fstat(fd, &status);
        close(S_ISREG(status.st_mode) ? fds[slot] : fd);
        fds[slot] = S_ISREG(status.st_mode) ? fd : fds[slot];
    }
}

static void on_names(const char *name, const char *other)
{
    static const int flags[] = { 0, 0, RENAME_NOREPLACE, RENAME_EXCHANGE };
    struct stat status;

    switch (pick(12)) {
    case 0:
        DO(unlink(name));
        break;
    case 1:
        DO(mkdir(name, 0777));
        break;
    case 2:
        DO(rmdir(name));
        break;
    case 3 ... 4:
        DO(renameat2(AT_FDCWD, name, AT_FDCWD, other, PICK(flags)));
        break;
    case 5:
        DO(link(name, other));
        break;
    case 6:
        if (pick(4) == 0) {
            DO(symlink(other, name));
        }
        print_sum(data, DO(readlink(name, data, SPAN)));
        break;
    case 7:
        DO(truncate(name, pick(SPAN)));
        break;
    case 8:
        umask(pick(0100));
        DO(chmod(name, 0700 | pick(0100)));
        break;
    case 9:
        list(pick(2) ? name : ".");
        break;
    default:
        print_status(DO(lstat(name, &status)), &status);
        break;
    }
}

/* A mapping outlives its descriptor.  We keep another, to learn the size. */
static void on_mapping(int slot, long at, long size)
{
    struct stat status;

    if (!maps[slot] || pick(8) == 0) {
        char *map = mmap(NULL, SPAN, PROT_READ | PROT_WRITE, MAP_SHARED,
                         fds[slot], 0);

        if (report("mmap", map == MAP_FAILED ? -1 : 0) < 0) {
            return;
        }
        if (maps[slot]) {
            munmap(maps[slot], SPAN);
            close(mapped_fds[slot]);
        }
        maps[slot] = map;
        mapped_fds[slot] = dup(fds[slot]);
    }
    fstat(mapped_fds[slot], &status);
    size = at + size > status.st_size ? status.st_size - at : size;
    if (size > 0 && pick(2)) {
        memset(maps[slot] + at, pick(256), size);
    } else {
        print_sum(maps[slot] + at, size);
    }
}

static void on_descriptor(int slot)
{
    static const int types[] = { F_RDLCK, F_WRLCK, F_UNLCK, F_UNLCK };
    static const int kinds[] = { LOCK_SH, LOCK_EX, LOCK_UN, LOCK_UN };
    long at = pick(SPAN), size = 1 + pick(pick(2) ? SPAN - at : 1);
    struct flock lock = { .l_type = PICK(types), .l_start = at, .l_len = size };
    struct timespec times[2] = { { at, size }, { size, at } };
    int fd = fds[slot];
    struct stat status;

    memset(data, pick(256), size);
    switch (pick(16)) {
    case 0 ... 1:
        DO(write(fd, data, size));
        break;
    case 2 ... 3:
        DO(pwrite(fd, data, size, at));
        break;
    case 4 ... 5:
        print_sum(data, DO(pread(fd, data, size, at)));
        break;
    case 6:
        DO(ftruncate(fd, at));
        break;
    case 7:
        DO(fchmod(fd, 0600 | pick(0100)));
        break;
    case 8:
        print_status(DO(fstat(fd, &status)), &status);
        DO(lseek(fd, 0, SEEK_END));
        break;
    case 9:
        if (DO(futimens(fd, times)) == 0 && fstat(fd, &status) == 0) {
            printf("%ld.%ld\n", (long)status.st_mtime, status.st_mtim.tv_nsec);
        }
        break;
    case 10:
        DO(fallocate(fd, pick(2) ? FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE
                                 : 0, at, size));
        break;
    case 11:
        DO(fcntl(fd, F_OFD_SETLK, &lock));
        break;
    case 12:
        DO(flock(fd, PICK(kinds) | LOCK_NB));
        break;
    default:
        on_mapping(slot, at, size);
        break;
    }
}

int main(int argc, char **argv)
{
    state = atoi(argv[1]);
    memset(fds, -1, sizeof(fds));
    for (int i = atoi(argv[2]); i > 0; i--) {
        int kind = pick(10), slot = pick(SLOTS);
        const char *name = PICK(names), *other = PICK(names);

        printf("%d %s %s: ", slot, name, other);
        if (kind == 0) {
            reopen(slot, name);
        } else if (kind < 4) {
            on_names(name, other);
        } else {
            on_descriptor(slot);
        }
    }
    return 0;
}
