/*
 * A workload whose branches no predictor can learn: sorting random numbers,
 * and following Collatz sequences.  The argument is the number of rounds.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdint.h>
#include <stdio.h>

#define COUNT 40000

/* Keeps the compiler from turning a branch into a conditional move. */
#define KEEP_BRANCH() __asm__ volatile("")

static uint32_t numbers[COUNT];

static void sort(int low, int high)
{
    while (low < high) {
        uint32_t pivot = numbers[(low + high) / 2];
        int i = low, j = high;

        while (i <= j) {
            while (numbers[i] < pivot) {
                i++;
            }
            while (numbers[j] > pivot) {
                j--;
            }
            if (i <= j) {
                uint32_t swapped = numbers[i];

                numbers[i++] = numbers[j];
                numbers[j--] = swapped;
            }
        }
        sort(low, j);
        low = i;
    }
}

static unsigned collatz_steps(uint64_t n)
{
    unsigned steps = 0;

    for (; n > 1; steps++) {
        if (n & 1) {
            KEEP_BRANCH();
            n = 3 * n + 1;
        }
        n /= 2;
    }
    return steps;
}

int main(int argc, char **argv)
{
    unsigned rounds, steps = 0;
    uint32_t state = 1;

    if (argc != 2 || sscanf(argv[1], "%u", &rounds) != 1) {
        return 2;
    }
    while (rounds--) {
        for (int i = 0; i < COUNT; i++) {
            state = state * 1664525 + 1013904223;
            numbers[i] = state >> 8;
        }
        sort(0, COUNT - 1);
        for (int i = 0; i < COUNT; i += 8) {
            steps += collatz_steps(numbers[i]);
        }
    }
    printf("%u\n", steps);
    return 0;
}
