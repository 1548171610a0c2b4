# SPDX-License-Identifier: GPL-2.0-or-later
"""Building and running things for the guest tests."""

import functools
import json
import os
import select
import shlex
import socket
import subprocess
import time
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
VPMU = str(TOP / "vpmu")
PROGRAMS = TOP / "tests/guest/programs"
CACHE = Path(os.environ.get("VPMU_CACHE") or Path(
    os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vpmu")

# Generous: a limit only ends a test that has failed already.
LIMIT = int(os.environ.get("VPMU_TEST_LIMIT", 600))

# As in "make check": QEMU has few devices, and some guests have no perf.
QUICK = bool(os.environ.get("VPMU_QUICK"))


@functools.cache
def built(*part):
    """Build a part, and return the paths that scripts/build reports."""
    output = subprocess.check_output([TOP / "scripts/build", *part], text=True)
    return dict(line.split("=", 1) for line in output.splitlines())


def compile_for(arch, output, *arguments):
    subprocess.check_call(
        [built("boot", arch)["cc"], "-O2", "-Wall", "-Werror",
         "-D_GNU_SOURCE", "-o", output, *arguments], cwd=PROGRAMS)


def symbols_of(program):
    table = subprocess.check_output(["nm", "--defined-only", program],
                                    text=True)
    return {name: int(address, 16)
            for address, _, name in map(str.split, table.splitlines())}


def launch(*arguments, **options):
    """Run the launcher, and return the finished process."""
    options.setdefault("text", True)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([VPMU, *map(str, arguments)], capture_output=True,
                          timeout=LIMIT, **options)


def started(script, *options, machine="nehalem", arguments=(), **more):
    """Start a script, and wait for its line "y".  No machine means the host."""
    launcher = [VPMU, "run", machine, *options, "--"] if machine else []
    more.setdefault("stdin", subprocess.DEVNULL)
    process = subprocess.Popen(
        [*launcher, "sh", "-c", script, "sh", *arguments], text=True,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, **more)
    # A guest that hangs before its first line must fail the test.
    if not select.select([process.stdout], [], [], LIMIT)[0]:
        process.kill()
    assert process.stdout.readline() == "y\n", process.communicate()
    return process


def qemu_line(machine, *options):
    """The launcher's QEMU command, less the shares, which block migration."""
    words = shlex.split(
        launch("run", machine, "--dry-run", *options, check=True).stdout)
    for share in [word for word in words if word.startswith("virtio-fs-")]:
        at = words.index(share)
        del words[at - 1:at + 1]
    return words


def add_files(words, directory, path):
    """Give the guest of such a command the files of a directory too."""
    at = words.index("-initrd") + 1
    make_initrd(path, directory, words[at])
    words[at] = str(path)


def bare_line(qemu, kernel, *options):
    """QEMU's command for one of the bare-metal x86 guests."""
    return [qemu, "-nodefaults", "-display", "none", "-no-reboot", "-m", "64",
            "-kernel", kernel, "-debugcon", "stdio",
            "-device", "isa-debug-exit,iobase=0xf4", *options]


def parse(output):
    """What such a guest printed: lines of a name and some numbers."""
    rows = [line.split() for line in output.splitlines()]
    return {row[0]: list(map(int, row[1:])) for row in rows
            if row and all(word.isdigit() for word in row[1:])}


def wait_until(condition, what):
    deadline = time.monotonic() + LIMIT
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def make_initrd(path, directory, base=None):
    """Archive the files of a directory, after the archive `base`."""
    archive = subprocess.check_output(
        "find . -mindepth 1 | cpio -o -H newc -R 0:0 --quiet", shell=True,
        cwd=directory)
    path.write_bytes((Path(base).read_bytes() if base else b"") + archive)


class Qemu:
    """A QEMU under QMP, whose output is appended to a file."""

    def __init__(self, words, console):
        ours, theirs = socket.socketpair()
        self.console = console
        with open(console, "ab") as output:
            self.process = subprocess.Popen(
                [*words, "-chardev", f"socket,id=qmp,fd={theirs.fileno()}",
                 "-qmp", "chardev:qmp"], pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE, stdout=output, stderr=output)
        theirs.close()
        ours.settimeout(LIMIT)
        self.qmp = ours.makefile("rw")
        ours.close()
        assert self.qmp.readline(), self.output()
        self.command("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()

    def command(self, name, **arguments):
        json.dump({"execute": name, "arguments": arguments}, self.qmp)
        self.qmp.flush()
        while True:
            line = self.qmp.readline()
            assert line, self.output()
            reply = json.loads(line)
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]

    def monitor(self, line):
        return self.command("human-monitor-command", **{"command-line": line})

    def output(self):
        return self.console.read_text(errors="replace")

    def tell(self):
        """Type a line on the console, for a guest that waits in `read`."""
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()

    def wait_for(self, text, times=1):
        def seen():
            gone = self.process.poll() is not None
            output = self.output()
            assert output.count(text) >= times or not gone, output
            return output.count(text) >= times
        wait_until(seen, text)

    def wait_for_migration(self):
        def done():
            status = self.command("query-migrate").get("status")
            assert status != "failed", self.output()
            return status == "completed"
        wait_until(done, "the migration")

    def add_snapshot_disk(self):
        image = self.console.with_name("image")
        image.touch()
        self.command("blockdev-add", driver="file", filename=str(image),
                     **{"node-name": "file"})
        self.command("blockdev-create", **{"job-id": "job"},
                     options={"driver": "qcow2", "file": "file", "size": 0})
        wait_until(lambda: self.command("query-jobs")[0]["status"] ==
                   "concluded", "the image")
        self.command("blockdev-add", driver="qcow2", file="file",
                     **{"node-name": "snapshots"})

    def save(self, path):
        self.command("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        self.command("migrate", uri=f"file:{path}")
        self.wait_for_migration()

    def load(self, path):
        self.command("migrate-incoming", uri=f"file:{path}")
        self.wait_for_migration()


def processes_naming(text):
    """The command lines of the processes that have this text in theirs."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            line = path.read_bytes()
        except OSError:
            continue
        if os.fsencode(text) in line:
            found.append(line)
    return found
