# SPDX-License-Identifier: GPL-2.0-or-later
"""Inspecting and injecting through the monitor, and vpmu-check's rules."""

import re
from dataclasses import replace

import pytest

from harness import Qemu
from models import (INTEL, LVTPC, MODELS, Bench, check_armed, port_words,
                    smmu_words, stats)

CPU0 = {"cpu-index": 0}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=str)


@each_model
def test_inspect_and_inject(model, tmp_path):
    with Bench(model.words("vpmu-check=on"), tmp_path) as bench:
        bench.write(*model.arming)
        levels = bench.counter()["levels"]
        assert bench.user in levels and not {"kernel", "el1"} & set(levels)
        assert re.search(rf"instructions at {bench.user}.*; overflows in 3\b",
                         bench.monitor("info pmu"))
        check_armed(bench)
        assert ", interrupt pending" in bench.monitor("info pmu")
        totals = stats(bench)
        assert [totals[name] for name in (
            "instructions", "overflows", "interrupts", "dropped-interrupts")
        ] == [4, 1, 1, 0]
        assert re.search(r"instructions .*: 4\b",
                         bench.monitor("info stats vcpu * vpmu"))

        events = bench.command("query-pmu-events")
        assert {event["kind"] for event in events
                if event["event"] == "instructions"} == {"exact"}
        assert all(("code" in event) == (event["kind"] != "absent")
                   for event in events)
        assert "vpmu check" not in bench.output()


def test_an_interrupt_that_lvtpc_masks_is_lost(tmp_path):
    with Bench(MODELS["nehalem"].words(), tmp_path) as bench:
        bench.write(*INTEL, ("apic", 0x340, 0x10400))
        bench.inject(3)
        totals = stats(bench)
        assert [totals[name] for name in (
            "overflows", "interrupts", "lost-interrupts")] == [1, 0, 1]


def test_an_smmu_counter_shows_its_interrupt(tmp_path):
    def get_interrupt_flags():
        smmu, = bench.command("query-pmu-devices")
        return [counter["interrupts"] for counter in smmu["counters"]]

    with Bench(smmu_words(), tmp_path) as bench:
        bench.qtest("writel 0xc000c40 2")  # INTENSET0
        assert get_interrupt_flags() == [False] * 4
        bench.qtest("writel 0xc000e50 1")  # IRQ_CTRL
        assert get_interrupt_flags() == [False, True, False, False]


@pytest.mark.parametrize("cpu, slot_count", [("EPYC-Genoa", 6),
                                             ("EPYC-Turin", 8)])
def test_zen_5_is_not_taken_for_zen_4(cpu, slot_count, tmp_path):
    with Bench(replace(MODELS["zen"], cpu=cpu).words(), tmp_path) as bench:
        bench.write(("msr", 0xc0010200, 0x4100c1))  # ex_ret_ops
        assert f"{slot_count} slots each" in bench.pmu()["counters"][0]["event"]


def test_unmodelled_events_are_listed_once(tmp_path):
    with Bench(MODELS["power9"].words(), tmp_path) as bench:
        # A stopped counter keeps its unit; then PM_EXT_INT, twice.
        bench.write(("spr", 795, 0), ("spr", 798, 0xd << 48))
        assert bench.command("query-pmu-unmodelled") == []
        bench.write(*[("spr", 798, 0xf8 << 16)] * 2)
        assert bench.command("query-pmu-unmodelled") == [
            {"model": "power9", "code": 0x200f8}]


@each_model
def test_forced_overflow_dropped_then_delivered(model, tmp_path):
    for dropped in (1, 0):
        with Bench(model.words(), tmp_path) as bench:
            bench.write(*model.arming)
            bench.command("pmu-set-faults", **CPU0, **{"drop-next": dropped})
            bench.command("pmu-overflow", **CPU0,
                          counter=bench.counter()["index"])
            bench.inject(1)
            totals = stats(bench)
            assert (totals["dropped-interrupts"], totals["interrupts"]) == (
                dropped, 1 - dropped)


def take_nmi(bench):
    pending = int(bench.qtest("pmu-read 0 nmi 0"), 16)
    bench.write(("nmi", 0, 0), LVTPC)
    return pending


def test_skid_and_repeat(tmp_path):
    with Bench(MODELS["nehalem"].words(), tmp_path) as bench:
        bench.command("pmu-set-faults", **CPU0, skid=10, **{"repeat-next": 1})
        bench.write(*INTEL)
        seen = []
        for count in (3, 9, 1, 19999, 1, 100000):
            bench.inject(count)
            seen.append(take_nmi(bench))
        assert seen == [0, 0, 1, 0, 1, 0]


def test_a_seed_repeats_its_skids(tmp_path):
    def skids(seed):
        words = MODELS["k7"].words("vpmu-skid=7", f"vpmu-skid-seed={seed}")
        with Bench(words, tmp_path) as bench:
            for _ in range(20):
                bench.write(*MODELS["k7"].arming)
                bench.inject(3)
                for skid in range(9):
                    if take_nmi(bench):
                        break
                    bench.inject(1)
                yield skid

    first = list(skids(1))
    assert max(first) <= 7 and len(set(first)) > 3
    assert list(skids(1)) == first != list(skids(2))


@pytest.mark.parametrize("command, arguments, message", [
    ("pmu-overflow", {"cpu-index": 1, "counter": 0}, "there is no CPU 1"),
    ("pmu-overflow", CPU0 | {"counter": 2}, "counters are 0 to 1"),
    ("pmu-inject", CPU0 | {"event": "naps", "level": "user", "count": 1},
     "no event 'naps'"),
    ("pmu-inject", CPU0 | {"event": "loads", "level": "attic", "count": 1},
     "no level 'attic'"),
    ("query-pmu-events", {"cpu-index": 2**32}, "there is no CPU"),
    ("pmu-inject-pcie", {"id": "none", "event": 0, "count": 1}, "none"),
])
def test_bad_requests(tmp_path, command, arguments, message):
    with Bench(MODELS["p6"].words(), tmp_path) as bench:
        with pytest.raises(AssertionError, match=message):
            bench.command(command, **arguments)


def test_no_pmu(tmp_path):
    with Qemu(MODELS["p6"].words("vpmu=off"), tmp_path / "console") as qemu:
        assert qemu.command("query-pmu") == []
        assert qemu.command("query-pmu-events") == []
        assert qemu.command("query-stats", target="vcpu") == []
        for command in ("info pmu", "info pmu-events"):
            assert "add vpmu=on" in qemu.monitor(command)


def writes(*triples):
    return tuple("pmu-write 0 {} {} {}".format(*triple) for triple in triples)


def unacknowledged(name, level, *reads):
    arming = MODELS[name].arming
    overflow = (f"pmu-inject 0 instructions {level} 3",)
    return (name, writes(*arming) + overflow + reads + writes(arming[1]),
            overflow, "unacknowledged: ")


# A model, what is still right, the mistake, and its report.
MISTAKES = [
    ("power9", writes(("spr", 786, 1 << 42), ("spr", 786, 1)),
     writes(("spr", 786, 1 << 42 | 1)),
     "sdar-mode: MMCRA, value 0x40000000001"),
    ("p6", writes(("msr", 0x187, 0x4100c0)), ("pmu-read 0 msr 0xc2",),
     "p6-enable: MSR 0x187, value 0x4100c0"),
    ("nehalem", writes(("msr", 0xc1, 0x7fffffff), ("msr", 0xc1, -5)),
     writes(("msr", 0xc1, 0x80000000)),
     "sign-extension: MSR 0xc1, value 0x80000000"),
    ("skylake", writes(("msr", 0x38f, 0xf)), writes(("msr", 0x38f, 0x10)),
     "reserved-bits: MSR 0x38f, value 0x10"),
    ("ultra3", writes(("asr", 16, 0x944)), writes(("asr", 16, 1 << 20)),
     "reserved-bits: PCR, value 0x100000"),
    ("zen", writes(("msr", 0xc0010200, 0x4100c0)),
     writes(("msr", 0xc0010200, 0x410003)), "unmodelled-event: .*value 0x3"),
    ("pmuv3", writes(*MODELS["pmuv3"].arming),
     writes(("sysreg", 0x3ec0, 0x3ff)), "unmodelled-event: .*value 0x3ff"),
    unacknowledged("nehalem", "user", "pmu-read 0 msr 0x38e"),
    unacknowledged("pmuv3", "el0"),
    ("nehalem", writes(*INTEL, ("apic", 0x340, 0x10400)),
     ("pmu-inject 0 instructions user 3",),
     "masked-lvtpc: LVTPC, value 0x10400"),
]


@pytest.mark.parametrize("name, right, wrong, report", MISTAKES,
                         ids=[f"{m[0]}-{m[3].split(':')[0]}" for m in MISTAKES])
def test_check_reports_once(tmp_path, name, right, wrong, report):
    with Bench(MODELS[name].words("vpmu-check=on"), tmp_path) as bench:
        for line in right:
            bench.qtest(line)
        assert "vpmu check" not in bench.output()
        for line in wrong + right + wrong:
            bench.qtest(line)
        assert len(re.findall(rf"vpmu check: {report}.*, cpu 0, pc 0x\w+: \w",
                              bench.output())) == 1, bench.output()
    with Bench(MODELS[name].words(), tmp_path) as bench:
        for line in right + wrong:
            bench.qtest(line)
        assert "vpmu check" not in bench.output()


def test_check_reports_a_saturated_port(tmp_path):
    with Bench(port_words("time-counter-bits=8", "check=on"),
               tmp_path) as bench:
        des = bench.find_des()
        bench.qtest("writel", des + 0x10, 0x21000001)
        for count, reports in (255, 0), (1, 1), (1, 1):
            bench.command("pmu-inject-pcie", id="dwc", event=0x21, count=count)
            assert bench.readl(des + 0x14) == 255
            assert bench.output().count("vpmu check: saturated") == reports
