# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's properties and qtest commands, at their edges."""

import os
import subprocess

import pytest

from families import x86
from harness import LIMIT, built, launch


def start(cpu, *options, **arguments):
    return subprocess.run(
        [built("qemu", "x86_64")["qemu"], "-nodefaults", "-display", "none",
         "-cpu", cpu, *options], capture_output=True, text=True,
        timeout=LIMIT, **arguments)


@pytest.mark.slow
def test_the_default_devices_have_their_firmware():
    result = subprocess.run(
        [built("qemu", "x86_64")["qemu"], "-display", "none", "-S", "-monitor",
         "stdio", "-cpu", "Nehalem,vpmu=on"], input="quit\n", text=True,
        capture_output=True, timeout=LIMIT)
    assert result.returncode == 0, result.stderr


def test_the_default_firmware_does_not_wait_for_ahci():
    """SeaBIOS 1.16.2 gives up on q35's empty ports only after 32 seconds."""
    log = start("Nehalem", "-M", "q35", "-device", "ide-cd", "-no-reboot",
                "-boot", "reboot-timeout=0", "-debugcon", "stdio", "-global",
                "isa-debugcon.iobase=0x402", stdin=subprocess.DEVNULL).stdout
    assert "QEMU DVD-ROM" in log and "No bootable device" in log
    assert "Timeout" not in log


@pytest.mark.on([m for m in x86.MACHINES if m.name == "nehalem"])
@pytest.mark.slow
def test_a_disk_behind_an_expander_bridge(guest):
    devices = ("-device pxb-pcie,id=pxb,bus_nr=128 "
               "-device pcie-root-port,id=below,bus=pxb,chassis=9 "
               "-blockdev null-co,node-name=disk,size=1048576 "
               "-device virtio-blk-pci,drive=disk,bus=below")
    assert guest.run("cat /sys/block/vda/size", *(
        f"--qemu-arg={word}" for word in devices.split())) == "2048\n"


# Stock QEMU has no Pentium 4.
@pytest.mark.on([m for m in x86.MACHINES if m.name != "pentium4"])
@pytest.mark.slow
def test_off_is_stock(guest):
    script = ("perf stat -x, -e instructions,cycles true 2>&1 | cut -d, -f1,3;"
              "dmesg | grep -o 'Performance Events.*'; grep -v -i "
              "'mhz\\|bogo\\|clock' /proc/cpuinfo")
    ours = guest.run(script, "--set", "vpmu=off")
    assert ours.startswith("<not supported>,instructions\n")

    stock = built("stock", guest.machine.target)
    theirs = launch("run", guest.machine.name, "--set", "vpmu=off",
                    "--qemu-arg=-L", "--qemu-arg", stock["firmware"], "--",
                    "sh", "-c", script, cwd=guest.directory,
                    env=os.environ | {"VPMU_QEMU": stock["qemu"]})
    assert theirs.stdout == ours, theirs.stderr


@pytest.mark.parametrize("cpu, message", [
    ("486", "no PMU for GenuineIntel family 4"),
    ("Icelake-Server", "Icelake-Server-v4 and later"),
    ("Nehalem,level=4", "level=10"),
    ("athlon,perfctr-core=on", "family 6 has no perfctr-core"),
    ("EPYC,perfctr-core=off,perfmon-v2=on", "needs perfctr-core=on"),
    ("Nehalem,vpmu-cycles=fast", "instructions, clock or penalties"),
    ("Nehalem,vpmu-hz=5", "vpmu-hz must be between"),
    ("Nehalem,vpmu-line-size=48", "vpmu-line-size must be a power of two"),
    ("Nehalem,vpmu-l1d-size=48K", "512 times a power of two"),
    ("Nehalem,vpmu-llc-size=1T", "vpmu-llc-size must be at most"),
    ("Nehalem,vpmu-dtlb-ways=100", "vpmu-dtlb-ways must be at most 64"),
    ("Nehalem,vpmu-itlb-entries=2", "vpmu-itlb-entries is 2"),
])
def test_impossible_cpus_are_refused(cpu, message):
    result = start(f"{cpu},vpmu=on")
    assert result.returncode == 1 and message in result.stderr


def qtest(cpu, commands, *options):
    """The replies to qtest commands, and QEMU's standard error."""
    result = start(cpu, "-accel", "qtest", "-qtest", "stdio", "-qtest-log",
                   "none", "-device", "isa-debug-exit,iobase=0xf4", *options,
                   input="\n".join([*commands, "outb 0xf4 0", ""]))
    return result.stdout.splitlines()[:len(commands)], result.stderr


def test_bad_qtest_commands_fail():
    replies = {
        "pmu-read": "FAIL usage: pmu-read CPU SPACE INDEX",
        "pmu-read 7 msr 0xc1": "FAIL there is no CPU 7",
        "pmu-read 0 spr 1": "FAIL this CPU has no readable space 'spr'",
        "pmu-write 0 pmc 0 1": "FAIL this CPU has no writable space 'pmc'",
        "pmu-read 0 msr x": "FAIL 'x' is not a number from 0 to 0xffffffff",
        "pmu-read 0 msr 0x10": "OK fault",
        "pmu-inject 0 flops user 1": "FAIL there is no event 'flops'",
        "pmu-inject 0 cycles el0 1": "FAIL this CPU has no level 'el0'",
        "pmu-inject 0 cycles user -1": "FAIL the count must not be negative",
    }
    assert qtest("Nehalem,vpmu=on", replies)[0] == list(replies.values())
    assert qtest("Nehalem", ["pmu-read 0 msr 0xc1"])[0] == [
        "FAIL CPU 0 has no PMU: add vpmu=on to -cpu"]


def test_unmodelled_events_are_logged_once_and_do_not_flood():
    codes = [0x2e, 0x11, 0x11, 0xc0, *range(0x100, 0x400)]
    _, log = qtest("pentium3,vpmu=on",
                   [f"pmu-write 0 msr 0x186 {0x430000 | code}"
                    for code in codes], "-d", "unimp")
    lines = log.splitlines()
    assert lines[0] == "vpmu: p6 event 0x11 is not modelled, and counts 0"
    assert "0x100 " in lines[1]
    assert len(lines) == 64 and "no more" in lines[-1]
