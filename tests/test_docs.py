"""Runs the examples of the README and docs, a page at a time, in a scratch folder.

A block that opens with `# name.ext` is saved as that file. Other Python blocks are run. In a
console block each `$` line is run, and every line shown under it must be in its output. An
sh block installs things or starts servers, so only the arguments of its commands are checked.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from support.commands import ROOT

from yokohama.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        done = subprocess.run(
            command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
        )
        expected = re.search(r"# exits with (\d+)", command)
        assert done.returncode == (int(expected[1]) if expected else 0), done.stdout + done.stderr
        for line in shown:
            assert line.strip(". ") in done.stdout + done.stderr, command


def parse_commands(block):
    for line in re.findall(r"(?:^|&&) *yokohama (.*)", block, re.M):
        name, *arguments = shlex.split(line, comments=True)
        typer.main.get_command(app).commands[name].make_context(name, arguments)


@each_page
def test_the_examples_run(page):
    script = ""
    for language, block in re.findall(
        r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    ):
        if name := re.match(r"# (\w+\.\w+)\n", block):
            Path(name[1]).write_text(block, "utf-8")
        elif language == "python":
            script += block
        elif language == "console":
            run_console(block)
        elif language == "sh":
            parse_commands(block)
    subprocess.run([sys.executable, "-c", script], check=True)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
