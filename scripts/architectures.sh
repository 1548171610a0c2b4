# shellcheck shell=bash
# All that the scripts know of each architecture.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# One build directory knows every target; ninja builds those asked for.
qemu_targets=(x86_64 ppc64 sparc64 aarch64 riscv64)

# What the launcher's machines and "make check" use.  A board must have all the
# devices that it adds by itself, so that its guests see no difference.
quick_pcie="PCIE_PORT XIO3130 NVME_PCI VIRTIO_BLK VIRTIO_RNG"
declare -A quick_boards=(
    [x86_64]="I440FX Q35 FDC_ISA HPET VMMOUSE VMPORT ISA_DEBUG VTD $quick_pcie"
    [ppc64]="PSERIES MAC_NEWWORLD"
    [sparc64]="SUN4U"
    [aarch64]="ARM_VIRT $quick_pcie"
    [riscv64]="RISCV_VIRT"
)

# The packages that make up for the firmware that Debian strips from QEMU.
firmware_packages=(seabios ipxe-qemu qemu-system-data opensbi)

# Among those packages' files: put what is elsewhere where QEMU looks for it.
arrange_firmware() {
    cp usr/lib/riscv64-linux-gnu/opensbi/generic/fw_dynamic.bin \
        usr/share/qemu/opensbi-riscv64-generic-fw_dynamic.bin
}

# What the targets' boards load.
firmware_files=('bios*.bin' 'vgabios*.bin' 'efi-*.rom' qboot.rom kvmvapic.bin
                'linuxboot*.bin' 'multiboot*.bin' pvh.bin slof.bin vof.bin
                skiboot.lid openbios-ppc openbios-sparc64 qemu_vga.ndrv
                'opensbi-riscv64-*.bin')

# Set what the steps need to know about the guest architecture $1.  One with a
# $suite takes Debian's binaries from there.  The rest describes our own kernel,
# which any architecture can have; $kernel_objects only scales its progress.
describe_guest() {
    case $1 in
    x86_64)
        debian_arch=amd64 triplet=x86_64-linux-gnu
        suite=trixie flavour=amd64
        linux_arch=x86_64 image=arch/x86/boot/bzImage kernel_objects=1300
        extras=(dwc-pcie extras-x86 extras-x86_64)
        ;;
    i386)
        debian_arch=i386 triplet=i686-linux-gnu
        # Debian 13 has no kernel for i386.
        suite=bookworm flavour=686-pae
        linux_arch=i386 image=arch/x86/boot/bzImage kernel_objects=1150
        extras=(extras-x86 extras-i386)
        ;;
    arm64)
        debian_arch=arm64 triplet=aarch64-linux-gnu
        suite=trixie flavour=arm64
        linux_arch=arm64 image=arch/arm64/boot/Image kernel_objects=1100
        extras=(dwc-pcie extras-arm64)
        ;;
    riscv64)
        debian_arch=riscv64 triplet=riscv64-linux-gnu
        suite=trixie flavour=riscv64
        linux_arch=riscv image=arch/riscv/boot/Image kernel_objects=1000
        extras=(extras-riscv64)
        ;;
    ppc64le)
        debian_arch=ppc64el triplet=powerpc64le-linux-gnu flavour=powerpc64le
        linux_arch=powerpc image=vmlinux kernel_objects=1000
        extras=(extras-ppc64le) perf_models=power8,power9,power10
        ;;
    powerpc)
        debian_arch=powerpc triplet=powerpc-linux-gnu
        linux_arch=powerpc image=vmlinux kernel_objects=850
        extras=(extras-powerpc) perf_models=none
        ;;
    sparc64)
        debian_arch=sparc64 triplet=sparc64-linux-gnu
        linux_arch=sparc64 image=vmlinux kernel_objects=800
        extras=(extras-sparc64) perf_models=none
        # Late in 6.12, FMODE_NONOTIFY took the value of sparc's __O_TMPFILE,
        # and trips a build-time check.  O_TMPFILE does not work in this guest.
        kernel_flags=(CFLAGS_fcntl.o=-U__OPTIMIZE__)
        ;;
    *) die "there is no guest architecture '$1'" ;;
    esac
}

# Print the guest whose kernel starts with the 60 bytes $1, in hexadecimal: by
# ELF's magic number and machine, or by the magic number of an Image.
guest_by_header() {
    case ${1:0:8}:${1:36:4}:${1:112:8} in
    *:*:41524d64 | 7f454c46:b700:*) echo arm64 ;;
    *:*:52534305 | 7f454c46:f300:*) echo riscv64 ;;
    7f454c46:3e00:*) echo x86_64 ;;
    7f454c46:0300:*) echo i386 ;;
    7f454c46:1500:*) echo ppc64le ;;
    7f454c46:0014:*) echo powerpc ;;
    7f454c46:002b:*) echo sparc64 ;;
    *) echo "another architecture" ;;
    esac
}
