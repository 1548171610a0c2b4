/*
 * Loading the older layouts of QEMU's own devices
 *
 * On a board without machine versions, QEMU changes a device's layout and drops
 * the old one.  States that a release of vpmu saved must keep loading, so we
 * describe those layouts here.  They are only ever read.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_VMSTATE_COMPAT_H
#define HW_PMU_VMSTATE_COMPAT_H

#include "migration/vmstate.h"

/**
 * PmuCompatLayout: how an older version of a section differs from the current
 * @name: the name of the section's VMStateDescription
 * @version_id: the older version
 * @fields: that version's fields; NULL if they are the current ones
 * @post_load: replaces the current post_load; NULL keeps the current one
 * @subsections: the subsections that differ too, ending with a NULL name
 */
typedef struct PmuCompatLayout {
    const char *name;
    int version_id;
    const VMStateField *fields;
    int (*post_load)(void *opaque, int version_id);
    const struct PmuCompatLayout *subsections;
} PmuCompatLayout;

/* Make @layout loadable.  Call this from a type_init() function. */
void pmu_compat_register_layout(const PmuCompatLayout *layout);

/*
 * Return the description that reads version @version_id of the section @vmsd.
 * That is @vmsd itself unless a layout is registered for that version.
 */
const VMStateDescription *pmu_compat_get_vmsd(const VMStateDescription *vmsd,
                                              int version_id);

#endif
