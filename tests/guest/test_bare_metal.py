# SPDX-License-Identifier: GPL-2.0-or-later
"""Traps, rings and the exact place of an interrupt, with no kernel."""

import re
import subprocess

import pytest

from harness import LIMIT, bare_line, built, compile_for, parse


def rounds(kernel, user=0):
    return [100 * user, 100 * kernel, 100 * (user + kernel)]


# Read off programs/x86/bare.S.  Each round has the loop's own two.
EXPECTED = {
    # RET, two XORs, MOV and the WRMSR that stops; not the one that starts.
    "nothing": [5],
    "between_reads": [7],
    "undefined": rounds(2 + 2 + 2),
    "divide": rounds(2 + 2 + 2),
    "software_interrupt": rounds(1 + 1 + 2),
    "absent_gate": rounds(0 + 3 + 2),
    "into_mid_block": rounds(4 + 1 + 2),
    "device": rounds(3 + 2),
    "single_step": rounds(7 + 4 + 2),
    "halt": rounds(4 + 2 + 2),
    "bad_rdpmc": rounds(1 + 3 + 2),
    "user_calls": rounds(1, user=2 + 2),
    "user_rdpmc_denied": rounds(3, user=1 + 2),
    "user_rdpmc_allowed": rounds(0, user=2 + 2),
    "watchpoint": rounds(3 + 1 + 2),
    # For each period: the offset in bytes at which the interrupt is taken.
    "nmi": list(range(1, 41)),
    "vector": list(range(1, 41)),
    "branch": list(range(4, 41, 4)),
    "miss": list(range(6, 70, 7)),
    "shadow": [2, 2],
    "wake": [1],
    "trap": [0],
    "done": [],
}


def compile_bare(directory, name, *sources):
    compile_for("i386", directory / name, "-static", "-nostdlib",
                "-ffreestanding", "-fno-pie", "-no-pie", "-mgeneral-regs-only",
                "-Wl,-N,-Ttext=0x100000,--build-id=none,"
                "--no-warn-rwx-segments",
                *(sources or [f"x86/{name}.S", f"x86/{name}.c"]))
    return directory / name


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return compile_bare(tmp_path_factory.mktemp("bare"), "bare")


def boot(qemu, kernel, *options):
    return subprocess.run(bare_line(qemu, kernel, *options), text=True,
                          stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=LIMIT).stdout


@pytest.mark.parametrize("cpu", ["pentium3", "athlon", "Nehalem"])
@pytest.mark.parametrize("way", ["-smp 1", "-smp 2", "-icount 0",
                                 "-accel tcg,one-insn-per-tb=on"])
def test_counting_rules(bare, cpu, way):
    output = boot(built("qemu", "x86_64")["qemu"], bare,
                  "-cpu", f"{cpu},vpmu=on", *way.split())
    assert parse(output) == EXPECTED


@pytest.mark.parametrize("cpu", ["pentium3", "pentium4", "Nehalem", "athlon"])
def test_the_logic_of_hwpmc(tmp_path, cpu):
    """programs/x86/driver.c runs 2 * 100000 + 1 instructions, twice."""
    output = boot(built("qemu", "x86_64")["qemu"],
                  compile_bare(tmp_path, "driver"), "-cpu", f"{cpu},vpmu=on",
                  "-append", "count sample")
    assert parse(output) == {"clean": [1], "count": [200001],
                             "sample": [200001 // 10007, 0], "done": []}


@pytest.mark.parametrize("options", [
    "-cpu pentium4,vpmu=on -smp 2,threads=2",
    "-cpu EPYC,vpmu=on -smp 1,maxcpus=2 -device EPYC-x86_64-cpu,socket-id=0,"
    "core-id=1,thread-id=0,vpmu-cycles=clock"])
def test_rdmsr_may_interrupt_or_read_the_clock_under_icount(tmp_path, options):
    kernel = compile_bare(tmp_path, "pair", "x86/pair.S",
                          *["-DPENTIUM4"] * ("pentium4" in options))
    result = subprocess.run(
        bare_line(built("qemu", "x86_64")["qemu"], kernel, "-icount", "0",
                  *options.split()), stdin=subprocess.DEVNULL, text=True,
        capture_output=True, timeout=LIMIT)
    assert (result.returncode, re.findall(".*(?:fatal|icount).*", result.stderr)
            ) == (1, [])


@pytest.mark.slow
def test_vpmu_off_changes_no_generated_code(tmp_path):
    """Compare the firmware's ops, up to its complaint of nothing to boot."""
    stock = built("stock", "x86_64")

    def generated(qemu, cpu):
        log = tmp_path / "log"
        subprocess.run(
            [qemu, "-L", stock["firmware"], "-nodefaults", "-display", "none",
             "-cpu", cpu, "-icount", "0,sleep=off", "-rtc",
             "base=2020-01-01,clock=vm", "-boot", "reboot-timeout=0",
             "-no-reboot", "-d", "op_opt", "-D", log], check=True,
            timeout=LIMIT)
        # Host addresses differ, and the numbers of temporaries may.
        blocks = re.sub(r"\$0x[0-9a-f]{11,12}\b|\b(tmp|loc)\d+|pref=\S+", "",
                        log.read_text())
        return {re.sub(" +", " ", block) for block in blocks.split("\n\n")}

    ours = built("qemu", "x86_64")["qemu"]
    expected = generated(stock["qemu"], "Nehalem")
    assert len(expected) > 1000
    assert generated(ours, "Nehalem") == expected
    assert any("pmu_lookup_tb_ptr" in block
               for block in generated(ours, "Nehalem,vpmu=on"))
