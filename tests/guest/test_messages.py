# SPDX-License-Identifier: GPL-2.0-or-later
"""Common mistakes, and the launcher's message for each."""

import pytest

from harness import compile_for, launch


@pytest.mark.parametrize("arguments, message", [
    ("run nehalem perf stat -e cycles ls", "'perf': put -- before the command"),
    ("run --smp 2 nehalem ls --color", "'ls': put -- before the command"),
    ("run nehalem --check=warn", "--check takes no value but 'fail'"),
    ("run nehalem --check=fail=no", "--check takes no value but 'fail'"),
    ("run nehalem --repeatable=off", "--repeatable takes no value"),
    ("replay --check=FAIL file", "--check takes no value but 'fail'"),
    ("run nehalem --cpu Westmer -- true",
     "no CPU model 'Westmer' (did you mean Westmere?)"),
    ("list cortex-a57 --cpu cortex-a73x", "no CPU model 'cortex-a73x' (did"),
    ("list power9 --cpu powr9", "no CPU model 'powr9' (did you mean power9?)"),
    ("run nehalem --cpu Westmere,+avxx -- true",
     "--cpu: the CPU has no property 'avxx' (did you mean avx"),
    ("run nehalem --set vpmu-cylces=clock -- true",
     "--set: the CPU has no property 'vpmu-cylces' (did you mean vpmu-cycles"),
    ("list riscv64 --set vpmu-skip=1", "(did you mean vpmu-skid?)"),
    ("list ultrasparc3 --set vpmu-skip=1", "(did you mean vpmu-skid?)"),
])
def test_the_last_line_names_the_cause(arguments, message, tmp_path):
    result = launch(*arguments.split(), cwd=tmp_path)
    assert result.returncode == 125
    assert message in result.stderr.splitlines()[-1]


def test_an_options_value_may_look_like_a_flag(tmp_path):
    result = launch("run", "nehalem", "--env", "--cold=x", "--", "printenv",
                    "--", "--cold", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "x\n")


@pytest.mark.parametrize("command", ["build", "list", "run", "gate", "replay"])
def test_each_command_has_help(command):
    result = launch(command, "--help")
    assert result.returncode == 0 and f"vpmu {command}" in result.stdout


@pytest.mark.parametrize("command, status, message", [
    (["./avx512"], 132, "signal 4 ended the command: Illegal instruction; "),
    (["sh", "-c", "./avx512; exit"], 132, "status 132 stands for SIGILL; "),
    (["sh", "-c", "kill -SEGV $$"], 139,
     "signal 11 ended the command: Segmentation fault\n"),
], ids=["direct", "shell", "other"])
def test_a_fatal_signal_is_named(command, status, message, tmp_path):
    (tmp_path / "avx512.c").write_text(
        'int main(void) { asm("vpxorq %zmm0, %zmm0, %zmm0"); }\n')
    compile_for("x86_64", tmp_path / "avx512", tmp_path / "avx512.c")
    result = launch("run", "nehalem", "--", *command, cwd=tmp_path)
    assert result.returncode == status and message in result.stderr
    assert ("AVX-512" in result.stderr) == (status == 132)
