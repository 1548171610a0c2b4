#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""What counting costs in the instructions that QEMU itself executes.

The measured QEMU runs in a repeatable guest of vpmu, whose counters need no PMU
in the host.  docs/reference/performance.md has the method and the figures.
"""

import argparse
import ctypes
import json
import os
import shlex
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import workloads
from guests import TOP, qemu_options

PERF_EVENT_OPEN = 298
# A perf_event_attr for user-mode instructions of a process and its children.
ATTRIBUTES = struct.pack("IIQ24xQ16x", 0, 64, 1, 0b1100010)


class Counter:
    """The instructions of the processes that this one starts from now on."""

    def __init__(self) -> None:
        self.fd = ctypes.CDLL(None).syscall(PERF_EVENT_OPEN, ATTRIBUTES, 0, -1,
                                            -1, 0)

    def read(self) -> int:
        return int.from_bytes(os.read(self.fd, 8), sys.byteorder)


class Console:
    """The measured QEMU, whose guest has a shell on its console."""

    def __init__(self, words: list[str]):
        self.process = subprocess.Popen(words, text=True, errors="replace",
                                        stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.wait()

    def wait(self) -> None:
        assert self.process.stdout
        seen = ""
        for line in self.process.stdout:
            if line.strip() == "ready":
                return
            seen += line
            if line.strip() == "failed":
                break
        sys.exit(f"instructions: the guest failed:\n{seen}")

    def run(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)
        self.wait()


def count(words: list[str], wrappers: dict[str, str]) -> None:
    """In the outer guest: print each workload's cost under each wrapper."""
    counter = Counter()
    console = Console(words)
    costs: dict[str, dict[str, int]] = {}
    for name, wrapper in wrappers.items():
        print(f"instructions: {name}", file=sys.stderr)
        console.run(f"{wrapper} busybox sh serve")
        for workload in workloads.NAMES:
            console.run(f"run_{workload}")  # translates the code
            before = counter.read()
            console.run(f"run_{workload}")
            costs.setdefault(name, {})[workload] = counter.read() - before
        console.run("exit")
    console.process.kill()
    print(json.dumps(costs))


def measure(machine: str, wrappers: dict[str, str],
            directory: Path) -> dict[str, dict[str, int]]:
    workloads.write(machine, directory, 1)
    (directory / "serve").write_text(
        ". ./workloads\n"
        'while echo ready && read -r line; do eval "$line"; done\n')
    words = shlex.split(subprocess.check_output(
        [TOP / "vpmu", "run", machine, "--dry-run", "--memory", "256M"],
        cwd=directory, text=True))
    words[words.index("-append") + 1] += " -- busybox sh serve"
    # At an instruction a nanosecond, the inner guest's ticks stay a small part.
    costs: dict[str, dict[str, int]] = json.loads(subprocess.check_output(
        [TOP / "vpmu", "run", "epyc", "--repeatable", "--memory", "3G",
         *qemu_options("-icount", "shift=0"), "--", sys.executable, "-B",
         Path(__file__).resolve(), "--inside", json.dumps([words, wrappers])],
        cwd=directory, stdin=subprocess.DEVNULL))
    return costs


def report(costs: dict[str, dict[str, int]]) -> None:
    idle = costs.pop("idle")
    print(f"| Setup | {' | '.join(idle)} | Mean |")
    print("|---" * (len(idle) + 2) + "|")
    print("| idle, millions | "
          + " | ".join(f"{cost / 1e6:.1f}" for cost in idle.values()) + " | |")
    for name, row in costs.items():
        ratios = [cost / idle[workload] for workload, cost in row.items()]
        print(f"| {name} | " + " | ".join(f"{ratio:.3f}" for ratio in ratios)
              + f" | **{statistics.geometric_mean(ratios):.3f}** |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", nargs="?", default="nehalem",
                        choices=workloads.MACHINES)
    parser.add_argument("--only", action="append", metavar="SETUP",
                        choices=workloads.wrappers("nehalem"),
                        help="measure just this; may be repeated")
    parser.add_argument("--inside", type=json.loads, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.inside:
        count(*args.inside)
        return
    if os.uname().machine != "x86_64":
        parser.error("the outer guest runs the host's QEMU, and so needs an "
                     "x86-64 host")
    known = workloads.wrappers(args.machine)
    wrappers = {"idle": ""} | {name: known[name] for name in args.only or known}
    with tempfile.TemporaryDirectory() as directory:
        report(measure(args.machine, wrappers, Path(directory)))


if __name__ == "__main__":
    main()
