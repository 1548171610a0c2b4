# SPDX-License-Identifier: GPL-2.0-or-later
"""The build's cache, and its handling of QEMU's tree, in a scratch cache."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import LIMIT, TOP, built, launch, wait_until

ENTRY = """
. scripts/lib.sh
fill() {
    echo $$ >>"$VPMU_CACHE/runs"
    echo first >file
    until [ -e "$VPMU_CACHE/go" ]; do sleep 0.05; done
    test "$1" = good
    echo second >>file
}
cached entry filling fill "$1"
"""

# A build of QEMU whose compilation lasts until the test creates a file.
MOCK_QEMU_BUILD = """
. scripts/lib.sh; . scripts/qemu.sh
select_qemu_dir() { qemu_dir=$cache/qemu; }
prepare_tree() { mkdir -p "$qemu_dir/build"; }
run_ninja() {
    touch "$cache/started-$(device_set)"
    until [ -e "$cache/finish-$(device_set)" ]; do sleep 0.05; done
    cp /bin/true "$qemu_dir/build/$1"
}
build_qemu x86_64 "$1"
"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def start_entry(cache, argument="good"):
    return subprocess.Popen(
        ["bash", "-c", ENTRY, "bash", argument], cwd=TOP, text=True,
        env=os.environ | {"VPMU_CACHE": str(cache)}, start_new_session=True,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def content(process):
    output, errors = process.communicate(timeout=LIMIT)
    assert process.returncode == 0, errors
    return (Path(output.strip()) / "file").read_text()


def test_a_killed_build_leaves_nothing_broken(cache):
    first = start_entry(cache)
    wait_until((cache / "runs").exists, "the step")
    os.killpg(first.pid, signal.SIGKILL)
    first.communicate()
    (cache / "go").touch()
    assert content(start_entry(cache)) == "first\nsecond\n"


def test_two_builds_do_the_work_once(cache):
    first = start_entry(cache)
    wait_until((cache / "runs").exists, "the step")
    second = start_entry(cache)
    assert "waiting for another build" in second.stderr.readline()
    (cache / "go").touch()
    assert content(first) == content(second) == "first\nsecond\n"
    assert len((cache / "runs").read_text().split()) == 1


def write_compiler(path, version, macros):
    """A mock of a compiler that only identifies itself."""
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{version}" || '
                    f'echo "{macros}"\n')
    path.chmod(0o755)


@pytest.mark.parametrize("version, macros", [("gcc 15.3", "__clang__ 15"),
                                             ("clang 22.1", "1 4")])
def test_another_compiler_is_refused(tmp_path, cache, version, macros):
    write_compiler(tmp_path / "cc", version, macros)
    result = launch("list", env=os.environ | {"VPMU_CACHE": str(cache),
                                              "CC": str(tmp_path / "cc")})
    assert result.returncode == 125
    assert f"needs GCC 16 or later, but '{tmp_path}/cc' is {version}:" in (
        result.stderr)


@pytest.mark.parametrize("command", [
    "fill() { :; }; cached_build entry building fill", "get_build_key Makefile",
    "remembered eval 'echo cc=cross-gcc; echo $SRANDOM'"])
def test_a_compilers_version_is_part_of_the_key(tmp_path, cache, command):
    def get_key(host_version, cross_version):
        write_compiler(tmp_path / "cc", host_version, "")
        write_compiler(tmp_path / "cross-gcc", cross_version, "")
        return subprocess.check_output(
            ["bash", "-c", f". scripts/lib.sh; top={tmp_path} triplet=cross\n"
             f"{command}"], cwd=TOP, env=os.environ | {
                 "VPMU_CACHE": str(cache), "CC": str(tmp_path / "cc"),
                 "PATH": f"{tmp_path}:{os.environ['PATH']}"})

    # An old checkout, so that no file is newer than a remembered result.
    for name in ("accel guest hw include meson.build patches qapi scripts "
                 "target tests/qtest tools Makefile").split():
        (tmp_path / name).mkdir(parents=True)
    wait_until(lambda: time.time() > tmp_path.stat().st_ctime + 3, "the clock")
    first = get_key("16.1", "12.2")
    assert get_key("16.1", "12.2") == first
    assert get_key("16.2", "12.2") != first
    if "get_build_key" not in command:
        assert get_key("16.2", "12.2") != get_key("16.2", "14.2")


def test_a_built_emulator_does_not_wait_for_the_lock(cache):
    """Neither while more devices are built, nor once another has built it."""
    def start_build(devices):
        return subprocess.Popen(
            ["bash", "-c", MOCK_QEMU_BUILD, "bash", devices], cwd=TOP,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            env=os.environ | {"VPMU_CACHE": str(cache), "VPMU_QUICK": "",
                              "VPMU_KEEP_QEMU": ""})

    first = start_build("quick")
    wait_until((cache / "started-quick").exists, "the first build")
    second, third = start_build("all"), start_build("quick")
    for process in second, third:
        assert "waiting for another build" in process.stderr.readline()
    (cache / "finish-quick").touch()
    wait_until((cache / "started-all").exists, "the second build")
    fourth = start_build("quick")
    for process in first, third, fourth:
        assert process.communicate(timeout=LIMIT)[0].startswith("qemu=")
    assert second.poll() is None
    (cache / "finish-all").touch()
    assert second.communicate(timeout=LIMIT)[0].startswith("qemu=")


def test_a_failed_step_is_not_kept(cache):
    cache.mkdir()
    (cache / "go").touch()
    for _ in range(2):
        process = start_entry(cache, "bad")
        assert "filling failed" in process.communicate(timeout=LIMIT)[1]
        assert process.returncode != 0
    assert len((cache / "runs").read_text().split()) == 2


def test_progress_is_a_fraction(cache):
    """SECONDS runs ahead, so that every line is due."""
    result = subprocess.run(
        ["bash", "-c", ". scripts/lib.sh\n"
         "read() { SECONDS=$((SECONDS + 60)); builtin read \"$@\"; }\n"
         "step work printf '%s\\n' '[1/4] cc a.c' 'dlstatus:1:50.0:b' "
         "'vpmu-objects: 10' '  CC  c.o' 'a warning'"],
        cwd=TOP, env=os.environ | {"VPMU_CACHE": str(cache)}, text=True,
        capture_output=True, check=True)
    assert re.findall(r"(?m)^vpmu: work: (\d+)% after \d+ s$",
                      result.stderr) == ["25", "50", "50", "10", "10"]


def test_the_hosts_apt_settings_stay_out(tmp_path, cache):
    """The machine's apt gets these, as it would from /etc/apt/apt.conf.d."""
    (tmp_path / "apt.conf").write_text(
        'APT::Default-Release "no-such-suite";\n'
        'APT::Update::Pre-Invoke { "false"; };\n')
    result = subprocess.run(
        ["bash", "-c", ". scripts/lib.sh; . scripts/debian.sh\n"
         "cached it fetching unpack_packages amd64 trixie ncurses-base"],
        cwd=TOP, text=True, capture_output=True, env=os.environ | {
            "VPMU_CACHE": str(cache), "APT_CONFIG": str(tmp_path / "apt.conf")})
    assert result.returncode == 0, result.stderr
    assert "ncurses-base" in Path(result.stdout.strip(), "VERSIONS").read_text()


def test_the_precompiled_header_can_be_included_twice():
    """Some devices do that, which the quick build does not compile."""
    emulator = Path(built("quick", "x86_64")["qemu"])
    build_directory = emulator.parents[1] / "build"
    command = subprocess.check_output(
        ["ninja", "-t", "commands", "-s", "libsystem.a.p/system_cpus.c.o"],
        cwd=build_directory, text=True).split(" -MD ")[0]
    subprocess.run(f"{command} -fsyntax-only -x c -", shell=True, check=True,
                   cwd=build_directory, text=True,
                   input=2 * '#include "qemu/osdep.h"\n')


def test_a_pattern_that_matches_no_qtest_fails():
    result = subprocess.run(["make", "-sC", TOP, "check-qtest"], text=True,
                            env=os.environ | {"QTESTS": "typo"},
                            capture_output=True)
    assert result.returncode != 0
    assert re.search("'typo' matches none of: .*sparc64", result.stderr)


def build(checkout, cache, source, part):
    return subprocess.run(
        [checkout / "scripts/build", part], capture_output=True, text=True,
        env=os.environ | {"VPMU_CACHE": str(cache),
                          "VPMU_QEMU_SRC": str(source)}, timeout=LIMIT)


@pytest.mark.parametrize("version, message", [
    ("10.0.13", "is QEMU 10.0.13, but vpmu needs 11."),
    ("11.1.0", "is QEMU 11.1.0, but vpmu needs 11."),
    (None, "not a QEMU source tree"),
])
def test_another_source_is_refused(tmp_path, cache, version, message):
    (tmp_path / "qemu").mkdir()
    if version:
        (tmp_path / "qemu/VERSION").write_text(version)
    result = build(TOP, cache, tmp_path / "qemu", "tree")
    assert result.returncode == 1 and message in result.stderr


def test_check_patches_names_each_patch_that_fails(tmp_path):
    def check_patches():
        return subprocess.run(
            ["make", "-sC", TOP, "check-patches", f"SOURCE={tmp_path}"],
            capture_output=True, text=True)

    patches = sorted((TOP / "patches").iterdir())
    names = {name for patch in patches
             for name in re.findall(r"(?m)^\+\+\+ b/(.*)", patch.read_text())}
    subprocess.run(["tar", "-xC", tmp_path], check=True,
                   input=subprocess.check_output(
                       ["git", "-C", built("tree")["src"], "archive",
                        "upstream", "VERSION", *names]))
    result = check_patches()
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("applies: ") == len(patches)

    (tmp_path / "system/qtest.c").write_text("")
    result = check_patches()
    assert result.returncode != 0
    assert re.findall(r"FAILS: +(.*)", result.stdout) == [
        patch.name for patch in patches if "-qtest-pass-" in patch.name]


@pytest.mark.parametrize("part, name", [(["launcher"], "launcher"),
                                        (["launcher"], "preload"),
                                        (["quick", "x86_64"], "qemu")])
def test_no_library_of_the_compilers_is_needed(part, name):
    dynamic = subprocess.check_output(["readelf", "-d", built(*part)[name]],
                                      text=True)
    assert "libc.so" in dynamic
    assert not re.search("libatomic|libgcc|libgomp|libstdc", dynamic)


@pytest.mark.slow
def test_own_tarball_and_refreshing_patches(tmp_path, cache):
    tarball = tmp_path / "my qemu.tar"
    subprocess.check_call(["git", "-C", built("tree")["src"], "archive",
                           "--prefix=qemu/", "-o", tarball, "upstream"])
    checkout = tmp_path / "a checkout, é"
    shutil.copytree(TOP, checkout, ignore=shutil.ignore_patterns(".git"))

    def patches():
        return {path.name: path.read_text()
                for path in (checkout / "patches").iterdir()}

    before = patches()
    result = build(checkout, cache, tarball, "tree")
    tree = Path(result.stdout.splitlines()[0].removeprefix("src="))
    ours = "hw/pmu/core/cpu.c"
    assert (tree / ours).resolve() == checkout / ours

    with open(tree / "system/qtest.c", "a") as file:
        file.write("/* a new hook */\n")
    assert build(checkout, cache, tarball, "patches").returncode == 0
    assert patches().keys() == before.keys()
    assert [name for name, text in patches().items()
            if "+/* a new hook */" in text] == [
        name for name in before if "-qtest-" in name]

    # Going back to the old series takes the edit out again.
    for name, text in before.items():
        (checkout / "patches" / name).write_text(text)
    assert build(checkout, cache, tarball, "tree").returncode == 0
    assert "a new hook" not in (tree / "system/qtest.c").read_text()


@pytest.mark.slow
def test_the_exported_series_gives_plain_qemu_our_tree(tmp_path):
    source = Path(built("tree")["src"])
    plain = tmp_path / "qemu"
    subprocess.check_call(["make", "-sC", TOP, "series", f"OUT={tmp_path}"])

    def git(*words):
        return subprocess.check_output(
            ["git", "-C", plain, "-c", "user.name=a", "-c", "user.email=a@b",
             *words], text=True)

    subprocess.check_call(["git", "clone", "-qsb", "upstream", source, plain])
    git("am", *sorted((tmp_path / "series").iterdir()))
    changed = git("diff", "--name-only", "upstream").split()
    assert {"hw/pmu/core/cpu.c", "qapi/pmu.json", "system/qtest.c"} <= {
        *changed}
    assert [name for name in changed if (plain / name).is_symlink() or
            (plain / name).read_bytes() != (source / name).read_bytes()] == []
