# SPDX-License-Identifier: GPL-2.0-or-later
"""Saved boots, in a store of the test's own."""

import os
import shlex
import shutil
import subprocess
import time

import pytest

from harness import CACHE, LIMIT, TOP, built, launch, make_initrd
from machines import having, named
from samples import check_sampler

pytestmark = pytest.mark.without_perf

# The kernel's own time stamp, in microseconds, tells one boot from another.
BOOT = "dmesg | grep -e 'Freeing' -e 'as init process' | md5sum"
NAME = "/proc/sys/kernel/hostname"


class Store:
    """The launcher with an empty cache, and its builds with the real one."""

    def __init__(self, root):
        self.cache, self.top, self.work = (
            root / name for name in ("cache", "top", "work"))
        self.boots = self.cache / f"boots-{os.geteuid()}"
        self.work.mkdir()
        (self.top / "scripts").mkdir(parents=True)
        for name in "scripts/build", "scripts/adapt":
            (self.top / name).write_text("#!/bin/sh\nexec " + shlex.join([
                "env", f"VPMU_CACHE={CACHE}", str(TOP / name)]) + ' "$@"\n')
            (self.top / name).chmod(0o755)

    def start(self, script, *options, machine="mpc7450", **arguments):
        return subprocess.Popen(
            [built("launcher")["launcher"], "run", machine, *map(str, options),
             "--", "sh", "-ec", script], text=True, cwd=self.work,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, env=os.environ | {
                "VPMU_TOP": str(self.top), "VPMU_CACHE": str(self.cache)},
            **arguments)

    @staticmethod
    def finish(process):
        output, errors = process.communicate(timeout=LIMIT)
        assert (process.returncode, errors) == (0, "")
        return output

    def run(self, *words, **arguments):
        return self.finish(self.start(*words, **arguments))

    def files(self):
        return sorted(self.boots.iterdir())


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


@pytest.mark.on(having("migration"))
@pytest.mark.parametrize("cpus", [1, 2])
@pytest.mark.slow(but=["skylake", "power9", "cortex-a57", "riscv64"])
def test_a_resumed_guest_is_exact(guest, cpus):
    rounds, period = 200_000, 10007
    cpus = min(cpus, guest.machine.cpus)
    guest.build_sampler(rounds)
    script = BOOT + "".join(
        f"\ntaskset {1 << cpu} ./sampler {period} ./spin >{cpu}"
        for cpu in range(cpus))
    # Another test may save the same boot at the same time, and replace ours.
    seen = []
    while len(set(seen)) == len(seen):
        assert len(seen) <= os.cpu_count() + 1, "no boot was resumed"
        seen.append(guest.run(script, "--smp", cpus))
        for cpu in range(cpus):
            check_sampler(guest, guest.read(str(cpu)), rounds, period)


@pytest.mark.on(named("nehalem", "power9", "mpc7450", "cortex-a57", "riscv64"))
@pytest.mark.slow(but=["nehalem", "power9"])
def test_time_and_randomness_are_fresh(machine, tmp_path):
    def run():
        before = time.time()
        now, *rest = launch(
            "run", machine.name, "--", "sh", "-c",
            "date +%s; head -c 16 /dev/urandom | md5sum; "
            "cat /proc/sys/kernel/random/boot_id /proc/sys/kernel/random/uuid",
            cwd=tmp_path, check=True).stdout.splitlines()
        assert int(before) <= int(now) <= time.time()
        return rest

    seen = run()
    time.sleep(2)  # so that a stale clock shows
    seen += run() + run()
    assert len(set(seen)) == 9


def test_nothing_of_an_earlier_run_is_left(store, tmp_path):
    first = store.run(f"{BOOT}; echo secret$((6 * 7)) >/run/x\n"
                      f"echo mine >{NAME}")
    saved, = store.files()
    assert store.boots.stat().st_mode & 0o777 == 0o700
    assert saved.stat().st_mode & 0o777 == 0o600

    store.work = tmp_path / "other"
    store.work.mkdir()
    for _ in range(2):
        assert store.run(f"{BOOT}; ls /run/x 2>/dev/null || cat {NAME}; pwd\n"
                         "echo secret$((6 * 7)) >/run/x") == (
            f"{first}vpmu\n{store.work}\n")
    assert store.files() == [saved]
    assert subprocess.call(["grep", "-qzF", "-e", "secret42", "-e", tmp_path,
                            saved]) == 1


@pytest.mark.parametrize("options", [
    ["--cold"], *(pytest.param(options, marks=pytest.mark.slow) for options in (
        ["--check"], ["--trace", "trace"],
        ["--qemu-arg=-msg", "--qemu-arg=timestamp=on"])),
], ids=lambda options: options[0])
def test_some_runs_boot_by_themselves(store, options):
    assert store.run(BOOT, *options) != store.run(BOOT, *options)
    assert not store.boots.exists()


@pytest.mark.slow
def test_other_options_and_files_make_another_boot(store):
    (store.work / "files").mkdir()
    shutil.copy(built("boot", "powerpc")["kernel"], store.work / "kernel")
    script = f"{BOOT}; cat /note; grep -o 'a.b=.' /proc/cmdline"
    options = ["--kernel", "kernel", "--initrd", "initrd", "--append"]
    boots = set()
    for note, value, changed in [("1", "x", True), ("1", "y", False),
                                 ("2", "y", True)]:
        if changed:
            (store.work / "files/note").write_text(f"{note}\n")
            make_initrd(store.work / "initrd", store.work / "files")
        output = store.run(script, *options, f"a.b={value}")
        assert output.splitlines()[1:] == [note, f"a.b={value}"]
        assert store.run(script, *options, f"a.b={value}") == output
        boots.add(output.splitlines()[0])
    (store.work / "kernel").touch()
    boots.add(store.run(BOOT, *options, "a.b=y").rstrip("\n"))
    assert len(boots) == 4


def flip(offset):
    def damage(path):
        with open(path, "r+b") as file:
            file.seek(offset, os.SEEK_END if offset < 0 else os.SEEK_SET)
            byte, = file.read(1)
            file.seek(-1, os.SEEK_CUR)
            file.write(bytes([byte ^ 1]))
    return damage


DAMAGE = {
    "empty": lambda path: os.truncate(path, 0),
    "cut": lambda path: os.truncate(path, path.stat().st_size - 100),
    "kernel": flip(0x100000), "free memory": flip(400 << 20),
    "devices": flip(-2000),
}


@pytest.mark.parametrize("kinds", [
    ["devices"], pytest.param(DAMAGE, marks=pytest.mark.slow)], ids=len)
def test_a_damaged_boot_is_replaced(store, kinds):
    last = store.run(BOOT)
    for name in kinds:
        saved, = store.files()
        DAMAGE[name](saved)
        new = store.run(BOOT)
        assert last != new == store.run(BOOT), name
        last = new


def test_runs_at_once(store):
    for _ in range(2):
        runs = [store.start(f"echo {n} >/run/n; sleep 0.2; cat /run/n")
                for n in range(3)]
        assert [store.finish(run) for run in runs] == ["0\n", "1\n", "2\n"]
        assert len(store.files()) == 1


@pytest.mark.slow
def test_the_least_used_boots_go(store):
    used = store.run(BOOT)
    kept, = store.files()
    os.utime(kept, (0, kept.stat().st_mtime))
    for n in range(72):
        (store.boots / f"old{n:02}").touch()
        os.utime(store.boots / f"old{n:02}", (1000 + n, 1000 + n))
    assert store.run(BOOT) == used
    store.run("true", "--append", "a.b=c")
    assert kept in store.files()
    assert [path.name for path in store.files() if "old" in path.name] == [
        f"old{n}" for n in range(10, 72)]


@pytest.mark.slow
def test_the_store_is_bounded_in_size(store):
    store.boots.mkdir(parents=True)
    for name in "older", "old":
        with open(store.boots / name, "wb") as file:
            os.posix_fallocate(file.fileno(), 0, 3 << 30)
    os.utime(store.boots / "older", (0, 0))
    store.run("true")
    names = [path.name for path in store.files()]
    shutil.rmtree(store.boots)
    assert len(names) == 2 and "old" in names


@pytest.mark.parametrize("trap", ["link", "file", "owner"])
@pytest.mark.slow
def test_a_store_that_is_not_ours_is_left_alone(store, tmp_path, trap):
    store.cache.mkdir()
    theirs = tmp_path / "theirs" if trap != "owner" else store.boots
    theirs.mkdir()
    if trap == "link":
        store.boots.symlink_to(theirs)
    elif trap == "file":
        store.boots.touch()
    elif os.geteuid() == 0:
        os.chown(theirs, 65534, 65534)
    else:
        pytest.skip("only root can give a directory away")
    assert store.run("echo ran") == "ran\n"
    assert list(theirs.iterdir()) == []


def test_the_cache_of_build_ids_is_bounded(store, tmp_path):
    programs = store.cache / f"build-ids-{os.geteuid()}"
    (programs / ".build-id").mkdir(parents=True)
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/file").write_text("kept")
    os.utime(tmp_path / "outside/file", (0, 0))
    (programs / "link").symlink_to(tmp_path / "outside")
    for index in range(1010):
        (programs / f"bin/{index}").mkdir(parents=True)
        (programs / f"bin/{index}/elf").touch()
        os.utime(programs / f"bin/{index}/elf", (1000 + index, 1000 + index))
        (programs / f".build-id/{index}").symlink_to(f"../bin/{index}")
    store.run("true")
    for name in "bin", ".build-id":
        assert set(os.listdir(programs / name)) == set(map(str,
                                                           range(10, 1010)))
    assert (tmp_path / "outside/file").read_text() == "kept"
