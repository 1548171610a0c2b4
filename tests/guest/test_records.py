# SPDX-License-Identifier: GPL-2.0-or-later
"""vpmu run --record, and vpmu replay."""

import lzma
import re
import subprocess

import pytest

from harness import LIMIT, TOP, VPMU, launch
from machines import MACHINES, VARIANTS, named
from samples import overflows

OFFERED = MACHINES + [m for m in VARIANTS if not m.cpu and not m.extra]
KEPT = sorted((TOP / "tests/fixtures/records").glob("*.xz"))
ROUNDS, PERIOD = 200_000, 10007

# A counter that is two short of its overflow.
SMALL = """vpmu-record 1
machine nehalem
cpu Westmere
set vpmu-counter-bits=40
0 write LVTPC 0x400
0 write IA32_PMC0 -2
0 write IA32_PERFEVTSEL0 0x5100c0
0 count user instructions=1 kernel instructions=5
0 read IA32_PMC0 0xffffffffff
0 count user instructions=1
0 interrupt
0 read IA32_PERF_GLOBAL_STATUS 1
0 write msr:0x18a 0 fault
"""
SMALL_TAP = """TAP version 13
ok 1 - line 9: 0 read ia32_pmc0 0xffffffffff
ok 2 - line 11: 0 interrupt
ok 3 - line 12: 0 read ia32_perf_global_status 1
ok 4 - line 13: 0 write msr:0x18a 0 fault
ok 5 - the end: no other interrupt
1..5
"""


@pytest.fixture
def replay(tmp_path):
    def run(text, *options):
        path = tmp_path / "a record"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return launch("replay", *options, path.name, cwd=tmp_path)
    return run


def check_replays(replay, text):
    """Every read and interrupt is a test, and one that is changed fails."""
    lines = text.splitlines()
    reads = [n for n, line in enumerate(lines)
             if re.fullmatch(r"\w+ read \S+ 0x\w+", line)]
    interrupts = [n for n, line in enumerate(lines)
                  if re.fullmatch(r"\d+ (interrupt|lost)", line)]
    result = replay(text)
    assert result.returncode == 0, result.stdout[-300:] + result.stderr
    assert result.stdout.endswith(f"\n1..{len(reads + interrupts) + 1}\n")

    at = reads[len(reads) // 2]
    *words, value = lines[at].split()
    wrong = " ".join([*words, hex(int(value, 16) ^ 1)])
    result = replay("\n".join([*lines[:at], wrong, *lines[at + 1:]]))
    assert result.returncode == 1
    assert re.search(f"\nnot ok \\d+ - line {at + 1}: .*\n"
                     f"# the read gives {value}\n1..", result.stdout)
    for at in interrupts[-1:]:
        result = replay("\n".join(lines[:at] + lines[at + 1:]))
        assert result.returncode == 1
        assert "an interrupt that has no line" in result.stdout
    return len(interrupts)


@pytest.mark.on(OFFERED)
@pytest.mark.slow(but=["nehalem"])
def test_perf_replays(guest, replay):
    guest.build_spin(ROUNDS)
    # Linux cannot multiplex the Pentium 4's counters.
    detail = "" if guest.machine.name == "pentium4" else "-d"
    guest.run("perf record -q -g -o /run/data sh -c './spin & ./spin; wait'\n"
              f"perf record -q -e instructions:u -c {PERIOD} -o /run/data "
              f"./spin\nperf stat {detail} -o /dev/null ./spin",
              "--smp", guest.machine.cpus, "--record", "record")
    text = guest.read("record")
    assert check_replays(replay, text) > len(overflows(ROUNDS, PERIOD))
    assert set(re.findall(r"(?m)^(\d+) write", text)) == {
        str(cpu) for cpu in range(guest.machine.cpus)}


@pytest.mark.on(named("power9", "mpc7450", "ultrasparc3"))
@pytest.mark.without_perf
def test_a_driver_replays_where_there_is_no_perf(guest, replay):
    guest.build_sampler(ROUNDS)
    guest.run(f"./sampler {PERIOD} ./spin", "--record", "record")
    assert (check_replays(replay, guest.read("record")) >=
            len(overflows(ROUNDS, PERIOD)))


@pytest.mark.slow
@pytest.mark.parametrize("machine_name, options, command", [
    ("nehalem", ["--smp", 2], "perf stat -a -e uncore/clockticks/,ref-cycles,"
     "uncore/event=0x2c,umask=0xf/ ls"),
    ("epyc", ["--smp", 2], "perf stat -a -e amd_l3/event=4,umask=0xff/ ls"),
    ("skylake", [], "perf record -b -o /run/data ls"),
    ("skylake", [], "perf record -e intel_bts// --per-thread -o /run/data ls"),
    ("skylake", [], "perf record -e branches:u -c 1 -o /run/data ls"),
    ("icelake", [], "perf mem record -c 101 -o /run/data ls"),
    ("zen4", [], "perf record -R -e ibs_op//,ibs_fetch// -o /run/data ls"),
    ("zen4", [], "perf record -b -o /run/data ls"),
    ("skylake", ["--set", "vpmu-skid=9", "--set", "vpmu-cycles=clock"],
     "perf record -o /run/data ls"),
    ("skylake", [], "perf record -e instructions -c 20000003 -o /run/data "
     "dd if=/dev/zero of=/dev/null bs=1 count=200000"),
    ("skylake", ["--repeatable"], "perf record -o /run/data ls"),
    ("epyc", ["--cpu", "EPYC,perfmon-v2=on"], "perf record -o /run/data ls"),
    ("neoverse-n1", ["--smp", 2],
     "perf record -m 4,4 -e arm_spe/jitter=1/ -c 4096 -o /run/data ls"),
    ("neoverse-n2", ["--distro", "trixie-backports", "--set", "vpmu-brbe=on"],
     "perf record -b -o /run/data ls"),
    ("neoverse-n2", [], "perf stat -a -e smmuv3_pmcg/tlb_miss/ "
     "-e smmuv3_pmcg/cycles/ dd if=/dev/vda of=/dev/null bs=1M count=1"),
    ("power10", [], "perf record -d -W -e r401e0 -c 1009 -o /run/data ls"),
    ("power9", [], "perf record -d -o /run/data ls"),
    ("dwc-pcie", [], "perf stat -a -e dwc_rootport/eventid=0x21/ "
     "-e dwc_rootport/eventid=0x70c,type=1,lane=0/ "
     "dd if=/dev/nvme0n1 of=/dev/null bs=1M count=4"),
])
def test_other_units_and_modes_replay(machine_name, options, command, replay,
                                      tmp_path):
    launch("run", machine_name, *options, "--record", "record", "--", "sh",
           "-c", command, cwd=tmp_path, check=True)
    check_replays(replay, (tmp_path / "record").read_text())


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_kept_records_replay(path, replay):
    check_replays(replay, lzma.decompress(path.read_bytes()).decode())


def test_another_model_fails_a_record(replay):
    text = lzma.decompress(
        (TOP / "tests/fixtures/records/skylake.xz").read_bytes()).decode()
    result = replay(text.replace("\nsmp ", "\nset vpmu-skid=1\nsmp "))
    assert result.returncode == 1 and "no interrupt has come" in result.stdout


@pytest.mark.parametrize("text", [
    SMALL, SMALL.upper(), SMALL.lower(), SMALL.rstrip(), "\ufeff" + SMALL,
    SMALL.replace("\n", "\r\n"), SMALL.replace("\n", "\r"),
    SMALL.replace(" ", " \t ").replace("\n", "  \n  "),
    SMALL.replace("\n", "# \u00e9 0 interrupt\n") + "\n\n# The end\n",
], ids=range(9))
def test_a_record_as_people_save_it(text, replay):
    result = replay(text)
    assert (result.returncode, result.stdout) == (0, SMALL_TAP), result.stderr


@pytest.mark.parametrize("old, new, line, cause", [
    ("record 1", "record 3", 1, "format is 3"),
    ("vpmu-record 1", "{", 1, "not a record"),
    ("nehalem", "nehalme", 2, "did you mean nehalem"),
    ("cpu Westmere", "smp 0", 3, "from 1 to"),
    ("bits=40", "bits", 4, "PROPERTY=VALUE"),
    ("LVTPC", "LVTCP", 5, "no register 'lvtcp'"),
    (" -2", " two", 6, "'two' is not a number"),
    (" 0x5100c0", "", 7, "'write' takes REGISTER VALUE"),
    ("kernel", "root", 8, "no level 'root'"),
    ("instructions=5", "insns=5", 8, "no event 'insns'"),
    ("=5", "=-5", 8, "must not be negative"),
    ("0 interrupt", "1 interrupt", 11, "no CPU 1"),
    ("0 interrupt", "0 nmi", 11, "not 'nmi'"),
    ("0 interrupt", "0\u00a0interrupt", 11, "not plain text"),
    ("0 interrupt", "0 count " * 9000, 11, "over 65536 characters"),
], ids=range(15))
def test_a_bad_line_is_named(old, new, line, cause, replay):
    result = replay(SMALL.replace(old, new))
    assert result.returncode == 125
    assert re.fullmatch(f"vpmu: a record:{line}: .*{cause}.*\n", result.stderr)


def test_a_truncated_record_never_passes(tmp_path, replay):
    launch("run", "nehalem", "--record", "record", "--", "perf", "stat", "-e",
           "instructions:u", "true", cwd=tmp_path, check=True)
    text = (tmp_path / "record").read_text()
    assert replay(text).returncode == 0
    lines = text.splitlines(keepends=True)
    for line_count in 4, 8, len(lines) // 2, len(lines) - 1:
        result = replay("".join(lines[:line_count]))
        assert result.returncode == 125 and "truncated" in result.stderr
    assert replay(text[:-2]).returncode == 125
    assert "nothing may follow" in replay(text + text).stderr


def test_utf16_is_refused(replay):
    result = replay(SMALL.encode("utf-16"))
    assert result.returncode == 125 and "UTF-8" in result.stderr


def test_replay_checks(replay):
    text = SMALL.replace("0x5100c0", "0x4100c0").replace("0 interrupt\n", "")
    reported, failed = replay(text, "--check"), replay(text, "--check=fail")
    assert (reported.returncode, failed.returncode) == (0, 123)
    assert re.search("# line 10: .*: breaks no-interrupt\n", reported.stdout)
    assert "not ok" not in reported.stdout
    assert "\nnot ok 2 - line 10: " in failed.stdout


def test_a_long_record_needs_no_more_memory(tmp_path):
    def peak_kib(rounds):
        (tmp_path / "long").write_text(SMALL + rounds * (
            "0 count kernel loads=1\n0 read IA32_PMC1 0\n"))
        process = subprocess.Popen([VPMU, "replay", tmp_path / "long"],
                                   stdout=subprocess.PIPE, text=True)
        peak = 0
        for line in process.stdout:
            if line.startswith(f"ok {rounds - 2000} "):
                with open(f"/proc/{process.pid}/task/{process.pid}/children"
                          ) as children:
                    for pid in process.pid, int(children.read()):
                        with open(f"/proc/{pid}/status") as status:
                            peak += int(re.search(r"VmHWM:\s*(\d+)",
                                                  status.read())[1])
        assert process.wait(LIMIT) == 0 and peak
        return peak

    assert peak_kib(20_000) < peak_kib(3000) + 2048


def test_a_record_that_cannot_be_written_fails_the_run(tmp_path):
    for path, cause in ("/dev/full", "No space"), ("no/file", "No such file"):
        result = launch("run", "nehalem", "--record", path, "--", "true",
                        cwd=tmp_path)
        assert result.returncode == 125 and cause in result.stderr
