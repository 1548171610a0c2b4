# SPDX-License-Identifier: GPL-2.0-or-later
"""The Debian package, unpacked, for an ordinary user who has no checkout."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import (CACHE, LIMIT, TOP, built, compile_for, launch,
                     wait_until)
from test_share import build, check_races, check_random_operations

pytestmark = pytest.mark.slow

NOBODY = 65534
DOMAIN = """
<domain type='qemu' xmlns:qemu='http://libvirt.org/schemas/domain/qemu/1.0'>
  <name>vpmu</name>
  <memory unit='MiB'>512</memory>
  <os>
    <type arch='x86_64' machine='q35'>hvm</type>
    <kernel>{home}/guests/x86_64/kernel</kernel>
    <initrd>{home}/guests/x86_64/initramfs</initrd>
    <cmdline>console=ttyS0 rdinit=/.vpmu/init quiet --
      perf stat -x, -e instructions:u true</cmdline>
  </os>
  <features><acpi/></features>
  <cpu><model>Nehalem</model></cpu>
  <devices>
    <emulator>{home}/bin/qemu-system-x86_64</emulator>
    <serial type='file'><source path='{console}'/></serial>
  </devices>
  <qemu:commandline>
    <qemu:arg value='-global'/>
    <qemu:arg value='x86_64-cpu.vpmu=on'/>
  </qemu:commandline>
</domain>
"""


class User:
    """Runs commands as nobody if we are root, in a home of their own."""

    def __init__(self, root):
        self.prefix = root / "a prefix/usr"
        self.home = root / "home"
        self.home.mkdir()
        self.wrapper = []
        if os.geteuid() == 0:
            os.chown(self.home, NOBODY, NOBODY)
            self.wrapper = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}",
                            "--clear-groups"]
        if subprocess.run(["unshare", "-m", "true"],
                          capture_output=True).returncode == 0:
            self.wrapper[:0] = [
                "unshare", "-m", "sh", "-ec", 'mount -t tmpfs none "$0"; '
                'mount -t tmpfs none "$1"; shift; exec "$@"', TOP, CACHE]

    def start(self, *words, **options):
        return subprocess.Popen(
            [*self.wrapper, *words], cwd=self.home, text=True,
            stdin=subprocess.DEVNULL, env={
                "PATH": f"{self.prefix}/bin:/usr/bin:/usr/sbin",
                "HOME": self.home, "XDG_RUNTIME_DIR": self.home}, **options)

    def run(self, *words, status=0):
        process = self.start(*words, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
        output = process.communicate(timeout=LIMIT)[0]
        assert process.returncode == status, output
        return output


@pytest.fixture(scope="module")
def user():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        subprocess.check_call(["make", "-sC", TOP, "deb", f"OUT={root}",
                               "MACHINES=nehalem power9"])
        package, = root.glob("vpmu_*.deb")
        subprocess.check_call(["dpkg-deb", "-x", package, root / "a prefix"])
        yield User(root)


def test_all_its_files_are_its_own(user):
    assert [path for path in user.prefix.rglob("*") if not path.is_dir() and
            "vpmu" not in str(path.relative_to(user.prefix))] == []


def test_no_program_searches_the_compilers_directory(user):
    dynamic = subprocess.check_output(
        ["readelf", "-d", user.prefix / "bin/vpmu",
         user.prefix / "lib/vpmu/perf-kallsyms.so",
         *user.prefix.glob("lib/vpmu/bin/*")], text=True)
    assert dynamic.count("[libc.so.6]") == 4 and "PATH" not in dynamic


@pytest.mark.parametrize("name, arch, family", [("nehalem", "x86_64", "x86"),
                                                ("power9", "ppc64le", "ppc")])
def test_perf_counts(user, name, arch, family):
    for rounds in 1000, 3000:
        compile_for(arch, user.home / f"spin{rounds}", "-static", "-nostdlib",
                    f"-DROUNDS={rounds}", f"{family}/spin.S")
    (user.home / "hello.c").write_text("int main(void) { return 0; }\n")
    compile_for(arch, user.home / "dynamic", user.home / "hello.c")
    output = user.run(
        "vpmu", "run", name, "--timeout", str(LIMIT), "--", "sh", "-ec",
        "for p in spin1000 spin3000; do perf stat -x, -e instructions:u ./$p\n"
        "done; perf record -q ./dynamic; perf report --header-only >/dev/null")
    few, many = map(int, re.findall(r"(?m)^(\d+),,instructions", output))
    assert many - few == 5 * 2000
    assert (user.home / "perf.data").stat().st_uid == user.home.stat().st_uid


@pytest.mark.parametrize("name, arch", [("nehalem", "x86_64"),
                                        ("power9", "ppc64le")])
def test_the_share_is_right_for_an_ordinary_user(user, name, arch):
    def run(script):
        return user.run("sh", "-c", 'cd "$0"; umask 077; ulimit -n 512; "$@"',
                        name, "vpmu", "run", name, "--", "sh", "-ec", script)

    directory = user.home / name
    user.run("mkdir", name)
    build(arch, directory, "file-ops", "file-races")
    check_random_operations(run, directory, [1, 2])
    check_races(run, directory)

    # The user's files are root's in the guest, and root's new ones the user's.
    assert run("chown 0:0 log; mkdir big; cd big; touch $(seq 2000)\n"
               "stat -c %u:%g:%a ../log * | uniq -c").split() == [
        "2001", "0:0:600"]
    assert (directory / "big/1").stat().st_uid == user.home.stat().st_uid


@pytest.mark.parametrize("name", ["nehalem", "power9"])
def test_tmp_for_an_ordinary_user(user, name):
    output = user.home.parent / "home-sibling"
    output.mkdir(exist_ok=True)
    output.chmod(0o777)
    for text in "first", "second":
        user.run("vpmu", "run", name, "--", "sh", "-c",
                 f"echo {text} >{output}/{name}")
        assert (output / name).read_text() == f"{text}\n"
    user.run("vpmu", "run", name, "--isolate", "--", "test", "!", "-e",
             output / name)


def test_a_boot_is_resumed(user):
    first, second = (user.run("vpmu", "run", "nehalem", "--", "sh", "-c",
                              "dmesg | grep 'as init'") for _ in range(2))
    assert first == second
    assert list(user.home.glob(".cache/vpmu/boots-*/nehalem-*"))


def test_another_kernel_and_packages(user):
    assert re.search(r"(?s)Hello, world!\n6\.1\..*\n2035\n", user.run(
        "vpmu", "run", "nehalem", "--distro", "bookworm", "--package", "hello",
        "--repeatable", "--network", "--share", ".", "--env", "A=dummy", "--",
        "sh", "-ec", "modprobe $A; hello; uname -r; date +%Y"))


def test_the_gate_the_hosts_perf_and_replay(user):
    compile_for("x86_64", user.home / "gated", "-static", "gated.c")
    gate = ["vpmu", "gate", "nehalem", "--baseline", "counts", "--event",
            "instructions:u", "--flame-graph", "flames", "--",
            "./gated", "99999"]
    user.run(*gate, "0", "0")
    assert " varying\n" in user.run(*gate, "9999", "0", status=1)
    assert "<title>varying" in (user.home / "flames").read_text()
    user.run("vpmu", "run", "nehalem", "--record", "record", "--", "perf",
             "record", "./gated", "9999999", "0", "0")
    report = user.run("vpmu", "perf", "report", "--stdio", "--verbose")
    assert "steady" in report and "/kallsyms for symbols" in report
    assert "/proc/kallsyms" not in report
    assert "interrupt\nok" in user.run("vpmu", "replay", "record")


def test_the_emulators_have_every_board_and_device(user):
    emulators = user.prefix / "lib/vpmu/bin"
    assert "powernv9" in user.run(emulators / "qemu-system-ppc64", "-M", "help")
    assert '"e1000e"' in user.run(emulators / "qemu-system-x86_64", "-device",
                                  "help")


def test_the_rig_has_its_modules(user):
    assert re.search(r"(?m)^[1-9]\d*,,instructions:u", user.run(
        "vpmu", "run", "epyc", "--accel", "nested", "--timeout", str(LIMIT),
        "--", "perf", "stat", "-x,", "-e", "instructions:u", "true"))


def test_what_is_missing_is_named(user):
    assert "make install MACHINES=ultrasparc3" in user.run(
        "vpmu", "run", "ultrasparc3", status=125)


def test_kvm_without_access(user):
    if user.start("test", "-w", "/dev/kvm").wait() == 0:
        pytest.skip("this user can use /dev/kvm")
    assert re.search("needs /dev/kvm.*--accel tcg", user.run(
        "vpmu", "run", "nehalem", "--accel", "kvm", status=125))


def test_the_manual_and_completion_have_every_option(user):
    options = set(re.findall(r" (--[a-z-]+)", launch("run", "--help").stdout))
    page = user.run("zcat", user.prefix / "share/man/man1/vpmu.1.gz")
    assert {o for o in options if o.replace("-", r"\-") not in page} == {
        "--help"}

    def complete(*words):
        return user.run(
            "bash", "-c", '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))\n'
            '_vpmu vpmu "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"',
            user.prefix / "share/bash-completion/completions/vpmu", "vpmu",
            *words).split()

    assert complete("ru") == ["run"]
    assert complete("run", "pow") == ["power8", "power9", "power10"]
    assert set(complete("run", "epyc", "--")) == options | {"--check=fail"}
    assert complete("run", "epyc", "--", "ls", "--") == []


def test_libvirt_starts_a_guest(user):
    built("packages", "libvirt-daemon", "libvirt-daemon-driver-qemu",
          "libvirt-clients")
    console = user.home / "console"
    (user.home / "domain.xml").write_text(
        DOMAIN.format(home=user.prefix / "lib/vpmu", console=console))
    settings = user.home / ".config/libvirt"
    user.run("mkdir", "-p", settings)
    # Or it would start a second daemon, for the console.
    (settings / "qemu.conf").write_text('stdio_handler = "file"\n')
    daemon = user.start("libvirtd")
    virsh = ["virsh", "-c", "qemu:///session"]
    try:
        wait_until((user.home / "libvirt/libvirt-sock").exists, "libvirtd")
        user.run(*virsh, "create", "domain.xml", "--paused")
        assert "CPU 0: nehalem" in user.run(
            *virsh, "qemu-monitor-command", "vpmu", "--hmp", "info pmu")
        user.run(*virsh, "resume", "vpmu")
        wait_until(lambda: ",instructions:u" in console.read_text(), "perf")
        assert re.search(r"[1-9]\d*,,instructions:u", console.read_text())
    finally:
        user.start(*virsh, "destroy", "vpmu").wait()
        daemon.terminate()
        daemon.wait()


@pytest.mark.parametrize("place", [["DESTDIR={}", "PREFIX=/opt/x"],
                                   ["PREFIX=~/opt/x"]], ids=["root", "home"])
def test_install_and_uninstall(tmp_path, place):
    """make's shell leaves the ~ as it is."""
    make = ["env", f"VPMU_CACHE={CACHE}", f"HOME={tmp_path}", "make", "-sC",
            TOP, *(word.format(tmp_path) for word in place)]
    subprocess.check_call([*make, "install", "MACHINES=pentium3"])
    assert shutil.which("vpmu", path=tmp_path / "opt/x/bin")
    assert os.listdir(tmp_path / "opt/x/lib/vpmu/guests") == ["i386"]
    subprocess.check_call([*make, "uninstall"])
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []
