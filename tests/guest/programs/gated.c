/*
 * A benchmark for the gate: gated ROUNDS EXTRA COPIED
 *
 * steady() and varying() do the same in each round.  The first has ROUNDS of
 * them, and the second EXTRA.  Then copy() copies COPIED bytes.  With a fourth
 * argument it crashes first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define SPIN(name)                                                          \
    static __attribute__((noipa)) void name(long rounds)                    \
    {                                                                       \
        while (rounds--) {                                                  \
            asm volatile("nop; nop; nop");                                  \
        }                                                                   \
    }

SPIN(steady)
SPIN(varying)

static char from[1 << 23], to[1 << 23];

static __attribute__((noipa)) void copy(size_t size)
{
    memcpy(to, from, size);
    asm volatile("" : : "r"(from), "r"(to) : "memory");
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        raise(SIGSEGV);
    }
    steady(atol(argv[1]));
    varying(atol(argv[2]));
    copy(atol(argv[3]));
    return 0;
}
