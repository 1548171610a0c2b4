# SPDX-License-Identifier: GPL-2.0-or-later
"""Guests that stay booted, and run a workload when told to."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]

NEVER_HALTS = "ultrasparc3"

STAT = "perf stat -o /dev/null"
RECORD = "perf record -q -N -B -F 1000 -o /dev/null"


def built(*part: str) -> dict[str, str]:
    """Build a part, and return the paths that scripts/build reports."""
    output = subprocess.check_output([TOP / "scripts/build", *part], text=True)
    return dict(line.split("=", 1) for line in output.splitlines())


def qemu_options(*words: str) -> tuple[str, ...]:
    return tuple(f"--qemu-arg={word}" for word in words)


@dataclass(frozen=True)
class Setup:
    """One way to run the workloads."""

    name: str
    stock: bool = False
    options: tuple[str, ...] = ()
    wrapper: str = ""
    cpus: int = 1
    baseline: str = "unpatched"
    slow: bool = False
    qemu: str = ""


class Guest:
    """A booted guest, which waits in a shell between measurements.

    `directory` has a file "workloads", which defines run_NAME for each.
    """

    def __init__(self, machine: str, setup: Setup, stock: dict[str, str],
                 directory: Path):
        self.setup = setup
        options, environment = list(setup.options), dict(os.environ)
        if setup.stock:
            options += ["--set", "vpmu=off"]
        if setup.stock and stock:
            environment["VPMU_QEMU"] = stock["qemu"]
            options += qemu_options("-L", stock["firmware"])
        if setup.qemu:
            environment["VPMU_QEMU"] = setup.qemu
        self.process = subprocess.Popen(
            [TOP / "vpmu", "run", machine, "--smp", str(setup.cpus), "--memory",
             "256M", "--cold", *options, "--", *setup.wrapper.split(),
             "busybox", "sh"],
            cwd=directory, text=True, env=environment, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE)
        self.send(". ./workloads; echo ready")
        self.expect("ready")
        pid = self.process.pid
        self.qemu = int(
            Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])
        self.spins = machine == NEVER_HALTS
        self.pause(True)

    def pause(self, paused: bool) -> None:
        """Keep an idle guest from taking the measured one's core."""
        if self.spins:
            os.kill(self.qemu, signal.SIGSTOP if paused else signal.SIGCONT)

    def send(self, line: str) -> None:
        assert self.process.stdin
        print(line, file=self.process.stdin, flush=True)

    def expect(self, word: str) -> float:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if line != f"{word}\n":
            sys.exit(f"bench: {self.setup.name}: got {line!r}, not {word!r}")
        return time.perf_counter()

    def measure(self, workload: str) -> float:
        """Seconds by the host's clock, as -icount bends the guest's."""
        self.pause(False)
        start = time.perf_counter()
        second = f"run_{workload} &" if self.setup.cpus > 1 else ""
        self.send(f"{second} run_{workload}; wait; echo end")
        seconds = self.expect("end") - start
        self.pause(True)
        return seconds

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.qemu}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def close(self) -> None:
        self.pause(False)
        self.process.communicate()
