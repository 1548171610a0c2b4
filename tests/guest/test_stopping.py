# SPDX-License-Identifier: GPL-2.0-or-later
"""Stopping several vCPUs while counters that they share are running."""

import re
import time

import pytest

from harness import Qemu, add_files, compile_for, qemu_line, wait_until


def stop(qemu):
    qemu.command("stop")
    qemu.command("cont")


def migrate(qemu):
    qemu.save(qemu.console.with_name("state"))
    wait_until(lambda: qemu.command("query-status")["status"] == "postmigrate",
               "the migration's end")
    qemu.command("cont")


def snapshot(qemu):
    assert qemu.monitor("savevm one") == qemu.monitor("loadvm one") == ""


@pytest.mark.parametrize("pause, times", [
    (stop, 300), pytest.param(migrate, 3, marks=pytest.mark.slow),
    pytest.param(snapshot, 3, marks=pytest.mark.slow)])
def test_a_pause_changes_no_count(tmp_path, pause, times):
    files = tmp_path / "files"
    files.mkdir()
    compile_for("x86_64", files / "writer", "-static", "x86/uncore-writer.c")
    words = qemu_line("nehalem", "--smp", 2, "--memory", "384M",
                      "--append", "-- /writer")
    add_files(words, files, tmp_path / "initrd")
    with Qemu(words, tmp_path / "console") as qemu:
        qemu.add_snapshot_disk()
        qemu.wait_for("STARTED")
        for _ in range(times):
            time.sleep(0.005)
            pause(qemu)
        assert any(counter["shared"] and counter["value"]
                   for counter in qemu.command("query-pmu")[1]["counters"])
        qemu.tell()
        qemu.wait_for("wrong")
        assert re.search(r"[1-9]\d* right, 0 wrong", qemu.output())
