/*
 * Machines without PCIe root ports have no DesignWare one
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"

void qmp_pmu_inject_pcie(const char *id, uint16_t event, bool has_lane,
                         uint8_t lane, uint64_t count, Error **errp)
{
    error_setg(errp, "this QEMU has no dwc-pcie-root-port");
}
