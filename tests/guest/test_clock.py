# SPDX-License-Identifier: GPL-2.0-or-later
"""
Guest time, with Linux's default settings: the promises of
docs/reference/time.md.
"""

import contextlib
import os
import re
import subprocess
import time

import pytest

from harness import LIMIT, QUICK, launch, started
from machines import MACHINES, VARIANTS, named, offered
from samples import overflows

LAUNCHER_MACHINES = MACHINES + [m for m in VARIANTS if not m.cpu]
FAMILY_MACHINES = named("skylake", "athlon", "power9", "mpc7450", "ultrasparc3",
                        "cortex-a57", "riscv64")

# The vCPUs, and the busy processes for each of the host's cores.
IDLE_AND_LOADED = [(1, 0), pytest.param(2, 4, marks=pytest.mark.slow)]

# Undoes the launcher's settings.  Linux's default HZ of 250 gives 4 ms.
RESTORE_DEFAULTS = """
    echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
    echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate
    echo 516 >/proc/sys/kernel/perf_event_mlock_kb
    for f in /sys/bus/event_source/devices/*/perf_event_mux_interval_ms; do
        echo 4 >$f
    done
"""


@contextlib.contextmanager
def load_host(processes_per_core):
    processes = [subprocess.Popen(["sh", "-c", "while :; do :; done"])
                 for _ in range(processes_per_core *
                                len(os.sched_getaffinity(0)))]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run_with_defaults(guest, script, cpus=1, load=0):
    """Save the boot first, so that only the script runs on the loaded host."""
    options = ["--smp", min(cpus, guest.machine.cpus)]
    if load:
        guest.run("true", *options)
    with load_host(load):
        return guest.run(RESTORE_DEFAULTS + script, *options)


def read_counts(guest, name):
    """Return the counts by event, without the modifiers that perf appends."""
    return {event.split(":")[0]: count
            for event, count in guest.stat(name).items()}


def check_estimates(guest, command, options, events, tolerance, run_count,
                    cpus, load):
    """
    The reference counts each event alone, and so all the time.  Only user mode
    is steady: a rotation adds kernel instructions, and so does a wait for a
    vCPU that the host has preempted.
    """
    stat = "perf stat -x, --all-user"
    run_with_defaults(guest, "".join(
        [f"{stat} {options} -o {run} {command}\n" for run in range(run_count)] +
        [f"{stat} --append -o reference -e {event} {command}\n"
         for event in events]), cpus, load)
    for run in range(run_count):
        estimates = read_counts(guest, str(run))
        print(estimates)
        assert "<not counted>" not in estimates.values()
        assert {event: estimates[event] for event in events} == pytest.approx(
            read_counts(guest, "reference"), rel=tolerance)


@pytest.mark.on(LAUNCHER_MACHINES)
@pytest.mark.parametrize("cpus, load", IDLE_AND_LOADED)
@pytest.mark.slow(but=["pentium3", "pentium4", "athlon"])
def test_plain_stat_of_ten_million_instructions(guest, cpus, load):
    guest.build_spin(2_000_000)
    events = guest.machine.offers(dict.fromkeys(["instructions", "branches"]))
    check_estimates(guest, "./spin", "", events, 0.1, 3, cpus, load)
    if "branch-misses" not in guest.machine.lacks:
        assert read_counts(guest, "0")["branch-misses"] < 2_000_000 / 20


@pytest.mark.on(named("skylake", "epyc", "power9", "neoverse-n1"))
@pytest.mark.parametrize("cpus, load", IDLE_AND_LOADED)
@pytest.mark.slow(but=["skylake"])
def test_detailed_stat_of_a_second(guest, cpus, load):
    """These machines multiplex the events; a Cortex-A57 has enough counters."""
    guest.build_workload()
    check_estimates(guest, "./workload run medium 20000000 1", "-d", [
        "instructions", "branches", "L1-dcache-loads", "L1-dcache-load-misses"
    ], 0.05, 1, cpus, load)


@pytest.mark.on(named("power9", "cortex-a57", "pentium3"))
@pytest.mark.slow(but=["power9"])
@pytest.mark.without_perf
def test_any_program_scales_multiplexed_counts_correctly(guest):
    guest.build("multiplex.c")
    guest.build_spin(8_000_000)
    estimates = run_with_defaults(guest, "./multiplex ./spin", load=1).split()
    assert list(map(int, estimates)) == pytest.approx([40e6] * 4 + [8e6] * 4,
                                                      rel=0.1)


@pytest.mark.on(named("pentium3", "cortex-a57"))
@pytest.mark.slow(but=["pentium3"])
def test_a_rotation_of_absent_events_takes_its_time(guest):
    """In some rotations every enabled counter counts nothing."""
    guest.build_spin(40_000_000)
    absent = {"x86": "rc8", "arm": "r19"}[guest.machine.family]
    events = ",".join(["instructions"] + 2 * guest.machine.counters * [absent])
    run_with_defaults(guest,
                      f"perf stat -x, --all-user -e {events} -o out ./spin")
    assert read_counts(guest, "out")["instructions"] == pytest.approx(200e6,
                                                                      rel=0.05)


def count_records(output):
    return {kind: int(count) for kind, count in
            re.findall(r"(\w+) events: +(\d+)", output)}


@pytest.mark.on(FAMILY_MACHINES)
@pytest.mark.parametrize("cpus, load", IDLE_AND_LOADED)
@pytest.mark.slow(but=["skylake"])
def test_a_period_of_10007_gives_every_sample(guest, cpus, load):
    guest.build_spin(10_000_000)
    records = count_records(run_with_defaults(guest, """
        perf record -q -e instructions:u -c 10007 -o /run/data ./spin
        perf report -i /run/data --stats""", cpus, load))
    assert "THROTTLE" not in records
    # A task that migrates leaves part of a period behind.
    assert 0 <= len(overflows(10_000_000, 10007)) - records["SAMPLE"] < cpus
    assert "interrupt took too long" not in guest.read("dmesg")


@pytest.mark.on(named("skylake", "epyc"))
@pytest.mark.parametrize("cpus, load", IDLE_AND_LOADED)
@pytest.mark.slow(but=["skylake"])
def test_a_long_copy_gives_every_sample_of_its_misses(guest, cpus, load):
    """Each of the 16,384 lines of the source misses in each iteration."""
    guest.build_workload([
        "mov N, %rdx", "mov MEMORY, %r8", "lea 0x100000(MEMORY), DI",
        "mov $0x100000, %ecx", "rep movsb", "mov %r8, MEMORY",
        "mov %rdx, N"])
    output = run_with_defaults(guest, """
        perf record -q -e L1-dcache-load-misses:u -c 200 -o /run/data \\
            ./workload run generated 50 1
        perf report -i /run/data --stats""", cpus, load)
    records = count_records(output)
    assert "THROTTLE" not in records
    assert records["SAMPLE"] >= 50 * 16384 // 200 - cpus


@pytest.mark.on(FAMILY_MACHINES)
@pytest.mark.slow
def test_no_period_hangs_a_guest(guest):
    """Around the limit of 100 cycles, and up to a kernel's entry code."""
    guest.build_spin(1000)
    output = run_with_defaults(guest, """
        for options in '-c 2' '-c 99' '-c 101' '-c 300' '-F max'; do
            perf record -q -e instructions $options -o /run/data ./spin
            perf report -i /run/data --stats | grep -m1 'SAMPLE events'
        done""")
    assert len(re.findall(r"SAMPLE events: +[1-9]", output)) == 5


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.parametrize("duration_s, load", [
    (5, 0), pytest.param(40, 4, marks=pytest.mark.slow)])
@pytest.mark.slow(but=["skylake"])
def test_long_multiplexing_keeps_the_clock_steady(guest, duration_s, load):
    """The clock neither steps nor drifts, and then keeps the host's rate."""
    duration_s = int(os.environ.get("VPMU_TEST_SECONDS", duration_s))
    guest.build("clock-steps.c")
    script = RESTORE_DEFAULTS + """
        perf stat -d -o stat sh -c 'echo $$ >pid; exec ./clock-steps' &
        read line; kill $(cat pid); wait; dmesg >dmesg
        echo asleep; sleep 5; echo awake"""
    process = started(script, machine=guest.machine.name, cwd=guest.directory,
                      stdin=subprocess.PIPE)
    with load_host(load):
        time.sleep(duration_s)
    process.stdin.write("\n")
    process.stdin.flush()
    min_step_ns, max_step_ns = map(int, process.stdout.readline().split())
    assert process.stdout.readline() == "asleep\n"
    start_time = time.monotonic()
    assert process.stdout.readline() == "awake\n"
    sleep_s = time.monotonic() - start_time
    process.communicate(timeout=LIMIT)

    # An iteration takes a few ms, or 0.1 s at the longest duration of a cycle.
    assert 0 < min_step_ns and max_step_ns < 0.25e9
    elapsed_s = float(re.search(r"([\d.]+) seconds time elapsed",
                                guest.read("stat"))[1])
    assert elapsed_s == pytest.approx(duration_s, abs=10)
    # Slewing away an offset of seconds would make that 3.3 or 10 s.
    assert 4.5 < sleep_s < 7.5
    guest.check_log(guest.read("dmesg"))
    assert not re.search(r"lockup|rcu.*\bstall|hrtimer: interrupt",
                         guest.read("dmesg"))


@pytest.mark.on(named("ultrasparc3"))
@pytest.mark.slow
@pytest.mark.without_perf
def test_a_watchdog_of_clock_cycles_leaves_the_clock_to_the_host(guest):
    """This CPU never halts, and its watchdog's counter always runs."""
    guest.run("touch start; sleep 5; touch end")
    start_s, end_s = [(guest.directory / name).stat().st_mtime
                      for name in ("start", "end")]
    assert 4.9 < end_s - start_s < 6


@pytest.mark.parametrize("load", [0, pytest.param(4, marks=pytest.mark.slow)])
@pytest.mark.on(named("nehalem"))
def test_a_new_file_is_never_in_the_future(guest, load):
    """Translating cold code under perf makes the guest's clock lag."""
    (guest.directory / "check").write_text("""
        for name in first second; do
            echo >$name; mtime=$(stat -c %.6Y $name)
            ((${mtime/./} <= ${EPOCHREALTIME/./})) || echo $name is too new
            sleep 0.02
        done
        [ second -nt first ] || echo the order is lost
        [ $mtime = $(stat -c %.6Y second) ] || echo the time has changed
        now=$EPOCHREALTIME; touch -d @$now first
        [ $now = $(stat -c %.6Y first) ] || echo an explicit time has changed
        echo >last; stat -c %.6Y last >last-mtime""")
    guest.run("true")
    with load_host(load):
        assert guest.run("""
            bash check
            perf stat -d -o /dev/null bash -c '. ./check; . ./check'
            cp -p last-mtime lagging-mtime; mv last lagging
            bash check""") == ""
    # The test is void unless the guest's clock was behind.
    assert (float(guest.read("lagging-mtime")) <
            (guest.directory / "lagging").stat().st_mtime - 0.01)


@pytest.mark.on(named("skylake"))
def test_the_clock_returns_to_the_hosts(guest):
    guest.build_spin(100_000_000)
    output = guest.run("perf stat -e instructions -o /dev/null ./spin\n"
                       "timeout 10 sh -c 'while :; do :; done' || date +%s")
    assert time.time() - 2 < int(output) < time.time() + 1


@pytest.mark.on(named("nehalem", "skylake"))
@pytest.mark.parametrize("cpus, load", IDLE_AND_LOADED)
@pytest.mark.slow(but=["skylake"])
def test_a_reference_cycle_is_a_cycle(guest, cpus, load):
    guest.build_spin(2_000_000)
    output = run_with_defaults(guest, 3 * """
        perf stat -x, -e ref-cycles:u ./spin 2>&1 | cut -d, -f1""", cpus, load)
    assert list(map(int, output.split())) == pytest.approx([10e6] * 3,
                                                           rel=0.005)


@pytest.mark.on(offered("pentium3", "skylake", "epyc"))
@pytest.mark.parametrize("settings, frequency_mhz", [
    ([], 250),
    pytest.param(["--set", "tsc-frequency=1500000000"], 1500,
                 marks=pytest.mark.slow)], ids=str)
@pytest.mark.slow(but=["skylake", "pentium3"])
def test_the_guest_knows_the_tsc_frequency(guest, settings, frequency_mhz):
    output = guest.run("grep -m1 MHz /proc/cpuinfo", *settings)
    assert float(output.split(":")[1]) == pytest.approx(frequency_mhz, rel=0.01)


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_the_host_clock_can_be_chosen(guest):
    """The guest then stays with the host, however fast its cycles are."""
    guest.build_spin(200_000_000)
    output = guest.run("perf stat -o /dev/null -e cycles sh -c "
                       "'./spin; touch end; date +%s.%N'",
                       "--set", "vpmu-clock=host")
    assert float(output) == pytest.approx(
        (guest.directory / "end").stat().st_mtime, abs=1)


def test_an_unknown_clock_is_refused():
    result = launch("run", "skylake", "--set", "vpmu-clock=wall", "--", "true")
    assert result.returncode == 125
    assert "vpmu-clock must be auto or host, not 'wall'" in result.stderr


@pytest.mark.on(named("nehalem", "cortex-a57", "power9", "riscv64"))
@pytest.mark.slow
def test_a_race_repeats_on_two_vcpus(guest):
    guest.build("lost-updates.c", "-pthread")

    def run(*options):
        return guest.run("perf stat -x, -e instructions:u,instructions:k "
                         "./lost-updates 2>&1", "--repeatable", "--smp", 2,
                         *options)

    first = run()
    assert 1_000_000 <= int(first.split()[0]) < 2_000_000
    assert run("--cold") == first
    for load in [0, 1] * (1 if QUICK else 4):
        with load_host(load):
            assert run() == first
