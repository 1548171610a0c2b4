/*
 * The DesignWare root port on Arm's virt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "dwc.h"

const Board board = {
    "-M virt,highmem=off", .ecam = 0x3f000000, .mmio = 0x10000000,
    .io = 0x3eff0000, .ram = 0x40000000,
};

int main(int argc, char **argv)
{
    return dwc_main(argc, argv);
}
