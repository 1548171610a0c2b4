#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""What counting costs: time in a guest, relative to unpatched QEMU.

docs/reference/performance.md has the method and the figures.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import workloads
from guests import TOP, Guest, Setup, built, qemu_options

ONE_CPU = "mpc7450", "ultrasparc3"


def setups(machine: str, plugins: str, cpus: int) -> list[Setup]:
    """With no plugins there is no unpatched QEMU, and so no peers."""
    every = [
        Setup("unpatched", stock=True),
        Setup("unpatched again", stock=True),
        Setup("idle"),
        *(Setup(name, stock=name == "timer record", wrapper=wrapper)
          for name, wrapper in workloads.wrappers(machine).items()),
        Setup("-icount", stock=True, options=qemu_options("-icount", "0")),
        Setup("insn plugin", stock=True, options=qemu_options(
            "-plugin", f"{plugins}/libinsn.so,inline=on")),
        Setup("cache plugin", stock=True, slow=True, options=qemu_options(
            "-plugin", f"{plugins}/libcache.so")),
    ]
    return [replace(setup, cpus=cpus) for setup in every
            if plugins or not setup.options]


def pair_with(qemu: str, chosen: list[Setup]) -> list[Setup]:
    """Each setup that has a PMU, with the same under `qemu` as its baseline."""
    pairs = []
    for setup in chosen:
        if not setup.stock:
            other = f"{setup.name}, other"
            pairs += [replace(setup, baseline=other),
                      replace(setup, name=other, baseline=other, qemu=qemu)]
    return pairs


# For each setup and workload, the seconds that it took in each round.
Times = dict[str, dict[str, list[float]]]


def run_round(guests: list[Guest], times: Times) -> None:
    for workload in workloads.NAMES:
        for guest in random.sample(guests, len(guests)):
            times.setdefault(guest.setup.name, {}).setdefault(
                workload, []).append(guest.measure(workload))


def report(chosen: list[Setup], times: Times) -> None:
    """Other work on the host only adds time, so compare the fastest runs."""
    print(f"| Setup | {' | '.join(workloads.NAMES)} | Mean | Typical |")
    print("|---" * (len(workloads.NAMES) + 3) + "|")
    for setup in chosen:
        if setup.name != setup.baseline:
            pairs = [(times[setup.name][name], times[setup.baseline][name])
                     for name in workloads.NAMES]
            best = [min(ours) / min(theirs) for ours, theirs in pairs]
            typical = [statistics.median(a / b for a, b in zip(*pair))
                       for pair in pairs]
            print(f"| {setup.name} | "
                  + " | ".join(f"{ratio:.2f}" for ratio in best)
                  + f" | **{statistics.geometric_mean(best):.2f}**"
                  f" | {statistics.geometric_mean(typical):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", nargs="?", default="nehalem",
                        choices=workloads.MACHINES)
    parser.add_argument("--boots", type=int, default=3,
                        help="how often to start the guests afresh")
    parser.add_argument("--rounds", type=int, default=3,
                        help="measurements of each workload, a boot")
    parser.add_argument("--size", type=int, default=6,
                        help="how long each workload is")
    parser.add_argument("--smp", type=int, default=1, choices=(1, 2),
                        help="with 2, two copies of a workload run at once")
    parser.add_argument("--only", action="append", metavar="SETUP",
                        help="measure just this; may be repeated")
    parser.add_argument("--against-off", action="store_true",
                        help="let vpmu=off stand in for unpatched QEMU, "
                        "which cannot boot ultrasparc3")
    parser.add_argument("--against", metavar="QEMU", type=Path,
                        help="compare each setup with the same under this "
                        "other build of vpmu's emulator")
    args = parser.parse_args()
    if min(args.boots, args.rounds, args.size) < 1:
        parser.error("--boots, --rounds and --size must be at least 1")
    if args.smp > 1 and args.machine in ONE_CPU:
        parser.error(f"{args.machine} has one CPU")

    # With every device, as unpatched QEMU has.
    qemu = subprocess.check_output([TOP / "vpmu", "build", args.machine],
                                   text=True)
    stock: dict[str, str] = {}
    if not (args.against or args.against_off or args.machine == "ultrasparc3"):
        stock = built("stock", qemu.split("qemu-system-")[-1].strip())
    known = {setup.name: setup for setup in
             setups(args.machine, stock.get("plugins", ""), args.smp)}
    wanted = set(args.only or known)
    if wanted - set(known):
        parser.error(f"--only takes one of: {'; '.join(known)}")
    wanted |= {known[name].baseline for name in wanted}
    chosen = [setup for setup in known.values() if setup.name in wanted]
    if args.against:
        chosen = pair_with(str(args.against.resolve()), chosen)

    times: Times = {}
    memory: dict[str, list[float]] = {}
    for boot in range(args.boots):
        with ExitStack() as stack:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            workloads.write(args.machine, directory, args.size)
            guests = []
            for setup in chosen:
                if boot == 0 or not setup.slow:
                    guests.append(Guest(args.machine, setup, stock, directory))
                    stack.callback(guests[-1].close)
            fast = [guest for guest in guests if not guest.setup.slow]

            run_round(guests, {})  # translates the code
            for index in range(args.rounds):
                print(f"bench: boot {boot + 1}, round {index + 1}",
                      file=sys.stderr)
                run_round(fast if index else guests, times)
                if index in (0, args.rounds - 1) and boot == 0:
                    for guest in fast:
                        memory.setdefault(guest.setup.name, []).append(
                            guest.resident_mib())

    report(chosen, times)
    print(f"\nQEMU's resident MiB after 1 round, and after {args.rounds}:")
    for name, sizes in memory.items():
        print(f"  {name}: {sizes[0]:.0f}, {sizes[-1]:.0f}")


if __name__ == "__main__":
    main()
