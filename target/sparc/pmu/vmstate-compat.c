/*
 * The layout in which QEMU 10.0 saved a sparc64 CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/module.h"
#include "cpu.h"
#include "hw/pmu/vmstate-compat.h"
#include "migration/qemu-file-types.h"

#define REGISTERS_PER_WINDOW 16

/*
 * Version 9 stores only the register windows that the CPU implements, whereas
 * version 10 stores all MAX_NWINDOWS.
 */
static bool load_windows(QEMUFile *f, void *opaque, size_t size,
                         const VMStateField *field, Error **errp)
{
    CPUSPARCState *env = container_of(opaque, CPUSPARCState, regbase);

    if (env->nwindows > MAX_NWINDOWS) {
        error_setg(errp, "the saved CPU has %u register windows, but the "
                   "maximum is %d", env->nwindows, MAX_NWINDOWS);
        return false;
    }
    for (unsigned i = 0; i < env->nwindows * REGISTERS_PER_WINDOW; i++) {
        env->regbase[i] = qemu_get_be64(f);
    }
    return true;
}

static const VMStateInfo vmstate_info_windows = {
    .name = "register windows",
    .load = load_windows,
};

static void register_layouts(void)
{
    static PmuCompatLayout layout = { .name = "cpu", .version_id = 9 };
    GArray *fields = g_array_new(false, false, sizeof(VMStateField));
    const VMStateField *current = vmstate_sparc_cpu.fields;

    do {
        VMStateField field = *current;

        if (field.offset == offsetof(SPARCCPU, env.regbase)) {
            field.flags = VMS_SINGLE;
            field.info = &vmstate_info_windows;
        }
        g_array_append_val(fields, field);
    } while (current++->name);

    layout.fields = (void *)g_array_free(fields, false);
    pmu_compat_register_layout(&layout);
}

type_init(register_layouts)
