# SPDX-License-Identifier: GPL-2.0-or-later
"""What is particular to RISC-V: its modes, its firmware and its own codes."""

import re
import subprocess
from dataclasses import replace

import pytest

from harness import (LIMIT, Qemu, built, compile_for, launch, symbols_of,
                     wait_until)
from machines import named
from models import MODELS, Bench
from samples import check_sampler, check_samples, places, record
from test_counting import check_every_loop

pytestmark = pytest.mark.on(named("riscv64"))


def virt(cpu, *options):
    return [built("quick", "riscv64")["qemu"], "-nodefaults", "-display",
            "none", "-M", "virt", "-cpu", cpu, *options]


@pytest.mark.parametrize("options, first", [
    ([], 13), (["-icount", "shift=0"], 13),
    (["-accel", "tcg,one-insn-per-tb=on"], 13),
    (["-global", "riscv-cpu.vpmu-quirk-first-interrupt=off"], 1),
], ids=["plain", "icount", "one-insn-per-tb", "no-quirk"])
@pytest.mark.parametrize("bits", [32, 64])
def test_bare_metal(tmp_path, bits, options, first):
    firmware = tmp_path / "firmware"
    compile_for("riscv64", firmware, "-nostdlib", "-static", "-fno-pic",
                f"-march=rv{bits}imac_zicsr",
                "-mabi=" + {32: "ilp32", 64: "lp64"}[bits],
                "-Wl,-n,--build-id=none,--no-warn-rwx-segments",
                "-Wl,-Ttext=0x80000000", "riscv/bare.S")
    symbols = symbols_of(firmware)
    modes = [(symbols["stopped"] - symbols["started"]) // 4,
             200, 400, 800, 1600]
    expected = [
        # M, S, U, VS and VU; all of them, twice; and all but M.
        *modes, sum(modes), sum(modes), sum(modes[1:]),
        # Traps from the lower modes, returns from M, and writes to satp.
        4, 4, 1,
        # minstret, as it is written and read; and before three traps.
        20, 21, 21 | 8, 1, 1, 1,
        # The skid, and scountovf.  WFI; which of two interrupts comes first;
        # and Zcmt's calls and returns.
        0, 1 << 3, 1, first | (bits == 32) << 31, 2, 2,
        # A delegated counter, scountinhibit and mcountinhibit.
        7 + 200, 1 << 14, 1 << 14 | 4, 0x600d]
    cpu = f"rv{bits},vpmu=on,c=off,zca=on,zcmp=on,zcmt=on,ssccfg=on"

    with Qemu(virt(cpu, "-bios", str(firmware), *options),
              tmp_path / "console") as qemu:
        def results():
            dump = qemu.monitor(f"xp /{len(expected)}wx {symbols['results']}")
            return [int(word, 16) for word in re.findall(r"0x\w+", dump)]

        wait_until(lambda: results()[-1], "the end")
        assert results() == expected


@pytest.mark.slow
def test_four_harts_count_and_sample(guest):
    def on_each(script, *options):
        *first, last = [guest.run(f"taskset -p {1 << hart} $$ >/dev/null\n"
                                  f"{script}", *options) for hart in (0, 3)]
        assert first == [last]
        return last

    check_every_loop(guest, ["--smp", 4], run=on_each)
    guest.build_spin(2_000_000)
    guest.run("".join(
        f"(taskset -p {1 << hart} $(sh -c 'echo $PPID')\n" +
        record("instructions:u", 10007, hart).replace("data", f"data{hart}") +
        ") &\n" for hart in range(4)) + "wait", "--smp", 4, "--check=fail")
    for hart in range(4):
        check_samples(guest.machine, places(guest.read(str(hart))), 2_000_000,
                      10007)


def test_the_firmware_is_called_and_not_counted(guest):
    """Each call of special1's has it write mcountinhibit at least once."""
    rounds = 100
    guest.build_workload()
    guest.run(f"./workload count special1 {rounds} 0:1:uk", "--record", "calls")
    text = guest.read("calls")
    assert text.count(" write mcountinhibit ") > 2 * 3 * rounds
    selectors = re.findall(r"write mhpmevent\d+ (0x\w*02)\n", text)
    assert selectors and all(int(value, 16) >> 62 & 1 for value in selectors)


@pytest.mark.slow
@pytest.mark.parametrize("option", ["-g", "--call-graph=dwarf"])
def test_call_graphs(guest, option):
    """Frame pointers lead all the way only from a function that is no leaf."""
    (guest.directory / "calls.c").write_text("""
        #define APART __attribute__((noipa))
        APART void leaf(void) { }
        APART void inner(volatile int *n) { while (--*n) ; leaf(); }
        APART int middle(void) { int n = 30000000; inner(&n); return n; }
        APART int outer(void) { return middle() + 1; }
        int main(void) { return outer() - 1; }""")
    compile_for("riscv64", guest.directory / "calls", "-O0", "-g", "-static",
                "-fno-omit-frame-pointer", guest.directory / "calls.c")
    guest.run(f"perf record -q {option} ./calls", "--check=fail")
    show = "perf report --stdio -g none --sort sym"
    report = guest.run(show) if option == "-g" else launch(
        *show.split(), cwd=guest.directory).stdout
    for name in "inner", "outer", "main":
        assert float(re.search(rf"([\d.]+)% +[\d.]+% +\[\.\] {name}\b",
                               report)[1]) > 90, report


@pytest.mark.slow
def test_every_generic_event_that_has_a_code_opens(guest):
    events = ("cycles instructions cache-references cache-misses branches "
              "branch-misses bus-cycles stalled-cycles-frontend "
              "stalled-cycles-backend ref-cycles L1-icache-loads "
              "L1-icache-load-misses iTLB-loads iTLB-load-misses branch-loads "
              "branch-load-misses").split() + [
        f"{cache}-{what}" for cache in ("L1-dcache", "LLC", "dTLB")
        for what in ("loads", "load-misses", "stores", "store-misses")]
    guest.build_workload()
    guest.run("\n".join(f"perf stat -x, --append -o out -e {event} "
                        "./workload run faults 3000 1" for event in events),
              "--set", "vpmu-cycles=penalties", "--check=fail")
    counts = guest.stat("out")
    assert list(counts) == events and min(counts.values()) > 0, counts


@pytest.mark.slow
def test_no_period_is_too_short_for_an_atomic_loop(guest):
    guest.build_workload(["1: lr.w a2, (MEMORY)", "addi a2, a2, 1",
                          "xor a4, a4, a2", "sc.w a3, a2, (MEMORY)",
                          "bnez a3, 1b"])
    report = guest.run("perf record -q -e instructions:u -c 2 -m 1024 "
                       "-o /run/data ./workload run generated 1000 1\n"
                       "perf script -i /run/data -F ip,sym")
    assert report.count("loop_generated") >= 1000


def test_the_rare_events(guest):
    """An interrupt would fail a store-conditional that follows its LR."""
    guest.build_workload(["lr.w a2, (MEMORY)", "lr.d a2, (MEMORY)",
                          "addi a4, MEMORY, 64", "sc.d a3, a2, (a4)",
                          "prefetch.r 0(MEMORY)", "prefetch.w 32(MEMORY)",
                          "prefetch.i 0(MEMORY)", "ori zero, a2, 2",
                          "amoswap.d zero, a2, (MEMORY)"])
    assert guest.count("generated", 100, {
        "reservations": 0x10e, "failed": 0x10f, "prefetches": 0x10d,
        "updates": 0x10a}) == {"reservations": 200, "failed": 100,
                               "prefetches": 300, "updates": 100}


@pytest.mark.on([replace(*named("riscv64"), cpu=cpu, label=cpu) for cpu in
                 ("max", "rva23s64", "veyron-v1", "rv64,sscofpmf=off")])
@pytest.mark.slow
def test_other_cpus_count(guest):
    """Without Sscofpmf nothing filters the modes, so the kernel's count too."""
    unfiltered = "off" in guest.machine.cpu
    event = "branches" if unfiltered else "branches:u"
    guest.build_spin(20_000_000)
    guest.run(f"perf stat -x, -o out -e {event} ./spin")
    assert guest.stat("out")[event] == pytest.approx(20_000_000,
                                                     rel=0.05 * unfiltered)


def test_each_event_has_a_code(tmp_path):
    """But for x86's time-stamp counter."""
    with Bench(MODELS["sscofpmf"].words("vpmu-cycles=penalties"),
               tmp_path) as bench:
        assert [event["event"] for event in bench.command("query-pmu-events")
                if "code" not in event] == ["reference-cycles"]


@pytest.mark.parametrize("cpu, message", [
    ("rv64,vpmu-counters=17", "vpmu-counters must be at most 16"),
    ("rv64,vpmu-counter-bits=65", "vpmu-counter-bits must be at most 64"),
    ("rv64,pmu-mask=1", "pmu-mask"),
])
def test_impossible_cpus_are_refused(cpu, message):
    result = subprocess.run(virt(f"{cpu},vpmu=on"), capture_output=True,
                            text=True, timeout=LIMIT)
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.slow
def test_events_that_take_turns_are_scaled_right(guest):
    """There are 16 counters for them.  spin has a branch in five."""
    events = [f"r{code:x}:u" for code in [*range(0x100, 0x10e),
                                          *range(0x200, 0x20a)]]
    guest.build_spin(40_000_000)
    guest.run(f"perf stat -x, -o out -e {','.join(events)} ./spin")
    counts = guest.stat("out")
    assert [counts[event] for event in events] == pytest.approx(
        [200e6, 40e6, 40e6, 40e6] + [0] * 20, rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["vpmu-counters=3", "vpmu-counter-bits=40",
                                     "vpmu-firmware-counter=on"])
def test_the_firmware_makes_do(guest, setting):
    guest.build_sampler(200_000)
    check_sampler(guest, guest.run("./sampler 10007 ./spin", "--set", setting),
                  200_000, 10007)
