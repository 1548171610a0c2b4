/*
 * Loading the older layouts of QEMU's own devices
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/vmstate-compat.h"

/*
 * This table maps each registered layout to its derived description, which is
 * NULL until it is first used.
 */
static GHashTable *descriptions;

void pmu_compat_register_layout(const PmuCompatLayout *layout)
{
    if (!descriptions) {
        descriptions = g_hash_table_new(nullptr, nullptr);
    }
    g_hash_table_insert(descriptions, (void *)layout, nullptr);
}

/* Return a copy of @current with the differences that @layout lists. */
static VMStateDescription *derive_vmsd(const VMStateDescription *current,
                                       const PmuCompatLayout *layout)
{
    auto vmsd = (VMStateDescription *)g_memdup2(current, sizeof(*current));
    GPtrArray *subsections = g_ptr_array_new();

    vmsd->version_id = vmsd->minimum_version_id = layout->version_id;
    vmsd->fields = layout->fields ?: current->fields;
    vmsd->post_load = layout->post_load ?: current->post_load;
    for (auto sub = current->subsections; sub && *sub; sub++) {
        const PmuCompatLayout *older = layout->subsections;

        while (older && older->name &&
               !g_str_equal(older->name, (*sub)->name)) {
            older++;
        }
        g_ptr_array_add(subsections, older && older->name
                        ? derive_vmsd(*sub, older) : (void *)*sub);
    }
    g_ptr_array_add(subsections, nullptr);
    vmsd->subsections = (void *)g_ptr_array_free(subsections, false);
    return vmsd;
}

const VMStateDescription *pmu_compat_get_vmsd(const VMStateDescription *vmsd,
                                              int version_id)
{
    GHashTableIter iter;
    void *key, *derived;

    if (!descriptions || version_id >= vmsd->minimum_version_id) {
        return vmsd;
    }
    g_hash_table_iter_init(&iter, descriptions);
    while (g_hash_table_iter_next(&iter, &key, &derived)) {
        const PmuCompatLayout *layout = key;

        if (layout->version_id == version_id &&
            g_str_equal(layout->name, vmsd->name)) {
            derived = derived ?: derive_vmsd(vmsd, layout);
            g_hash_table_iter_replace(&iter, derived);
            return derived;
        }
    }
    return vmsd;
}
