# SPDX-License-Identifier: GPL-2.0-or-later
"""A command's streams, signals and status are what they are on the host."""

import fcntl
import os
import random
import signal
import struct
import subprocess
import termios
import time

import pytest

from harness import (LIMIT, VPMU, compile_for, launch, processes_naming,
                     started, wait_until)
from models import Client
from test_share import KERNELS

pytestmark = pytest.mark.without_perf

# Signals that are closer than a tenth of a second count as one.
APART = 0.3


@pytest.fixture(autouse=True)
def no_qemu_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert processes_naming(f"path={tmp_path}") == []


def numbers(last):
    return "".join(f"{n}\n" for n in range(1, last + 1))


def wait_for_a_full_pipe(pipe):
    def unread():
        return struct.unpack("i", fcntl.ioctl(pipe, termios.FIONREAD,
                                              bytes(4)))[0]
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 16)
    wait_until(lambda: unread() > 1 << 15, "the output")


def test_streams_and_status():
    data = random.Random(1).randbytes(1_000_000)
    result = launch("run", "nehalem", "--", "sh", "-c",
                    "cat; echo wrong >&2; exit 42", input=data, text=False)
    assert (result.returncode, result.stderr) == (42, b"wrong\n")
    assert result.stdout == data


def test_joined_streams_keep_their_order():
    output = subprocess.check_output(
        [VPMU, "run", "nehalem", "--", "sh", "-c",
         "echo 1; echo 2 >&2; echo 3"],
        stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, timeout=LIMIT)
    assert output == b"1\n2\n3\n"


@pytest.mark.parametrize("command, status", [
    (["no-such-command"], 127), (["/dev/null"], 126),
    (["sh", "-c", "kill -SEGV $$"], 139), (["sh", "-c", "sleep 999 &"], 0),
])
def test_statuses(command, status):
    assert launch("run", "pentium3", "--", *command).returncode == status


@pytest.mark.on(KERNELS)
@pytest.mark.slow(but=["nehalem", "mpc7450"])
@pytest.mark.parametrize("last", [40000, 300000])
def test_a_slow_reader_gets_everything(machine, tmp_path, last):
    """The less fits the buffers, so QEMU has gone before any of it is read."""
    run = started(f"echo y; read go; seq {last}; exit 7", machine=machine.name,
                  stdin=subprocess.PIPE)
    print(file=run.stdin, flush=True)
    wait_for_a_full_pipe(run.stdout)
    if last == 40000:
        wait_until(lambda: not processes_naming(f"path={tmp_path}"), "its end")
    text = b""
    while piece := os.read(run.stdout.fileno(), 4096):
        text += piece
        time.sleep(0.001)
    assert text.decode() == numbers(last)
    assert (run.wait(LIMIT), run.stderr.read()) == (7, "")


def test_a_reader_that_leaves():
    """As on the host, only the process that writes gets SIGPIPE."""
    run = started("yes; echo $? >status; exec yes")
    wait_for_a_full_pipe(run.stdout)
    run.stdout.close()
    assert (run.wait(LIMIT), run.stderr.read()) == (141, "")
    assert open("status").read() == "141\n"


def test_output_that_cannot_be_written():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [VPMU, "run", "nehalem", "--", "echo"], stdin=subprocess.DEVNULL,
            stdout=full, stderr=subprocess.PIPE, text=True, timeout=LIMIT)
    assert result.returncode == 125 and "No space left" in result.stderr


@pytest.mark.parametrize("name, status, expected", [
    ("INT", 0, 130), ("INT", 7, 7), ("TERM", 0, 0), ("HUP", 7, 7),
    ("QUIT", 7, 7)])
def test_a_signal_reaches_the_trap(name, status, expected):
    run = started(f"trap 'seq 100000; exit {status}' {name}; echo y; "
                  "while :; do :; done", machine="mpc7450")
    run.send_signal(signal.Signals[f"SIG{name}"])
    assert run.communicate(timeout=LIMIT) == (
        numbers(100000), "vpmu: interrupted\n" if expected == 130 else "")
    assert run.returncode == expected


@pytest.mark.slow
def test_the_command_has_as_long_as_it_needs():
    """Longer than the guest has to answer."""
    run = started("trap 'sleep 12; echo done; exit 7' TERM; echo y; "
                  "while :; do :; done")
    run.terminate()
    assert run.communicate(timeout=LIMIT) == ("done\n", "")
    assert run.returncode == 7


@pytest.mark.parametrize("signals, status, message", [
    ("INT INT", 130, "interrupted"), ("HUP TERM", 129, "Hangup"),
    ("ALRM", 124, "still running")])
def test_a_killed_command_keeps_what_it_wrote(tmp_path, signals, status,
                                              message):
    """SIGALRM is the timer's own, sent once the guest is ready for it."""
    compile_for("x86_64", tmp_path / "races", "-static", "file-races.c")
    run = started("trap '' INT HUP TERM; exec 3>out; echo kept >&3; "
                  "exec ./races stay mapped", "--timeout", "9999")
    for name in signals.split():
        assert run.poll() is None
        run.send_signal(signal.Signals[f"SIG{name}"])
        time.sleep(APART)
    assert message in run.communicate(timeout=LIMIT)[1]
    assert run.returncode == status
    assert (tmp_path / "out").read_text() == "kept\n"
    assert (tmp_path / "mapped").read_bytes() == b"M" * (2 << 20)


@pytest.mark.slow
def test_a_signal_ends_a_run_whose_reader_is_stuck():
    run = started("exec yes")
    wait_for_a_full_pipe(run.stdout)
    run.terminate()
    assert run.wait(LIMIT) == 143


@pytest.mark.slow
def test_one_signal_ends_a_guest_that_has_hung():
    run = started("echo y; sleep 9999", "--qmp", "qmp", machine="mpc7450")
    with Client("qmp") as qmp:
        qmp.command("stop")
    run.terminate()
    assert run.wait(LIMIT) == 143


@pytest.mark.parametrize("options", [[], ["--qemu-arg=-S"]],
                         ids=["running", "stopped"])
def test_the_timer_of_timeout(options):
    result = launch("run", "mpc7450", "--timeout", 1, *options, "--", "sleep",
                    "9999")
    assert result.returncode == 124 and "after 1 seconds" in result.stderr
    assert "had not booted" in result.stderr or not options


@pytest.mark.slow
def test_perf_finishes_a_large_file_after_ctrl_c(tmp_path):
    run = started("exec perf record -q -c 5000 -e instructions:u --call-graph "
                  "dwarf -m 32M sh -c 'echo y; while :; do :; done'")
    wait_until(lambda: (tmp_path / "perf.data").stat().st_size > 60 << 20,
               "60 MB")
    run.send_signal(signal.SIGINT)
    run.communicate(timeout=LIMIT)
    assert run.returncode != 0
    assert "SAMPLE events" in launch("run", "nehalem", "--", "perf", "report",
                                     "--stats", check=True).stdout


def test_qemu_dies_with_the_launcher(tmp_path):
    run = started("echo y; sleep 999")
    run.kill()
    run.communicate(timeout=LIMIT)
    wait_until(lambda: not processes_naming(f"path={tmp_path}"), "QEMU's end")
