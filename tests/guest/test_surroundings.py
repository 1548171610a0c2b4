# SPDX-License-Identifier: GPL-2.0-or-later
"""--env, --share and --network, and the standard streams by name."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import LIMIT, VPMU, compile_for, launch
from machines import named

on_nehalem = pytest.mark.on(named("nehalem"))

CLIENT = """
#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    struct sockaddr_in host = { AF_INET, htons(atoi(argv[1])),
                                { inet_addr("10.0.2.2") } };
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    char byte;

    return connect(fd, (void *)&host, sizeof(host)) || write(fd, "?", 1) != 1 ||
           read(fd, &byte, 1) != 1 || byte != '!';
}
"""


def test_variables_are_text():
    value = "a b,'c' \"$d\"=\né"
    result = launch(
        "run", "nehalem", "--env", "MINE", "--env", f"GIVEN={value}", "--env",
        "EMPTY=", "--env", "UNSET", "--", "sh", "-c",
        'printf "%s|" "$MINE" "$GIVEN" "${EMPTY-no}" "${UNSET-no}" '
        '"${OTHER-no}"',
        env={**os.environ, "MINE": value, "OTHER": "secret"})
    assert result.stdout == f"{value}|{value}||no|no|"


@on_nehalem
def test_git_finds_the_users_configuration(guest, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\nname = vpmu\n")
    name = guest.run("git config user.name", "--env", f"HOME={home}")
    assert name == "vpmu\n"


@pytest.mark.without_perf
@pytest.mark.slow(but=["nehalem"])
def test_more_shares_and_a_network(guest, tmp_path_factory):
    """One share is apart, one is inside that, and one is above the current."""
    apart = tmp_path_factory.mktemp("a, é")
    (apart / "inner").mkdir()
    (apart / "old").write_text("old\n")
    above = guest.directory
    guest.directory = above / "below"
    guest.directory.mkdir()
    (guest.directory / "client.c").write_text(CLIENT)
    compile_for(guest.machine.arch, guest.directory / "client", "-static",
                guest.directory / "client.c")

    def serve():
        with server.accept()[0] as peer:
            peer.send(peer.recv(1).replace(b"?", b"!"))

    with socket.create_server(("127.0.0.1", 0)) as server, \
            ThreadPoolExecutor() as pool:
        server.settimeout(LIMIT / 10)
        pool.submit(serve)
        output = guest.run(
            f"./client {server.getsockname()[1]}; cat /etc/resolv.conf\n"
            f"cp '{apart}/old' '{apart}/inner/new'; echo up >../up",
            "--share", apart / "inner", "--share", apart, "--share", "..",
            "--network")
    assert output == "nameserver 10.0.2.3\n"
    assert (apart / "inner/new").read_text() == "old\n"
    assert (above / "up").read_text() == "up\n"


@pytest.mark.parametrize("options, message", [
    (["--env", "=x"], "--env needs NAME or NAME=VALUE"),
    (["--share", "/absent"], "cannot share '/absent': No such"),
    (["--share", "/etc/passwd"], "is not a directory"),
    (["--share", "/proc/sys"], "the guest needs its own /proc/sys"),
    (["--share", "."] * 17, "at most 16"),
    (["--repeatable", "--accel", "kvm"], "--repeatable needs --accel tcg")])
def test_mistakes(options, message):
    result = launch("run", "nehalem", *options, "--", "true")
    assert result.returncode == 125 and message in result.stderr


@pytest.mark.without_perf
def test_the_streams_open_by_name(guest):
    text = "".join(f"{n}\n" for n in range(50000))
    result = launch(
        "run", guest.machine.name, "--", "sh", "-ec", """
        test -p /dev/stdin; read first; echo "$first" >/dev/stderr
        for n in 1 2 3; do echo a$n; echo b$n >/dev/stdout; done
        echo c >>/dev/stdout
        (echo filed >/dev/stdout) >file; echo piped | cat /dev/stdin file
        cat /dev/stdin >/dev/stdout""", input=text, cwd=guest.directory)
    assert (result.returncode, result.stderr) == (0, "0\n")
    assert result.stdout == ("a1\nb1\na2\nb2\na3\nb3\nc\npiped\nfiled\n" +
                             text[2:])


def test_a_named_stream_is_joined_and_loses_its_reader():
    assert subprocess.run(
        ["bash", "-c", '"$0" run nehalem -- sh -c "echo a >/dev/stderr; '
         'exec yes >/dev/stdout" 2>&1 | head -n 2; echo ${PIPESTATUS[0]}',
         VPMU], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
        timeout=LIMIT).stdout == "a\ny\n141\n"
