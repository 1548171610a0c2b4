# SPDX-License-Identifier: GPL-2.0-or-later
"""POWER's sampling registers and branch history, and the powernv board."""

import re
import subprocess

import pytest

from families import ppc
from harness import (LIMIT, Qemu, add_files, built, compile_for, qemu_line,
                     symbols_of)
from machines import LOOPS, named
from samples import predicted_samples
from test_counting import check_every_loop

POWER9, MPC7450 = ppc.MACHINES
POWER8, POWER10 = ppc.VARIANTS
POWER = [POWER8, POWER9, POWER10]

# Of programs/ppc/pattern.S.
ROUNDS, PASSES = 8192, 8


def build_pattern(guest):
    """Returns: the addresses of its symbols."""
    program = guest.directory / "pattern"
    compile_for("ppc64le", program, "-static", "-nostdlib", "ppc/pattern.S")
    return symbols_of(program)


def record(name, options, fields):
    return (f"perf record -q {options} -o /run/data ./pattern\n"
            f"perf script -i /run/data -F {fields} >{name}\n")


def numbers(guest, name):
    return [tuple(int(word, 16) for word in line.split())
            for line in guest.read(name).splitlines()]


def cold_page(at, rounds_done):
    return at["cold"] + rounds_done % ROUNDS * 4096


@pytest.mark.on(ppc.VARIANTS)
def test_variants_count_exactly(guest):
    check_every_loop(guest, ["--smp", 2])


@pytest.mark.on([POWER9])
@pytest.mark.without_perf
def test_failed_stores(guest):
    """One of two a round fails, and the other only after an interrupt."""
    rounds = LOOPS["ppc"]["atomic"][0]
    guest.build_workload()
    failed = int(guest.run(f"./workload count atomic {rounds} 4:{0x1e058}:u"))
    assert failed == pytest.approx(rounds, abs=20)


@pytest.mark.on(POWER)
def test_marked_samples_name_the_access(guest):
    """The Nth marked load or store gives its own address and instruction."""
    at = build_pattern(guest)
    period = 1001
    guest.run("".join(
        record(name, f"-e r{sample << 24 | 0x401e0:x}:u -c {period} -d",
               "addr,ip")
        for name, sample in [("loads", 0x14), ("stores", 0x1c)]))

    assert numbers(guest, "loads") == [
        (at["hot"], at["hit"]) if n % 2 == 0 else
        (cold_page(at, n // 2), at["miss"])
        for n in range(period, 2 * ROUNDS * PASSES + 1, period)]
    assert numbers(guest, "stores") == (
        [(at["hot"] + 8, at["store"])] * (ROUNDS * PASSES // period))


@pytest.mark.on([POWER9, POWER10])
def test_sdar_modes(guest):
    """Each round's store is the last access before the counter overflows."""
    at = build_pattern(guest)
    period = 1001
    shift = 50 if guest.machine is POWER9 else 22
    guest.run("".join(
        record(f"mode{mode}",
               f"-e r{mode << shift | 0x200f0:x}:u -c {period} -d", "addr")
        for mode in (1, 2, 3)))

    stores = range(period, ROUNDS * PASSES + 1, period)
    assert numbers(guest, "mode3") == [(at["hot"] + 8,)] * len(stores)
    # In the first pass, the kernel's page faults evict `hot` too.
    for mode in "mode1", "mode2":
        samples = dict(zip(stores, numbers(guest, mode), strict=True))
        wrong = [n for n in stores if n > ROUNDS and
                 samples[n] != (cold_page(at, n - 1),)]
        # A timer interrupt may do the same, within a round.
        assert len(wrong) <= 1, (mode, samples)


@pytest.mark.on(POWER)
def test_branch_history(guest):
    at = build_pattern(guest)
    guest.run(record("any", "-e instructions:u -c 10007 -j any,u", "brstack") +
              record("calls", "-e instructions:u -c 10007 -j any_call,u",
                     "brstack"))
    names = {address: name for name, address in at.items()}

    def stacks(name):
        """The source is 0 where the buffer ends between the two entries."""
        return [[(names[int(source, 16)], names[int(target, 16)])
                 for source, target in re.findall(r"0x(\w+)/0x(\w+)", line)
                 if source != "0"]
                for line in guest.read(name).splitlines()]

    def follow(stack, cycle):
        """Whether these are successive branches, the newest first."""
        return all(cycle.index(newer) == (cycle.index(older) + 1) % len(cycle)
                   for newer, older in zip(stack, stack[1:]))

    calls = [("direct", "leaf"), ("indirect", "leaf")]
    every = [calls[0], ("leaf", "indirect"), calls[1], ("leaf", "next"),
             ("back", "miss")]
    for name, cycle in ("any", every), ("calls", calls):
        # Before POWER10 the kernel's branches share the buffer, and in the
        # first pass it handles a page fault in each round.
        steady = [stack for stack in stacks(name)[10:]
                  if ("outer", "again") not in stack]
        assert len(steady) > 40
        assert all(follow(stack, cycle) for stack in steady), steady
        assert sum(len(stack) >= 16 for stack in steady) > 40


@pytest.mark.on([POWER9, POWER10])
def test_perf_mem_tells_l1_from_memory(guest):
    build_pattern(guest)
    report = guest.run(
        "perf mem -t load record -U -q -c 101 -o /run/data ./pattern\n"
        "perf mem report -i /run/data --stdio -q -n --sort sym,mem")
    rows = re.findall(r"(\d+) +\[\.\] (\w+) +(.*\S)", report)
    usual = {symbol: source for _, symbol, source in
             sorted(rows, key=lambda row: int(row[0]))}
    assert "L1" in usual["hit"] and "RAM" in usual["miss"], report


@pytest.mark.on([POWER9])
def test_powernv(guest, tmp_path_factory):
    """Linux is the hypervisor there, and freezes by other bits."""
    work = tmp_path_factory.mktemp("vm")
    rounds, period = 200_000, 10007
    guest.build_spin(rounds)
    (guest.directory / "script").write_text(
        "cd /; perf stat -x, -e instructions:u,branches:u,instructions:k "
        "./spin\n"
        f"perf record -q -e instructions:u -c {period} -o /run/data ./spin\n"
        "perf script -i /run/data -F ip,sym | cat\n"
        "dmesg; echo FINISHED; sleep 9999")
    words = qemu_line("power9", "--append", "-- sh /script")
    add_files(words, guest.directory, work / "initrd")
    words[words.index("-machine") + 1] = "powernv9"
    with Qemu(words, work / "console") as qemu:
        qemu.wait_for("FINISHED")
        output = qemu.output()

    guest.check_log(output)
    counts = {event: int(count) for count, event in
              re.findall(r"(\d+),,(\w+:[uk]),", output)}
    assert counts.pop("instructions:k") > 0
    assert counts == {"instructions:u": 5 * rounds + 4, "branches:u": rounds}
    assert re.findall(r" (step\d)", output) == predicted_samples(
        guest.machine, rounds, period)


@pytest.mark.parametrize("board, cpu, message", [
    ("mac99", "g4", "no PMU for the CPU with PVR 0x000c"),
    ("mac99", "7450,vpmu-power9-dd1=on", "needs -cpu power9"),
    pytest.param("powernv8", "power8,vpmu-counters=2",
                 "cannot honour vpmu-counters", marks=pytest.mark.slow),
])
def test_impossible_cpus_are_refused(board, cpu, message):
    result = subprocess.run(
        [built("qemu", "ppc64")["qemu"], "-nodefaults", "-display", "none",
         "-machine", board, "-cpu", f"{cpu},vpmu=on"],
        capture_output=True, text=True, timeout=LIMIT)
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.on([POWER9])
@pytest.mark.without_perf
def test_kernel_stacks_have_the_default_size_of_pseries(guest):
    """Smaller ones overflow now and then, and corrupt another task."""
    tasks = 200
    stacks = "grep KernelStack /proc/meminfo\n"
    output = guest.run(f"{stacks}for i in $(seq {tasks}); do sleep 99 & done\n"
                       f"sleep 2\n{stacks}")
    before, after = map(int, re.findall(r"\d+", output))
    assert round((after - before) / tasks / 8) * 8 == 32


@pytest.mark.on(named("power9"))
def test_a_marked_branch_is_a_data_sample_too(guest):
    guest.build_spin(1_000_000)
    output = guest.run("perf record -q -d -e r101e2:u -c 10007 -o /run/data "
                       "./spin\nperf script -i /run/data -F ip,sym")
    assert output.count("step4") == (1_000_000 - 1) // 10007
