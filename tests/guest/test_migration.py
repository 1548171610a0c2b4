# SPDX-License-Identifier: GPL-2.0-or-later
"""Migration, snapshots and reset, while Linux samples."""

import fcntl
import re
import subprocess
import termios

import pytest

from harness import LIMIT, Qemu, add_files, built, qemu_line, wait_until
from machines import VARIANTS, having, named
from models import stats
from samples import RECORD, SHOW, SWITCH, check_samples

ROUNDS, PERIOD = 200_000_000, 1_000_003

# It samples one run after another, until the test tells it to finish.
SCRIPT = f"""
cd /
{{ read line </dev/console; touch /run/told; }} &
echo STARTED
until [ -e /run/told ]; do
    {RECORD} -e instructions:u -c {PERIOD} -o /run/data ./spin
    {SHOW} -i /run/data | sed 's/.*step//; s/.*{SWITCH}.*/-/' |
        tr -d '\\n' >>/run/out
    echo >>/run/out
done
sed 's/^/SAMPLES /' /run/out
dmesg
echo FINISHED
sleep 9999
"""


def stop_while_sampling(qemu):
    """Stop the guest within a period, once this QEMU has interrupted it."""
    def stopped():
        assert qemu.process.poll() is None, qemu.output()
        qemu.command("stop")
        if stats(qemu)["interrupts"] > before and any(
                counter.get("event") == "instructions" and
                counter["to-overflow"] <= PERIOD
                for counter in qemu.command("query-pmu")[0]["counters"]):
            return True
        qemu.command("cont")
        return False

    qemu.wait_for("STARTED")
    before = stats(qemu)["interrupts"]
    wait_until(stopped, "a sample")


class Sampling:
    """A guest that samples: its QEMU command line, and its console's file."""

    def __init__(self, guest, work):
        guest.build_spin(ROUNDS)
        (guest.directory / "script").write_text(SCRIPT)
        self.guest = guest
        self.console = work / "console"
        self.words = qemu_line(*guest.machine.options,
                               "--memory", guest.machine.small_memory,
                               "--append", "-- sh /script")
        add_files(self.words, guest.directory, work / "initrd")

    def finish(self, qemu):
        """Let the run in hand end, and check every one so far."""
        earlier = qemu.output()
        qemu.command("cont")
        qemu.tell()
        qemu.wait_for("FINISHED", earlier.count("FINISHED") + 1)
        self.guest.check_log(qemu.output())
        runs = re.findall(r"SAMPLES ([-\d]*)", qemu.output()[len(earlier):])
        assert runs
        for run in runs:
            seen = [SWITCH if mark == "-" else f"step{mark}" for mark in run]
            check_samples(self.guest.machine, seen, ROUNDS, PERIOD)

    def migrate(self, times):
        """Each QEMU but the last has the guest until it has taken a sample."""
        state = self.console.with_name("state")
        for hop in range(times + 1):
            incoming = ["-incoming", "defer"] if hop else []
            with Qemu(self.words + incoming, self.console) as qemu:
                if hop:
                    qemu.load(state)
                if hop == times:
                    self.finish(qemu)
                else:
                    stop_while_sampling(qemu)
                    qemu.save(state)


@pytest.fixture
def sampling(guest, tmp_path_factory):
    return Sampling(guest, tmp_path_factory.mktemp("vm"))


@pytest.mark.on(having("migration"))
@pytest.mark.slow(but=["nehalem"])
def test_migration_loses_no_sample(sampling):
    sampling.migrate(3)


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_100_migrations_lose_no_sample(sampling):
    sampling.migrate(100)


@pytest.mark.on(named("nehalem", "pentium4", "power9", "cortex-a57"))
@pytest.mark.slow
def test_a_snapshot_replays(sampling):
    with Qemu(sampling.words, sampling.console) as qemu:
        qemu.add_snapshot_disk()
        stop_while_sampling(qemu)
        assert qemu.monitor("savevm middle") == ""
        sampling.finish(qemu)
        assert qemu.monitor("loadvm middle") == ""
        sampling.finish(qemu)


@pytest.mark.slow
def test_reset_boots_clean(guest, sampling):
    sampling.words.remove("-no-reboot")
    with Qemu(sampling.words, sampling.console) as qemu:
        stop_while_sampling(qemu)
        qemu.command("system_reset")
        qemu.command("cont")
        qemu.wait_for("STARTED", 2)
        stop_while_sampling(qemu)
        sampling.finish(qemu)
        assert re.search(guest.machine.driver, qemu.output())


@pytest.mark.on(named("ultrasparc3"))
def test_reset_leaves_the_firmware_timer_off(sampling):
    """OpenBIOS takes one tick, and asks for no more if TICK.NPT is set."""
    log = sampling.console.with_name("log")
    sampling.words.remove("-no-reboot")
    sampling.words += ["-d", "trace:sparc64_cpu_tick_irq_fire", "-D", str(log)]
    with Qemu(sampling.words, sampling.console) as qemu:
        stop_while_sampling(qemu)
        qemu.command("system_reset")
        qemu.command("cont")
        qemu.wait_for("STARTED", 2)
    assert log.read_text().count("tick_irq: fire") == 2


@pytest.mark.on(named("power9", "mpc7450") + [
    machine for machine in VARIANTS if machine.name == "power8"])
@pytest.mark.without_perf
def test_a_pending_interrupt_survives(guest, tmp_path_factory):
    """The console raises it while the guest is stopped."""
    work = tmp_path_factory.mktemp("vm")
    (guest.directory / "script").write_text(
        "echo WAITING; read line; echo FINISHED; sleep 9999")
    words = qemu_line(*guest.machine.options, "--append", "-- sh /script")
    add_files(words, guest.directory, work / "initrd")
    with Qemu(words, work / "console") as qemu:
        qemu.wait_for("WAITING")
        qemu.command("stop")
        qemu.tell()
        wait_until(lambda: not unread(qemu.process.stdin), "QEMU to read")
        qemu.save(work / "state")
    with Qemu(words + ["-incoming", "defer"], work / "console") as qemu:
        qemu.load(work / "state")
        qemu.command("cont")
        qemu.wait_for("FINISHED")


def unread(pipe):
    return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))


def stopped_machine(qemu, cpu):
    return [qemu, "-nodefaults", "-display", "none", "-m", "16", "-S", "-cpu",
            f"{cpu},check=off"]


@pytest.mark.parametrize("cpu, message", [
    ("Nehalem", "add vpmu=on"),
    ("Westmere,vpmu=on", "saved PMU is nehalem"),
    ("Nehalem,vpmu=on,pdcm=off", "use the same -cpu option"),
])
def test_another_pmu_refuses_the_state(tmp_path, cpu, message):
    ours = built("qemu", "x86_64")["qemu"]
    with Qemu(stopped_machine(ours, "Nehalem,vpmu=on"),
              tmp_path / "console") as qemu:
        qemu.save(tmp_path / "state")
    result = subprocess.run(
        stopped_machine(ours, cpu) + ["-incoming", f"file:{tmp_path}/state"],
        capture_output=True, text=True, timeout=LIMIT)
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.parametrize("cpu", ["pentium3", "Nehalem", "EPYC"])
@pytest.mark.slow
def test_off_writes_the_stream_of_stock_qemu(tmp_path, cpu):
    stock = built("stock", "x86_64")

    def stream(binary):
        words = stopped_machine(binary, cpu) + [
            "-L", stock["firmware"], "-seed", "1", "-icount", "0",
            "-rtc", "base=2020-01-01,clock=vm"]
        with Qemu(words, tmp_path / "console") as qemu:
            qemu.save(tmp_path / "state")
        return (tmp_path / "state").read_bytes()

    assert stream(built("qemu", "x86_64")["qemu"]) == stream(stock["qemu"])
