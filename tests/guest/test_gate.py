# SPDX-License-Identifier: GPL-2.0-or-later
"""vpmu gate, vpmu perf, and profiles that outlast their guest."""

import json
import os
import re
import shutil
import xml.etree.ElementTree
from bisect import bisect

import pytest

from harness import LIMIT, QUICK, TOP, compile_for, launch
from machines import named
from samples import overflows

KEPT = TOP / "tests/fixtures/baseline-1.json"
ROUNDS = 2_000_000
USUAL = ["./gated", ROUNDS, 0, 1 << 18]


def build_gated(guest):
    compile_for(guest.machine.arch, guest.directory / "gated", "-static",
                "gated.c")


def gate(guest, command, *options, **more):
    return launch("gate", guest.machine.name, "--timeout", LIMIT - 10,
                  "--baseline", "base line", *options, "--", *command,
                  cwd=guest.directory, **more)


def counts(result):
    return dict(re.findall(r"(?m)^(\S+) +\d+ +(\d+) ", result.stdout))


def grown(result, event):
    return re.findall(r"(?m)^ +\+(\d+)  (.*)$", result.stdout.split(
        f"Functions with more {event},")[1].split("\n\n")[0])


@pytest.mark.on(named("skylake", "pentium3", "cortex-a57", "power9", "mpc7450",
                      "ultrasparc3", "riscv64"))
@pytest.mark.slow
def test_two_percent_fails_and_names_the_function(guest):
    event = ["--event", "instructions:u"]
    build_gated(guest)
    first = gate(guest, USUAL, *event)
    assert first.returncode == 0, first.stderr
    baseline = guest.read("base line")
    total = json.loads(baseline)["counts"]["instructions:u"]

    slower = ["./gated", ROUNDS, ROUNDS // 50, 1 << 18]
    result = gate(guest, slower, "--flame-graph", "flames.svg")
    assert result.returncode == 1, result.stderr
    rise = int(counts(result)["instructions:u"]) - total
    assert rise == pytest.approx(total / 50, rel=0.1)
    (amount, name), = grown(result, "instructions:u")
    assert name == "varying" and int(amount) == pytest.approx(rise, rel=0.1)
    picture = guest.read("flames.svg")
    xml.etree.ElementTree.fromstring(picture)
    assert re.search(r"<title>varying \(.*; \+[12]\.\d+%\)", picture)
    assert "<title>main (" in picture

    assert gate(guest, slower, "--tolerance", "2.5%").returncode == 0
    assert guest.read("base line") == baseline


@pytest.mark.on(named("skylake"))
@pytest.mark.parametrize("command, status, cause", [
    (USUAL + ["crash"], 139, "Segmentation fault"),
    (["sh", "-c", "exit 3"], 3, "status 3"),
    (["./missing"], 127, "cannot run './missing'"),
], ids=["crash", "failure", "missing"])
def test_a_command_that_fails_writes_no_baseline(guest, command, status, cause):
    build_gated(guest)
    result = gate(guest, command)
    assert result.returncode == status and cause in result.stderr
    assert not (guest.directory / "base line").exists()


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_a_longer_copy_and_a_crash_fail(guest):
    build_gated(guest)
    assert gate(guest, USUAL).returncode == 0
    assert gate(guest, USUAL + ["crash"]).returncode == 139
    longer = ["./gated", ROUNDS, 0, 32 << 18]
    result = gate(guest, longer)
    assert result.returncode == 1
    assert re.search("mem(cpy|move)", grown(result, "cycles:u")[0][1])
    assert gate(guest, longer, "--update").returncode == 0
    assert gate(guest, longer).returncode == 0
    assert gate(guest, USUAL).returncode == 0


@pytest.mark.on(named("skylake"))
@pytest.mark.parametrize("command", [
    USUAL, pytest.param(
        ["/usr/bin/python3", "-B", "-c",
         "import random; print(len({str(random.random()) "
         "for _ in range(5000)}))"], marks=pytest.mark.slow)],
    ids=["C", "Python"])
def test_every_run_has_one_value(guest, command):
    build_gated(guest)
    shutil.copy(KEPT, guest.directory / "base line")
    results = [gate(guest, command, "--tolerance", "1e9")
               for _ in range(2 if QUICK else 10)]
    assert list(counts(results[0])) == ["instructions:u", "cycles:u"]
    assert {(result.returncode, result.stdout) for result in results} == {
        (0, results[0].stdout)}


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_each_run_gets_the_input_and_one_is_heard(guest):
    result = gate(guest, ["sh", "-c", "tee -a seen"], input="some text\n")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("some text") == 1
    assert guest.read("seen") == 3 * "some text\n"


@pytest.mark.on(named("skylake"))
@pytest.mark.parametrize("old, new, options, cause", [
    ('"skylake"', '"epyc"', [], "is for 'epyc', and not for 'skylake'"),
    ("", "", ["--set", "vpmu-cycles=penalties"], "not for 'skylake --set"),
    ('baseline" : 1', 'baseline" : 2', [], "its format is 2"),
    ('"vpmu-baseline"', '"other"', ["--update"], 'baseline" is missing'),
    ('"stacks"', "<<<<<<< HEAD", ["--update"], "base line:8:"),
    ('"cycles:u" : ', '"cycles:u" : -', [], "must be a whole number"),
    ("", "", ["--event", "branches:u"], "has no 'branches:u'"),
    ("", "", ["--tolerance", "1,5"], "a percentage"),
    ("", "", ["--flame-graph", "base line"], "a file each"),
    ("", "", ["--update=false"], "--update takes no value"),
    ('"cycles:u"', '"instructions:u"', [], 'line:6: duplicate key "instr'),
    ('    "cycles:u"', '=======\n"cycles:u"', [], "line:6: a merge conflict"),
    ('"cycles:u" : ', '"cycles:u" : 0', [], "base line:6: parse error"),
    ('"cycles:u" : ', '"cycles:u" : ' + "9" * 20, [], "integer overflow"),
    ('"skylake"', "[" * 100000, [], "base line:3: nesting exceeds"),
], ids=range(15))
def test_a_baseline_that_does_not_fit_is_refused(guest, old, new, options,
                                                 cause):
    text = KEPT.read_text().replace(old, new, 1)
    (guest.directory / "base line").write_text(text)
    result = gate(guest, ["true"], *options)
    assert result.returncode == 125 and cause in result.stderr
    assert guest.read("base line") == text


def write_baseline(guest, counts):
    (guest.directory / "base line").write_text(json.dumps({
        "vpmu-baseline": 1, "machine": guest.machine.name, "counts": counts}))


@pytest.mark.on(named("nehalem", "pentium4", "power9", "ultrasparc3",
                      "cortex-a57"))
@pytest.mark.slow(but=["nehalem"])
def test_more_events_than_counters_are_exact(guest):
    """Each spelling of an event needs a counter, and must give one count."""
    spellings = [f"{event}:{modifiers}"
                 for event in ("branches", "instructions")
                 for modifiers in ("u", "uGH", "uHG", "GHu", "HGu")
                 if event not in guest.machine.lacks]
    guest.build_spin(ROUNDS)
    results = []
    for events in spellings[:1], spellings[-1:], spellings:
        write_baseline(guest, dict.fromkeys(events, 10**12))
        result = gate(guest, ["./spin"])
        assert result.returncode == 0, result.stderr
        results.append(counts(result))
    assert list(results[2]) == spellings
    assert {(event.split(":")[0], count)
            for event, count in results[2].items()} == {
        (event.split(":")[0], count)
        for event, count in (results[0] | results[1]).items()}


@pytest.mark.on(named("skylake", "epyc"))
def test_an_event_that_counts_only_0_is_refused(guest):
    event = {"skylake": "cpu_clk_unhalted.ring0_trans",
             "epyc": "stalled-cycles-frontend"}[guest.machine.name]
    result = gate(guest, ["true"], "--event", "instructions:u", "--event",
                  event)
    assert result.returncode == 125
    assert f"cannot gate on '{event}'" in result.stderr
    assert not (guest.directory / "base line").exists()


@pytest.mark.on(named("skylake"))
def test_a_missing_baseline_fails_in_ci(guest):
    options = {"env": os.environ | {"CI": "true"}}
    event = "--event", "major-faults"
    result = gate(guest, ["true"], *event, **options)
    assert result.returncode == 125 and "does not exist" in result.stderr
    assert gate(guest, ["true"], *event, "--update", **options).returncode == 0
    assert gate(guest, ["true"], **options).returncode == 0


@pytest.mark.on(named("skylake"))
def test_a_large_decrease_is_shown_and_questioned(guest):
    for options in [], ["--update"]:
        write_baseline(guest, {"major-faults": 1000000})
        result = gate(guest, ["true"], *options)
        assert result.returncode == 0
        assert re.search(r"major-faults +1000000 +\d+ +-(100|99)\.\d\d%",
                         result.stdout)
        assert "may have stopped working" in result.stderr


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_a_baseline_as_windows_saves_it(guest):
    (guest.directory / "base line").write_bytes(
        b"\xef\xbb\xbf" + KEPT.read_bytes().replace(b"\n", b"\r\n"))
    assert gate(guest, ["true"]).returncode == 0


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_an_event_that_perf_refuses(guest):
    result = gate(guest, ["true"], "--event", "no-such-event")
    assert result.returncode == 125 and "perf failed" in result.stderr


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_one_region_as_the_guide_counts_it(guest):
    guide = (TOP / "docs/guides/perf-in-ci.md").read_text()
    function, calls, script = re.search(
        r"(?s)(static void send_perf_command.*?)\.\.\.(.*?\n)\n"
        r".*? sh -c '(.*?)'", guide).groups()
    (guest.directory / "region.c").write_text(f"""
        #include <string.h>
        #include <unistd.h>
        {function}
        static void work(void)
        {{
            asm volatile("mov $100000, %%ecx; 1: dec %%ecx; jnz 1b" ::: "ecx");
        }}
        int main(void) {{ work(); {calls} work(); return 0; }}""")
    compile_for("x86_64", guest.directory / "benchmark", "-static",
                guest.directory / "region.c")
    output = guest.run(f"{script} 2>&1", "--repeatable")
    count = int(re.search(r"(\d+) +instructions:u", output)[1])
    assert 200_000 < count < 200_100


def host_perf(guest, *arguments):
    result = launch("perf", *arguments, cwd=guest.directory)
    assert result.returncode == 0, result.stderr
    return result.stdout


def check_kernel_names(guest):
    """Each sample has a name of the last symbol at or before its address."""
    names = {}
    for address, kind, name, *_ in map(str.split,
                                       guest.read("kallsyms").splitlines()):
        if kind in "tTwW":
            names.setdefault(int(address, 16), set()).add(name)
    starts = sorted(names)
    samples = re.findall(r"([0-9a-f]+) (\S+) \(\[kernel.kallsyms\]\)",
                         host_perf(guest, "script", "-F", "ip,sym,dso"))
    assert samples
    for address, name in samples:
        assert name in names[starts[bisect(starts, int(address, 16)) - 1]]


@pytest.mark.on(named("nehalem", "pentium3", "cortex-a57", "power9", "mpc7450",
                      "ultrasparc3", "riscv64"))
@pytest.mark.slow(but=["nehalem"])
def test_the_host_names_a_guests_functions(guest):
    """The program is gone by then, and so is the guest."""
    guest.build_spin(ROUNDS)
    guest.run("perf record -q -e instructions -c 10007 ./spin; rm spin\n"
              "cat /proc/kallsyms >kallsyms")
    report = host_perf(guest, "report", "--stdio", "--sort", "dso,sym")
    assert re.search(r"% +spin +\[\.\] step3\n", report)
    assert re.search(r"% +\[kernel.kallsyms\] +\[k\] [a-z_]\w+\n", report)
    assert "[k] 0x" not in report
    check_kernel_names(guest)


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
@pytest.mark.parametrize("option", ["--no-buildid", "--no-buildid-cache"])
def test_an_unknown_kernel_gets_no_names(guest, option, tmp_path_factory):
    guest.run(f"perf record -q {option} -e instructions:k -c 10007 true")
    report = host_perf(guest, "--buildid-dir", tmp_path_factory.mktemp("empty"),
                       "report", "--stdio", "--sort", "sym")
    assert set(re.findall(r"\[k\] (..)", report)) == {"0x"}


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_the_host_reads_linux_7s_file(guest):
    guest.build_spin(ROUNDS)
    guest.run("perf record -q ./spin; cat /proc/kallsyms >kallsyms",
              "--distro", "trixie-backports")
    assert "step3" in host_perf(guest, "report", "--stdio")
    check_kernel_names(guest)


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_the_host_runs_a_script(guest):
    guest.build_spin(ROUNDS)
    guest.run("perf record -q -e instructions:u -c 100003 ./spin")
    (guest.directory / "each.py").write_text(
        "def process_event(sample):\n    print(sample['symbol'])\n")
    assert len(host_perf(guest, "script", "-s", "each.py").split()) == len(
        overflows(ROUNDS, 100003))


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--repeatable"]], ids=str)
def test_diff_in_a_later_run_has_the_old_programs_names(guest, options):
    record = "perf record -q -e instructions:u -c 10007 -o"
    build_gated(guest)
    guest.run(f"{record} old ./gated {ROUNDS} 0 0", *options)
    compile_for(guest.machine.arch, guest.directory / "gated", "-static",
                "-Dsteady=renamed", "-falign-functions=4096", "gated.c")
    diff = guest.run(f"{record} new ./gated {ROUNDS} 0 0; perf diff old new")
    assert re.search(r"(?m)^ +(99|100)\.\d+% +gated +\[\.\] steady$", diff)


@pytest.mark.on(named("nehalem"))
def test_a_short_command_loses_no_sample(guest):
    """Its samples overflow perf's buffer within one time slice."""
    build_gated(guest)
    first = gate(guest, ["./gated", 100_000, 0, 0], "--event", "instructions:u")
    assert first.stderr == "vpmu: wrote the baseline 'base line'\n"
    result = gate(guest, ["./gated", 100_000, 10_000, 0])
    assert grown(result, "instructions:u")[0][1] == "varying"


@pytest.mark.on(named("nehalem", "pentium3", "cortex-a57"))
@pytest.mark.slow(but=["nehalem"])
@pytest.mark.parametrize("cpus", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_dwarf_call_graphs_keep_their_samples(guest, cpus):
    guest.build_spin(4 * ROUNDS)
    guest.run("perf record -q --call-graph dwarf -e instructions:u -c 10007 "
              "./spin", "--smp", cpus)
    stats = host_perf(guest, "report", "--stats")
    assert "LOST" not in stats
    # A task that moves leaves part of a period behind.
    assert 0 <= len(overflows(4 * ROUNDS, 10007)) - int(
        re.search(r"SAMPLE events: +(\d+)", stats)[1]) < cpus
