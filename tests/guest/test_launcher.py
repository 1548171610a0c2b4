# SPDX-License-Identifier: GPL-2.0-or-later
"""./vpmu, as its users meet it."""

import gzip
import json
import os
import pty
import re
import resource
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import termios
from pathlib import Path

import pytest

from harness import (LIMIT, VPMU, built, compile_for, launch, make_initrd,
                     processes_naming, qemu_line, started, wait_until)
from machines import MACHINES, VARIANTS
from models import Client
from test_share import KERNELS


@pytest.fixture(autouse=True)
def no_qemu_is_left(tmp_path, monkeypatch):
    """Each test runs in a directory of its own, which QEMU's line names."""
    monkeypatch.chdir(tmp_path)
    yield
    assert processes_naming(f"path={tmp_path}") == []


def shell(script, *options, machine="nehalem", **arguments):
    return launch("run", machine, *options, "--", "sh", "-c", script,
                  **arguments)


def test_list():
    rows = [line.split() for line in launch("list").stdout.splitlines()[1:]]
    offered = {row[0]: row[1] for row in rows}
    assert {m.name: m.arch for m in MACHINES + VARIANTS}.items() <= (
        offered.items())
    for name in offered:
        result = launch("list", name.upper())
        assert re.search(r"(?m)^0x\w+ +exact +instructions$", result.stdout)
        assert re.search(r"(?m)^0x\w+ +modelled ", result.stdout)
        assert ("dwc-pcie.md" in result.stdout) == (name == "dwc-pcie")


def test_list_follows_the_cpu():
    def events(*options):
        return [line.split() for line in
                launch("list", "nehalem", *options).stdout.splitlines()]

    assert ["0x20b", "exact", "stores"] in events()
    assert ["0x82d0", "exact", "stores"] in events("--cpu", "Haswell")
    assert ["-", "absent", "calls"] in events("--cpu", "pentium3")


def test_version():
    assert re.fullmatch(r"vpmu \d+(\.\d+)+\n", launch("--version").stdout)


@pytest.mark.parametrize("name", [
    pytest.param("nehalem", marks=pytest.mark.slow), "pentium3"])
def test_awkward_names_and_arguments(tmp_path, name):
    directory = tmp_path / "a b,c,,d='é\" $x"
    directory.mkdir()
    shutil.copy(built("boot", "x86_64" if name == "nehalem" else "i386")
                ["kernel"], directory / "k, é")
    arguments = [b"", b"a b", b"--", b"--smp", b"'\"$(x)\\,", b"\n", b"\xff",
                 "é".encode()]
    result = subprocess.run(
        [VPMU, "run", name, "--kernel", "k, é", "--", "sh", "-c",
         'pwd >out; printf "%s\\0" "$@"', "sh", *arguments], cwd=directory,
        env=os.environ | {"LC_ALL": "C"}, stdin=subprocess.DEVNULL,
        capture_output=True, timeout=LIMIT)
    assert result.stdout.split(b"\0")[:-1] == arguments, result.stderr
    assert (directory / "out").read_text() == f"{directory}\n"


@pytest.mark.without_perf
def test_what_a_guest_has(guest):
    (guest.directory / "hello.c").write_text(
        '#include <stdio.h>\nint main(void) { puts("dynamic"); }\n')
    compile_for(guest.machine.arch, guest.directory / "hello",
                guest.directory / "hello.c")
    # Linux's sparc64 watchdog ignores the kernel's command line.
    watchdog = str(int(guest.machine.arch == "sparc64"))
    assert guest.run(
        "./hello; id -u; ls /sys/class/net | grep -v '^lo$' || true\n"
        "cat /proc/sys/kernel/nmi_watchdog /proc/sys/kernel/sysrq || true\n"
        "a=$(mktemp); echo a >$a; echo b >/dev/shm/b; cat $a /dev/shm/b"
    ).split() == ["dynamic", "0", watchdog, "1", "a", "b"]


def test_the_host_is_visible_but_safe():
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        inner, outside = Path(name, "inner"), Path(name, "outside")
        inner.mkdir()
        outside.write_text("kept")
        result = shell("cat ../outside; echo lost >../outside; "
                       "/usr/bin/python3 -c 'print(6 * 7)'; "
                       "touch /usr/vpmu-test", cwd=inner)
        assert result.stdout == "kept42\n" and "Read-only" in result.stderr
        assert outside.read_text() == "kept"


@pytest.mark.slow
def test_own_initrd_and_kernel_arguments(tmp_path):
    (tmp_path / "files/lib/modules").mkdir(parents=True)
    (tmp_path / "files/lib/modules/mine").write_text("mine\n")
    make_initrd(tmp_path / "initrd", tmp_path / "files")
    result = shell("cat /lib/modules/mine; grep -o 'a.b=c' /proc/cmdline; "
                   "nproc", "--initrd", "initrd", "--append", "a.b=c",
                   "--smp=3", "--memory", "0.25G")
    assert result.stdout == "mine\na.b=c\n3\n", result.stderr


@pytest.mark.parametrize("damage", [
    lambda archive: gzip.compress(b"text\n"), lambda archive: archive[:3000],
    lambda archive: gzip.compress(archive)[:-100],
], ids=["no-cpio", "cut", "cut-gzip"])
@pytest.mark.slow
def test_an_initrd_that_linux_cannot_unpack(tmp_path, damage):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/data").write_bytes(os.urandom(9000))
    make_initrd(tmp_path / "initrd", tmp_path / "files")
    (tmp_path / "bad").write_bytes(damage((tmp_path / "initrd").read_bytes()))
    result = shell("true", "--initrd", "bad", machine="mpc7450")
    assert result.returncode == 125 and "cannot unpack it" in result.stderr


@pytest.mark.on(KERNELS)
@pytest.mark.without_perf
@pytest.mark.slow(but=["mpc7450"])
def test_the_longest_kernel_line_and_a_compressed_initrd(guest, tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/mine").write_text("mine\n")
    make_initrd(tmp_path / "initrd", tmp_path / "files")
    subprocess.check_call(["gzip", "initrd"])
    words = 'bare a.b="c -- d" e.f=' + "x" * 3000
    refusal = launch("run", guest.machine.name, "--append", words).stderr
    words = words[:-int(re.search(r"is (\d+) bytes too long", refusal)[1])]
    output = guest.run("cat /mine /proc/cmdline", "--append", words,
                       "--initrd", "initrd.gz")
    assert output.startswith("mine\n") and words in output


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--append", "bare"], ["--gdb"]],
                         ids=["bare-word", "gdb"])
def test_the_dry_run_line_gives_a_shell(tmp_path, options):
    line = launch("run", "mpc7450", "--dry-run", *options, umask=0o077).stdout
    with subprocess.Popen(line.replace(" -S", ""), shell=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        seen = b""
        while not seen.endswith(b"# "):
            assert (byte := run.stdout.read(1)), seen
            seen += byte
        run.communicate(b">made; exit\n", timeout=LIMIT)
    assert (tmp_path / "made").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_the_rig_takes_a_bare_word_and_an_initrd(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/mine").write_text("mine\n")
    make_initrd(tmp_path / "initrd", tmp_path / "files")
    result = shell("cat /mine; flock lock seq 50000", "--accel", "nested",
                   "--append", "bare", "--initrd", "initrd", machine="epyc")
    assert result.stdout.split() == ["mine", *map(str, range(1, 50001))]


@pytest.mark.parametrize("options", [
    "--set pmu=off", "--cpu Nehalem,-pmu", "--set vpmu=on --set vpmu=no",
    "--cpu Nehalem,vpmu=false"])
def test_every_way_to_say_off(options):
    assert "add vpmu=on" in launch("list", "nehalem", *options.split()).stderr


@pytest.mark.parametrize("options", ["--set vpmu=no", "--check --set vpmu=off",
                                     "--cpu Nehalem,vpmu=n"])
def test_off_has_a_stock_port(options):
    assert "pcie-root-port,id=dwc,chassis=1" in qemu_line("dwc-pcie",
                                                          *options.split())


@pytest.mark.slow
@pytest.mark.parametrize("name, options", [
    ("nehalem", "--set pmu=off"), ("cortex-a57", "--set pmu=off"),
    ("dwc-pcie", "--check --set vpmu=no")])
def test_off_counts_nothing(name, options):
    result = shell("perf stat -x, -e instructions true; ls /sys/bus/event_*/*",
                   *options.split(), machine=name)
    assert result.stderr.startswith("<not supported>,")
    assert "software" in result.stdout and "dwc" not in result.stdout


def test_cache_models_that_do_not_fit():
    result = shell("true", "--set", "vpmu-line-size=16", *(
        word for cache in ("llc", "l2", "l1i", "l1d")
        for word in ("--set", f"vpmu-{cache}-size=1G")),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS,
                                              (3 << 30, 3 << 30)))
    assert result.returncode == 125
    assert "no memory for cache models of 3072 MiB" in result.stderr


def test_a_fifo_with_no_reader_obeys_the_timeout():
    os.mkfifo("fifo")
    result = shell("true", "--trace", "fifo", "--timeout", 0.2)
    assert result.returncode == 124
    assert "nothing has opened 'fifo'" in result.stderr


@pytest.mark.slow
def test_a_socket_belongs_to_its_run():
    def start():
        return started("echo y; sleep 9999", "--qmp", "s", machine="mpc7450",
                       umask=0)

    first = start()
    assert os.stat("s").st_mode & 0o777 == 0o600
    result = shell("true", "--monitor", "./s")
    assert result.returncode == 125 and "'./s' is in use" in result.stderr

    # What a killed run leaves is replaced, but a later run's is not deleted.
    first.kill()
    first.communicate(timeout=LIMIT)
    second = start()
    os.unlink("s")
    third = start()
    for run in second, third:
        with Client("s") as qmp:
            assert qmp.command("query-status")["running"]
        run.terminate()
        run.communicate(timeout=LIMIT)
    assert os.listdir() == []


@pytest.mark.parametrize("arguments, message", [
    ("frob", "unknown command 'frob'"),
    ("run", "needs a machine"),
    ("run vax -- true", "unknown machine 'vax'; there are: pentium3"),
    ("run Skylaek", "did you mean skylake?"),
    ("list power-9", "did you mean power9?"),
    ("list nehalem epyc", "one machine"),
    ("list nehalem --set vpmu=off", "add vpmu=on"),
    ("list nehalem --cpu vax", "unable to find CPU model 'vax'"),
    ("run nehalem --qmp .", "exists and is not a socket"),
    ("run nehalem --monitor " + "x" * 108, "1 to 107 bytes"),
    ("run nehalem --monitor a --qmp a", "a socket each"),
    ("run nehalem --monitor a --qmp ./a", "a socket each"),
    ("run nehalem --qmp absent/a", "cannot listen on 'absent/a': No such"),
    ("run nehalem --initrd /etc/passwd", "is not a cpio archive"),
    ('run nehalem --append a="b', "is not closed"),
    ("run nehalem --append=--", "'--' would replace the command"),
    ("run nehalem --append rdinit=/bin/sh", "would replace the command"),
    pytest.param("run nehalem --append " + "x" * 2000, "holds 2047", id="2047"),
    pytest.param("run ultrasparc3 --append " + "x" * 1000, "holds 1023",
                 id="1023"),
    ("run nehalem --set pmu=off --set vpmu=on", "leave out pmu=off"),
    ("run nehalem --trace absent/file", "cannot write 'absent/file'"),
    ("run nehalem --trace a --qemu-arg -D", "leave out -D"),
    ("build vax", "unknown machine 'vax'"),
    ("run nehalem true", "put -- before"),
    ("run nehalem --frob", "Unknown option --frob"),
    ("run nehalem --kernel absent", "cannot read 'absent'"),
    ("run nehalem --initrd .", "not a file"),
    ("run nehalem --smp 0", "--smp must be from 1 to 64"),
    ("run nehalem --memory lots", "--memory must be a size"),
    ("run nehalem --memory 4", "at least 128M"),
    ("run nehalem --timeout soon", "--timeout must be"),
    ("run nehalem --accel warp", "--accel must be"),
    ("run nehalem --set vpmu", "PROPERTY=VALUE"),
    ("run nehalem --set a=b,c=d", "cannot hold a comma"),
    ("run nehalem --memory 99999G", "at most 65536G"),
    ("run nehalem --set frob=on -- true", "-cpu.frob' not found"),
    ("run nehalem --set vpmu=maybe -- true", "'vpmu' expects 'on' or 'off'"),
    ("run nehalem --cpu vax -- true", "unable to find CPU model 'vax'"),
    ("run nehalem --kernel /etc/passwd -- true",
     "kernel too old to load a ram disk"),
])
def test_mistakes(arguments, message):
    result = launch(*arguments.split())
    assert (result.returncode, result.stdout) == (125, "")
    assert message in result.stderr


@pytest.mark.parametrize("script, message", [
    ("echo c >/proc/sysrq-trigger", "the guest panicked: Kernel panic"),
    ("echo b >/proc/sysrq-trigger", "rebooted or powered off"),
])
def test_a_guest_that_dies(tmp_path, script, message):
    result = shell(f"exec 3>out; echo kept >&3; {script}")
    assert result.returncode == 125 and message in result.stderr
    assert (tmp_path / "out").read_text() == "kept\n"


def test_monitors_and_a_flush_of_the_trace(tmp_path):
    process = started(
        "perf stat -a -e r2c4 -o /dev/null sh -c 'echo y; exec sleep 999'",
        "--monitor", "a,b", "--qmp", "qmp", "--trace", "trace")
    with socket.socket(socket.AF_UNIX) as monitor:
        monitor.settimeout(LIMIT)
        monitor.connect("a,b")
        monitor.sendall(b"info pmu\n")
        assert any(b"calls at" in line for line in monitor.makefile("rb"))
    with Client("qmp") as qmp:
        assert qmp.command("query-pmu")[0]["model"] == "nehalem"

    def has_calls():
        return '"name":"calls"' in (tmp_path / "trace").read_text()

    assert not has_calls()
    process.send_signal(signal.SIGUSR1)
    wait_until(has_calls, "the flush")
    assert process.poll() is None
    process.terminate()
    process.communicate(timeout=LIMIT)
    assert os.listdir() == ["trace"] and has_calls()
    json.loads((tmp_path / "trace").read_text())


SAMPLE = ("perf record -q -e instructions:u -c 2000 -o /run/data "
          "awk 'BEGIN { while (n++ < %d); }'; echo done")


@pytest.mark.slow
def test_a_trace_on_a_full_disk():
    result = shell(SAMPLE % 100, "--trace", "/dev/full", machine="athlon")
    assert (result.returncode, result.stdout) == (0, "done\n")
    assert re.fullmatch(r".*No space left.*\n.* \d+ events were dropped\n",
                        result.stderr)


@pytest.mark.slow
def test_a_trace_that_outgrows_its_disk_is_still_whole(tmp_path):
    limit = 600_000
    shell("true", machine="athlon", check=True)
    result = shell(SAMPLE % 20000, "--trace", "trace", machine="athlon",
                   preexec_fn=lambda: resource.setrlimit(
                       resource.RLIMIT_FSIZE, (limit, limit)))
    assert (result.returncode, result.stdout) == (0, "done\n")
    trace = json.loads((tmp_path / "trace").read_text())
    assert len(trace["traceEvents"]) > 1000
    assert f" {trace['otherData']['dropped']} events were" in result.stderr


@pytest.mark.slow
def test_a_trace_that_is_not_read_does_not_stop_the_guest():
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)) as fifo:
        process = subprocess.Popen(
            [VPMU, "run", "athlon", "--trace", "fifo", "--", "sh", "-c",
             SAMPLE % 100000], text=True, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert process.stdout.readline() == "done\n"
        os.set_blocking(fifo.fileno(), True)
        dropped = json.load(fifo)["otherData"]["dropped"]
    assert f" {dropped} events were dropped" in process.communicate()[1]
    assert dropped > 0 and process.returncode == 0


def test_a_shell_on_a_terminal():
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (33, 99))
    settings = termios.tcgetattr(slave)
    process = subprocess.Popen(["setsid", "--ctty", VPMU, "run", "pentium3"],
                               stdin=slave, stdout=slave, stderr=slave)

    def expect(text):
        seen = b""
        while text not in seen:
            assert select.select([master], [], [], LIMIT)[0], seen
            seen += os.read(master, 4096)

    expect(b"# ")
    os.write(master, b"sh -c 'stty size; exec sleep 999'\n")
    expect(b"33 99")
    os.write(master, b"\x03")
    expect(b"# ")
    os.write(master, b"exit 7\n")
    assert process.wait(LIMIT) == 7
    assert termios.tcgetattr(slave) == settings


@pytest.mark.slow
def test_gdb():
    """Two at once, each on a socket that only we can reach."""
    runs = [subprocess.Popen(
        [VPMU, "run", "nehalem", "--gdb", "--", "true"], text=True, umask=0,
        stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(2)]
    for run in runs:
        advice = run.stderr.readline().split("waiting for: ")[1].strip()
        directory = re.search(r"target remote (.*)/gdb'", advice)[1]
        assert os.stat(directory).st_mode & 0o777 == 0o700
        output = subprocess.check_output(
            f"{advice} -batch -ex 'hbreak start_kernel' -ex continue "
            "-ex detach", shell=True, text=True, timeout=LIMIT)
        assert re.search(r"start_kernel \(\) at .*init/main.c:\d+", output)
        assert run.wait(LIMIT) == 0 and not os.path.exists(directory)
