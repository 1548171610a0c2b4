# SPDX-License-Identifier: GPL-2.0-or-later
"""Mirrors and pinned files, against mocks of Debian's archives."""

import functools
import hashlib
import http.server
import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from harness import LIMIT, TOP, built

POOL_PATH = "pool/main/q/qemu/qemu_9.9+ds.orig.tar.xz"
FILE_NAME = Path(POOL_PATH).name
PERF_FILE_NAME = "linux-perf_7-1_arm64.deb"
VERSION = "1:9.9+ds-1"
CONTENT, UPSTREAM_CONTENT = b"Debian's tarball", b"upstream's tarball"


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def get_sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture(scope="module")
def signing_key(tmp_path_factory):
    """A directory with gpg's home, and the public key in key.gpg."""
    built("packages", "mmdebstrap", "gpg", "gpg-agent")
    home = tmp_path_factory.mktemp("gpg")
    gpg = ["gpg", "-q", "--batch", "--homedir", home]
    subprocess.check_call([*gpg, "--passphrase=", "--quick-generate-key",
                           "mirror@invalid", "ed25519"])
    subprocess.check_call([*gpg, "-o", home / "key.gpg", "--export"])
    yield home
    subprocess.check_call(["gpgconf", "--homedir", home, "--kill", "gpg-agent"])


class Archives:
    """A mirror with one package, a snapshot archive and QEMU's own server."""

    def __init__(self, directory, url, signing_key):
        self.directory, self.url = directory, url
        self.root = directory / "www"
        self.mirror = f"{url}/debian"
        self.keyring = signing_key / "key.gpg"

        write_file(directory / "hello/DEBIAN/control",
                   b"Package: hello\nVersion: 1\nArchitecture: all\n"
                   b"Maintainer: a <a@invalid>\nDescription: a mock\n")
        write_file(directory / "hello/greeting", b"hello")
        package = self.root / "debian/pool/hello_1_all.deb"
        package.parent.mkdir(parents=True)
        subprocess.check_call(["dpkg-deb", "-b", directory / "hello", package])
        content = package.read_bytes()
        self.write_suite(signing_key, {
            "main/binary-amd64/Packages":
                (directory / "hello/DEBIAN/control").read_text() +
                f"Filename: pool/{package.name}\nSize: {len(content)}\n"
                f"SHA256: {get_sha256(content)}\n"})

    def write_suite(self, signing_key, indexes):
        suite = self.root / "debian/dists/trixie"
        release = ("Label: Debian\nCodename: trixie\nComponents: main\n"
                   "Architectures: amd64\nDate: Thu, 01 Jan 2026 00:00:00 UTC\n"
                   "SHA256:\n")
        for name, text in indexes.items():
            write_file(suite / name, text.encode())
            release += f" {get_sha256(text.encode())} {len(text)} {name}\n"
        write_file(suite / "InRelease", subprocess.check_output(
            ["gpg", "-q", "--homedir", signing_key, "--clearsign"],
            input=release.encode()))

    def add_to_snapshot(self, content):
        """As the source package qemu and as the binary package linux-perf."""
        def publish(path, **reply):
            write_file(self.root / "mr" / path, json.dumps(reply).encode())

        def add_files(files):
            names = {}
            for name, data in files.items():
                sha1 = hashlib.sha1(data).hexdigest()
                write_file(self.root / "file" / sha1, data)
                names[sha1] = [{"name": name}]
            return {"fileinfo": names, "result": [
                {"hash": sha1, "architecture": "arm64"} for sha1 in names]}

        control = (f"Files:\n {hashlib.md5(content).hexdigest()} "
                   f"{len(content)} {FILE_NAME}\n\n")
        publish("package/qemu/index.html", result=[{"version": VERSION}])
        publish(f"package/qemu/{VERSION}/srcfiles", **add_files(
            {"qemu_9.9+ds-1.dsc": control.encode(), FILE_NAME: content}))
        publish("binary/linux-perf/index.html", result=[
            {"name": "linux-perf", "binary_version": "7-1", "source": "linux",
             "version": "7-1"}])
        publish("package/linux/7-1/binfiles/linux-perf/7-1",
                **add_files({PERF_FILE_NAME: content}))

    def run(self, script):
        """Run a script with the build's functions, aimed at these mocks."""
        (self.directory / "pins.txt").write_text(
            f"qemu trixie {VERSION} {get_sha256(CONTENT)} {POOL_PATH}\n"
            f"qemu trixie {VERSION} {get_sha256(UPSTREAM_CONTENT)} "
            f"{self.url}/qemu-9.9.tar.xz\n"
            f"linux-perf:arm64 trixie 7-1 {get_sha256(CONTENT)} "
            f"pool/main/l/linux/{PERF_FILE_NAME}\n")
        (self.directory / ".devscripts").write_text(
            f"DEBSNAP_BASE_URL={self.url}\n")
        return subprocess.run(
            ["bash", "-c", ". scripts/lib.sh; . scripts/debian.sh\n"
             ". scripts/pins.sh; pins_file=$HOME/pins.txt\n"
             f'mmdebstrap() {{ command mmdebstrap --keyring="{self.keyring}" '
             '"$@"; }\n' + script],
            cwd=TOP, capture_output=True, text=True, timeout=LIMIT,
            env=os.environ | {"HOME": str(self.directory),
                              "VPMU_CACHE": str(self.directory / "cache"),
                              "VPMU_MIRROR": self.mirror})

    def fetch_pinned(self, name="qemu"):
        result = self.run(f"get_pinned_file {name}")
        assert result.returncode == 0, result.stderr
        return Path(result.stdout.strip()).read_bytes()


@pytest.fixture
def archives(tmp_path, signing_key):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(
            http.server.SimpleHTTPRequestHandler,
            directory=tmp_path / "www")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield Archives(tmp_path, f"http://127.0.0.1:{server.server_port}",
                       signing_key)
        server.shutdown()


@pytest.mark.parametrize("mirror", [
    "file:{root}/debian/", "file://{root}/debian",
    "mirror+file:{root}/http.list/", "mirror+file://{root}/http.list",
    "mirror+file:{root}/file.list/"])
def test_a_mirror_in_any_of_apts_forms(archives, mirror):
    """With one slash, they are as apt reports the mirrors of cloud images."""
    (archives.root / "http.list").write_text(f"{archives.mirror}\n")
    (archives.root / "file.list").write_text(f"file:{archives.root}/debian\n")
    archives.mirror = mirror.format(root=archives.root)
    result = archives.run("cached it fetching unpack_with_dependencies amd64 "
                          "trixie hello")
    assert result.returncode == 0, result.stderr
    assert Path(result.stdout.strip(), "greeting").read_text() == "hello"

    write_file(archives.root / "debian" / POOL_PATH, CONTENT)
    assert archives.fetch_pinned() == CONTENT


def test_a_supplied_file_is_checked_and_used(archives):
    supplied = archives.directory / "cache/downloads" / FILE_NAME
    write_file(supplied, CONTENT[:-1])
    result = archives.run("get_pinned_file qemu")
    assert result.returncode == 1
    assert f"{supplied} does not have the pinned SHA-256" in result.stderr

    write_file(supplied, CONTENT)
    assert archives.fetch_pinned() == CONTENT


@pytest.mark.slow
@pytest.mark.parametrize("in_pool", [None, b"another file"])
def test_the_snapshot_archive_outlasts_the_pool(archives, in_pool):
    if in_pool:
        write_file(archives.root / "debian" / POOL_PATH, in_pool)
    archives.add_to_snapshot(CONTENT)
    assert archives.fetch_pinned() == CONTENT
    assert archives.fetch_pinned("linux-perf:arm64") == CONTENT


@pytest.mark.slow
def test_upstreams_tarball_is_the_last_source(archives):
    archives.add_to_snapshot(b"another file")
    write_file(archives.root / "qemu-9.9.tar.xz", b"another file")
    result = archives.run("get_pinned_file qemu")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1] == (
        f"vpmu: no source has {FILE_NAME} (Debian's qemu {VERSION}) with the "
        f"SHA-256 digest {get_sha256(CONTENT)}: put a copy in "
        f"{archives.directory}/cache/downloads/")

    write_file(archives.root / "qemu-9.9.tar.xz", UPSTREAM_CONTENT)
    assert archives.fetch_pinned() == UPSTREAM_CONTENT
