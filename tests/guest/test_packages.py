# SPDX-License-Identifier: GPL-2.0-or-later
"""--package"""

import os
import re

import pytest

from harness import compile_for, launch
from machines import named

pytestmark = pytest.mark.on(named("nehalem"))


@pytest.mark.slow
def test_a_package_is_in_the_guest_only(guest):
    """On x86-64 the host's own programs run beside it."""
    assert guest.run("hello; /usr/bin/python3 -c 'print(6 * 7)'",
                     "--package", "hello") == "Hello, world!\n42\n"
    assert guest.run("command -v hello || :").strip() == (
        "/usr/bin/hello" if os.path.exists("/usr/bin/hello") else "")


@pytest.mark.on(named("cortex-a57", "pentium3", "power9", "riscv64"))
@pytest.mark.slow
def test_python_on_other_architectures(guest):
    if "the mirror lacks" in launch(
            "run", *guest.machine.options, "--package", "python3", "--package",
            "mawk", "--", "true").stderr:
        pytest.skip(f"the mirror lacks {guest.machine.arch}'s packages")
    (guest.directory / "own.c").write_text("int main(void) { return 0; }\n")
    compile_for(guest.machine.arch, guest.directory / "own",
                guest.directory / "own.c")
    output = guest.run(
        "/bin/sh -c ./own; perf stat -x, -o out python3 -c pass\n"
        "python3 -c 'import platform; print(platform.machine())'\n"
        "readlink /usr/bin/awk", "--package", "python3", "--package", "mawk")
    assert output.split() == [
        {"arm64": "aarch64", "i386": "i686", "ppc64le": "ppc64le",
         "riscv64": "riscv64"}[
            guest.machine.arch], "/usr/bin/mawk"]
    assert guest.stat("out")["instructions"] > 10**6


@pytest.mark.slow
def test_bpftrace_and_perf_trace(guest):
    guest.build_spin(1_600_000)
    output = guest.run(
        "bpftrace -e 'hardware:instructions:1000000 "
        "/comm == \"spin\" && reg(\"ip\") >> 63 == 0/ { @n = count(); }' "
        "-c ./spin\n"
        "perf trace -e exit,exit_group ./spin 2>&1", "--package", "bpftrace")
    assert "@n: 8\n" in output
    assert re.search(r"spin/\d+ exit", output)


@pytest.mark.parametrize("name, package, message", [
    ("nehalem", "no-such-thing", "has no package 'no-such-thing' for amd64"),
    ("nehalem", "?essential", "is not the name of a Debian package"),
    pytest.param("ultrasparc3", "hello", "the mirror has no sparc64 packages",
                 marks=pytest.mark.slow)])
def test_mistakes(machine, name, package, message):
    result = launch("run", name, "--package", package, "--", "true")
    assert result.returncode == 125
    assert message in result.stderr.splitlines()[-2]
