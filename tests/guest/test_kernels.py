# SPDX-License-Identifier: GPL-2.0-or-later
"""--distro, and the forms that --kernel and --modules take."""

import shutil
import subprocess
from pathlib import Path

import pytest

from harness import built, launch
from machines import named
from samples import check_sampler, check_samples, places, record

pytestmark = pytest.mark.on(named("nehalem"))

SUITES = {"bookworm": "6.1.", "trixie": "6.12.", "trixie-backports": "7."}

# ext4 needs jbd2, which modprobe must find by itself.
MODPROBE = "modprobe ext4; grep -c -e '^jbd2 ' -e '^ext4 ' /proc/modules"
MODULES = "virtio_pci virtio_console virtiofs overlay ext4"


class Kernel:
    """Debian's kernel for x86-64, to be laid out in other ways."""

    def __init__(self):
        self.image = Path(built("boot", "x86_64")["kernel"])
        self.release = self.image.with_name("release").read_text().strip()
        self.config = self.image.with_name("config").read_text()

    def copy_modules(self, directory, suffix=""):
        """Those that MODULES need, with no index.  Returns their names."""
        modules, names = self.image.with_name("modules"), set()
        for line in (modules / "modules.dep").read_text().splitlines():
            if Path(line.split(".ko")[0]).name in MODULES.split():
                names.update(line.replace(":", "").split())
        for name in names:
            copy = directory / (name.removesuffix(".xz") + suffix)
            copy.parent.mkdir(parents=True, exist_ok=True)
            packer = {"": "cat", ".gz": "gzip", ".xz": "xz -C crc32 -0",
                      ".zst": "zstd"}[suffix]
            subprocess.check_call(["sh", "-c", f'xz -dc "$0" | {packer} >"$1"',
                                   modules / name, copy])
        return [name.removesuffix(".xz") for name in names]

    def install(self, root, suffix=""):
        image = root / f"boot/vmlinuz-{self.release}"
        image.parent.mkdir(parents=True)
        shutil.copy(self.image, image)
        image.with_name(f"config-{self.release}").write_text(self.config)
        self.copy_modules(root / "lib/modules" / self.release, suffix)
        return image

    def build(self, directory):
        image = directory / "arch/x86/boot/bzImage"
        image.parent.mkdir(parents=True)
        shutil.copy(self.image, image)
        (directory / ".config").write_text(self.config)
        (directory / "modules.order").write_text("".join(
            name[:-2] + "o\n" for name in self.copy_modules(directory)))
        return image


@pytest.fixture
def kernel():
    built("packages", "zstd")
    return Kernel()


def check_boots(guest, kernel, *options):
    output = guest.run(f"uname -r; {MODPROBE}", *options)
    assert output.split() == [kernel.release, "2"]


def refusal(*options, machine="nehalem"):
    result = launch("run", machine, *options, "--", "true")
    assert result.returncode == 125
    return result.stderr


@pytest.mark.on(named("nehalem", "skylake", "epyc", "cortex-a57"))
@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.slow
def test_debians_kernels_count_and_sample(guest, suite):
    rounds = 2_000_000
    guest.build_sampler(rounds)
    release, perf, output = guest.run(
        "uname -r; perf --version; ./sampler 10007 ./spin\n"
        + record("instructions:u", 10007, "out"),
        "--distro", suite).split("\n", 2)
    assert release.startswith(SUITES[suite])
    assert perf.startswith(f"perf version {SUITES[suite]}")
    check_sampler(guest, output, rounds, 10007)
    check_samples(guest.machine, places(guest.read("out")), rounds, 10007)


@pytest.mark.on(named("nehalem", "pentium3", "cortex-a57"))
def test_modprobe_in_the_default_guest(guest):
    assert guest.run(
        "modprobe dummy; ls /sys/class/net; modinfo dummy | grep -c ^license\n"
        "modprobe -r dummy; ls /sys/class/net").split() == [
        "dummy0", "lo", "1", "lo"]


@pytest.mark.parametrize("suffix", [
    ".zst", *(pytest.param(suffix, marks=pytest.mark.slow)
              for suffix in ("", ".gz", ".xz"))])
def test_an_installed_kernel(guest, kernel, suffix):
    image = kernel.install(guest.directory / "a root, é", suffix)
    check_boots(guest, kernel, "--kernel", image)


@pytest.mark.slow
def test_a_build_directory_or_its_image(guest, kernel):
    image = kernel.build(guest.directory / "my linux")
    check_boots(guest, kernel, "--kernel", "my linux")
    check_boots(guest, kernel, "--kernel", image)

    # A module that was built again is the one that the guest gets.
    module, = (guest.directory / "my linux").rglob("ext4.ko")
    module.write_bytes(module.read_bytes().replace(b"Fourth", b"Fifth!"))
    assert "Fifth! Extended" in guest.run("modinfo ext4", "--kernel", image)


@pytest.mark.slow
def test_a_package(guest, kernel):
    root = guest.directory / "root"
    kernel.install(root, ".xz")
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(
        f"Package: linux-image-{kernel.release}\nVersion: 1\n"
        "Architecture: amd64\nMaintainer: vpmu\nDescription: a kernel\n")
    subprocess.check_call(["dpkg-deb", "-Znone", "-b", root, "my kernel.deb"],
                          cwd=guest.directory)
    shutil.rmtree(root)
    check_boots(guest, kernel, "--kernel", "my kernel.deb")


@pytest.mark.slow
def test_modules_elsewhere(guest, kernel):
    shutil.copy(kernel.image, guest.directory / "image")
    kernel.copy_modules(guest.directory / "mods")
    check_boots(guest, kernel, "--kernel", "image", "--modules", "mods")


def test_what_a_kernel_lacks_is_named(machine, kernel, tmp_path):
    image = kernel.install(tmp_path)
    shutil.rmtree(tmp_path / "lib")
    config = image.with_name(f"config-{kernel.release}")
    config.write_text(kernel.config.replace("VIRTIO_FS=y", "VIRTIO_FS=m"))
    assert "CONFIG_VIRTIO_FS as modules" in refusal("--kernel", image)
    config.write_text(kernel.config.replace("CONFIG_DEVTMPFS=y", ""))
    assert "lacks CONFIG_DEVTMPFS," in refusal("--kernel", image)


def test_modules_of_another_version_are_refused(machine, kernel, tmp_path):
    other = Path(built("boot", "i386")["kernel"]).parent
    assert (f"for Linux {(other / 'release').read_text().strip()}, but the "
            f"kernel is {kernel.release}") in refusal("--modules",
                                                      other / "modules")
    assert "has no modules" in refusal("--modules", tmp_path)


@pytest.mark.parametrize("arch", ["i386", "arm64", "ppc64le", "sparc64",
                                  "riscv64"])
def test_a_kernel_for_another_architecture_is_refused(machine, arch):
    assert f"is for {arch}, but the machine is x86_64" in refusal(
        "--kernel", built("boot", arch)["kernel"])


def test_other_mistakes(machine, tmp_path):
    assert "has no arch/x86/boot/bzImage" in refusal("--kernel", tmp_path)
    assert "must be bookworm, trixie or" in refusal("--distro", "sid")
    assert "has no kernel for powerpc" in refusal("--distro", "trixie",
                                                  machine="mpc7450")
