# SPDX-License-Identifier: GPL-2.0-or-later
"""What a command leaves in /tmp and HOME, and --isolate."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import LIMIT, launch, started
from machines import named

pytestmark = pytest.mark.without_perf


@pytest.fixture
def host_tmp():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        yield Path(name)


def read_tree(directory):
    return {str(path.relative_to(directory)):
            os.readlink(path) if path.is_symlink() else
            path.read_text() if path.is_file() else None
            for path in directory.rglob("*")}


def run_script(machine_name, script, directory, *options, cwd):
    return launch("run", machine_name, *options, "--", "sh", "-ec",
                  f"cd $1; {script}", "sh", directory, cwd=cwd)


@pytest.mark.on(named("nehalem", "pentium3", "cortex-a57", "power9", "mpc7450",
                      "ultrasparc3", "riscv64"))
@pytest.mark.slow(but=["nehalem", "mpc7450"])
@pytest.mark.parametrize("options", [
    [], pytest.param(["--repeatable"], marks=pytest.mark.slow)], ids=str)
def test_changes_in_tmp_reach_the_host(machine, options, host_tmp, tmp_path):
    for name in "tree/deep", "recreated", "becomes-file":
        (host_tmp / name).mkdir(parents=True)
        (host_tmp / name / "old").write_text("old")
    for name in "log", "deleted", "renamed", "untouched":
        (host_tmp / name).write_text(f"{name}\n")
    os.link(host_tmp / "tree/deep/old", host_tmp / "tree/second-name")
    os.utime(host_tmp / "deleted", (2**31 - 1, 2**31 - 1))
    result = run_script(machine.name, """
        echo more >>log; rm -r deleted tree recreated becomes-file
        mv renamed 'new name'; echo file >becomes-file; ln -s log link
        mkdir -p recreated a/b empty; : >recreated/new; seq 30000 >a/b/big
        chmod 751 a/b/big; mkfifo fifo
        """, host_tmp, *options, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert read_tree(host_tmp) == {
        "log": "log\nmore\n", "new name": "renamed\n", "link": "log",
        "untouched": "untouched\n", "becomes-file": "file\n",
        "recreated": None, "recreated/new": "", "a": None, "a/b": None,
        "a/b/big": "".join(f"{n}\n" for n in range(1, 30001))}
    assert (host_tmp / "a/b/big").stat().st_mode & 0o7777 == 0o751

    result = run_script(machine.name, "cat log; echo again >log; mkfifo fifo",
                        host_tmp, *options, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "log\nmore\n")
    assert (host_tmp / "log").read_text() == "again\n"


def test_holes_and_perfs_own_files_are_not_copied(host_tmp, tmp_path):
    jit_map = Path(f"/tmp/perf-{os.getpid()}0000.map")
    result = run_script("nehalem", "truncate -s 64G sparse; echo x >>sparse; "
                        f"echo >{jit_map}", host_tmp, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    status = (host_tmp / "sparse").stat()
    assert status.st_size == (64 << 30) + 2 and status.st_blocks < 1000
    assert not jit_map.exists()


def test_the_hosts_later_changes_are_safe(host_tmp, tmp_path):
    """A deletion spares a newer file, and no symbolic link is followed."""
    for name in "tree", "swapped":
        (host_tmp / name).mkdir()
    (tmp_path / "target").mkdir()
    run = started("rmdir $1/tree; echo >$1/swapped/file; echo y; read go",
                  arguments=[host_tmp], cwd=tmp_path, stdin=subprocess.PIPE)
    (host_tmp / "tree/newer").write_text("kept")
    (host_tmp / "swapped").rmdir()
    (host_tmp / "swapped").symlink_to(tmp_path / "target")
    _, errors = run.communicate("\n", timeout=LIMIT)
    assert run.returncode == 125
    assert f"cannot delete '{host_tmp}/tree'" in errors
    assert f"cannot write '{host_tmp}/swapped/file'" in errors
    assert (host_tmp / "tree/newer").read_text() == "kept"
    assert read_tree(tmp_path / "target") == {}


def read_conflicts(directory, name):
    return [path.read_text() for path in directory.glob(f"{name}.vpmu-*")]


def test_concurrent_changes_are_both_kept(host_tmp, tmp_path):
    (host_tmp / "log").write_text("old\n")
    run = started("cd $1; echo guest >>log; echo guest >new; echo y; read go",
                  arguments=[host_tmp], cwd=tmp_path, stdin=subprocess.PIPE)
    for name in "log", "new":
        with open(host_tmp / name, "a") as file:
            file.write("host\n")
    _, errors = run.communicate("\n", timeout=LIMIT)
    assert run.returncode == 125
    assert (f"cannot replace '{host_tmp}/log' on the host: the host has changed"
            in errors)
    assert (host_tmp / "log").read_text() == "old\nhost\n"
    assert read_conflicts(host_tmp, "log") == ["old\nguest\n"]
    assert (host_tmp / "new").read_text() == "host\n"
    assert read_conflicts(host_tmp, "new") == ["guest\n"]


@pytest.mark.slow
def test_a_file_that_the_guest_cannot_see_is_not_replaced(host_tmp, tmp_path):
    (host_tmp / "log").write_text("host\n")
    result = launch("run", "mpc7450", "--append", "initcall_blacklist=ovl_init",
                    "--", "sh", "-ec",
                    "mkdir -p $1; echo guest | tee -a $1/log $1/new", "sh",
                    host_tmp, cwd=tmp_path)
    assert result.returncode == 125
    assert "the guest could not see the host's version" in result.stderr
    assert (host_tmp / "log").read_text() == "host\n"
    assert read_conflicts(host_tmp, "log") == ["guest\n"]
    assert (host_tmp / "new").read_text() == "guest\n"


def test_the_gate_keeps_tmp_private(host_tmp, tmp_path):
    (host_tmp / "input").write_text("input")
    result = launch("gate", "nehalem", "--baseline", "baseline", "--event",
                    "major-faults", "--", "sh", "-ec",
                    "cd $1; cp input output; echo >input", "sh", host_tmp,
                    cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert read_tree(host_tmp) == {"input": "input"}


@pytest.mark.on(named("nehalem", "mpc7450"))
def test_isolate(machine, host_tmp, tmp_path):
    """The guest's root may also mount the host's share by itself."""
    (host_tmp / "secret").write_text("secret")
    result = launch(
        "run", machine.name, "--isolate", "--", "sh", "-ec",
        "test ! -e $1; test ! -e /var/tmp; test ! -e ~/.debug\n"
        "mkdir -p $1; echo >$1/new; echo mine >output; mkdir /run/host\n"
        "if mount -t virtiofs host /run/host; then ls -A /run/host\n"
        "test ! -e /run/host/tmp; fi 2>/dev/null", "sh", host_tmp, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == sorted(
        name for name in os.listdir("/") if machine.name == "nehalem" and (
            name in ("usr", "bin", "sbin", "opt", "etc") or name[:3] == "lib"))
    assert read_tree(host_tmp) == {"secret": "secret"}
    assert (tmp_path / "output").read_text() == "mine\n"


def test_files_in_home_are_named(tmp_path):
    result = launch("run", "nehalem", "--", "sh", "-ec",
                    "mkdir -p ~/.local/rr ~/empty; echo >~/.local/rr/trace",
                    cwd=tmp_path)
    assert result.returncode == 0
    assert result.stderr.startswith(
        "vpmu: discarded with the guest's HOME: ~/.local/rr/trace\n"
        "vpmu: files discarded: 1;")
