/*
 * The DesignWare root port on q35
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "dwc.h"

#define PCIEXBAR 0x60

static void enable_ecam(QTestState *qts)
{
    qtest_outl(qts, 0xcf8, 0x80000000 | PCIEXBAR);
    qtest_outl(qts, 0xcfc, board.ecam | 1);
}

const Board board = {
    "-M q35 -global ICH9-LPC.acpi-pci-hotplug-with-bridge-support=off",
    enable_ecam, .ecam = 0xb0000000, .mmio = 0xc0000000,
};

int main(int argc, char **argv)
{
    return dwc_main(argc, argv);
}
