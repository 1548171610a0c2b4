/*
 * reader KIB LOADS: read the byte at offset 8 of each line of KIB, in turn
 *
 * The lines begin at BASE.  A cache that they do not fit in never hits.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define BASE  0x100000000
#define LINE  64
#define BATCH 16

/* volatile, so that the loads stay. */
typedef const volatile char Byte;

/* Nearly all its instructions are loads. */
static __attribute__((noipa))
void read_lines(Byte *start, size_t size, long loads)
{
    for (size_t at = 0; loads > 0; loads -= BATCH) {
#pragma GCC unroll 16
        for (int i = 0; i < BATCH; i++) {
            start[at + i * LINE + 8];
        }
        at = (at + BATCH * LINE) & (size - 1);
    }
}

int main(int argc, char **argv)
{
    size_t kib;
    long loads;
    char *start;

    if (argc != 3 || sscanf(argv[1], "%zu", &kib) != 1 ||
        sscanf(argv[2], "%ld", &loads) != 1) {
        errx(2, "see the top of reader.c");
    }
    start = mmap((void *)BASE, kib << 10, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE |
                 MAP_POPULATE, -1, 0);
    if (start == MAP_FAILED) {
        err(1, "mmap");
    }
    read_lines(start, kib << 10, loads);
    return 0;
}
