# SPDX-License-Identifier: GPL-2.0-or-later
"""Sampling programs/FAMILY/spin.S, and where its text says samples fall."""

import re

from harness import symbols_of

SWITCH = "PERF_RECORD_SWITCH"

# perf names no symbol of the kernel's for an event of user mode.
KERNEL = "[unknown]"

# The two commands, for the samples and the context switches between them.
RECORD = "perf record -q --switch-events"
SHOW = "perf script --show-switch-events -F ip,sym"


def record(event, period, output):
    return (f"{RECORD} -e {event} -c {period} -o /run/data ./spin\n"
            f"{SHOW} -i /run/data >{output}\n")


def places(text):
    """From the output of SHOW: a symbol for each sample, or SWITCH."""
    return [SWITCH if SWITCH in line else line.split()[1]
            for line in text.splitlines()]


def symbols(text):
    return [place for place in places(text) if place != SWITCH]


def named_after(machine, rounds, retired):
    """A sample names the instruction that overflowed, or the next."""
    index = retired - 1 - machine.samples_cause
    if index < 5 * rounds:
        return f"step{index % 5}"
    return f"exit{index - 5 * rounds}"


def overflows(rounds, period):
    return range(period, 1 + 5 * rounds + 3 + 1, period)


def predicted_samples(machine, rounds, period):
    return [named_after(machine, rounds, retired)
            for retired in overflows(rounds, period)]


def check_samples(machine, seen, rounds, period, skid=0):
    """
    `seen` is from places().  When Linux switches a task back in, it rounds
    what is left of the period up to the machine's shortest.  That can delay
    the next sample, but no later one.  A skid ends in the kernel if a timer
    interrupts it, which is rare.
    """
    samples = [(place, before == SWITCH)
               for before, place in zip([None] + seen, seen) if place != SWITCH]
    due = overflows(rounds, period)
    assert len(samples) == len(due)
    assert sum(switched for _, switched in samples) < len(samples) / 2

    assert seen.count(KERNEL) < len(samples) / 10

    wrong = []
    for retired, (place, switched) in zip(due, samples):
        allowed = {named_after(machine, rounds, retired + skid + late) for late
                   in range(machine.shortest_period if switched else 1)}
        if place not in allowed and not (skid and place == KERNEL):
            wrong.append((retired, place, allowed))
    assert wrong == []


def check_sampler(guest, output, rounds, period):
    """The same, and the count, for what programs/sampler.c printed."""
    count, *lines = output.splitlines()
    names = {f"{address:x}": name for name, address in
             symbols_of(guest.directory / "spin").items()}
    assert int(count) == 1 + 5 * rounds + 3
    check_samples(guest.machine, [names.get(line, line) for line in lines],
                  rounds, period)


def check_records(text, samples, chain, *depths):
    """
    Each sample has the last few branches of the chain, the newest first.
    Linux wipes them at a context switch, so the next sample may have fewer.
    """
    lines = text.splitlines()
    assert sum(SWITCH not in line for line in lines) == samples
    lengths = []
    for before, line in zip([""] + lines, lines):
        if SWITCH in line or (SWITCH in before and not line.strip()):
            continue
        records = re.findall(r"(\w+)\+0x0/(\w+)\+0x0/[PM]/", line)[::-1]
        start = chain.index(records[0])
        assert records == (chain * 40)[start:start + len(line.split())], line
        lengths += [len(records)] * (SWITCH not in before)
    assert len(lengths) > samples / 2
    # The IRET of a timer's interrupt takes an entry, which Linux drops.
    assert [n for n in lengths if n not in depths] in ([], [min(depths) - 1])
