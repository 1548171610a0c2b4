/*
 * The QMP commands that start and stop a recording
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/qapi-commands-pmu.h"
#include "hw/pmu/replay/record.h"
#include "monitor/monitor.h"
#include "system/qtest.h"
#include "system/tcg.h"

void qmp_x_pmu_record_start(const char *fdname, Error **errp)
{
    int fd;

    if (!tcg_enabled() && !qtest_enabled()) {
        error_setg(errp, "a record needs -accel tcg");
        return;
    }
    if (pmu_is_recording()) {
        error_setg(errp, "a record is being made already");
        return;
    }
    fd = monitor_fd_param(monitor_cur(), fdname, errp);
    if (fd >= 0) {
        pmu_record_start(fd);
    }
}

void qmp_x_pmu_record_stop(Error **errp)
{
    if (!pmu_is_recording()) {
        error_setg(errp, "no record is being made");
        return;
    }
    pmu_record_stop(errp);
}
