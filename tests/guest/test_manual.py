# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual: the commands of the README and the tutorial, and all links."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass

from harness import LIMIT, TOP

README = TOP / "README.md"
TUTORIAL = TOP / "docs/guides/tutorial.md"
PAGES = sorted([*TOP.glob("*.md"), *TOP.glob("docs/**/*.md")])

# A command after the prompt "$ ", with its continuation lines, and then its
# output up to the next prompt or the end of the indented code block.
TRANSCRIPT_PATTERN = re.compile(
    r"(?m)^    \$ ((?:.*\\\n)*.*)\n((?:\n|    (?!\$ ).*\n)*)")


@dataclass
class CommandResult:
    command: str
    status: int
    output: str


def normalize_line(line):
    """Remove what may vary between runs: numbers, spacing, perf's ratios."""
    return re.sub(r"\d[\d.]*", "N", " ".join(line.split("#")[0].split()))


def run_transcripts(page, directory):
    """
    Run each command of `page` in `directory`, and return the results.

    Each output line that the page shows must be in the actual output, except
    for its numbers.  The line "..." stands for omitted output.
    """
    text = page.read_text()
    assert not re.search(r"(?m)^    (\./)?vpmu ", text), (
        f"{page.name} has a vpmu command with no prompt, which would not run")
    environment = {**os.environ, "PATH": f"{TOP}:{os.environ['PATH']}"}
    results = []
    for command, expected_output in TRANSCRIPT_PATTERN.findall(text):
        process = subprocess.run(
            command.replace("~/vpmu", shlex.quote(str(TOP))), shell=True,
            cwd=directory, env=environment, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            timeout=LIMIT)
        print(f"$ {command}\n{process.stdout}")
        actual_lines = set(map(normalize_line, process.stdout.splitlines()))
        expected_lines = set(map(normalize_line, expected_output.splitlines()))
        assert not expected_lines - actual_lines - {"", "..."}, command
        results.append(
            CommandResult(command, process.returncode, process.stdout))
    return results


def find_results(results, command_part):
    return [result for result in results if command_part in result.command]


def parse_count(result, event):
    """Return the count of `event` in the output of `perf stat`."""
    return int(re.search(rf"(\d+) +{event}\s", result.output)[1])


def test_readme_commands(tmp_path):
    (tmp_path / "vpmu").symlink_to(TOP / "vpmu")
    results = run_transcripts(README, tmp_path)
    assert [result for result in results if result.status != 0] == []
    instruction_count = parse_count(results[0], "instructions")
    assert instruction_count > parse_count(results[0], "branches") > 0


def test_tutorial_commands(tmp_path):
    results = run_transcripts(TUTORIAL, tmp_path)
    [regression] = find_results(results, "--flame-graph")
    assert [result for result in results if result.status != 0] == [regression]
    assert regression.status == 1

    # User counts differ only in the C library's start-up code.
    ordinary, repeatable = find_results(results, "perf stat")
    instruction_count = parse_count(ordinary, "instructions:u")
    assert abs(parse_count(repeatable, "instructions:u") -
               instruction_count) < 10_000
    assert parse_count(repeatable, "instructions:k") > 0

    [profile] = find_results(results, "-c 100003")
    sample_count = int(re.search(r"\((\d+) samples\)", profile.output)[1])
    assert abs(sample_count - instruction_count // 100003) <= 1

    # The gate lists the function that grew most first.
    first_function = re.search(r"\+\d+ +(\w+)", regression.output)[1]
    assert first_function in ("compare_words", "find_entry")
    assert "<title>find_entry" in (tmp_path / "wordcount.svg").read_text()


def read_prose(page):
    """Return the text of `page` without its indented code blocks."""
    return re.sub(r"(?m)^    .*$", "", page.read_text())


def get_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", read_prose(page))}


def get_relative_links(page):
    """Yield the target path and the anchor of each relative link in `page`."""
    for link in re.findall(r"\]\(([^)\s]+)\)", read_prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def test_relative_links_resolve():
    broken_links = [
        f"{page.relative_to(TOP)}: {target}#{anchor}" for page in PAGES
        for target, anchor in get_relative_links(page)
        if not target.exists() or anchor and anchor not in get_anchors(target)]
    assert broken_links == []


def test_every_page_has_an_incoming_link():
    targets = {target for page in PAGES
               for target, _ in get_relative_links(page) if target != page}
    assert [page for page in PAGES if page != README and
            page not in targets and page.parent not in targets] == []
