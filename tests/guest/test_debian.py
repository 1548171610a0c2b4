# SPDX-License-Identifier: GPL-2.0-or-later
"""What Debian's own kernel and perf bring, under perf's defaults."""

import re
import subprocess

import pytest

from harness import built, compile_for
from machines import named

pytestmark = pytest.mark.on(named("nehalem", "pentium3", "cortex-a57"))
on_x86_64 = pytest.mark.on(named("nehalem"))

PROGRAM = """
#include <stdio.h>
#include <unistd.h>
__attribute__((noipa)) void called(void) { getppid(); }
__attribute__((noipa)) void hot(void)
{
    for (volatile int i = 0; i < 20000000; i++) {}
}
int main(void)
{
    for (int i = 0; i < 123; i++) called();
    hot();
    return puts("done") < 0;
}
"""

MODULE = """
#include <linux/module.h>
static int __init start(void) { pr_info("mine: %d\\n", 6 * 7); return 0; }
module_init(start);
MODULE_LICENSE("GPL");
"""


def build_program(guest):
    (guest.directory / "program.c").write_text(PROGRAM)
    compile_for(guest.machine.arch, guest.directory / "program", "-g",
                guest.directory / "program.c")


@pytest.mark.slow(but=["nehalem"])
def test_annotate_a_dynamic_program(guest):
    build_program(guest)
    output = guest.run("perf record -q ./program\nperf annotate --stdio")
    listing = output.split("<hot>:")[1].split("Percent |")[0]
    shares = re.findall(r"(?m)^ +(\d+\.\d+) +: +[0-9a-f]+:", listing)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.5)


@on_x86_64
def test_tracepoints_probes_and_cgroups(guest):
    build_program(guest)
    guest.build_spin(1000)
    guest.run("""
        perf probe -q -x ./program called
        perf stat -x, -o out -e syscalls:sys_enter_getppid \\
            -e probe_program:called ./program
        mkdir /sys/fs/cgroup/mine
        perf stat -x, -o group -a -e syscalls:sys_enter_getppid -G mine \\
            sh -c './program; echo $$ >/sys/fs/cgroup/mine/cgroup.procs
                   exec ./program'""")
    assert guest.stat("out") == {"syscalls:sys_enter_getppid": 123,
                                 "probe_program:called": 123}
    assert guest.stat("group") == {"syscalls:sys_enter_getppid": 123}


@pytest.mark.slow
def test_scripts(guest):
    guest.build_spin(2000)
    (guest.directory / "count.py").write_text(
        "import json\nseen = []\n"
        "def process_event(event): seen.append(event['symbol'])\n"
        "def trace_end(): print(json.dumps(len(seen)))\n")
    (guest.directory / "count.pl").write_text(
        "use strict; my $n = 0; sub process_event { $n++ }\n"
        'sub trace_end { print "$n\\n" }\n')
    output = guest.run("perf record -q -e instructions:u -c 1000 ./spin\n"
                       "perf script -s count.py; perf script -s count.pl")
    assert output.split() == ["10", "10"]


@pytest.mark.slow
@on_x86_64
def test_the_least_memory_is_enough_for_perf(guest):
    guest.build_spin(1000)
    guest.run("perf stat -x, -o out -e instructions:u ./spin",
              "--memory", "128M")
    assert guest.stat("out") == {"instructions:u": 5004}


@pytest.mark.slow
@pytest.mark.on(named("nehalem", "pentium3", "cortex-a57", "power9",
                      "riscv64"))
def test_a_users_module_builds_and_loads(guest):
    parts = built("guest", guest.machine.arch)
    cross = ["ARCH=powerpc", f"CROSS_COMPILE={parts['cc'][:-3]}"]
    (guest.directory / "mine.c").write_text(MODULE)
    (guest.directory / "Kbuild").write_text("obj-m := mine.o\n")
    subprocess.check_call(
        ["make", "-C", parts["kernel_build"], f"M={guest.directory}",
         *(cross if guest.machine.family == "ppc" else [])])
    guest.run("insmod mine.ko")
    assert "mine: 42" in guest.read("dmesg")


@pytest.mark.slow
@pytest.mark.on(named("nehalem", "power9", "mpc7450", "ultrasparc3"))
def test_vmlinux_has_types(machine):
    built("packages", "gdb-multiarch")
    assert "sample_period" in subprocess.check_output(
        ["gdb-multiarch", "-batch", "-ex", "ptype struct hw_perf_event",
         built("guest", machine.arch)["vmlinux"]], text=True)
