# SPDX-License-Identifier: GPL-2.0-or-later
"""virtio-fs-local, under sanitizers, with requests that Linux never sends."""

import errno
import os
import random
import struct

import pytest

from harness import built
from models import MODELS, Bench
from test_stress import OPS, check_exit, sanitizer_options  # noqa: F401

pytestmark = pytest.mark.slow

BAR, NOTIFY = 0xe0000000, 0xe0003004
DESCRIPTORS, AVAILABLE, USED, REQUEST, REPLY = (n << 20 for n in range(1, 6))

LOOKUP, SYMLINK, MKDIR, RENAME, OPEN, WRITE, INIT, CREATE, DESTROY = (
    1, 6, 9, 12, 14, 16, 26, 35, 38)
ROOT = 1


class Driver(Bench):
    """The least that brings up the request queue of the device in slot 4."""

    def __init__(self, share, directory, options=""):
        words = MODELS["p6"].words(qemu=built("sanitized", "x86_64")["qemu"])
        super().__init__([*words, "-device", "virtio-fs-local-pci,addr=4,tag=t,"
                          f"path={share}{options}"], directory)
        for register, value in (0x20, BAR), (0x24, 0), (4, 6):
            self.qtest("outl 0xcf8", 0x80002000 | register)
            self.qtest("outl 0xcfc", value)
        for width, register, value in [
                ("b", 20, 3), ("l", 8, 1), ("l", 12, 1), ("b", 20, 11),
                ("w", 22, 1), ("l", 32, DESCRIPTORS), ("l", 40, AVAILABLE),
                ("l", 48, USED), ("w", 28, 1), ("b", 20, 15)]:
            self.qtest(f"write{width}", BAR + register, value)
        self.sent = 0
        self.mount()

    def mount(self):
        version = struct.pack("<4I", 7, 40, 0, 2**32 - 1)
        assert self.ask(INIT, 0, version)[0] == 0

    def put(self, address, data):
        self.qtest("write", address, len(data), f"0x{data.hex()}")

    def ask(self, opcode, node, arguments, room=512):
        """Returns the errno and the reply; errno 9999 if there is none yet."""
        request = struct.pack("<IIQQ16x", 0, opcode, 1, node) + arguments
        self.put(REQUEST, request)
        self.put(REPLY, struct.pack("<Ii", 0, -9999))
        self.put(DESCRIPTORS, struct.pack("<QIHHQIHH", REQUEST, len(request), 1,
                                          1, REPLY, room, 2, 0))
        self.sent += 1
        self.qtest("writew", AVAILABLE + 2, self.sent % 65536)
        self.qtest("writew", NOTIFY, 1)
        reply = bytes.fromhex(self.qtest("read", REPLY, 256)[2:])
        return -struct.unpack_from("<i", reply, 4)[0], reply[16:]

    def look_up(self, node, name):
        error, reply = self.ask(LOOKUP, node, name + b"\0")
        assert error == 0
        return struct.unpack_from("<Q", reply)[0]


@pytest.fixture
def share(tmp_path):
    """Beside a directory that must stay as it is."""
    for name in "share", "outside":
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_text("kept")
    (tmp_path / "share/way-out").symlink_to(tmp_path / "outside")
    (tmp_path / "share/to-file").symlink_to(tmp_path / "outside/file")
    os.mkfifo(tmp_path / "share/fifo")
    before = (tmp_path / "outside/file").stat()
    yield tmp_path / "share"
    assert os.listdir(tmp_path / "outside") == ["file"]
    after = (tmp_path / "outside/file").stat()
    assert (after, after.st_ctime_ns) == (before, before.st_ctime_ns)


def test_no_name_leads_out(share, tmp_path):
    with Driver(share, tmp_path) as driver:
        for name in b"..", b".", b"", b"../outside", b"way-out/file", b"/":
            assert driver.ask(LOOKUP, ROOT, name + b"\0")[0] == errno.EINVAL
        assert driver.ask(RENAME, ROOT, struct.pack("<Q", ROOT) +
                          b"file\0../outside/new\0")[0] == errno.EINVAL
        link = driver.look_up(ROOT, b"way-out")
        assert driver.ask(LOOKUP, link, b"file\0")[0] == errno.ENOTDIR
        for name in b"to-file", b"fifo":
            assert driver.ask(OPEN, driver.look_up(ROOT, name),
                              bytes(8))[0] == errno.EACCES
        check_exit(driver)


def test_a_read_only_share_refuses_by_itself(share, tmp_path):
    with Driver(share, tmp_path, ",readonly=on") as driver:
        node = driver.look_up(ROOT, b"file")
        flags = struct.pack("<II", os.O_RDWR, 0)
        assert driver.ask(OPEN, node, flags)[0] == errno.EROFS
        for opcode in SYMLINK, MKDIR, RENAME, WRITE, CREATE:
            assert driver.ask(opcode, ROOT, bytes(64))[0] == errno.EROFS
        check_exit(driver)


def test_random_requests(share, tmp_path):
    choose = random.Random(1)
    names = [b"a", b"b", b"file", b"fifo", b"way-out", b"to-file", b"..",
             b"user.a", b"x" * 300]

    def field():
        if choose.random() < 0.5:
            return struct.pack("<Q", choose.choice(
                [0, *ids[-8:], *ids[-8:], 2**63 - 1, 2**64 - 1]))
        return struct.pack("<II", *choose.choices(
            [0, 1, 2, 8, 0o102, 0o777, 4096, 0x764c, 2**32 - 1], k=2))

    # How many 8-byte fields come before the names of a request that has some.
    fields = {1: 0, 6: 0, 8: 2, 9: 1, 10: 0, 11: 0, 12: 1, 13: 1, 21: 1, 22: 1,
              24: 0, 35: 2, 45: 2}
    ids, served = [ROOT], set()
    with Driver(share, tmp_path) as driver:
        for n in range(OPS // 5):
            opcode = choose.choice([*range(54), *[LOOKUP, OPEN, CREATE] * 4])
            if opcode in (INIT, DESTROY) and n % 20:
                continue
            error, reply = driver.ask(
                opcode, choose.choice([ROOT, *ids[-4:]]),
                b"".join(field() for _ in range(
                    fields.get(opcode, choose.choice([11, 11, 11, 2])))) +
                b"".join(name + b"\0" for name in choose.choices(names, k=2)),
                choose.choice([512] * 9 + [1]))
            if error == 0:
                served.add(opcode)
                if opcode in (LOOKUP, MKDIR, OPEN, 27, CREATE):
                    ids.append(struct.unpack_from("<Q", reply)[0])
                if opcode == CREATE:
                    ids.append(struct.unpack_from("<Q", reply, 128)[0])
            if opcode in (INIT, DESTROY):
                driver.mount()
                ids = [ROOT]
            if n % 100 == 0:
                driver.qtest("clock_step", 10**7)
        assert len(served) >= 25, served
        check_exit(driver)
