/*
 * Seeding the kernel's random number generator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <linux/random.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../protocol.h"
#include "entropy.h"

void reseed_random(const uint8_t seed[SEED_SIZE])
{
    struct {
        int bits, size;
        uint8_t bytes[SEED_SIZE];
    } entropy = { 8 * SEED_SIZE, SEED_SIZE, { 0 } };
    int fd = open("/dev/urandom", O_WRONLY | O_CLOEXEC);

    memcpy(entropy.bytes, seed, SEED_SIZE);
    if (ioctl(fd, RNDADDENTROPY, &entropy) < 0) {
        exit_with_error("cannot seed the kernel's random numbers");
    }
    /* Without RNDRESEEDCRNG, the seed takes up to a minute to be used. */
    ioctl(fd, RNDRESEEDCRNG);
    close(fd);
}
