# SPDX-License-Identifier: GPL-2.0-or-later
"""--repeatable"""

import glob
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import LIMIT, QUICK, VPMU, launch, started, wait_until
from machines import named

JOB = """
cat data | gzip | md5sum
sleep 0.1
for i in 1 2 3; do cat data >>copy; wc -c <copy; done; rm copy
head -c 16 /dev/urandom | od -An -tx1; date +%s; cat
"""
SCRIPT = """
perf stat -e instructions:k,cache-misses sh job
perf stat -d sh job
grep stack /proc/self/maps; cat /proc/uptime
"""


@pytest.mark.on(named("nehalem", "skylake", "cortex-a57", "power9", "riscv64"))
@pytest.mark.slow
def test_every_run_is_the_same(guest):
    """Booted or resumed, and alone or beside other work."""
    (guest.directory / "data").write_text(
        "".join(f"{n}\n" for n in range(20000)))
    (guest.directory / "job").write_text(JOB)

    def run(*options):
        with open(guest.directory / "job") as given:
            result = launch("run", guest.machine.name, "--repeatable", *options,
                            "--", "sh", "-ec", SCRIPT, cwd=guest.directory,
                            stdin=given)
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    first = run()
    assert JOB in first and "instructions:k" in first
    for _ in range(1 if QUICK else 4):
        assert run() == first
    busy = [subprocess.Popen(["sh", "-c", "while :; do :; done"])
            for _ in range(0 if QUICK else 2)]
    try:
        assert run("--cold") == first
        for _ in range(0 if QUICK else 4):
            assert run() == first
    finally:
        for process in busy:
            process.kill()
            process.wait()


def test_a_slow_reader_changes_nothing():
    def run(pause):
        with subprocess.Popen(
                [VPMU, "run", "nehalem", "--repeatable", "--", "sh", "-c",
                 "seq 300000; cat /proc/uptime"], stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, text=True) as process:
            first = process.stdout.readline()
            time.sleep(pause)
            return first + process.stdout.read()

    with ThreadPoolExecutor() as pool:
        quick, slow = pool.map(run, [0, 3])
    assert quick == slow and len(quick.splitlines()) == 300001


def test_input_and_signals_still_arrive():
    process = started("trap 'exit 7' TERM; echo y; read a; echo $a\n"
                      "while :; do sleep 1; done", "--repeatable",
                      stdin=subprocess.PIPE)
    process.stdin.write("late\n")
    process.stdin.flush()
    assert process.stdout.readline() == "late\n"
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=LIMIT)
    assert process.returncode == 7


@pytest.mark.parametrize("saves", [False, True])
def test_the_guest_may_ask_before_qemu_has_replied(saves):
    """On one core, a vCPU that wakes goes before a main loop of idle class."""
    option = f"--append=unique={time.time_ns()}" if saves else "--cold"
    with subprocess.Popen(
            ["taskset", "-c", str(min(os.sched_getaffinity(0))), VPMU, "run",
             "power9", "--repeatable", option, "--", "echo", "y"], text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")

        def threads():
            return glob.glob(f"/proc/{children.read_text().strip()}/task/*")

        try:
            # The main loop's, RCU's, the monitor's and the vCPU's.
            wait_until(lambda: len(threads()) >= 4, "the vCPU")
            os.sched_setscheduler(int(children.read_text()), os.SCHED_IDLE,
                                  os.sched_param(0))
            assert process.communicate(timeout=LIMIT)[0] == "y\n"
        finally:
            process.kill()
