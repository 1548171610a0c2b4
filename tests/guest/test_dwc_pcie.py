# SPDX-License-Identifier: GPL-2.0-or-later
"""The DesignWare root port, under Linux's own driver."""

import re

import pytest

from families import Machine
from harness import LIMIT, Qemu, add_files, launch, qemu_line

X86 = Machine("dwc-pcie", "x86_64", driver="", counters=0)
ARM = Machine("cortex-a57", "arm64", driver="", counters=0, family="arm",
              target="aarch64")

MIB = 1 << 20
SIZE = 32 * MIB
TX, RX, L0 = "eventid=0x20", "eventid=0x21", "eventid=0x03"
RX_WRITES = "eventid=0x70b,type=1,lane=3"

# The launcher's port is whichever one is not in slot 0x10.
FIND_PORTS = """
other=dwc_rootport_80
port=$(ls /sys/bus/event_source/devices | grep dwc_ | grep -vx $other)
"""
LINUX_7 = ["--distro", "trixie-backports", "--set", "picoheart=on"]
OTHER = "dwc-pcie-root-port,id=other,chassis=2,addr=0x10"


def options(*pairs):
    return [f"--qemu-arg={word}" for pair in pairs for word in pair.split()]


def null_disk(name):
    return f"-blockdev null-co,node-name={name},read-zeroes=on"


def read(disk, size=SIZE):
    return (f"busybox dd if=/dev/{disk} of=/dev/null iflag=direct bs=1M "
            f"count={size // MIB} status=none")


def write(disk):
    return (f"busybox dd of=/dev/{disk} if=/dev/zero oflag=direct bs=1M "
            f"count={SIZE // MIB} status=none")


def stat(output, command, **events):
    """perf stat, for events that are given as name=(PMU, terms)."""
    chosen = " ".join(f"-e {pmu}/{terms},name={name}/"
                      for name, (pmu, terms) in events.items())
    return f"perf stat -a -x, -o {output} {chosen} -- {command}\n"


def payload_script(pmu, disk):
    return "".join(
        stat(f"{disk}-{act.__name__}-{name}", act(disk), bytes=(pmu, terms))
        for act in (read, write) for name, terms in (("rx", RX), ("tx", TX)))


def assert_about(count, size):
    """Commands, completions and interrupts come on top of the data."""
    assert size <= count <= size * 1.01


def check_payload(guest, disk):
    counts = {name: guest.stat(f"{disk}-{name}")["bytes"]
              for name in ("read-rx", "read-tx", "write-rx", "write-tx")}
    print(disk, counts)
    assert_about(counts["read-rx"], SIZE)
    assert_about(counts["write-tx"], SIZE)
    assert 0 < counts["read-tx"] < SIZE / 100
    assert 0 < counts["write-rx"] < SIZE / 100


@pytest.mark.on([X86])
def test_the_scratch_disk(guest):
    size = guest.run(
        FIND_PORTS + payload_script("$port", "nvme0n1")
        + stat("lane", read("nvme0n1"), packets=("$port", RX_WRITES))
        + stat("time", "sleep 0.5", l0=("$port", L0)) + """
        busybox dd if=/dev/urandom of=data bs=64k count=1 status=none
        busybox dd if=data of=/dev/nvme0n1 bs=64k oflag=direct status=none
        busybox dd if=/dev/nvme0n1 bs=64k count=1 iflag=direct status=none |
            cmp - data
        cat /sys/block/nvme0n1/size""")
    assert int(size) * 512 >= 1 << 30
    check_payload(guest, "nvme0n1")
    assert_about(guest.stat("lane")["packets"], SIZE // 128)
    # 250 MHz, for as long as perf says that the event ran.
    nanoseconds = int(guest.read("time").splitlines()[-1].split(",")[3])
    assert guest.stat("time")["l0"] == pytest.approx(nanoseconds / 4, rel=0.2)


@pytest.mark.on([X86])
@pytest.mark.parametrize("iommu", [False, True], ids=["direct", "iommu"])
@pytest.mark.slow
def test_two_ports_and_a_switch(guest, iommu):
    both = {"port": ("$port", RX), "other": ("$other", RX)}
    devices = options(
        *["-device intel-iommu,intremap=off"] * iommu,
        f"-device {OTHER}", "-device x3130-upstream,id=up,bus=other",
        "-device xio3130-downstream,id=down,bus=up,chassis=3",
        null_disk("disk"), "-device virtio-blk-pci,drive=disk,bus=down,"
        f"iommu_platform={'on' if iommu else 'off'}")
    groups = guest.run(
        FIND_PORTS + payload_script("$other", "vda")
        + payload_script("$port", "nvme0n1") * iommu
        + stat("first", read("nvme0n1"), **both)
        + stat("second", read("vda"), **both)
        + "cat /sys/block/nvme0n1/device/device/iommu_group/type "
        "/sys/block/vda/device/../iommu_group/type 2>/dev/null || :",
        "--append", "intel_iommu=on", *devices)
    assert re.findall("DMA", groups) == ["DMA"] * 2 * iommu
    for disk in ["vda"] + ["nvme0n1"] * iommu:
        check_payload(guest, disk)
    first, second = guest.stat("first"), guest.stat("second")
    assert_about(first["port"], SIZE)
    assert_about(second["other"], SIZE)
    assert first["other"] == second["port"] == 0


@pytest.mark.on([ARM])
@pytest.mark.slow
def test_arm_virt(guest):
    guest.run(payload_script("dwc_rootport_80", "nvme0n1"), *options(
        f"-device {OTHER}", null_disk("disk"),
        "-device nvme,serial=1,drive=disk,bus=other"))
    check_payload(guest, "nvme0n1")


@pytest.mark.on([X86])
@pytest.mark.slow
def test_a_narrow_counter_sticks(guest):
    result = launch(
        "run", "dwc-pcie", "--timeout", LIMIT - 10, "--set", "vpmu-check=on",
        "--set", "time-counter-bits=20", "--", "sh", "-ec", FIND_PORTS
        + stat("below", read("nvme0n1", 8 * MIB), bytes=("$port", RX),
               packets=("$port", RX_WRITES))
        + stat("above", read("nvme0n1"), bytes=("$port", RX)),
        cwd=guest.directory)
    assert result.returncode == 0, result.stderr
    assert_about(guest.stat("below")["bytes"], 8 * MIB)
    assert guest.stat("above")["bytes"] == (2**20 - 1) * 16
    assert re.findall(r"vpmu check: ([\w-]+)", result.stderr) == [
        "unshifted-enable", "saturated"]


@pytest.mark.on([X86])
@pytest.mark.slow
def test_linux_7_rescues_a_narrow_counter(guest):
    """Each 2 s of the read fit 22 bits, and the whole does not."""
    (guest.directory / "job").write_text(
        f"for i in $(seq 10); do {read('nvme0n1', 16 * MIB)}; sleep 1; done")
    script = FIND_PORTS + stat("out", "sh job", bytes=("$port", RX))
    narrow = ["--set", "time-counter-bits=22"]

    guest.run(script, *narrow)
    assert guest.stat("out")["bytes"] == (2**22 - 1) * 16
    guest.run(script, *narrow, *LINUX_7)
    assert_about(guest.stat("out")["bytes"], 160 * MIB)


@pytest.mark.on([X86])
@pytest.mark.parametrize("chosen", [[], LINUX_7], ids=["6.12", "7"])
@pytest.mark.slow
def test_the_high_word_counts(guest, chosen):
    script = stat("out", "sleep 3", cycles=("$port", "eventid=0"))
    guest.run(FIND_PORTS + script, "--set", "clock-frequency=4000000000",
              *chosen)
    ns = int(guest.read("out").splitlines()[-1].split(",")[3])
    assert guest.stat("out")["cycles"] == pytest.approx(4 * ns, rel=0.1)


@pytest.mark.parametrize("setting", ["time-counter-bits=65", "lanes=3"])
def test_a_bad_setting_is_refused_by_name(setting):
    result = launch("run", "dwc-pcie", "--timeout", LIMIT - 10, "--set",
                    setting, "--", "true")
    assert result.returncode != 0
    assert f"{setting.split('=')[0]} must be" in result.stderr


@pytest.mark.on([X86])
@pytest.mark.slow
def test_migration_and_hot_plug(guest, tmp_path_factory):
    """One perf stat spans a migration, and then the coming of a disk."""
    work = tmp_path_factory.mktemp("vm")
    (guest.directory / "job").write_text(f"""
        {read("vda")}
        echo WAITING
        until [ -b /dev/vdb ]; do sleep 0.1; done
        {read("vda")}
        {read("vdb", 3 * SIZE)}""")
    (guest.directory / "script").write_text(
        FIND_PORTS + stat("/run/out", "sh /job", port=("$port", RX),
                          other=("$other", RX))
        + "dmesg; cat /run/out; echo FINISHED; sleep 9999")
    words = qemu_line(
        "dwc-pcie", "--memory", X86.small_memory,
        "--append", "pcie_ports=native -- sh /script", *options(
            "-global ICH9-LPC.acpi-pci-hotplug-with-bridge-support=off",
            f"-device {OTHER}", null_disk("first"), null_disk("second")))
    add_files(words, guest.directory, work / "initrd")
    words = ["virtio-blk-pci,drive=first,bus=dwc" if word.startswith("nvme,")
             else word for word in words]

    with Qemu(words, work / "console") as qemu:
        qemu.wait_for("WAITING")
        qemu.command("stop")
        qemu.save(work / "state")
    with Qemu(words + ["-incoming", "defer"], work / "console") as qemu:
        qemu.load(work / "state")
        qemu.command("cont")
        qemu.command("device_add", driver="virtio-blk-pci", drive="second",
                     bus="other")
        qemu.wait_for("FINISHED")
    guest.check_log(qemu.output())
    counts = {name: int(count) for count, name in
              re.findall(r"^(\d+),,(\w+),", qemu.output(), re.M)}
    print(counts)
    assert_about(counts["port"], 2 * SIZE)
    assert_about(counts["other"], 3 * SIZE)
