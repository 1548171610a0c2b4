# SPDX-License-Identifier: GPL-2.0-or-later
"""The counting rules, under Linux's own drivers."""

import re

import pytest

from machines import LOOPS, MACHINES, VARIANTS, having, named

INSTRUCTIONS, BRANCHES = "0:1", "0:4"

WAYS_TO_RUN = {
    "one-cpu": [],
    "icount": ["--qemu-arg=-icount", "--qemu-arg=shift=0,sleep=off"],
    "one-thread": ["--smp", 2, "--qemu-arg=-accel",
                   "--qemu-arg=tcg,thread=single"],
    "penalties": ["--set", "vpmu-cycles=penalties"],
}


def check_every_loop(guest, options, beside="", run=None):
    events = {"instructions": INSTRUCTIONS, "branches": BRANCHES}
    if "branches" in guest.machine.lacks:
        del events["branches"]
    events |= {
        name: f"4:{code}" for name, code in guest.machine.raw.items()}
    if beside:
        events.pop("branchless", None)  # counts cycles, and so the stalls
    groups = " ".join(f"{event}:u{beside}" for event in events.values())
    loops = LOOPS[guest.machine.family]
    guest.build_workload()
    lines = (run or guest.run)("\n".join(
        f"./workload count {name} {n} {groups}"
        for name, (n, _) in loops.items()), *options)

    step = 2 if beside else 1
    counted = {name: dict(zip(events, map(int, line.split()[::step])))
               for name, line in zip(loops, lines.splitlines())}
    assert counted == {name: {event: n * each[event] for event in events}
                       for name, (n, each) in loops.items()}


@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "epyc", "power9", "mpc7450", "ultrasparc3",
                       "cortex-a57", "riscv64"])
def test_every_event_is_exact(guest):
    check_every_loop(guest, ["--smp", guest.machine.cpus])


@pytest.mark.on(named("skylake", "power9", "cortex-a57", "riscv64"))
@pytest.mark.parametrize("way", ["one-cpu", "icount", "one-thread"])
@pytest.mark.slow(but=["power9"])
@pytest.mark.without_perf
def test_exact_however_tcg_runs(guest, way):
    check_every_loop(guest, WAYS_TO_RUN[way])


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.slow
@pytest.mark.without_perf
def test_exact_with_one_instruction_a_block(guest):
    check_every_loop(guest, [], run=guest.run_stepwise)


@pytest.mark.slow(but=["nehalem", "power9"])
@pytest.mark.without_perf
def test_models_change_no_exact_count(guest):
    """Cycles with their penalties run every model there is."""
    check_every_loop(guest, WAYS_TO_RUN["penalties"], beside=",0:0:u")


def stat_workload(guest, events, commands, *options):
    """
    The counts of each of workload's commands, as a whole process.  An interrupt
    can fail a store-conditional in the C library, whose retry adds to them; so
    where there are such, take the lesser of two runs.
    """
    runs = range(2 if guest.machine.family in ("arm", "ppc", "riscv") else 1)
    guest.build_workload()
    guest.run("\n".join(
        f"perf stat -x, -e {','.join(events)} -o {i}.{run} ./workload {command}"
        for i, command in enumerate(commands) for run in runs), *options)
    return [{event: min(guest.stat(f"{i}.{run}")[event] for run in runs)
             for event in events} for i in range(len(commands))]


@pytest.mark.slow(but=["nehalem"])
def test_perf_stat(guest):
    """N more rounds add k * N instructions and N branches."""
    cases = [("plain", 30_000_000, 1), ("faults", 1000, 1),
             ("plain", 10_000_000, 4)]
    events = guest.machine.offers({"instructions:u": 0, "branches:u": 0})
    counts = stat_workload(
        guest, events, [f"run {loop} {n * times} {tasks}"
                        for loop, n, tasks in cases for times in (1, 2)],
        "--smp", guest.machine.cpus)

    for (loop, n, tasks), once, twice in zip(cases, counts[::2], counts[1::2]):
        k = LOOPS[guest.machine.family][loop][1]["instructions"]
        added = {event: twice[event] - once[event] for event in once}
        assert added == guest.machine.offers(
            {"instructions:u": k * n * tasks, "branches:u": n * tasks})


@pytest.mark.slow(but=["nehalem"])
def test_runs_repeat(guest):
    counts = {run["instructions:u"] for run in stat_workload(
        guest, ["instructions:u"], ["run sort 20000 1"] * 5)}
    assert len(counts) == 1 and counts.pop() > 20000


@pytest.mark.on(named("nehalem", "skylake"))
@pytest.mark.slow
def test_user_and_kernel_add_up(guest):
    """
    Only here can Linux start three counters at once.  test_bare_metal.py shows
    this for P6 and AMD.
    """
    guest.build_workload()
    group = ",".join(f"{INSTRUCTIONS}:{rings}" for rings in ("u", "k", "uk"))
    lines = guest.run(f"for i in 1 2 3 4 5; do ./workload count faults 1000 "
                      f"{group}; done", *WAYS_TO_RUN["icount"])
    for line in lines.splitlines():
        user, kernel, both = map(int, line.split())
        assert user == 5000 and kernel > 0 and user + kernel == both
    assert len(lines.splitlines()) == 5


@pytest.mark.on(MACHINES + VARIANTS)
@pytest.mark.slow(but=["pentium4", "skylake", "cortex-a57"])
def test_driver_groups_and_multiplexing(guest):
    rounds = 60_000_000
    instructions = 5 * rounds + 4
    group = guest.machine.offers({"instructions:u": instructions,
                                  "branches:u": rounds +
                                  guest.machine.exit_branches})
    events = guest.machine.counters + 2
    guest.build_spin(rounds)
    guest.run(f"perf stat -x, -o group -e '{{{','.join(group)}}}' ./spin\n"
              "perf stat -x, -o shared --no-scale "
              f"-e {','.join(['instructions:u'] * events)} ./spin",
              "--smp", guest.machine.cpus)

    assert re.search(guest.machine.driver, guest.read("dmesg"))
    assert guest.stat("group") == group
    counts = [int(line.split(",")[0]) for line in
              guest.read("shared").splitlines() if "instructions" in line]
    assert len(counts) == events
    if guest.machine.name == "pentium4":
        # After their first turns, Linux gives them all one counter at once.
        assert all(0 < count <= instructions for count in counts), counts
        assert sum(counts) >= instructions
        return
    assert all(0 < count < instructions for count in counts), counts
    # However the turns fall, each instruction is seen by every counter.  A
    # fixed counter may be one more.
    assert sum(counts) / instructions in (events - 2, events - 1)


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_32_cpus(guest):
    guest.build_workload()
    # Two at a time: on a small host, 32 busy vCPUs mostly wait for each other's
    # spinlocks.  For the same reason, a soft lockup here is the host's doing.
    output = guest.run(
        "for cpu in $(seq 0 31); do taskset -c $cpu ./workload count plain "
        f"$((100000 + cpu)) {INSTRUCTIONS}:u >$cpu &\n"
        "[ $((cpu % 2)) = 0 ] || wait; done; nproc",
        "--smp", 32, "--append", "nosoftlockup")
    assert output == "32\n"
    assert [int(guest.read(str(cpu))) for cpu in range(32)] == [
        5 * (100000 + cpu) for cpu in range(32)]


@pytest.mark.on(named("pentium3"))
@pytest.mark.slow
def test_p6_counts_without_an_apic(guest):
    guest.build_spin(1000)
    guest.run("perf stat -x, -o out -e instructions:u ./spin",
              "--set", "apic=off")
    assert "no hardware sampling interrupt" in guest.read("dmesg")
    assert guest.stat("out") == {"instructions:u": 5004}


@pytest.mark.slow(but=["pentium3"])
def test_counts_pass_32_bits(guest):
    """P6 must take an interrupt for each 2^31 events to get there."""
    guest.build_spin(900_000_000)
    guest.run("perf stat -x, -o out -e instructions:u ./spin")
    assert guest.stat("out") == {"instructions:u": 4_500_000_004}


@pytest.mark.on(named("skylake", "epyc"))
def test_named_events(guest):
    name = {"skylake": "br_inst_retired.conditional",
            "epyc": "ex_ret_cond"}[guest.machine.name]
    guest.build_spin(1000)
    guest.run(f"perf stat -x, -o out -e {name}:u ./spin")
    assert guest.stat("out") == {f"{name}:u": 1000}


@pytest.mark.on(having("halt"))
@pytest.mark.slow
def test_clock_cycles_follow_time_and_stop_in_halt(guest):
    """Under -icount the guest's time does not depend on the host's speed."""
    guest.build_spin(40_000_000)
    # In this order, as a Pentium 4's second event for cycles ignores ":u".
    guest.run("perf stat -x, -o busy -e cycles:u,cycles,task-clock ./spin\n"
              "perf stat -x, -o idle -a -e cycles,cpu-clock sleep 2",
              "--set", "vpmu-cycles=clock", "--set", "vpmu-hz=1000000",
              *WAYS_TO_RUN["icount"])
    # At 1 MHz, a millisecond is 1000 cycles.
    busy, idle = guest.stat("busy"), guest.stat("idle")
    assert busy["cycles"] / 1000 == pytest.approx(float(busy["task-clock"]),
                                                  rel=0.1)
    assert busy["cycles"] / 2 < busy["cycles:u"] < busy["cycles"]
    assert idle["cycles"] / 1000 < float(idle["cpu-clock"]) / 2
