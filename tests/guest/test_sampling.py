# SPDX-License-Identifier: GPL-2.0-or-later
"""Overflow interrupts, under Linux's own drivers."""

import re
import shutil

import pytest

from harness import built, compile_for, launch
from machines import MACHINES, VARIANTS, named
from samples import check_sampler, check_samples, places, record, symbols


@pytest.mark.on(MACHINES + VARIANTS)
@pytest.mark.slow(but=["skylake", "cortex-a57", "riscv64"])
def test_samples_land_where_predicted(guest):
    rounds = 2_000_000
    guest.build_spin(rounds)
    periods = guest.machine.offers({"instructions": 10007, "branches": 3001})
    guest.run("".join(record(f"{event}:u", period, event)
                      for event, period in periods.items()))
    check_samples(guest.machine, places(guest.read("instructions")), rounds,
                  10007)
    if "branches" in periods:
        assert symbols(guest.read("branches")) == (
            ["step4" if guest.machine.samples_cause else "step0"] *
            (rounds // 3001))


@pytest.mark.without_perf
def test_linux_binds_its_driver_counts_and_samples(guest):
    guest.build_sampler(2_000_000)
    check_sampler(guest, guest.run("./sampler 10007 ./spin"), 2_000_000, 10007)
    assert re.search(guest.machine.driver, guest.read("dmesg"))


@pytest.mark.on(named("pentium3", "skylake", "epyc"))
@pytest.mark.slow(but=["pentium3"])
def test_a_period_shorter_than_a_block(guest):
    guest.build_spin(1003)
    guest.run(record("instructions:u", 8, "out"))
    check_samples(guest.machine, places(guest.read("out")), 1003, 8)


@pytest.mark.on(named("pentium3", "pentium4", "nehalem", "skylake", "epyc") +
                [m for m in VARIANTS if m.cpu == "Haswell"])
@pytest.mark.slow(but=["nehalem"])
def test_a_context_switch_delays_one_sample(guest):
    """The task sleeps with one instruction of its period left."""
    compile_for(guest.machine.arch, guest.directory / "nap", "-static",
                "-nostdlib", "x86/nap.S")
    output = guest.run(
        "perf record -q -e instructions:u -c 100 -o /run/data ./nap\n"
        "perf script -i /run/data -F ip,sym,symoff")
    assert symbols(output) == [f"awake+{nops:#x}" for nops in
                               (guest.machine.shortest_period, 101, 201)]


@pytest.mark.slow
def test_report_names_hot_functions(guest):
    """The default event, at a frequency, in user and kernel mode."""
    report = "perf report --stdio -q --sort sym"
    guest.build_workload()
    guest.run("perf record -o kernel.data ./workload run faults 30000 2\n"
              f"{report} -i kernel.data >kernel\n"
              "perf record ./workload run plain 200000000 2\n"
              f"{report} >user", "--smp", guest.machine.cpus,
              "--set", "vpmu-cycles=instructions")

    assert re.match(r" *(9\d|100)\.\d+% +\[\.\] loop_plain", guest.read("user"))
    assert re.search(r"\[k\] \w*(fault|clear_\w*page|memset)",
                     guest.read("kernel"))
    assert (guest.directory / "perf.data").read_bytes()[:8] in (b"PERFILE2",
                                                                b"2ELIFREP")


@pytest.mark.on([m for m in MACHINES if m.family == "x86"])
@pytest.mark.slow
def test_watchdog_catches_a_cpu_with_interrupts_off(machine, tmp_path):
    """Debian's kernel for i386 is built without this watchdog."""
    own = machine.arch == "i386"
    parts = built("kernel", "i386") if own else built("boot", machine.arch,
                                                      "modules")
    shutil.copy(parts["test_lockup"], tmp_path)
    result = launch(
        "run", machine.name, *(["--kernel", parts["kernel"]] if own else []),
        "--set", "vpmu-cycles=clock", "--append",
        "nmi_watchdog=panic,1 watchdog_thresh=1", "--", "insmod",
        "test_lockup.ko", "time_secs=60", "disable_irq=1", cwd=tmp_path)
    assert result.returncode == 125
    assert "Kernel panic - not syncing: Hard LOCKUP" in result.stderr


def samples_of(guest, options, *more):
    """Returns how many records of each kind there are."""
    output = guest.run(f"perf record -q -o /run/data {options} ./spin\n"
                       "perf report -i /run/data --stats", *more)
    return {kind: int(count) for kind, count in
            re.findall(r"(\w+) events: +(\d+)", output)}


@pytest.mark.slow(but=["skylake"])
def test_a_short_period_samples_the_program_and_not_the_handler(guest):
    """
    The handler has thousands of instructions, hundreds after it rearms.
    POWER's return from a system call starts again after each interrupt, which
    adds instructions that only the sampled run has.
    """
    guest.build_spin(1_000_000)
    guest.run("perf stat -x, -o out -e instructions ./spin")
    rows = guest.run(
        "perf record -q -o /run/data -m 4096 -e instructions -c 150 ./spin\n"
        "perf report -i /run/data --stdio -q -F sample,sym").splitlines()
    samples = sum(int(row.split()[0]) for row in rows if row.strip() and not (
        guest.machine.arch == "ppc64le" and
        re.search("system_call.*_common|syscall_exit", row)))
    assert samples * 150 == pytest.approx(guest.stat("out")["instructions"],
                                          rel=0.25)


@pytest.mark.parametrize("options, cycles", [
    ("-e cycles -c 2", "instructions"), ("-e cycles -c 2", "clock"),
    ("-e cycles -c 2", "penalties"), ("-F max", "instructions"),
    ("-g -e cycles,instructions -c 500", "instructions"),
    ("-a -c 1000", "instructions")])
@pytest.mark.on(named("skylake", "epyc", "power9", "ultrasparc3", "cortex-a57",
                      "riscv64"))
@pytest.mark.slow
def test_a_storm_of_interrupts_ends(guest, options, cycles):
    guest.build_spin(1000)
    samples = samples_of(guest, options, "--set", f"vpmu-cycles={cycles}")
    assert samples["SAMPLE"] > 5


@pytest.mark.on(named("skylake"))
def test_a_handler_may_run_the_code_that_it_interrupted(guest):
    """The first overflow comes in the function that writes every MSR."""
    guest.build_spin(1000)
    assert samples_of(guest, "-e cycles -c 2")["SAMPLE"] > 5


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_a_rep_instruction_loses_no_sample(guest):
    """A store that faults misses, and may miss twice more on its retry."""
    lines, pages = 2**19, 2**13
    guest.build_workload()
    output = guest.run(
        "perf record -q -e L1-dcache-store-misses:u -c 100 -o /run/data "
        f"./workload run fill {lines} 1\n"
        "perf script -i /run/data -F ip,sym", "--set", "vpmu-l1d-size=1K")
    assert lines // 100 <= output.count("loop_fill") <= (lines +
                                                         2 * pages) // 100


@pytest.mark.on(named("skylake", "power9", "mpc7450", "cortex-a57", "riscv64"))
@pytest.mark.slow(but=["power9"])
@pytest.mark.without_perf
def test_an_overflows_signal_is_not_late(guest):
    compile_for(guest.machine.arch, guest.directory / "signals", "-static",
                "signals.c")
    late = list(map(int, guest.run("./signals").split()))
    assert len(late) == 200 and max(late) < 1000
