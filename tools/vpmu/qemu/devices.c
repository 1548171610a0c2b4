/*
 * QEMU's arguments for the devices that have PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "qemu/devices.h"

/* The drive is a temporary overlay, which QEMU unlinks at once, over zeroes. */
#define SCRATCH_DRIVE \
    "if=none,id=scratch,snapshot=on,driver=raw,file.driver=null-co," \
    "file.size=4G,file.read-zeroes=on"
#define NVME_DISK "nvme,serial=vpmu,drive=scratch,bus=dwc"

/*
 * Unlike NVMe, a virtio disk can be migrated, which a boot snapshot needs.  Its
 * PCI address gives it the stream ID 0xc0.
 */
#define VIRTIO_DISK "virtio-blk-pci,drive=scratch,disable-legacy=on," \
                    "iommu_platform=on,ioeventfd=off,addr=0x18"

static void add_root_port(GStrvBuilder *args, const RunOptions *options)
{
    g_autoptr(GString) device = g_string_new(",id=dwc,chassis=1");
    bool is_vpmu_off = get_cpu_flag(options, "vpmu") == 0;

    for (char **setting = options->settings; setting && *setting; setting++) {
        if (is_root_port_setting(options, *setting)) {
            g_string_append_printf(device, ",%s", *setting);
        } else if (!is_vpmu_off && g_str_has_prefix(*setting, "vpmu-check=")) {
            g_string_append_printf(device, ",%s", *setting + strlen("vpmu-"));
        }
    }
    g_string_prepend(device,
                     is_vpmu_off ? "pcie-root-port" : "dwc-pcie-root-port");
    g_strv_builder_add_many(args, "-device", device->str, NULL);
}

static void add_smmu(GStrvBuilder *args, const RunOptions *options)
{
    g_strv_builder_add_many(args, "-machine", "iommu=smmuv3", NULL);
    if (is_vpmu_enabled(options)) {
        g_strv_builder_add_many(args, "-device",
                                is_check_enabled(options)
                                ? "smmuv3-pmcg,id=smmu,check=on"
                                : "smmuv3-pmcg,id=smmu", NULL);
    }
}

void devices_add_pmus(GStrvBuilder *args, const RunOptions *options)
{
    if (options->machine->has_root_port) {
        add_root_port(args, options);
    }
    if (options->machine->has_smmu) {
        add_smmu(args, options);
    }
}

void devices_add_disk(GStrvBuilder *args, const Machine *machine)
{
    if (machine->has_root_port || machine->has_smmu) {
        g_strv_builder_add_many(args, "-drive", SCRATCH_DRIVE, "-device",
                                machine->has_smmu ? VIRTIO_DISK : NVME_DISK,
                                NULL);
    }
}
