# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures.  A test that takes `machine` runs on each, unless it says."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import LIMIT, PROGRAMS, QUICK, compile_for, launch, wait_until
from machines import MACHINES, VARIANTS
from models import Client

pytest.register_assert_rewrite("samples")

COMPLAINTS = re.compile(
    r"Broken PMU|NMI received|unknown reason|unchecked MSR|Firmware Bug.*PMU"
    r"|WARNING:|BUG:|Oops|irq loop stuck|Can't find PMC|nobody cared")


def pytest_configure(config):
    # Under nohup the launcher would inherit an ignored SIGHUP, and keep it so.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
    # The gate writes no baseline of its own accord where this is set.
    os.environ.pop("CI", None)
    for marker in ("on(machines): run on just these",
                   "slow(but=names): not in make check, but on these machines",
                   "without_perf: in make check even where perf is compiled"):
        config.addinivalue_line("markers", marker)


def get_machine(item):
    """Return the machine of a test, or None if it takes none."""
    callspec = getattr(item, "callspec", None)
    return callspec and callspec.params.get("machine")


def is_slow(item):
    machine = get_machine(item)
    exempt = [str(machine) in slow.kwargs.get("but", ())
              for slow in item.iter_markers("slow")]
    if not all(exempt):
        return True
    return machine and (machine in VARIANTS and not exempt or
                        machine.compiles_perf and
                        not item.get_closest_marker("without_perf"))


def pytest_collection_modifyitems(config, items):
    if QUICK:
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]
    # The snapshot cache cannot hold the boots of all machines at once.
    items.sort(key=lambda item: str(get_machine(item) or ""))


def pytest_generate_tests(metafunc):
    if "machine" in metafunc.fixturenames:
        chosen = metafunc.definition.get_closest_marker("on")
        metafunc.parametrize("machine", chosen.args[0] if chosen else MACHINES,
                             ids=str)


class Guest:
    """A machine, and a directory to share with it."""

    def __init__(self, machine, directory):
        self.machine = machine
        self.directory = directory

    def build_workload(self, generated=None):
        """`generated` is the lines of one round of the loop of that name."""
        loops = PROGRAMS / self.machine.family / "loops.S"
        if generated:
            slot = ", nop" * (self.machine.family == "sparc")
            (self.directory / "loops.S").write_text("\n".join([
                f'#include "{loops}"', ".text", "begin generated", *generated,
                f"end generated{slot}", ""]))
            loops = self.directory / "loops.S"
        compile_for(self.machine.arch, self.directory / "workload", "-static",
                    "-no-pie", "-Wl,--no-warn-rwx-segments", "workload.c",
                    loops)

    def count(self, loop, rounds, events, *options):
        """What so many more rounds add to each of a dictionary's raw events."""
        groups = " ".join(f"4:{code}:u" for code in events.values())
        output = self.run(f"./workload count {loop} {rounds} {groups}",
                          *options)
        return dict(zip(events, map(int, output.split())))

    def build_spin(self, rounds):
        compile_for(self.machine.arch, self.directory / "spin", "-static",
                    "-nostdlib", f"-DROUNDS={rounds}",
                    f"{self.machine.family}/spin.S")

    def build(self, name, *arguments):
        """A static program, from programs/`name` with its suffix."""
        compile_for(self.machine.arch, self.directory / Path(name).stem,
                    "-static", *arguments, name)

    def build_sampler(self, rounds):
        self.build_spin(rounds)
        compile_for(self.machine.arch, self.directory / "sampler", "-static",
                    "sampler.c")

    def run(self, script, *options):
        """Run a shell script, and check that Linux has no complaint."""
        result = launch(
            "run", *self.machine.options, "--timeout", LIMIT - 10, *options,
            "--", "sh", "-ec", "echo 0 >/proc/sys/kernel/randomize_va_space\n"
            f"{script}\ndmesg >dmesg", cwd=self.directory)
        assert result.returncode == 0, result.stdout + result.stderr
        self.check_log(self.read("dmesg"))
        return result.stdout

    def run_stepwise(self, script, first=""):
        """
        Run `first`, and then a script with one instruction in each block.  A
        boot would take minutes that way.
        """
        def switch():
            wait_until((self.directory / "booted").exists, "the boot")
            try:
                with Client(self.directory / "qmp") as qmp:
                    assert qmp.command("human-monitor-command", **{
                        "command-line": "one-insn-per-tb on"}) == ""
            finally:
                (self.directory / "go").touch()

        with ThreadPoolExecutor() as pool:
            switched = pool.submit(switch)
            try:
                return self.run(f"{first}\ntouch booted\n"
                                "until [ -e go ]; do sleep 0.1; done\n" +
                                script, "--qmp", "qmp")
            finally:
                (self.directory / "booted").touch()
                switched.result()

    @staticmethod
    def check_log(log):
        assert not COMPLAINTS.search(log), log

    def read(self, name):
        return (self.directory / name).read_text()

    def stat(self, name):
        """The counts in a file from `perf stat -x,`; text if not counted."""
        rows = [line.split(",") for line in self.read(name).splitlines()
                if line and line[0] not in "#,"]
        return {row[2]: int(row[0]) if row[0].isdigit() else row[0]
                for row in rows}


@pytest.fixture
def guest(machine, tmp_path):
    return Guest(machine, tmp_path)
