# SPDX-License-Identifier: GPL-2.0-or-later
"""Random register traffic and interrupt storms, under ASan and UBSan."""

import os
import random
import re
import subprocess

import pytest

from harness import Qemu, add_files, built, qemu_line, wait_until
from machines import named
from models import MODELS, Bench, check_armed, smmu_words, stats

pytestmark = pytest.mark.slow

OPS = int(os.environ.get("VPMU_STRESS_OPS", 100_000))
BURSTS = 100

REPORT = re.compile(r"ERROR: \w+Sanitizer|runtime error:")


def span(first, count):
    return list(range(first, first + count))


MSRS = [*span(0xc1, 8), *span(0x186, 8), 0x1a0, 0x1a6, 0x1a7, 0x1c8, 0x1c9,
        0x1d9, *span(0x300, 0x100), *span(0x4c1, 8), 0x680, 0x6c0, 0xdc0,
        *span(0x700, 0x40), *span(0xc0010000, 8), *span(0xc0010200, 12),
        *span(0xc0010230, 48), *span(0xc0000300, 4), 0x600, 0x14ce, 0x14cf,
        0x1200, 0x1500, 0x1600, 0xc000010e, 0xc000010f, 0xc0010300, 0xc0010301,
        *span(0xc0011030, 13)]
SPRS = [152, 153, *span(736, 80), *span(928, 32)]
SYSREGS = [0x09e1, 0x09e2, 0x09e6, *span(0x39c0, 0x28), 0x3ef7,
           *span(0x3e80, 8), *span(0x3ec0, 8), *span(0x990, 0x18),
           *span(0x21800, 8), *span(0x21900, 0x21), 0x11724, 0x11725]
CSRS = [0x104, 0x106, 0x144, 0x303, 0x304, 0x306, 0x344, 0x606, 0xda0, *(
    csr for first in (0x320, 0x720, 0xb00, 0xb80, 0xc00, 0xc80)
    for csr in (*span(first, 6), first + 18, first + 31))]

# Where each target's registers may be.  The first space is the privileged one.
SPACES = {
    "x86_64": {"msr": MSRS},
    "ppc64": {"spr": SPRS, "user-spr": SPRS},
    "sparc64": {"asr": [16, 17, 21, 22], "user-asr": [16, 17]},
    "aarch64": {"sysreg": SYSREGS, "el0": SYSREGS, "cp15": SYSREGS},
    "riscv64": {"csr": CSRS, "supervisor-csr": CSRS, "virtual-user-csr": CSRS},
}


@pytest.fixture(autouse=True)
def sanitizer_options(monkeypatch):
    monkeypatch.setenv("G_SLICE", "always-malloc")
    monkeypatch.setenv("UBSAN_OPTIONS", "print_stacktrace=1")


def check_exit(qemu):
    """Only a clean exit looks for leaks."""
    qemu.command("quit")
    assert qemu.process.wait() == 0, qemu.output()
    assert not REPORT.search(qemu.output()), qemu.output()


def registers(bench, model):
    """Those that exist, whether or not a space's level may reach them."""
    spaces = SPACES[model.target]
    first = next(iter(spaces))
    found = {index for index in spaces[first]
             if bench.qtest("pmu-read", 0, first, index) != "fault" or
             bench.qtest("pmu-write", 0, first, index, 0) != "fault"}
    assert {index for space, index, _ in model.arming
            if space == first} <= found
    # User mode knows an SPR by its number less 16.
    return {space: [index for index in indices if index in found or
                    (space == "user-spr" and index + 16 in found)]
            for space, indices in spaces.items()}


@pytest.mark.parametrize("cycles", ["penalties", "clock"])
@pytest.mark.parametrize("model", MODELS.values(), ids=str)
def test_random_traffic(model, cycles, tmp_path):
    """Each of the two modes gets half of the operations."""
    words = model.words("vpmu-check=on", f"vpmu-cycles={cycles}",
                        qemu=built("sanitized", model.target)["qemu"])
    choose = random.Random(f"{model} {cycles}")
    with Bench(words, tmp_path) as bench:
        spaces = registers(bench, model)
        for _ in range(BURSTS):
            space = choose.choice([*spaces, next(iter(spaces))])
            for write in model.arming:
                bench.qtest("pmu-write", 0, *write)
            bench.command("pmu-set-faults", **{"cpu-index": 0}, **{
                fault: choose.choice([0, 0, 1, 3]) for fault in
                ("skid", "skid-seed", "drop-every", "repeat-every")})
            bench.qtest("pmu-stress", 0, space, choose.getrandbits(32),
                        OPS // 2 // BURSTS, ",".join(map(str, spaces[space])))
            bench.qtest("clock_step", choose.randrange(1, 2000))
            bench.monitor("info pmu")
        assert stats(bench)["overflows"] > 0
        assert bench.output().count("\n") < 200

        bench.command("pmu-set-faults", **{"cpu-index": 0})
        bench.command("system_reset")
        wait_until(lambda: not bench.pmu()["interrupt-pending"], "the reset")
        bench.write(*model.arming)
        check_armed(bench)
        check_exit(bench)


def test_random_traffic_on_the_port():
    test = "tests/qtest/pmu/pmu-x86_64-dwc-test"
    result = subprocess.run(
        [f"{built('ninja', test)['build']}/{test}", "-p", "/x86_64/dwc/stress"],
        env=os.environ | {
            "QTEST_QEMU_BINARY": built("sanitized", "x86_64")["qemu"],
            "VPMU_STRESS_OPS": str(OPS)}, capture_output=True, text=True)
    assert result.returncode == 0 and "\nok 1 " in result.stdout, result.stderr
    assert not REPORT.search(result.stderr), result.stderr


def test_random_traffic_on_the_smmu(tmp_path):
    """Each operation is a command, so there are a tenth as many."""
    choose = random.Random(1)
    offsets = [*range(0, 20, 4), *range(0x400, 0x414, 4), 0xa00, 0xa10,
               *range(0xc00, 0xce0, 0x20), 0xe04, 0xe50, 0xffc]
    words = smmu_words("check=on", qemu=built("sanitized", "aarch64")["qemu"])
    with Bench(words, tmp_path) as bench:
        for _ in range(OPS // 10):
            value = choose.choice([0, 1, 2, 15, 2**29 + 1, 2**32 - 1,
                                   choose.getrandbits(32)])
            address = 0xc000000 + choose.choice(offsets)
            bench.qtest(*choose.choice([
                ("writel", address, value), ("readl", address),
                ("writeq", address & ~7, value), ("clock_step", value + 1),
                ("pmu-inject smmu transaction", f"stream{value % 4}", value)]))
        assert "smmuv3-pmcg" in bench.monitor("info pmu")
        assert bench.output().count("\n") < 200
        check_exit(bench)


@pytest.mark.on(named("pentium3", "pentium4", "skylake", "epyc", "power9",
                      "mpc7450", "ultrasparc3", "cortex-a57", "riscv64"))
def test_a_storm_leaves_the_monitor_responsive(guest, tmp_path_factory):
    """Linux is asked for every instruction, its own handler's included.

    On Skylake that would lose an interrupt, and end the storm.  Otherwise it
    never ends, so a monitor that waited for its end would never reply.
    """
    event = "instructions" + ":u" * (guest.machine.name == "skylake")
    work = tmp_path_factory.mktemp("vm")
    guest.build_spin(2_000_000_000)
    (guest.directory / "script").write_text(
        f"echo STORM; perf record -q -e {event} -c 1 --overwrite "
        "-o /run/data sh -c 'while /spin; do :; done'")
    words = qemu_line(*guest.machine.options, "--append", "-- sh /script")
    words[0] = built("sanitized", guest.machine.target)["qemu"]
    add_files(words, guest.directory, work / "initrd")
    with Qemu(words, work / "console") as qemu:
        qemu.wait_for("STORM")
        goal = stats(qemu)["interrupts"] + max(OPS // 100, 10_000)
        seen = set()

        def weathered():
            assert qemu.process.poll() is None, qemu.output()
            assert "CPU 0" in qemu.monitor("info pmu")
            seen.add(stats(qemu)["interrupts"])
            return sum(interrupts > goal for interrupts in seen) >= 50

        wait_until(weathered, "50 replies from within the storm")
        check_exit(qemu)
