# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs in the emulated host of test_kvm.py, and prints what its guests did."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import Qemu, bare_line, parse

QEMU, KERNEL = sys.argv[1:]
CONSOLE, STATE = Path("/run/console"), "/run/state"
NATIVE, TRANSLATED = "EPYC,vpmu=on", "pentium3,vpmu=on"
HOST_PERF = "pentium3,vpmu=on,vpmu-host-perf=on"


def line(cpu, words, accel="kvm"):
    return bare_line(QEMU, KERNEL, "-accel", accel, "-bios", "qboot.rom",
                     "-cpu", f"{cpu},check=off", "-append", words)


def run(cpu, words):
    return parse(subprocess.run(line(cpu, words), capture_output=True,
                                text=True).stdout)


def started(words):
    CONSOLE.unlink(missing_ok=True)
    return Qemu(words, CONSOLE)


def migrate(cpu, words="pause"):
    with started(line(cpu, words)) as qemu:
        qemu.wait_for("waiting")
        qemu.command("stop")
        qemu.save(STATE)
    with started(line(cpu, words) + ["-incoming", "defer"]) as qemu:
        qemu.load(STATE)
        qemu.command("cont")
        qemu.command("inject-nmi")
        qemu.wait_for("done")
        return parse(qemu.output())["counters"]


def reset(cpu):
    words = line(cpu, "sample for-ever")
    words.remove("-no-reboot")
    with started(words) as qemu:
        qemu.wait_for("for-ever")
        qemu.command("system_reset")
        qemu.wait_for("for-ever", 2)
        return re.findall(r"(?:clean|sample) .*", qemu.output())


def descriptors():
    with started(line(HOST_PERF, "rdmsr reprogram")) as qemu:
        qemu.wait_for("waiting")
        return sum("perf_event" in os.readlink(fd) for fd in
                   Path(f"/proc/{qemu.process.pid}/fd").iterdir())


def refusal(cpu, accel="kvm", **options):
    result = subprocess.run(line(cpu, "", accel), capture_output=True,
                            text=True, **options)
    return result.stderr if result.returncode == 1 else "not refused"


def beside_watchdog():
    watchdog = Path("/proc/sys/kernel/nmi_watchdog")
    watchdog.write_text("1")
    counters = migrate(NATIVE)
    watchdog.write_text("0")
    return counters


def paranoid_refusal():
    Path("/proc/sys/kernel/perf_event_paranoid").write_text("2")
    os.chmod("/dev/kvm", 0o666)
    without_capabilities = ["setpriv", "--bounding-set=-perfmon,-sys_admin"]
    return subprocess.run(without_capabilities + line(HOST_PERF, ""),
                          capture_output=True, text=True).stderr


json.dump({
    "native": run(NATIVE, "count d1 sample"),
    "filtered": run("Opteron_G4,vpmu=on", "count d1"),
    "denied": subprocess.run(
        line("Opteron_G4,vpmu=on", "d1") + ["-d", "unimp"],
        capture_output=True, text=True).stderr,
    "beside-watchdog": beside_watchdog(),
    "translated": run("athlon,vpmu=on", "count d1 sample"),
    "host-perf": run(HOST_PERF, "rdmsr count sample"),
    "uncore": run("Nehalem,vpmu=on,vpmu-host-perf=on", "rdmsr uncore"),
    "migrate": [migrate(NATIVE), migrate(TRANSLATED),
                migrate(HOST_PERF, "rdmsr pause")],
    "reset": [reset(NATIVE), reset(TRANSLATED)],
    "descriptors": descriptors(),
    "refusals": {
        "model": refusal("Nehalem,vpmu=on"),
        "p4": refusal("pentium4,vpmu=on"),
        "v2": refusal("EPYC,vpmu=on,perfmon-v2=on"),
        "fewer": refusal("EPYC,vpmu=on,vpmu-counters=3"),
        "irqchip": refusal(NATIVE, "kvm,kernel-irqchip=off"),
        "paranoid": paranoid_refusal(),
    },
}, sys.stdout)
