# SPDX-License-Identifier: GPL-2.0-or-later
"""The shared directory behaves as a local one, and no write vanishes."""

import fcntl
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import LIMIT, VPMU, compile_for, launch, started
from machines import named
from models import Client

pytestmark = pytest.mark.without_perf

# One machine for each kernel.
KERNELS = named("nehalem", "pentium3", "cortex-a57", "power9", "mpc7450",
                "ultrasparc3", "riscv64")

APPEND = "for n in $(seq 200); do echo writer $1 line $n; done >>log"
COUNT = ("for n in $(seq 100); do flock lock sh -c "
         "'echo $(($(cat flocked) + 1)) >new; mv new flocked'; done")


def build(arch, directory, *names):
    for name in names:
        compile_for(arch, directory / name, "-static", f"{name}.c")


def lines_of(*writers):
    return sorted(f"writer {writer} line {n}" for writer in writers
                  for n in range(1, 201))


def check_random_operations(run, directory, seeds):
    """The guest's own tmpfs is the reference."""
    run(f"""for seed in {" ".join(map(str, seeds))}; do
        mkdir $seed /dev/shm/$seed; here=$PWD
        (cd $seed; $here/file-ops $seed 1500) >/dev/shm/out
        cp /dev/shm/out $seed.shared; cd /dev/shm/$seed
        $here/file-ops $seed 1500 >../out; cp ../out $here/$seed.local
        find . -type f -exec md5sum {{}} + >$here/$seed.sums; cd $here
        done""")
    for seed in seeds:
        local, shared = ((directory / f"{seed}.{kind}").read_text().split("\n")
                         for kind in ("local", "shared"))
        assert shared == local
        for call in "pwrite", "renameat2", "mmap", "ftruncate", "flock":
            assert any(f": {call} " in line and line.endswith(" done")
                       for line in local), call
        sums = (directory / f"{seed}.sums").read_bytes()
        if sums:
            subprocess.run(["md5sum", "--quiet", "-c"], input=sums, check=True,
                           cwd=directory / str(seed))


def check_races(run, directory):
    assert run(f"""append() {{ {APPEND}; }}
        append 1 & append 2 & append 3 & wait
        ./file-races page page; ./file-races signal signal
        ./file-races count count & ./file-races count count; wait
        echo old >file; exec 3<>file; echo precious >new; chmod 600 new
        mv new file; chmod 666 /dev/fd/3; : >/dev/fd/3
        mkfifo fifo; exec 4<>fifo; rm fifo
        mkdir many; cd many; touch $(seq 300); stat -Lc %F /dev/fd/4
        ls | wc -l; cd ..; rm -r many
        """) == "held by the parent\nEINTR\nfifo\n300\n"
    assert sorted((directory / "log").read_text().splitlines()) == lines_of(
        1, 2, 3)
    assert (directory / "page").read_bytes() == b"".join(
        (letter * 1000).ljust(2048, b"\0") for letter in (b"M", b"W"))
    assert (directory / "count").read_text() == "200\n"
    assert (directory / "file").read_text() == "precious\n"
    assert (directory / "file").stat().st_mode & 0o777 == 0o600


@pytest.mark.on(KERNELS)
@pytest.mark.slow(but=["nehalem", "mpc7450"])
def test_it_agrees_with_a_local_directory(guest):
    build(guest.machine.arch, guest.directory, "file-ops", "file-races")
    check_random_operations(guest.run, guest.directory, [1])
    check_races(lambda script: guest.run(script, "--smp", guest.machine.cpus),
                guest.directory)


@pytest.mark.on(KERNELS)
@pytest.mark.slow
def test_more_random_operations(guest):
    build(guest.machine.arch, guest.directory, "file-ops")
    check_random_operations(guest.run, guest.directory, range(2, 10))


@pytest.mark.parametrize("other", [
    "mpc7450", pytest.param("ultrasparc3", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_guests_and_the_host_share_locks_and_appends(tmp_path, other):
    (tmp_path / "flocked").write_text("0\n")
    script = f"echo y; read go; {APPEND}; ./$1/file-races count count; {COUNT}"
    runs = []
    for name, arch in ("host", "x86_64"), ("nehalem", "x86_64"), (
            other, "powerpc" if other == "mpc7450" else "sparc64"):
        (tmp_path / name).mkdir()
        build(arch, tmp_path / name, "file-races")
        runs.append(started(script, machine=None if name == "host" else name,
                            arguments=[name], cwd=tmp_path,
                            stdin=subprocess.PIPE))
    for run in runs:
        print(file=run.stdin, flush=True)
    for run in runs:
        assert run.communicate(timeout=LIMIT) == ("", "")
    assert (tmp_path / "flocked").read_text() == "300\n"
    assert (tmp_path / "count").read_text() == "300\n"
    assert sorted((tmp_path / "log").read_text().splitlines()) == lines_of(
        "host", "nehalem", other)


def test_a_wait_for_the_hosts_lock_ends_with_a_signal(tmp_path):
    with open(tmp_path / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        result = launch("run", "nehalem", "--", "sh", "-c",
                        "flock -w 0.1 lock true; echo $?; flock lock true &",
                        cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "1\n")


def test_a_change_on_the_host_shows_at_once(tmp_path):
    for name in "grown", "replaced", "deleted":
        (tmp_path / name).write_text("old\n")
    run = started("exec 3<grown 4<replaced; cat deleted absent - <&3 >/dev/null"
                  " 2>&1; echo y; read go; cat - replaced absent <&3; "
                  "cat <&4; ls", cwd=tmp_path, stdin=subprocess.PIPE)
    with open(tmp_path / "grown", "a") as grown:
        grown.write("more\n")
    (tmp_path / "new").write_text("new\n")
    (tmp_path / "new").rename(tmp_path / "replaced")
    (tmp_path / "deleted").rename(tmp_path / "absent")
    assert run.communicate("\n", timeout=LIMIT)[0].split() == [
        "more", "new", "old", "old", "absent", "grown", "replaced"]


@pytest.mark.parametrize("machine_name", [
    "nehalem", pytest.param("pentium3", marks=pytest.mark.slow)])
@pytest.mark.parametrize("options", ["", "--repeatable"])
def test_updates_under_a_lock_with_coarse_timestamps(tmp_path, machine_name,
                                                     options):
    """The timestamps of ramfs change once in a tick, on every Linux."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("ramfs needs a mount namespace")
    build("i386", tmp_path, "file-races")
    (tmp_path / "ramfs").mkdir()
    script = f"""mount -t ramfs none ramfs; cp file-races ramfs; cd ramfs
        head -c 8 /dev/zero >counter
        "$1" run {machine_name} {options} -- sh -ec \
            'echo y; ./file-races increment counter' |
            {{ read ready; ./file-races increment counter; cat; }}
        od -An -td8 counter"""
    output = subprocess.check_output(
        ["unshare", "-rm", "sh", "-ec", script, "sh", VPMU], cwd=tmp_path,
        stdin=subprocess.DEVNULL, text=True, timeout=LIMIT)
    assert int(output) == 1000


def test_a_change_that_keeps_size_and_mtime_shows(tmp_path):
    path = tmp_path / "file"
    path.write_text("aaaa")
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    run = started("exec 3<file; head -c 1 <&3 >/dev/null; echo y; read go; "
                  "cat <&3", cwd=tmp_path, stdin=subprocess.PIPE)
    with open(path, "r+") as file:
        file.write("bbbb")
    os.utime(path, ns=times)
    assert run.communicate("\n", timeout=LIMIT) == ("bbb", "")


def test_a_write_can_override_append(tmp_path):
    build("x86_64", tmp_path, "file-races")
    launch("run", "nehalem", "--", "./file-races", "no-append", "file",
           cwd=tmp_path, check=True)
    assert (tmp_path / "file").read_text() == "aXcdef"


def test_a_reused_inode_number_is_a_new_file(tmp_path):
    (tmp_path / "project").mkdir()
    for index in range(300):
        (tmp_path / f"old{index}").write_text("old")
    # QEMU keeps only the last 256 files open, which would hold their numbers.
    run = started("cat ../old* >/dev/null; echo y; read go; cat ../new*",
                  cwd=tmp_path / "project", stdin=subprocess.PIPE)
    for index in range(300):
        (tmp_path / f"old{index}").unlink()
        (tmp_path / f"new{index}").write_text("new")
    assert run.communicate("\n", timeout=LIMIT) == ("new" * 300, "")


def test_a_full_disk_fails_the_run(tmp_path):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("a small disk needs a mount namespace")
    build("x86_64", tmp_path, "file-races")
    (tmp_path / "disk").mkdir()
    result = subprocess.run(
        ["unshare", "-rm", "sh", "-ec", 'mount -t tmpfs -o size=1m none disk; '
         'exec "$@"', "sh", VPMU, "run", "nehalem", "--", "./file-races",
         "fill", "disk/file"], cwd=tmp_path, stdin=subprocess.DEVNULL,
        capture_output=True, text=True, timeout=LIMIT)
    assert result.returncode == 125
    assert "mapped file are lost: No space left" in result.stderr


@pytest.mark.slow
def test_more_files_than_descriptors(tmp_path):
    for n in range(20000):
        (tmp_path / f"{n % 500}/sub").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{n % 500}/sub/{n}").write_text("x")
    result = launch(
        "run", "nehalem", "--", "sh", "-ec",
        "here=$PWD; cd 7/sub; mv ../../7 ../../seven; ls -lR $here | wc -l\n"
        "cat 7; cd $here; rm -r *", cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE,
                                              (512, 512)))
    # Each of 1001 directories has a title, a total and a blank line after it.
    assert result.stdout == f"{21000 + 3 * 1001 - 1}\nx", result.stderr
    assert os.listdir(tmp_path) == []


@pytest.mark.on(KERNELS)
@pytest.mark.slow(but=["nehalem", "power9"])
@pytest.mark.parametrize("top", ["/var/tmp", "/dev/shm"])
def test_a_write_outside_fails(machine, top):
    with tempfile.TemporaryDirectory(dir=top) as name:
        root = Path(name)
        for directory in "project", "out":
            (root / directory).mkdir()
        (root / "out/kept").write_text("kept")
        result = launch(
            "run", machine.name, "--", "sh", "-c",
            "for try in 'echo >../out/new' 'echo >../out/kept' 'echo >../new' "
            "'rm ../out/kept' 'mkdir -p ../more' 'touch ../out/kept' 'echo >/x'"
            "; do sh -c \"$try\" && echo \"$try\"; done 2>/dev/null\n"
            "d=$(mktemp -d); echo scratch >$d/a; mv $d $d.b; cat $d.b/a; "
            "rm -r $d.b", cwd=root / "project")
        assert (result.returncode, result.stdout) == (0, "scratch\n")
        assert (root / "out/kept").read_text() == "kept"


def test_a_resumed_guest_sees_the_hosts_files_as_they_are(tmp_path):
    (tmp_path / "project").mkdir()
    for text in "one", "another":
        (tmp_path / "note").write_text(text)
        assert launch("run", "nehalem", "--", "cat", "../note",
                      cwd=tmp_path / "project").stdout == text


@pytest.mark.parametrize("name", ["nehalem", "mpc7450"])
def test_the_umask(tmp_path, name):
    launch("run", name, "--", "sh", "-c", ">file; mkdir directory; mkfifo fifo;"
           "umask 0; >open", cwd=tmp_path, umask=0o077, check=True)
    assert {path.name: path.stat().st_mode & 0o777
            for path in tmp_path.iterdir()} == {
        "file": 0o600, "directory": 0o700, "fifo": 0o600, "open": 0o666}


@pytest.mark.slow
def test_a_share_blocks_migration(tmp_path):
    run = started("echo y; sleep 9999", "--qmp", "qmp", machine="mpc7450",
                  cwd=tmp_path)
    with Client(tmp_path / "qmp") as qmp:
        assert any("the share 'cwd'" in reason for reason in
                   qmp.command("query-migrate")["blocked-reasons"])
    run.terminate()
    run.communicate(timeout=LIMIT)
